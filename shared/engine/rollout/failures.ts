/**
 * Tells an edit that makes Nodes fail from a fleet that loses some anyway. The Nodes that have yet to get the edit show
 * how many that is. "Rollouts among Nodes that come and go" in docs/performance.md measures the rule.
 */

import { timestamp } from "../../base/text.ts";
import { ageOf } from "../inspect/time.ts";
import type { Exposure, RolloutState, RolloutTally } from "../model/index.ts";
import { MAX_LISTED } from "./state.ts";

/** With fewer, the loss of a Spot Node or two would stop a harmless edit. */
const LEAST_LIMIT = 3;
/** The share of joins that never get Ready, whatever they join with. */
const FAILED_JOINS = 0.02;
/** The other Nodes may have been lucky, so they count as having lost one more. That explains at most this many failures. */
const MAX_BENEFIT = 5;
/** How far above the expected number the failures may be: in standard deviations for turns, and as a multiple for joins. */
const STOPS_AT_DEVIATIONS = 3;
const DOUBTS_AT_MULTIPLE = 4 / 3;

type Failures = Pick<RolloutState, "failed" | "unlisted" | "isInDoubt" | "failureLimit" | "isStopped" | "exposure">;

export function judgeFailures(state: RolloutState, tally: RolloutTally, maxNodes: number, now: Date): Failures {
  const present = tally.failed.filter(({ uid }) => !state.waived?.nodes.includes(uid));
  const seen = new Set([...tally.remembered, ...tally.failed.map(({ uid }) => uid)]);
  const gone = (state.failed ?? []).filter(({ uid }) => !seen.has(uid));
  const failed = [...gone.slice(-MAX_LISTED), ...present.map(({ name, uid, why }) => ({ name, uid, why }))];
  const unlisted = (state.unlisted ?? 0) + Math.max(0, gone.length - MAX_LISTED);

  // A Node may be unhealthy for a part of its soak, as while an agent restarts.
  const overdue = present.filter(({ isOverdue }) => isOverdue);
  const total = (state.unlisted ?? 0) + gone.length + overdue.length;
  const exposure = state.isStopped ? state.exposure : exposureAfter(state, tally, now);
  const expected = exposure ? expectedOf(exposure, now) : 0;
  const limit =
    (state.isStopped && state.failureLimit) ||
    Math.max(maxNodes, LEAST_LIMIT) + Math.floor(expected + STOPS_AT_DEVIATIONS * Math.sqrt(expected));
  // Chance takes machines down, and does not explain one that is up and unwell.
  const isInDoubt = total > DOUBTS_AT_MULTIPLE * expected || overdue.some(({ isDown }) => !isDown);
  return {
    failed: failed.length > 0 ? failed : undefined,
    unlisted: unlisted || undefined,
    isInDoubt: isInDoubt || undefined,
    failureLimit: failed.length > 0 ? limit : undefined,
    isStopped: total >= limit || undefined,
    exposure,
  };
}

/** It changes only with what it counts, so that a rollout which stands still causes no writes. */
function exposureAfter({ exposure, since = "" }: RolloutState, tally: RolloutTally, now: Date): Exposure {
  const { updated, inFlight, waiting, edited = 0, joins = [] } = tally;
  const nodes: Exposure["nodes"] = [edited, Math.max(0, updated + inFlight + waiting - edited)];
  const { lost = 0, lastLost = [], joined = 0, lastJoin = since } = exposure ?? {};
  const fallen = (tally.lost ?? []).filter((uid) => !lastLost.includes(uid));
  if (exposure && String(nodes) === String(exposure.nodes) && fallen.length + joins.length === 0) return exposure;
  return {
    at: timestamp(now),
    nodes,
    minutes: exposure ? minutesAt(exposure, now) : [0, 0],
    lost: lost + fallen.length,
    lastLost: [...lastLost, ...fallen].slice(-MAX_LISTED),
    joined: joined + joins.length,
    lastJoin: [lastJoin, ...joins].sort().at(-1) as string,
  };
}

function minutesAt({ at, nodes, minutes }: Exposure, now: Date): Exposure["minutes"] {
  const elapsed = Math.max(0, ageOf(at, now)) / 60_000;
  const add = (side: 0 | 1): number => Math.round(1000 * (minutes[side] + nodes[side] * elapsed)) / 1000;
  return [add(0), add(1)];
}

/** How many Nodes with the edit would have failed by now if it were harmless. */
function expectedOf(exposure: Exposure, now: Date): number {
  const [edited, others] = minutesAt(exposure, now);
  const ratio = others === 0 ? 0 : edited / others;
  return exposure.lost * ratio + Math.min(ratio, MAX_BENEFIT) + FAILED_JOINS * exposure.joined;
}

/** Whether the rollout is in such a state that joins should not get its edit. Failures that chance explains delay only turns. */
export function keepsEditFromJoins({ stop, halted, failed, isInDoubt, isStopped }: RolloutState): boolean {
  const isByFailures = !!failed && (halted === "NodeStalled" || halted === "NodesFailed");
  return !!(stop ?? isInDoubt ?? isStopped ?? (!isByFailures && halted));
}
