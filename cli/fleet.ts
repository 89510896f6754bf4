/** Reads the Nodes and the policy that a command works on, from files or from the cluster. */

import type { Command } from "commander";
import { API_VERSION } from "../shared/api/keys.ts";
import type { Node } from "../shared/api/node.ts";
import { isObjectName } from "../shared/api/syntax.ts";
import { mapLimited } from "../shared/base/async.ts";
import { DroverError } from "../shared/base/errors.ts";
import type { JsonObject } from "../shared/base/json.ts";
import { digText } from "../shared/base/json.ts";
import { once } from "../shared/base/once.ts";
import { compareText } from "../shared/base/text.ts";
import type { AcceptedPolicy, Finding, Previewed } from "../shared/engine/index.ts";
import {
  type Facts,
  type FleetInput,
  factsFrom,
  finishSteps,
  type Intent,
  keep,
  type Need,
  reviewInMemory,
  type Steps,
  type Workloads,
  withDueBegun,
} from "../shared/engine/index.ts";
import { STDIN } from "../shared/files/files.ts";
import type { Resource } from "../shared/files/resources.ts";
import { getNode, listNodes, MAX_NAMED } from "../shared/kube/nodes.ts";
import { compileRequests } from "../shared/policy/compile/requests.ts";
import type { Group } from "../shared/policy/policy.ts";
import type { Requests } from "../shared/policy/requests.ts";
import {
  CONCURRENCY,
  createContext,
  type ReconcileContext,
  type Runtime,
  readSnapshot,
} from "../shared/reconcile/context.ts";
import { runSteps } from "../shared/reconcile/facts/fleet.ts";
import { fixedPolicy, type PolicySnapshot } from "../shared/reconcile/policy-source.ts";
import type { Preview } from "../shared/reconcile/result.ts";
import { previewReview } from "../shared/reconcile/review.ts";
import { previewApart, previewFleet, previewIfSettled } from "../shared/report/preview.ts";
import {
  type ClusterFlags,
  dependentsOption,
  parseTime,
  repeated,
  runtimeFor,
  settingsFor,
  withPolicy,
  writerFor,
} from "./options.ts";
import { readSnapshotFiles } from "./snapshot.ts";

export interface Fleet extends PolicySnapshot {
  /** The groups as they are written, where `policy` has them as they are accepted. */
  written: AcceptedPolicy;
  /** What this command's own review has found. */
  found: Finding[];
  warnings?: string[];
  nodes: Node[];
  now: Date;
  context: ReconcileContext;
  /** The Nodes come from a file, so nothing is known about pods but what `workloads` says. */
  offline: boolean;
  /** The pods and their like, if the file has anything but Nodes. */
  workloads?: Workloads;
  /** The workloads among a plan's files. */
  controllers?: Workloads["controllers"];
  /** What is known about pods. Against a cluster, that is what the previews so far have needed. */
  facts(): Facts | undefined;

  /** Adds these to the facts, as far as they can be read. */
  learn(...needs: Need[]): Promise<Facts | undefined>;
  /** Runs steps of the engine, with what they need from the cluster or the file. */
  run<T>(steps: Steps<T>): Promise<T>;

  /** Plans the whole fleet, since budgets depend on all of it. An intent is for the Nodes that it comes with. */
  preview(request?: { intent?: Intent; nodes: readonly Node[] }): Promise<Preview[]>;
}

export function withFleet(command: Command): Command {
  return withPolicy(command)
    .option("--nodes <path>", "Nodes, and any pods, from a file, folder or - (repeatable)", repeated)
    .addOption(dependentsOption("with --nodes, review these too"))
    .option("--now <time>", "judge ages and windows at this RFC 3339 time", parseTime);
}

/**
 * What a command that only reads reviews in memory: the edits that are `unseen` by any sweep, or `all` that are held too. One
 * that writes to Nodes goes by what is stored. One that asks about the Nodes as they stand reviews `none`, and needs no
 * policy beside a snapshot.
 */
type Review = "none" | "unseen" | "all";

interface FleetOptions {
  runtime?: Runtime;
  /** The Nodes, if the caller has just read them. */
  known?: Node[];
  review?: Review;
}

export interface FoundNodes extends Pick<Fleet, "nodes" | "workloads" | "offline"> {
  now?: Date;
  context: ReconcileContext;
}

export async function readFleet(command: Command, options: FleetOptions = {}): Promise<Fleet> {
  const { known, review } = options;
  const { context, ...found } = await readNodes(command, options);
  const { workloads, offline } = found;
  const policySource =
    review === "none" && offline && settingsFor(command).policyFiles.length === 0
      ? fixedPolicy(resourcesAmong(workloads?.objects ?? [], "NodeGroup"))
      : context.policySource;
  return fleetIn({ ...context, policySource }, { ...found, isWhole: !known, review });
}

