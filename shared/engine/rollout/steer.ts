/** What people do to a rollout: undo it, continue it, and release a group. Each moves the pointer for joins at once. */

import { timestamp } from "../../base/text.ts";
import { waiverOf } from "../fit/leave.ts";
import { describeWorkload } from "../fit/pods.ts";
import { targetsFinishedRevision, WITHDRAWN } from "../inspect/owners.ts";
import type { AcceptedPolicy, Finding, RolloutState, RolloutStates, Steps, Workload } from "../model/index.ts";
import type { Reviewed, ReviewInput } from "./accept.ts";
import { acceptSet, reviewEdits } from "./accept.ts";
import { withWritten } from "./due.ts";
import {
  acceptedOf,
  BARE,
  IDLE,
  isStoredShape,
  lasting,
  pendingOf,
  priorOf,
  setOf,
  targetOf,
  withJoins,
  writtenOf,
} from "./state.ts";

/** The shape that an undo goes back to. An edit that is not accepted has nothing to take back but itself. */
export function undoTargetOf(name: string, written: AcceptedPolicy, state: RolloutState): string {
  const isOnlyWritten =
    !!pendingOf(name, written, state) && targetsFinishedRevision(state) && state.accepted !== WITHDRAWN;
  return state.undone || isOnlyWritten ? (state.accepted as string) : priorOf(state);
}

/** `drover rollout undo`. Returns the groups that go back, which are none if the group is undone already. */
export function undoRollout(
  states: Map<string, RolloutState>,
  name: string,
  { written, why, now }: { written: AcceptedPolicy; why: string; now: Date },
): string[] {
  const state = states.get(name) ?? {};
  if (state.undone) return [];
  const [edit = IDLE, target] = [writtenOf(name, written, state), undoTargetOf(name, written, state)];
  if (target !== state.accepted) return undoSet(states, name, { edit, why, now });
  states.set(name, undone(state, target, { edit, why, now }));
  return [name];
}

interface Undo {
  /** The shape that the named group is not to have. */
  edit: string;
  why: string;
  now: Date;
}

/**
 * Groups that were accepted together go back together, or a key that has passed between them would be lost. One that was
 * new then has passed no key on, and stays.
 */
export function undoSet(states: Map<string, RolloutState>, name: string, undo: Undo): string[] {
  const goesBack = (state: RolloutState = {}): boolean => !state.undone && priorOf(state) !== BARE;
  const names = setOf(name, states).filter((one) => one === name || goesBack(states.get(one)));
  for (const one of names) {
    const state = states.get(one) ?? {};
    const own =
      one === name ? undo : { ...undo, edit: acceptedOf(state) ?? IDLE, why: `${undo.why} for group ${name}` };
    states.set(one, undone(state, priorOf(state), own));
  }
  return names;
}

function undone(state: RolloutState, target: string, { edit, why, now }: Undo): RolloutState {
  // To leave a shape that every Node has is an edit like a revert. The backstop and the next undo go by it.
  const isEdit = target !== state.finished && isStoredShape(state.finished);
  const earlier = isEdit ? state.finished : target === state.finished ? state.earlier : undefined;
  const [since, { set }] = [(!isEdit && state.since) || timestamp(now), state];
  const back = { accepted: target, finished: target, earlier, isIdle: undefined, hold: undefined };
  return withJoins({ ...lasting(state), ...back, since, set, undone: { edit, why } }, target, now);
}

/** What holds a rollout now, as the caller has found it on the Nodes. */
export interface Obstacles {
  nodes: readonly string[];
  dependents: readonly Workload[];
}

/**
 * `drover rollout continue`. It ends an undo, or else accepts a held edit, or else lets go what holds the rollout.
 * `found` has the dependents that it has let a held edit strand.
 */
export function* continueRollout(name: string, input: ReviewInput, obstacles: Obstacles): Steps<Reviewed> {
  const { written, now } = input;
  let states = withWritten(written, input.states);
  const state = states.get(name) ?? {};
  let found: Finding[] = [];
  if (state.undone && !pendingOf(name, written, state)) {
    for (const one of setOf(name, states)) states.set(one, { ...states.get(one), undone: undefined });
    ({ states } = yield* reviewEdits({ ...input, states, only: name }));
  } else if (pendingOf(name, written, state)) {
    ({ states, found } = yield* reviewEdits({ ...input, states, only: name, isWaived: true, isThorough: true }));
  } else {
    const { nodes = [], dependents = [] } = state.waived ?? {};
    const stranded = [...obstacles.dependents, ...(state.stop?.stranded ?? [])].map(describeWorkload);
    const waived = {
      nodes: [...new Set([...nodes, ...(state.failed ?? []).map(({ uid }) => uid), ...obstacles.nodes])],
      dependents: [...new Set([...dependents, ...stranded.map(waiverOf)])],
    };
    const { since, set, hasTurns, passed, undone, exposure, turns } = state;
    states.set(name, { ...lasting(state), since, set, hasTurns, passed, undone, exposure, turns, waived });
  }
  const set = states.get(name)?.hold ? [] : setOf(name, states);
  for (const one of set) {
    const next = states.get(one) as RolloutState;
    states.set(one, withJoins(next, targetOf(next), now));
  }
  return { states, found: found.filter(({ group }) => set.includes(group)) };
}

/** `drover release` accepts that these groups are deleted, or only observe. */
export function acceptRelease(
  stored: RolloutStates,
  isReleased: (group: string) => boolean,
  { written, now }: { written: AcceptedPolicy; now: Date },
): Map<string, RolloutState> {
  const states = new Map(stored);
  for (const [name, state] of stored) {
    const edit = writtenOf(name, written, state);
    if (!isReleased(name) || (edit !== IDLE && edit !== WITHDRAWN)) continue;
    if (edit !== acceptedOf(state)) acceptSet(states, new Map([[name, edit]]), { now });
    states.set(name, withJoins({ ...states.get(name), undone: undefined, stop: undefined }, undefined, now));
  }
  return states;
}
