/** The shortages of all workloads under one change. */

import { append } from "../../../base/lists.ts";
import { oncePer } from "../../../base/once.ts";
import type { Demand, Dependent, Dependents, Homes, Move, Placement } from "../../model/index.ts";
import { findLostHome, withListedDevices } from "../compare.ts";
import { successorOf } from "../demands.ts";
import { shapeKeyOf } from "../search.ts";
import { byRoom, findCrowds, loadsOf } from "./room.ts";
import type { Shortage } from "./shortage.ts";
import { findShortage, sitesAfter } from "./shortage.ts";

/** The pods of a workload that ask the same when they are made again. */
interface Kind {
  next: Demand;
  running: Set<Demand>;
  placed: number;
  /** It has all of a workload's pods, whose volumes differ, for what keeps them apart. */
  isWhole?: boolean;
}

/** A template makes all pods alike. Without one, a controller's pods may have several roles, which are counted apart. */
function rolesOf({ template, demands }: Dependent): Demand[][] {
  if (template) return [demands];
  const byPeers = new Map<string | undefined, Demand[]>();
  for (const demand of demands) append(byPeers, demand.peers, demand);
  return [...byPeers.values()];
}

function kindsOf({ kind, template }: Dependent, demands: readonly Demand[], dependents: Dependents): Kind[] {
  const byAsks = new Map<string, Demand[]>();
  const counted =
    kind === "DaemonSet" || template?.fixedTo ? [] : demands.filter((one) => !one.fixedTo && !one.isPlaceholder);
  const nextOf = oncePer((demand: Demand) => successorOf(demand, dependents));
  for (const demand of counted) {
    const { placement } = nextOf(demand);
    append(byAsks, shapeKeyOf(placement) + String(placement.requests), demand);
  }
  // A Job may have any number of pods in its queue, and a rollout has more pods than its workload wants.
  const most = kind === "Job" ? 1 : (template?.replicas ?? Infinity);
  function kindOf(running: Demand[], change?: (placement: Placement) => Placement): Kind {
    const next = nextOf(running[0] as Demand);
    const placed = Math.min(
      most,
      running.reduce((sum, demand) => sum + demand.placed, 0),
    );
    return { next: change ? { ...next, placement: change(next.placement) } : next, running: new Set(running), placed };
  }
  if (byAsks.size < 2) return [...byAsks.values()].map((running) => kindOf(running));
  const unspread = (one: Placement): Placement => ({ ...one, apart: one.apart && { ...one.apart, spreads: [] } });
  const whole = { ...kindOf(counted, (placement) => ({ ...placement, ties: [] })), isWhole: true };
  return [...[...byAsks.values()].map((running) => kindOf(running, unspread)), ...(template ? [whole] : [])];
}

const kindsIn = oncePer((dependents: Dependents) => {
  const all = [...dependents.all()].flatMap((dependent) =>
    rolesOf(dependent).flatMap((demands) => kindsOf(dependent, demands, dependents)),
  );
  const parts = all.filter(({ isWhole }) => !isWhole);
  return { all, of: new Map(parts.flatMap((kind) => [...kind.running].map((demand) => [demand, kind] as const))) };
});

export type WorkloadShortage<M extends Move> = Shortage<M> & { demand: Demand };

/** `isJudged` leaves out the workloads that are stranded altogether, or that someone has let go. */
export function* findShortages<M extends Move>(
  homes: Homes<M>,
  dependents: Dependents,
  isJudged: (demand: Demand) => boolean,
): Generator<WorkloadShortage<M> | undefined> {
  const [kinds, loads] = [kindsIn(dependents), loadsOf(dependents)];
  const displaced = new Set<Kind | undefined>();
  for (const { standing, before, after } of homes.changed) {
    const leaving = standing === "working" || standing === "resting" ? loads(after).leaving : [];
    for (const demand of leaving) if (!loads(before).leaving.includes(demand)) displaced.add(kinds.of.get(demand));
  }
  const short = new Set<Dependent>();
  for (const [index, kind] of kinds.all.entries()) {
    if (index % 64 === 0) yield;
    const { next, running, placed: wanted } = kind;
    if (wanted === 0 || !(next.placement.apart || displaced.has(kind)) || short.has(next.dependent) || !isJudged(next))
      continue;
    const demand = withListedDevices(next, homes);
    const { placement } = demand;
    const shortage = findShortage({ placement, wanted, room: byRoom(placement, running, loads) }, homes);
    if (shortage) short.add(next.dependent);
    if (shortage) yield { ...shortage, demand };
  }
  if (![...displaced].some((kind) => kind && !short.has(kind.next.dependent) && isJudged(kind.next))) return;

  // The pods that an earlier edit has displaced still run where they are, and will need room too.
  const counts = { leaving: new Map<Kind, number>(), staying: new Map<Kind, number>() };
  for (const { standing, after } of homes.all()) {
    if (standing !== "working" && standing !== "resting") continue;
    for (const fate of ["leaving", "staying"] as const) {
      for (const demand of loads(after)[fate]) {
        const kind = kinds.of.get(demand);
        if (kind) counts[fate].set(kind, (counts[fate].get(kind) ?? 0) + 1);
      }
    }
  }
  const movers = [...counts.leaving].flatMap(([kind, leaving]) => {
    const pods = Math.min(leaving, kind.placed - (counts.staying.get(kind) ?? 0));
    if (pods <= 0) return [];
    const demand = withListedDevices(kind.next, homes);
    return {
      kind,
      demand,
      pods,
      placement: demand.placement,
      homes: sitesAfter(homes.workingAfter.all(demand.placement)),
    };
  });
  for (const crowd of findCrowds(movers, loads)) {
    for (const { kind, demand, homes: own } of crowd.rivals) {
      if (!displaced.has(kind) || short.has(demand.dependent) || !isJudged(demand)) continue;
      short.add(demand.dependent);
      const { move, misfit } = findLostHome(demand, homes) ?? {};
      yield {
        demand,
        move,
        misfit: { code: "room", taint: misfit?.taint, why: crowd.why },
        pods: kind.placed,
        homes: own.length,
        endsWith: (canGrow) => crowd.homes.some(canGrow),
      };
    }
  }
}
