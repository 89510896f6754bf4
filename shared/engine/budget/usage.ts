/** How full each budget is, counted from the Nodes themselves. */

import { rolloutOf } from "../inspect/owners.ts";
import type { Budget, BudgetCount, BudgetPlace, BudgetUsage, Occupant, View } from "../model/index.ts";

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
      const count = usage.get(id) ?? {
        members: 0,
        taken: new Set(),
        takenOrDown: new Set(),
        failed: new Set(),
        remembered: new Set(),
        domains: new Map(),
      };
      usage.set(id, count);
      count.members++;
      countIn(usage, name, place);
    }
  }
  return usage;
}

/** Counts the place of a Node that is counted as a member already. */
export function countIn(usage: BudgetUsage, name: string, place: BudgetPlace): void {
  const { budget, taken, down, failed, remembered, topology } = place;
  const count = usage.get(budgetId(budget));
  if (!count) return;
  if (taken) count.taken.add(name);
  if (taken || down || failed) count.takenOrDown.add(name);
  if (failed) count.failed.add(name);
  if (remembered) count.remembered.add(remembered);
  if (topology?.holds) count.domains.set(name, topology.value);
  if (topology?.queues && (!count.first || comesBefore(topology, count.first))) count.first = topology;
}

type Queued = NonNullable<BudgetCount["first"]>;

export function comesBefore({ value, priority = 0 }: Queued, other: Queued): boolean {
  return priority === (other.priority ?? 0) ? value < other.value : priority > (other.priority ?? 0);
}

/** The names of the failed Nodes that a rollout remembers, and that the count did not meet. */
export function deletedFailures(view: View, { kind, group }: Budget, { remembered }: BudgetCount): string[] {
  const failed = kind === "rollout" ? (rolloutOf(view, group)?.failed ?? []) : [];
  return failed.filter(({ uid }) => !remembered.has(uid)).map(({ name }) => `${name} (deleted)`);
}

/** The place, once the Node has been given its turn. */
export function asTaken(place: BudgetPlace): BudgetPlace {
  return { ...place, taken: true, topology: place.topology && { ...place.topology, holds: true } };
}
