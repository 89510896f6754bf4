/** A rollout gives no turn once it has stopped, while failed Nodes use up `maxNodes`, or if it cannot tell whether any has failed. */

import { plural, sample } from "../../base/text.ts";
import { daemonSetsIn } from "../../policy/reads.ts";
import { budgetId, resolveLimit } from "../budget/usage.ts";
import { rolloutOf, targetsFinishedRevision, turnPaceOf } from "../inspect/owners.ts";
import { isStarting } from "../inspect/predicate/evidence.ts";
import { allOf, cannotCheck, no, YES } from "../inspect/verdict.ts";
import type { Action, BudgetPlace, RolloutState, Verdict, View } from "../model/index.ts";

export function health({ kind, group = "", places, priority = 0 }: Action, view: View): Verdict {
  if (kind !== "edit" || targetsFinishedRevision(rolloutOf(view, group))) return YES;
  // Some machines never start. One that had been given a turn would keep its place, and count against the edit.
  if (places.length > 0 && priority <= 0 && isStarting(view)) return no("it is still starting");
  return allOf(places, (place) => isJudgeable(group, view) ?? hasFewFailures(place, view));
}

function isJudgeable(group: string, view: View): Verdict | undefined {
  const missing = daemonSetsIn(turnPaceOf(view, group)?.healthy ?? {}).find((id) =>
    view.facts.missingDaemonSets?.has(id),
  );
  if (!missing) return undefined;
  return cannotCheck(
    `rollout.healthy names the DaemonSet ${missing}, which does not exist; correct the name, or create it`,
  );
}

/** The budget's own gate asks for the count. */
function hasFewFailures({ budget }: BudgetPlace, view: View): Verdict {
  const { group } = budget;
  const [state = {}, count] = [rolloutOf(view, group), view.facts.usage?.get(budgetId(budget))];
  if (state.isStopped) return no(describeStop(group, state), "NodesFailed");
  const total = count?.failed.size ?? 0;
  const limit = resolveLimit(budget, count?.members ?? 0);
  // The sweep that finds the last failure notes the stop only at its end.
  const gone = (state.failed ?? []).filter(({ uid }) => !count?.remembered.has(uid)).length + (state.unlisted ?? 0);
  if (count && gone > 0 && total + gone >= (state.failureLimit ?? Infinity)) return no("too many Nodes have failed");
  if (!count || total === 0 || total < limit) return YES;
  return no(
    `the rollout waits, since ${plural(total, "Node")} failed under this revision (${sample(count.failed, total)}), and maxNodes is ${limit}. ${waysOutOf(group)}`,
    "NodesFailed",
  );
}

function waysOutOf(group: string): string {
  return `Revert the edit, or run "drover rollout undo ${group}" or "drover rollout continue ${group}"`;
}

export function describeStop(group: string, state: RolloutState): string {
  return `the rollout has stopped, since ${describeFailures(state)}. ${waysOutOf(group)}`;
}

export function describeFailures(state: RolloutState): string {
  const { failed = [], unlisted = 0 } = state;
  const total = failed.length + unlisted;
  const cause = failed.find(({ why }) => why)?.why;
  return `${plural(total, "Node")} failed (${sample(
    failed.map(({ name }) => name),
    total,
  )})${cause ? `: ${cause}` : ""}`;
}
