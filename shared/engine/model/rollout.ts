/** What Drover remembers of each group beyond its Nodes. See "Accepted policy" in docs/architecture.md. */

import type { Terms } from "../../policy/revision.ts";
import type { NodeGroupSpec } from "../../policy/schema/node-group.ts";
import type { Limit } from "../../policy/schema/parts.ts";
import type { Finding } from "./review.ts";
import type { GroupProgress } from "./status.ts";
import type { HaltReason } from "./verdict.ts";

/** A shape is named by its id, or by a word: `WITHDRAWN` or `BARE`. */
export interface RolloutState {
  /** The shape that running Nodes are to have. The fields from `since` on are about this one, and end with it. */
  accepted?: string;
  /** It has been accepted that the group shapes no Node, because it observes or has left orphans. */
  isIdle?: boolean;
  /** The shape that a joining Node gets. */
  joins?: string;
  /** The last shape that reached every Node, and the one that did before it. */
  finished?: string;
  earlier?: string;
  /** The shapes that joins got so lately that such a Node may not be sealed yet. */
  recent?: { shape: string; until: string }[];
  /** As they were last written. They outlast the group, whose deletion may be held. */
  terms?: Partial<Pick<Terms, "mode" | "rollout" | "deletionPolicy">>;
  isFromFiles?: boolean;
  /** Why the edit that is written now has not been accepted. */
  hold?: EditHold;

  /** When it was accepted. */
  since?: string;
  /** The groups that were accepted together have the same word here. */
  set?: string;
  /** A Node has taken a turn for it, and a Node has passed one. */
  hasTurns?: boolean;
  passed?: boolean;
  /** What the last sweep found to hold the rollout, that time alone will not mend. */
  halted?: HaltReason;
  /** What the review before a Node's turn has found. It stops the rollout, and ends as any hold does. */
  stop?: EditHold;
  /** The rollout has stopped, and joins still get it, because going back would strand a dependent. */
  keepsJoins?: boolean;
  /** The keys that the API server refuses on a running Node, as `kind key`. Joins go without them. */
  refused?: string[];
  /** The written `edit` is not reviewed again, and the Nodes have an earlier shape. */
  undone?: { edit: string; why: string };
  /** They go on counting once they have been deleted. Of many that are gone, the earliest are only counted. */
  failed?: FailedNode[];
  unlisted?: number;
  /** More Nodes have failed than chance would explain, so joins go without the edit for now. */
  isInDoubt?: boolean;
  /** The number of failures that stops the rollout. Once it has stopped, that stays as it is until fewer are left. */
  failureLimit?: number;
  isStopped?: boolean;
  exposure?: Exposure;
  /** The turns under way. Each keeps its place until its soak is over, even if its Node has gone. */
  turns?: Soak[];
  /** What `drover rollout continue` has let go: Nodes by uid, and dependents by `waiverOf`. */
  waived?: { nodes: string[]; dependents: string[] };
}

/** By group. */
export type RolloutStates = ReadonlyMap<string, RolloutState>;

export interface StoredRollouts {
  states: RolloutStates;
  shapes: ReadonlyMap<string, NodeGroupSpec>;
}

export interface FailedNode {
  name: string;
  uid: string;
  why?: string;
}

export interface Soak {
  name: string;
  since: string;
  /** An autoscaler has begun to remove the Node while it was healthy. */
  isRemoved?: boolean;
}

/** What tells how many Nodes a rollout would lose if its edit were harmless. */
export interface Exposure {
  /** How many Nodes have had the edit since this time, and how many have not. */
  at: string;
  nodes: [edited: number, others: number];
  /** The minutes that all such Nodes had lived until then. */
  minutes: [edited: number, others: number];
  /** How many Nodes have gone down without the edit, and the last few, each by the end of its uid. */
  lost: number;
  lastLost: string[];
  /** How many Nodes have joined with the edit, and when the last one did. */
  joined: number;
  lastJoin: string;
}

export interface EditHold {
  /** The shape that it is about. */
  edit: string;
  reason: "WorkloadStranded" | "CannotCheck" | "Paused";
  /** When it was last reviewed in full, and a digest of the policy then. Without them, a review is due. */
  at?: string;
  basis?: string;
  /** The first few of `total`. Under another reason than `WorkloadStranded`, they are from an earlier review. */
  stranded: Finding[];
  total?: number;
  /** For `CannotCheck`, what could not be read. */
  why?: string;
  /** So many Nodes seemed to be homes for the first dependent, and a review has found that they do not end the hold. */
  sawHomes?: number;
}

/** What a whole sweep has found of one group's rollout. It is plain data, since a sweep may store it half-way. */
export interface RolloutTally extends Record<GroupProgress["state"], number> {
  maxNodes?: Limit;
  /** How many of the Nodes in flight are not stalled. */
  moving: number;
  /** How many Nodes wait only for an edit that is not accepted. They count as `updated` too. */
  unaccepted?: number;
  /** A Node has the revision and is healthy, and no longer in flight. */
  passed?: boolean;
  /** Why the first Node that holds the rollout up, or is held, is so. */
  halt?: Halt;
  /** Why a Node that has left the group by itself keeps its keys. It is in no count, and stops no rollout. */
  relabel?: Halt;
  failed: (FailedNode & { isOverdue?: boolean; isInFlight?: boolean; isDown?: boolean; mayBeReplaced?: boolean })[];
  turns?: Soak[];
  /** For the next `Exposure`: how many Nodes have the edit, the creation of each new one of those, and the others that are down. */
  edited?: number;
  joins?: string[];
  lost?: string[];
  /** The uids of the Nodes that the rollout remembers as failed, and that still exist. */
  remembered: string[];
  refused?: string[];
  /** What the review before a turn has found. */
  found?: Finding[];
}

export interface Halt<Reason = HaltReason> {
  reason: Reason;
  message: string;
}