export async function readNodes(command: Command, { runtime, known }: FleetOptions): Promise<FoundNodes> {
  const flags = command.opts<ClusterFlags & { nodes?: string[]; now?: Date; dependents?: string[] }>();
  if (flags.nodes?.includes(STDIN) && flags.filename?.includes(STDIN)) {
    throw new DroverError("standard input can hold the policy or the Nodes, not both; put one of them in a file");
  }
  const offline = flags.nodes !== undefined;
  if (flags.dependents && !offline)
    throw new DroverError("--dependents is for --nodes, since a cluster's install names its own; leave it out");
  const context = createContext(runtime ?? (offline ? runtimeFor(command) : writerFor(command)));
  const found = flags.nodes
    ? readSnapshotFiles(flags.nodes, { dependents: flags.dependents })
    : { nodes: known ?? (await listNodes(context.kube)) };
  return { ...found, context, offline, now: flags.now };
}

interface FleetSource
  extends Pick<Fleet, "nodes">,
    Partial<Pick<Fleet, "workloads" | "offline" | "now" | "controllers">> {
  isWhole?: boolean;
  review?: Review;
  /** The groups of a snapshot that the policy lacks. */
  deleted?: readonly Group[];
}

/** Reads the policy for these Nodes. */
export async function fleetIn(context: ReconcileContext, source: FleetSource): Promise<Fleet> {
  const { nodes, workloads, offline = false, now = new Date(), isWhole = true, review, controllers, deleted } = source;
  const stored = offline ? undefined : await readSnapshot(context);
  const read = stored ?? (await context.policySource(context.kube));
  const written = stored?.written ?? read.policy;
  const listed = offline ? requestsAmong(workloads?.objects ?? []) : written.requests;
  const requests = listed && isWhole ? withDueBegun(listed, nodes, now) : listed;
  const facts = once(() =>
    offline
      ? factsOfFile({
          policy: { ...written, requests },
          now,
          nodes,
          workloads: controllers?.length ? { pods: [], ...workloads, controllers } : workloads,
        })
      : context.lookup.facts,
  );
  if (controllers?.length) context.lookup.facts.pods.controllers = controllers;
  if (!offline && isWhole) context.lookup.facts.pods.fleet = nodes.map(keep);
  // A snapshot does not say which edits a sweep has seen. If no Node would change, there is none to ask about.
  const settled =
    offline && review === "unseen"
      ? await previewIfSettled({ policy: { ...written, requests }, now, nodes, facts: facts() })
      : undefined;
  const { policy, ...reviewed }: Previewed =
    review === "none" || settled || (stored && !review)
      ? { policy: read.policy, found: [] }
      : stored
        ? await previewReview(context, stored, { isThorough: review === "all", now })
        : reviewInMemory({ policy: written, now, facts: facts() }, deleted);
  const input = { policy: { ...policy, requests }, now, nodes };
  return {
    ...read,
    ...input,
    written,
    ...reviewed,
    context,
    offline,
    workloads,
    controllers,
    facts,
    async learn(...needs) {
      if (!offline) await context.lookup.planWith(() => [{ needs }], policy);
      return facts();
    },
    run: async (steps) => (offline ? finishSteps(steps) : runSteps(steps, context.lookup, policy)),
    preview: async (request) =>
      (!request && settled) ||
      previewFleet(
        { ...input, facts: facts(), ...(request && { ...request, others: nodes }) },
        offline ? undefined : context,
      ),
  };
}

/** A snapshot without any says nothing of whether the cluster has, so the Nodes' cordons for requests then stay. */
function requestsAmong(objects: readonly JsonObject[]): Requests | undefined {
  const found = resourcesAmong(objects, "NodeMaintenance");
  return found.length > 0 ? compileRequests(found) : undefined;
}

export function resourcesAmong(objects: readonly JsonObject[], kind: string): Resource[] {
  return objects
    .filter((object) => object.apiVersion === API_VERSION && object.kind === kind)
    .map((value) => ({ value, source: `${kind.toLowerCase()}s/${digText(value, "metadata", "name")}` }));
}

/** With no pod in the file, edits go on as if there were none, but a predicate about pods stays unknown. */
function factsOfFile(input: FleetInput): Facts | undefined {
  const facts = factsFrom(input);
  return input.workloads?.pods.length
    ? facts
    : facts && { missingDaemonSets: facts.missingDaemonSets, pods: facts.pods, answers: facts.answers };
}

/** Takes `node/NAME` too, as `-o name` prints it. */
export function withoutKind(typed: string): string {
  return typed.replace(/^nodes?\//, "");
}

/** Reads only the named Nodes, where that will do. A glob, or a name that may be a slip, needs them all. */
export async function readNamed(command: Command, typed: readonly string[], review?: Review): Promise<Fleet> {
  const names = [...new Set(typed.map(withoutKind))].sort(compareText);
  const isFew = names.length > 0 && names.length <= MAX_NAMED && names.every(isObjectName);
  if (!isFew || command.opts().nodes) return readFleet(command, { review });
  const runtime = writerFor(command);
  const found = await mapLimited(names, { limit: CONCURRENCY }, (name) => getNode(runtime.kube, name));
  if (!found.every((node) => !!node)) return readFleet(command, { runtime, review });
  const fleet = await readFleet(command, { runtime, known: found, review });
  return {
    ...fleet,
    preview: async (request) =>
      (await previewApart({ policy: fleet.policy, now: fleet.now, nodes: found, ...request }, fleet.context)) ??
      (await readFleet(command, { runtime, review })).preview(request),
  };
}
