/** The Lease that says which replica of `serve` sweeps and watches. It only saves work: overlapping calls are safe. */

import type { ObjectMeta } from "../api/node.ts";
import { hasStatus, ignoreNotFound } from "../kube/api-error.ts";
import type { KubeClient } from "../kube/client.ts";
import { inNamespace, LEASE_NAME, pathOf } from "../kube/paths.ts";

export const LEASE_SECONDS = 15;
const FAULT_ANNOTATION = "drover.dev/watch-fault";

export interface Lease {
  metadata: ObjectMeta;
  spec?: { holderIdentity?: string; renewTime?: string };
}

export async function readLease(kube: KubeClient): Promise<Lease | undefined> {
  return ignoreNotFound(kube.request<Lease>({ path: pathOf(inNamespace(await kube.home(), "leases"), LEASE_NAME) }));
}

/** Why one of the holder's watches is down. */
export function faultIn({ metadata }: Lease): string | undefined {
  return metadata.annotations?.[FAULT_ANNOTATION];
}

/** A compare-and-swap: false if someone has written since `current` was read. With no `holder`, it frees the Lease. */
export async function swapLease(
  kube: KubeClient,
  current: Lease | undefined,
  { holder, fault }: { holder?: string; fault?: string },
): Promise<boolean> {
  const collection = inNamespace(await kube.home(), "leases");
  const metadata = { name: LEASE_NAME, ...current?.metadata };
  const body = {
    metadata: { ...metadata, annotations: { ...metadata.annotations, [FAULT_ANNOTATION]: fault } },
    spec: {
      holderIdentity: holder,
      leaseDurationSeconds: LEASE_SECONDS,
      renewTime: new Date().toISOString().replace("Z", "000Z"),
    },
  };
  try {
    await kube.request({
      method: current ? "PUT" : "POST",
      path: current ? pathOf(collection, LEASE_NAME) : collection,
      body,
    });
    return true;
  } catch (error) {
    if (hasStatus(error, 409)) return false;
    throw error;
  }
}
