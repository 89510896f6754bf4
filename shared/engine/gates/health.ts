/** A rollout stops once its failed Nodes have used up `maxNodes`, and whenever it cannot tell whether any has failed. */

import { plural, sample } from "../../base/text.ts";
import { daemonSetsIn } from "../../policy/reads.ts";
import { budgetId, deletedFailures, resolveLimit } from "../budget/usage.ts";
import { rolloutOf, targetsFinishedRevision, turnPaceOf } from "../inspect/owners.ts";
import { allOf, cannotCheck, no, YES } from "../inspect/verdict.ts";
import type { Action, BudgetPlace, Verdict, View } from "../model/index.ts";

export function health({ kind, group = "", places }: Action, view: View): Verdict {
  if (kind !== "edit" || targetsFinishedRevision(rolloutOf(view, group))) return YES;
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
  const count = view.facts.usage?.get(budgetId(budget));
  if (!count) return YES;
  const limit = resolveLimit(budget, count.members);
  const deleted = deletedFailures(view, budget, count);
  const total = count.failed.size + deleted.length;
  if (total === 0 || total < limit) return YES;
  const { group } = budget;
  const names = sample(count.failed.size > 0 ? count.failed : deleted, total);
  return no(
    `the rollout has stopped, since ${plural(total, "Node")} failed under this revision (${names}), and maxNodes is ${limit}. ` +
      `Revert the edit, or run "drover rollout undo ${group}" or "drover rollout continue ${group}"`,
    "NodesFailed",
  );
}
