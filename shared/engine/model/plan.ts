/** What the engine answers. */

import type { Node } from "../../api/node.ts";
import type { PatchOperation } from "../../api/patch.ts";
import type { RequestEntry } from "../../policy/requests.ts";
import type { Waiting } from "./action.ts";
import type { Budget, BudgetPlace } from "./budget.ts";
import type { Change, PendingTaint, RefusedChange } from "./draft.ts";
import type { Evacuation } from "./evacuation.ts";
import type { NodeRecord } from "./record.ts";
import type { Soak } from "./rollout.ts";
import type { Need } from "./verdict.ts";

/** Why a Node is in flight for a group. */
export interface Flight {
  group: string;
  why: string;
  /** The Node should have been done by now, and holds the rollout up. */
  isStalled: boolean;
  needs?: readonly Need[];
}

/** A Node that has the revision which is rolling out, and is not healthy. */
export interface Failure {
  group: string;
  why: string;
  /** Its soak is over. */
  isOverdue: boolean;
  /** It seems to be a lost machine, which time may mend. It uses up the budget, but does not stall the rollout yet. */
  mayBeReplaced: boolean;
  /** Its health cannot be judged, so it uses up the budget but is not remembered. */
  isUnknown: boolean;
  needs?: readonly Need[];
}

/** What a Node tells of a rollout that is under way, apart from a failure. */
export interface Witness {
  group: string;
  hasEdit: boolean;
  /** When it joined with the edit, unless the rollout has counted that. */
  joinedAt?: string;
  /** It has gone down without the edit. */
  isLost?: boolean;
  turn?: Soak;
}

/** Where a Node stands with one request. */
export interface RequestProgress extends RequestEntry {
  request: string;
  uid?: string;
  /** Why time alone will not bring the Node further, as a reason for the request's condition `Stalled`. */
  stall?: string;
}

export interface NodePlan {
  /** The Node with the patch applied. */
  node: Node;
  patch: PatchOperation[];
  changes: Change[];
  /** What the actor may not do. */
  deferred: readonly Change[];
  /** What the API server will not take, and the patch leaves out. */
  refused: readonly RefusedChange[];

  /** The groups whose new revision the Node lacks, though no action of theirs waits. */
  behind?: readonly string[];

  warnings: string[];
  /** How many of the warnings are about computed labels. */
  skippedLabels?: number;
  /** The groups that match, highest rank first. */
  groups: string[];
  /** The record after the patch. */
  record: NodeRecord;
  /** Deleted groups that still hold something on the Node. */
  orphaned: string[];
  pendingTaints: readonly PendingTaint[];
  waiting: readonly Waiting[];
  inFlight: readonly Flight[];
  failures: readonly Failure[];
  witnesses?: readonly Witness[];
  /** How Karpenter has registered the Node otherwise than a group with `appliedBy: Provisioner` says. */
  unprovisioned?: readonly { group: string; message: string }[];
  drain?: Evacuation;
  /** The evacuation that goes before a NoExecute taint. */
  eviction?: Evacuation;
  /** One for each unfinished request that has taken the Node. */
  requests?: readonly RequestProgress[];
  /** Why the Node is still cordoned, though its reasons have ended. */
  returning?: string;
  /** How the Node counts in each of its budgets, after the patch. */
  places: BudgetPlace[];
  /** The patch takes a place in these budgets, and so is safe only under a reservation in the ledger. */
  turns: readonly Budget[];
  /** The facts that would settle what the plan left open. */
  needs: readonly Need[];
  /** When to look again, for a caller that stays with the Node. It is absent if nothing is under way. */
  recheckAfterMs?: number;
  /** Why Drover leaves the Node alone altogether. */
  skipped?: string;
}

/** What a Node's observing groups would do if they were enforced. */
export interface Drift {
  changes: Change[];
  /** The cordons that would not start yet. */
  waiting: Waiting[];
}
