/** Every budget in which the action needs a place must be able to spare the Node. */

import { nameOf } from "../../api/node.ts";
import { plural, sample } from "../../base/text.ts";
import { budgetId, deletedInFlight, deletedWhileOut, resolveLimit } from "../budget/usage.ts";
import { titleOfOwner } from "../inspect/record/record.ts";
import { ageOf } from "../inspect/time.ts";
import { allOf, no, unknown, YES } from "../inspect/verdict.ts";
import type { Action, Budget, BudgetCount, BudgetPlace, Verdict, View } from "../model/index.ts";

const WORDS: Record<Budget["kind"], { field: string; taken: string; takenOrDown: string }> = {
  cordon: { field: "maxUnavailable", taken: "cordoned", takenOrDown: "cordoned or not Ready" },
  rollout: { field: "maxNodes", taken: "in flight", takenOrDown: "in flight" },
  conditional: { field: "maxNodes", taken: "under it", takenOrDown: "under it" },
  maintenance: { field: "maxNodes", taken: "out", takenOrDown: "out or not Ready again" },
  match: { field: "maxMatching", taken: "matching", takenOrDown: "matching" },
};

/** A reboot is over well within this, so a Node that is down for longer needs a person. */
const DEAD_AFTER_MS = 15 * 60_000;

export function budget({ places, isProvisional }: Action, view: View): Verdict {
  return allOf(places, (place) => {
    const { kind, group, limit } = place.budget;
    const code = kind === "cordon" || kind === "maintenance" ? "BudgetBlocked" : undefined;
    if (limit === 0 || limit === "0%") return no(`${titleOfOwner(group)} has ${WORDS[kind].field} ${limit}`, code);
    const count = view.facts.usage?.get(budgetId(place.budget));
    if (count) return hasRoom(place, count, view);
    return isProvisional
      ? YES
      : unknown(`the budget of ${titleOfOwner(group)} has not been counted`, { kind: "usage" });
  });
}

function hasRoom({ budget, down }: BudgetPlace, count: BudgetCount, view: View): Verdict {
  const name = nameOf(view.node);
  const deleted =
    budget.kind === "maintenance" ? deletedWhileOut(view, budget, count) : deletedInFlight(view, budget, count);
  // A Node that is down already costs no capacity, and must not wait for others that are down too.
  const counted = down ? "taken" : "takenOrDown";
  const others = count[counted].size - (count[counted].has(name) ? 1 : 0) + deleted.length;
  const limit = resolveLimit(budget, count.members);
  if (others < limit) return YES;
  if (budget.kind === "match")
    return no(
      `${others + 1} of ${count.members} members match, over maxMatching ${budget.limit}, so the signal is suspect`,
    );
  const names = sample(describeOthers([count[counted], deleted], name, count), others);
  const words =
    count.causes.size > 0 ? WORDS.cordon[counted].replace("cordoned", "out of service") : WORDS[budget.kind][counted];
  const state =
    words +
    (budget.kind === "rollout" && (count.failed.size > 0 || count.takenOrDown.size > count.taken.size)
      ? " or failed"
      : "");
  const dead = [...(count.downSince?.values() ?? [])].filter((since) => ageOf(since, view.now) >= DEAD_AFTER_MS);
  return no(
    `the budget of ${titleOfOwner(budget.group)} is ${limit}, with ${plural(others, "other Node")} ${state}: ${names}`,
    !down && dead.length >= limit ? "BudgetBlocked" : undefined,
  );
}

function* describeOthers(lists: Iterable<string>[], own: string, { causes }: BudgetCount): Iterable<string> {
  for (const names of lists)
    for (const name of names) if (name !== own) yield causes.has(name) ? `${name} (${causes.get(name)})` : name;
}
