/** Fetches what the engine needs to sort a Node's pods, and to foresee their eviction. */

import { NAMESPACE } from "../../api/keys.ts";
import { type Node, nameOf } from "../../api/node.ts";
import { controllerOf, type DisruptionBudget, type Pod } from "../../api/pod.ts";
import { messageOf } from "../../base/errors.ts";
import {
  budgetedPods,
  type DrainPreview,
  daemonSetOf,
  describeHomeless,
  type Evacuation,
  forecastDrain,
  holdsDrain,
  needsHome,
  type Site,
  type SortedPod,
  sortPods,
} from "../../engine/index.ts";
import type { KubeClient } from "../../kube/client.ts";
import { listAll } from "../../kube/list.ts";
import { inNamespace } from "../../kube/paths.ts";
import { listPodsOn } from "../../kube/pods.ts";
import { currentTime, type ReconcileContext } from "../context.ts";

export interface PodsOnNode {
  pods: SortedPod[];
  doubts: string[];
}

/** A DaemonSet that cannot be read is taken to exist, so its pods stay and the others still go. */
export async function readPodsOn(context: ReconcileContext, node: Node, order: Evacuation): Promise<PodsOnNode> {
  const pods = await listPodsOn(context.kube, nameOf(node));
  const deleted = new Set<string>();
  const doubts: string[] = [];
  for (const id of new Set(pods.flatMap((pod) => daemonSetOf(pod) ?? []))) {
    try {
      if (!(await context.lookup.daemonSet(id))) deleted.add(id);
    } catch (error) {
      doubts.push(`the drain leaves the pod of the DaemonSet ${id}, which cannot be read: ${messageOf(error)}`);
    }
  }
  // The namespace only tells which pods are Drover's own and go last, so an interruption does not wait for it.
  const home = await context.kube.home().catch((error) => {
    doubts.push(`the drain takes ${NAMESPACE} for Drover's namespace, which cannot be read: ${messageOf(error)}`);
    return NAMESPACE;
  });
  return { pods: sortPods(pods, order, { node, now: currentTime(context), deleted, home }), doubts };
}

export async function previewDrain(
  context: ReconcileContext,
  node: Node,
  order: Evacuation,
  homes?: readonly Site[],
): Promise<DrainPreview> {
  const { pods, doubts } = await readPodsOn(context, node, order).catch((error) => ({
    pods: [],
    doubts: [`the drain's pods are not shown: ${messageOf(error)}`],
  }));
  const { budgets, failures } = await readDisruptionBudgets(context.kube, budgetedPods(pods));
  const preview = forecastDrain(pods, budgets, currentTime(context));
  const homeless = homes ? await findHomeless(context, pods, homes) : [];
  return { ...preview, warnings: [...preview.warnings, ...homeless, ...doubts, ...failures] };
}

/** A pod with no controller is not made again, and so needs no Node. */
export async function findHomeless(
  { lookup }: ReconcileContext,
  sorted: readonly SortedPod[],
  homes: readonly Site[],
): Promise<string[]> {
  const pods = sorted
    .filter(holdsDrain)
    .map(({ pod }) => pod)
    .filter((pod) => needsHome(pod) && controllerOf(pod) && !daemonSetOf(pod));
  return lookup.catalogFor(pods).then(
    (catalog) => pods.flatMap((pod) => describeHomeless(pod, catalog, homes) ?? []),
    (error) => [`it is not known whether the pods have another Node: ${messageOf(error)}`],
  );
}

/** Those in the namespaces of these pods. */
export async function readDisruptionBudgets(
  kube: KubeClient,
  pods: readonly Pod[],
): Promise<{ budgets: DisruptionBudget[]; failures: string[] }> {
  const budgets: DisruptionBudget[] = [];
  const failures: string[] = [];
  for (const namespace of new Set(pods.map(({ metadata }) => metadata.namespace ?? ""))) {
    await listAll<DisruptionBudget>(kube, inNamespace(namespace, "poddisruptionbudgets")).then(
      (found) => budgets.push(...found),
      (error) => failures.push(`the PodDisruptionBudgets of ${namespace} are left out: ${messageOf(error)}`),
    );
  }
  return { budgets, failures };
}
