/** What a scheduler and a source of events do for the functions on Lambda. */

import { messageOf } from "../../base/errors.ts";
import { repeat } from "../../base/waits.ts";
import { heartbeat, RENEW_INTERVAL_MS } from "../../handlers/heartbeat.ts";
import type { HostRuntime } from "../runtime.ts";
import { type Work, workInTurn } from "./waking/lead.ts";
import { createWaker } from "./waking/waker.ts";

export interface TimerOptions {
  intervalMs: number;
  /** Another replica has taken over, so what this one has counted of the fleet is out of date. */
  onHandOver(): void;
}

export async function runTimers(
  runtime: HostRuntime,
  { intervalMs, onHandOver }: TimerOptions,
  signal: AbortSignal,
): Promise<void> {
  const waker = createWaker(runtime, intervalMs);
  const work: Work = { ...waker, run: (term) => waker.run(term).finally(onHandOver) };
  await Promise.all([
    // Another process may have other files, and so cannot sweep for this one.
    runtime.settings.policyFiles.length > 0 ? work.run(signal) : workInTurn(runtime, work, signal),
    repeat(Math.min(intervalMs, RENEW_INTERVAL_MS), signal, () =>
      heartbeat(runtime, { deadline: Infinity, spanMs: 0 }).catch((error) =>
        runtime.log("error", "the heartbeat failed", { error: messageOf(error) }),
      ),
    ),
  ]);
}
