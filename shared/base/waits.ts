/** Waits that end early when the process is told to stop. */

import { setTimeout as pause } from "node:timers/promises";
import { timerMs } from "./async.ts";

export async function rest(ms: number, signal: AbortSignal): Promise<void> {
  await pause(timerMs(ms), undefined, { signal }).catch(() => {});
}

/** Resolves after `signal`, once the work under way has ended. */
export async function repeat(ms: number, signal: AbortSignal, work: () => Promise<unknown>): Promise<void> {
  while (!signal.aborted) {
    const next = Date.now() + ms;
    await work();
    await rest(next - Date.now(), signal);
  }
}

export interface Alarm {
  /** Of several times, in epoch milliseconds, the earliest counts. */
  set(at: number): void;
  /** Resolves at that time, which is then forgotten. */
  ring(): Promise<void>;
}

export function createAlarm(signal: AbortSignal): Alarm {
  let [time, waiting] = [Infinity, new AbortController()];
  signal.addEventListener("abort", () => waiting.abort());
  return {
    set(at) {
      if (at >= time) return;
      time = at;
      waiting.abort();
    },
    async ring() {
      while (!signal.aborted && Date.now() < time) {
        waiting = new AbortController();
        await rest(time - Date.now(), waiting.signal);
      }
      time = Infinity;
    },
  };
}
