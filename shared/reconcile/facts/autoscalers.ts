/** Reads the NodePools, and the status of cluster-autoscaler. What is missing, or cannot be read, counts as no autoscaler. */

import { AUTOSCALER_STATUS, NODE_POOLS } from "../../api/resources.ts";
import { autoscalersOf } from "../../engine/index.ts";
import { listAll } from "../../kube/list.ts";
import { inNamespace, pathOf } from "../../kube/paths.ts";
import type { FactSources } from "./fetcher.ts";

export async function fetchAutoscalers(_: unknown, { kube, discover, facts }: FactSources): Promise<void> {
  const { namespace, name } = AUTOSCALER_STATUS;
  const [nodePools, status] = await Promise.all([
    discover(NODE_POOLS)
      .then((collection) => collection && listAll(kube, collection.path))
      .catch(() => undefined),
    kube.request<object>({ path: pathOf(inNamespace(namespace, "configmaps"), name) }).catch(() => undefined),
  ]);
  facts.pods.autoscalers = autoscalersOf(nodePools ?? [], status);
}
