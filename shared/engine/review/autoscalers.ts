/** Reads what the autoscalers say of themselves. An object from a file may hold anything, so nothing here trusts a type. */

import { KARPENTER } from "../../api/keys.ts";
import type { Taint } from "../../api/node.ts";
import { parseQuantity } from "../../api/quantity.ts";
import { digest } from "../../base/digest.ts";
import { canonicalJson, dig, digList, digText, isObject } from "../../base/json.ts";
import { asText, requirementOf } from "../fit/terms.ts";
import type { Autoscalers, NodePool } from "../model/index.ts";

/** `status` is cluster-autoscaler's ConfigMap. It lists no Nodes, so one group below its limit has to speak for all. */
export function autoscalersOf(pools: readonly object[], status: object | undefined): Autoscalers {
  const nodePools = new Map(pools.map(nodePoolOf).map((pool) => [pool.name, pool]));
  // The status is YAML since 1.30, and was text before. Both name each group's target before its limit.
  const text = digText(status, "data", "status") ?? "";
  const [targets, limits] = [/cloudProviderTarget\W+(\d+)/g, /maxSize\W+(\d+)/g].map((field) =>
    [...text.matchAll(field)].map(([, count]) => Number(count)),
  ) as [number[], number[]];
  const canGrow = limits.length === 0 || limits.some((limit, at) => (targets[at] ?? 0) < limit);
  return { nodePools, clusterAutoscaler: status && { canGrow } };
}

function nodePoolOf(pool: object): NodePool {
  const [name = "", template] = [digText(pool, "metadata", "name"), dig(pool, "spec", "template")];
  const labels = dig(template, "metadata", "labels");
  const texts = Object.entries(isObject(labels) ? labels : {}).map(([key, value]) => [key, asText(value)] as const);
  const taintsAt = (field: string): Taint[] =>
    digList(template, "spec", field).map((taint) => ({
      key: asText(dig(taint, "key")),
      value: asText(dig(taint, "value")),
      effect: asText(dig(taint, "effect")),
    }));
  const isDynamic = dig(pool, "spec", "replicas") === undefined;
  const isBroken = digList(pool, "status", "conditions").some(
    (condition) => dig(condition, "type") === "Ready" && dig(condition, "status") === "False",
  );
  return {
    name,
    labels: new Map([...texts, [KARPENTER.poolLabel, name]]),
    requirements: digList(template, "spec", "requirements").map(requirementOf),
    taints: taintsAt("taints"),
    startupTaints: taintsAt("startupTaints"),
    isDynamic,
    canGrow: isDynamic && !isBroken && !dig(pool, "metadata", "deletionTimestamp") && isBelowLimits(pool),
    version: digest(canonicalJson([template ?? {}, isDynamic])),
  };
}

function isBelowLimits(pool: object): boolean {
  const limits = dig(pool, "spec", "limits");
  const isReached = ([resource, limit]: [string, unknown]): boolean =>
    (parseQuantity(dig(pool, "status", "resources", resource)) || 0) >= parseQuantity(limit);
  return !Object.entries(isObject(limits) ? limits : {}).some(isReached);
}
