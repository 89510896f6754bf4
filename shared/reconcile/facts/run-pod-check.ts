/** Reads the fleet and the pods that its edits bear on, a page at a time, and checks the one against the other. */

import type { Node } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import { mapLimited } from "../../base/async.ts";
import { mapInSlices } from "../../base/slices.ts";
import type { Intent } from "../../engine/index.ts";
import { createPodChecker, daemonSetOf, needsHome, outlookOf, type PodCheck } from "../../engine/index.ts";
import { listPages } from "../../kube/list.ts";
import { listNodePages } from "../../kube/nodes.ts";
import { PATHS } from "../../kube/paths.ts";
import { listPodsOn } from "../../kube/pods.ts";
import type { Policy } from "../../policy/policy.ts";
import { type FactSources, volumesFor } from "./fetcher.ts";

/** Past this many Nodes, one list of all pods is cheaper than one for each. */
const MAX_LISTS = 50;
const UNFINISHED = "status.phase!=Succeeded,status.phase!=Failed";

export interface CheckScope {
  /** The fleet, if the caller has just read it. */
  nodes?: readonly Node[];
  now?: Date;
  /** A release, whose changes then count as edits. */
  intent?: Intent;
  /** Leaves out the Nodes that an earlier check covers, and counts on no edit that it holds. */
  known?: PodCheck;
  /** Reads the pods of these Nodes only. */
  only?: readonly string[];
  /** Is told of each pod that is read, and of the groups whose edits displace it. */
  onPod?(pod: Pod, displacedBy: readonly string[]): void;
}

/** `cost` is how many Nodes and pods it has read. */
export async function runPodCheck(
  sources: FactSources,
  policy: Policy,
  { nodes, now = new Date(sources.clock.now()), intent, known, only, onPod }: CheckScope = {},
): Promise<{ check: PodCheck; cost: number }> {
  const { kube, daemonSet, planFleetWith } = sources;
  const checker = createPodChecker(policy);
  let cost = 0;
  for await (const { items } of nodes ? pagesOf(nodes) : listNodePages(kube, {})) {
    const outlooks = await planFleetWith(
      (facts) => mapInSlices(items, (node) => outlookOf({ node, policy, now, facts, intent })),
      policy,
    );
    for (const outlook of outlooks) checker.addNode(outlook);
    cost += items.length;
  }

  const affected = new Set(checker.affected(known?.needsTurn).filter((name) => !only || only.includes(name)));
  async function add(read: readonly Pod[]): Promise<void> {
    cost += read.length;
    const pods = read.filter((pod) => (!pod.spec?.nodeName || affected.has(pod.spec.nodeName)) && needsHome(pod));
    const volumes = await volumesFor(pods, sources);
    for (const pod of pods) {
      const id = daemonSetOf(pod);
      const displacedBy = checker.addPod(pod, volumes, id ? await daemonSet(id) : undefined);
      onPod?.(pod, displacedBy);
    }
  }
  async function addAll(fieldSelector: string): Promise<void> {
    for await (const { items } of listPages<Pod>(kube, PATHS.pods, { query: { fieldSelector } })) await add(items);
  }
  if (affected.size > MAX_LISTS) await addAll(UNFINISHED);
  else if (affected.size > 0) {
    // These go first, so that a pod which is scheduled in between is in one list or the other.
    await addAll(`spec.nodeName=,${UNFINISHED}`);
    // The pods are added in the order of their Nodes, so that every check names the same one.
    for (const pods of await mapLimited([...affected], { limit: 8 }, (name) => listPodsOn(kube, name))) await add(pods);
  }
  return {
    check: checker.finish(
      affected,
      known?.stranded.map(({ group }) => group),
    ),
    cost,
  };
}

function* pagesOf(nodes: readonly Node[]): Iterable<{ items: Node[] }> {
  for (let start = 0; start < nodes.length; start += 250) yield { items: nodes.slice(start, start + 250) };
}
