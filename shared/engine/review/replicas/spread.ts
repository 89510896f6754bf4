/**
 * Under a spread, no domain may have more than `maxSkew` pods above the emptiest. A domain counts even if the pods cannot
 * run in it, so one tainted zone caps all others.
 */

import { oncePer } from "../../../base/once.ts";
import { bySelector } from "../../fit/rules/selector.ts";
import { byTaints } from "../../fit/rules/taints.ts";
import { byTopology } from "../../fit/rules/topology.ts";
import type { Placement, Site, Spread } from "../../model/index.ts";
import type { Cap } from "./caps.ts";
import { withCaps } from "./caps.ts";
import type { Seats } from "./seats.ts";
import { domainsOf } from "./seats.ts";

const answersFor = oncePer((_: readonly Site[]) => new Map<string, boolean>());

/** `others` gives the Nodes that are no home for good, whether by their shape or by their size. */
type Others = () => readonly Site[];

/** Whether the emptiest domain has no pod, however many are placed. */
function staysEmpty(spread: Spread, placement: Placement, homes: readonly Site[], others: Others): boolean {
  const { key, minDomains = 1, ignoresAffinity, honorsTaints } = spread;
  const domains = domainsOf(homes, key);
  if (domains.size < minDomains) return true;
  const isEmptyDomain = (site: Site): boolean =>
    !domains.has(site.labels.get(key)) &&
    !byTopology(placement, site) &&
    (!!ignoresAffinity || !bySelector(placement, site)) &&
    !(honorsTaints && byTaints(placement, site));
  const [answers, question] = [answersFor(homes), JSON.stringify(spread)];
  if (!answers.has(question)) answers.set(question, others().some(isEmptyDomain));
  return answers.get(question) as boolean;
}

/** The highest number up to `most` that passes the test, given that `least` does. */
function highest(least: number, most: number, passes: (value: number) => boolean): number {
  if (least >= most) return least;
  const middle = Math.ceil((least + most) / 2);
  return passes(middle) ? highest(middle, most, passes) : highest(least, middle - 1, passes);
}

/**
 * Each spread begins as a cap of `maxSkew`, which rises as its emptiest domain fills. One spread's cap can keep another's
 * domain from filling, so they are raised in turns until none moves.
 */
export function withSpreads(
  seats: Seats,
  fixed: readonly Cap[],
  spreads: readonly Spread[],
  placement: Placement,
  others: Others,
): Seats {
  return (homes, wanted) => {
    const caps = spreads.map((spread) => ({ spread, key: spread.key, pods: spread.maxSkew }));
    const count = (most: number, ...more: Cap[]): number => withCaps(seats, [...fixed, ...caps, ...more])(homes, most);
    function raise(cap: (typeof caps)[number]): boolean {
      const { spread, key, pods: earlier } = cap;
      if (staysEmpty(spread, placement, homes, others)) return false;
      const { size } = domainsOf(homes, key);
      const fills = (pods: number): boolean => count(size * pods, { key, pods }) === size * pods;
      // A cap must not keep its own domains from filling.
      cap.pods = Infinity;
      cap.pods = highest(earlier - spread.maxSkew, Math.floor(wanted / size), fills) + spread.maxSkew;
      return cap.pods > earlier;
    }
    for (;;) {
      const placed = count(wanted);
      if (placed >= wanted || !caps.some(raise)) return placed;
    }
  };
}
