/** Whether a Node that has a group's new revision is well. */

import { editFields } from "../../api/fields.ts";
import { conditionOf, keyOf, nameOf } from "../../api/node.ts";
import { durationMs } from "../../api/syntax.ts";
import { DEFAULT_HEALTHY, DEFAULT_SOAK } from "../../policy/defaults.ts";
import { clauseSets, daemonSetsIn } from "../../policy/reads.ts";
import type { Predicate } from "../../policy/schema/predicate.ts";
import type { Rollout } from "../../policy/schema/rollout.ts";
import { isRememberedAsFailed } from "../budget/places.ts";
import { findUnfit, siteOfNode } from "../fit/fit.ts";
import { leaveOf, mayStrand } from "../fit/leave.ts";
import { FOLLOWS_OTHERS } from "../fit/placement.ts";
import { describeWorkload } from "../fit/pods.ts";
import { isLeavingService, leavingSince, whyRemoved } from "../inspect/out-of-service.ts";
import { rolloutOf, targetsFinishedRevision, turnPaceOf } from "../inspect/owners.ts";
import { evaluate } from "../inspect/predicate/evaluate.ts";
import { hasNeverBeenReady, shapedEvidence } from "../inspect/predicate/evidence.ts";
import { isActive } from "../inspect/record/reasons.ts";
import { hasLeftByItself } from "../inspect/relabel.ts";
import { no, unknown, YES } from "../inspect/verdict.ts";
import { isWebhookUpdate } from "../inspect/webhook.ts";
import type { CordonReason, Draft, Need, Turn, TurnStart, Verdict, View } from "../model/index.ts";

export function healthOf({ healthy = DEFAULT_HEALTHY }: Rollout, draft: Draft, view: View): Verdict {
  return evaluate(healthy, shapedEvidence(draft, view));
}

export function soakMs({ soak = DEFAULT_SOAK }: Rollout): number {
  return durationMs(soak);
}

/** cluster-autoscaler takes this long to remove a Node that is not Ready. */
const REPLACEMENT_MS = 20 * 60_000;

/** Whether the machine has lately gone silent, shut down or failed to start, as some do every day under an autoscaler. */
export function mayBeReplaced({ stored: node, now }: View): boolean {
  const { status, message, lastTransitionTime } = conditionOf(node, "Ready") ?? {};
  const isOff = status === "Unknown" || (status === "False" && !!message?.includes("node is shutting down"));
  return (
    (isOff || hasNeverBeenReady(node)) &&
    Math.abs(now.getTime() - Date.parse(lastTransitionTime ?? "")) < REPLACEMENT_MS
  );
}

/** Whether this revision has proved itself before, on the whole fleet or on this Node. */
export function isReturn(group: string, revision: string | undefined, view: View): boolean {
  return (
    targetsFinishedRevision(rolloutOf(view, group)) ||
    (!!revision && view.record.groups.get(group)?.lastGood === revision)
  );
}

/** The Node's health, and then its pods', unless the Node is excused. `turn` is its turn, while it is in flight. */
export function verdictOn(group: string, { turn, draft }: { turn?: Turn; draft: Draft }, view: View): Verdict {
  const { pace, needs } = paceFor(group, view);
  const isAccepted = rolloutOf(view, group)?.waived?.nodes.includes(view.stored.metadata.uid ?? "");
  if (turn?.soakOnly || isAccepted) return YES;
  const verdict = healthOf(pace, draft, view);
  if (verdict.is !== "yes" && needs) return unknown("its pods have not been looked at", needs);
  if (verdict.is === "yes") return turn?.before ? leavesNoPodPending(turn.before, group, draft, view) : YES;
  const why = `it is not healthy: ${verdict.why}`;
  const first = isRememberedAsFailed(view, group) ? "illness" : whatCameFirst(pace, turn, view);
  if (first === "illness") return { ...verdict, why };
  // It has not failed, but neither may it pass its turn and so let the next Node go.
  return first === "unknown" && turn ? unknown(`${why}. It is judged once it is back in service`) : YES;
}

