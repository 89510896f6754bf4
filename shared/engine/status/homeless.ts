/** Whether a pod that a drain evicts has another Node. Drover is no scheduler, so this only warns. */

import { isReady, keyOf, type Node } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import type { Catalog } from "../fit/catalog.ts";
import { findLastMisfit, siteOfNode } from "../fit/fit.ts";
import { placementOf } from "../fit/placement.ts";
import { isLeavingService } from "../inspect/out-of-service.ts";
import type { Site } from "../model/index.ts";

/** The Nodes that could take a pod. */
export function homesAmong(nodes: readonly Node[]): Site[] {
  return nodes.filter((node) => isReady(node) && !isLeavingService(node)).map((node) => siteOfNode(node));
}

/** A warning, if the pod fits none of the homes. */
export function describeHomeless(pod: Pod, catalog: Catalog, homes: readonly Site[]): string | undefined {
  const why = homes.length > 0 ? findLastMisfit(placementOf(pod, catalog), homes)?.why : "no other Node is in service";
  return why && `${keyOf(pod)} has nowhere else to go: ${why}`;
}
