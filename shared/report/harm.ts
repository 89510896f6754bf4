/** Fetches what the engine needs to say which pods a plan would displace or remove, and which DaemonSets it would start. */

import { setOrDelete } from "../api/fields.ts";
import { keyOf, nameOf } from "../api/node.ts";
import type { Pod } from "../api/pod.ts";
import { mapLimited } from "../base/async.ts";
import { messageOf } from "../base/errors.ts";
import { append } from "../base/lists.ts";
import { plural, sample } from "../base/text.ts";
import type { Demand, DependentsReader, Displacement, Harm, PodFacts, Prospect, Workloads } from "../engine/index.ts";
import { catalogOf, covers, describeWorkload, findStarts, harmTo, prospectOf, whyDisplaced } from "../engine/index.ts";
import { listPages } from "../kube/list.ts";
import { PATHS } from "../kube/paths.ts";
import { listPodsOn } from "../kube/pods.ts";
import { CONCURRENCY, type ReconcileContext } from "../reconcile/context.ts";
import { readDisruptionBudgets } from "../reconcile/drain/pods.ts";
import type { CatalogReader } from "../reconcile/facts/catalog.ts";
import { fetchControllers } from "../reconcile/facts/dependents.ts";
import type { Preview } from "../reconcile/result.ts";

/** Past this many Nodes, one list of all pods is cheaper than one for each. */
const MAX_LISTS = 50;

/** A cluster, or a snapshot of one. */
export interface PodSource {
  /** At least the pods of these Nodes, a page at a time. */
  podsOn(nodes: readonly string[]): AsyncIterable<readonly Pod[]> | Iterable<readonly Pod[]>;
  /** With every controller. */
  dependents(): Promise<DependentsReader>;
  catalogFor: CatalogReader;
  budgetsFor(pods: readonly Pod[]): ReturnType<typeof readDisruptionBudgets>;
}

export function podsInCluster({ kube, lookup }: ReconcileContext): PodSource {
  return {
    async *podsOn(nodes) {
      if (nodes.length > MAX_LISTS) for await (const { items } of listPages<Pod>(kube, PATHS.pods)) yield items;
      else yield* await mapLimited(nodes, { limit: CONCURRENCY }, (name) => listPodsOn(kube, name));
    },
    dependents: () => fetchControllers({}, lookup).then(() => lookup.facts.pods.dependents),
    catalogFor: lookup.catalogFor,
    budgetsFor: (pods) => readDisruptionBudgets(kube, pods),
  };
}

export function podsInSnapshot(workloads: Workloads, facts: PodFacts): PodSource {
  const catalog = catalogOf(workloads);
  return {
    podsOn: () => [workloads.pods],
    dependents: async () => facts.dependents as DependentsReader,
    catalogFor: async () => catalog,
    budgetsFor: async () => ({ budgets: [], failures: [] }),
  };
}

export interface HarmPreview {
  /** These two are by Node. */
  harm: Map<string, Harm[]>;
  displaced: Map<string, Displacement[]>;
  /** Of each list that failed. */
  warnings: string[];
  /** Of each DaemonSet that gains Nodes. */
  notes: string[];
}

export async function previewHarm(source: PodSource, previews: readonly Preview[]): Promise<HarmPreview> {
  const prospects = new Map<string, Prospect>();
  for (const { node, plan } of previews) setOrDelete(prospects, nameOf(node), prospectOf(node, plan));
  const preview: HarmPreview = { harm: new Map(), displaced: new Map(), warnings: [], notes: [] };
  if (prospects.size === 0) return preview;
  const dependents = await source.dependents();
  for (const [id, nodes] of findStarts([...prospects.values()], dependents))
    preview.notes.push(`the ${id} starts on ${plural(nodes.length, "Node")} (${sample(nodes, nodes.length)})`);

  const harmed: [Pod, Omit<Harm, "budgets">][] = [];
  function judge(pod: Pod, demand: Demand): void {
    const prospect = prospects.get(nodeOf(pod)) as Prospect;
    const [found, misfit] = [harmTo(pod, demand, prospect, dependents), whyDisplaced(demand, prospect, dependents)];
    const workload = describeWorkload(demand.dependent);
    if (found) harmed.push([pod, found]);
    if (misfit) append(preview.displaced, nodeOf(pod), { pod: keyOf(pod), workload, why: misfit.why });
  }
  try {
    const nodes = new Set([...prospects].flatMap(([name, { mayDisplace }]) => (mayDisplace ? name : [])));
    for await (const page of source.podsOn([...nodes])) {
      const pods = page.filter((pod) => nodes.has(nodeOf(pod)));
      const catalog = await source.catalogFor(pods);
      for (const pod of pods) {
        const demand = dependents.demandOf(pod, catalog);
        if (demand) judge(pod, demand);
      }
    }
  } catch (error) {
    preview.warnings.push(`the pods that it would displace are not all shown: ${messageOf(error)}`);
  }

  const { budgets, failures } = await source.budgetsFor(harmed.map(([pod]) => pod));
  for (const [pod, found] of harmed)
    append(preview.harm, nodeOf(pod), {
      ...found,
      budgets: budgets.filter((budget) => covers(budget, pod)).map(keyOf),
    });
  preview.warnings.push(...failures);
  return preview;
}

function nodeOf({ spec }: Pod): string {
  return spec?.nodeName ?? "";
}
