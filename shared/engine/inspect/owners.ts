/** What has become of the groups that a Node's record names. */

import { DEFAULT_PACE } from "../../policy/defaults.ts";
import type { Rollout } from "../../policy/schema/rollout.ts";
import type { Intent, OwnerState, RolloutState, View } from "../model/index.ts";

type Owners = Pick<View, "policy" | "record">;

export function ownerState({ policy, record }: Owners, group: string): OwnerState {
  const state = policy.stateOf(group);
  const isWithdrawn = state === "deleted" && record.groups.get(group)?.withdraw && !policy.elsewhere?.has(group);
  return isWithdrawn ? "withdrawn" : state;
}

/** Whether what the group wrote stays as it is. The keys and cordons of any other group follow the policy. */
export function isKept(state: OwnerState): boolean {
  return state === "frozen" || state === "deleted";
}

export function releases(intent: Intent | undefined, group: string): boolean {
  return intent?.type === "release" && (intent.groups === "all" || intent.groups.includes(group));
}

export function releasesAll(intent: Intent | undefined): boolean {
  return intent?.type === "release" && intent.groups === "all";
}

/** The group's `rollout`, if it has one. A deleted group's pace is the one that the Node remembers. */
export function paceOf(owners: Owners, group: string): Rollout | undefined {
  const state = ownerState(owners, group);
  if (state === "enforced") return owners.policy.group(group)?.spec.rollout;
  return state === "withdrawn" ? owners.record.groups.get(group)?.pace : undefined;
}

/** The pace of the turns that the group gives. One with no `rollout` gives them too, for an edit that displaces pods. */
export function turnPaceOf(owners: Owners, group: string): Rollout | undefined {
  const state = ownerState(owners, group);
  return state === "enforced" || state === "withdrawn" ? (paceOf(owners, group) ?? DEFAULT_PACE) : undefined;
}

export function rolloutOf({ policy }: Pick<View, "policy">, group: string): RolloutState | undefined {
  return policy.rollouts?.states.get(group);
}

/** A paced group that is invalid or in Observe gives no turns, so no other group can take its keys. */
export function hasFrozenPace({ policy, record }: Owners, group: string): boolean {
  if (policy.stateOf(group) !== "frozen") return false;
  const { revision, turn } = record.groups.get(group) ?? {};
  const valid = policy.group(group);
  return valid ? !!valid.spec.rollout : !!(revision ?? turn);
}

/** Whether every edit of the group's keys needs a turn, also one that displaces no pod. */
export function isPaced(owners: Owners, group: string): boolean {
  return !!paceOf(owners, group) || hasFrozenPace(owners, group);
}

/** The accepted shape of a deleted group whose keys are being withdrawn. */
export const WITHDRAWN = "withdrawn";

/** The Nodes are to have a shape that has reached them all before, so its health is not in question. */
export function targetsFinishedRevision(state: RolloutState | undefined): boolean {
  return !!state?.accepted && state.finished === state.accepted;
}
