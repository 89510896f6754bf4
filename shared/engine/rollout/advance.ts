/** What the rollouts are to remember of a whole sweep. */

import { digText } from "../../base/json.ts";
import { timestamp } from "../../base/text.ts";
import { DEFAULT_BUDGET } from "../../policy/defaults.ts";
import { isSoaking, resolveLimit } from "../budget/usage.ts";
import { describeFailures } from "../gates/health.ts";
import { targetsFinishedRevision, WITHDRAWN } from "../inspect/owners.ts";
import { ageOf } from "../inspect/time.ts";
import type { AcceptedPolicy, RolloutState, RolloutStates, RolloutTally } from "../model/index.ts";
import { holdFor } from "./accept.ts";
import { emptyTally, together } from "./count.ts";
import { basisOf } from "./due.ts";
import { judgeFailures, keepsEditFromJoins } from "./failures.ts";
import { acceptedOf, lasting, MAX_LISTED, setOf, targetOf, withJoins } from "./state.ts";
import { undoSet } from "./steer.ts";

/** A Node is sealed within moments of its create, or else by the next sweep. */
const RECENT_MS = 15 * 60_000;

export interface SweepCount {
  /** The policy at the end of the sweep. */
  policy: AcceptedPolicy;
  tallies: ReadonlyMap<string, RolloutTally>;
  /** From `countedUnder`, as the sweep began. */
  counted: Readonly<Record<string, string>> | undefined;
  /** The deleted groups that still hold something on a Node. */
  orphans: readonly string[];
  now: Date;
}

/** What a sweep must find unchanged at its end, for its count to say anything about a group's rollout. */
export function countedUnder(states: RolloutStates | undefined): Record<string, string> {
  return Object.fromEntries([...(states ?? [])].map(([name, state]) => [name, markOf(state)]));
}

function markOf(state: RolloutState): string {
  return [acceptedOf(state), state.since, state.waived?.nodes.length, state.waived?.dependents.length].join();
}

export function advanceRollouts(stored: RolloutStates, sweep: SweepCount): Map<string, RolloutState> {
  const { policy, tallies, counted, orphans, now } = sweep;
  const states = new Map(stored);
  // A withdrawal may outlast its state, since the Nodes' records ask for it.
  for (const [name, { waiting, inFlight }] of tallies) {
    if (!states.has(name) && policy.stateOf(name) === "deleted" && waiting + inFlight > 0) {
      const terms = { deletionPolicy: "Withdraw" } as const;
      states.set(name, { accepted: WITHDRAWN, since: timestamp(now), terms, isFromFiles: policy.isFromFiles });
    }
  }
  const isCounted = (name: string, state: RolloutState): boolean =>
    digText(counted, name) === markOf(state) && !policy.elsewhere?.has(name) && !policy.rollouts?.unreviewed.has(name);
  for (const [name, state] of stored) {
    const isRolling = state.accepted && !state.isIdle && policy.stateOf(name) !== "frozen";
    const recent = state.recent?.filter(({ until }) => ageOf(until, now) < RECENT_MS);
    const aged = { ...state, recent: recent?.length ? recent : undefined };
    const tally = tallies.get(name) ?? emptyTally();
    states.set(name, isRolling && isCounted(name, state) ? advanced(name, aged, tally, sweep) : aged);
  }
  for (const [name, state] of states) {
    const tally = tallies.get(name);
    const asksForUndo = policy.group(name)?.spec.rollout?.onFailure === "Undo" && !targetsFinishedRevision(state);
    if (!asksForUndo || !tally || !isCounted(name, state) || !hasStopped(state, tally, sweep)) continue;
    undoSet(states, name, { edit: state.accepted as string, why: describeFailures(state), now });
  }
  for (const [name, state] of states) {
    if (state.joins === targetOf(state) || !isCounted(name, state)) continue;
    if (
      isTrusted(
        setOf(name, states).map((one) => states.get(one) as RolloutState),
        policy,
      )
    )
      states.set(name, withJoins(state, targetOf(state), now));
  }
  for (const [name, state] of states) {
    // A group may come back for as long as Nodes have its keys, and an undo of its set would bring it back.
    const isOver =
      (state.isIdle || (state.accepted === WITHDRAWN && targetsFinishedRevision(state))) &&
      !state.joins &&
      !state.recent;
    const isNeeded = orphans.includes(name) || setOf(name, states).some((one) => policy.stateOf(one) !== "deleted");
    if (isOver && !isNeeded && isCounted(name, state)) states.delete(name);
  }
  return states;
}

