/** The pods for which the scheduler has found no Node. */

import type { Pod } from "../../api/pod.ts";
import { messageOf } from "../../base/errors.ts";
import { asPendingPod, isUnschedulable, type PendingPod } from "../../engine/index.ts";
import { listPages } from "../../kube/list.ts";
import { PATHS } from "../../kube/paths.ts";
import type { FactSources } from "./fetcher.ts";

export async function fetchPendingPods(_: unknown, sources: FactSources): Promise<void> {
  sources.facts.pods.pending = await listPending(sources).catch((error) => ({ unreadable: messageOf(error) }));
}

export async function listPending(sources: FactSources): Promise<PendingPod[]> {
  const pending: PendingPod[] = [];
  const query = { fieldSelector: "spec.nodeName=,status.phase=Pending" };
  for await (const { items } of listPages<Pod>(sources.kube, PATHS.pods, { query })) {
    const pods = items.filter(isUnschedulable);
    const catalog = await sources.catalogFor(pods);
    for (const pod of pods) pending.push(asPendingPod(pod, catalog));
  }
  return pending;
}
