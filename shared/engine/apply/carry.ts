/** The writes that only carry the record along, on a Node that a plan otherwise leaves alone. */

import { editFields, fieldsOf, type NodeFields } from "../../api/fields.ts";
import { DRAINED_ANNOTATION, SEAL_ANNOTATION, STATE_ANNOTATION } from "../../api/keys.ts";
import type { Node } from "../../api/node.ts";
import type { PatchOperation } from "../../api/patch.ts";
import { marksIn, recordText } from "../inspect/record/record.ts";
import { voucherFor } from "../inspect/record/restore.ts";
import type { Change, View } from "../model/index.ts";
import { findFault, patchBetween, reshape } from "../shape/patch.ts";

export const BOOKKEEPING: Change = { kind: "record", key: STATE_ANNOTATION, reason: "bookkeeping" };

interface Carried {
  node: Node;
  patch: PatchOperation[];
  changes: Change[];
}

export function carryRestore({ node, live, record }: View): Carried | undefined {
  // Its pods may come back with it, so nothing may take it for drained.
  const drained = marksIn(record.keys).filter(
    ({ field, key, entry }) => entry.mark === "drained" && live[field].get(key) === entry.value,
  );
  const writes = [
    ...drained.map(({ field, key, entry }) => ({ field, key, value: entry.under?.value ?? entry.was })),
    { field: "annotations", key: DRAINED_ANNOTATION, value: undefined },
    { field: "annotations", key: SEAL_ANNOTATION, value: voucherFor(record.uid ?? "", node) },
  ] as const;
  const due = writes.filter(({ field, key, value }) => live[field].get(key) !== value);
  return due.length > 0 ? asBookkeeping(node, editFields(live, due)) : undefined;
}

function asBookkeeping(node: Node, fields: NodeFields): Carried | undefined {
  if (findFault(fields, [])) return undefined;
  const kept = reshape(node, fields);
  return { node: kept, patch: patchBetween(node, kept), changes: [BOOKKEEPING] };
}

/** Puts back a record that this very update drops. Without it, nothing could be undone once Drover carries on. */
export function keepRecord({ node, facts }: View): Carried | undefined {
  const value = recordText(facts.previous);
  if (value === undefined || recordText(node) !== undefined) return undefined;
  return asBookkeeping(node, editFields(fieldsOf(node), [{ field: "annotations", key: STATE_ANNOTATION, value }]));
}
