/** Where a Node stands before any change. Every step of a plan reads this, and none changes it. */

import type { FieldMaps, NodeFields } from "../../api/fields.ts";
import type { TaintPattern } from "../../api/keys.ts";
import type { Node } from "../../api/node.ts";
import type { Pause } from "../../policy/pause.ts";
import type { Group, GroupState } from "../../policy/policy.ts";
import type { CloudAction, DrainTerms } from "../../policy/schema/cordon.ts";
import type { NodeGroupSpec, StartupTaint } from "../../policy/schema/node-group.ts";
import type { Limit } from "../../policy/schema/parts.ts";
import type { Predicate, Window } from "../../policy/schema/predicate.ts";
import type { Write } from "./draft.ts";
import type { Intent, PlanInput } from "./input.ts";
import type { NodeRecord } from "./record.ts";

/**
 * What one group means for one Node. Only an enforced group acts. One that observes, is invalid or cannot be judged yet
 * still limits and protects, so that a slip in a group, or a spell in Observe, never takes a safeguard away.
 */
export interface Membership {
  name: string;
  /** It is above all others where an invalid group's is unknown. */
  priority: number;
  /** The group, if it is valid and matches. */
  group?: Group;
  /** The group, if Drover carries it out on the Node. */
  enforced?: Group;
  /** The group's author means it to be enforced, whether or not it can be. */
  governs: boolean;
  /** Why the group starts nothing that cannot be undone, though it is enforced. */
  doubt?: string;
  /** What a joining Node waits for on the group's account. */
  holdsJoin?: string;
  /** The startup taints in which the group has a say. */
  startupTaints: readonly StartupTaint[];
  /** The keys of startup taints that stay, whatever other groups say, and what they wait for. */
  holdsStartup?: { keys: readonly string[]; waitsFor: string };
  /** The taints that cleanup spares on the group's account. */
  protects?: { taints: readonly TaintPattern[]; why: string };
  cordon?: CordonLimits;
  /** Why the group's limits on a cordon are not all known. */
  unknownLimits?: string;
  warning?: string;
}

export interface CordonLimits {
  maxUnavailable: Limit;
  topologyKey?: string;
  windows?: Window[];
  startWhen?: Predicate;
  /** The group is invalid and has a `startWhen`, so nothing that it might hold may start. */
  waitsToStart?: boolean;
  cloudEvents?: Partial<Record<string, CloudAction>>;
  /** Of a group that is not enforced, only the terms that spare pods. */
  drain?: DrainTerms;
}

export interface Selection {
  /** The groups that match, highest rank first, and then the invalid ones that may. */
  memberships: Membership[];
  /** Those of them that Drover carries out. */
  enforced: Group[];
  /** Groups that cannot be judged before the Node has a name. */
  undecided: Membership[];
  /** Why each group that selects the Node leaves it out all the same. */
  excluded: Map<string, string>;
}

export interface Inspection extends Selection {
  /** The Node's fields, less any annotation that a joining kubelet had no right to bring. */
  live: NodeFields;
  /** The writes that take those annotations off. */
  discarded: Write[];
  /** As much of the record as can be believed. */
  record: NodeRecord;
  /** The Node as everyone but Drover made it. */
  base: NodeFields;
  /** The record was sealed on an earlier Node, from whose export someone other than a kubelet has made this one. */
  isRestored?: boolean;
  /** The record is unsealed, and lists a key that no known revision writes. Sealing it makes that key someone else's. */
  disownsKeys?: boolean;
  /** The version of a record that this release cannot read. */
  newerVersion?: number;
  warnings: string[];
}

/** One template, rendered for the Node. The merge knows nothing else of a group. */
export interface Layer {
  name: string;
  priority: number;
  writes: FieldMaps<string>;
  /** The field that each computed label comes from. */
  sources?: ReadonlyMap<string, string>;
  /** Why computed labels are left out. */
  problems?: string[];
  /** It is absent for a conditional template, and for a NodeClass's. */
  spec?: NodeGroupSpec;
}

/** The state of a group that the record names, whether or not the Node is still a member. */
export type OwnerState = GroupState | "withdrawn" | "released";

export interface View extends Inspection, Required<Pick<PlanInput, "node" | "policy" | "now" | "actor" | "facts">> {
  intent?: Intent;
  creating: boolean;
  /** The Node is being created, or still has a join taint. */
  isJoining: boolean;
  /** The record was written after the Node was stored, and so by no kubelet. */
  isSealed: boolean;
  /** The enforced groups' templates, highest rank first. */
  layers: Layer[];
  /** The Node with the uid, age and status that it will be stored with. */
  stored: Node;
  pause?: Pause;
  /** The groups of which the Node gets what a join does, and not the revision that is rolling out. */
  behind: readonly string[];
  stateOf(group: string): OwnerState;
}
