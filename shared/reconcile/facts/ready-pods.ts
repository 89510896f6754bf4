/** The Nodes on which a DaemonSet has a Ready pod. */

import { controllerOf, type DaemonSet, type Pod } from "../../api/pod.ts";
import { addReadyPod, daemonSetsById, type ReadyNodes, type ReadyPod } from "../../engine/index.ts";
import { listPages } from "../../kube/list.ts";
import { inNamespace } from "../../kube/paths.ts";
import { formatLabelSelector } from "../../kube/pods.ts";
import type { FactSources } from "./fetcher.ts";

export async function fetchReadyPods({ daemonSet: id }: { daemonSet: string }, sources: FactSources): Promise<void> {
  const daemonSet = await sources.daemonSet(id);
  if (daemonSet) sources.facts.readyPods.set(id, await listReadyPods(daemonSet, sources));
  else if (daemonSetsById({ controllers: sources.facts.pods.controllers }).has(id))
    sources.facts.readyPods.set(id, new Map());
  else sources.facts.missingDaemonSets.add(id);
}

async function listReadyPods({ metadata, spec }: DaemonSet, { kube, onlyNode }: FactSources): Promise<ReadyNodes> {
  const ready = new Map<string, ReadyPod>();
  const query = {
    labelSelector: formatLabelSelector(spec.selector),
    fieldSelector: onlyNode && `spec.nodeName=${onlyNode}`,
  };
  for await (const { items } of listPages<Pod>(kube, inNamespace(metadata.namespace ?? "", "pods"), { query })) {
    for (const pod of items) if (controllerOf(pod)?.uid === metadata.uid) addReadyPod(ready, pod);
  }
  return ready;
}
