/** The state of the fleet as a sweep sees it, for NodeGroup status and for metrics. */

import type * as z from "zod/mini";
import { DRAINED_ANNOTATION } from "../api/keys.ts";
import { isCordoned, nameOf } from "../api/node.ts";
import {
  addToTally,
  type Blocked,
  describeBlocked,
  emptyTally,
  type GroupProgress,
  type GroupRecord,
  isActive,
  isCordon,
  isJoinPending,
  isStuck,
  type NodePlan,
  stallOf,
} from "../engine/index.ts";
import { type NodeResult, statusOf } from "../reconcile/result.ts";
import type { FleetStatus, GroupStatus, storedFleetStatus } from "../store/fleet-count.ts";

const MAX_WAITING_NAMED = 20;

export function emptyFleetStatus(): FleetStatus {
  return { totals: { unmanaged: 0, gated: 0, cordoned: 0, waiting: 0, blocked: 0 }, groups: new Map() };
}

/** The count of a sweep that an earlier call began. */
export function resumedFleetStatus(stored: z.infer<typeof storedFleetStatus>): FleetStatus {
  // A count that does not say what it was made under says nothing of any group.
  return { ...stored, versions: stored.targets ? stored.versions : [], groups: new Map(stored.groups) };
}

export function emptyGroupStatus(): GroupStatus {
  return { members: 0, inSync: 0, cordoned: 0, waiting: 0, waitingNodes: [], updated: 0, inFlight: 0 };
}

export function countResult(fleet: FleetStatus, result: NodeResult): void {
  const { totals, groups, orphans = [] } = fleet;
  const { plan } = result;
  if (!plan) return;
  const progress = statusOf(result, plan).groups;
  const { cordon } = plan.record;
  if (plan.orphaned.length > 0) fleet.orphans = [...new Set([...orphans, ...plan.orphaned])];
  const drainedAt = cordon?.drain?.state === "Drained" && plan.node.metadata.annotations?.[DRAINED_ANNOTATION];
  if (drainedAt && (!fleet.drainedSince || drainedAt < fleet.drainedSince)) fleet.drainedSince = drainedAt;
  const counted: Record<keyof FleetStatus["totals"], boolean | undefined> = {
    unmanaged: plan.groups.length === 0,
    gated: plan.pendingTaints.length > 0,
    joining: isJoinPending(plan),
    cordoned: cordon?.reasons.some(isActive),
    waiting: plan.waiting.some(isCordon),
    conditional: [...plan.record.groups.values()].some(hasConditional),
    skippedLabels: !!plan.skippedLabels,
    blocked: isStuck(plan.drain?.progress) || isStuck(plan.eviction?.progress),
    overridden: cordon?.reasons.some(({ state }) => state === "yielded"),
    orphaned: plan.orphaned.length > 0,
    inFlight: progress.some(({ state }) => state === "inFlight"),
    outdated: progress.some(({ state }) => state === "waiting"),
    stalled: progress.some(({ isStalled }) => isStalled),
    contested: !!result.contested?.length,
  };
  for (const total of Object.keys(counted) as (keyof typeof counted)[])
    if (counted[total]) totals[total] = (totals[total] ?? 0) + 1;

  for (const entry of progress) {
    const status = groups.get(entry.group) ?? emptyGroupStatus();
    groups.set(entry.group, status);
    countForGroup(status, entry, result, plan);
    countRules(status, entry.group, plan);
    status.stall ??= stallOf(plan, entry.group, result.refusal);
    status.rollout ??= emptyTally();
    addToTally(status.rollout, plan, entry);
  }
}

/** Returns a warning for each group that the backstop stalls. */
export function countBlocked({ groups }: FleetStatus, blocked: readonly Blocked[]): string[] {
  return [...describeBlocked(blocked)].map(([group, { pods, message }]) => {
    const status = groups.get(group) ?? emptyGroupStatus();
    groups.set(group, { ...status, blockedPods: pods, stall: { reason: "PodsBlocked", message } });
    return `group ${group}: ${message}`;
  });
}

function hasConditional({ conditions = {} }: GroupRecord = {}): boolean {
  return Object.values(conditions).some(({ on }) => on);
}

function countForGroup(
  status: GroupStatus,
  { group: name, state }: GroupProgress,
  { node, drift, contested = [], error }: NodeResult,
  plan: NodePlan,
): void {
  if (plan.groups.includes(name)) {
    const differences = [...drift.changes, ...plan.refused.map(({ change }) => change)];
    const isInSync = !error && !plan.skipped && !differences.some(({ group }) => group === name);
    status.members++;
    if (isInSync && state !== "waiting" && !plan.record.eviction && contested.length === 0) status.inSync++;
    if (isInSync && state === "updated") status.updated = (status.updated ?? 0) + 1;
    if (isCordoned(node)) status.cordoned++;
  }
  if (hasConditional(plan.record.groups.get(name))) status.conditional = (status.conditional ?? 0) + 1;
  if (state === "inFlight") status.inFlight = (status.inFlight ?? 0) + 1;

  const waiting = plan.waiting.find(
    ({ group = name, kind }) => group === name && (kind !== "edit" || state === "waiting"),
  );
  if (waiting && status.waiting++ < MAX_WAITING_NAMED) {
    status.waitingNodes.push({ name: nameOf(node), reason: `${waiting.reason}: ${waiting.why}` });
  }
}

export const RULE_STATES = ["cordoned", "waiting", "blocked"] as const;

function countRules(status: GroupStatus, group: string, { record, waiting, drain }: NodePlan): void {
  const count = (rule: string | undefined, state: (typeof RULE_STATES)[number]): void => {
    status.rules = { ...status.rules, [`${rule}/${state}`]: (status.rules?.[`${rule}/${state}`] ?? 0) + 1 };
  };
  for (const reason of record.cordon?.reasons ?? []) {
    if (reason.group !== group || !isActive(reason)) continue;
    count(reason.name, "cordoned");
    if (reason.drain && isStuck(drain?.progress)) count(reason.name, "blocked");
  }
  for (const entry of waiting)
    if (entry.group === group && entry.kind === "cordon" && entry.rule) count(entry.rule, "waiting");
}
