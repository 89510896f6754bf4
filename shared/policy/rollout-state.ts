/** What a group's rollout remembers beyond its Nodes. See "The rollouts" in docs/architecture.md. */

/** The revision of a deleted group whose keys are being withdrawn. */
export const WITHDRAWN = "withdrawn";

export interface FailedNode {
  name: string;
  uid: string;
  why?: string;
}

export interface StrandedWorkload {
  /** As `Kind namespace/name`. */
  workload: string;
  /** It had one of the pods. */
  node: string;
  /** A digest of what that pod asks of a Node. */
  demands: string;
  why: string;
}

export interface RolloutState {
  /** The revision of the group as it is written. The fields from `since` on are about this one, and end with it. */
  revision: string;
  /** The last revision that reached every Node, and the one that did before it. */
  finished?: string;
  earlier?: string;
  /** The revisions that were replaced so lately that a Node which they shaped may not be sealed yet. */
  recent?: { revision: string; until: string }[];
  /** When a sweep first saw it. */
  since?: string;
  /** A Node has passed its turn. */
  passed?: boolean;
  /** Something holds the rollout that time alone will not mend. It is `Deserted` once the Nodes that waited have gone. */
  halted?: "Held" | "Stalled" | "Deserted";
  /** The uids of a few Nodes on which the edit was held. They tell a hold that has ended from one that has lost its Nodes. */
  heldOn?: string[];
  /** The keys that would strand a workload, or that the API server refuses on a running Node. Joins go without them. */
  withheld?: string[];
  /** The first few workloads that hold the edit. They go on doing so while their pods have lost their Nodes. */
  stranded?: StrandedWorkload[];
  /** Why the group is back at its last finished revision. */
  undone?: string;
  /** They go on counting once they have been deleted. */
  failed?: FailedNode[];
  /** What `drover rollout continue` has accepted: Nodes by uid, and workloads as `Kind namespace/name`. */
  accepted?: { nodes: string[]; workloads: string[] };
}

export interface Rollouts {
  /** By group. Each is about the group's revision as it is now. */
  states: ReadonlyMap<string, RolloutState>;
  /** Why they could not be read. No edit starts then. */
  unreadable?: string;
}

/** The Nodes are to have a revision that has reached them all before, so its health is not in question. */
export function isProven(state: RolloutState | undefined): boolean {
  return !!state && (!!state.undone || state.finished === state.revision);
}

/** Only a withdrawal begins. A group that has left orphans has the same revision, and no rollout. */
export function isWithdrawing(state: RolloutState | undefined): boolean {
  return state?.revision === WITHDRAWN && !!state.since;
}
