/** Lays the rollouts' state over a policy: which groups are undone, and which revision a joining Node gets. */

import { createGroup, createPolicy, type Group, type Policy } from "./policy.ts";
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
  return policy.groups.flatMap((group) => {
    const state = stateAt(revisionOf(group) as string, stored.get(group.name));
    return pastRevisions(state).map((revision) => ({ group: group.name, revision }));
  });
}

function pastRevisions({ revision, finished, recent = [] }: RolloutState): string[] {
  const all = new Set([finished ?? revision, ...recent.map((entry) => entry.revision)]);
  return [...all].filter((other) => other !== revision && other !== WITHDRAWN);
}

/** `policy` is as written, and has the pause if there is one. */
export function withRollouts(policy: Policy, { states: stored, specs }: StoredRollouts): Policy {
  const states = new Map<string, RolloutState>();
  for (const [name, revision] of writtenRevisions(policy, stored))
    states.set(name, stateAt(revision, stored.get(name)));
  const past = new Map<string, Group[]>();
  const [undone, finished, harmless] = [new Map<string, Group>(), new Map<string, Group>(), new Map<string, Group>()];
  for (const group of policy.groups) {
    const { name, spec } = group;
    const state = states.get(name) as RolloutState;
    const known = pastRevisions(state).flatMap((revision) => specs.get(revision) ?? []);
    const shapes = known.map((other) => createGroup(name, withShapeOf(spec, other)));
    if (shapes.length > 0) past.set(name, [group, ...shapes]);
    const last = shapes.find((shape) => revisionOf(shape) === state.finished);
    // A provisioner applies the template as it is written, and the join would wait for the taints of another.
    const isOpen = spec.appliedBy !== "Provisioner" && !isProven(state);
    if (last && state.undone) undone.set(name, last);
    if (last && isOpen && isUntried(group, state, policy)) finished.set(name, last);
    if (state.withheld && isOpen) harmless.set(name, createGroup(name, withoutKeys(spec, state.withheld)));
  }
  const replacing = (...others: Map<string, Group>[]): Policy => {
    const replacements = new Map(others.flatMap((groups) => [...groups]));
    const groups = policy.groups.map((group) => replacements.get(group.name) ?? group);
    const rebuilt = replacements.size > 0 ? createPolicy(groups, policy.invalid, policy.otherFaults) : undefined;
    return { ...policy, ...rebuilt, rollouts: { states }, past, asWritten: policy };
  };
  const forJoins = [
    ...(finished.size > 0 ? [replacing(undone, harmless, finished)] : []),
    ...(harmless.size > 0 ? [replacing(undone, harmless)] : []),
  ];
  return forJoins.length > 0 ? { ...replacing(undone), forJoins } : replacing(undone);
}

function isUntried({ spec }: Group, { halted, withheld, passed }: RolloutState, { pause }: Policy): boolean {
  return !!(halted ?? withheld ?? pause) || (!!spec.rollout && !passed);
}

/** The stored states, less those of an earlier group of the same name. */
export function ownStates(stored: StoredRollouts["states"], { uids }: Policy): Map<string, RolloutState> {
  const own = [...stored].filter(([name, { uid }]) => !uid || (uids?.get(name) ?? uid) === uid);
  return new Map(own.map(([name, state]) => [name, { ...state, uid: undefined }]));
}

export function asStoredStates(states: StoredRollouts["states"], { uids }: Policy): Map<string, RolloutState> {
  return new Map([...states].map(([name, state]) => [name, { ...state, uid: uids?.get(name) }]));
}
