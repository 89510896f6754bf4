/** What happens in a simulation. What happens to a Node is read from the Node itself, and never from a plan. */

import { FIELDS, type Field, fieldsOf } from "../api/fields.ts";
import { SEAL_ANNOTATION, STATE_ANNOTATION } from "../api/keys.ts";
import { type Condition, conditionOf, isCordoned, type Node, nameOf } from "../api/node.ts";
import type { Pod } from "../api/pod.ts";
import type { AcceptedPolicy } from "../engine/index.ts";
import { differingKeys, type Intent } from "../engine/index.ts";
import type { Policy } from "../policy/policy.ts";
import { storedRecordOf } from "./record.ts";

export type NodeEvent = { node: string } & (
  | { type: "registered" | "node-deleted" | "cordoned" | "uncordoned" | "rebooted" }
  | { type: "key-changed"; field: Field; key: string; from?: string; to?: string }
  | { type: "condition-changed"; condition: Condition }
  | { type: "turn-began" | "soak-restarted" | "turn-ended"; group: string; soakOnly: boolean }
  | { type: "conditional-on" | "conditional-off"; group: string; name: string }
  /** A cordon reason is `active`, `waiting` or `yielded`. An absent state means that the thing is not there. */
  | { type: "reason-changed"; reason: string; from?: string; to?: string }
  | { type: "drain-changed" | "eviction-changed"; from?: string; to?: string }
  | { type: "asked"; intent: Intent }
);

export type PodEvent = { node: string; pod: Pod } & (
  | { type: "pod-started" | "pod-finished" | "pod-evicted" | "pod-ready" | "pod-not-ready" }
  /** The scheduler has found no Node for a new pod, and `node` is empty. */
  | { type: "pod-pending" }
  /** Its DaemonSet no longer selects the Node. */
  | { type: "pod-unselected" }
  | { type: "pod-held"; forMs: number }
  /** A drain that has timed out deletes the pod, past its disruption budget. */
  | { type: "pod-deleted" }
  /** Kubernetes removes the pod for a NoExecute taint, past eviction. */
  | { type: "pod-removed-by-taint"; taint: string }
);

export type ClusterEvent =
  | { type: "policy-changed"; from: Policy; to: Policy }
  | { type: "paused" | "resumed" | "webhook-down" | "webhook-slow" | "webhook-up" }
  | { type: "daemon-set-deleted"; daemonSet: string };

/** These are read from what the group's rollout remembers. */
export type RolloutEvent = { group: string } & (
  | { type: "rollout-finished" | "rollout-goes-on" }
  | { type: "rollout-halted"; halted: "Held" | "Stalled"; why?: string }
  | { type: "rollout-undone"; why: string }
  | { type: "rollout-continued"; nodes: string[]; workloads: string[] }
  | { type: "node-failed"; node: string; why?: string }
);

export type RequestEvent = { request: string } & (
  | { type: "request-made" | "request-deleted" }
  | { type: "request-phase"; node: string; phase: string }
  /** It has become `Complete` or `Stalled`. */
  | { type: "request-ended"; how: string; message: string }
);

export type SimulatedEvent = NodeEvent | PodEvent | ClusterEvent | RolloutEvent | RequestEvent;

/** The Nodes, by name. */
export type Fleet = ReadonlyMap<string, Node>;

/** One change of the cluster. A write that changes only a Node's record has no events. */
export interface Moment {
  /** Epoch milliseconds. */
  at: number;
  /** The webhook's `before` holds the Node as it was sent, which is the `after` of the moment that sent it. */
  by: "reconciler" | "webhook" | "others";
  /** The policy in force after the change, with the pause and the rollouts' state. */
  policy: AcceptedPolicy;
  /** The pods after the change. */
  pods: readonly Pod[];
  before: Fleet;
  after: Fleet;
  events: SimulatedEvent[];
}

export function eventsBetween(before: Node | undefined, after: Node): NodeEvent[] {
  const node = nameOf(after);
  if (!before) return [{ type: "registered", node }, ...eventsBetween({ metadata: {} }, after)];
  const events = [
    ...conditionEvents(before, after),
    ...groupEvents(before, after),
    ...reasonEvents(before, after),
    ...keyEvents(before, after),
  ];
  if (isCordoned(before) !== isCordoned(after))
    events.push({ type: isCordoned(after) ? "cordoned" : "uncordoned", node });
  return [...events, ...evacuationEvents(before, after)];
}

function conditionEvents(before: Node, after: Node): NodeEvent[] {
  return (after.status?.conditions ?? [])
    .filter(({ type, status }) => conditionOf(before, type)?.status !== status)
    .map((condition) => ({ type: "condition-changed", node: nameOf(after), condition }));
}

function keyEvents(before: Node, after: Node): NodeEvent[] {
  const [was, is, node] = [fieldsOf(before), fieldsOf(after), nameOf(after)];
  return FIELDS.flatMap((field) =>
    differingKeys(was[field], is[field])
      .filter((key) => key !== STATE_ANNOTATION && key !== SEAL_ANNOTATION)
      .map((key) => ({ type: "key-changed", node, field, key, from: was[field].get(key), to: is[field].get(key) })),
  );
}

function groupEvents(before: Node, after: Node): NodeEvent[] {
  const [was = {}, is = {}] = [before, after].map((version) => storedRecordOf(version).groups);
  const node = nameOf(after);
  const events: NodeEvent[] = [];
  for (const group of Object.keys({ ...was, ...is }).sort()) {
    const [from, to] = [was[group], is[group]];
    if (from?.turn?.since !== to?.turn?.since) {
      const type = !from?.turn ? "turn-began" : to?.turn ? "soak-restarted" : "turn-ended";
      events.push({ type, node, group, soakOnly: !!(to?.turn ?? from?.turn)?.soakOnly });
    }
    for (const name of Object.keys({ ...from?.conditions, ...to?.conditions }).sort()) {
      const isOn = to?.conditions?.[name]?.on;
      if (isOn !== from?.conditions?.[name]?.on)
        events.push({ type: isOn ? "conditional-on" : "conditional-off", node, group, name });
    }
  }
  return events;
}

function reasonEvents(before: Node, after: Node): NodeEvent[] {
  const [was, is, node] = [reasonsOf(before), reasonsOf(after), nameOf(after)];
  return differingKeys(was, is).map((reason) => ({
    type: "reason-changed",
    node,
    reason,
    from: was.get(reason),
    to: is.get(reason),
  }));
}

function reasonsOf(node: Node): Map<string, string> {
  const reasons = storedRecordOf(node).cordon?.reasons ?? [];
  return new Map(reasons.map(({ source, group, name, state = "active" }) => [`${group ?? source}/${name}`, state]));
}

function evacuationEvents(before: Node, after: Node): NodeEvent[] {
  const [was, is, node] = [storedRecordOf(before), storedRecordOf(after), nameOf(after)];
  const events = [
    { type: "drain-changed", node, from: was.cordon?.drain?.state, to: is.cordon?.drain?.state },
    { type: "eviction-changed", node, from: was.eviction?.progress?.state, to: is.eviction?.progress?.state },
  ] as const;
  return events.filter(({ from, to }) => from !== to);
}
