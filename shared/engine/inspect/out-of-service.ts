/** Nodes that someone is taking out of service: by a cordon, by an autoscaler's mark, or by deleting them. */

import { isRemovalTaint } from "../../api/keys.ts";
import { isCordoned, type Node } from "../../api/node.ts";
import type { NodeRecord } from "../model/index.ts";
import { isActive } from "./record/reasons.ts";

export function isLeavingService(node: Node): boolean {
  return isCordoned(node) || whyRemoved(node) !== undefined;
}

/** How the Node shows that someone is removing it, if it does. */
export function whyRemoved({ metadata, spec }: Node): string | undefined {
  if (metadata.deletionTimestamp) return "is being deleted";
  const taint = spec?.taints?.find(({ key }) => isRemovalTaint(key));
  return taint && `has the taint ${taint.key}`;
}

/** When that began, in epoch milliseconds, or `undefined` if nothing on the Node tells. */
export function leavingSince(node: Node, { cordon }: NodeRecord): number | undefined {
  const byTaints = (node.spec?.taints ?? [])
    .filter(({ key }) => isRemovalTaint(key) || key === "node.kubernetes.io/unschedulable")
    // cluster-autoscaler puts the time in the taint's value, in seconds.
    .map(({ timeAdded = "", value }) => Date.parse(timeAdded) || Number(value) * 1000);
  const times = [
    node.metadata.deletionTimestamp ?? "",
    ...(cordon?.reasons.filter(isActive) ?? []).map(({ since }) => since),
  ];
  const known = [...byTaints, ...times.map(Date.parse)].filter((time) => time > 0);
  return known.length > 0 ? Math.min(...known) : undefined;
}

export function isScalingDown({ spec }: Node): boolean {
  return !!spec?.taints?.some(({ key }) => key === "ToBeDeletedByClusterAutoscaler");
}
