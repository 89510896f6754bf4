/** Works out how far an evacuation has come, from what one step of it did. */

import { isCordoned, keyOf, type Node, nameOf } from "../../../api/node.ts";
import { durationMs } from "../../../api/syntax.ts";
import { plural, sample, timestamp } from "../../../base/text.ts";
import { ageOf } from "../../inspect/time.ts";
import type { DrainProgress, Evacuation, EvacuationStep, ProgressDetails, SortedPod } from "../../model/index.ts";
import { describeProtected, holdsDrain, lowestTier, podsWith } from "./pods.ts";
import { withRosters } from "./rosters.ts";
import { hasTimedOut } from "./timing.ts";

/** A budget that has let a pod go this lately is at work, and not in the way. */
const AT_WORK_MS = 2 * 60_000;
/** A call stays with a drain that has moved this lately, or starts this soon. */
const LINGER_MS = 20_000;
const DEFAULT_DETACH_TIMEOUT = "2m";

export function assessDrain(order: Evacuation, node: Node, step: EvacuationStep, now: Date): DrainProgress {
  const { progress } = order;
  const removed = [...step.evicted, ...step.deleted];
  const isQueued = (pods: readonly SortedPod[]): boolean =>
    podsWith(pods, "evict").length > 0 && podsWith(lowestTier(pods), "evict").length === 0;
  const isDelayed = progress.state !== "Drained" && now.getTime() < order.startsAt;
  const hasMoved = removed.length > 0 || (progress.queued && !isDelayed && !isQueued(step.before));
  const movedAt = hasMoved ? timestamp(now) : progress.movedAt;
  const known = { since: progress.since, movedAt, rosters: withRosters(order, step.before, removed) };
  if (isDelayed)
    return { ...known, state: "Draining", detail: `the first eviction waits until ${timestamp(order.startsAt)}` };

  const left = step.after.filter(holdsDrain);
  if (left.length === 0) return finish(order, known, { node, pods: step.after, now });

  const isAtWork = ageOf(movedAt, now) < AT_WORK_MS && movedAt !== undefined;
  const refusals = step.refusals.filter(({ byBudget }) => !(byBudget && isAtWork)).map(({ why }) => why);
  const blockers = [...left.filter(({ needs }) => needs).map(describeProtected), ...refusals.sort()];
  const hasJustBegun = progress.queued && hasMoved;
  const isLate = hasTimedOut(order, now) && (order.urgent || (step.evicted.length === 0 && !hasJustBegun));
  const state = isLate || progress.state === "TimedOut" ? "TimedOut" : blockers.length > 0 ? "Blocked" : "Draining";
  const detail = blockers.length > 0 ? sample(blockers, blockers.length) : describeLeft(left);
  // A database's operator may move its primary only off a cordoned Node, and a taint's eviction cordons nothing.
  const mayNeedCordon =
    order.taints && state === "TimedOut" && !isCordoned(node) && step.refusals.some(({ byBudget }) => byBudget);
  const advice = mayNeedCordon ? `; if its operator waits for a cordon, run "drover cordon ${nameOf(node)}"` : "";
  return { ...known, state, detail: detail + advice, queued: isQueued(step.after) || undefined };
}

function describeLeft(left: readonly SortedPod[]): string {
  const names = left.map(({ pod, fate }) => (fate === "wait" ? `${keyOf(pod)} (to finish by itself)` : keyOf(pod)));
  return `${plural(left.length, "pod")} left: ${sample(names, names.length)}`;
}

/** A volume that is still attached when its machine goes takes six minutes to attach elsewhere. */
function finish(
  { progress, options }: Evacuation,
  known: ProgressDetails,
  { node, pods, now }: { node: Node; pods: readonly SortedPod[]; now: Date },
): DrainProgress {
  const attached = progress.state === "Drained" ? 0 : countDetaching(node, pods);
  const emptyAt = progress.emptyAt ?? timestamp(now);
  if (attached > 0 && ageOf(emptyAt, now) < durationMs(options.detachTimeout ?? DEFAULT_DETACH_TIMEOUT))
    return { ...known, state: "Draining", emptyAt, detail: `waiting for ${plural(attached, "volume")} to detach` };
  const returned = podsWith(pods, "returned").map(keyOf);
  const remarks = [
    ...(returned.length > 0
      ? [`came back after an eviction, and left alone: ${sample(returned, returned.length)}`]
      : []),
    ...(attached > 0 ? [`${plural(attached, "volume")} did not detach in time`] : []),
  ];
  return { ...known, state: "Drained", detail: remarks.join("; ") || undefined };
}

/** Where a pod that stays has a volume, those that the kubelet still uses are taken for that pod's. */
function countDetaching({ status }: Node, pods: readonly SortedPod[]): number {
  const staysWithVolume = pods.some(
    ({ pod, fate }) =>
      fate !== "gone" && pod.spec?.volumes?.some((volume) => volume.persistentVolumeClaim || volume.ephemeral),
  );
  const kept = staysWithVolume ? (status?.volumesInUse ?? []) : [];
  return (status?.volumesAttached ?? []).filter(({ name }) => !kept.includes(name)).length;
}

/** Whether a pod is likely to be evictable within seconds, so that the call had better stay than leave it to the next. */
export function isWorthStaying({ progress, startsAt }: Evacuation, pods: readonly SortedPod[], now: Date): boolean {
  if (podsWith(pods, "evict").length === 0 || progress.state === "Blocked") return false;
  return [startsAt, Date.parse(progress.movedAt ?? "")].some((time) => Math.abs(now.getTime() - time) < LINGER_MS);
}
