/** Steps a fleet through rollouts without a cluster. */

import { planFleet } from "../../shared/engine/fleet/fleet.ts";
import { planNode } from "../../shared/engine/plan.ts";
import { recordOf } from "./builders.ts";
import { later, node, policyFor } from "./engine.ts";

export const pool = (count, options = () => ({})) =>
  Array.from({ length: count }, (_, index) => node({ name: `n${index}`, ...options(index) }));

export function inFlight(nodes, name = "g") {
  return nodes.filter((item) => recordOf(item)?.groups?.[name]?.turn).map(({ metadata }) => metadata.name);
}

/** One sweep at that minute. No Node has pods, so each eviction ends at its first step. */
export function sweepAt(minutes, nodes, groups, more) {
  const input = { policy: { ...policyFor(groups), ...more }, now: later(minutes) };
  return planFleet({ ...input, nodes }).map(({ node: planned, eviction }) => {
    if (!eviction) return planned;
    const intent = { type: "progress", taints: eviction.taints, progress: { ...eviction.progress, state: "Drained" } };
    return planNode({ ...input, node: planned, intent }).node;
  });
}

/** Sweeps each hour until nothing changes. `onStep` sees the fleet after each. */
export function rollOut(start, groups, { from = 0, onStep } = {}) {
  let nodes = start;
  for (let hour = 0; hour < 100; hour++) {
    const next = sweepAt(from + hour * 60, nodes, groups);
    onStep?.(next);
    if (JSON.stringify(next) === JSON.stringify(nodes)) return nodes;
    nodes = next;
  }
  throw new Error("the rollout does not end");
}
