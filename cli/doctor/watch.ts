/** Checks that a replica of `serve` is watching, by what it notes on its Lease. */

import { roughDuration } from "../../shared/api/syntax.ts";
import type { ReconcileContext } from "../../shared/reconcile/context.ts";
import { faultIn, LEASE_SECONDS, readLease } from "../../shared/store/lease.ts";

/** Another replica takes over within twice the Lease's time, and its clock may be 40 s off. */
const STALE_MS = (2 * LEASE_SECONDS + 40) * 1000;

export async function watch({ kube }: ReconcileContext): Promise<string | { warning: string }> {
  const lease = await readLease(kube);
  const { holderIdentity: holder, renewTime = "" } = lease?.spec ?? {};
  if (!lease || !holder)
    return 'no "drover serve" watches the cluster\'s groups, so a change waits for a sweep or an event';
  const [replica, age] = [holder.replace(/_[^_]*$/, ""), Date.now() + kube.clockOffset() - Date.parse(renewTime)];
  if (age > STALE_MS)
    return {
      warning: `it is down: ${replica} was last heard of ${roughDuration(age)} ago, so a change waits for a sweep; check Drover's pods`,
    };
  const fault = faultIn(lease);
  return fault ? { warning: `it is down, so a change waits for a sweep: ${fault}` } : `${replica} sweeps and watches`;
}
