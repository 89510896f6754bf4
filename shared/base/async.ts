/** Bounds on time and concurrency. */
import pMap, { pMapSkip } from "p-map";
import { DroverError } from "./errors.ts";

/** Node.js warns of a negative delay. A timer holds at most 24 days, and fires at once if given more. */
export function timerMs(ms: number): number {
  return Math.min(2 ** 31 - 1, Math.max(0, ms));
}

/** The timers' module is loaded on first use, which keeps it out of the webhook's cold start. */
export function sleep(ms: number): Promise<void> {
  return process.getBuiltinModule("node:timers/promises").setTimeout(timerMs(ms));
}

/** The pause before another attempt: doubling, with jitter so that rivals spread out. */
export function backoff(attempt: number, firstMs: number, mostMs: number): number {
  return Math.min(mostMs, firstMs * 2 ** attempt) * (0.5 + Math.random() / 2);
}

export function withTimeout<T>(work: Promise<T>, ms: number, what: string): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new DroverError(`${what} took more than ${Math.round(ms)} ms`)), timerMs(ms));
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * Starts `work` on the items in order, at most `limit` at a time, until `stop`. Timing never shows in the outcome: the
 * results are in the items' order, and a failure, the first in that order, is thrown only once all work has ended.
 */
export async function mapLimited<T, R>(
  items: readonly T[],
  options: { limit: number; stop?: () => boolean },
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  let stopped = false;
  const attempt = async (item: T): Promise<{ result: R } | { error: unknown } | typeof pMapSkip> => {
    stopped ||= options.stop?.() ?? false;
    try {
      return stopped ? pMapSkip : { result: await work(item) };
    } catch (error) {
      return { error };
    }
  };
  const outcomes = await pMap(items, attempt, { concurrency: options.limit });
  return outcomes.map((outcome) => {
    if ("error" in outcome) throw outcome.error;
    return outcome.result;
  });
}

/** Makes a value when it is first asked for. A failure is not kept, so the next call tries again. */
export function lazily<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make().catch((error: unknown) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}
