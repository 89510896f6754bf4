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
import type { AcceptedPolicy, Finding } from "../shared/engine/index.ts";
import {
  type Facts,
  type FleetInput,
  factsFrom,
  type Intent,
  keep,
  reviewInMemory,
  type Workloads,
  withDueBegun,
} from "../shared/engine/index.ts";
import { STDIN } from "../shared/files/files.ts";
import { getNode, listNodes } from "../shared/kube/nodes.ts";
import { compileRequests } from "../shared/policy/compile/requests.ts";
import type { Requests } from "../shared/policy/requests.ts";
import {
  CONCURRENCY,
  createContext,
  type ReconcileContext,
  type Runtime,
  readSnapshot,
} from "../shared/reconcile/context.ts";
import type { PolicySnapshot } from "../shared/reconcile/policy-source.ts";
import type { Preview } from "../shared/reconcile/result.ts";
import { previewReview } from "../shared/reconcile/review.ts";
import { previewApart, previewFleet } from "../shared/report/preview.ts";
import { type ClusterFlags, parseTime, repeated, runtimeFor, withPolicy, writerFor } from "./options.ts";
import { readSnapshotFiles } from "./snapshot.ts";

export interface Fleet extends PolicySnapshot {
  /** The groups as they are written, where `policy` has them as they are accepted. */
  written: AcceptedPolicy;
  /** What this command's own review has found. */
  found: Finding[];
  nodes: Node[];
  now: Date;
  context: ReconcileContext;
  /** The Nodes come from a file, so nothing is known about pods but what `workloads` says. */
  offline: boolean;
  /** The pods and their like, if the file has anything but Nodes. */
  workloads?: Workloads;
  /** What is known about pods. Against a cluster, that is what the previews so far have needed. */
  facts(): Facts | undefined;

  /** Plans the whole fleet, since budgets depend on all of it. An intent is for the Nodes that it comes with. */
  preview(request?: { intent?: Intent; nodes: readonly Node[] }): Promise<Preview[]>;
}

export function withFleet(command: Command): Command {
  return withPolicy(command)
    .option("--nodes <path>", "Nodes, and any pods, from a file, folder or - (repeatable)", repeated)
    .option("--now <time>", "judge ages and windows at this RFC 3339 time", parseTime);
}

/**
 * What a command that only reads reviews in memory: the edits that are `unseen` by any sweep, or `all` that are held too. One
 * that writes to Nodes goes by what is stored.
 */
type Review = "unseen" | "all";

interface FleetOptions {
  runtime?: Runtime;
  /** The Nodes, if the caller has just read them. */
  known?: Node[];
  review?: Review;
}

export async function readFleet(command: Command, { runtime, known, review }: FleetOptions = {}): Promise<Fleet> {
  const flags = command.opts<ClusterFlags & { nodes?: string[]; now?: Date }>();
  if (flags.nodes?.includes(STDIN) && flags.filename?.includes(STDIN)) {
    throw new DroverError("standard input can hold the policy or the Nodes, not both; put one of them in a file");
  }
  const offline = flags.nodes !== undefined;
  const context = createContext(runtime ?? (offline ? runtimeFor(command) : writerFor(command)));
  const found = flags.nodes ? readSnapshotFiles(flags.nodes) : { nodes: known ?? (await listNodes(context.kube)) };
  return fleetIn(context, { ...found, offline, now: flags.now, isWhole: !known, review });
}

/** Reads the policy for these Nodes. */
export async function fleetIn(
  context: ReconcileContext,
  {
    nodes,
    workloads,
    offline = false,
    now = new Date(),
    isWhole = true,
    review,
  }: Pick<Fleet, "nodes"> &
    Partial<Pick<Fleet, "workloads" | "offline" | "now">> & { isWhole?: boolean; review?: Review },
): Promise<Fleet> {
  const stored = offline ? undefined : await readSnapshot(context);
  const read = stored ?? (await context.policySource(context.kube));
  const written = stored?.written ?? read.policy;
  const listed = offline ? requestsAmong(workloads?.objects ?? []) : written.requests;
  const requests = listed && isWhole ? withDueBegun(listed, nodes, now) : listed;
  const facts = once(() =>
    offline ? factsOfFile({ policy: { ...written, requests }, now, nodes, workloads }) : context.lookup.facts,
  );
  if (!offline && isWhole) context.lookup.facts.pods.fleet = nodes.map(keep);
  const { policy, found } = !stored
    ? reviewInMemory({ policy: written, now, facts: facts() })
    : review
      ? await previewReview(context, stored, { isThorough: review === "all", now })
      : { policy: stored.policy, found: [] };
  const input = { policy: { ...policy, requests }, now, nodes };
  return {
    ...read,
    ...input,
    written,
    found,
    context,
    offline,
    workloads,
    facts,
    preview: (request) =>
      previewFleet(
        { ...input, facts: facts(), ...(request && { ...request, others: nodes }) },
        offline ? undefined : context,
      ),
  };
}

/** A snapshot without any says nothing of whether the cluster has, so the Nodes' cordons for requests then stay. */
function requestsAmong(objects: readonly JsonObject[]): Requests | undefined {
  const found = objects.filter(({ apiVersion, kind }) => apiVersion === API_VERSION && kind === "NodeMaintenance");
  const source = (value: JsonObject): string => `nodemaintenances/${digText(value, "metadata", "name")}`;
  return found.length > 0 ? compileRequests(found.map((value) => ({ value, source: source(value) }))) : undefined;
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

/** Beyond this many names, one list is quicker. */
const MAX_NAMED = 100;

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
