/** A complete count of the fleet, as metrics. Labels come from the policy alone, so no Node can add a series. */

import type { AcceptedPolicy } from "../engine/index.ts";
import { groupNamesIn, haltIn } from "../engine/index.ts";
import type { Runtime } from "../reconcile/context.ts";
import type { FleetStatus } from "../store/fleet-count.ts";
import { type MetricName, START_OF_COUNT } from "../telemetry/metrics.ts";
import { RULE_STATES } from "./fleet-status.ts";

const TOTALS: Record<keyof FleetStatus["totals"], MetricName> = {
  unmanaged: "drover_unmanaged_nodes",
  gated: "drover_gated_nodes",
  joining: "drover_held_joins",
  cordoned: "drover_cordoned_nodes",
  waiting: "drover_waiting_nodes",
  blocked: "drover_blocked_drains",
  overridden: "drover_overridden_nodes",
  orphaned: "drover_orphaned_nodes",
  contested: "drover_contested_nodes",
  inFlight: "drover_rollout_in_flight_nodes",
  outdated: "drover_rollout_waiting_nodes",
  stalled: "drover_rollout_stalled_nodes",
  conditional: "drover_conditional_nodes",
  skippedLabels: "drover_skipped_label_nodes",
};
const GROUP_STATES = ["members", "inSync", "cordoned", "waiting", "updated", "inFlight", "conditional"] as const;

export function measureFleet(
  { totals, groups, drainedSince = "" }: FleetStatus,
  policy: AcceptedPolicy,
  { measure, clock }: Runtime,
): void {
  measure(START_OF_COUNT, Math.floor(clock.now() / 1000));
  measure("drover_sweeps_completed_total", 1);
  measure("drover_paused", policy.pause ? 1 : 0);
  measure(
    "drover_longest_drained_seconds",
    Math.max(0, Math.floor((clock.now() - Date.parse(drainedSince)) / 1000)) || 0,
  );
  for (const [total, name] of Object.entries(TOTALS)) measure(name, totals[total as keyof typeof TOTALS] ?? 0);
  for (const group of new Set(policy.invalid.map(({ name }) => name))) measure("drover_group_invalid", 1, { group });
  let stalled = 0;
  for (const group of groupNamesIn(policy)) {
    const { rollout, stall, blockedPods = 0 } = groups.get(group) ?? {};
    const value = (haltIn(group, policy, rollout) ?? stall) ? 1 : 0;
    measure("drover_group_stalled", value, { group });
    measure("drover_blocked_pods", blockedPods, { group });
    stalled += value;
  }
  measure("drover_stalled_groups", stalled);
  for (const { name: group, spec } of policy.groups) {
    const status = groups.get(group);
    measure("drover_group_invalid", 0, { group });
    measure("drover_group_nodes", policy.rollouts?.states.get(group)?.failed?.length ?? 0, { group, state: "failed" });
    for (const state of GROUP_STATES) measure("drover_group_nodes", status?.[state] ?? 0, { group, state });
    for (const { name: rule } of spec.cordon?.rules ?? []) {
      for (const state of RULE_STATES)
        measure("drover_rule_nodes", status?.rules?.[`${rule}/${state}`] ?? 0, { group, rule, state });
    }
  }
}
