/** How two revisions of a group differ, a line for each field. The order of a list means nothing in a revision. */

import { canonicalJson, inline, isObject } from "../shared/base/json.ts";
import { compareText } from "../shared/base/text.ts";
import { withTerms } from "../shared/policy/revision.ts";
import type { NodeGroupSpec } from "../shared/policy/schema/node-group.ts";
import { printDiffLine } from "./report-view.ts";
import { print } from "./terminal.ts";

export interface FieldChange {
  /** Such as `template.labels[tier]`. For an entry of a list that has no name, it is the list's. */
  path: string;
  from?: unknown;
  to?: unknown;
}

const MAPS = new Set(["labels", "annotations", "matchLabels"]);

export function diffShapes(before: NodeGroupSpec | undefined, after: NodeGroupSpec | undefined): FieldChange[] {
  const shapeOf = (spec: NodeGroupSpec | undefined): object | undefined =>
    spec && { ...withTerms(spec), mode: undefined, priority: spec.priority || undefined };
  return diff("", shapeOf(before), shapeOf(after));
}

function diff(path: string, from: unknown, to: unknown): FieldChange[] {
  if (isSame(from, to)) return [];
  const [was, is] = [partsOf(path, from), partsOf(path, to)];
  if (!was || !is) return [{ path, from, to }];
  const ids = [...new Set([...was.keys(), ...is.keys()])].sort(compareText);
  if (ids.length === 0) return [{ path, from, to }];
  return ids.flatMap((id) => {
    const [old, next] = [was.get(id), is.get(id)];
    const { path: inner, isEntry } = (old ?? next) as Part;
    return isEntry && !(old && next)
      ? { path, from: old?.value, to: next?.value }
      : diff(inner, old?.value, next?.value);
  });
}

function isSame(from: unknown, to: unknown): boolean {
  return canonicalJson([from]) === canonicalJson([to]);
}

interface Part {
  path: string;
  value: unknown;
  /** An entry of a list is shown whole when it comes or goes. */
  isEntry?: boolean;
}

/** It is `undefined` for a value that has no parts. */
function partsOf(path: string, value: unknown = {}): Map<string, Part> | undefined {
  if (Array.isArray(value)) {
    const names = value.map(nameOfEntry);
    return new Map(
      value.map((entry, at) => {
        const id = names.filter((name) => name === names[at]).length > 1 ? canonicalJson(entry) : (names[at] as string);
        return [id, { path: `${path}[${id}]`, value: entry, isEntry: true }];
      }),
    );
  }
  if (!isObject(value)) return undefined;
  const pathTo = (key: string): string =>
    MAPS.has(path.split(".").at(-1) ?? "") ? `${path}[${key}]` : path ? `${path}.${key}` : key;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return new Map(fields.map(([key, field]) => [key, { path: pathTo(key), value: field }]));
}

function nameOfEntry(entry: unknown): string {
  const { name, key, effect } = isObject(entry) ? entry : ({} as Record<string, unknown>);
  return [name ?? key ?? canonicalJson(entry), effect].filter(Boolean).join(":");
}

function show(value: unknown): string {
  const isPlain = (scalar: unknown): scalar is string => typeof scalar === "string" && /^[\w./*-]+$/.test(scalar);
  return inline(value, (scalar) => (isPlain(scalar) ? scalar : JSON.stringify(scalar)));
}

export function printShapeDiff(title: string, changes: readonly FieldChange[]): void {
  print(title, "bold");
  for (const { path, from, to } of changes) {
    const values = [from, to].filter((value) => value !== undefined).map(show);
    const line = `${from === undefined ? "+" : to === undefined ? "-" : "~"} ${path}: ${values.join(" -> ")}`;
    printDiffLine(line);
  }
  if (changes.length === 0) print("  Nothing that selects or shapes a Node differs.");
}
