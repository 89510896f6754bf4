/** Everything that Drover starts is an action. Proposers say what is due, and gates say what may start. */

import type { Window } from "../../policy/schema/predicate.ts";
import type { BudgetPlace } from "./budget.ts";
import type { Change } from "./draft.ts";
import type { CordonReason } from "./reason.ts";
import type { TurnReview } from "./review.ts";
import type { Need, Verdict } from "./verdict.ts";
import type { View } from "./view.ts";

export interface Action {
  /** An `eviction` goes before a NoExecute taint. A `handOver` changes the keys that a cordoned Node shows to others. */
  kind: "edit" | "conditional" | "cordon" | "drain" | "eviction" | "handOver";
  /** What is due, in words. */
  reason: string;
  group?: string;
  /** The name of the cordon rule or the conditional template. */
  rule?: string;
  /** The budgets in which the action needs room. */
  places: readonly BudgetPlace[];
  /** A free place in a budget goes to the highest. */
  priority?: number;
  /** Since when the Node's conditions have asked for it. Among equals, a free place goes to the earliest. */
  dueSince?: string;
  /**
   * Decides before the name, among Nodes that came after a rollout began. Names often follow age, so by name each turn
   * could go to the Node that expires next, and none would outlast its soak.
   */
  lot?: string;
  /** The action begins a turn, a cordon or a drain, and so has to meet the `startWhen` of its kind. */
  isStart?: boolean;
  /** The machine is going away, so no gate holds the action. */
  isInterruption?: boolean;
  /** The action goes ahead while its budgets are uncounted, and is confirmed or taken back later. */
  isProvisional?: boolean;
  /** The windows of each group that has a say. One of each group's must be open. */
  windows?: readonly (readonly Window[] | undefined)[];
  /** The action may start only between these times. `setBy` says what has set them. */
  period?: { notBefore?: string; notAfter?: string; setBy: string };
  /** Why the policy cannot be trusted to allow the action. */
  doubt?: string;
  /** For an edit, what it will change. */
  changes?: Change[];
  /** For an edit that changes a label or adds a taint, what that does to the Node's pods. */
  review?: TurnReview;
  /** The action switches on a conditional template that has a taint. */
  addsTaint?: boolean;
  /** The conditional template is new to the Node, or has been edited. */
  isEdited?: boolean;
  /** For a cordon or a drain, the reason that asks for it. */
  cordon?: CordonReason;
}

export interface CordonAction extends Action {
  cordon: CordonReason;
}

/** Says whether an action may start. Only a yes lets it. */
export type Gate = (action: Action, view: View) => Verdict;

/** What holds an action. */
export interface Hold {
  /** The name of the gate. */
  gate: string;
  why: string;
  code?: Extract<Verdict, { is: "no" }>["code"];
  /** The facts that might let the action start. It is empty if a gate has said no. */
  needs: readonly Need[];
}

/** An action that is due, but may not start yet. */
export type Waiting<A extends Action = Action> = A & Hold;

export interface Admission<A extends Action = Action> {
  admitted: readonly A[];
  waiting: readonly Waiting<A>[];
}
