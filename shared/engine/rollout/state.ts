/** Questions about a group's state, and the moves that every transition is made of. */

import { timestamp } from "../../base/text.ts";
import { shapeIdOf } from "../../policy/revision.ts";
import { targetsFinishedRevision, WITHDRAWN } from "../inspect/owners.ts";
import type { AcceptedPolicy, RolloutState, RolloutStates } from "../model/index.ts";

/** What an edit asks for that puts the group in Observe, or leaves its keys as orphans. */
export const IDLE = "idle";
/** The shape before a group's first: it selects the same Nodes, and gives them nothing. */
export const BARE = "bare";

/** Of Nodes or keys in one list, which keeps the state small whatever happens to a fleet. */
export const MAX_LISTED = 100;
const MAX_RECENT = 4;

/** Whether the id names a shape that has to be stored. */
export function isStoredShape(id: string | undefined): id is string {
  return id !== undefined && id !== WITHDRAWN && id !== IDLE && id !== BARE;
}

export function acceptedOf(state: RolloutState | undefined): string | undefined {
  return state?.isIdle ? IDLE : state?.accepted;
}

/** The shape that the group is written with, or `undefined` if it is invalid or not this policy's to judge. */
export function writtenOf(name: string, written: AcceptedPolicy, state: RolloutState | undefined): string | undefined {
  const group = written.group(name);
  if (group) return group.spec.mode === "Observe" ? IDLE : shapeIdOf(group.spec);
  if (!state || written.stateOf(name) !== "deleted" || isElsewhere(name, written, state)) return undefined;
  return state.terms?.deletionPolicy === "Withdraw" ? WITHDRAWN : IDLE;
}

/** Files may be only a part of the policy, so they never delete a group of the cluster. */
export function isElsewhere(name: string, written: AcceptedPolicy, state: RolloutState): boolean {
  return written.elsewhere?.has(name) ?? (!!written.isFromFiles && !state.isFromFiles);
}

/** The shape that a review has yet to accept for the group, if there is one. */
export function pendingOf(name: string, written: AcceptedPolicy, state: RolloutState | undefined): string | undefined {
  const asWritten = writtenOf(name, written, state);
  const wanted = asWritten && state?.undone?.edit === asWritten ? state.accepted : asWritten;
  return wanted === acceptedOf(state) ? undefined : wanted;
}

/** What joins are to get once the accepted shape is trusted. */
export function targetOf({ isIdle, accepted }: RolloutState): string | undefined {
  return isIdle || accepted === WITHDRAWN ? undefined : accepted;
}

/** The shape before the accepted one. A shape that has reached every Node can still turn out to be bad. */
export function priorOf(state: RolloutState): string {
  const prior = state.isIdle ? state.accepted : targetsFinishedRevision(state) ? state.earlier : state.finished;
  return prior === undefined || prior === WITHDRAWN ? BARE : prior;
}

/** The group, and those that were accepted with it and have not been edited since. */
export function setOf(name: string, states: RolloutStates): string[] {
  const set = states.get(name)?.set;
  return set ? [...states].flatMap(([other, state]) => (state.set === set ? other : [])) : [name];
}

/** The state without all that is about the accepted shape's rollout. */
export function lasting(state: RolloutState): RolloutState {
  const { accepted, isIdle, joins, finished, earlier, recent, terms, isFromFiles, hold } = state;
  return { accepted, isIdle, joins, finished, earlier, recent, terms, isFromFiles, hold };
}

/** The state in which joins get this shape. */
export function withJoins(state: RolloutState, joins: string | undefined, now: Date): RolloutState {
  if (state.joins === joins) return state;
  const left = isStoredShape(state.joins) ? [{ shape: state.joins, until: timestamp(now) }] : [];
  const recent = [...left, ...(state.recent ?? [])].filter(({ shape }) => shape !== joins).slice(0, MAX_RECENT);
  return { ...state, joins, recent: recent.length > 0 ? recent : undefined, keepsJoins: undefined };
}

/** The ids of the shapes that the state needs. The webhook needs only the first two. */
export function shapesIn({ accepted, joins, finished, earlier, recent = [] }: RolloutState): (string | undefined)[] {
  return [accepted, joins, finished, earlier, ...recent.map(({ shape }) => shape)];
}
