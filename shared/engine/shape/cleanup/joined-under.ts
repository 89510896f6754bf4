/**
 * Many a join ends when a group lifts the taint of an agent that has started. What the Node joined under is no part of
 * the group's edit, and waiting with that would keep every new Node out of service.
 */

import { FIELDS } from "../../../api/fields.ts";
import { nameOf } from "../../../api/node.ts";
import { revisionIn } from "../../../policy/joins.ts";
import { computesLabel, type Group } from "../../../policy/policy.ts";
import { revisionOf } from "../../../policy/revision.ts";
import { isProven } from "../../../policy/rollout-state.ts";
import type { TaintRemoval } from "../../../policy/schema/node-group.ts";
import { enforcedMembership } from "../../inspect/membership/membership.ts";
import { cameAfter, isYoung, SETTLING_MS } from "../../inspect/newcomer.ts";
import { paceOf, rolloutOf } from "../../inspect/owners.ts";
import { wouldSelect } from "../../inspect/predicate/selector.ts";
import { groupsIn } from "../../inspect/record/record.ts";
import type { Membership, NodeRecord, View } from "../../model/index.ts";

/** The `removeTaints` that the Node joined under, as they were then. They go on while the group's cleanup waits. */
export function removalsJoinedUnder(view: View, { name: group, spec }: Group): readonly TaintRemoval[] | undefined {
  const [state, { pause, record }] = [rolloutOf(view, group), view];
  if (!isYoung(view, SETTLING_MS) || (pause && !cameAfter(pause, view) && !paceOf(view, group))) return undefined;
  const joinedAsWritten = cameAfter(state, view) || (!!state?.withheld && groupsIn(record).has(group));
  const finished = finishedSelecting(view, group);
  if (!finished) return joinedAsWritten ? spec.removeTaints : undefined;
  // A Node that has taken a later revision is rid of the entries that the group has dropped since.
  const isKept = ({ key }: TaintRemoval): boolean => !!spec.removeTaints?.some((one) => one.key === key);
  return isStillAt(finished, record) ? finished.spec.removeTaints : finished.spec.removeTaints?.filter(isKept);
}

/** In a group with no `rollout` a join notes no revision, and only the recorded keys tell. */
function isStillAt(group: Group, { groups, keys }: NodeRecord): boolean {
  const { name, writes } = group;
  const revision = groups.get(name)?.revision;
  if (revision) return revision === revisionOf(group);
  return FIELDS.every(
    (field) =>
      [...writes[field].keys()].every((key) => keys[field].has(key)) &&
      [...keys[field]].every(
        ([key, entry]) =>
          entry.group !== name || entry.part || computesLabel(group, key) || writes[field].get(key) === entry.value,
      ),
  );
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
function finishedSelecting(view: View, group: string): Group | undefined {
  const [state, { policy, node, base }] = [rolloutOf(view, group), view];
  if (isProven(state)) return undefined;
  const finished = revisionIn(policy.past, group, state?.finished);
  return finished && wouldSelect(finished.spec, { name: nameOf(node), labels: base.labels }) ? finished : undefined;
}
