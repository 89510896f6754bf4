/** Reads what depends on the Nodes: all of it for a review, and one Node's share of it for a turn. */

import type { Pod } from "../../api/pod.ts";
import { messageOf } from "../../base/errors.ts";
import { oncePer } from "../../base/once.ts";
import type { DependentsReader, Workload } from "../../engine/index.ts";
import { CONTROLLERS, createDependents, describeWorkload, nextPodOf } from "../../engine/index.ts";
import { listPages } from "../../kube/list.ts";
import { PATHS } from "../../kube/paths.ts";
import { listPodsOn } from "../../kube/pods.ts";
import type { FactSources, KnownFacts } from "./fetcher.ts";

/** Past this many Nodes, and a fifth of the fleet, one list of all pods is cheaper than one for each. */
const MIN_LISTS = 50;
const UNFINISHED = "status.phase!=Succeeded,status.phase!=Failed";

type KnownPods = KnownFacts["pods"];

/** By what is read: the whole, a Node's pods, or a controller. */
const readsOf = oncePer((_: KnownPods) => ({ all: new Map(), nodes: new Map(), controllers: new Map() }));

/** Each read is made once for these facts. One that fails holds the edits that depend on it, and says why. */
function readOnce(
  pods: KnownPods,
  reads: Map<string, Promise<void>>,
  key: string,
  read: () => Promise<void>,
): Promise<void> {
  if (!reads.has(key))
    reads.set(
      key,
      read().catch((error) => void Object.assign(pods, { unreadable: messageOf(error) })),
    );
  return reads.get(key) as Promise<void>;
}

export function fetchDependents(_: unknown, sources: FactSources): Promise<void> {
  const { pods } = sources.facts;
  return readOnce(pods, readsOf(pods).all, "", async () => {
    // After an edit, every event that comes before its review is stored needs the same.
    pods.dependents = await sources.kube.share("dependents", async (kube) => {
      const dependents = createDependents();
      await readControllers({ ...sources, kube }, dependents);
      for await (const { items } of listPages<Pod>(kube, PATHS.pods, {
        query: { fieldSelector: UNFINISHED },
        project: forReview,
      })) {
        const catalog = await sources.catalogFor(items);
        for (const pod of items) dependents.addPod(pod, catalog);
      }
      return Object.assign(dependents, { isWhole: true });
    });
  });
}

/** Half of a pod is its status and its managed fields. */
function forReview({ metadata, spec, status }: Pod): Pod {
  const { phase, resourceClaimStatuses } = status ?? {};
  return { metadata: { ...metadata, managedFields: undefined }, spec, status: { phase, resourceClaimStatuses } };
}

export function fetchResidents({ node }: { node: string }, sources: FactSources): Promise<void> {
  const { pods } = sources.facts;
  const { nodes } = readsOf(pods);
  if (nodes.size > Math.max(MIN_LISTS, (pods.fleet?.length ?? 0) / 5)) return fetchDependents(undefined, sources);
  const { dependents } = pods;
  return readOnce(pods, nodes, node, async () => {
    const residents = await listPodsOn(sources.kube, node);
    const catalog = await sources.catalogFor(residents);
    for (const pod of residents) dependents.addPod(pod, catalog);
    dependents.coverNode(node);
  });
}

export async function fetchControllers({ of }: { of?: Workload }, sources: FactSources): Promise<void> {
  const { pods } = sources.facts;
  const [id, { controllers }, { dependents }] = [of && describeWorkload(of), readsOf(pods), pods];
  if (dependents.hasController(id)) return;
  if (of && controllers.size > MIN_LISTS) return fetchControllers({}, sources);
  return readOnce(pods, controllers, id ?? "", async () => {
    await readControllers(sources, dependents, of);
    dependents.coverControllers(id);
  });
}

/** One controller is read by a list too, so that Drover needs no other right. */
export async function readControllers(
  sources: Pick<FactSources, "kube" | "catalogFor"> & Partial<Pick<FactSources, "facts">>,
  dependents: DependentsReader,
  only?: Workload,
): Promise<void> {
  const { kube } = sources;

  for (const [kind, { apiGroup, resource }] of Object.entries(CONTROLLERS)) {
    if (only && only.kind !== kind) continue;
    const path = `/apis/${apiGroup}/v1/${only ? `namespaces/${encodeURIComponent(only.namespace)}/` : ""}${resource}`;
    const query = only && { fieldSelector: `metadata.name=${only.name}` };
    for await (const { items } of listPages(kube, path, { query })) {
      const pods = items.flatMap((controller) => nextPodOf(kind, controller) ?? []);
      const catalog = await sources.catalogFor(pods);
      for (const controller of items) dependents.addController(kind, controller, catalog);
    }
    for (const controller of sources.facts?.pods.controllers ?? []) {
      const pod = controller.kind === kind && nextPodOf(kind, controller);
      if (pod) dependents.layOver(kind, controller, await sources.catalogFor([pod]));
    }
  }
}
