/** Tells the changes that an edit of the policy brings from those that never wait, such as the repair of drift. */

import { computesLabel, type Group } from "../../../policy/policy.ts";
import { isPaced } from "../../inspect/owners.ts";
import { describeReason } from "../../inspect/record/reasons.ts";
import { isOnSameKey } from "../../inspect/refused.ts";
import { regroupedBy, viewOf } from "../../inspect/view.ts";
import type { Draft, DueEdits, Edit, FieldKey, Need, View, Wanted, Write } from "../../model/index.ts";
import { keyChange, rolesIn } from "../../shape/change.ts";
import { cleanUp, cleanUpWhileHeld } from "../../shape/cleanup/cleanup.ts";
import { cleans, type Removals } from "../../shape/cleanup/scope.ts";
import { isSameKey } from "../../shape/draft.ts";
import { findMark, shapeWanted, shapeWithout } from "../../shape/wanted.ts";
import { proposeConditionals } from "../conditionals.ts";
import { groupIfCurrent, isCleanupCurrent, isCleanupExempt, passesNoGate } from "../exemptions.ts";
import { conditionalEdits } from "./conditionals.ts";
import { hasLanded } from "./landed.ts";

export function findEdits(wanted: Wanted, view: View): { edits: Edit[]; needs: readonly Need[] } {
  const found = findDifferences(wanted, view);
  const { previous } = view.facts;
  if (!previous || found.edits.length === 0) return found;
  // A paced group's revision tells an edit from the rest. In any other, an edit is what was due before this update too.
  const stored = viewOf({ node: previous, policy: view.policy, now: view.now });
  const earlier = findDifferences(shapeWanted(proposeConditionals(stored), stored), stored).edits;
  const isEdit = ({ change, groups, conditional }: Edit): boolean =>
    !!conditional ||
    groups.some((group) => isPaced(view, group) || regroupedBy(view).has(group)) ||
    earlier.some((other) => isOnSameKey(other.change, change));
  return { ...found, edits: found.edits.filter(isEdit) };
}

function findDifferences(wanted: Wanted, view: View): { edits: Edit[]; needs: readonly Need[] } {
  if (view.isJoining) return { edits: [], needs: [] };
  const mayClean = view.enforced.some(({ name, spec }) => cleans(spec) && !isCleanupCurrent(view, name));
  const cleanup = mayClean ? cleanUp(wanted.draft, view, new Set()) : undefined;
  const edits = [
    ...wanted.conditionals.flatMap((conditional) => conditionalEdits(conditional, wanted, view)),
    ...templateEdits(wanted, view),
    ...(cleanup ? cleanupEdits(cleanup.removals, wanted.draft, view) : []),
    ...withdrawnReasons(view),
  ].filter((edit) => !passesNoGate(edit, view));
  return { edits: joinedByKey(joinedByRole(edits, view)), needs: cleanup?.needs ?? [] };
}

function templateEdits({ found, templated, conditionals }: Wanted, view: View): Edit[] {
  // Pods that are being evicted for a conditional template's taint give no turn to the same taint in the template.
  const isForConditional = ({ group = "", ...write }: Write): boolean =>
    !view.record.groups.get(group)?.turn && conditionals.some(({ wasOn, marks }) => wasOn && findMark(marks, write));
  return templated.writes.slice(found.writes.length).flatMap((write) => {
    const { field, key, value } = write;
    const [prior, next] = [found.owned[field].get(key), templated.owned[field].get(key)];
    if ((prior && prior.value === value) || (hasLanded(write, view) && !isForConditional(write))) return [];
    const groups = [...new Set([prior, next].flatMap((entry) => entry?.group ?? []))];
    if (groups.length === 1 && followsNode(write, groupIfCurrent(view, groups[0] as string))) return [];
    const from = prior?.value ?? found.fields[field].get(key);
    return { change: keyChange(field, key, from, value, write), key: { field, key }, groups };
  });
}

/** Whether the Node itself decides the key's value, so that it can change under one revision of the group. */
function followsNode({ field, key }: FieldKey, group: Group | undefined): boolean {
  return (field === "labels" && computesLabel(group, key)) || !!(group?.variant ?? group?.declared);
}

function cleanupEdits({ writes }: Removals, draft: Draft, view: View): Edit[] {
  const anyway = writes.length > 0 ? cleanUpWhileHeld(draft, view).removals.writes : [];
  return writes.flatMap((write) => {
    const { field, key, group = "" } = write;
    if (isCleanupCurrent(view, group) || isCleanupExempt(view, group)) return [];
    if (anyway.some((other) => isSameKey(other, write))) return [];
    return { change: keyChange(field, key, draft.fields[field].get(key), undefined, write), groups: [group] };
  });
}

/** The cordon reasons of a withdrawn group end, unless a rule of the same name takes them over. */
function withdrawnReasons({ record, enforced, stateOf }: View): Edit[] {
  return (record.cordon?.reasons ?? []).flatMap((reason) => {
    const { group, name } = reason;
    if (!group || stateOf(group) !== "withdrawn") return [];
    if (enforced.some(({ spec }) => spec.cordon?.rules?.some((rule) => rule.name === name))) return [];
    const why = `${describeReason(reason)} ends: the group was deleted`;
    return { change: { kind: "reason", key: `${group}/${name}`, from: "holds", group, reason: why }, groups: [group] };
  });
}

/** A role decides whether another group excludes the Node, so that group's changes are part of the role's edit. */
function joinedByRole(edits: Edit[], { policy }: View): Edit[] {
  const causes = edits.filter(({ change }) => rolesIn(change).length > 0);
  if (causes.length === 0) return edits;
  const isExcludedBy = (group: string, { change }: Edit): boolean =>
    rolesIn(change).some((role) => policy.group(group)?.spec.exclude?.some(({ roles }) => roles?.includes(role)));
  const joined = causes.flatMap((cause) => {
    const effects = edits.filter(({ groups }) => groups.some((group) => isExcludedBy(group, cause)));
    return effects.length > 0 ? [cause, ...effects] : [];
  });
  const groups = [...new Set(joined.flatMap((edit) => edit.groups))];
  return edits.map((edit) => (joined.includes(edit) ? { ...edit, groups } : edit));
}

/** The edits of a key that passes between groups land together, or the Node would show a value of neither policy. */
function joinedByKey(edits: Edit[]): Edit[] {
  if (!edits.some(({ isPassing }) => isPassing)) return edits;
  return edits.map((edit) => {
    const onKey = edits.filter(({ change }) => isOnSameKey(change, edit.change));
    const groups = [...new Set(onKey.flatMap((other) => other.groups))];
    return onKey.some(({ isPassing }) => isPassing) ? { ...edit, groups } : edit;
  });
}

/** The edits that are due if nothing waits, for a caller that only shows them. */
export function dueEditsOf(view: View): DueEdits {
  const wanted = shapeWanted(proposeConditionals(view), view);
  const { edits } = findEdits(wanted, view);
  return { wanted, edits, current: shapeWithout(edits, wanted, view), turns: new Map() };
}
