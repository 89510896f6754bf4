/** Lays the rollouts' state over a policy: which groups are undone, and which revision a joining Node gets. */

import { taintId } from "../api/keys.ts";
import { createGroup, createPolicy, type Group, type Policy } from "./policy.ts";
import { revisionOf, withShapeOf } from "./revision.ts";
import { type RolloutState, refusedKey, WITHDRAWN } from "./rollout-state.ts";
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
  const { finished, earlier, recent = [] } = stored;
  // No sweep has noted yet when the stored revision was replaced.
  return {
    revision,
    finished,
    earlier,
    recent: [{ revision: stored.revision, until: "" }, ...recent].slice(0, MAX_RECENT),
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
  const fallbacks = new Map<string, Group>();
  for (const group of policy.groups) {
    const { name, spec } = group;
    const state = states.get(name) as RolloutState;
    const known = pastRevisions(state).flatMap((revision) => specs.get(revision) ?? []);
    const shapes = known.map((other) => createGroup(name, withShapeOf(spec, other)));
    if (shapes.length > 0) past.set(name, [group, ...shapes]);
    const last = shapes.find((shape) => revisionOf(shape) === state.finished);
    const fallback = last ?? (state.refused && createGroup(name, withoutKeys(spec, state.refused)));
    if (fallback) fallbacks.set(name, fallback);
  }
  const stateOf = ({ name }: Group): RolloutState => states.get(name) as RolloutState;
  const goingBack = (goesBack: (group: Group) => boolean): Policy => {
    const groups = policy.groups.map((group) => (goesBack(group) && fallbacks.get(group.name)) || group);
    const isChanged = groups.some((group, index) => group !== policy.groups[index]);
    const rebuilt = isChanged ? createPolicy(groups, policy.invalid, policy.otherFaults) : undefined;
    return { ...policy, ...rebuilt, rollouts: { states }, past, asWritten: policy };
  };
  const isUntried = (group: Group): boolean => {
    const { undone, halted, refused, passed } = stateOf(group);
    // A provisioner applies the template as it is written, and the join would wait for the taints of another.
    if (group.spec.appliedBy === "Provisioner") return !!undone;
    return !!(undone ?? halted ?? refused ?? policy.pause) || (!!group.spec.rollout && !passed);
  };
  const effective = goingBack((group) => !!stateOf(group).undone);
  const differsForJoins = policy.groups.some((group) => fallbacks.has(group.name) && isUntried(group));
  return differsForJoins ? { ...effective, forJoins: goingBack(isUntried) } : effective;
}

/** The API server blames a webhook's patch on the kubelet, so a refused key would keep the Node out. */
function withoutKeys(spec: NodeGroupSpec, refused: readonly string[]): NodeGroupSpec {
  const { labels = {}, annotations = {}, labelsFrom = [], taints = [] } = spec.template ?? {};
  const isAllowed = (kind: string, key: string): boolean => !refused.includes(refusedKey(kind, key));
  const allowedOf = (kind: string, values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).filter(([key]) => isAllowed(kind, key)));
  const template = {
    labels: allowedOf("label", labels),
    annotations: allowedOf("annotation", annotations),
    labelsFrom: labelsFrom.filter(({ key }) => isAllowed("label", key)),
    taints: taints.filter((taint) => isAllowed("taint", taintId(taint))),
  };
  return { ...spec, template };
}

/** The stored states, less those of an earlier group of the same name. */
export function ownStates(stored: StoredRollouts["states"], { uids }: Policy): Map<string, RolloutState> {
  const own = [...stored].filter(([name, { uid }]) => !uid || (uids?.get(name) ?? uid) === uid);
  return new Map(own.map(([name, state]) => [name, { ...state, uid: undefined }]));
}

export function asStoredStates(states: StoredRollouts["states"], { uids }: Policy): Map<string, RolloutState> {
  return new Map([...states].map(([name, state]) => [name, { ...state, uid: uids?.get(name) }]));
}
