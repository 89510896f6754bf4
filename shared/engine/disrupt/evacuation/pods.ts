/**
 * Says what a drain does with each of a Node's pods: by the group's terms, and otherwise by kubectl drain's rules.
 * https://github.com/kubernetes/kubectl/blob/master/pkg/drain/filters.go
 */

import { SERVICE_ACCOUNT } from "../../../api/keys.ts";
import { isReady, keyOf, type Node } from "../../../api/node.ts";
import { controllerOf, isFinished, isMirror, isOwnedBy, type Pod, toleratesForGood } from "../../../api/pod.ts";
import { DURATION, durationMs } from "../../../api/syntax.ts";
import { digText } from "../../../base/json.ts";
import type { PodRule } from "../../../policy/schema/cordon.ts";
import { daemonSetOf, isCritical, matchesPod } from "../../fit/pods.ts";
import { ALLOWANCES } from "../../inspect/record/reasons.ts";
import { ageOf } from "../../inspect/time.ts";
import type {
  DrainAllowance,
  DrainProgress,
  Evacuation,
  EvacuationStep,
  EvictionTerms,
  Fate,
  SortedPod,
} from "../../model/index.ts";
import { hasComeBack } from "./rosters.ts";
import { isHurried, overrulesBudgets } from "./timing.ts";

/** Above any `order` that a group can write. */
export const LAST_TIER = 2 ** 31;
/** A budget that only waits for a replica to start has let its pod go by then. */
const GIVE_WAY_MS = 5 * 60_000;
const DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
const SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";
const ALLOW_IT = "allow it with drain.";

export interface SortingFacts {
  node: Node;
  now: Date;
  /** The DaemonSets that are known not to exist. Their pods have no controller. */
  deleted: ReadonlySet<string>;
  /** Drover's own namespace. */
  home: string;
}

/** Whether cordoning the pod's Node could cost anyone capacity. */
export function isWorkload(pod: Pod, home: string): boolean {
  return !(isFinished(pod) || isMirror(pod) || daemonSetOf(pod) || isOwnPod(pod, home));
}

export function sortPods(pods: readonly Pod[], order: Evacuation, facts: SortingFacts): SortedPod[] {
  return pods.map((pod) => {
    const rule = order.options.pods?.find((candidate) => matchesPod(candidate, pod));
    const tier = rule?.order ?? (isCritical(pod) ? LAST_TIER : 0);
    const fate = fateOf(pod, actionFor(pod, order, facts.now), order, facts);
    const needs = fate === "evict" ? allowancesFor(pod).find((allowance) => !order.options[allowance]) : undefined;
    return needs ? { pod, fate: "protected", tier, needs } : { pod, fate, tier };
  });
}

/** Where groups differ, the one that does most for the pod decides. */
function actionFor(pod: Pod, { options, otherTerms }: EvictionTerms, now: Date): PodRule["action"] {
  const actions = [options, ...otherTerms].map(
    ({ pods, doNotEvict }) =>
      pods?.find((rule) => matchesPod(rule, pod))?.action ?? (asksToBeSpared(pod, now) ? doNotEvict : undefined),
  );
  return (["Wait", "Skip"] as const).find((action) => actions.includes(action)) ?? "Evict";
}

function fateOf(
  pod: Pod,
  action: PodRule["action"],
  order: Evacuation,
  { node, now, deleted, home }: SortingFacts,
): Fate {
  const daemonSet = daemonSetOf(pod);
  if (isMirror(pod) || (daemonSet && !deleted.has(daemonSet)) || action === "Skip") return "stay";
  if (order.taints?.every((taint) => toleratesForGood(pod, taint))) return "stay";
  // A sweep's Job ends by itself, and may be the very one that is draining this Node.
  if (isOwnPod(pod, home)) return isOwnedBy(pod, "batch", "Job") ? "stay" : "own";
  // A pod that was left there would be removed by the taint, past its PodDisruptionBudget.
  if (hasComeBack(pod, order.progress.rosters)) return order.taints && !isFinished(pod) ? "wait" : "returned";
  const { deletionTimestamp } = pod.metadata;
  if (deletionTimestamp) {
    // The time is the end of the grace period. No kubelet will confirm it on a Node that is down.
    const isAbandoned = !isReady(node) && Date.parse(deletionTimestamp) <= now.getTime();
    return isAbandoned || isFinished(pod) ? "gone" : "terminating";
  }
  if (action !== "Wait") return "evict";
  if (isFinished(pod)) return "gone";
  return isHurried(order, now) ? "evict" : "wait";
}

function isOwnPod({ metadata, spec }: Pod, home: string): boolean {
  const isNamed =
    spec?.serviceAccountName === SERVICE_ACCOUNT || metadata.labels?.["app.kubernetes.io/name"] === "drover";
  return metadata.namespace === home && isNamed;
}

