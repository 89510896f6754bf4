/** Where a Node stands. The command line, the groups' status and the metrics all read this, so that they agree. */

/** Where one Node stands with one group. */
export interface GroupProgress {
  group: string;
  state: "updated" | "inFlight" | "waiting";
  why?: string;
  /** The Node is in flight or waits, and time alone will not end that. */
  isStalled?: boolean;
  /** The Node has all that is accepted, and waits only for an edit that is not. */
  isUnaccepted?: boolean;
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
