/** One action for each group that takes part in an edit. */

import { nameOf } from "../../../api/node.ts";
import { digest } from "../../../base/digest.ts";
import { revisionOf, revisionOfShape } from "../../../policy/revision.ts";
import type { Rollout } from "../../../policy/schema/rollout.ts";
import { rolloutPlace } from "../../budget/places.ts";
import { mayDisplace } from "../../fit/fit.ts";
import { cameAfter, isYoung } from "../../inspect/newcomer.ts";
import { hasFrozenPace, paceOf, rolloutOf, targetsFinishedRevision, turnPaceOf } from "../../inspect/owners.ts";
import { isStarting } from "../../inspect/predicate/evidence.ts";
import { groupsIn } from "../../inspect/record/record.ts";
import type { Action, Draft, DueEdits, TurnReview, View } from "../../model/index.ts";
import { healthOf, isReturn } from "../health.ts";

/** A Node that has failed takes the next edit first, and one that came after the rollout began takes it last. */
const PRIORITY = { failed: 1, ordinary: 0, late: -1 };

/** Without `reviewOf`, the edits are only to be shown. */
export function proposeEdits(
  { edits, current, turns }: DueEdits,
  view: View,
  reviewOf?: (group: string) => TurnReview | undefined,
): Action[] {
  return [...new Set(edits.flatMap(({ groups }) => groups))].sort().map((group) => {
    const own = edits.filter(({ groups }) => groups.includes(group));
    const pace = turnPaceOf(view, group);
    // A Node that is in flight needs no second place.
    const isInFlight = turns.has(group) && !turns.get(group)?.doubtful;
    const review = own.some(({ change }) => mayDisplace(change)) ? reviewOf?.(group) : undefined;
    // The Nodes on which the edit displaces nothing got it in its first sweep, so the rest need not be read in each.
    const displaces = review && (review.displaces ?? rolloutOf(view, group)?.hasTurns);
    const needsTurn = own.some(({ isUpcoming }) => !isUpcoming) && (takesEveryEditInTurn(view, group) || displaces);
    const priority = pace && needsTurn && !isInFlight ? priorityOf(group, pace, current, view) : undefined;
    return {
      kind: "edit",
      reason: `the ${view.stateOf(group) === "withdrawn" ? "withdrawal" : "edit"} of group ${group}`,
      group,
      places: pace && priority !== undefined ? [rolloutPlace(view, group, pace, false, priority)] : [],
      priority,
      lot: cameAfter(rolloutOf(view, group), view) ? digest(nameOf(view.node)) : undefined,
      isStart: !!pace?.startWhen && priority !== undefined && priority !== PRIORITY.failed && !goesBack(group, view),
      doubt: hasFrozenPace(view, group)
        ? `group ${group} is paced, and frozen while it is invalid or in Observe`
        : undefined,
      changes: own.map(({ change }) => change),
      review,
    };
  });
}

/**
 * Otherwise the Node takes a turn only for an edit that displaces one of its pods. Without the webhook, a Node that has
 * joined in mid-rollout shows no sign of that but its age. It gets what a join would, or the rollout might never end.
 */
function takesEveryEditInTurn(view: View, group: string): boolean {
  const state = rolloutOf(view, group);
  const isOpenToJoins = state?.joins === state?.accepted && state?.passed && !targetsFinishedRevision(state);
  const isNew = cameAfter(state, view) && isYoung(view);
  return !!paceOf(view, group) && !(isOpenToJoins && isNew && !groupsIn(view.record).has(group));
}

/** A bad edit may be the very cause that `startWhen` does not hold, so that never holds the way back. */
function goesBack(group: string, view: View): boolean {
  const revision = revisionOf(view.policy.group(group));
  return !!revision && !!view.record.groups.get(group)?.revision && isReturn(group, revision, view);
}

function priorityOf(group: string, pace: Rollout, current: Draft, view: View): number {
  const [state, entry] = [rolloutOf(view, group), view.record.groups.get(group)];
  // Every Node is unhealthy while it starts. Only a revision that has not proved itself may be the cause.
  const isExcused = entry?.excused || (isStarting(view) && entry?.revision === revisionOfShape(state?.finished ?? ""));
  if (entry?.revision && !isExcused && healthOf(pace, current, view).is === "no") return PRIORITY.failed;
  return (state ? cameAfter(state, view) : !entry?.revision) ? PRIORITY.late : PRIORITY.ordinary;
}
