/** The annotations that Drover keeps for itself. */

import { editFields, type NodeFields } from "../../api/fields.ts";
import { DRAINED_ANNOTATION, OVERRIDE_ANNOTATION, SEAL_ANNOTATION, STATE_ANNOTATION } from "../../api/keys.ts";
import { timestamp } from "../../base/text.ts";
import { needsVoucher, voucherFor } from "../inspect/record/restore.ts";
import { formatRecord } from "../inspect/record/write.ts";
import type { NodeRecord, View } from "../model/index.ts";

/** Returns `fields` itself if the annotations are as they should be. */
export function withBookkeeping(
  fields: NodeFields,
  { node, now }: Pick<View, "node" | "now">,
  { record, override, hasChanges }: { record: NodeRecord; override?: string; hasChanges: boolean },
): NodeFields {
  const { annotations } = fields;
  const isDrained = record.cordon?.drain?.state === "Drained";
  const text = textOf(record, annotations.get(STATE_ANNOTATION));
  // The voucher is never the cause of a write, so that an upgrade makes none.
  const isWritten = hasChanges || text !== annotations.get(STATE_ANNOTATION);
  const voucher = isWritten && record.uid && needsVoucher(record) ? voucherFor(record.uid, node) : undefined;
  const drainedAt = isDrained ? (annotations.get(DRAINED_ANNOTATION) ?? timestamp(now)) : undefined;
  const wanted = [
    { field: "annotations", key: STATE_ANNOTATION, value: text },
    { field: "annotations", key: SEAL_ANNOTATION, value: isWritten ? voucher : annotations.get(SEAL_ANNOTATION) },
    { field: "annotations", key: DRAINED_ANNOTATION, value: drainedAt },
    { field: "annotations", key: OVERRIDE_ANNOTATION, value: override },
  ] as const;
  return editFields(
    fields,
    wanted.filter(({ key, value }) => annotations.get(key) !== value),
  );
}

/** `via` matters only once Drover has rewritten the record, so it is never the cause of a write. */
function textOf(record: NodeRecord, stored: string | undefined): string | undefined {
  const { cordon } = record;
  if (cordon?.via && formatRecord({ ...record, cordon: { ...cordon, via: undefined } }) === stored) return stored;
  return formatRecord(record);
}
