import { isWorkload } from "../../engine/index.ts";
import { listPodsOn } from "../../kube/pods.ts";
import type { FactSources } from "./fetcher.ts";

/** Whether a Node runs any workload. */
export async function fetchOccupancy({ node }: { node: string }, { kube, facts }: FactSources): Promise<void> {
  const home = await kube.home();
  const pods = await listPodsOn(kube, node);
  facts.occupied.set(
    node,
    pods.some((pod) => isWorkload(pod, home)),
  );
}
