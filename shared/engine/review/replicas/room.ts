/** Whether the pods that have to move find room beside those that stay. A placeholder takes none, and needs none. */

import { append } from "../../../base/lists.ts";
import { oncePer } from "../../../base/once.ts";
import { plural } from "../../../base/text.ts";
import { findShapeMisfit } from "../../fit/fit.ts";
import { formatAmount, isLess, TOLERANCE } from "../../fit/requests.ts";
import type { StockedTie } from "../../fit/stock.ts";
import { stockOn } from "../../fit/stock.ts";
import type { Demand, Dependents, Placement, Site } from "../../model/index.ts";
import { successorOf } from "../demands.ts";
import type { Seats } from "./seats.ts";
import { sumUpTo } from "./seats.ts";

/** The resource that every pod takes one of. */
const PODS = "pods";

/** A Node, once the pods that no longer fit it have been made again. Each list has an entry for each pod. */
interface Load {
  staying: Demand[];
  leaving: Demand[];
  /** It is absent if the Node's size is not known. */
  free?: Map<string, number>;
}

export type Loads = (site: Site) => Load;

export const loadsOf: (dependents: Dependents) => Loads = oncePer((dependents) => {
  const nextOf = oncePer((demand: Demand) => successorOf(demand, dependents));
  return oncePer((site: Site): Load => {
    const load: Load = { staying: [], leaving: [], free: site.allocatable && new Map(site.allocatable) };
    for (const demand of dependents.on(site.name) ?? []) {
      if (demand.isPlaceholder) continue;
      const { placement, fixedTo } = nextOf(demand);
      const stays = fixedTo || !findShapeMisfit(placement, site);
      load[stays ? "staying" : "leaving"].push(demand);
      for (const [resource, amount] of stays ? takenBy(demand.placement) : []) {
        const free = load.free?.get(resource);
        if (free !== undefined) load.free?.set(resource, Math.max(0, free - amount));
      }
    }
    return load;
  });
});

const takenBy = oncePer(({ requests = [] }: Placement): [string, number][] => [...requests, [PODS, 1]]);

/** A home is large enough for the pod, so a resource that it does not list is one that it need not have. */
function freeOn({ free }: Load, resource: string): number {
  return free?.get(resource) ?? Infinity;
}

/** `own` are the workload's pods as they run. Each that stays keeps its seat. */
export function byRoom(placement: Placement, own: ReadonlySet<Demand>, loads: Loads): Seats {
  return (homes, wanted) =>
    sumUpTo(wanted, homes, (site) => {
      const load = loads(site);
      const more = takenBy(placement).map(([resource, amount]) => (freeOn(load, resource) + TOLERANCE) / amount);
      const stocks = placement.ties.map((tie) => stockOn(site, tie));
      return load.staying.filter((demand) => own.has(demand)).length + Math.floor(Math.min(...more, ...stocks));
    });
}

export function describeRoom({ ties }: Placement, homes: readonly Site[]): string {
  const stocked = new Set(ties.flatMap(({ code, stock }: StockedTie) => (stock ? `${code}s` : [])));
  const counting = stocked.size > 0 ? `, counting free ${[...stocked].join(" and ")},` : "";
  return `the room on the ${plural(homes.length, "Node")} that would fit${counting}`;
}

/** Pods of one kind that have to move. */
export interface Movers {
  placement: Placement;
  pods: number;
  homes: readonly Site[];
}

export interface Crowd<T extends Movers> {
  rivals: T[];
  homes: readonly Site[];
  why: string;
}

/** Adds up what the movers ask, first among those that have the same homes, and then among all. */
export function findCrowds<T extends Movers>(movers: readonly T[], loads: Loads): Crowd<T>[] {
  const namesOf = oncePer((homes: readonly Site[]) => homes.map(({ name }) => name).join());
  const byHomes = new Map<string, T[]>();
  for (const one of movers) if (one.homes.length > 0) append(byHomes, namesOf(one.homes), one);

  function check(all: T[]): Crowd<T> | [] {
    const homes = [...new Set([...new Set(all.map((one) => one.homes))].flat())];
    const wanted = new Map<string, number>();
    for (const { placement, pods } of all)
      for (const [resource, amount] of takenBy(placement))
        wanted.set(resource, (wanted.get(resource) ?? 0) + amount * pods);
    for (const [resource, amount] of wanted) {
      const free = sumUpTo(amount, homes, (site) => freeOn(loads(site), resource));
      if (!isLess(free, amount)) continue;
      const rivals = all.filter(({ placement }) => takenBy(placement).some(([name]) => name === resource));
      const pods = rivals.reduce((sum, one) => sum + one.pods, 0);
      const left = `${formatAmount(resource, free)} is free on the ${plural(homes.length, "Node")} that would fit`;
      return {
        rivals,
        homes,
        why: `${plural(pods, "displaced pod")} request ${formatAmount(resource, amount)}, and ${left}`,
      };
    }
    return [];
  }
  const apart = [...byHomes.values()].flatMap(check);
  return apart.length > 0 || byHomes.size < 2 ? apart : [check([...byHomes.values()].flat())].flat();
}
