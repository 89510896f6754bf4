/** What the cluster says beside the groups. No policy file holds any of it. */

import type { Pause } from "../../policy/pause.ts";
import type { Group, Policy } from "../../policy/policy.ts";
import type { Requests } from "../../policy/requests.ts";
import type { NodeGroupSpec } from "../../policy/schema/node-group.ts";
import type { RolloutStates } from "./rollout.ts";

export interface ClusterState {
  /** It may have run out since it was read. */
  pause?: Pause;
  /** Without them, a request's cordon neither starts nor ends. */
  requests?: Requests;
  /** Without them, the groups count as accepted, and only the Nodes' own records tell of rollouts. */
  rollouts?: Rollouts;
  /** The groups that the policy lacks, and that are not withdrawn, such as the cluster's own beside files. */
  elsewhere?: ReadonlySet<string>;
}

/** The groups as Nodes see them, with the state of the cluster. A plain `Policy` is one in which all is accepted. */
export interface AcceptedPolicy extends Policy, ClusterState {}

/** What follows from the groups as they are written, and from what reviews have accepted. */
export interface Rollouts {
  states: RolloutStates;
  /** The shapes that the states name, by id, as far as they have been read. */
  shapes: ReadonlyMap<string, NodeGroupSpec>;
  written: AcceptedPolicy;
  /** Why the states cannot be read or stored. No edit lands then, and joins wait. */
  unreadable?: string;
  /** The groups that are in force as written, for want of an accepted revision. None of their edits lands. */
  unreviewed: ReadonlySet<string>;
  /** The edits that are written and not accepted, and the policy as it would be with them. */
  pending?: { groups: ReadonlySet<string>; policy: AcceptedPolicy };
  /** The policies for a joining Node, where they differ. It gets the first that has a group for it, or else the last. */
  forJoins?: readonly Policy[];
  /** By group, the shapes that a Node may have joined with, the most likely first. */
  joinedWith: ReadonlyMap<string, readonly Group[]>;
  /** The webhook does not read the shapes that joins have stopped getting. */
  isPartlyRead?: boolean;
  /** The groups whose edit joins get unreviewed, because no sweep runs. */
  presumed?: ReadonlySet<string>;
}
