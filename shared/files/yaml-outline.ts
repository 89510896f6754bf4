/** Where each key and value stands in a YAML text, which the parsed value no longer tells. */
import { EVENT_ID, type Event, getScalarValue, parseEvents, SCALAR_STYLE } from "js-yaml";
import { lineFinder } from "./encoding.ts";
import { LIMITS } from "./limits.ts";
import type { Path, Place } from "./place.ts";
import { keyText, kubernetesSchema } from "./yaml-schema.ts";

interface Outline {
  offset: number;
  typed?: string;
  /** For a key: what it is in the parsed value. */
  key?: string;
  isMergeKey?: boolean;
  entries?: Map<string | number, Entry>;
}

interface Entry {
  offset: number;
  value: Outline;
}

/** A `<<` that sets a key which its mapping already has. YAML keeps the earlier value, and kubectl the merged one. */
export interface LateMerge {
  key: string;
  offset: number;
}

export function findLateMerge(events: Event[], text: string): LateMerge | undefined {
  const mayMerge = (event: Event): boolean => event.type === EVENT_ID.SCALAR && text.startsWith("<<", event.valueStart);
  return text.includes("<<") && events.some(mayMerge) ? outline(events, text).lateMerge : undefined;
}

/** Returns a function from a path, which starts with a document's index, to the nearest place that the text has. */
export function placeFinder(text: string, firstLine = 1): (path: Path) => Place {
  const { documents } = outline(parseEvents(text, { maxDepth: LIMITS.depth }), text);
  const lineAt = lineFinder(text);
  return ([index, ...path]) => {
    let node = documents[Number(index)];
    let offset = node?.offset ?? 0;
    for (const step of path) {
      const entry = node?.entries?.get(step as string | number);
      node = entry?.value;
      offset = entry?.offset ?? offset;
    }
    return { line: lineAt(offset) + firstLine - 1, typed: node?.typed };
  };
}

function outline(events: Event[], text: string): { documents: Outline[]; lateMerge?: LateMerge } {
  const anchors = new Map<string, Outline>();
  let at = 0;
  let lateMerge: LateMerge | undefined;
  const hasMore = (): boolean => at < events.length && events[at]?.type !== EVENT_ID.POP;

  function readNode(): Outline {
    const event = events[at++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return { offset: -1 };
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return { ...anchors.get(anchor), offset: event.anchorStart };
    const node: Outline = { offset: event.type === EVENT_ID.SCALAR ? event.valueStart : event.start };
    if (anchor) anchors.set(anchor, node);
    if (event.type === EVENT_ID.SCALAR) {
      node.typed = getScalarValue(text, event);
      const tag = text.slice(event.tagStart, event.tagEnd);
      const plain = event.style === SCALAR_STYLE.PLAIN && !tag;
      node.isMergeKey = node.typed === "<<" && (plain || tag.includes("merge"));
      node.key = plain ? keyText(kubernetesSchema().resolveImplicitScalarTag(node.typed).value) : node.typed;
      return node;
    }
    node.entries = new Map();
    while (hasMore()) {
      const first = readNode();
      const offset = first.offset < 0 ? node.offset : first.offset;
      if (event.type === EVENT_ID.SEQUENCE) node.entries.set(node.entries.size, { offset, value: first });
      else if (first.isMergeKey) merge(node.entries, readNode(), offset);
      else node.entries.set(first.key ?? "", { offset, value: readNode() });
    }
    at++;
    return node;
  }

  function merge(into: Map<string | number, Entry>, from: Outline, offset: number): void {
    for (const [key, entry] of mergedEntries(from)) {
      if (into.has(key)) lateMerge ??= { key, offset };
      else into.set(key, entry);
    }
  }

  const documents: Outline[] = [];
  for (; at++ < events.length; at++) documents.push(hasMore() ? readNode() : { offset: 0 });
  return { documents, lateMerge };
}

/** Of a list of mappings, the first that has a key gives it. */
function mergedEntries(from: Outline, into = new Map<string, Entry>()): Map<string, Entry> {
  for (const [key, entry] of from.entries ?? []) {
    if (typeof key === "number") mergedEntries(entry.value, into);
    else if (!into.has(key)) into.set(key, entry);
  }
  return into;
}
