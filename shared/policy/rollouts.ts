/** Lays the rollouts' state over a policy: which groups are undone, and which revision a joining Node gets. */

import { FIELDS } from "../api/fields.ts";
import { createGroup, type Group, type Policy, withGroups } from "./policy.ts";
import { revisionOf, withShapeOf } from "./revision.ts";
import { isProven, type RolloutState, WITHDRAWN } from "./rollout-state.ts";
import type { NodeGroupSpec } from "./schema/node-group.ts";
import { withoutKeys } from "./withheld.ts";

export interface StoredRollouts {
  states: ReadonlyMap<string, RolloutState>;
  /** The specs of earlier revisions, by revision. */
  specs: ReadonlyMap<string, NodeGroupSpec>;
}

const MAX_RECENT = 8;

/** The stored state if it is about this revision, or else the state in which the revision begins. */
export function stateAt(revision: string, stored: RolloutState | undefined): RolloutState {
  if (!stored || stored.revision === revision) return stored ?? { revision };
  const { finished, earlier, recent = [], withheld } = stored;
  // No sweep has noted yet when the stored revision was replaced.
  return {
    revision,
    finished,
    earlier,
    recent: [{ revision: stored.revision, until: "" }, ...recent].slice(0, MAX_RECENT),
    // The next edit may well keep these keys, and a Node may join before a sweep has judged it.
    withheld,
  };
}

/** The revision of each group as it is written, and of each deleted one that has a state. */
function writtenRevisions(policy: Policy, stored: StoredRollouts["states"]): Map<string, string> {
  const { groups } = policy.asWritten ?? policy;
  const deleted = [...stored.keys()].filter((name) => policy.stateOf(name) === "deleted");
  return new Map([
    ...deleted.map((name) => [name, WITHDRAWN] as const),
    ...groups.map((group) => [group.name, revisionOf(group) as string] as const),
  ]);
}

/** The earlier revisions whose specs `withRollouts` can use. */
export function revisionsInUse(
  policy: Policy,
  stored: StoredRollouts["states"],
): { group: string; revision: string }[] {
  const states = statesOf(policy, stored);
  const pastOf = pastRevisions(policy, states);
  return policy.groups.flatMap(({ name }) => pastOf(name).map((revision) => ({ group: name, revision })));
}

function statesOf(policy: Policy, stored: StoredRollouts["states"]): Map<string, RolloutState> {
  return new Map(
    [...writtenRevisions(policy, stored)].map(([name, revision]) => [name, stateAt(revision, stored.get(name))]),
  );
}

/** A rollout that has finished counts as under way for as long as one that began no later is. */
function pastRevisions({ groups }: Policy, states: StoredRollouts["states"]): (group: string) => string[] {
  const open = groups
    .flatMap(({ name }) => states.get(name) ?? [])
    .filter((state) => state.finished && !isProven(state));
  const [oldest] = open.flatMap(({ since }) => since ?? []).sort();
  return (group) => {
    const { revision, finished, earlier, recent = [], since = "" } = states.get(group) as RolloutState;
    const isUnderWay = finished === revision && oldest !== undefined && since >= oldest;
    const all = new Set([(isUnderWay ? earlier : finished) ?? revision, ...recent.map((entry) => entry.revision)]);
    return [...all].filter((other) => other !== revision && other !== WITHDRAWN);
  };
}

/** `policy` is as written, and has the pause if there is one. */
export function withRollouts(policy: Policy, { states: stored, specs }: StoredRollouts): Policy {
  const states = statesOf(policy, stored);
  const pastOf = pastRevisions(policy, states);
  const past = new Map<string, Group[]>();
  const edits: GroupEdit[] = [];
  const [undone, finished, harmless] = [new Map<string, Group>(), new Map<string, Group>(), new Map<string, Group>()];
  for (const group of policy.groups) {
    const { name, spec } = group;
    const state = states.get(name) as RolloutState;
    const known = pastOf(name).flatMap((revision) => specs.get(revision) ?? []);
    const shapes = known.map((other) => createGroup(name, withShapeOf(spec, other)));
    if (shapes.length > 0) past.set(name, [group, ...shapes]);
    const last = shapes.find((shape) => revisionOf(shape) === state.finished);
    // A provisioner applies the template as it is written, and the join would wait for the taints of another.
    const isOpen = spec.appliedBy !== "Provisioner" && !isProven(state);
    if (last && state.undone) undone.set(name, last);
    if (last && isOpen && isUntried(group, state, policy)) finished.set(name, last);
    if (state.withheld && isOpen) harmless.set(name, createGroup(name, withoutKeys(spec, state.withheld)));
    const before = last ?? shapes.find((shape) => revisionOf(shape) === state.earlier);
    if (before && !state.undone) edits.push({ before, after: group });
  }
  // With only the group that takes a key held back, a join would get that key from neither.
  const takers = edits.filter(({ after }) => finished.has(after.name));
  for (const giver of edits)
    if (takers.some((taker) => passesKey(giver, taker))) finished.set(giver.after.name, giver.before);
  const replacing = (...others: Map<string, Group>[]): Policy => {
    const replacements = others.flatMap((groups) => [...groups.values()]);
    return { ...withGroups(policy, replacements), rollouts: { states }, past, asWritten: policy };
  };
  const forJoins = [
    ...(finished.size > 0 ? [replacing(undone, harmless, finished)] : []),
    ...(harmless.size > 0 ? [replacing(undone, harmless)] : []),
  ];
  return forJoins.length > 0 ? { ...replacing(undone), forJoins } : replacing(undone);
}

interface GroupEdit {
  before: Group;
  after: Group;
}

function passesKey(giver: GroupEdit, taker: GroupEdit): boolean {
  return FIELDS.some((field) =>
    [...giver.before.writes[field].keys()].some(
      (key) =>
        !giver.after.writes[field].has(key) &&
        taker.after.writes[field].has(key) &&
        !taker.before.writes[field].has(key),
    ),
  );
}

function isUntried({ spec }: Group, { halted, withheld, passed }: RolloutState, { pause }: Policy): boolean {
  return !!(halted ?? withheld ?? pause) || (!!spec.rollout && !passed);
}
