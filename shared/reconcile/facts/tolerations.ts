import { tolerationsAmong } from "../../engine/index.ts";
import { listPodsOn } from "../../kube/pods.ts";
import type { FactSources } from "./fetcher.ts";

/** What a Node's pods tolerate. It is read just before a NoExecute taint would land, since pods come all the time. */
export async function fetchTolerations({ node }: { node: string }, { kube, facts }: FactSources): Promise<void> {
  facts.pods.tolerations.set(node, tolerationsAmong(await listPodsOn(kube, node)));
}