/** The annotation by which the pod asks an autoscaler not to evict it. A duration counts from the pod's start. */
export function asksToBeSpared({ metadata, status }: Pod, now: Date): string | undefined {
  if (["false", "on-completion"].includes(digText(metadata.annotations, SAFE_TO_EVICT) ?? "")) return SAFE_TO_EVICT;
  const value = digText(metadata.annotations, DO_NOT_DISRUPT) ?? "";
  const isYoung = DURATION.test(value) && ageOf(digText(status, "startTime"), now) < durationMs(value);
  return value === "true" || isYoung ? DO_NOT_DISRUPT : undefined;
}

function allowancesFor(pod: Pod): DrainAllowance[] {
  if (isFinished(pod)) return [];
  const needed = {
    deleteEmptyDirData: pod.spec?.volumes?.some(({ emptyDir }) => emptyDir),
    force: !controllerOf(pod) || daemonSetOf(pod),
  };
  return ALLOWANCES.filter((allowance) => needed[allowance]);
}

export function describeProtected({ pod, needs }: SortedPod): string {
  return `${keyOf(pod)} has ${needs === "force" ? "no controller" : "an emptyDir volume"} (${ALLOW_IT}${needs})`;
}

/** Whether the drain has timed out, or stands at a pod that only a change of its terms would let go. */
export function needsHelp({ state, detail = "" }: DrainProgress): boolean {
  return state === "TimedOut" || (state === "Blocked" && detail.includes(ALLOW_IT));
}

export function holdsDrain({ fate }: SortedPod): boolean {
  return fate === "evict" || fate === "wait" || fate === "terminating" || fate === "protected";
}

export function podsWith(pods: readonly SortedPod[], wanted: Fate): Pod[] {
  return pods.filter(({ fate }) => fate === wanted).map(({ pod }) => pod);
}

/**
 * The lowest tier that is left. As with kubectl, one protected pod keeps all the others, unless the machine is going
 * away.
 */
export function podsToEvict(order: Evacuation, pods: readonly SortedPod[], now: Date): Pod[] {
  if (now.getTime() < order.startsAt || (!order.urgent && pods.some(({ needs }) => needs))) return [];
  if (isHurried(order, now))
    return podsWith(
      pods.toSorted((a, b) => a.tier - b.tier),
      "evict",
    );
  const lowest = lowestTier(pods);
  // A budget may be holding a pod for the sake of a critical one. Nobody chose that order, so it gives way first.
  const givesWay =
    overrulesBudgets(order, now) && lowest.some(({ fate, tier }) => fate === "evict" && tier < LAST_TIER);
  return podsWith([...lowest, ...(givesWay ? pods.filter(({ tier }) => tier === LAST_TIER) : [])], "evict");
}

/**
 * The critical pods that go out of turn, after a round in which only budgets held the tier before them. A storage pod's
 * budget may be waiting for just such a pod to let go of its volume.
 */
export function podsOutOfTurn(
  order: Evacuation,
  { before, refusals }: Pick<EvacuationStep, "before" | "refusals">,
  now: Date,
): Pod[] {
  const { movedAt, since } = order.progress;
  const isHeld = ({ pod, tier }: SortedPod): boolean =>
    tier < LAST_TIER && refusals.some((refusal) => refusal.pod === pod && refusal.byBudget);
  const isStill = ageOf(movedAt ?? since, now) >= GIVE_WAY_MS && now.getTime() - order.startsAt >= GIVE_WAY_MS;
  const lowest = lowestTier(before);
  if (!isStill || overrulesBudgets(order, now) || isHurried(order, now) || lowest.length === 0 || !lowest.every(isHeld))
    return [];
  return podsWith(
    before.filter(({ tier }) => tier === LAST_TIER),
    "evict",
  );
}

/** The pods that are deleted past their PodDisruptionBudgets, after a round of evictions in which none went. */
export function podsToDelete(
  order: Evacuation,
  { before, evicted, refusals }: Pick<EvacuationStep, "before" | "evicted" | "refusals">,
  now: Date,
): Pod[] {
  if (evicted.length > 0 || !overrulesBudgets(order, now)) return [];
  const due = podsWith(isHurried(order, now) ? before : lowestTier(before), "evict");
  return refusals.filter(({ pod, byBudget }) => byBudget && due.includes(pod)).map(({ pod }) => pod);
}

export function lowestTier(pods: readonly SortedPod[]): SortedPod[] {
  const leaving = pods.filter((sorted) => holdsDrain(sorted) && !sorted.needs).sort((a, b) => a.tier - b.tier);
  return leaving.filter(({ tier }) => tier === leaving[0]?.tier);
}
