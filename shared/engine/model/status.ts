/** Where a Node stands. The command line, the groups' status and the metrics all read this, so that they agree. */

import type { FailedNode, StrandedWorkload } from "../../policy/rollout-state.ts";
import type { Limit } from "../../policy/schema/parts.ts";

/** Where one Node stands with one group. */
export interface GroupProgress {
  group: string;
  state: "updated" | "inFlight" | "waiting";
  why?: string;
  /** The Node is in flight or waits, and time alone will not end that. */
  isStalled?: boolean;
  /** Why the Node has failed under the revision that is rolling out. */
  failure?: string;
}

export interface NodeStatus {
  /** The Node in one word, for the SYNC column. */
  sync: "InSync" | "Pending" | "Waiting" | "InFlight" | "Drifted" | "Orphaned" | "Skipped" | "Unmanaged";
  /** The policy asks for a change that is not on the Node yet. */
  hasPendingChanges: boolean;
  /** One for each group of the Node, and for each that it has still to leave. */
  groups: GroupProgress[];
}

export interface RolloutSummary extends Record<GroupProgress["state"], number> {
  group: string;
  /** How many more times a budget's worth of Nodes has to go. It is absent while `maxNodes` is 0. */
  stepsLeft?: number;
}

/** What a whole sweep has found of one group's rollout. It is plain data, since a sweep may store it half-way. */
export interface RolloutTally extends Record<GroupProgress["state"], number> {
  maxNodes?: Limit;
  /** How many of the Nodes in flight are not stalled. */
  moving: number;
  /** A Node has the revision and is healthy, and no longer in flight. */
  passed?: boolean;
  /** Why the first Node that holds the rollout up, or is held, is so. */
  halt?: { reason: HaltReason; message: string };
  failed: (FailedNode & { isOverdue?: boolean; isInFlight?: boolean })[];
  /** The uids of the Nodes that the rollout remembers as failed, and that still exist. */
  remembered: string[];
  /** The keys for whose sake the edit is held on some Node. */
  withheld?: string[];
  /** The uids of the first few Nodes on which it is held. */
  heldOn?: string[];
  stranded?: StrandedWorkload[];
  /** A running Node has just taken the edit, or one on which it was held has it by now. */
  hasGoneOn?: boolean;
}

export type HaltReason = "NodeStalled" | "NodesFailed" | "WorkloadStranded" | "CannotCheck" | "UpdateRefused";
