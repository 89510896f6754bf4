/** Finds the Nodes that a pod fits, without trying them all. */

import { append } from "../../base/lists.ts";
import { oncePer } from "../../base/once.ts";
import { findShapeMisfit } from "../fit/fit.ts";
import { bySize } from "../fit/rules/size.ts";
import type { Amounts, NodeRequirement, NodeTerms, Placement, Search, Site } from "../model/index.ts";

/** Pods that differ only in their size, or in the names of their volumes, have the same. */
export const shapeKeyOf: (placement: Placement) => string = oncePer(
  ({ selector, affinity, ties, topologyKeys, tolerations }) =>
    JSON.stringify([selector, affinity, ties.map(({ terms }) => terms), topologyKeys, tolerations]),
);

/** The items that fit by labels and taints, as far as anyone has had to look. */
interface Fitting<T> {
  found: T[];
  rest: Iterator<T>;
}

export function createSearch<T>(items: readonly T[], siteOf: (item: T) => Site): Search<T> {
  // A pod with a local volume fits one Node, and trying every Node for each such pod would take quadratic time.
  const indexes = new Map<string, Map<string | undefined, T[]>>();
  function itemsWith({ key, values, isField }: Omit<NodeRequirement, "operator">): T[] {
    const index = indexes.get(`${isField} ${key}`) ?? new Map<string | undefined, T[]>();
    if (index.size === 0)
      for (const item of items) append(index, isField ? siteOf(item).name : siteOf(item).labels.get(key), item);
    indexes.set(`${isField} ${key}`, index);
    return values.length === 1
      ? (index.get(values[0]) ?? [])
      : [...new Set(values)].flatMap((one) => index.get(one) ?? []);
  }

  function candidatesFor({ selector, affinity = [], ties }: Placement): readonly T[] {
    const soleTerm = (terms: NodeTerms): NodeRequirement[] => (terms.length === 1 ? terms.flat() : []);
    const required = [affinity, ...ties.map(({ terms }) => terms)].flatMap(soleTerm);
    return [
      ...selector.map(([key, value]) => itemsWith({ key, values: [value] })),
      ...required.filter(({ operator }) => operator === "In").map(itemsWith),
    ].reduce((fewest: readonly T[], next) => (next.length < fewest.length ? next : fewest), items);
  }

  const byShape = new Map<string, Fitting<T>>();
  function fittingOf(placement: Placement): Fitting<T> {
    const key = shapeKeyOf(placement);
    if (!byShape.has(key)) byShape.set(key, { found: [], rest: candidatesFor(placement).values() });
    return byShape.get(key) as Fitting<T>;
  }

  /** Looks on until one more item fits, and says whether one did. */
  function extend({ found, rest }: Fitting<T>, placement: Placement): boolean {
    for (let next = rest.next(); !next.done; next = rest.next())
      if (!findShapeMisfit(placement, siteOf(next.value))) return found.push(next.value) > 0;
    return false;
  }

  const sizesIn = oncePer((found: T[]) => [
    ...new Set(found.map((item): Amounts | undefined => siteOf(item).allocatable)),
  ]);

  return {
    find(placement, test) {
      const fitting = fittingOf(placement);
      for (let at = 0; at < fitting.found.length || extend(fitting, placement); at++) {
        const item = fitting.found[at] as T;
        if (!bySize(placement, siteOf(item)) && (test?.(item) ?? true)) return item;
      }
      return undefined;
    },
    all(placement) {
      const fitting = fittingOf(placement);
      while (extend(fitting, placement));
      const { found } = fitting;
      const isTooLarge = sizesIn(found).some((allocatable) => bySize(placement, { allocatable }));
      return isTooLarge ? found.filter((item) => !bySize(placement, siteOf(item))) : found;
    },
  };
}
