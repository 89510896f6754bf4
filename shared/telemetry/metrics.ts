/** What Drover measures. Each host carries the samples off in its own format. */

export const METRICS = {
  drover_admissions_total: {
    type: "counter",
    help: "Admissions, by outcome: patched, unchanged or error.",
    labels: ["outcome"],
  },
  drover_admission_duration_seconds: { type: "histogram", help: "Time to answer an admission." },
  drover_patches_total: { type: "counter", help: "Patches written to Nodes." },
  drover_conflicts_total: { type: "counter", help: "Patches that met someone else's write and were planned again." },
  drover_node_errors_total: { type: "counter", help: "Nodes that could not be reconciled." },
  drover_sweeps_completed_total: { type: "counter", help: "Sweeps that reached the last Node." },
  drover_last_complete_sweep_timestamp_seconds: { type: "gauge", help: "When a sweep last reached the last Node." },
  drover_invalid_groups: { type: "gauge", help: "Groups that fail validation." },
  drover_stalled_groups: { type: "gauge", help: "Groups that are Stalled, apart from invalid ones." },
  drover_unmanaged_nodes: { type: "gauge", help: "Nodes that match no group." },
  drover_gated_nodes: { type: "gauge", help: "Nodes with a join, startup or cleanup taint that still waits." },
  drover_contested_nodes: { type: "gauge", help: "Nodes on which another writer keeps undoing a key." },
  drover_held_joins: { type: "gauge", help: "Nodes that still have the join taint." },
  drover_group_nodes: {
    type: "gauge",
    help: "A group's Nodes, by state: members, inSync, cordoned, waiting, updated, inFlight, failed or conditional.",
    labels: ["group", "state"],
  },
  drover_group_invalid: { type: "gauge", help: "1 while the group fails validation.", labels: ["group"] },
  drover_group_stalled: {
    type: "gauge",
    help: "1 while the group's edit is held, stopped or undone, it blocks pods, a drain is stuck, or a member cannot be updated.",
    labels: ["group"],
  },
  drover_blocked_pods: {
    type: "gauge",
    help: "Pods that have fitted no Node for too long, and would fit one but for the group.",
    labels: ["group"],
  },
  drover_rule_nodes: {
    type: "gauge",
    help: "The Nodes of a cordon rule, by state: cordoned, waiting or blocked.",
    labels: ["group", "rule", "state"],
  },
  drover_cordoned_nodes: { type: "gauge", help: "Nodes that are cordoned for one of Drover's reasons." },
  drover_waiting_nodes: { type: "gauge", help: "Nodes whose cordon waits for a window or a budget." },
  drover_overridden_nodes: { type: "gauge", help: "Nodes that someone uncordoned while a reason of Drover's holds." },
  drover_orphaned_nodes: { type: "gauge", help: "Nodes that keep a key or a cordon of a deleted group." },
  drover_rollout_in_flight_nodes: {
    type: "gauge",
    help: "Nodes that have taken a paced edit, and soak or are not healthy yet.",
  },
  drover_rollout_waiting_nodes: {
    type: "gauge",
    help: "Nodes on which an edit waits for a turn, or for a pause to end.",
  },
  drover_rollout_stalled_nodes: {
    type: "gauge",
    help: "Nodes on which an edit is held, and those in flight that are unhealthy after their soak or whose eviction is stuck.",
  },
  drover_conditional_nodes: { type: "gauge", help: "Nodes on which a conditional template applies." },
  drover_skipped_label_nodes: { type: "gauge", help: "Nodes on which a computed label came out as no label value." },
  drover_paused: { type: "gauge", help: "1 while all voluntary change is paused." },
  drover_blocked_drains: { type: "gauge", help: "Drains that are blocked or have timed out." },
  drover_longest_drained_seconds: {
    type: "gauge",
    help: "For how long the Node that was drained first has been drained.",
  },
  drover_maintenance_nodes: {
    type: "gauge",
    help: "The Nodes of unfinished NodeMaintenances, by phase: Waiting, Draining, Drained, Returning or Done.",
    labels: ["phase"],
  },
  drover_stalled_maintenances: { type: "gauge", help: "NodeMaintenances that are Stalled." },
} as const;

export type MetricName = keyof typeof METRICS;

export const BUCKETS: readonly number[] = [0.001, 0.005, 0.025, 0.1, 0.5, 1, 2.5];

export interface Sample {
  name: MetricName;
  value: number;
  labels?: Labels;
}

export type Labels = Readonly<Record<string, string>>;

export function labelsOf(name: MetricName): readonly string[] {
  const metric = METRICS[name];
  return "labels" in metric ? metric.labels : [];
}

/** Every sweep measures this first. The series by group that it does not measure again are of groups that are gone. */
export const START_OF_COUNT: MetricName = "drover_last_complete_sweep_timestamp_seconds";

/** Adds to a counter, sets a gauge, or enters a value in a histogram. */
export type Measure = (name: MetricName, value: number, labels?: Labels) => void;

/** Keeps the samples of one call, with each counter's added up. */
export function createSampleBuffer(): { measure: Measure; take(): Sample[] } {
  const samples: Sample[] = [];
  return {
    measure(name, value, labels) {
      const isSame = (sample: Sample): boolean => sample.name === name && sample.labels?.outcome === labels?.outcome;
      const earlier = METRICS[name].type === "counter" && samples.find(isSame);
      if (earlier) earlier.value += value;
      else samples.push({ name, value, labels });
    },
    take: () => samples.splice(0),
  };
}
