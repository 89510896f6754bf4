/** The edits that touch a conditional template: one of the template itself, or one of the ranks around it. */

import { mayDisplace } from "../../fit/fit.ts";
import { firstWriter, markWins } from "../../inspect/rank.ts";
import { isStaged } from "../../inspect/record/record.ts";
import type { Conditional, Draft, Edit, FieldKey, Mark, Owned, View, Wanted } from "../../model/index.ts";
import { keyChange } from "../../shape/change.ts";
import { asChanges, beneathMarks } from "../../shape/marks.ts";
import { conditionalOf, findMark, shownEntry, switchesOff } from "../../shape/wanted.ts";
import { hasLanded } from "./landed.ts";

export function conditionalEdits(conditional: Conditional, wanted: Wanted, view: View): Edit[] {
  const { group, isEdited, wasOn, marks, recorded, upcoming = [] } = conditional;
  return [
    ...asChanges(upcoming, view)
      .filter(mayDisplace)
      .map((change) => ({ change, groups: [group], conditional, isUpcoming: true })),
    ...(isEdited ? changedKeys(conditional, wanted, view) : []),
    ...recorded.flatMap((mark) => lostKey(mark, conditional, wanted, view) ?? []),
    ...(wasOn ? marks.flatMap((mark) => wonKey(mark, conditional, wanted, view) ?? []) : []),
  ];
}

function changedKeys(conditional: Conditional, { draft }: Wanted, { record, layers }: View): Edit[] {
  const { group, marks, recorded } = conditional;
  const ended = recorded
    .filter((mark) => !findMark(marks, mark))
    .map((mark) => ({ ...mark, reason: `${mark.reason} no longer applies` }));
  return [...marks, ...ended].flatMap((mark) => {
    const { field, key, reason } = mark;
    const [from, to] = [findMark(recorded, mark)?.entry.value, findMark(marks, mark)?.entry.value];
    const top = record.keys[field].get(key);
    const owner = (draft.owned[field].get(key) ?? top)?.group;
    if (from === to || isStaged(record, { field, key, value: draft.fields[field].get(key), group: owner })) return [];
    const heirs = to === undefined ? [beneathMarks(top)?.group, firstWriter(layers, field, key)?.name] : [];
    const groups = [...new Set([group, top?.group, ...heirs].filter((name) => name !== undefined))];
    return { change: keyChange(field, key, from, to, { group, reason }), groups, conditional };
  });
}

/** The template shows on the key and has not switched off, and yet another group is to have the key. */
function lostKey(mark: Mark, conditional: Conditional, { draft, conditionals }: Wanted, view: View): Edit | undefined {
  const { field, key, entry } = mark;
  if (shownEntry(mark, view) !== entry || switchesOff(conditional, mark)) return undefined;
  const next = draft.owned[field].get(key);
  const heir = next?.mark ? next.group : (firstWriter(view.layers, field, key)?.name ?? next?.group);
  const switchesOn = conditionalOf(next, conditionals)?.wasOn === false;
  if (!heir || switchesOn || markWins(mark, { owner: next, value: draft.fields[field].get(key) }, view))
    return undefined;
  return passKey(mark, { from: entry, group: heir, conditional }, draft, view);
}

/** The template was on beneath another's key, and is to show now though no template above it has switched off. */
function wonKey(mark: Mark, conditional: Conditional, { draft, conditionals }: Wanted, view: View): Edit | undefined {
  const { group } = conditional;
  const from = shownEntry(mark, view);
  const above = conditionalOf(from, conditionals);
  if (above === conditional || (above && switchesOff(above, mark))) return undefined;
  // A computed label comes when its source does.
  if (!from && mark.field === "labels" && conditional.computed?.has(mark.key)) return undefined;
  const shows = conditionalOf(draft.owned[mark.field].get(mark.key), conditionals) === conditional;
  return shows ? passKey(mark, { from, group, conditional }, draft, view) : undefined;
}

function passKey(
  { field, key }: FieldKey,
  { from, group, conditional }: { from?: Owned; group: string; conditional: Conditional },
  { fields }: Draft,
  view: View,
): Edit | undefined {
  const value = fields[field].get(key);
  const before = from?.value ?? view.live[field].get(key);
  if (value === before || hasLanded({ field, key, value, group }, view)) return undefined;
  const reason = from ? `group ${group} outranks group ${from.group}` : `nothing outranks group ${group} any more`;
  const change = keyChange(field, key, before, value, { group, reason });
  return { change, groups: [from?.group ?? group, group], key: { field, key }, conditional, isPassing: true };
}
