/** The labels of a whole fleet, kept by key and with each value once. A map for each Node would take ten times the memory. */

import type { Site } from "../model/index.ts";

export interface FleetLabels {
  /** Returns the labels of the Node with this number, as they are kept. */
  add(node: number, labels: ReadonlyMap<string, string>): Site["labels"];
}

export function createFleetLabels(): FleetLabels {
  const columns = new Map<string, (string | undefined)[]>();
  const texts = new Map<string, string>();
  return {
    add(node, labels) {
      for (const [key, value] of labels) {
        const column = columns.get(key) ?? [];
        columns.set(key, column);
        if (!texts.has(value)) texts.set(value, value);
        column[node] = texts.get(value);
      }
      return { get: (key) => columns.get(key)?.[node] };
    },
  };
}
