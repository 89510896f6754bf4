/** Making changes, and putting them in words. */

import { FIELDS, type Field } from "../../api/fields.ts";
import { roleOf, splitTaintId } from "../../api/keys.ts";
import { clip, compareText } from "../../base/text.ts";
import type { Cause, Change } from "../model/index.ts";

const KINDS = { labels: "label", annotations: "annotation", taints: "taint" } as const;

export function keyChange(
  field: Field,
  key: string,
  from: string | undefined,
  to: string | undefined,
  cause: Cause,
): Change {
  return { kind: KINDS[field], key, from, to, group: cause.group, reason: cause.reason };
}

/** `undefined` for a change to anything but a label, an annotation or a taint. */
export function fieldOf({ kind }: Change): Field | undefined {
  return FIELDS.find((field) => KINDS[field] === kind);
}

export function formatTaint(id: string, value: string): string {
  const { key, effect } = splitTaintId(id);
  return value ? `${key}=${value}:${effect}` : id;
}

/** The change without its reason, as a line of a diff: `+ label team=ml`. */
export function formatChange({ kind, key, from, to }: Change): string {
  if (kind === "cordon") return to === "true" ? "+ cordon" : "- cordon";
  if (kind === "record") return `~ record ${key}`;
  const short = (value = ""): string => clip(value, 100);
  if (from !== undefined && to !== undefined) return `~ ${kind} ${key}: ${short(from)} -> ${short(to)}`;
  const value = short(to ?? from);
  const joiner = kind === "reason" || kind === "drain" ? ": " : "=";
  return `${to === undefined ? "-" : "+"} ${kind} ${kind === "taint" ? formatTaint(key, value) : key + joiner + value}`;
}

export function describeChange(change: Change): string {
  return `${formatChange(change)} (${change.reason})`;
}

/** The keys that are added, removed or given another value, sorted. */
export function differingKeys(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] {
  const differing: string[] = [];
  for (const [key, value] of after) if (before.get(key) !== value) differing.push(key);
  for (const key of before.keys()) if (!after.has(key)) differing.push(key);
  return differing.sort(compareText);
}

/** The roles that the change gives the Node or takes from it. */
export function rolesIn({ kind, key, from, to }: Change): string[] {
  return kind === "label" ? [from, to].flatMap((value) => (value === undefined ? [] : (roleOf(key, value) ?? []))) : [];
}
