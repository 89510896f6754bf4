/** How full each budget is, counted from the Nodes themselves. */

import type { Budget, BudgetCount, BudgetPlace, BudgetUsage, Occupant } from "../model/index.ts";

export function budgetId({ kind, group, rule = "" }: Omit<Budget, "limit">): string {
  return `${kind}/${group}/${rule}`;
}

/** A percentage of turns is rounded up, so that a small group still gets one. */
export function resolveLimit({ kind, limit }: Budget, members: number): number {
  if (typeof limit === "number") return limit;
  return (kind === "match" ? Math.floor : Math.ceil)((Number.parseInt(limit, 10) * members) / 100);
}

/** With `usage`, it adds to that count. */
export function countUsage(occupants: Iterable<Occupant>, usage = new Map<string, BudgetCount>()): BudgetUsage {
  for (const { name, places } of occupants) {
    for (const place of places) {
      const id = budgetId(place.budget);
      const count = usage.get(id) ?? { members: 0, taken: new Set(), takenOrDown: new Set(), domains: new Map() };
      usage.set(id, count);
      count.members++;
      countIn(usage, name, place);
    }
  }
  return usage;
}

/** Counts the place of a Node that is counted as a member already. */
export function countIn(usage: BudgetUsage, name: string, { budget, taken, down, topology }: BudgetPlace): void {
  const count = usage.get(budgetId(budget));
  if (!count) return;
  if (taken) count.taken.add(name);
  if (taken || down) count.takenOrDown.add(name);
  if (topology?.holds) count.domains.set(name, topology.value);
  if (topology?.queues && (count.first === undefined || topology.value < count.first)) count.first = topology.value;
}

/** The place, once the Node has been given its turn. */
export function asTaken(place: BudgetPlace): BudgetPlace {
  return { ...place, taken: true, topology: place.topology && { ...place.topology, holds: true } };
}
