/**
 * Many a join ends when a group lifts a startup taint, or the taint of an agent that has started. What the Node joined
 * under is no part of the group's edit, and waiting with that would keep every new Node out of service.
 */

import { FIELDS } from "../../../api/fields.ts";
import { taintId } from "../../../api/keys.ts";
import { nameOf } from "../../../api/node.ts";
import type { Group } from "../../../policy/policy.ts";
import { computesLabel } from "../../../policy/policy.ts";
import { revisionOf } from "../../../policy/revision.ts";
import type { TaintRemoval } from "../../../policy/schema/node-group.ts";
import { enforcedMembership } from "../../inspect/membership/membership.ts";
import { cameAfter, isYoung, SETTLING_MS } from "../../inspect/newcomer.ts";
import { paceOf, rolloutOf, targetsFinishedRevision } from "../../inspect/owners.ts";
import { wouldSelect } from "../../inspect/predicate/selector.ts";
import { groupsIn } from "../../inspect/record/record.ts";
import type { Membership, NodeRecord, View } from "../../model/index.ts";

/** The `removeTaints` that the Node joined under, as they were then. They go on while the group's cleanup waits. */
export function removalsJoinedUnder(view: View, { name: group, spec }: Group): readonly TaintRemoval[] | undefined {
  const [state, { pause, record }] = [rolloutOf(view, group), view];
  if (!isYoung(view, SETTLING_MS) || (pause && !cameAfter(pause, view) && !paceOf(view, group))) return undefined;
  const earlier = targetsFinishedRevision(state) ? [] : earlierShapes(view, group);
  const joinedWith = earlier.find((shape) => isStillAt(shape, record));
  if (joinedWith) return joinedWith.spec.removeTaints;
  if (!earlier[0]) return cameAfter(state, view) ? spec.removeTaints : undefined;
  // A Node that has taken a later revision is rid of the entries that the group has dropped since.
  return earlier[0].spec.removeTaints?.filter(({ key }) => spec.removeTaints?.some((one) => one.key === key));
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

/** The Node's memberships, with the groups and the startup taints that it has only from its join. */
export function membershipsSinceJoin(view: View): readonly Membership[] {
  const { policy, record, memberships } = view;
  if (!policy.rollouts?.joinedWith.size || (record.joined.length === 0 && !isYoung(view, SETTLING_MS)))
    return memberships;
  const all = new Map(memberships.map((membership) => [membership.name, membership]));
  for (const name of groupsIn(record)) {
    const [own, earlier] = [all.get(name), earlierShapes(view, name)];
    if (!earlier[0] || (own?.group && !own.enforced)) continue;
    // Of several shapes that have one startup taint, the one that the Node still has says when it ends.
    const isCurrent = own?.enforced && isStillAt(own.enforced, record);
    const joinedWith = isCurrent ? undefined : earlier.find((shape) => isStillAt(shape, record));
    const taints = [...earlier, own?.enforced, joinedWith].flatMap((shape) => shape?.spec.startupTaints ?? []);
    const startupTaints = [...new Map(taints.map((taint) => [taintId(taint), taint])).values()];
    const group = policy.group(name) ?? joinedWith ?? earlier[0];
    all.set(name, { ...(own?.enforced ? own : enforcedMembership(group, false)), startupTaints });
  }
  return [...all.values()];
}

function earlierShapes({ policy, node, base }: View, group: string): Group[] {
  const shapes = policy.rollouts?.joinedWith.get(group) ?? [];
  return shapes.filter(({ spec }) => wouldSelect(spec, { name: nameOf(node), labels: base.labels }));
}
