/** Every budget in which the action needs a place must be able to spare the Node. */

import { nameOf } from "../../api/node.ts";
import { plural, sample } from "../../base/text.ts";
import { budgetId, resolveLimit } from "../budget/usage.ts";
import { allOf, no, unknown, YES } from "../inspect/verdict.ts";
import type { Action, Budget, BudgetCount, BudgetPlace, Verdict, View } from "../model/index.ts";

const WORDS: Record<Budget["kind"], { field: string; taken: string; takenOrDown: string }> = {
  cordon: { field: "maxUnavailable", taken: "cordoned", takenOrDown: "cordoned or not Ready" },
  rollout: { field: "maxNodes", taken: "in flight", takenOrDown: "in flight" },
  conditional: { field: "maxNodes", taken: "under it", takenOrDown: "under it" },
  match: { field: "maxMatching", taken: "matching", takenOrDown: "matching" },
};

export function budget({ places, isProvisional }: Action, { node, facts: { usage } }: View): Verdict {
  return allOf(places, (place) => {
    const { kind, group, limit } = place.budget;
    if (limit === 0 || limit === "0%") return no(`group ${group} has ${WORDS[kind].field} ${limit}`);
    const count = usage?.get(budgetId(place.budget));
    if (count) return hasRoom(nameOf(node), place, count);
    return isProvisional ? YES : unknown(`the budget of group ${group} has not been counted`, { kind: "usage" });
  });
}

function hasRoom(name: string, { budget, down }: BudgetPlace, count: BudgetCount): Verdict {
  // A Node that is down already costs no capacity, and must not wait for others that are down too.
  const counted = down ? "taken" : "takenOrDown";
  const others = count[counted].size - (count[counted].has(name) ? 1 : 0);
  const limit = resolveLimit(budget, count.members);
  if (others < limit) return YES;
  if (budget.kind === "match")
    return no(
      `${others + 1} of ${count.members} members match, over maxMatching ${budget.limit}, so the signal is suspect`,
    );
  const names = sample(without(count[counted], name), others);
  return no(
    `the budget of group ${budget.group} is ${limit}, with ${plural(others, "other Node")} ${WORDS[budget.kind][counted]}: ${names}`,
  );
}

function* without(names: Iterable<string>, omitted: string): Iterable<string> {
  for (const name of names) if (name !== omitted) yield name;
}
