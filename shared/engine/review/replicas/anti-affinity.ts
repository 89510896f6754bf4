/** Under an anti-affinity to itself, a workload has one pod in each domain. A Node that lacks the key is in none. */

import type { Seats } from "./seats.ts";
import { domainsOf, sumUpTo } from "./seats.ts";

export function withAntiAffinity(seats: Seats, key: string): Seats {
  return (homes, wanted) =>
    sumUpTo(wanted, domainsOf(homes, key), ([value, sites]) => seats(sites, value === undefined ? wanted : 1));
}
