/** Drover's part in a simulation: the webhook and the reconciler. Every plan is made in this file. */

import { NAMESPACE } from "../api/keys.ts";
import { keyOf, type Node, nameOf } from "../api/node.ts";
import type { DaemonSet, Pod } from "../api/pod.ts";
import type { AcceptedPolicy, Finding, Pools, ReviewInput, Workloads } from "../engine/index.ts";
import {
  assessDrain,
  type Evacuation,
  type Facts,
  factsFrom,
  type Intent,
  type NodePlan,
  planNode,
  planSweep,
  podsOutOfTurn,
  podsToDelete,
  podsToEvict,
  podsWith,
  type SortedPod,
  sortPods,
  whyUnwell,
} from "../engine/index.ts";
import type { PodEvent } from "./events.ts";
import type { Pods } from "./pods.ts";

/** The cluster, as Drover reaches it at one instant. */
export interface Cluster {
  policy: AcceptedPolicy;
  now: Date;
  nodes: readonly Node[];
  pods: Pods;
  daemonSets: readonly DaemonSet[];
  /** The volumes, and what `objects` in a `startWhen` can read. */
  others: Omit<Workloads, "pods" | "daemonSets">;
  /** What the ledger remembers of who waits for a cordon. */
  ledger: { queue: readonly string[] };
  /** Stores these Nodes as one moment, after what has just happened to pods. */
  write(nodes: readonly Node[], podEvents?: readonly PodEvent[]): void;
}

export function admitCreate({ policy, now }: Cluster, node: Node): Node {
  return planNode({ node, policy, now, actor: { role: "kubelet", operation: "CREATE" } }).node;
}

export function admitUpdate({ policy, now }: Cluster, node: Node, previous: Node): Node {
  return planNode({ node, policy, now, actor: { role: "privileged", operation: "UPDATE" }, facts: { previous } }).node;
}

/**
 * Plans and writes the Nodes, and then takes one step of each drain and of each eviction before a taint. Returns the
 * last plan of each Node.
 */
export function reconcile(cluster: Cluster, nodes: readonly Node[], intent?: Intent): NodePlan[] {
  const { policy, now } = cluster;
  const facts = factsOf(cluster, cluster.nodes);
  const { ledger } = cluster;
  const { plans, queue } = planSweep({ nodes, others: cluster.nodes, policy, now, facts, intent, queue: ledger.queue });
  if (plans.some(({ turns }) => turns.length > 0)) ledger.queue = queue;
  cluster.write(plans.filter(({ patch }) => patch.length > 0).map(({ node }) => node));
  return plans.map((plan) => {
    const isDraining = plan.drain && plan.drain.progress.state !== "Drained";
    const drained = isDraining ? evictOnce(cluster, plan, "drain", facts) : plan;
    return drained.eviction ? evictOnce(cluster, drained, "eviction", facts) : drained;
  });
}

/** The failed Nodes and the stranded workloads that hold the group's rollout now. */
export function obstaclesOf(cluster: Cluster, group: string): { nodes: Node[]; dependents: Finding[] } {
  const { policy, now, nodes } = cluster;
  const facts = factsOf(cluster, nodes);
  const plans = nodes.map((node) => planNode({ node, policy, now, facts }));
  const found = plans.flatMap(({ waiting }) => waiting.flatMap(({ review }) => review?.found ?? []));
  return {
    nodes: nodes.filter((_, index) => whyUnwell(plans[index] as NodePlan, group)),
    dependents: found.filter((finding) => finding.group === group),
  };
}

/** Follows `reconcile/drain/step.ts`, and returns the plan that notes the progress. */
function evictOnce(cluster: Cluster, plan: NodePlan, kind: "drain" | "eviction", swept: Facts | undefined): NodePlan {
  const { policy, now, pods } = cluster;
  const { node } = plan;
  const order = plan[kind] as Evacuation;
  const sorted = (): SortedPod[] =>
    sortPods(pods.on(nameOf(node)), order, { node, now, deleted: new Set(), home: NAMESPACE });
  const before = sorted();
  const due = podsToEvict(order, before, now);
  const held = due.filter((pod) => pods.isHeld(pod, now));
  const evicted = due.filter((pod) => !held.includes(pod));
  const refused = held.map((pod) => ({
    pod,
    why: `${keyOf(pod)}: its disruption budget allows no eviction`,
    byBudget: true,
  }));
  evicted.push(...podsOutOfTurn(order, { before, refusals: refused }, now).filter((pod) => !pods.isHeld(pod, now)));
  const deleted = podsToDelete(order, { before, evicted, refusals: refused }, now);
  const refusals = refused.filter(({ pod }) => !deleted.includes(pod));
  const remove = (type: "pod-evicted" | "pod-deleted", removed: readonly Pod[]): PodEvent[] => {
    for (const pod of removed) pods.remove(pod);
    return removed.map((pod) => ({ type, node: nameOf(node), pod }));
  };
  const removals = [...remove("pod-evicted", evicted), ...remove("pod-deleted", deleted)];

  const after = sorted();
  const progress = assessDrain(order, node, { before, after, evicted, deleted, refusals }, now);
  const intent: Intent = { type: "progress", progress, taints: order.taints };
  // The Node's pods are looked at again, but the rest of the fleet is read once in a sweep.
  const fresh = factsOf(cluster, [node]);
  const known = fresh?.pods &&
    swept?.pods && { ...swept.pods, pending: fresh.pods.pending, tolerations: fresh.pods.tolerations };
  const facts = { ...fresh, answers: swept?.answers, pods: known ?? fresh?.pods };
  const noted = planNode({ node, policy, now, facts, intent });
  cluster.write(noted.patch.length > 0 ? [noted.node] : [], removals);
  if (kind === "drain" && noted.drain?.progress.state === "Drained") {
    const own = podsWith(after, "own").filter((pod) => !pods.isHeld(pod, now));
    cluster.write([], remove("pod-evicted", own));
  }
  return noted;
}

/** Every fact about pods is there from the start, so no plan has to be made twice. */
export function factsOf(cluster: Cluster, nodes: readonly Node[], pools?: Pools): ReviewInput["facts"] {
  const { policy, now, pods, daemonSets, others } = cluster;
  return factsFrom(
    { nodes, policy, now, workloads: { ...others, pods: pods.all, daemonSets } },
    pools,
  ) as ReviewInput["facts"];
}
