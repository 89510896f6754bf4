/** The shape that the policy asks for, with all of its edits or without some. */

import type { Conditional, Draft, Edit, FieldKey, Mark, Owned, View, Wanted } from "../model/index.ts";
import { fieldOf } from "./change.ts";
import { deferAtCreate } from "./defer.ts";
import { isSameKey } from "./draft.ts";
import { layMarks, liftMarks } from "./marks.ts";
import { keepAsRecorded, layTemplates } from "./templates.ts";

export function shapeWanted(conditionals: readonly Conditional[], view: View): Wanted {
  const found = liftMarks(view);
  const templated = deferAtCreate(layTemplates(found, view), found, view);
  const marks = conditionals.flatMap((conditional) => conditional.marks);
  return { found, templated, draft: layMarks(templated, marks, view), conditionals };
}

/** The shape without these edits. Drift from what the record lists is still repaired. */
export function shapeWithout(waitingEdits: readonly Edit[], wanted: Wanted, view: View): Draft {
  if (waitingEdits.length === 0) return wanted.draft;
  const { found, templated, conditionals } = wanted;
  const keys = waitingEdits.flatMap(({ key }) => key ?? []);
  const isOnHeldKey = ({ field, key }: Mark): boolean =>
    waitingEdits.some(({ change }) => change.key === key && fieldOf(change) === field);
  const marks = conditionals.flatMap((conditional) =>
    isHeld(conditional, waitingEdits)
      ? conditional.recorded
      : conditional.marks.filter((mark) => !isOnHeldKey(mark) || !staysHidden(mark, conditional, wanted, view)),
  );
  const pinned = marks.filter((mark) => isOnHeldKey(mark) && staysOnTop(mark, waitingEdits, wanted, view));
  const others = marks.filter((mark) => !pinned.includes(mark));
  return layMarks(keepAsRecorded(templated, found, keys, view), others, view, pinned);
}

/** The ranks may be part of the edit, so the mark that shows on a held key stays on top, unless another switches on. */
function staysOnTop(mark: Mark, waitingEdits: readonly Edit[], { draft, conditionals }: Wanted, view: View): boolean {
  const next = conditionalOf(draft.owned[mark.field].get(mark.key), conditionals);
  if (next && !next.wasOn && !isHeld(next, waitingEdits)) return false;
  return conditionalOf(shownEntry(mark, view), conditionals) === conditionalOf(mark.entry, conditionals);
}

/** Likewise a template that was hidden on a held key stays hidden, unless the one above it switches off. */
function staysHidden(mark: Mark, { wasOn, recorded }: Conditional, { conditionals }: Wanted, view: View): boolean {
  const above = conditionalOf(shownEntry(mark, view), conditionals);
  return wasOn && !findMark(recorded, mark) && !(above && switchesOff(above, mark));
}

/** Whether the template gives up the key because of the Node, and not because of an edit. */
export function switchesOff({ isEdited, marks }: Conditional, key: FieldKey): boolean {
  return !isEdited && !findMark(marks, key);
}

export function findMark(marks: readonly Mark[], key: FieldKey): Mark | undefined {
  return marks.find((mark) => isSameKey(mark, key));
}

/** What the record has on top of the key, apart from hand-over keys. */
export function shownEntry({ field, key }: FieldKey, { record }: View): Owned | undefined {
  const top = record.keys[field].get(key);
  return top?.mark && top.mark !== "conditional" ? top.under : top;
}

/** The conditional template that the entry comes from, if it does. */
export function conditionalOf(entry: Owned | undefined, conditionals: readonly Conditional[]): Conditional | undefined {
  return entry?.mark && conditionals.find(({ group, name }) => group === entry.group && name === (entry.part ?? ""));
}

export function isHeld(conditional: Conditional, waitingEdits: readonly Edit[]): boolean {
  return waitingEdits.some((edit) => edit.conditional === conditional);
}
