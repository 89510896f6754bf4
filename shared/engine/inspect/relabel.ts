/** Nodes that have changed groups by their own labels. */

import { nameOf } from "../../api/node.ts";
import type { View } from "../model/index.ts";
import { rolloutOf, targetsFinishedRevision } from "./owners.ts";
import { wouldSelect } from "./predicate/selector.ts";

/** Whether the Node is no member, though no edit of the group has taken it out. */
export function hasLeftByItself(group: string, view: View): boolean {
  const { policy, enforced, node, base } = view;
  if (!policy.rollouts || !policy.group(group) || enforced.some(({ name }) => name === group)) return false;
  const state = rolloutOf(view, group);
  const finished = targetsFinishedRevision(state) ? undefined : policy.rollouts.shapes.get(state?.finished ?? "");
  return !finished || !wouldSelect(finished, { name: nameOf(node), labels: base.labels });
}
