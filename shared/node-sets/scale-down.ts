/** Takes a set's surplus Nodes away: cordon, drain, and only then delete. */

import { isCordoned, type Node, nameOf, type ObjectMeta } from "../api/node.ts";
import type { Pod } from "../api/pod.ts";
import { mapLimited } from "../base/async.ts";
import { holdsDrain, planNode, type SortedPod } from "../engine/index.ts";
import { ignoreNotFound, ignoreStatus } from "../kube/api-error.ts";
import { PATHS, pathOf } from "../kube/paths.ts";
import { describePause } from "../policy/pause.ts";
import { CONCURRENCY, currentTime, isOver, type ReconcileContext } from "../reconcile/context.ts";
import { readPodsOn } from "../reconcile/drain/pods.ts";
import { reconcileNodes } from "../reconcile/reconcile.ts";
import { asFailed, asGone, type NodeResult, resultFor } from "../reconcile/result.ts";
import { reread } from "../reconcile/update.ts";
import { describeResult } from "../report/report.ts";
import type { Blueprint } from "./blueprint.ts";
import type { Job } from "./members.ts";

/** The name of the cordon reason. */
const BY = "NodeSet scale-down";

/** A Node that has to stay for now. */
export interface Staying {
  node: Node;
  why: string;
  failed?: boolean;
}

export async function retire(job: Job, surplus: Node[]): Promise<Staying[]> {
  const { context, blueprint } = job;
  const finalizing = surplus.filter(isBeingDeleted);
  let left = surplus.filter((node) => !isBeingDeleted(node)).map((node): Staying => ({ node, why: "the next sweep" }));
  // Each deletion may make room in a budget for the next.
  for (let before = Infinity; left.length > 0 && left.length < before && !isOver(context); ) {
    before = left.length;
    const start = left.map(({ node }) => resultFor(node));
    const drained = await reconcileNodes(context, start, { intent: { type: "drain", by: BY } });
    if (!(await isCurrent(context, blueprint))) break;
    const policy = await context.readPolicy();
    const { pause } = policy;
    if (pause) return surplus.map((node) => ({ node, why: describePause(pause) }));
    const results = await mapLimited(drained, { limit: CONCURRENCY }, (result) =>
      deleteIfEmpty({ ...job, policy }, result).catch((error) => asFailed(context, result, error)),
    );
    const present = results.filter(({ gone }) => !gone);
    finalizing.push(...present.map(({ node }) => node).filter(isBeingDeleted));
    left = present.filter(({ node }) => !isBeingDeleted(node)).map(stayingOf);
  }
  return [
    ...left,
    ...finalizing.map((node) => ({ node, why: `its finalizers (${node.metadata.finalizers?.join(", ")})` })),
  ];
}

export function isBeingDeleted({ metadata }: Node): boolean {
  return metadata.deletionTimestamp !== undefined;
}

function stayingOf(result: NodeResult): Staying {
  const why = result.error ?? describeResult(result).warnings[0] ?? result.plan?.drain?.progress.detail;
  return { node: result.node, why: why ?? "the next sweep", failed: result.error !== undefined };
}

/** Puts Nodes back in service whose set has grown again before they were deleted. */
export async function cancelScaleDown({ context, policy }: Job, wanted: Node[]): Promise<void> {
  const leaving = wanted.filter(
    (node) =>
      isCordoned(node) &&
      !isBeingDeleted(node) &&
      planNode({ node, policy, now: currentTime(context) }).record.cordon?.reasons.some(
        ({ source, name }) => source === "controller" && name === BY,
      ),
  );
  if (leaving.length > 0)
    await reconcileNodes(context, leaving.map(resultFor), { intent: { type: "uncordon", by: BY } });
}

async function isCurrent({ kube }: ReconcileContext, { name, uid, generation }: Blueprint): Promise<boolean> {
  const set = await ignoreNotFound(kube.request<{ metadata: ObjectMeta }>({ path: pathOf(PATHS.nodeSets, name) }));
  return set?.metadata.uid === uid && set.metadata.generation === generation;
}

async function deleteIfEmpty({ context, blueprint, policy, done }: Job, result: NodeResult): Promise<NodeResult> {
  const order = result.plan?.drain;
  const name = nameOf(result.node);
  if (!order || result.error) return result;
  const { pods } = await readPodsOn(context, result.node, order);
  // A virtual Node may have no one to confirm that a pod has stopped, so there its grace period is enough.
  const isLate = ({ metadata }: Pod): boolean => Date.parse(metadata.deletionTimestamp ?? "") <= context.clock.now();
  const isLeft = (sorted: SortedPod): boolean =>
    holdsDrain(sorted) && !(blueprint.nodeClass.virtual && isLate(sorted.pod));
  if (pods.some(isLeft) || order.progress.emptyAt || context.clock.now() < order.startsAt) return result;

  let { node } = result;
  for (let tries = 0; tries < 3 && isCordoned(node); tries++) {
    if (await context.ifPausedSince(policy)) break;
    const { uid, resourceVersion } = node.metadata;
    const body = { preconditions: { uid, resourceVersion } };
    const path = pathOf(PATHS.nodes, name);
    const deleted = await ignoreStatus([404, 409], context.kube.request({ method: "DELETE", path, body }));
    if (deleted) {
      context.log("info", "deleted a Node", { node: name, nodeSet: blueprint.name });
      done.deleted.push(name);
    }
    // A finalizer keeps a deleted Node there.
    const fresh = await reread(context, node, { sameMachine: true });
    if (!fresh) return asGone(result);
    node = fresh;
    if (deleted) break;
  }
  return { ...result, node };
}
