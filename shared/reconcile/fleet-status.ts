/** The state of the fleet as a sweep sees it, for NodeGroup status and for metrics. */

import * as z from "zod/mini";
import { DRAINED_ANNOTATION } from "../api/keys.ts";
import { isCordoned, nameOf } from "../api/node.ts";
import {
  addToTally,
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
import { findingSchema, haltReason } from "../store/rollouts.ts";
import { type NodeResult, statusOf } from "./result.ts";

const MOST_WAITING_NAMED = 20;

const flag = z.optional(z.boolean());
const rolloutTally = z.object({
  updated: z.int(),
  inFlight: z.int(),
  waiting: z.int(),
  moving: z.int(),
  unaccepted: z.optional(z.int()),
  maxNodes: z.optional(z.union([z.int(), z.string()])),
  passed: flag,
  halt: z.optional(
    z.object({
      reason: haltReason,
      message: z.string(),
    }),
  ),
  failed: z.array(
    z.object({ name: z.string(), uid: z.string(), why: z.optional(z.string()), isOverdue: flag, isInFlight: flag }),
  ),
  remembered: z.array(z.string()),
  refused: z.optional(z.array(z.string())),
  found: z.optional(z.array(findingSchema)),
});

const groupStatus = z.object({
  members: z.int(),
  inSync: z.int(),
  cordoned: z.int(),
  waiting: z.int(),
  waitingNodes: z.array(z.object({ name: z.string(), reason: z.string() })),
  // A checkpoint from an earlier release lacks those from here on.
  updated: z.optional(z.int()),
  inFlight: z.optional(z.int()),
  conditional: z.optional(z.int()),
  rollout: z.optional(rolloutTally),
  /** Why a cordon or a turn will not go on by itself. */
  stall: z.optional(z.object({ reason: z.string(), message: z.string() })),

  /** By `rule/state`. */
  rules: z.optional(z.record(z.string(), z.int())),
});
export type GroupStatus = z.infer<typeof groupStatus>;

const totals = z.object({
  unmanaged: z.int(),
  gated: z.int(),
  cordoned: z.int(),
  waiting: z.int(),
  blocked: z.int(),
  // A checkpoint from an earlier release lacks those from here on.
  overridden: z.optional(z.int()),
  orphaned: z.optional(z.int()),
  joining: z.optional(z.int()),
  conditional: z.optional(z.int()),
  skippedLabels: z.optional(z.int()),
  inFlight: z.optional(z.int()),
  outdated: z.optional(z.int()),
  stalled: z.optional(z.int()),
  contested: z.optional(z.int()),
});

/** As a sweep that spans several calls stores it between them. */
export const storedFleetStatus = z.object({
  totals,
  versions: z.optional(z.array(z.string())),
  targets: z.optional(z.record(z.string(), z.string())),
  orphans: z.optional(z.array(z.string())),
  drainedSince: z.optional(z.string()),
  groups: z.array(z.tuple([z.string(), groupStatus])),
});

export interface FleetStatus {
  totals: z.infer<typeof totals>;
  groups: Map<string, GroupStatus>;
  /** The NodeGroups as they were when the count began. It says nothing of one that has been edited since. */
  versions?: string[];
  /** Likewise, the revision that each group's Nodes were to have. */
  targets?: Record<string, string>;
  /** The deleted groups that still hold something on a Node. */
  orphans?: string[];
  /** When the Node that has been drained for longest was drained. */
  drainedSince?: string;
}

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
  if (waiting && status.waiting++ < MOST_WAITING_NAMED) {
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
