/** Which Nodes each edit touches, and which edits stand or fall together. */

import type { Field, FieldMaps } from "../../api/fields.ts";
import { FIELDS } from "../../api/fields.ts";
import { ROLE_PREFIX, splitTaintId } from "../../api/keys.ts";
import type { Node } from "../../api/node.ts";
import { nameOf } from "../../api/node.ts";
import { canonicalJson } from "../../base/json.ts";
import { oncePer } from "../../base/once.ts";
import { compareText } from "../../base/text.ts";
import type { Group } from "../../policy/policy.ts";
import { createPolicy, keysOf } from "../../policy/policy.ts";
import { templatesOf } from "../../policy/reads.ts";
import { shapeIdOf } from "../../policy/revision.ts";
import { matchSelector } from "../inspect/predicate/selector.ts";
import { groupsIn } from "../inspect/record/record.ts";
import type { GroupEdit, Inspection, NodeRecord } from "../model/index.ts";
import { differingKeys } from "../shape/change.ts";

export interface EditSet {
  edits: GroupEdit[];
  /** The numbers of the Nodes that it touches. */
  members: number[];
}

export interface SetFinder {
  /** Returns the edits that touch the Node. One that is made up from a selector ties no new group to another. */
  add(index: number, node: Node, inspection: Inspection, isMadeUp: boolean): GroupEdit[];
  /** In the order of their groups' names. */
  finish(): EditSet[];
}

/** Edits that share a Node, and a key or a role that they change there, are one set. */
export function createSetFinder(edits: readonly GroupEdit[]): SetFinder {
  const byName = new Map(edits.map((edit) => [edit.name, edit]));
  const sides = (["before", "after"] as const).map((side) => createPolicy(edits.flatMap((edit) => edit[side] ?? [])));
  const setOf = new Map(edits.map((edit) => [edit, { edits: [edit], members: new Set<number>() }]));

  function join(a: GroupEdit, b: GroupEdit): void {
    const [kept, gone] = [setOf.get(a), setOf.get(b)];
    if (!kept || !gone || kept === gone) return;
    kept.edits.push(...gone.edits);
    for (const member of gone.members) kept.members.add(member);
    for (const edit of gone.edits) setOf.set(edit, kept);
  }

  return {
    add(index, node, { base, record }, isMadeUp) {
      const subject = { name: nameOf(node), labels: base.labels };
      const selects = (group: Group | undefined): boolean =>
        !!group && matchSelector(group.spec.nodes, subject).is === "yes";
      const selecting = sides.flatMap((side) => side.candidates(base.labels).filter(selects)).map(({ name }) => name);
      const touching = [...new Set([...selecting, ...groupsIn(record)])].flatMap((name) => byName.get(name) ?? []);
      const changers = new Map<string, GroupEdit>();
      for (const edit of touching) {
        setOf.get(edit)?.members.add(index);
        if (touching.length === 1 || (isMadeUp && edit.isUnknownBefore)) continue;
        const claimsOf = (group: Group | undefined): Claims =>
          group?.spec.mode === "Enforce" && selects(group) ? claimsBy(group) : new Map();
        const before = edit.before?.spec.mode === "Enforce" ? claimsOf(edit.before) : recordedClaims(edit.name, record);
        for (const key of differingKeys(before, claimsOf(edit.after))) {
          join(changers.get(key) ?? edit, edit);
          changers.set(key, edit);
        }
      }
      return touching;
    },
    finish: () =>
      [...new Set(setOf.values())]
        .map((set) => ({ edits: set.edits.sort((a, b) => compareText(a.name, b.name)), members: [...set.members] }))
        .sort((a, b) => compareText(a.edits[0]?.name ?? "", b.edits[0]?.name ?? "")),
  };
}

/** For each key that a group bears on, a text that changes when its say in that key does. */
type Claims = ReadonlyMap<string, string>;

const claimsBy = oncePer(({ spec, writes, priority }: Group): Claims => {
  const claims = new Map<string, string>();
  const claim = (key: string, say: unknown): void =>
    void claims.set(key, (claims.get(key) ?? canonicalJson([priority, spec.exclude])) + canonicalJson(say));
  const claimAll = (keys: FieldMaps<string>, when?: unknown): void => {
    for (const field of FIELDS) for (const [key, value] of keys[field]) claim(claimId(field, key), [value, when]);
  };
  claimAll(writes);
  for (const { when, template } of spec.conditionalTemplates ?? []) claimAll(keysOf(template), when);
  for (const source of templatesOf(spec).flatMap(({ template }) => template.labelsFrom ?? []))
    claim(claimId("labels", source.key), source);
  for (const removal of spec.removeLabels ?? []) claim(claimId("labels", removal.key), removal);
  for (const removal of spec.removeTaints ?? []) claim(`taints ${removal.key}`, removal);
  // A role decides whether the group leaves the Node out, and with that every key that it gives.
  for (const role of spec.exclude?.flatMap(({ roles = [] }) => roles) ?? [])
    claim(claimId("labels", ROLE_PREFIX + role), shapeIdOf(spec));
  return claims;
});

function recordedClaims(group: string, { keys }: NodeRecord): Claims {
  const owned = FIELDS.flatMap((field) =>
    [...keys[field]].flatMap(([key, entry]) => (entry.group === group ? claimId(field, key) : [])),
  );
  return new Map(owned.map((id) => [id, "recorded"]));
}

/** A taint is named without its effect, since pods tolerate it by its key. */
function claimId(field: Field, key: string): string {
  return `${field} ${field === "taints" ? splitTaintId(key).key : key}`;
}
