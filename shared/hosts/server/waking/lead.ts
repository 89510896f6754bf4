/** Lets one replica at a time do the work. It goes by this process's own stopwatch, so clocks that differ do not matter. */

import { hostname } from "node:os";
import { messageOf } from "../../../base/errors.ts";
import { repeat } from "../../../base/waits.ts";
import { hasStatus } from "../../../kube/api-error.ts";
import type { Runtime } from "../../../reconcile/context.ts";
import { LEASE_SECONDS, readLease, swapLease } from "../../../store/lease.ts";

const RENEW_MS = 3000;
const REQUEST_MS = 5000;

export interface Work {
  /** Resolves after `signal`, once what is under way has ended. */
  run(signal: AbortSignal): Promise<void>;
  fault(): string | undefined;
}

/** Resolves after `signal`. */
export async function workInTurn({ kube: client, log }: Runtime, work: Work, signal: AbortSignal): Promise<void> {
  const holder = `${hostname()}_${crypto.randomUUID()}`;
  let seen = { version: "", at: 0 };
  let term: { stop: AbortController; ended: Promise<void> } | undefined;
  let lastTrouble: string | undefined;

  async function isOurTurn(): Promise<boolean> {
    const kube = client.until(Date.now() + REQUEST_MS);
    const lease = await readLease(kube);
    const [version = "", current] = [lease?.metadata.resourceVersion, lease?.spec?.holderIdentity];
    if (version !== seen.version) seen = { version, at: performance.now() };
    if (current && current !== holder && performance.now() - seen.at < LEASE_SECONDS * 1000) return false;
    return (await swapLease(kube, lease, { holder, fault: work.fault() })) || current === holder;
  }

  /** Where there can be no Lease, every replica works. */
  function despite(error: unknown): boolean {
    if (messageOf(error) !== lastTrouble) log("warn", "cannot use the Lease", { error: messageOf(error) });
    lastTrouble = messageOf(error);
    return !!term || hasStatus(error, 403, 404) || performance.now() - seen.at > LEASE_SECONDS * 1000;
  }

  await repeat(RENEW_MS, signal, async () => {
    const isWorking = await isOurTurn().catch(despite);
    if (isWorking === !!term || signal.aborted) return;
    log("info", isWorking ? "this replica sweeps and watches" : "another replica sweeps and watches");
    term?.stop.abort();
    await term?.ended;
    const stop = new AbortController();
    term = isWorking ? { stop, ended: work.run(AbortSignal.any([signal, stop.signal])) } : undefined;
  });
  await term?.ended;
  // The next replica then takes over at once. Otherwise it does so when the Lease has run out.
  const kube = client.until(Date.now() + REQUEST_MS);
  const lease = term && (await readLease(kube).catch(() => undefined));
  if (lease?.spec?.holderIdentity === holder) await swapLease(kube, lease, {}).catch(() => {});
}
