/** One step of a drain. It never waits: its progress is on the Node, and a later step carries on. */

import { type Node, nameOf } from "../../api/node.ts";
import { isFinished, type Pod } from "../../api/pod.ts";
import { lazily, mapLimited } from "../../base/async.ts";
import {
  assessDrain,
  type DrainProgress,
  type Evacuation,
  holdsDrain,
  podsWith,
  type SortedPod,
  toleratesCordon,
  withRosters,
} from "../../engine/index.ts";
import type { Policy } from "../../policy/policy.ts";
import { CONCURRENCY, currentTime, isOver, type ReconcileContext } from "../context.ts";
import { asFailed, asGone, isDraining, isOpenForWork, type NodeResult, type OrderKind, updated } from "../result.ts";
import { updateNode } from "../update.ts";
import { evictPod } from "./evict.ts";
import { readPodsOn } from "./pods.ts";
import { type Removal, removePods } from "./remove.ts";

/** `by` is the controller that asks, if one does. Another controller's drains are left to it. */
export async function advanceDrains(
  context: ReconcileContext,
  results: readonly NodeResult[],
  by?: string,
): Promise<NodeResult[]> {
  const isDue = (result: NodeResult): boolean => isDraining(result) && (result.plan?.drain?.by ?? by) === by;
  const due = results.filter((result) => isDue(result) || (!result.error && result.plan?.eviction));
  const readPolicy = lazily(context.readPolicy);
  // A machine that is going away does not queue behind drains that have time.
  const urgentFirst = due.sort((a, b) => Number(!!b.plan?.drain?.urgent) - Number(!!a.plan?.drain?.urgent));
  const stepped = await mapLimited(urgentFirst, { limit: CONCURRENCY, stop: () => isOver(context) }, async (start) => {
    let result = start;
    try {
      if (isDue(result)) result = await drainStep(context, result, "drain", readPolicy);
      if (isOpenForWork(result) && result.plan?.eviction)
        result = await drainStep(context, result, "eviction", result === start ? readPolicy : context.readPolicy);
      return result;
    } catch (error) {
      return asFailed(context, result, error);
    }
  });
  return updated(results, stepped);
}

/**
 * Pods may have come since the drain finished. For someone who asks for an empty Node, any of them counts. Otherwise
 * only one that slipped in while the Node was uncordoned does, since a later one may be doing the Node's maintenance.
 */
export async function reopenIfOccupied(
  context: ReconcileContext,
  result: NodeResult,
  isAsked: boolean,
): Promise<NodeResult> {
  const order = result.plan?.drain;
  if (order?.progress.state !== "Drained" || result.error) return result;
  try {
    const { pods } = await readPodsOn(context, result.node, order);
    const hasSlippedIn = ({ pod }: SortedPod): boolean =>
      !toleratesCordon(pod) && Date.parse(pod.metadata.creationTimestamp ?? "") <= (order.cordonedAgainAt ?? 0);
    if (!pods.some((sorted) => holdsDrain(sorted) && (isAsked || hasSlippedIn(sorted)))) return result;
    const progress: DrainProgress = { ...order.progress, state: "Draining" };
    return await updateNode(context, result, await context.readPolicy(), { intent: { type: "progress", progress } });
  } catch (error) {
    return asFailed(context, result, error);
  }
}

/** `readPolicy` gives one that was read after `result.node`. */
async function drainStep(
  context: ReconcileContext,
  result: NodeResult,
  kind: OrderKind,
  readPolicy: () => Promise<Policy>,
): Promise<NodeResult> {
  const order = result.plan?.[kind] as Evacuation;
  const { pods: before, doubts } = await readPodsOn(context, result.node, order);
  for (const doubt of doubts) context.log("warn", doubt, { node: nameOf(result.node) });
  const removal = await removePods(context, result, order, before);
  const { node, evicted, deleted } = removal;
  if (!node) return asGone(result);

  const after =
    evicted.length + deleted.length + removal.gone.length > 0
      ? await podsAfter(context, order, before, { ...removal, node })
      : before;
  const progress = assessDrain(order, node, { ...removal, before, after }, currentTime(context));
  const policy = await (node === result.node ? readPolicy : context.readPolicy)();
  const noted = await updateNode(context, { ...result, node, pods: after, doubts }, policy, {
    intent: { type: "progress", progress, taints: order.taints },
  });
  // Only now, with the progress written down, since one of these pods may be running this very code.
  if (kind === "drain" && noted.plan?.drain?.progress.state === "Drained") {
    for (const pod of podsWith(after, "own")) await evictPod(context, pod, nameOf(node));
  }
  return noted;
}

/** Many machines may be going away at once, so for those the pods are not listed a second time. */
async function podsAfter(
  context: ReconcileContext,
  order: Evacuation,
  before: readonly SortedPod[],
  { node, evicted, deleted, gone }: Removal & { node: Node },
): Promise<SortedPod[]> {
  const removed = [...evicted, ...deleted];
  if (order.urgent) {
    const isGone = (pod: Pod): boolean => gone.includes(pod) || (removed.includes(pod) && isFinished(pod));
    return before
      .filter(({ pod }) => !isGone(pod))
      .map((sorted) => (removed.includes(sorted.pod) ? { ...sorted, fate: "terminating" } : sorted));
  }
  const progress = { ...order.progress, rosters: withRosters(order, before, removed) };
  return (await readPodsOn(context, node, { ...order, progress })).pods;
}
