/** A Node's labels, annotations and taints in one form, so that one piece of logic serves all three. */

import { taintId } from "./keys.ts";
import type { Node } from "./node.ts";

export const FIELDS = ["labels", "annotations", "taints"] as const;
export type Field = (typeof FIELDS)[number];

/** One map for each part of a Node that templates reach. Taints are keyed by `key:effect`. */
export type FieldMaps<T> = Record<Field, Map<string, T>>;

export type NodeFields = FieldMaps<string>;

export function fieldsOf(node: Node): NodeFields {
  const taints = new Map<string, string>();
  for (const taint of node.spec?.taints ?? []) taints.set(taintId(taint), taint.value ?? "");
  return { labels: mapOf(node.metadata.labels), annotations: mapOf(node.metadata.annotations), taints };
}

function mapOf(object: Record<string, string> | undefined): Map<string, string> {
  const map = new Map<string, string>();
  for (const key in object) map.set(key, object[key] as string);
  return map;
}

export function copyMaps<T>(keyed: FieldMaps<T>): FieldMaps<T> {
  return { labels: new Map(keyed.labels), annotations: new Map(keyed.annotations), taints: new Map(keyed.taints) };
}

export function emptyMaps<T>(): FieldMaps<T> {
  return { labels: new Map(), annotations: new Map(), taints: new Map() };
}

export function setOrDelete<T>(map: Map<string, T>, key: string, value: T | undefined): void {
  if (value === undefined) map.delete(key);
  else map.set(key, value);
}

/** A copy with each value replaced. `undefined` drops the key. */
export function mapKeys<T>(
  maps: FieldMaps<T>,
  replace: (field: Field, key: string, value: T) => T | undefined,
): FieldMaps<T> {
  const mapped = emptyMaps<T>();
  for (const field of FIELDS) {
    for (const [key, value] of maps[field]) setOrDelete(mapped[field], key, replace(field, key, value));
  }
  return mapped;
}

/** Sets each key, or removes it where the value is `undefined`. Only the maps that change are copied. */
export function editFields(
  fields: NodeFields,
  writes: readonly { field: Field; key: string; value: string | undefined }[],
): NodeFields {
  if (writes.length === 0) return fields;
  const edited = { ...fields };
  for (const { field, key, value } of writes) {
    if (edited[field] === fields[field]) edited[field] = new Map(fields[field]);
    setOrDelete(edited[field], key, value);
  }
  return edited;
}
