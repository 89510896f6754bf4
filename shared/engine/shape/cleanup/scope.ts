/** What the parts of cleanup share. */

import type { NodeGroupSpec } from "../../../policy/schema/node-group.ts";
import type { Predicate } from "../../../policy/schema/predicate.ts";
import type { Membership, Verdict, View, Write } from "../../model/index.ts";

export interface CleanupScope {
  view: View;
  /** The groups that have a say in the Node's taints. */
  memberships: readonly Membership[];
  /** The groups whose cleanup may act now. */
  cleaners: readonly Membership[];
  /** Every verdict reads the same Node, so the order of groups and keys cannot matter. */
  judge(predicate: Predicate): Verdict;
}

/** What the groups' `removeTaints`, `removeLabels` and `removeAnnotations` do to the Node. */
export interface Removals {
  writes: Write[];
  /** The groups whose cleanup names something on the Node, and cannot remove it yet. */
  pending: string[];
}

export function cleans({ removeTaints, removeLabels, removeAnnotations }: NodeGroupSpec): boolean {
  return !!(removeTaints || removeLabels || removeAnnotations);
}
