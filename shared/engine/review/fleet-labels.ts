/** The labels of a whole fleet, kept by key and with each value once. A map for each Node would take ten times the memory. */

import { digest } from "../../base/digest.ts";
import type { Site } from "../model/index.ts";

export interface FleetLabels {
  /** Returns these labels of the Node with this number, as they are kept. Later ones are kept as they differ from its first. */
  add(node: number, labels: ReadonlyMap<string, string>): Site["labels"];
}

export function createFleetLabels(): FleetLabels {
  const columns = new Map<string, (string | undefined)[]>();
  const texts = new Map<string, string>();
  const firsts: { labels: Site["labels"]; keys: readonly string[] }[] = [];
  const keyLists = new Map<string, readonly string[]>();

  function addFirst(node: number, labels: ReadonlyMap<string, string>): Site["labels"] {
    for (const [key, value] of labels) {
      const column = columns.get(key) ?? [];
      columns.set(key, column);
      if (!texts.has(value)) texts.set(value, value);
      column[node] = texts.get(value);
    }
    const keys = [...labels.keys()];
    const id = digest(keys.join());
    if (!keyLists.has(id)) keyLists.set(id, keys);
    firsts[node] = { labels: { get: (key) => columns.get(key)?.[node] }, keys: keyLists.get(id) ?? keys };
    return firsts[node].labels;
  }

  // Most Nodes differ from their first labels in the same way as many others.
  const differences = new Map<string, ReadonlyMap<string, string | undefined>>();
  return {
    add(node, labels) {
      const first = firsts[node];
      if (!first) return addFirst(node, labels);
      const entries: [string, string | undefined][] = [];
      for (const [key, value] of labels) if (first.labels.get(key) !== value) entries.push([key, value]);
      for (const key of first.keys) if (!labels.has(key)) entries.push([key, undefined]);
      if (entries.length === 0) return first.labels;
      const id = digest(JSON.stringify(entries));
      const differing = differences.get(id) ?? new Map(entries);
      differences.set(id, differing);
      return { get: (key) => (differing.has(key) ? differing.get(key) : first.labels.get(key)) };
    },
  };
}
