/** The one evacuation, which serves drains and NoExecute taints. A plan orders it, and the caller reports each step. */

import { timestamp } from "../../../base/text.ts";
import type { Change, DrainProgress, Evacuation, Waiting } from "../../model/index.ts";

export interface Evacuated {
  /** What the record is to say. */
  progress?: DrainProgress;
  /** It is absent while a gate holds the evacuation. */
  evacuation?: Evacuation;
  changes: Change[];
  waiting: readonly Waiting[];
}

export function evacuate(
  evacuation: Evacuation,
  { group, prior, waiting }: { group?: string; prior?: DrainProgress; waiting: readonly Waiting[] },
): Evacuated {
  const { progress, reason, taints } = evacuation;
  if (waiting.length > 0) return { progress: { ...progress, queued: true }, changes: [], waiting };
  const change: Change = {
    kind: "drain",
    key: taints ? "eviction" : "state",
    from: prior?.state,
    to: progress.state,
    group,
    reason: progress.detail ? `${reason}; ${progress.detail}` : reason,
  };
  return { progress, evacuation, changes: change.from === change.to ? [] : [change], waiting };
}

export function freshProgress(now: Date): DrainProgress {
  return { since: timestamp(now), state: "Draining" };
}

/** The progress that is to be stored, given what a step reports. */
export function afterStep(current: DrainProgress, reported: DrainProgress, now: Date): DrainProgress {
  if (reported.since !== current.since) return current;
  // Steps may overlap, and the later one must not forget what the earlier one did.
  const movedAt = [current.movedAt ?? "", reported.movedAt ?? ""].sort().at(-1) || undefined;
  const rosters = (reported.rosters || current.rosters) && { ...reported.rosters, ...current.rosters };
  // A drain that was over, and has found new pods, gets its whole time-out again.
  if (current.state === "Drained" && reported.state !== "Drained") return { ...freshProgress(now), rosters };
  return { ...reported, movedAt, rosters };
}
