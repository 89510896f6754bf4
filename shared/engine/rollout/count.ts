/** What a sweep finds of each group's rollout. */

import { JOIN_TAINT } from "../../api/keys.ts";
import { isReady } from "../../api/node.ts";
import { clip } from "../../base/text.ts";
import type { GroupProgress, HaltReason, NodePlan, RolloutTally } from "../model/index.ts";
import type { PlannedNode } from "../status/node-status.ts";
import { haltOf, isUnaccepted, nodeStatus } from "../status/node-status.ts";
import { MAX_FINDINGS } from "./accept.ts";
import { refusedKey } from "./refused.ts";
import { MAX_LISTED } from "./state.ts";

/** These keep the state small, whatever happens to a fleet. */
const MAX_FAILED = 1000;
const MAX_EXPLAINED = 5;

export function emptyTally(): RolloutTally {
  return { updated: 0, inFlight: 0, waiting: 0, moving: 0, failed: [], remembered: [] };
}

/** By group. With `isWritten`, the plans' patches are on the Nodes. */
export function talliesOf(planned: Iterable<PlannedNode>): Map<string, RolloutTally> {
  const tallies = new Map<string, RolloutTally>();
  for (const one of planned) {
    for (const progress of nodeStatus(one).groups) {
      const tally = tallies.get(progress.group) ?? emptyTally();
      tallies.set(progress.group, tally);
      addToTally(tally, one.plan, progress);
    }
  }
  return tallies;
}

export function addToTally(tally: RolloutTally, plan: NodePlan, progress: GroupProgress): void {
  const { group, why, isStalled } = progress;
  const held = plan.waiting.find((waiting) => waiting.group === group && !isUnaccepted(waiting) && haltOf(waiting));
  if (held?.review?.isRelabel && progress.state === "waiting") {
    // The Node has left the group by itself. What it has to keep is no news about the group's edit.
    tally.relabel ??= { reason: haltOf(held) as HaltReason, message: held.why };
    return;
  }
  const state = progress.isUnaccepted ? "updated" : progress.state;
  const { name = "", uid = "" } = plan.node.metadata;
  const place = plan.places.find(({ budget }) => budget.kind === "rollout" && budget.group === group);
  const failure = plan.failures.find((entry) => entry.group === group);
  const entry = plan.record.groups.get(group);
  tally[state]++;
  if (progress.isUnaccepted) tally.unaccepted = (tally.unaccepted ?? 0) + 1;
  tally.maxNodes ??= place?.budget.limit;
  if (state === "inFlight" && !isStalled) tally.moving++;
  // A Node that has gone down for maintenance in its soak has not failed, but has shown nothing either.
  if (state === "updated" && !failure && entry?.revision && !entry.excused && isReady(plan.node)) tally.passed = true;
  if (place?.remembered) tally.remembered.push(uid);
  if (failure && (!failure.isUnknown || place?.remembered) && tally.failed.length < MAX_FAILED) {
    const account = tally.failed.length < MAX_EXPLAINED ? clip(failure.why, 300) : undefined;
    const { isOverdue, mayBeReplaced } = failure;
    tally.failed.push({
      name,
      uid,
      why: account,
      isOverdue,
      isInFlight: state === "inFlight",
      isDown: !isReady(plan.node),
      mayBeReplaced,
    });
  }
  const witness = plan.witnesses?.find((one) => one.group === group);
  if (witness?.hasEdit) tally.edited = (tally.edited ?? 0) + 1;
  if (witness?.joinedAt) tally.joins = withOneMore(tally.joins, witness.joinedAt);
  if (witness?.isLost) tally.lost = withOneMore(tally.lost, uid.slice(-8));
  if (witness?.turn)
    tally.turns = withOneMore(tally.turns, failure ? { ...witness.turn, isRemoved: undefined } : witness.turn);
  // A Node that is refused a taint as it joins keeps its join taint, and no running Node need be without that taint.
  const refused = plan.refused.filter(({ change }) => change.group === group && change.to !== undefined);
  if (refused.length > 0 && !isJoinPending(plan))
    tally.refused = together(
      tally.refused,
      refused.map(({ change }) => refusedKey(change.kind, change.key)),
    );

  if (held?.review?.found.length && !held.review.isRelabel) tally.found ??= held.review.found.slice(0, MAX_FINDINGS);
  // What a Node in flight says of itself names the cause, where the others can only say that it has failed.
  if (state === "inFlight" && isStalled && (tally.halt?.reason ?? "NodesFailed") === "NodesFailed")
    tally.halt = { reason: "NodeStalled", message: `${name} is still in flight, since ${why}` };
  else if (held) tally.halt ??= { reason: haltOf(held) as HaltReason, message: held.why };
}

function withOneMore<T>(list: T[] = [], item: T): T[] {
  if (list.length < MAX_LISTED) list.push(item);
  return list;
}

export function isJoinPending({ pendingTaints }: NodePlan): boolean {
  return pendingTaints.some(({ taint }) => taint.startsWith(`${JOIN_TAINT}:`));
}

export function together(known: string[] | undefined, more: readonly string[] | undefined): string[] | undefined {
  return more ? [...new Set([...(known ?? []), ...more])].slice(0, MAX_LISTED) : known;
}
