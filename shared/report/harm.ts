/** Fetches what the engine needs to say which pods a plan would displace or remove, and whether they have room. */

import { setOrDelete } from "../api/fields.ts";
import { keyOf, nameOf } from "../api/node.ts";
import { controllerOf, type DaemonSet, isFinished, type Pod } from "../api/pod.ts";
import { mapLimited } from "../base/async.ts";
import { messageOf } from "../base/errors.ts";
import { append } from "../base/lists.ts";
import {
  type Amounts,
  addMover,
  addRequests,
  addVolumeTerms,
  covers,
  type Displacement,
  daemonSetOf,
  describeShortages,
  describeWorkload,
  type Harm,
  harmTo,
  homesAmong,
  type Movers,
  type Prospect,
  prospectOf,
  requestsOf,
  type VolumeTerms,
  type Workloads,
  whyDisplaced,
  workloadOf,
} from "../engine/index.ts";
import { listPages } from "../kube/list.ts";
import { PATHS } from "../kube/paths.ts";
import { listPodsOn } from "../kube/pods.ts";
import { CONCURRENCY, type ReconcileContext } from "../reconcile/context.ts";
import { readDisruptionBudgets } from "../reconcile/drain/pods.ts";
import { volumesFor } from "../reconcile/facts/fetcher.ts";
import type { Preview } from "../reconcile/result.ts";

/** Past this many Nodes, one list of all pods is cheaper than one for each. */
const MAX_LISTS = 50;

/** A cluster, or a snapshot of one. */
export interface PodSource {
  /** At least the pods of these Nodes, a page at a time. */
  podsOn(nodes: readonly string[]): AsyncIterable<readonly Pod[]> | Iterable<readonly Pod[]>;
  daemonSet(id: string): Promise<DaemonSet | undefined>;
  volumesFor(pods: readonly Pod[]): Promise<VolumeTerms>;
  budgetsFor(pods: readonly Pod[]): ReturnType<typeof readDisruptionBudgets>;
}

export function podsInCluster({ kube, lookup }: ReconcileContext): PodSource {
  return {
    async *podsOn(nodes) {
      if (nodes.length > MAX_LISTS) for await (const { items } of listPages<Pod>(kube, PATHS.pods)) yield items;
      else yield* await mapLimited(nodes, { limit: CONCURRENCY }, (name) => listPodsOn(kube, name));
    },
    daemonSet: lookup.daemonSet,
    volumesFor: (pods) => volumesFor(pods, lookup),
    budgetsFor: (pods) => readDisruptionBudgets(kube, pods),
  };
}

export function podsInSnapshot(workloads: Workloads): PodSource {
  const { pods, daemonSets, persistentVolumes = [], persistentVolumeClaims } = workloads;
  const byId = new Map(daemonSets?.map((daemonSet) => [keyOf(daemonSet), daemonSet]));
  const volumes = addVolumeTerms(new Map(), persistentVolumes, persistentVolumeClaims);
  return {
    podsOn: () => [pods],
    daemonSet: async (id) => byId.get(id),
    volumesFor: async () => volumes,
    budgetsFor: async () => ({ budgets: [], failures: [] }),
  };
}

export interface HarmPreview {
  /** These two are by Node. */
  harm: Map<string, Harm[]>;
  displaced: Map<string, Displacement[]>;
  /** Of a lack of room, and of each list that failed. */
  warnings: string[];
}

export async function previewHarm(source: PodSource, previews: readonly Preview[]): Promise<HarmPreview> {
  const prospects = new Map<string, Prospect>();
  for (const { node, plan } of previews) setOrDelete(prospects, nameOf(node), prospectOf(node, plan));
  const harmed: [Pod, Omit<Harm, "budgets">][] = [];
  const displaced = new Map<string, Displacement[]>();
  const movers = new Map<string, Movers>();
  const failures = new Set<string>();
  const fail = (error: unknown): undefined =>
    void failures.add(`the pods that it would displace are not all shown: ${messageOf(error)}`);

  async function judge(): Promise<void> {
    for await (const page of source.podsOn([...prospects.keys()])) {
      const pods = page.filter((pod) => prospects.has(nodeOf(pod)));
      const volumes: VolumeTerms = (await source.volumesFor(pods).catch(fail)) ?? new Map();
      for (const pod of pods) {
        const [prospect, id] = [prospects.get(nodeOf(pod)) as Prospect, daemonSetOf(pod)];
        const daemonSet = id ? await source.daemonSet(id).catch(fail) : undefined;
        const [found, why] = [harmTo(pod, prospect, daemonSet), whyDisplaced(pod, prospect, volumes, daemonSet)];
        if (found) harmed.push([pod, found]);
        if (why) append(displaced, nodeOf(pod), { pod: keyOf(pod), workload: describeWorkload(workloadOf(pod)), why });
        if (why && !id && controllerOf(pod)) addMover(movers, pod, volumes);
      }
    }
  }
  async function findShortages(): Promise<string[]> {
    if (![...movers.values()].some(({ requests }) => requests.size > 0)) return [];
    const nodes = previews.map(({ node }) => node);
    const homes = homesAmong(nodes, (node) => prospects.get(nameOf(node))?.after);
    const leaving = new Set([...displaced.values()].flat().map(({ pod }) => pod));
    const used = new Map<string, Amounts>();
    for await (const page of source.podsOn(homes.map(({ site }) => site.name))) {
      for (const pod of page)
        if (!isFinished(pod) && !leaving.has(keyOf(pod)))
          used.set(nodeOf(pod), addRequests(used.get(nodeOf(pod)) ?? new Map(), requestsOf(pod)));
    }
    return describeShortages(movers.values(), homes, used);
  }
  await judge().catch(fail);
  const shortages = (await findShortages().catch(fail)) ?? [];

  const { budgets, failures: more } = await source.budgetsFor(harmed.map(([pod]) => pod));
  const harm = new Map<string, Harm[]>();
  for (const [pod, found] of harmed)
    append(harm, nodeOf(pod), { ...found, budgets: budgets.filter((budget) => covers(budget, pod)).map(keyOf) });
  return { harm, displaced, warnings: [...shortages, ...failures, ...more] };
}

function nodeOf({ spec }: Pod): string {
  return spec?.nodeName ?? "";
}
