/**
 * Marks are keys that last as long as a state. Each plan lifts them off first and lays them on anew, and the record keeps
 * what lies under each. So they end with their state, and never disturb a template or its rollout.
 */

import { copyMaps, FIELDS, type FieldMaps, mapKeys } from "../../api/fields.ts";
import { isPrivilegedLabel } from "../../api/keys.ts";
import { markWins } from "../inspect/rank.ts";
import { marksIn } from "../inspect/record/record.ts";
import type { Change, Draft, Mark, Owned, View, Write } from "../model/index.ts";
import { keyChange } from "./change.ts";
import { withWrites } from "./draft.ts";

/** The Node without its marks, which is the draft that a plan starts from. */
export function liftMarks({ live, record }: Pick<View, "live" | "record">): Draft {
  const found: Draft = { fields: live, owned: record.keys, writes: [], deferred: [] };
  const marks = marksIn(record.keys);
  if (marks.length === 0) return found;
  const writes = marks
    .filter(({ field, key, entry }) => entry === record.keys[field].get(key) && live[field].get(key) === entry.value)
    .map(({ field, key, entry, reason }) => {
      const value = beneathMarks(entry)?.value ?? entry.was;
      return { field, key, value, group: entry.group, reason: `${reason} no longer applies` };
    });
  return withWrites(
    found,
    writes,
    mapKeys(record.keys, (_, __, entry) => beneathMarks(entry)),
  );
}

export function beneathMarks(entry: Owned | undefined): Owned | undefined {
  return entry?.mark ? beneathMarks(entry.under) : entry;
}

export function asMarks(writes: FieldMaps<string>, owner: Omit<Owned, "value">, reason: string): Mark[] {
  return FIELDS.flatMap((field) =>
    [...writes[field]].map(([key, value]) => ({ field, key, entry: { ...owner, value }, reason })),
  );
}

/** Whether the key still has the value that the record lists. A group that sets nothing does not put a mark back. */
export function isUntouched({ field, key }: Mark, { record, live }: View): boolean {
  return live[field].get(key) === record.keys[field].get(key)?.value;
}

/** Lays on each mark that wins its key, in order. The `pinned` marks go on last, whatever their rank. */
export function layMarks(draft: Draft, marks: readonly Mark[], view: View, pinned: readonly Mark[] = []): Draft {
  if (marks.length + pinned.length === 0) return draft;
  const owned = copyMaps(draft.owned);
  const writes: Write[] = [];
  const deferred = [...draft.deferred];
  for (const mark of [...marks, ...pinned]) {
    const { field, key, entry, reason } = mark;
    const [owner, was] = [owned[field].get(key), view.base[field].get(key)];
    const cause = { group: entry.group, reason };
    // An unsealed record would not be believed about a privileged label.
    if (view.creating && field === "labels" && isPrivilegedLabel(key)) {
      if (entry.mark === "conditional") deferred.push(keyChange(field, key, was, entry.value, cause));
    } else if (pinned.includes(mark) || markWins(mark, { owner, value: draft.fields[field].get(key) }, view)) {
      // An earlier conditional template of the same group is listed too, since it is still on.
      const under = owner?.mark === "conditional" && owner.group === entry.group ? owner : draft.owned[field].get(key);
      owned[field].set(key, { ...entry, was, under });
      writes.push({ field, key, value: entry.value, ...cause });
    }
  }
  return { ...withWrites(draft, writes, owned), deferred };
}

/** What the marks would change on the Node as it is. */
export function asChanges(marks: readonly Mark[], { live }: View): Change[] {
  return marks
    .map(({ field, key, entry: { group, value }, reason }) =>
      keyChange(field, key, live[field].get(key), value, { group, reason }),
    )
    .filter(({ from, to }) => from !== to);
}
