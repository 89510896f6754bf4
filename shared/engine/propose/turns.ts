/** A Node's turn in a rollout lasts from the write that gives it an edit until it has soaked and is healthy. */

import { timestamp } from "../../base/text.ts";
import { turnPaceOf } from "../inspect/owners.ts";
import { evictsFor, isStuck } from "../inspect/record/record.ts";
import { believedStart } from "../inspect/time.ts";
import type { Admission, Draft, Eviction, Flight, Turn, View } from "../model/index.ts";
import { mayBeReplaced, soakMs, verdictOn } from "./health.ts";

/** The turns that go on, by group. `current` is the Node before any further edit. */
export function ongoingTurns(current: Draft, switches: Admission, view: View): Map<string, Turn> {
  // A conditional template that is about to switch on may be the very sign of ill health.
  const isUndecided = switches.waiting.some(({ needs }) => needs.length > 0);
  const { groups, eviction } = view.record;
  const turns = new Map<string, Turn>();
  for (const [group, entry] of groups) {
    if (!entry.turn || !turnPaceOf(view, group)) continue;
    const turn = withBelievedStart(entry.turn, view.now);
    if (isUndecided || flightOf(group, { turn, eviction, draft: current }, view)) turns.set(group, turn);
  }
  return turns;
}

export function withBelievedStart(turn: Turn, now: Date): Turn {
  return { ...turn, since: believedStart(turn.since, now) };
}

/** `undefined` once the turn is over. */
export function flightOf(
  group: string,
  { turn, eviction, draft }: { turn: Turn; eviction: Eviction | undefined; draft: Draft },
  view: View,
): Flight | undefined {
  const pace = turnPaceOf(view, group);
  if (!pace) return undefined;
  if (eviction && evictsFor(eviction, group)) return evictionFlight(group, eviction);
  const endsAt = Date.parse(turn.since) + soakMs(pace);
  if (view.now.getTime() < endsAt) return { group, why: `it soaks until ${timestamp(endsAt)}`, isStalled: false };
  const { is, why, needs } = verdictOn(group, { turn, draft }, view);
  return is === "yes" ? undefined : { group, why, isStalled: !needs?.length && !mayBeReplaced(view), needs };
}

export function evictionFlight(group: string, { progress }: Eviction): Flight {
  const { detail = progress.awaitsStart ? "that waits for room in maxUnavailable" : "no pod has been looked at yet" } =
    progress;
  return {
    group,
    why: `its pods are evicted before the NoExecute taint lands: ${detail}`,
    isStalled: isStuck(progress),
  };
}
