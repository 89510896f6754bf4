/** Whether a change leaves some of a workload's pods with no Node, though one pod alone would have a home. */

import { HOSTNAME_LABEL } from "../../../api/keys.ts";
import { once, oncePer } from "../../../base/once.ts";
import { findMisfit } from "../../fit/fit.ts";
import type { CanGrow, Demand, Finding, Homes, Misfit, Move, Placement, Site } from "../../model/index.ts";
import type { Loss } from "../compare.ts";
import { findLostHome, toFinding } from "../compare.ts";
import { withCaps } from "./caps.ts";
import { withHostPort } from "./host-port.ts";
import { describeRoom } from "./room.ts";
import type { Seats } from "./seats.ts";
import { withSpreads } from "./spread.ts";

/** Some pods of one workload, which all ask the same. */
export interface Replicas {
  placement: Placement;
  wanted: number;
  /** It is absent where the other pods have not been read. */
  room?: Seats;
  /** An earlier review has found these pods short. They stay so when the Nodes that the edit takes have gone. */
  isKnown?: boolean;
}

export interface Shortage<M extends Move> extends Omit<Loss<M>, "move"> {
  move?: M;
  /** How many pods had a seat before, and how many Nodes are left to them. */
  pods: number;
  homes: number;
  /** Whether an autoscaler would mend it. */
  endsWith(canGrow: CanGrow): boolean;
}

type Side = "before" | "after";

const UNLIMITED: Seats = (homes, wanted) => (homes.length > 0 ? wanted : 0);
const isReal = ({ standing }: Move): boolean => standing === "working" || standing === "resting";

export const sitesAfter: (moves: readonly Move[]) => Site[] = oncePer((moves) => moves.map(({ after }) => after));

/** Each rule that limits the pods, with those before it. The last has them all. */
function limitsOf(placement: Placement, base: Seats, others: () => readonly Site[]): [Misfit, Seats][] {
  const { hostPort, antiAffinity = [], spreads = [] } = placement.apart ?? {};
  const seats = hostPort ? withHostPort(base) : base;
  const limits: [Misfit, Seats][] = hostPort ? [[{ code: "hostPort", why: `its host port ${hostPort}` }, seats]] : [];
  const caps = antiAffinity.map((key) => ({ key, pods: 1 }));
  for (const [index, { key }] of caps.entries())
    limits.push([
      { code: "antiAffinity", why: `its anti-affinity on ${key}` },
      withCaps(seats, caps.slice(0, index + 1)),
    ]);
  for (const [index, { key }] of spreads.entries())
    limits.push([
      { code: "spread", why: `its spread over ${key}` },
      withSpreads(seats, caps, spreads.slice(0, index + 1), placement, others),
    ]);
  return limits;
}

export function findShortage<M extends Move>(replicas: Replicas, homes: Homes<M>): Shortage<M> | undefined {
  const { placement, room = UNLIMITED, isKnown } = replicas;
  const keys = [...(placement.apart?.antiAffinity ?? []), ...(placement.apart?.spreads ?? []).map(({ key }) => key)];
  const move =
    findLostHome(replicas, homes, isReal)?.move ?? keys.map((key) => findRelabelled(homes, key)).find(Boolean);
  if (!move && !isKnown) return undefined;

  // A Node that is out of service for a time is no home, and yet no domain that will stay empty.
  const othersOn = (side: Side): (() => Site[]) =>
    once(() =>
      homes
        .all()
        .filter((one) => (isReal(one) || (isKnown && one.standing === "spare")) && findMisfit(placement, one[side]))
        .map((one) => (isReal(one) ? one[side] : named(one[side], one[side].name))),
    );
  const others = { before: othersOn("before"), after: othersOn("after") };
  const count = (sites: readonly Site[], side: Side, wanted: number): number =>
    (limitsOf(placement, room, others[side]).at(-1)?.[1] ?? room)(sites, wanted);

  const left = sitesAfter(homes.workingAfter.all(placement));
  const seats = count(left, "after", replicas.wanted);
  if (seats >= replicas.wanted) return undefined;
  const wasHome = (one: M): boolean =>
    one.standing === "working" || (isReal(one) && !!findMisfit(placement, one.after));
  const earlier = (): Site[] => homes.before.all(placement).flatMap((one) => (wasHome(one) ? one.before : []));
  const pods = isKnown ? replicas.wanted : count(earlier(), "before", replicas.wanted);
  if (seats >= pods) return undefined;

  const [limit] = limitsOf(placement, UNLIMITED, others.after).find(([, own]) => own(left, pods) < pods) ?? [];
  const { code, why } = limit ?? { code: "room", why: describeRoom(placement, left) };
  const lost = move && findMisfit(placement, move.after);
  return {
    move,
    misfit: { code, taint: lost?.taint, why: `${why} lets only ${seats} of its ${pods} pods run` },
    pods,
    homes: left.length,
    endsWith: (canGrow) =>
      count([...left, ...moreLike(left.filter(canGrow), placement, keys, pods)], "after", pods) >= pods,
  };
}

const relabelledIn = oncePer((_: Homes) => new Map<string, Move | undefined>());

/** A Node that changes its domain can cost pods a seat, even if it is no home of theirs. */
function findRelabelled<M extends Move>(homes: Homes<M>, key: string): M | undefined {
  const known = relabelledIn(homes);
  const differs = (move: M): boolean => isReal(move) && move.before.labels.get(key) !== move.after.labels.get(key);
  if (!known.has(key)) known.set(key, homes.changed.find(differs));
  return known.get(key) as M | undefined;
}

function named(site: Site, name: string): Site {
  return { ...site, name, labels: { get: (key) => (key === HOSTNAME_LABEL ? name : site.labels.get(key)) } };
}

/** As many new Nodes as there are pods, in each domain that has a Node like these. */
function moreLike(sites: readonly Site[], placement: Placement, keys: readonly string[], pods: number): Site[] {
  const domainOf = ({ labels }: Site): string => keys.map((key) => key !== HOSTNAME_LABEL && labels.get(key)).join();
  return [...new Map(sites.map((site) => [domainOf(site), site])).values()]
    .flatMap((site) => Array.from({ length: pods }, (_, index) => named(site, `${site.name} ${index}`)))
    .filter((site) => !findMisfit(placement, site));
}

export function shortFinding(
  demand: Demand,
  shortage: Shortage<Move>,
  cause: Pick<Finding, "group" | "comparison">,
): Finding {
  const { misfit, pods, homes } = shortage;
  return { ...toFinding(demand, misfit, cause), pods, homes, replicas: demand.dependent.template?.replicas };
}
