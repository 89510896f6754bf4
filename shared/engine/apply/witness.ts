/** A Node that needed no edit, or that came by it in a join, says nothing of whether a hold has ended. */

import { nameOf } from "../../api/node.ts";
import { oncePer } from "../../base/once.ts";
import type { Rollouts } from "../../policy/rollout-state.ts";
import { wouldSelect } from "../inspect/predicate/selector.ts";
import type { View } from "../model/index.ts";
import type { Shaped } from "./edits.ts";

const heldRollouts = oncePer(({ states }: Rollouts) => [...states].filter(([, { heldOn }]) => heldOn));

/** The groups whose held edit this Node takes now, or was held on. */
export function witnessedBy({ edited }: Pick<Shaped, "edited">, view: View): string[] | undefined {
  const { policy, enforced, stored, base } = view;
  if (!policy.rollouts || view.isJoining) return undefined;
  // A Node that someone has moved out of the group is as good as gone. One that the edit has taken out is not.
  const belongsTo = (group: string): boolean =>
    !policy.group(group) ||
    enforced.some(({ name }) => name === group) ||
    !!policy.past?.get(group)?.some(({ spec }) => wouldSelect(spec, { name: nameOf(stored), labels: base.labels }));
  return heldRollouts(policy.rollouts).flatMap(([group, { heldOn }]) =>
    edited.has(group) || (heldOn?.includes(stored.metadata.uid ?? "") && belongsTo(group)) ? group : [],
  );
}
