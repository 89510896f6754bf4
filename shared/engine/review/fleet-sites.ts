/** The sites of a whole fleet. Labels are kept by key and with each value once, in a tenth of the memory of a map for each Node. */

import type { NodeFields } from "../../api/fields.ts";
import type { Node } from "../../api/node.ts";
import { nameOf } from "../../api/node.ts";
import { digest } from "../../base/digest.ts";
import { siteOf } from "../fit/fit.ts";
import { allocatableOf } from "../fit/requests.ts";
import type { Amounts, Site } from "../model/index.ts";

export interface FleetSites {
  /** The Node with this number, as it is with these fields. Later ones are kept as they differ from its first. */
  add(index: number, node: Node, fields: NodeFields): Site;
}

export function createFleetSites(): FleetSites {
  const addLabels = createFleetLabels();
  const sizes = new Map<string, Amounts | undefined>();
  const sizeOf: (Amounts | undefined)[] = [];
  return {
    add(index, node, { labels, taints }) {
      if (!(index in sizeOf)) {
        const id = JSON.stringify([node.status?.allocatable, node.status?.capacity]);
        if (!sizes.has(id)) sizes.set(id, allocatableOf(node));
        sizeOf[index] = sizes.get(id);
      }
      return siteOf(nameOf(node), { labels: addLabels(index, labels), taints }, sizeOf[index]);
    },
  };
}

function createFleetLabels(): (node: number, labels: ReadonlyMap<string, string>) => Site["labels"] {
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
  return (node, labels) => {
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
  };
}
