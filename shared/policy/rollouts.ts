/** Lays the rollouts' state over a policy: which groups are undone, and which revision a joining Node gets. */

import { groupsForJoins, lingeringGroup, revisionIn } from "./joins.ts";
import { createGroup, type Group, type Policy, withGroups } from "./policy.ts";
import { revisionOf, withShapeOf } from "./revision.ts";
import { isProven, type RolloutState, WITHDRAWN } from "./rollout-state.ts";
import type { NodeGroupSpec } from "./schema/node-group.ts";

export interface StoredRollouts {
  states: ReadonlyMap<string, RolloutState>;
  /** The specs of earlier revisions, by revision. */
  specs: ReadonlyMap<string, NodeGroupSpec>;
}

const MAX_RECENT = 8;

/** The stored state if it is about this revision, or else the state in which the revision begins. */
export function stateAt(revision: string, stored: RolloutState | undefined): RolloutState {
  if (!stored || stored.revision === revision) return stored ?? { revision };
  // Nothing is left of a deleted group that has lost its Nodes, so one of the same name is new.
  if (stored.revision === WITHDRAWN && stored.halted === "Deserted") return { revision };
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
  const past = policy.groups.flatMap(({ name }) => pastOf(name).map((revision) => ({ group: name, revision })));
  return [...past, ...deletedRevisions(policy, states)];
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

/** The last finished revisions of deleted groups. They matter only while some edit is held. */
function deletedRevisions(policy: Policy, states: StoredRollouts["states"]): { group: string; revision: string }[] {
  if (![...states.values()].some(({ withheld }) => withheld)) return [];
  return [...states].flatMap(([group, { revision, finished }]) =>
    revision === WITHDRAWN && finished && !policy.elsewhere?.has(group) ? { group, revision: finished } : [],
  );
}

/** `policy` is as written, and has the pause if there is one. */
export function withRollouts(policy: Policy, { states: stored, specs }: StoredRollouts): Policy {
  const states = statesOf(policy, stored);
  const pastOf = pastRevisions(policy, states);
  const past = new Map<string, Group[]>();
  for (const group of policy.groups) {
    const { name, spec } = group;
    const known = pastOf(name).flatMap((revision) => specs.get(revision) ?? []);
    if (known.length > 0) past.set(name, [group, ...known.map((other) => createGroup(name, withShapeOf(spec, other)))]);
  }
  const lingering = deletedRevisions(policy, states).flatMap(({ group, revision }) => {
    const spec = specs.get(revision);
    return (spec && lingeringGroup(group, spec, { policy, states, past })) ?? [];
  });
  for (const group of lingering) past.set(group.name, [group]);

  const undone = [...states].flatMap(([name, state]) => (state.undone && revisionIn(past, name, state.finished)) || []);
  const { finished, harmless } = groupsForJoins({ policy, states, past });
  const replacing = (...others: Group[]): Policy => ({
    ...withGroups(policy, [...undone, ...others]),
    rollouts: { states },
    past,
    asWritten: policy,
  });
  const forJoins = [
    ...(finished.length + lingering.length > 0 ? [replacing(...lingering, ...harmless, ...finished)] : []),
    ...(harmless.length > 0 ? [replacing(...harmless)] : []),
  ];
  return forJoins.length > 0 ? { ...replacing(), forJoins } : replacing();
}
