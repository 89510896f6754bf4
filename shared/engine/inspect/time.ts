/** Times as the record has them: in whole seconds, and written by hosts whose clocks may differ. */

import { timestamp } from "../../base/text.ts";

const CLOCK_SKEW_MS = 120_000;

/** What has no time yet, or one from a clock that runs ahead, has only just begun. */
export function ageOf(since: string | undefined, now: Date): number {
  return Math.max(0, now.getTime() - Date.parse(since ?? "")) || 0;
}

/** The start of a wait that begins now. It is rounded up, so that no wait is cut short. */
export function startOfWait(now: Date): string {
  return timestamp(now.getTime() + 999);
}

/** A recorded start that is unknown, or far ahead, would make the wait endless, so that wait begins now. */
export function believedStart(since: string | undefined, now: Date): string {
  return since && Date.parse(since) <= now.getTime() + CLOCK_SKEW_MS ? since : startOfWait(now);
}