/** A Node that has been relabelled out of the group may well lose the pods of its DaemonSets, and is none the worse for it. */
function paceFor(group: string, view: View): { pace: Rollout; needs?: Need } {
  const pace = turnPaceOf(view, group) ?? {};
  const [{ healthy }, { pods }, node] = [pace, view.facts, nameOf(view.node)];
  if (!healthy || !pods || daemonSetsIn(healthy).length === 0) return { pace };
  // Before a group has finished a revision, a relabel cannot be told from an edit of its selector.
  if (!rolloutOf(view, group)?.finished || !hasLeftByItself(group, view)) return { pace };
  const residents = pods.dependents.on(node);
  if (!residents) return { pace, needs: { kind: "residents", node } };
  const stays = (id: string): boolean =>
    residents.some(({ dependent }) => describeWorkload(dependent) === `DaemonSet ${id}`);
  const spare = <T extends Pick<Predicate, "daemonSets">>({ daemonSets, ...rest }: T): T =>
    (daemonSets?.some(stays) ? { ...rest, daemonSets: daemonSets.filter(stays) } : rest) as T;
  const spared = { ...spare(healthy), ...(healthy.anyOf && { anyOf: healthy.anyOf.map(spare) }) };
  return { pace: { ...pace, healthy: Object.keys(spared).length > 0 ? spared : undefined } };
}

/** A Node that is being taken out of service is bound to look ill. Only its conditions tell since when it has been. */
function whatCameFirst(
  { healthy = DEFAULT_HEALTHY }: Rollout,
  turn: Turn | undefined,
  view: View,
): "illness" | "leaving" | "unknown" {
  const { stored: node, record } = view;
  if (!isLeavingService(node) || (turn && isCordonedAsIll(turn, view))) return "illness";
  const { conditions = [], not }: Predicate = healthy;
  const has = ({ type, status = "True" }: { type: string; status?: string }): boolean =>
    conditionOf(node, type)?.status === status;
  const symptoms = [...conditions.filter((wanted) => !has(wanted)), ...(not?.conditions ?? []).filter(has)];
  if (symptoms.length === 0) return "unknown";
  const since = leavingSince(node, record) ?? -Infinity;
  const wasIll = symptoms.some(({ type }) => Date.parse(conditionOf(node, type)?.lastTransitionTime ?? "") <= since);
  return wasIll ? "illness" : "leaving";
}

/**
 * A rule on the Node's health that has cordoned it in its turn may have seen the first sign of the edit's harm. One that
 * hands the Node over means it to go down.
 */
function isCordonedAsIll(turn: Turn, { stored: node, record, policy }: View): boolean {
  const reasons = record.cordon?.reasons.filter(isActive) ?? [];
  function isSymptom({ group = "", name, since }: CordonReason): boolean {
    const rule = policy.group(group)?.spec.cordon?.rules?.find((one) => one.name === name);
    if (!rule || rule.whileDrained || Date.parse(since) < Date.parse(turn.since)) return false;
    return clauseSets(rule.when).some(({ conditions, daemonSets }) => conditions ?? daemonSets);
  }
  return !!record.cordon?.owned && !whyRemoved(node) && reasons.length > 0 && reasons.every(isSymptom);
}

/** Drover cannot foresee a lack of room, so it looks for a new pod that has no Node and that this one would have taken. */
function leavesNoPodPending(start: TurnStart, group: string, { fields }: Draft, view: View): Verdict {
  const { facts, stored: node } = view;
  if (!facts.pods && !isWebhookUpdate(facts)) return YES;
  const pending = facts.pods?.pending;
  if (!pending) return unknown("the pending pods have not been looked at", { kind: "pendingPods" });
  if ("unreadable" in pending) return unknown(`the pending pods cannot be read: ${pending.unreadable}`);
  const earlier = (["labels", "taints"] as const).flatMap((field) =>
    Object.entries(start[field]).map(([key, value]) => ({ field, key, value: value ?? undefined })),
  );
  const [before, after] = [siteOfNode(node, editFields(fields, earlier)), siteOfNode(node, fields)];
  for (const pod of pending) {
    // Drover cannot tell whether the pods that this one has to be near are there.
    if (pod.hasOtherCause || pod.placement.unseen === FOLLOWS_OTHERS) continue;
    if (!(Date.parse(pod.metadata.creationTimestamp ?? "") >= Date.parse(start.at))) continue;
    const why = !findUnfit(pod.placement, before) && findUnfit(pod.placement, after)?.why;
    if (why && !mayStrand(pod.workload, pod.metadata.labels, leaveOf(view, group)))
      return no(`the pod ${keyOf(pod)} finds no Node, and would have fitted this one before the edit: ${why}`);
  }
  return YES;
}
