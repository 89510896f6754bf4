/** The API server's clock. A time that a person's machine stores is judged later by functions that run by that one. */

import { type Clock, SYSTEM_CLOCK } from "../base/clock.ts";
import { ignoreStatus } from "./api-error.ts";
import type { KubeClient } from "./client.ts";

/** The server tells its time in whole seconds, and its answer takes a while. */
const UNCERTAINTY_MS = 3000;

/** How far the API server's clock is ahead of this machine's. It is 0 if they agree as closely as can be told. */
export async function readClockOffset(kube: KubeClient): Promise<number> {
  await ignoreStatus([403, 404], kube.request({ path: "/version" }));
  return Math.abs(kube.clockOffset()) > UNCERTAINTY_MS ? kube.clockOffset() : 0;
}

export async function readClusterClock(kube: KubeClient): Promise<Clock> {
  const offset = await readClockOffset(kube);
  return { ...SYSTEM_CLOCK, now: () => SYSTEM_CLOCK.now() + offset };
}
