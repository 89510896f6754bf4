/** A Node that has the revision which is rolling out and is not healthy has failed, however it came by that revision. */

import { isRemovalTaint } from "../../api/keys.ts";
import { conditionOf, isReady, nameOf } from "../../api/node.ts";
import { revisionOf } from "../../policy/revision.ts";
import { groupsFailedIn, isRememberedAsFailed, judgedPaceOf } from "../budget/places.ts";
import { cameAfter } from "../inspect/newcomer.ts";
import { isLeavingService } from "../inspect/out-of-service.ts";
import { paceOf, rolloutOf, targetsFinishedRevision, turnPaceOf } from "../inspect/owners.ts";
import { hasNeverBeenReady } from "../inspect/predicate/evidence.ts";
import type { Failure, GroupRecord, NodeRecord, View, Witness } from "../model/index.ts";
import { mayBeReplaced, soakMs, verdictOn } from "../propose/health.ts";
import type { Shaped } from "./edits.ts";

/** `record` and `shaped` are the Node's after the plan. */
export function failuresOf(
  { groups }: NodeRecord,
  shaped: Pick<Shaped, "draft" | "unfinished">,
  view: View,
): Failure[] {
  if (view.isJoining) return [];
  const failures: Failure[] = [];
  for (const group of new Set([...view.enforced.map(({ name }) => name), ...groups.keys(), ...groupsFailedIn(view)])) {
    const [pace, entry = {}] = [judgedPaceOf(view, group), groups.get(group)];
    if (!pace || targetsFinishedRevision(rolloutOf(view, group))) continue;
    if (!hasRevision(group, entry, shaped, view) && !isRememberedAsFailed(view, group)) continue;
    const { turn } = entry;
    const since = Date.parse(turn?.since ?? view.stored.metadata.creationTimestamp ?? "");
    const isOverdue = !(view.now.getTime() < since + soakMs(pace));
    // A join has its soak in which to become healthy. In a turn, pending pods are judged only when the soak is over.
    if (!turn && !isOverdue) continue;
    const judged = turn && !isOverdue ? { ...turn, before: undefined } : turn;
    const { is, why, needs } = verdictOn(group, { turn: judged, draft: shaped.draft }, view);
    if (is !== "yes")
      failures.push({ group, why, isOverdue, mayBeReplaced: mayBeReplaced(view), isUnknown: is === "unknown", needs });
  }
  return failures;
}

export function witnessesOf({ groups }: NodeRecord, shaped: Shaped, view: View): Witness[] {
  const { stored: node, now } = view;
  return view.enforced.flatMap(({ name: group }) => {
    const state = rolloutOf(view, group);
    if (!state?.since || targetsFinishedRevision(state)) return [];
    const { creationTimestamp = "" } = node.metadata;
    const entry = groups.get(group) ?? {};
    const { turn } = entry;
    if (!hasRevision(group, entry, shaped, view) || turn?.soakOnly) {
      const downAt = hasNeverBeenReady(node)
        ? Date.parse(creationTimestamp) + soakMs(turnPaceOf(view, group) ?? {})
        : Date.parse(conditionOf(node, "Ready")?.lastTransitionTime ?? "");
      const isLost =
        !isReady(node) && !isLeavingService(node) && downAt >= Date.parse(state.since) && downAt <= now.getTime();
      return { group, hasEdit: false, isLost };
    }
    // A kubelet can cordon its Node, but cannot taint it.
    const isRemoved = node.spec?.taints?.some(({ key }) => isRemovalTaint(key)) || undefined;
    const isNew = !turn && creationTimestamp > (state.exposure?.lastJoin ?? state.since);
    return {
      group,
      hasEdit: true,
      joinedAt: isNew ? creationTimestamp : undefined,
      turn: turn && { name: nameOf(node), since: turn.since, isRemoved },
    };
  });
}

function hasRevision(
  group: string,
  { revision, excused, turn }: GroupRecord,
  shaped: Pick<Shaped, "draft" | "unfinished">,
  view: View,
): boolean {
  const current = revisionOf(view.policy.group(group));
  // A further edit that changes nothing on the Node gives it no new turn.
  const isTaken = revision === current && !shaped.unfinished.has(group);
  if (turn) return !turn.doubtful && (turn.revision === current || isTaken);
  if (revision) return revision === current && !excused;
  // In a group with no `rollout`, a join notes no revision.
  return !paceOf(view, group) && cameAfter(rolloutOf(view, group), view) && !shaped.unfinished.has(group);
}
