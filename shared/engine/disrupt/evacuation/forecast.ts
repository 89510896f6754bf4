/** What a drain would evict, in what order, and what would stand in its way. */

import { isReady, keyOf } from "../../../api/node.ts";
import { type DisruptionBudget, isFinished, type Pod } from "../../../api/pod.ts";
import { selectsPod } from "../../fit/pods.ts";
import type { SortedPod } from "../../model/index.ts";
import { asksToBeSpared, describeProtected, holdsDrain, LAST_TIER, podsWith } from "./pods.ts";

export interface DrainPreview {
  evict: string[];
  blockers: string[];
  /** In the order in which they go. A tier without `order` is that of the system's critical pods. */
  tiers: { order?: number; evict: string[]; wait: string[] }[];
  warnings: string[];
}

/** The pods whose eviction a PodDisruptionBudget could refuse. */
export function budgetedPods(pods: readonly SortedPod[]): Pod[] {
  return podsWith(pods, "evict").filter((pod) => !isFinished(pod) && pod.status?.phase !== "Pending");
}

export function forecastDrain(
  unordered: readonly SortedPod[],
  budgets: readonly DisruptionBudget[],
  now: Date,
): DrainPreview {
  const all = unordered.filter(holdsDrain).sort((a, b) => a.tier - b.tier);
  const held = heldByBudgets(budgetedPods(all), budgets);
  const pods = all.filter(({ pod }) => !held.has(pod));
  const tiers = [...new Set(pods.map(({ tier }) => tier))].map((order) => {
    const members = pods.filter(({ tier }) => tier === order);
    const [evict, wait] = [podsWith(members, "evict").map(keyOf), podsWith(members, "wait").map(keyOf)];
    return { order: order === LAST_TIER ? undefined : order, evict, wait };
  });
  const warnings = podsWith(pods, "evict").flatMap((pod) => {
    const annotation = !isFinished(pod) && asksToBeSpared(pod, now);
    return annotation
      ? `${keyOf(pod)} asks not to be evicted (${annotation}), but would be; set drain.doNotEvict: Wait`
      : [];
  });
  return {
    evict: podsWith(pods, "evict").map(keyOf),
    blockers: [...pods.filter(({ needs }) => needs).map(describeProtected), ...held.values()],
    tiers: tiers.filter(({ evict, wait }) => evict.length + wait.length > 0),
    warnings,
  };
}

function heldByBudgets(pods: readonly Pod[], budgets: readonly DisruptionBudget[]): Map<Pod, string> {
  const held = new Map<Pod, string>();
  const spent = new Map<DisruptionBudget, number>();
  for (const pod of pods) {
    const [budget, another] = budgets.filter((candidate) => covers(candidate, pod));
    if (budget && another)
      held.set(
        pod,
        `${keyOf(pod)} is under two PodDisruptionBudgets, ${keyOf(budget)} and ${keyOf(another)}, which eviction refuses`,
      );
    if (!budget || another || goesFreely(pod, budget)) continue;
    spent.set(budget, (spent.get(budget) ?? 0) + 1);
    if ((spent.get(budget) ?? 0) > (budget.status?.disruptionsAllowed ?? 0))
      held.set(pod, `${keyOf(pod)} is held by the PodDisruptionBudget ${keyOf(budget)}`);
  }
  return held;
}

export function covers({ metadata, spec }: DisruptionBudget, pod: Pod): boolean {
  return metadata.namespace === pod.metadata.namespace && !!spec?.selector && selectsPod(spec.selector, pod);
}

/** A pod that is not Ready takes nothing from a budget that is met without it. */
function goesFreely(pod: Pod, { spec, status = {} }: DisruptionBudget): boolean {
  const { currentHealthy = 0, desiredHealthy = 0 } = status;
  const met = currentHealthy >= desiredHealthy && desiredHealthy > 0;
  return !isReady(pod) && (met || spec?.unhealthyPodEvictionPolicy === "AlwaysAllow");
}
