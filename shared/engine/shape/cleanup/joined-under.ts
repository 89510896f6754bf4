/**
 * Many a join ends when a group lifts the taint of an agent that has started. What the Node joined under is no part of
 * the group's edit, and waiting with that would keep every new Node out of service.
 */

import { nameOf } from "../../../api/node.ts";
import type { Group } from "../../../policy/policy.ts";
import { revisionOf } from "../../../policy/revision.ts";
import { isProven } from "../../../policy/rollout-state.ts";
import type { NodeGroupSpec, TaintRemoval } from "../../../policy/schema/node-group.ts";
import { enforcedMembership } from "../../inspect/membership/membership.ts";
import { cameAfter, isYoung, SETTLING_MS } from "../../inspect/newcomer.ts";
import { paceOf, rolloutOf } from "../../inspect/owners.ts";
import { wouldSelect } from "../../inspect/predicate/selector.ts";
import { groupsIn } from "../../inspect/record/record.ts";
import type { Membership, View } from "../../model/index.ts";

/** The `removeTaints` that the Node joined under, as they were then. They go on while the group's cleanup waits. */
export function removalsJoinedUnder(view: View, { name: group, spec }: Group): readonly TaintRemoval[] | undefined {
  const [state, { pause, record }] = [rolloutOf(view, group), view];
  if (!isYoung(view, SETTLING_MS) || (pause && !cameAfter(pause, view) && !paceOf(view, group))) return undefined;
  const joinedAsWritten = cameAfter(state, view) || (!!state?.withheld && groupsIn(record).has(group));
  const { removeTaints } = finishedSelecting(view, group) ?? (joinedAsWritten ? spec : {});
  // A Node that has taken a later revision is rid of the entries that the group has dropped since.
  const { revision = state?.finished } = record.groups.get(group) ?? {};
  const isKept = ({ key }: TaintRemoval): boolean => !!spec.removeTaints?.some((one) => one.key === key);
  return revision === state?.finished ? removeTaints : removeTaints?.filter(isKept);
}

/** The groups that the Node joined, and that an unfinished edit of their selectors is to take it out of. */
export function formerMemberships(view: View): Membership[] {
  const { policy, record, memberships } = view;
  if (!policy.past?.size || !isYoung(view, SETTLING_MS)) return [];
  return [...groupsIn(record)].flatMap((name) => {
    const group = policy.stateOf(name) === "enforced" && finishedSelecting(view, name) && policy.group(name);
    return group && !memberships.some((one) => one.name === name) ? enforcedMembership(group, false) : [];
  });
}

/** The group's last finished revision, if another is rolling out and that one selects the Node. */
function finishedSelecting(view: View, group: string): NodeGroupSpec | undefined {
  const [state, { policy, node, base }] = [rolloutOf(view, group), view];
  if (isProven(state)) return undefined;
  const { spec } = policy.past?.get(group)?.find((one) => revisionOf(one) === state?.finished) ?? {};
  return spec && wouldSelect(spec, { name: nameOf(node), labels: base.labels }) ? spec : undefined;
}
