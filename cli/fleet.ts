/** Reads the Nodes and the policy that a command works on, from files or from the cluster. */

import type { Command } from "commander";
import type { Node } from "../shared/api/node.ts";
import { isObjectName } from "../shared/api/syntax.ts";
import { mapLimited } from "../shared/base/async.ts";
import { DroverError } from "../shared/base/errors.ts";
import { compareText } from "../shared/base/text.ts";
import type { Intent } from "../shared/engine/index.ts";
import { findFiles, readResources, STDIN } from "../shared/files/files.ts";
import { LIMITS } from "../shared/files/limits.ts";
import { nodesAmong } from "../shared/files/nodes.ts";
import { getNode, listNodes } from "../shared/kube/nodes.ts";
import {
  CONCURRENCY,
  createContext,
  type ReconcileContext,
  type Runtime,
  readSnapshot,
} from "../shared/reconcile/context.ts";
import type { PolicySnapshot } from "../shared/reconcile/policy-source.ts";
import { previewApart, previewFleet } from "../shared/reconcile/preview.ts";
import type { Preview } from "../shared/reconcile/result.ts";
import { type ClusterFlags, parseTime, repeated, runtimeFor, withPolicy, writerFor } from "./options.ts";
import { warn } from "./terminal.ts";

export interface Fleet extends PolicySnapshot {
  nodes: Node[];
  now: Date;
  context: ReconcileContext;
  /** The Nodes come from a file, so nothing is known about pods. */
  offline: boolean;
  /** Plans the whole fleet, since budgets depend on all of it. An intent is for the Nodes that it comes with. */
  preview(request?: { intent?: Intent; nodes: readonly Node[] }): Promise<Preview[]>;
}

export function withFleet(command: Command): Command {
  return withPolicy(command)
    .option("--nodes <path>", "Nodes from a file, folder or -, such as kubectl's output (repeatable)", repeated)
    .option("--now <time>", "judge ages and windows at this RFC 3339 time", parseTime);
}

/** `known` are the Nodes, if the caller has just read them. */
export async function readFleet(command: Command, runtime?: Runtime, known?: Node[]): Promise<Fleet> {
  const flags = command.opts<ClusterFlags & { nodes?: string[]; now?: Date }>();
  if (flags.nodes?.includes(STDIN) && flags.filename?.includes(STDIN)) {
    throw new DroverError("standard input can hold the policy or the Nodes, not both; put one of them in a file");
  }
  const offline = flags.nodes !== undefined;
  const context = createContext(
    runtime ?? (offline ? runtimeFor(command) : writerFor(command)),
    Infinity,
    known ? "recent" : "never",
  );
  const nodes = known ?? (flags.nodes ? readNodes(flags.nodes) : await listNodes(context.kube));
  const snapshot = offline ? await context.policySource(context.kube) : await readSnapshot(context);
  const input = { policy: snapshot.policy, now: flags.now ?? new Date() };
  return {
    ...snapshot,
    nodes,
    now: input.now,
    context,
    offline,
    preview: (request) =>
      previewFleet({ ...input, nodes, ...(request && { ...request, others: nodes }) }, offline ? undefined : context),
  };
}

/** Takes `node/NAME` too, as `-o name` prints it. */
export function withoutKind(typed: string): string {
  return typed.replace(/^nodes?\//, "");
}

/** Beyond this many names, one list is quicker. */
const MOST_NAMED = 100;

/** Reads only the named Nodes, where that will do. A glob, or a name that may be a slip, needs them all. */
export async function readNamed(command: Command, typed: readonly string[]): Promise<Fleet> {
  const names = [...new Set(typed.map(withoutKind))].sort(compareText);
  const isFew = names.length > 0 && names.length <= MOST_NAMED && names.every(isObjectName);
  if (!isFew || command.opts().nodes) return readFleet(command);
  const runtime = writerFor(command);
  const found = await mapLimited(names, { limit: CONCURRENCY }, (name) => getNode(runtime.kube, name));
  if (!found.every((node) => !!node)) return readFleet(command, runtime);
  const fleet = await readFleet(command, runtime, found);
  return {
    ...fleet,
    preview: async (request) =>
      (await previewApart({ policy: fleet.policy, now: fleet.now, nodes: found, ...request }, fleet.context)) ??
      (await readFleet(command, runtime)).preview(request),
  };
}

function readNodes(paths: string[]): Node[] {
  const nodes = nodesAmong(findFiles(paths).flatMap(({ path }) => readResources(path, LIMITS.jsonBytes)));
  if (nodes.length === 0) warn(`${paths.join(", ")} holds no Node; "kubectl get nodes -o json" prints them`);
  return nodes;
}
