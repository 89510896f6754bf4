/** What a sweep has found of a rollout, and what the rollout is to remember of that. */

import { clip, plural, sample, timestamp } from "../../base/text.ts";
import { DEFAULT_BUDGET } from "../../policy/defaults.ts";
import { type FailedNode, isProven, isWithdrawing, type RolloutState, WITHDRAWN } from "../../policy/rollout-state.ts";
import type { Rollout } from "../../policy/schema/rollout.ts";
import { resolveLimit } from "../budget/usage.ts";
import { describeWorkload } from "../fit/pods.ts";
import { ageOf } from "../inspect/time.ts";
import type { GroupProgress, HaltReason, NodePlan, RolloutTally } from "../model/index.ts";
import { haltOf } from "./node-status.ts";

/** These keep the state small, whatever happens to a fleet. */
const MAX_HELD_ON = 5;
const MAX_STRANDED = 20;
const MAX_WITHHELD = 100;
const MAX_FAILED = 1000;
const MAX_EXPLAINED = 5;
/** A Node is sealed within moments of its create, or else by the next sweep. */
const RECENT_MS = 15 * 60_000;

export function emptyTally(): RolloutTally {
  return { updated: 0, inFlight: 0, waiting: 0, moving: 0, failed: [], remembered: [] };
}

export function addToTally(tally: RolloutTally, plan: NodePlan, { group, state, why, isStalled }: GroupProgress): void {
  const { name = "", uid = "" } = plan.node.metadata;
  const place = plan.places.find(({ budget }) => budget.kind === "rollout" && budget.group === group);
  const failure = plan.failures.find((entry) => entry.group === group);
  const entry = plan.record.groups.get(group);
  tally[state]++;
  tally.maxNodes ??= place?.budget.limit;
  if (state === "inFlight" && !isStalled) tally.moving++;
  if (state === "updated" && !failure && entry?.revision && !entry.excused) tally.passed = true;
  if (place?.remembered) tally.remembered.push(uid);
  if (failure && (!failure.isUnknown || place?.remembered) && tally.failed.length < MAX_FAILED) {
    const account = tally.failed.length < MAX_EXPLAINED ? clip(failure.why, 300) : undefined;
    tally.failed.push({ name, uid, why: account, isOverdue: failure.isOverdue, isInFlight: state === "inFlight" });
  }
  const withheld = plan.withheld?.flatMap((one) => (one.group === group ? one.key : []));
  if (withheld?.length) tally.withheld = together(tally.withheld, withheld);
  const isHeld = state === "waiting" && (isStalled || !!withheld?.length);
  if (isHeld && (tally.heldOn?.length ?? 0) < MAX_HELD_ON) tally.heldOn = [...(tally.heldOn ?? []), uid];
  tally.stranded ??= strandedBy(group, plan);
  if (state === "updated" && plan.witnessOf?.includes(group)) tally.hasGoneOn = true;
  const held = plan.waiting.find((waiting) => waiting.group === group && haltOf(waiting));
  // What a Node in flight says of itself names the cause, where the others can only say that it has failed.
  if (state === "inFlight" && isStalled && (tally.halt?.reason ?? "NodesFailed") === "NodesFailed")
    tally.halt = { reason: "NodeStalled", message: `${name} is still in flight, since ${why}` };
  else if (held) tally.halt ??= { reason: haltOf(held) as HaltReason, message: held.why };
}

function strandedBy(group: string, { stranded = [] }: NodePlan): RolloutTally["stranded"] {
  const own = stranded.filter((entry) => entry.group === group).slice(0, MAX_STRANDED);
  if (own.length === 0) return undefined;
  return own.map(({ node, demands, why, ...workload }) => ({
    workload: describeWorkload(workload),
    node,
    demands,
    why: clip(why, 300),
  }));
}

function together(known: string[] | undefined, more: readonly string[] | undefined): string[] | undefined {
  return more ? [...new Set([...(known ?? []), ...more])].slice(0, MAX_WITHHELD) : known;
}

/** Notes when a revision began. `state` is from `stateAt`. */
export function begun(state: RolloutState, now: Date): RolloutState {
  const recent = state.recent?.map(({ revision, until }) => ({ revision, until: until || timestamp(now) }));
  return { ...state, since: state.since ?? timestamp(now), recent };
}

export interface Sweep {
  tally: RolloutTally;
  onFailure: Rollout["onFailure"];
  isPaused: boolean;
  /** The group is deleted, but may come back or be needed for a join. */
  isStillNeeded: boolean;
  now: Date;
}

/** The state after a whole sweep that counted under it, or `undefined` once a deleted group has no use for one. */
export function afterSweep(state: RolloutState, sweep: Sweep): RolloutState | undefined {
  const { tally, isStillNeeded, now } = sweep;
  const isDeletedAndIdle = state.revision === WITHDRAWN && tally.waiting + tally.inFlight === 0;
  if (isDeletedAndIdle && !isWithdrawing(state)) return isStillNeeded ? state : undefined;
  const next = advanced(begun(state, now), sweep);
  return isDeletedAndIdle && isProven(next) && !isStillNeeded ? undefined : next;
}

