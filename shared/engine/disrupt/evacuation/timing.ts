/** When a drain starts, hurries and gives up. Times are epoch milliseconds. */

import { durationMs } from "../../../api/syntax.ts";
import type { DrainOptions } from "../../../policy/schema/cordon.ts";
import { isInterruption } from "../../inspect/record/reasons.ts";
import type { CordonReason, Evacuation, EvacuationTiming } from "../../model/index.ts";

/**
 * With less than this left, an interruption evicts all that it can: it is two rounds of the queue and a pod's usual
 * grace.
 */
const LAST_CALL_MS = 90_000;
/** No termination is held longer, whatever `timeout` says. The queue gives a message up after two hours. */
export const LONGEST_HOLD_MS = 90 * 60_000;

export function timingOf(
  options: DrainOptions,
  active: readonly CordonReason[],
  cause: CordonReason,
): EvacuationTiming {
  const cordonedAt = Math.min(...active.map(({ since }) => Date.parse(since) || Infinity));
  const startsAt = endOfDelay(options, cordonedAt);
  if (!isInterruption(cause)) return { startsAt };
  const endsAt = Date.parse(cause.since) + Math.min(durationMs(options.timeout) || Infinity, LONGEST_HOLD_MS);
  const hurriesAt = Math.min(endsAt, Date.parse(cause.deadline ?? "") || Infinity) - LAST_CALL_MS;
  return { startsAt: Math.min(startsAt, hurriesAt), hurriesAt, endsAt };
}

export function endOfDelay({ delay = "0" }: DrainOptions, from: number): number {
  // Times in the record have whole seconds, and rounding down would cut the delay short.
  return durationMs(delay) > 0 ? from + durationMs(delay) + 999 : 0;
}

export function isHurried({ hurriesAt = Infinity }: Evacuation, now: Date): boolean {
  return now.getTime() >= hurriesAt;
}

/** A whole time-out has passed without an eviction. */
export function isStalled({ options, progress, startsAt }: Evacuation, now: Date): boolean {
  const limit = durationMs(options.timeout);
  return limit > 0 && now.getTime() - Math.max(startsAt, Date.parse(progress.movedAt ?? progress.since)) >= limit;
}

/** Whether the pods that a PodDisruptionBudget holds are to be deleted. Each tier gets a whole time-out. */
export function overrulesBudgets(order: Evacuation, now: Date): boolean {
  return order.options.onTimeout === "Delete" && !order.progress.queued && isStalled(order, now);
}

export function hasTimedOut(order: Evacuation, now: Date): boolean {
  return order.endsAt === undefined ? isStalled(order, now) : now.getTime() >= order.endsAt;
}
