/** Whether the pods that have to move would find a Node, and room on it. Drover is no scheduler, so this only warns. */

import { fieldsOf } from "../../api/fields.ts";
import { isReady, keyOf, type Node, nameOf } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import { parseQuantity } from "../../api/quantity.ts";
import { dig } from "../../base/json.ts";
import { plural, sample } from "../../base/text.ts";
import { findMisfit, siteOf } from "../fit/fit.ts";
import { placementOf, type VolumeTerms } from "../fit/placement.ts";
import { describeWorkload, workloadOf } from "../fit/pods.ts";
import { requestsOf } from "../fit/requests.ts";
import { isLeavingService } from "../inspect/out-of-service.ts";
import type { Placement, Site } from "../model/index.ts";

/** A Node that could take a pod. */
export interface Home {
  node: Node;
  site: Site;
}

/** By resource. */
export type Amounts = Map<string, number>;

/** Pods that have to move, and that can go to the same Nodes. */
export interface Movers {
  placement: Placement;
  pods: number;
  workloads: Set<string>;
  requests: Amounts;
}

/** `after` gives the Node as it will be, if that differs. */
export function homesAmong(nodes: readonly Node[], after?: (node: Node) => Site | undefined): Home[] {
  return nodes
    .filter((node) => isReady(node) && !isLeavingService(node))
    .map((node) => ({ node, site: after?.(node) ?? siteOf(nameOf(node), fieldsOf(node)) }));
}

/** A warning, if the pod fits none of the homes. */
export function describeHomeless(pod: Pod, volumes: VolumeTerms, homes: readonly Home[]): string | undefined {
  const placement = placementOf(pod, volumes);
  if (homes.some(({ site }) => !findMisfit(placement, site))) return undefined;
  const why = homes[0] ? findMisfit(placement, homes[0].site)?.why : "no other Node is in service";
  return `${keyOf(pod)} has nowhere else to go: ${why}`;
}

export function addRequests(sum: Amounts, requests: ReadonlyMap<string, number>): Amounts {
  for (const [name, amount] of requests) sum.set(name, (sum.get(name) ?? 0) + amount);
  return sum;
}

export function addMover(movers: Map<string, Movers>, pod: Pod, volumes: VolumeTerms): void {
  const placement = placementOf(pod, volumes);
  const key = JSON.stringify(placement);
  const alike = movers.get(key) ?? { placement, pods: 0, workloads: new Set(), requests: new Map() };
  movers.set(key, alike);
  alike.pods++;
  alike.workloads.add(describeWorkload(workloadOf(pod)));
  addRequests(alike.requests, requestsOf(pod));
}

/** `used` is what the pods that stay request, by Node. Pods that fit no Node at all are stranded, and are left out. */
export function describeShortages(
  movers: Iterable<Movers>,
  homes: readonly Home[],
  used: ReadonlyMap<string, Amounts>,
): string[] {
  const byHomes = new Map<string, (Movers & { homes: Home[] })[]>();
  for (const alike of movers) {
    const fitting = homes.filter(({ site }) => !findMisfit(alike.placement, site));
    const key = fitting.map(({ site }) => site.name).join();
    if (key) byHomes.set(key, [...(byHomes.get(key) ?? []), { ...alike, homes: fitting }]);
  }
  const describe = (rivals: (Movers & { homes: Home[] })[]): string[] => {
    const shared = [...new Set(rivals.flatMap((alike) => alike.homes))];
    const wanted = rivals.reduce((sum, { requests }) => addRequests(sum, requests), new Map() as Amounts);
    const pods = rivals.reduce((sum, alike) => sum + alike.pods, 0);
    const workloads = new Set(rivals.flatMap((alike) => [...alike.workloads]));
    return [...wanted].flatMap(([resource, amount]) => {
      const free = shared.reduce((sum, home) => sum + freeOn(home, resource, used), 0);
      // Sums of millicores are not exact.
      if (amount <= free + 1e-6) return [];
      return `there may be no room for ${plural(pods, "displaced pod")} (${sample(workloads, workloads.size)}): ${formatAmount(amount, resource)} ${resource} requested, and ${formatAmount(free, resource)} free on the ${plural(shared.length, "Node")} that would fit; add Nodes first`;
    });
  };
  const apart = [...byHomes.values()].flatMap(describe);
  return apart.length > 0 || byHomes.size < 2 ? apart : describe([...byHomes.values()].flat());
}

/** A Node that reports nothing is given the benefit. */
function freeOn({ node }: Home, resource: string, used: ReadonlyMap<string, Amounts>): number {
  const { allocatable } = node.status ?? {};
  if (!allocatable) return Infinity;
  return Math.max(0, (parseQuantity(dig(allocatable, resource)) || 0) - (used.get(nameOf(node))?.get(resource) ?? 0));
}

function formatAmount(amount: number, resource: string): string {
  const isBytes = /^(memory|ephemeral-storage|hugepages-)/.test(resource);
  return isBytes ? `${Math.round(amount / 2 ** 20)}Mi` : String(Number(amount.toFixed(3)));
}
