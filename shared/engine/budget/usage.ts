/** How full each budget is, counted from the Nodes themselves. */

import { durationMs } from "../../api/syntax.ts";
import { oncePer } from "../../base/once.ts";
import { DEFAULT_SOAK } from "../../policy/defaults.ts";
import type { MaintenanceRequest } from "../../policy/requests.ts";
import { isDeclaredDone, isOut, requestBehind } from "../../policy/requests.ts";
import type { Rollout } from "../../policy/schema/rollout.ts";
import { rolloutOf, turnPaceOf } from "../inspect/owners.ts";
import { ageOf } from "../inspect/time.ts";
import type { Budget, BudgetCount, BudgetPlace, BudgetUsage, Occupant, Soak, View } from "../model/index.ts";

export function budgetId({ kind, group, rule = "" }: Omit<Budget, "limit">): string {
  return `${kind}/${group}/${rule}`;
}

/** A percentage of turns is rounded up, so that a small group still gets one. One of matches is at least one Node. */
export function resolveLimit({ kind, limit }: Budget, members: number): number {
  if (typeof limit === "number") return limit;
  const share = (Number.parseInt(limit, 10) * members) / 100;
  return kind === "match" && share >= 1 ? Math.floor(share) : Math.ceil(share);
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
        causes: new Map(),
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
  const { budget, taken, cause, down, failed, remembered, topology } = place;
  const count = usage.get(budgetId(budget));
  if (!count) return;
  if (taken) count.taken.add(name);
  if (place.downSince && !taken) count.downSince = (count.downSince ?? new Map()).set(name, place.downSince);
  if (cause) count.causes.set(name, cause);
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

/** The names of the Nodes that have gone in mid-soak. Otherwise an autoscaler that removes them would set the pace. */
export function deletedInFlight(view: View, { kind, group }: Budget, { taken }: BudgetCount): string[] {
  const turns = kind === "rollout" ? (rolloutOf(view, group)?.turns ?? []) : [];
  return turns
    .filter((turn) => !taken.has(turn.name) && isSoaking(turn, turnPaceOf(view, group), view.now))
    .map(({ name }) => `${name} (deleted)`);
}

export function isSoaking({ since }: Soak, pace: Rollout | undefined, now: Date): boolean {
  return ageOf(since, now) < durationMs(pace?.soak ?? DEFAULT_SOAK);
}

const outIn = oncePer((request: MaintenanceRequest) =>
  [...(request.entries?.values() ?? [])].filter((entry) => isOut(entry) && !isDeclaredDone(request, entry.name)),
);

/** The names of the Nodes that were out for a request, and that the count did not meet. The work may have broken them. */
export function deletedWhileOut({ policy }: View, { group }: Budget, { remembered }: BudgetCount): string[] {
  const request = policy.requests?.valid.find(({ name }) => name === requestBehind(group));
  return (request ? outIn(request) : [])
    .filter(({ name }) => !remembered.has(name))
    .map(({ name }) => `${name} (deleted)`);
}

/** The place, once the Node has been given its turn. */
export function asTaken(place: BudgetPlace): BudgetPlace {
  return { ...place, taken: true, topology: place.topology && { ...place.topology, holds: true } };
}