function advanced(state: RolloutState, sweep: Sweep): RolloutState {
  const { tally, onFailure, now } = sweep;
  const { revision, since, undone, finished, earlier, accepted } = state;
  const lately = state.recent?.filter(({ until }) => ageOf(until, now) < RECENT_MS);
  const recent = lately?.length ? lately : undefined;
  const isStuck = isStillStuck(state, tally);
  if (tally.waiting + tally.inFlight === 0) {
    if (isProven(state)) return { revision, finished, earlier, recent, since, undone };
    if (isStuck) return { ...state, recent, halted: (state.halted ?? state.heldOn ?? state.failed) && "Deserted" };
    return { revision, finished: revision, earlier: finished, recent, since };
  }
  const halted = tally.halt && (["NodeStalled", "NodesFailed"].includes(tally.halt.reason) ? "Stalled" : "Held");
  if (isProven(state)) return { revision, finished, earlier, recent, since, undone, halted, accepted };

  const isOpen = ({ uid }: FailedNode): boolean => !accepted?.nodes.includes(uid);
  const deleted = (state.failed ?? []).filter(
    ({ uid }) => !tally.remembered.includes(uid) && !tally.failed.some((one) => one.uid === uid),
  );
  const present = tally.failed.filter(isOpen);
  const failed = [...deleted, ...present.map(({ name, uid, why }) => ({ name, uid, why }))].slice(0, MAX_FAILED);
  // A sweep that has no turn to give tries no write, and so cannot tell whether a key is still refused.
  const isOnItsWay = !isStuck && !tally.withheld && !halted && !sweep.isPaused;
  const next: RolloutState = {
    ...state,
    recent,
    passed: state.passed || tally.passed,
    // A pause hides what held the rollout before.
    halted: halted ?? (sweep.isPaused || (isStuck && state.heldOn) ? state.halted : undefined),
    heldOn: (sweep.isPaused ? undefined : tally.heldOn) ?? (isStuck ? state.heldOn : undefined),
    stranded: tally.stranded ?? (isStuck ? state.stranded : undefined),
    failed: failed.length > 0 ? failed : undefined,
    withheld: isOnItsWay ? undefined : together(state.withheld, tally.withheld),
  };
  if (onFailure !== "Undo" || !finished || !hasStopped(present, deleted.length, sweep)) return next;
  const names = sample(
    failed.map(({ name }) => name),
    failed.length,
  );
  const cause = failed.find(({ why }) => why)?.why;
  return withUndo(next, `${plural(failed.length, "Node")} failed (${names})${cause ? `: ${cause}` : ""}`) ?? next;
}

/** An edit that was held, or did harm, does not prove itself by losing the Nodes that it had yet to reach. */
function isStillStuck({ revision, heldOn, withheld, halted, failed }: RolloutState, tally: RolloutTally): boolean {
  if (tally.moving > 0) return false;
  if (heldOn) return !tally.hasGoneOn;
  return revision !== WITHDRAWN && tally.updated === 0 && !!(withheld ?? halted ?? failed);
}

/** Failed Nodes stop a rollout by using up `maxNodes`, or by staying in flight in the domain that has its turn. */
function hasStopped(present: RolloutTally["failed"], deleted: number, { tally, isPaused }: Sweep): boolean {
  const { updated, inFlight, waiting, moving, maxNodes: limit = DEFAULT_BUDGET } = tally;
  const overdue = present.filter(({ isOverdue }) => isOverdue);
  const room = resolveLimit({ kind: "rollout", group: "", limit }, updated + inFlight + waiting);
  const isFull = overdue.length + deleted >= Math.max(1, room);
  return waiting > 0 && (isFull || (!isPaused && moving === 0 && overdue.some(({ isInFlight }) => isInFlight)));
}

/** The state in which the group is back at its last finished revision, or `undefined` if it has none to go back to. */
export function withUndo(state: RolloutState, why: string): RolloutState | undefined {
  const { revision, finished, earlier, recent, since } = state;
  // A revision that has reached every Node can still turn out to be bad.
  const [target, older] = finished === revision ? [earlier, undefined] : [finished, earlier];
  if (!target || target === WITHDRAWN || revision === WITHDRAWN) return undefined;
  return { revision, finished: target, earlier: older, recent, since, undone: why };
}

/** The state in which these Nodes and workloads no longer hold the rollout. */
export function withAccepted(state: RolloutState, more: NonNullable<RolloutState["accepted"]>): RolloutState {
  const { nodes = [], workloads = [] } = state.accepted ?? {};
  const failed = state.failed?.map(({ uid }) => uid) ?? [];
  const accepted = {
    nodes: [...new Set([...nodes, ...failed, ...more.nodes])],
    workloads: [...new Set([...workloads, ...more.workloads])],
  };
  const { revision, finished, earlier, recent, since, passed, undone } = state;
  return { revision, finished, earlier, recent, since, passed, undone, accepted };
}
