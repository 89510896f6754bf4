/** When a review is due. A hold is reviewed in full only when something that bears on it has changed, or hourly. */

import { digest } from "../../base/digest.ts";
import { canonicalJson } from "../../base/json.ts";
import { once } from "../../base/once.ts";
import type { Group } from "../../policy/policy.ts";
import { shapeIdOf } from "../../policy/revision.ts";
import { targetsFinishedRevision, WITHDRAWN } from "../inspect/owners.ts";
import type { AcceptedPolicy, EditHold, RolloutState, RolloutStates } from "../model/index.ts";
import { keepsEditFromJoins } from "./failures.ts";
import { acceptedOf, BARE, pendingOf, priorOf, setOf, targetOf, writtenOf } from "./state.ts";

const HOLD_LASTS_MS = 3_600_000;
/** The terms of a deleted group are of use only up to the size that a Node records. */
const MAX_TERMS_LENGTH = 4096;

/** The states with what needs no review: each group's terms, and the end of holds and undos that an edit has overtaken. */
export function withWritten(written: AcceptedPolicy, stored: RolloutStates): Map<string, RolloutState> {
  const states = new Map(stored);
  for (const { name } of written.invalid) states.set(name, states.get(name) ?? { isFromFiles: written.isFromFiles });
  for (const { name, spec } of written.groups) {
    const { mode, rollout, deletionPolicy } = spec;
    const state = states.get(name) ?? { isIdle: mode === "Observe" || undefined };
    const terms = {
      // A group counts as observing until it has been accepted that it does not.
      mode: mode === "Observe" || (state.isIdle && state.terms?.mode) ? ("Observe" as const) : undefined,
      rollout: JSON.stringify(rollout ?? {}).length <= MAX_TERMS_LENGTH ? rollout : undefined,
      deletionPolicy,
    };
    const isUndone = mode === "Observe" || state.undone?.edit === shapeIdOf(spec);
    states.set(name, {
      ...state,
      terms: Object.values(terms).some(Boolean) ? terms : undefined,
      isFromFiles: (written.isFromFiles && !written.elsewhere?.has(name)) || undefined,
      undone: isUndone ? state.undone : undefined,
    });
  }
  for (const [name, state] of states) {
    const edit = writtenOf(name, written, state);
    const isSettled = state.hold && edit && !pendingOf(name, written, state);
    const isWithdrawn = state.undone && edit === WITHDRAWN && state.undone.edit !== edit;
    if (isSettled || isWithdrawn)
      states.set(name, { ...state, ...(isSettled ? { hold: undefined } : { undone: undefined }) });
  }
  return states;
}

/** It changes with all that the policy has to say in a review. */
export function basisOf(written: AcceptedPolicy, states: RolloutStates): string {
  const groups = [...states].map(([name, state]) => {
    const allowed = written.group(name)?.spec.rollout?.allowStranding;
    return canonicalJson([name, pendingOf(name, written, state) ?? acceptedOf(state), allowed]);
  });
  return digest(groups.sort().join());
}

/** Whether an edit is written that no review has seen. */
export function hasUnseenEdit(written: AcceptedPolicy, states: RolloutStates): boolean {
  const isNew = ({ name, spec }: Group): boolean => spec.mode === "Enforce" && !states.has(name);
  return written.groups.some(isNew) || [...states].some(([name, state]) => isUnseen(name, written, state));
}

function isUnseen(name: string, written: AcceptedPolicy, state: RolloutState): boolean {
  const edit = pendingOf(name, written, state);
  return !!edit && (state.hold?.edit !== edit || (state.hold.reason === "Paused" && !written.pause));
}

/** The holds that last, with their groups. */
export function holdsIn(written: AcceptedPolicy, states: RolloutStates): { name: string; hold: EditHold }[] {
  return [...states].flatMap(([name, state]) => {
    const isOwn = !!writtenOf(name, written, state);
    const holds = [pendingOf(name, written, state) && state.hold, isOwn && !state.isIdle && state.stop];
    return holds.flatMap((hold) => (hold && hold.reason !== "Paused" ? { name, hold } : []));
  });
}

/** Whether a hold has to be reviewed again, whatever has become of its first dependent. */
export function hasStaleHold(written: AcceptedPolicy, states: RolloutStates, now: Date): boolean {
  const basis = once(() => basisOf(written, states));
  return holdsIn(written, states).some(({ hold: { at = "", basis: then, reason, stranded } }) => {
    const isFresh = Math.abs(now.getTime() - Date.parse(at)) < HOLD_LASTS_MS && then === basis();
    return !isFresh || reason === "CannotCheck" || !stranded[0]?.version;
  });
}

/** The groups whose joins are to go back, because their rollout has stopped. */
export function retreatsIn({ pause }: AcceptedPolicy, states: RolloutStates): string[][] {
  const stopped = [...states].filter(([, state]) => {
    if (
      targetsFinishedRevision(state) ||
      state.isIdle ||
      state.keepsJoins ||
      !state.since ||
      state.joins !== targetOf(state)
    )
      return false;
    // With no earlier shape, joins would get nothing, which only harm can justify.
    const isHarmful = state.stop ?? (state.halted === "NodeStalled" || state.halted === "NodesFailed");
    const hasEarlier = state.accepted !== WITHDRAWN && (state.set ?? priorOf(state) !== BARE);
    return keepsEditFromJoins(state) ? isHarmful || hasEarlier : pause && hasEarlier;
  });
  return [...new Map(stopped.map(([name, { set = name }]) => [set, setOf(name, states)])).values()];
}
