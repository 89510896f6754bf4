/** Every budget in which the action needs a place must be able to spare the Node. */

import { nameOf } from "../../api/node.ts";
import { plural, sample } from "../../base/text.ts";
import { budgetId, deletedFailures, resolveLimit } from "../budget/usage.ts";
import { allOf, no, unknown, YES } from "../inspect/verdict.ts";
import type { Action, Budget, BudgetCount, BudgetPlace, Verdict, View } from "../model/index.ts";

const WORDS: Record<Budget["kind"], { field: string; taken: string; takenOrDown: string }> = {
  cordon: { field: "maxUnavailable", taken: "cordoned", takenOrDown: "cordoned or not Ready" },
  rollout: { field: "maxNodes", taken: "in flight", takenOrDown: "in flight" },
  conditional: { field: "maxNodes", taken: "under it", takenOrDown: "under it" },
  match: { field: "maxMatching", taken: "matching", takenOrDown: "matching" },
};

export function budget({ places, isProvisional }: Action, view: View): Verdict {
  return allOf(places, (place) => {
    const { kind, group, limit } = place.budget;
    if (limit === 0 || limit === "0%") return no(`group ${group} has ${WORDS[kind].field} ${limit}`);
    const count = view.facts.usage?.get(budgetId(place.budget));
    if (count) return hasRoom(place, count, view);
    return isProvisional ? YES : unknown(`the budget of group ${group} has not been counted`, { kind: "usage" });
  });
}

function hasRoom({ budget, down }: BudgetPlace, count: BudgetCount, view: View): Verdict {
  const name = nameOf(view.node);
  const deleted = deletedFailures(view, budget, count);
  // A Node that is down already costs no capacity, and must not wait for others that are down too.
  const counted = down ? "taken" : "takenOrDown";
  const others = count[counted].size - (count[counted].has(name) ? 1 : 0) + deleted.length;
  const limit = resolveLimit(budget, count.members);
  if (others < limit) return YES;
  if (budget.kind === "match")
    return no(
      `${others + 1} of ${count.members} members match, over maxMatching ${budget.limit}, so the signal is suspect`,
    );
  const names = sample(without([count[counted], deleted], name), others);
  const state = WORDS[budget.kind][counted] + (count.failed.size + deleted.length > 0 ? " or failed" : "");
  return no(`the budget of group ${budget.group} is ${limit}, with ${plural(others, "other Node")} ${state}: ${names}`);
}

function* without(lists: Iterable<string>[], omitted: string): Iterable<string> {
  for (const names of lists) for (const name of names) if (name !== omitted) yield name;
}
