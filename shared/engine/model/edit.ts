/** What the policy asks of a Node's keys, and the part of that which comes from an edit and so may have to wait. */

import type { Action } from "./action.ts";
import type { Change, Draft, FieldKey, Mark } from "./draft.ts";
import type { ConditionalState, Turn } from "./record.ts";
import type { Need } from "./verdict.ts";
import type { Layer } from "./view.ts";

/** What one conditional template would do to the Node now, if no edit had to wait. */
export interface Conditional {
  group: string;
  name: string;
  /** It is absent once the group no longer has the template, or the Node has left the group. */
  state?: ConditionalState;
  /** The keys that it sets now, and those that the record lists for it. */
  marks: Mark[];
  recorded: Mark[];
  wasOn: boolean;
  revision?: string;
  /** The Node has not taken this revision, so any difference between `marks` and `recorded` is an edit. */
  isEdited: boolean;
  /** It is known what this revision does to the Node. */
  isSettled: boolean;
  /** The keys that it will set when its time comes, if it is edited and nothing but time keeps it off. */
  upcoming?: Mark[];
  /** It is switching on, or needs a place in its budget. */
  action?: Action;
  needs?: readonly Need[];
  /** The labels that it computes, and why some are left out. */
  computed?: Layer["sources"];
  problems?: readonly string[];
}

/** The Node in the three stages by which the policy shapes it. */
export interface Wanted {
  /** As it was found, less its marks. */
  found: Draft;
  /** With the templates laid over that. */
  templated: Draft;
  /** With the conditional templates laid over those. */
  draft: Draft;
  conditionals: readonly Conditional[];
}

/** One change that an edit of the policy brings to a running Node. */
export interface Edit {
  change: Change;
  /** The groups that take part. Each must be let through before the change lands. */
  groups: readonly string[];
  /** While the edit waits, this key of a template stays as the record lists it. */
  key?: FieldKey;
  /** While the edit waits, this conditional template stays as the record lists it. */
  conditional?: Conditional;
  /** The key passes between a conditional template and another group, though nothing switches. */
  isPassing?: boolean;
  /** The change comes later, by time alone. It is checked against the pods now, and needs no turn. */
  isUpcoming?: boolean;
}

export interface DueEdits {
  wanted: Wanted;
  edits: readonly Edit[];
  /** The Node without any of them, and its turns that go on. */
  current: Draft;
  turns: ReadonlyMap<string, Turn>;
}
