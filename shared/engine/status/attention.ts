/** When a Node is worth another look. An answer that errs costs only time, since every sweep looks at every Node. */

import { OWN_PREFIX } from "../../api/keys.ts";
import { conditionOf, type Node } from "../../api/node.ts";
import { durationMs } from "../../api/syntax.ts";
import { oncePer } from "../../base/once.ts";
import { timestamp } from "../../base/text.ts";
import { clauseSets, keysSetBy, predicatesOf, readsOf } from "../../policy/reads.ts";
import type { NodeGroupSpec } from "../../policy/schema/node-group.ts";
import type { Predicate } from "../../policy/schema/predicate.ts";
import { ageOf } from "../inspect/time.ts";
import type { AcceptedPolicy, NodePlan } from "../model/index.ts";
import { soakMs } from "../propose/health.ts";

const conditionsIn = oncePer((spec: NodeGroupSpec) =>
  predicatesOf(spec).flatMap(({ predicate }) => conditionsOf(predicate)),
);

function conditionsOf(predicate: Predicate = {}): NonNullable<Predicate["conditions"]> {
  return clauseSets(predicate).flatMap(({ conditions = [] }) => conditions);
}

/** Returns the function that gives all of a Node that this policy reads. A kubelet's report of the same state changes none of it. */
export const readerOf: (policy: AcceptedPolicy) => (node: Node) => unknown = oncePer(({ groups, requests }) => {
  const specs = groups.map(({ spec }) => spec);
  const doneWhens = requests?.valid.flatMap(({ spec }) => spec.doneWhen ?? []) ?? [];
  const types = new Set([
    "Ready",
    ...[...specs.flatMap(conditionsIn), ...doneWhens.flatMap(conditionsOf)].map(({ type }) => type),
  ]);
  const keys = new Set(specs.flatMap((spec) => [...keysSetBy(spec), ...readsOf(spec).map(({ key }) => key)]));
  const readsAnyKey =
    doneWhens.length > 0 || specs.some(({ removeAnnotations, compatibility }) => removeAnnotations ?? compatibility);
  return ({ metadata: { uid, labels, annotations = {}, deletionTimestamp }, spec, status = {} }) => [
    [uid, deletionTimestamp, labels, spec, status.nodeInfo, status.capacity, status.allocatable],
    Object.entries(annotations).filter(([key]) => readsAnyKey || keys.has(key) || key.startsWith(OWN_PREFIX)),
    status.conditions?.flatMap(({ type, status, reason, message }) =>
      types.has(type) ? [type, status, reason, message] : [],
    ),
    spec?.unschedulable && status.volumesAttached,
  ];
});

/** What the Node holds or shows that other Nodes, or a status, may be waiting for. It is empty for most. */
export function standingOf({ places, failures, inFlight, requests = [] }: NodePlan): {
  inWork: string;
  inBudgets: string;
} {
  const held = places.filter(({ taken, down, failed }) => taken || down || failed);
  return {
    inWork: [
      ...inFlight.map(({ group, isStalled }) => group + isStalled),
      ...failures.map(({ group }) => group),
      ...requests.map(({ phase, stall }) => `${phase}${stall}`),
    ].join(),
    inBudgets: held.map(({ budget, taken }) => budget.kind + budget.group + taken).join(),
  };
}

/** Pods change without a write to their Node, so a wait for them is polled, and less often the longer it has lasted. */
function pollAfter(since: string | undefined, now: Date): number {
  return now.getTime() + Math.max(1000, ageOf(since, now) / 30);
}

/** When time alone, or the Node's pods, may next change its plan, in epoch milliseconds. */
export function nextLookAt(plan: NodePlan, policy: AcceptedPolicy, now: Date): number {
  const { node, groups, record, drain, eviction, pendingTaints } = plan;
  const times = [drain, eviction].flatMap((order) => {
    if (!order || order.progress.state === "Drained" || order.progress.awaitsStart) return [];
    return pollAfter(order.progress.movedAt ?? order.progress.since, now);
  });
  if (pendingTaints.some(({ group }) => group)) times.push(pollAfter(node.metadata.creationTimestamp, now) + 1000);
  for (const [group, { turn, pace }] of record.groups) {
    if (!turn || eviction) continue;
    const endsAt = Date.parse(turn.since) + soakMs(policy.group(group)?.spec.rollout ?? pace ?? {});
    times.push(endsAt > now.getTime() ? endsAt : pollAfter(timestamp(endsAt), now));
  }
  const conditions = [
    ...groups.flatMap((name) => policy.group(name) ?? []).flatMap(({ spec }) => conditionsIn(spec)),
    ...(plan.requests?.length ? (policy.requests?.valid.flatMap(({ spec }) => conditionsOf(spec.doneWhen)) ?? []) : []),
  ];
  for (const { type, status = "True", for: wait } of conditions) {
    const found = wait ? conditionOf(node, type) : undefined;
    if (wait && found?.status === status) times.push(Date.parse(found.lastTransitionTime ?? "") + durationMs(wait));
  }
  for (const { until = "" } of record.cordon?.reasons ?? []) times.push(Date.parse(until));
  return Math.min(...times.filter((time) => time > now.getTime()));
}
