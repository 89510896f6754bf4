/** The `daemonSets` clause. */

import { conditionOf, isReady, type Node, nameOf } from "../../../api/node.ts";
import type { Pod } from "../../../api/pod.ts";
import type { Predicate } from "../../../policy/schema/predicate.ts";
import type { ReadyPod, Verdict } from "../../model/index.ts";
import { allOf, no, unknown, YES } from "../verdict.ts";
import type { Evidence } from "./evidence.ts";

/** A new kubelet has corrected the status of the pods that it inherits well within this. */
const TAKE_OVER_MS = 30_000;

export function daemonSets({ daemonSets = [] }: Predicate, { node, facts, now }: Evidence): Verdict {
  return allOf(daemonSets, (id) => {
    // A DaemonSet that is renamed or misspelt has no Ready pod anywhere, which must not pass for every Node's fault.
    if (facts.missingDaemonSets?.has(id)) return unknown(`daemonSets: the DaemonSet ${id} does not exist`);
    const nodes = facts.readyPods?.get(id);
    if (!nodes)
      return unknown(`daemonSets: the pods of ${id} were not looked up`, { kind: "readyPods", daemonSet: id });
    const runs = nodes.has(nameOf(node)) && runsOnMachine(nodes.get?.(nameOf(node)) ?? {}, node, now);
    if (runs === undefined) return unknown(`daemonSets: the pod of ${id} is older than the Node, and may be stale`);
    return runs ? YES : no(`daemonSets wants a Ready pod of ${id} on the Node`);
  });
}

function asReadyPod(pod: Pod): ReadyPod {
  const times = [pod.metadata.creationTimestamp, conditionOf(pod, "Ready")?.lastTransitionTime];
  return { readyAt: Math.max(...times.map((time) => Date.parse(time ?? "") || 0)), hostIP: pod.status?.hostIP };
}

/**
 * A pod's object outlives its Node, with its last status, and a new machine of the same name must not pass on that.
 * The answer is `undefined` while only time will tell, since the new machine may have the old one's address too.
 */
function runsOnMachine({ readyAt = Infinity, hostIP }: ReadyPod, node: Node, now: Date): boolean | undefined {
  const createdAt = Date.parse(node.metadata.creationTimestamp ?? "");
  if (!(readyAt <= createdAt)) return true;
  const addresses = node.status?.addresses ?? [];
  if (hostIP && addresses.length > 0 && !addresses.some(({ address }) => address === hostIP)) return false;
  return readyAt === createdAt || now.getTime() - createdAt >= TAKE_OVER_MS ? true : undefined;
}

/** Notes the pod under its Node if it is Ready. Of two on one Node, the later counts. */
export function addReadyPod(ready: Map<string, ReadyPod>, pod: Pod): void {
  const node = pod.spec?.nodeName;
  if (!node || !isReady(pod) || pod.metadata.deletionTimestamp) return;
  const found = asReadyPod(pod);
  if ((ready.get(node)?.readyAt ?? -1) < (found.readyAt ?? 0)) ready.set(node, found);
}
