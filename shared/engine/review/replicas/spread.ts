/**
 * Under a spread, no domain may have more than `maxSkew` pods above the emptiest. A domain counts even if the pods cannot
 * run in it, so one tainted zone caps all others.
 */

import { oncePer } from "../../../base/once.ts";
import { bySelector } from "../../fit/rules/selector.ts";
import { byTaints } from "../../fit/rules/taints.ts";
import { byTopology } from "../../fit/rules/topology.ts";
import type { Placement, Site, Spread } from "../../model/index.ts";
import type { Seats } from "./seats.ts";
import { domainsOf, sumUpTo } from "./seats.ts";

const answersFor = oncePer((_: readonly Site[]) => new Map<string, boolean>());

/** `others` gives the Nodes that are no home for good, whether by their shape or by their size. */
export function withSpread(seats: Seats, spread: Spread, placement: Placement, others: () => readonly Site[]): Seats {
  const { key, maxSkew, minDomains = 1, ignoresAffinity, honorsTaints } = spread;
  const isCounted = (site: Site): boolean =>
    !byTopology(placement, site) &&
    (!!ignoresAffinity || !bySelector(placement, site)) &&
    !(honorsTaints && byTaints(placement, site));

  return (homes, wanted) => {
    const domains = domainsOf(homes, key);
    const upTo = (cap: number): number => sumUpTo(wanted, domains.values(), (sites) => seats(sites, cap));
    const even = upTo(maxSkew);
    if (even >= wanted || domains.size < minDomains) return even;
    const [answers, question] = [answersFor(homes), JSON.stringify(spread)];
    if (!answers.has(question))
      answers.set(
        question,
        others().some((site) => !domains.has(site.labels.get(key)) && isCounted(site)),
      );
    if (answers.get(question)) return even;
    const fewest = [...domains.values()].reduce((least, sites) => seats(sites, least), wanted);
    return upTo(fewest + maxSkew);
  };
}
