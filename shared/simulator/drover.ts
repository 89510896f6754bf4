/** Drover's part in a simulation: the webhook and the reconciler. Every plan is made in this file. */

import { NAMESPACE } from "../api/keys.ts";
import { isReady, keyOf, type Node, nameOf } from "../api/node.ts";
import type { Pod } from "../api/pod.ts";
import {
  asReadyPod,
  assessDrain,
  daemonSetOf,
  type Evacuation,
  type Facts,
  type Intent,
  isWorkload,
  type NodePlan,
  overrulesBudgets,
  planFleet,
  planNode,
  podsToEvict,
  podsWith,
  type ReadyNodes,
  type ReadyPod,
  type SortedPod,
  sortPods,
} from "../engine/index.ts";
import type { Policy } from "../policy/policy.ts";
import type { PodEvent } from "./events.ts";
import type { Pods } from "./pods.ts";

/** The cluster, as Drover reaches it at one instant. */
export interface Cluster {
  policy: Policy;
  now: Date;
  nodes: readonly Node[];
  pods: Pods;
  /** Stores these Nodes as one moment, after what has just happened to pods. */
  write(nodes: readonly Node[], podEvents?: readonly PodEvent[]): void;
}

export function admitCreate({ policy, now }: Cluster, node: Node): Node {
  return planNode({ node, policy, now, actor: { role: "kubelet", operation: "CREATE" } }).node;
}

export function admitUpdate({ policy, now }: Cluster, node: Node, previous: Node): Node {
  return planNode({ node, policy, now, actor: { role: "privileged", operation: "UPDATE" }, facts: { previous } }).node;
}

/** Plans and writes the Nodes, and then takes one step of each drain and of each eviction before a taint. */
export function reconcile(cluster: Cluster, nodes: readonly Node[], intent?: Intent): void {
  const { policy, now } = cluster;
  const plans = planFleet({ nodes, others: cluster.nodes, policy, now, facts: factsOf(cluster), intent });
  cluster.write(plans.filter(({ patch }) => patch.length > 0).map(({ node }) => node));
  for (const plan of plans) {
    const isDraining = plan.drain && plan.drain.progress.state !== "Drained";
    const drained = isDraining ? evictOnce(cluster, plan, "drain") : plan;
    if (drained.eviction) evictOnce(cluster, drained, "eviction");
  }
}

/** Follows `reconcile/drain/step.ts`, and returns the plan that notes the progress. */
function evictOnce(cluster: Cluster, plan: NodePlan, kind: "drain" | "eviction"): NodePlan {
  const { policy, now, pods } = cluster;
  const { node } = plan;
  const order = plan[kind] as Evacuation;
  const sorted = (): SortedPod[] =>
    sortPods(pods.on(nameOf(node)), order, { node, now, deleted: new Set(), home: NAMESPACE });
  const before = sorted();
  const due = podsToEvict(order, before, now);
  const held = due.filter((pod) => pods.isHeld(pod, now));
  const evicted = due.filter((pod) => !held.includes(pod));
  const deleted = evicted.length === 0 && overrulesBudgets(order, now) ? held : [];
  const refusals = held
    .filter((pod) => !deleted.includes(pod))
    .map((pod) => ({ pod, why: `${keyOf(pod)}: its disruption budget allows no eviction`, byBudget: true }));
  const remove = (type: "pod-evicted" | "pod-deleted", removed: readonly Pod[]): PodEvent[] => {
    for (const pod of removed) pods.remove(pod);
    return removed.map((pod) => ({ type, node: nameOf(node), pod }));
  };
  const removals = [...remove("pod-evicted", evicted), ...remove("pod-deleted", deleted)];

  const after = sorted();
  const progress = assessDrain(order, node, { before, after, evicted, deleted, refusals }, now);
  const intent: Intent = { type: "progress", progress, taints: order.taints };
  const noted = planNode({ node, policy, now, facts: factsOf(cluster), intent });
  cluster.write(noted.patch.length > 0 ? [noted.node] : [], removals);
  if (kind === "drain" && noted.drain?.progress.state === "Drained") {
    const own = podsWith(after, "own").filter((pod) => !pods.isHeld(pod, now));
    cluster.write([], remove("pod-evicted", own));
  }
  return noted;
}

/** Every fact about pods is there from the start, so no plan has to be made twice. */
function factsOf({ nodes, pods }: Cluster): Facts {
  const occupied = nodes.map(nameOf).map((name) => [name, pods.on(name).some(isOthersWorkload)] as const);
  return { occupied: new Map(occupied), readyPods: new ReadyDaemonPods(pods) };
}

function isOthersWorkload(pod: Pod): boolean {
  return isWorkload(pod, NAMESPACE);
}

/** It answers for any DaemonSet, since the reconciler too finds no Ready pod of one that does not exist. */
class ReadyDaemonPods extends Map<string, ReadyNodes> {
  readonly #pods: Pods;

  constructor(pods: Pods) {
    super();
    this.#pods = pods;
  }

  override has(): boolean {
    return true;
  }

  override get(daemonSet: string): ReadyNodes {
    const get = (node: string): ReadyPod | undefined => {
      const pod = this.#pods.on(node).find((candidate) => daemonSetOf(candidate) === daemonSet && isReady(candidate));
      return pod && asReadyPod(pod);
    };
    return { get, has: (node) => !!get(node) };
  }
}
