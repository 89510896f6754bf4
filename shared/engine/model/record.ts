/** The `drover.dev/state` annotation: what Drover owns on a Node, and why it is cordoned. See docs/architecture.md. */

import type { FieldMaps } from "../../api/fields.ts";
import type { JsonObject } from "../../base/json.ts";
import type { Rollout } from "../../policy/schema/rollout.ts";
import type { DrainProgress } from "./evacuation.ts";
import type { CordonReason } from "./reason.ts";

/** A label, annotation or taint that Drover has set. */
export interface Owned {
  value: string;
  group: string;
  priority: number;
  /** The value that the key had before. It is absent if Drover added the key. */
  was?: string;
  /** The key lasts only as long as this state of the Node. */
  mark?: MarkKind;
  /** The name of the conditional template that the mark comes from. */
  part?: string;
  /** What Drover owns beneath the mark. */
  under?: Owned;
}

export type MarkKind = "cordoned" | "drained" | "evicting" | "conditional";

export interface CordonState {
  /** Drover set `spec.unschedulable`, and so may clear it. */
  owned: boolean;
  /** The field manager, and the time, of someone else's write that carried Drover's cordon to the Node. */
  via?: string;
  /** cluster-autoscaler is removing the Node. If it gives up, it uncordons the Node, whoever had cordoned it. */
  scalingDown?: true;
  reasons: CordonReason[];
  drain?: DrainProgress;
}

/** What the Node remembers of a group that is paced, has conditional templates, or is to be withdrawn. */
export interface GroupRecord {
  /** The Node has taken all of this revision. */
  revision?: string;
  /** The Node's health says nothing about that revision: it was down before its turn, or the edit did not change it. */
  excused?: true;
  /** The last revision before that one under which the Node was healthy. Going back to it is never held up. */
  lastGood?: string;
  /** This revision's cleanup is still pending. */
  uncleaned?: true;
  /** The group's `deletionPolicy` is Withdraw. */
  withdraw?: true;
  /** Under Withdraw, the group's `rollout`, which paces the withdrawal once the group is gone. */
  pace?: Rollout;
  turn?: Turn;
  /** By the name of the conditional template. */
  conditions?: Record<string, ConditionalState>;
}

export interface ConditionalState {
  /** The Node has taken this revision of the conditional template. */
  revision?: string;
  on?: true;
  /** Its `when` has been false since then, and it is on only for its `holdFor`. */
  falseSince?: string;
}

/** The Node is in flight: it has been given an edit, and has not yet soaked and proved healthy. */
export interface Turn {
  since: string;
  /** The group's revision at that time. Only another revision restarts the soak, so no Node can prolong its own. */
  revision?: string;
  /** The Node was down before, so its health says nothing about the edit. */
  soakOnly?: true;
  /** What the Node had before, if the edit could keep a pod off it. */
  before?: TurnStart;
  /** The record was damaged, and may have had a turn. This one counts in the budget, but lets no edit through. */
  doubtful?: true;
}

/** The earlier value of each label and taint that the turn has changed. `null` stands for a key that was absent. */
export interface TurnStart {
  at: string;
  labels: Record<string, string | null>;
  taints: Record<string, string | null>;
}

/** A NoExecute taint that lands once the pods which it would remove have been evicted. */
export interface StagedTaint {
  key: string;
  value: string;
  group: string;
  /** Another group, whose value the taint has until then. */
  from?: string;
}

export interface Eviction {
  taints: StagedTaint[];
  progress: DrainProgress;
}

export interface NodeRecord {
  uid?: string;
  keys: FieldMaps<Owned>;
  /** The groups whose startup taints have been added. */
  joined: string[];
  /** Drover added the join taint, and so lifts it even if no group turns out to match. */
  held: boolean;
  cordon?: CordonState;
  groups: ReadonlyMap<string, GroupRecord>;
  eviction?: Eviction;
  /** The sections that a newer release wrote. They are written back as they are. */
  unknown?: JsonObject;
}
