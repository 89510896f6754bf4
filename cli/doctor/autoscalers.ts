/** Checks that the autoscalers know what Drover does to their Nodes. */

import { AUTOSCALER_STATUS } from "../../shared/api/resources.ts";
import { plural } from "../../shared/base/text.ts";
import { listNodes } from "../../shared/kube/nodes.ts";
import type { ReconcileContext } from "../../shared/reconcile/context.ts";
import { fleetIn } from "../fleet.ts";
import { adviseOnPools } from "../node-pools.ts";

export async function autoscalers(context: ReconcileContext): Promise<string | { warning: string }> {
  const { warnings, notes } = await adviseOnPools(await fleetIn(context, { nodes: await listNodes(context.kube) }));
  if (warnings.length + notes.length > 0) return { warning: [...warnings, ...notes].join("; ") };
  const { nodePools, clusterAutoscaler } = context.lookup.facts.pods.autoscalers ?? {};
  const seen = [
    ...(nodePools?.size ? [plural(nodePools.size, "NodePool")] : []),
    ...(clusterAutoscaler ? ["cluster-autoscaler"] : []),
  ];
  if (seen.length > 0) return `${seen.join(" and ")}, with no key of Drover's in the way`;
  return `none is seen: there is no NodePool and no ConfigMap ${AUTOSCALER_STATUS.name} that you may read`;
}
