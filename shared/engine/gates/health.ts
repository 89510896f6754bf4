/** A rollout stops once its failed Nodes have used up `maxNodes`, and whenever it cannot tell whether any has failed. */

import { plural, sample } from "../../base/text.ts";
import { daemonSetsIn } from "../../policy/reads.ts";
import { revisionOf } from "../../policy/revision.ts";
import { isProven } from "../../policy/rollout-state.ts";
import { budgetId, deletedFailures, resolveLimit } from "../budget/usage.ts";
import { rolloutOf, turnPaceOf } from "../inspect/owners.ts";
import { allOf, CANNOT_CHECK, no, YES } from "../inspect/verdict.ts";
import type { Action, BudgetPlace, Verdict, View } from "../model/index.ts";

export function health({ kind, group = "", places }: Action, view: View): Verdict {
  if (kind !== "edit") return YES;
  const { rollouts, asWritten } = view.policy;
  if (rollouts?.unreadable) return no(`${CANNOT_CHECK}the rollouts' state cannot be read: ${rollouts.unreadable}`);
  const state = rolloutOf(view, group);
  if (state?.undone && revisionOf(view.policy.group(group)) === revisionOf(asWritten?.group(group)))
    return no(`${CANNOT_CHECK}group ${group} is undone and its revision ${state.finished} is lost; revert the edit`);
  return isProven(state) ? YES : allOf(places, (place) => isJudgeable(group, view) ?? hasFewFailures(place, view));
}

function isJudgeable(group: string, view: View): Verdict | undefined {
  const missing = daemonSetsIn(turnPaceOf(view, group)?.healthy ?? {}).find((id) =>
    view.facts.missingDaemonSets?.has(id),
  );
  if (!missing) return undefined;
  return no(
    `${CANNOT_CHECK}rollout.healthy names the DaemonSet ${missing}, which does not exist; correct the name, or create it`,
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
  );
}
