/** What the rules for replicas have in common. */

import { append } from "../../../base/lists.ts";
import { oncePer } from "../../../base/once.ts";
import type { Site } from "../../model/index.ts";

/** How many of a workload's pods these Nodes could take together. It counts no further than `wanted`. */
export type Seats = (homes: readonly Site[], wanted: number) => number;

export function sumUpTo<T>(wanted: number, items: Iterable<T>, seatsOf: (item: T) => number): number {
  let seats = 0;
  for (const item of items) {
    seats += seatsOf(item);
    if (seats >= wanted) return wanted;
  }
  return seats;
}

const partitionsOf = oncePer((_: readonly Site[]) => new Map<string, Map<string | undefined, Site[]>>());

/** The Nodes by their value of a topology key. */
export function domainsOf(homes: readonly Site[], key: string): ReadonlyMap<string | undefined, Site[]> {
  const partitions = partitionsOf(homes);
  const domains = partitions.get(key) ?? new Map<string | undefined, Site[]>();
  if (!partitions.has(key)) for (const site of homes) append(domains, site.labels.get(key), site);
  partitions.set(key, domains);
  return domains;
}