/** Joins get a set's accepted shapes once a Node has passed its turn, or all have finished. */
function isTrusted(set: readonly RolloutState[], { pause }: AcceptedPolicy): boolean {
  if (set.every((state) => targetsFinishedRevision(state) || state.isIdle)) return true;
  return !pause && set.some(({ passed }) => passed) && !set.some(keepsEditFromJoins);
}

function advanced(name: string, state: RolloutState, tally: RolloutTally, { policy, now }: SweepCount): RolloutState {
  const { accepted, finished, since, set, undone, waived } = state;
  const isOpen = tally.waiting + tally.inFlight > 0;
  const pace = policy.group(name)?.spec.rollout ?? state.terms?.rollout;
  const left = (state.turns ?? []).filter((turn) => !tally.turns?.some((one) => one.name === turn.name));
  const soaking = left.filter((turn) => isSoaking(turn, pace, now));
  const passed =
    state.passed || tally.passed || left.some((turn) => turn.isRemoved && !soaking.includes(turn)) || undefined;
  if (targetsFinishedRevision(state)) {
    // A Node that an undo takes out of the group cannot be told from one that has left by itself.
    const open = (isOpen || tally.relabel) && {
      halted: (tally.halt ?? tally.relabel)?.reason,
      waived,
      hasTurns: state.hasTurns || tally.inFlight > 0 || undefined,
    };
    return { ...lasting(state), since, set, undone, passed: set ? state.passed : undefined, ...open };
  }
  // An edit that has stopped does not prove itself by losing the Nodes that it had yet to reach.
  const isUnproven = tally.updated + tally.moving === 0 && accepted !== WITHDRAWN;
  const failures = judgeFailures(state, tally, maxNodesOf(tally), now);
  const isStuck =
    !!(state.stop ?? failures.isStopped) || (isUnproven && !!(state.failed ?? state.refused ?? state.halted));
  if (!isOpen && !isStuck && soaking.length === 0)
    return { ...lasting(state), finished: accepted, earlier: finished, since, set, passed: set ? passed : undefined };

  // The pause gate answers first, and with no Node left no gate answers, so keep the earlier reason.
  const isAtAnEnd = isStuck && !isOpen;
  const earlier = state.halted ?? (isAtAnEnd && state.failed ? "NodesFailed" : undefined);
  const seen = failures.isStopped ? "NodesFailed" : undefined;
  const halted = tally.halt?.reason ?? seen ?? (policy.pause || isAtAnEnd ? earlier : undefined);
  const turns = [...soaking, ...(tally.turns ?? [])].slice(0, MAX_LISTED);
  // A sweep that has no turn to give tries no write, and so cannot tell whether a key is still refused.
  const isOnItsWay = !isStuck && !tally.refused && !halted && !policy.pause;
  const found = tally.found && { ...holdFor(accepted as string, tally.found), at: timestamp(now) };
  return {
    ...state,
    passed,
    hasTurns: state.hasTurns || tally.inFlight > 0 || undefined,
    halted,
    stop:
      state.stop ??
      (found && { ...found, basis: basisOf(policy.rollouts?.written ?? policy, policy.rollouts?.states ?? new Map()) }),
    ...failures,
    turns: turns.length > 0 ? turns : undefined,
    refused: isOnItsWay ? undefined : together(state.refused, tally.refused),
  };
}

function maxNodesOf({ updated, inFlight, waiting, maxNodes: limit = DEFAULT_BUDGET }: RolloutTally): number {
  return resolveLimit({ kind: "rollout", group: "", limit }, updated + inFlight + waiting);
}

/** Failed Nodes that no one replaces also end a rollout, by using up `maxNodes` or by staying in flight in the domain that has its turn. */
function hasStopped({ failed = [], isStopped }: RolloutState, tally: RolloutTally, { policy }: SweepCount): boolean {
  const { waiting, moving } = tally;
  const staying = tally.failed.filter(
    ({ uid, isOverdue, mayBeReplaced }) => isOverdue && !mayBeReplaced && failed.some((one) => one.uid === uid),
  );
  const isFull = staying.length >= Math.max(1, maxNodesOf(tally));
  const isBlocked = isFull || (!policy.pause && moving === 0 && staying.some(({ isInFlight }) => isInFlight));
  return !!isStopped || (waiting > 0 && isBlocked);
}
