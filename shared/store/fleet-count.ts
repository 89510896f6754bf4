/** What a sweep has counted of the fleet, in the form that its bookmark stores between calls. */

import * as z from "zod/mini";
import { findingSchema, haltReason, soaksSchema } from "./rollouts.ts";

const flag = z.optional(z.boolean());
const halt = z.optional(z.object({ reason: haltReason, message: z.string() }));
const rolloutTally = z.object({
  updated: z.int(),
  inFlight: z.int(),
  waiting: z.int(),
  moving: z.int(),
  unaccepted: z.optional(z.int()),
  maxNodes: z.optional(z.union([z.int(), z.string()])),
  passed: flag,
  halt,
  relabel: halt,
  failed: z.array(
    z.object({
      name: z.string(),
      uid: z.string(),
      why: z.optional(z.string()),
      isOverdue: flag,
      isInFlight: flag,
      isDown: flag,
      mayBeReplaced: flag,
    }),
  ),
  turns: z.optional(soaksSchema),
  edited: z.optional(z.int()),
  joins: z.optional(z.array(z.string())),
  lost: z.optional(z.array(z.string())),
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
  blockedPods: z.optional(z.int()),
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
