/** Plans Nodes as their kubelets' joins: the create, and then the writes that follow it, as one patch. */

import { type Node, nameOf } from "../api/node.ts";
import { planFleet } from "./fleet/fleet.ts";
import type { Change, FleetInput, Intent, NodePlan } from "./model/index.ts";
import { planNode } from "./plan.ts";
import { patchBetween } from "./shape/patch.ts";

/** A join takes two or three writes. */
const MAX_WRITES = 8;

export function planJoins(input: FleetInput): NodePlan[] {
  const { nodes, policy, now, facts } = input;
  const occupied = new Map(nodes.map((node) => [nameOf(node), false]));
  let plans = nodes.map((node) =>
    planNode({ node, policy, now, facts, actor: { role: "kubelet", operation: "CREATE" } }),
  );
  const histories = plans.map((plan) => [plan]);
  for (let writes = 1; writes < MAX_WRITES; writes++) {
    plans = planFleet({ ...input, nodes: plans.map(({ node }) => node), facts: { ...facts, occupied } });
    for (const [index, plan] of plans.entries()) histories[index]?.push(plan);
    const isSteady = plans.every(({ patch }) => patch.length === 0);
    // A new Node has no pod to evict.
    plans = plans.map((plan, index) => {
      if (!plan.eviction) return plan;
      const { taints, progress } = plan.eviction;
      const intent: Intent = { type: "progress", taints, progress: { since: progress.since, state: "Drained" } };
      const landed = planNode({ node: plan.node, policy, now, facts, intent });
      histories[index]?.push(landed);
      return landed;
    });
    if (isSteady) break;
  }
  return plans.map((last, index) => {
    const history = histories[index] as NodePlan[];
    return {
      ...last,
      patch: patchBetween(nodes[index] as Node, last.node),
      changes: netChanges(history.flatMap(({ changes }) => changes)),
      warnings: [...new Set(history.flatMap(({ warnings }) => warnings))],
    };
  });
}

function netChanges(changes: readonly Change[]): Change[] {
  const net = new Map<string, Change>();
  for (const change of changes.filter(({ kind }) => kind !== "record" && kind !== "drain")) {
    const id = `${change.kind} ${change.key}`;
    net.set(id, { ...change, from: (net.get(id) ?? change).from });
  }
  return [...net.values()].filter(({ from, to }) => from !== to);
}
