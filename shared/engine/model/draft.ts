/** A Node on its way through a plan, and the changes that it comes to. */

import type { Field, FieldMaps, NodeFields } from "../../api/fields.ts";
import type { Owned } from "./record.ts";

export interface Cause {
  group?: string;
  /** Names the group, rule and clause. */
  reason: string;
}

/** One difference between a Node and its plan. */
export interface Change extends Cause {
  /** `cordon` is `spec.unschedulable`; `reason` and `drain` are the record's; `record` is bookkeeping alone. */
  kind: "label" | "annotation" | "taint" | "cordon" | "reason" | "drain" | "record";
  /** For a taint, `key:effect`. */
  key: string;
  from?: string;
  to?: string;
}

/** A change of a key that the API server will not take, and its words. */
export interface RefusedChange {
  change: Change;
  why: string;
}

/** One label, annotation or taint. */
export interface FieldKey {
  field: Field;
  key: string;
}

export interface Write extends FieldKey, Cause {
  /** `undefined` removes the key. */
  value: string | undefined;
}

/** A step returns a new draft, and says why with each write. */
export interface Draft {
  fields: NodeFields;
  /** What the record is to list. */
  owned: FieldMaps<Owned>;
  /** In the order in which they were made. */
  writes: readonly Write[];
  /** What cannot be written as the Node is created, and is left to the next write. */
  deferred: readonly Change[];
}

/** A key that lasts as long as a state: a conditional template's, a hand-over key, or a taint that is staged. */
export interface Mark extends FieldKey {
  entry: Owned;
  /** For the change that it makes. */
  reason: string;
}

/** A taint that is meant to go, and what it waits for. */
export interface PendingTaint {
  taint: string;
  group?: string;
  waitsFor: string;
}
