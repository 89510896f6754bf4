/** Finds a Node that a pod fits, without trying them all. */

import { oncePer } from "../../base/once.ts";
import { findMisfit } from "../fit/fit.ts";
import type { NodeRequirement, NodeTerms, Placement, Search, Site } from "../model/index.ts";

export function createSearch<T>(items: readonly T[], siteOf: (item: T) => Site): Search<T> {
  // A pod with a local volume fits one Node, and trying every Node for each such pod would take quadratic time.
  const indexes = new Map<string, Map<string | undefined, T[]>>();
  function itemsWith({ key, values, isField }: Omit<NodeRequirement, "operator">): T[] {
    const index = indexes.get(`${isField} ${key}`) ?? new Map<string | undefined, T[]>();
    if (index.size === 0) {
      for (const item of items) {
        const value = isField ? siteOf(item).name : siteOf(item).labels.get(key);
        const alike = index.get(value) ?? [];
        index.set(value, alike);
        alike.push(item);
      }
    }
    indexes.set(`${isField} ${key}`, index);
    return values.length === 1 ? (index.get(values[0]) ?? []) : values.flatMap((value) => index.get(value) ?? []);
  }

  function search(placement: Placement, test?: (item: T) => boolean): T | undefined {
    const { selector, affinity = [], volumes } = placement;
    const soleTerm = (terms: NodeTerms): NodeRequirement[] => (terms.length === 1 ? terms.flat() : []);
    const required = [
      ...soleTerm(affinity),
      ...volumes.flatMap(({ terms }) => soleTerm(terms)).filter(({ isField }) => !isField),
    ];
    const candidates = [
      ...selector.map(([key, value]) => itemsWith({ key, values: [value] })),
      ...required.filter(({ operator }) => operator === "In").map(itemsWith),
    ].reduce((fewest: readonly T[], next) => (next.length < fewest.length ? next : fewest), items);
    return candidates.find((item) => !findMisfit(placement, siteOf(item)) && (test?.(item) ?? true));
  }

  const answers = oncePer((placement: Placement) => ({ found: search(placement) }));
  return (placement, test) => (test ? search(placement, test) : answers(placement).found);
}
