/** Flags that several commands share, and the runtime that they describe. */

import { type Command, InvalidArgumentError, Option } from "commander";
import { DURATION, durationMs, isObjectName } from "../shared/api/syntax.ts";
import type { Clock } from "../shared/base/clock.ts";
import { timestamp } from "../shared/base/text.ts";
import { createRuntime, type HostRuntime } from "../shared/hosts/runtime.ts";
import { readSettings, type Settings } from "../shared/hosts/settings.ts";
import { createContext, type ReconcileContext } from "../shared/reconcile/context.ts";
import { besideCluster } from "../shared/reconcile/policy-source.ts";
import { jsonLog } from "../shared/telemetry/log.ts";

export interface ClusterFlags {
  kubeconfig?: string;
  context?: string;
  filename?: string[];
  deckhouse?: boolean;
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** An unset shell variable gives an empty value, which must not pass for a choice. */
export function filledIn(value: string): string {
  if (value.trim()) return value.trim();
  throw new InvalidArgumentError("A value is empty, as from an unset variable. Fill it in, or leave it out.");
}

export function commaSeparated(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").map(filledIn)];
}

export function parseDuration(text: string): number {
  if (!DURATION.test(text)) throw new InvalidArgumentError("Write a number and a unit, such as 90s, 10m or 1h30m.");
  return durationMs(text);
}

export function parseSpan(text: string): number {
  const span = parseDuration(text);
  if (span < 1000) throw new InvalidArgumentError("--for must be at least 1s; leave it out for no end.");
  return span;
}

/** When a span that begins now ends. Stored times have whole seconds, and rounding down would cut it short. */
export function endOfSpan(span: number, clock: Clock): string {
  return timestamp(clock.now() + span + 999);
}

export function parseTime(text: string): Date {
  const time = new Date(text);
  const day = text.slice(0, 10);
  // Without an offset the time would be the host's, and the plan would differ from one machine to the next.
  const complete =
    /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:\d\d)$/.test(text) && !Number.isNaN(time.getTime());
  if (complete && new Date(day).toISOString().startsWith(day)) return time;
  throw new InvalidArgumentError("Write an RFC 3339 time, with a T and an offset, such as 2026-03-29T02:30:00Z.");
}

export function filesOption(
  description = "policy file, folder or - (repeatable; default: the cluster's NodeGroups)",
): Option {
  return new Option("-f, --filename <path>", description).argParser(repeated);
}

export function withPolicy(command: Command): Command {
  return command.addOption(filesOption()).option("--deckhouse", "also read the cluster's deckhouse.io NodeGroups");
}

export function dependentsOption(purpose: string): Option {
  const parse = (text: string, earlier: string[] = []): string[] => {
    const names = commaSeparated(text);
    if (names.every((name) => isObjectName(name) && name.includes("."))) return [...earlier, ...names];
    throw new InvalidArgumentError('Write each as RESOURCE.GROUP, as "kubectl get crds" prints it.');
  };
  return new Option("--dependents <kinds>", `kinds that select Nodes, as RESOURCE.GROUP: ${purpose}`).argParser(parse);
}

export function outputOption(...formats: string[]): Option {
  return new Option("-o, --output <format>", "output format").choices(formats).default(formats[0]);
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

/** `morePaths` are policy files that the command takes as arguments. */
export function settingsFor(command: Command, morePaths: readonly string[] = []): Settings {
  const { kubeconfig, context, filename = [], deckhouse } = command.optsWithGlobals<ClusterFlags>();
  return readSettings(process.env, { kubeconfig, context, files: [...filename, ...morePaths], deckhouse });
}

/** A command's report says what it did, so it logs only if `DROVER_LOG_LEVEL` asks. */
export function runtimeFor(command: Command): HostRuntime {
  const settings = settingsFor(command);
  const log = jsonLog((line) => process.stderr.write(line), settings.logLevel ?? "off");
  return createRuntime({ settings, log, measure: () => {} });
}

/** Files that a person names may be only a part of the policy, so a group that the cluster still has is not withdrawn. */
export function writerFor(command: Command): HostRuntime {
  const runtime = runtimeFor(command);
  if (runtime.settings.policyFiles.length === 0) return runtime;
  return { ...runtime, policySource: besideCluster(runtime.policySource) };
}

export function contextFor(command: Command): ReconcileContext {
  return createContext(runtimeFor(command));
}
