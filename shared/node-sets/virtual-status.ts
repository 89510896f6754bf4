/** The status that a kubelet would report, for a Node that has none. */

import { type Condition, type Node, nameOf } from "../api/node.ts";
import { parseQuantity } from "../api/quantity.ts";
import { timestamp } from "../base/text.ts";
import type { KubeClient } from "../kube/client.ts";
import { PATHS, pathOf } from "../kube/paths.ts";

const PRESSURES = ["MemoryPressure", "DiskPressure", "PIDPressure"];

export function healthyConditions(now: Date): (Condition & { lastHeartbeatTime: string })[] {
  const time = timestamp(now);
  return ["Ready", ...PRESSURES].map((type) => ({
    type,
    status: type === "Ready" ? "True" : "False",
    reason: "VirtualNode",
    message: "Drover keeps this virtual Node Ready",
    lastHeartbeatTime: time,
    lastTransitionTime: time,
  }));
}

/** Conditions merge by type, so those that others report stay. */
export async function patchStatus(kube: KubeClient, node: Node, status: object): Promise<void> {
  const body = { metadata: { uid: node.metadata.uid }, status };
  await kube.request({
    method: "PATCH",
    path: pathOf(PATHS.nodes, nameOf(node), "status"),
    body,
    as: "strategicPatch",
  });
}

export function hasCapacity(node: Node, wanted: Record<string, string>): boolean {
  const { capacity = {}, allocatable = {} } = node.status ?? {};
  // The API server respells quantities: 100000 comes back as 100k.
  const agrees = (stored: Record<string, string | number>): boolean =>
    Object.keys(stored).length === Object.keys(wanted).length &&
    Object.entries(wanted).every(
      ([name, amount]) => Math.abs(parseQuantity(amount) - parseQuantity(stored[name])) < 0.001,
    );
  return agrees(capacity) && agrees(allocatable);
}

export async function setCapacity(kube: KubeClient, node: Node, wanted: Record<string, string>): Promise<void> {
  const replacement = { $patch: "replace", ...wanted };
  await patchStatus(kube, node, { capacity: replacement, allocatable: replacement });
}
