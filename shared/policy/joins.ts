/** Which revision of each group a joining Node gets. What running Nodes may not get must not reach the fleet by joins. */

import { FIELDS } from "../api/fields.ts";
import { createGroup, type Group, type Policy } from "./policy.ts";
import { revisionOf } from "./revision.ts";
import { isProven, isWithdrawing, type RolloutState, type Rollouts } from "./rollout-state.ts";
import type { NodeGroupSpec } from "./schema/node-group.ts";
import { withheldKey, withoutKeys } from "./withheld.ts";

/** The policy as it is written, and each group's state and earlier revisions. */
interface Known {
  policy: Policy;
  states: Rollouts["states"];
  past: NonNullable<Policy["past"]>;
}

export interface JoinGroups {
  /** Groups at their last finished revision. */
  finished: Group[];
  /** Groups less their withheld keys, for the Nodes that no finished revision selects. */
  harmless: Group[];
}

interface GroupEdit {
  before: Group;
  after: Group;
}

export function groupsForJoins({ policy, states, past }: Known): JoinGroups {
  const finished = new Map<string, Group>();
  const harmless: Group[] = [];
  const edits: GroupEdit[] = [];
  for (const group of policy.groups) {
    const { name, spec } = group;
    const state = states.get(name) as RolloutState;
    const last = revisionIn(past, name, state.finished);
    // A provisioner applies the template as it is written, and the join would wait for the taints of another.
    const isOpen = spec.appliedBy !== "Provisioner" && !isProven(state);
    if (last && isOpen && isUntried(group, state, policy)) finished.set(name, last);
    if (state.withheld && isOpen) harmless.push(createGroup(name, withoutKeys(spec, state.withheld)));
    const before = last ?? revisionIn(past, name, state.earlier);
    if (before && !state.undone) edits.push({ before, after: group });
  }
  // With only the group that takes a key held back, a join would get that key from neither.
  const takers = edits.filter(({ after }) => finished.has(after.name));
  for (const giver of edits)
    if (takers.some((taker) => passesKey(giver, taker))) finished.set(giver.after.name, giver.before);
  return { finished: [...finished.values()], harmless };
}

export function revisionIn(past: Policy["past"], group: string, revision?: string): Group | undefined {
  // The first is the group as it is written.
  return past?.get(group)?.find((one, index) => index > 0 && revisionOf(one) === revision);
}

function isUntried({ spec }: Group, { halted, withheld, passed }: RolloutState, { pause }: Policy): boolean {
  return !!(halted ?? withheld ?? pause) || (!!spec.rollout && !passed);
}

function passesKey(giver: GroupEdit, taker: GroupEdit): boolean {
  const isPassed = FIELDS.some((field) =>
    [...giver.before.writes[field].keys()].some(
      (key) =>
        !giver.after.writes[field].has(key) &&
        taker.after.writes[field].has(key) &&
        !taker.before.writes[field].has(key),
    ),
  );
  return isPassed && mayShareNodes(giver.before, taker.after);
}

function mayShareNodes(...groups: [Group, Group]): boolean {
  const [one = {}, other = {}] = groups.map(({ spec }) => spec.nodes.matchLabels);
  return Object.entries(one).every(([key, value]) => !Object.hasOwn(other, key) || other[key] === value);
}

/**
 * A deleted group as a join gets it, if running Nodes keep one of its keys because an edit is held: its own withdrawal,
 * or that of a group which takes its place. It brings only its template, since nothing would end the rest.
 */
export function lingeringGroup(name: string, last: NodeGroupSpec, { policy, states, past }: Known): Group | undefined {
  const { nodes, exclude, priority, role, template, appliedBy, rollout } = last;
  const shape = { nodes, exclude, priority, role, template, appliedBy, rollout };
  const deletionPolicy = isWithdrawing(states.get(name)) ? "Withdraw" : "Orphan";
  const group = createGroup(name, { ...shape, deletionPolicy, mode: "Enforce" });
  const isKept = [...states].some(([holder, state]) => {
    const other = policy.group(holder);
    const isHeld = other ? !isProven(state) && mayShareNodes(group, other) : holder === name && isWithdrawing(state);
    if (!isHeld || !state.withheld) return false;
    // A key that the other group has already taken over is kept by that group's own finished revision.
    const taken = labelsOf(revisionIn(past, holder, state.finished));
    return labelsOf(group).some((key) => state.withheld?.includes(key) && !taken.includes(key));
  });
  return isKept && appliedBy !== "Provisioner" ? group : undefined;
}

function labelsOf(group: Group | undefined): string[] {
  const computed = group?.spec.template?.labelsFrom?.map(({ key }) => key) ?? [];
  return [...(group?.writes.labels.keys() ?? []), ...computed].map((key) => withheldKey("label", key));
}
