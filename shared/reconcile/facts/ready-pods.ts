/** The Nodes on which a DaemonSet has a Ready pod. */

import { isReady } from "../../api/node.ts";
import { controllerOf, type DaemonSet, type Pod } from "../../api/pod.ts";
import { asReadyPod, type ReadyNodes, type ReadyPod } from "../../engine/index.ts";
import { listPages } from "../../kube/list.ts";
import { inNamespace } from "../../kube/paths.ts";
import { formatLabelSelector } from "../../kube/pods.ts";
import type { FactSources } from "./fetcher.ts";

export async function fetchReadyPods({ daemonSet: id }: { daemonSet: string }, sources: FactSources): Promise<void> {
  const daemonSet = await sources.daemonSet(id);
  sources.facts.readyPods.set(id, daemonSet ? await listReadyPods(daemonSet, sources) : new Map());
}

async function listReadyPods({ metadata, spec }: DaemonSet, { kube, onlyNode }: FactSources): Promise<ReadyNodes> {
  const ready = new Map<string, ReadyPod>();
  const query = {
    labelSelector: formatLabelSelector(spec.selector),
    fieldSelector: onlyNode && `spec.nodeName=${onlyNode}`,
  };
  for await (const { items } of listPages<Pod>(kube, inNamespace(metadata.namespace ?? "", "pods"), { query })) {
    for (const pod of items) {
      const on = pod.spec?.nodeName;
      if (!on || controllerOf(pod)?.uid !== metadata.uid || !isReady(pod) || pod.metadata.deletionTimestamp) continue;
      const found = asReadyPod(pod);
      if ((ready.get(on)?.readyAt ?? -1) < (found.readyAt ?? 0)) ready.set(on, found);
    }
  }
  return ready;
}
