/** Which pools an autoscaler could grow. A shortage that more Nodes would mend then holds no edit. */

import { parseQuantity } from "../../api/quantity.ts";
import { dig, digText, isObject } from "../../base/json.ts";
import type { CanGrow } from "../model/index.ts";

const NODE_POOL_LABEL = "karpenter.sh/nodepool";

/** `status` is cluster-autoscaler's ConfigMap. It lists no Nodes, so one group below its limit has to speak for all. */
export function growthOf(nodePools: readonly object[], status: object | undefined): CanGrow {
  const growing = new Set(nodePools.filter(isBelowLimits).map((pool) => digText(pool, "metadata", "name")));
  // The status is YAML since 1.30, and was text before. Both name each group's target before its limit.
  const text = digText(status, "data", "status") ?? "";
  const [targets, limits] = [/cloudProviderTarget\W+(\d+)/g, /maxSize\W+(\d+)/g].map((field) =>
    [...text.matchAll(field)].map(([, count]) => Number(count)),
  ) as [number[], number[]];
  const isScaled = !!status && (limits.length === 0 || limits.some((limit, at) => (targets[at] ?? 0) < limit));
  return ({ labels }) => {
    const pool = labels.get(NODE_POOL_LABEL);
    return pool === undefined ? isScaled : growing.has(pool);
  };
}

function isBelowLimits(pool: object): boolean {
  const limits = dig(pool, "spec", "limits");
  const isReached = ([resource, limit]: [string, unknown]): boolean =>
    (parseQuantity(dig(pool, "status", "resources", resource)) || 0) >= parseQuantity(limit);
  return dig(pool, "spec", "replicas") === undefined && !Object.entries(isObject(limits) ? limits : {}).some(isReached);
}
