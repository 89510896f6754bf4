/** Turns a planned shape back into a Node and a JSON patch, and checks the result as the API server would. */

import { compare } from "fast-json-patch/module/duplex.mjs";
import type { NodeFields } from "../../api/fields.ts";
import { splitTaintId, taintId } from "../../api/keys.ts";
import { isCordoned, type Node, type Taint } from "../../api/node.ts";
import type { PatchOperation } from "../../api/patch.ts";
import { isAnnotationKey, isLabelKey, isLabelValue, isTaintEffect } from "../../api/syntax.ts";
import { compareText, quote } from "../../base/text.ts";
import type { Change } from "../model/index.ts";

const MAX_ANNOTATION_BYTES = 262_144;

/** A copy of `node` with those fields. It shares with `node` whatever is unchanged. */
export function reshape(node: Node, fields: NodeFields, unschedulable = isCordoned(node)): Node {
  const metadata = { ...node.metadata };
  for (const field of ["labels", "annotations"] as const) {
    if (fields[field].size > 0) metadata[field] = objectOf(fields[field]);
    else if (Object.keys(metadata[field] ?? {}).length > 0) delete metadata[field];
  }
  const before = node.spec?.taints ?? [];
  const taints = mergeTaints(before, fields.taints);
  const sameTaints = taints.length === before.length && taints.every((taint, index) => taint === before[index]);
  if (sameTaints && unschedulable === isCordoned(node)) return { ...node, metadata };

  const spec = { ...node.spec };
  if (!sameTaints && taints.length > 0) spec.taints = taints;
  else if (!sameTaints) delete spec.taints;
  if (unschedulable) spec.unschedulable = true;
  else if (isCordoned(node)) delete spec.unschedulable;
  return { ...node, metadata, spec };
}

/** Several times as fast as `Object.fromEntries`. */
function objectOf(map: ReadonlyMap<string, string>): Record<string, string> {
  const object: Record<string, string> = {};
  for (const [key, value] of map) object[key] = value;
  return object;
}

/** Taints that stay keep their place and `timeAdded`. New ones follow, in an order that no policy file decides. */
function mergeTaints(before: readonly Taint[], wanted: ReadonlyMap<string, string>): Taint[] {
  const pending = new Map(wanted);
  const taints: Taint[] = [];
  for (const taint of before) {
    const value = pending.get(taintId(taint));
    pending.delete(taintId(taint));
    if (value !== undefined) taints.push(value === (taint.value ?? "") ? taint : withValue(taint, value));
  }
  for (const [id, value] of [...pending].sort(([a], [b]) => compareText(a, b))) {
    taints.push(withValue(splitTaintId(id), value));
  }
  return taints;
}

function withValue({ key, effect, timeAdded }: Taint, value: string): Taint {
  const taint: Taint = value ? { key, value, effect } : { key, effect };
  if (timeAdded !== undefined) taint.timeAdded = timeAdded;
  return taint;
}

/** The patch from a Node to its {@link reshape}d copy. */
export function patchBetween(before: Node, after: Node): PatchOperation[] {
  const patch = compare({ metadata: before.metadata }, { metadata: after.metadata }) as PatchOperation[];
  if (before.spec === after.spec) return patch;
  if (!before.spec) return [...patch, { op: "add", path: "/spec", value: after.spec }];
  // spec.taints is one atomic list, so a patch by index can hit a taint that someone else just moved.
  for (const field of ["taints", "unschedulable"] as const) {
    const [from, value, path] = [before.spec[field], after.spec?.[field], `/spec/${field}`];
    if (from === value) continue;
    patch.push(
      value === undefined ? { op: "remove", path } : { op: from === undefined ? "add" : "replace", path, value },
    );
  }
  return patch;
}

/** Why the API server would refuse these changes. `failurePolicy: Ignore` does not cover a bad patch. */
export function findFault(fields: NodeFields, changes: readonly Change[]): string | undefined {
  for (const { kind, key, to } of changes) {
    if (to !== undefined && !isWritable(kind, key, to)) return `the ${kind} ${quote(key)} would be invalid`;
  }
  let characters = 0;
  for (const [key, value] of fields.annotations) characters += key.length + value.length;
  // A UTF-16 unit takes at most three bytes, so most Nodes need no exact count.
  if (characters * 3 <= MAX_ANNOTATION_BYTES) return undefined;
  const bytes = new TextEncoder().encode([...fields.annotations].flat().join("")).length;
  if (bytes <= MAX_ANNOTATION_BYTES) return undefined;
  return `its annotations would take ${bytes} bytes, of ${MAX_ANNOTATION_BYTES} allowed; shorten some`;
}

function isWritable(kind: Change["kind"], id: string, value: string): boolean {
  if (kind === "label") return isLabelKey(id) && isLabelValue(value);
  if (kind === "annotation") return isAnnotationKey(id);
  if (kind !== "taint") return true;
  const { key, effect } = splitTaintId(id);
  return isLabelKey(key) && isLabelValue(value) && isTaintEffect(effect);
}
