/** Adding writes to a draft, and summing them up. */

import { editFields, FIELDS, type NodeFields } from "../../api/fields.ts";
import { compareText } from "../../base/text.ts";
import type { Change, Draft, FieldKey, Write } from "../model/index.ts";
import { keyChange } from "./change.ts";

export function withWrites(draft: Draft, writes: readonly Write[], owned = draft.owned): Draft {
  if (writes.length === 0 && owned === draft.owned) return draft;
  const { fields, deferred } = draft;
  return { fields: editFields(fields, writes), owned, writes: draft.writes.concat(writes), deferred };
}

/** What the writes come to, by field and key. Of several writes to one key, the last gives the value and the reason. */
export function changesOf(before: NodeFields, writes: readonly Write[]): Change[] {
  const changes: Change[] = [];
  // The sort is stable, so the last write to a key stays the last.
  const sorted = writes.toSorted(
    (a, b) => FIELDS.indexOf(a.field) - FIELDS.indexOf(b.field) || compareText(a.key, b.key),
  );
  for (const [index, write] of sorted.entries()) {
    const next = sorted[index + 1];
    const from = before[write.field].get(write.key);
    if (from !== write.value && !(next && isSameKey(next, write)))
      changes.push(keyChange(write.field, write.key, from, write.value, write));
  }
  return changes;
}

export function isSameKey(a: FieldKey, b: FieldKey): boolean {
  return a.key === b.key && a.field === b.field;
}
