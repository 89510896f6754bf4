/** Takes out of a draft what the API server refuses, so that the rest of the patch can land. */

import { copyMaps, editFields, fieldsOf, setOrDelete } from "../../api/fields.ts";
import { type Node, nameOf } from "../../api/node.ts";
import type { PatchOperation } from "../../api/patch.ts";
import { refusedOn } from "../inspect/refused.ts";
import type { Change, Draft, RefusedChange, View, Write } from "../model/index.ts";
import { fieldOf, formatChange } from "./change.ts";
import { withWrites } from "./draft.ts";
import { patchBetween, reshape } from "./patch.ts";

/** Each such key stays as it is, and so does what the record lists for it. */
export function withoutRefused(draft: Draft, view: View): Draft {
  const refused = refusedOn(view);
  if (refused.length === 0) return draft;
  const owned = copyMaps(draft.owned);
  const writes = writesOf(refused.map(({ change }) => change)).flatMap((write) => {
    const { field, key } = write;
    const prior = view.record.keys[field].get(key);
    // A Node must not return to service with a key that tells another tool to reboot it.
    if (prior?.mark === "cordoned" || prior?.mark === "drained") return [];
    setOrDelete(owned[field], key, prior);
    return { ...write, value: view.live[field].get(key) };
  });
  return withWrites(draft, writes, owned);
}

/** The Node with these changes of keys and no other, to find out whether the API server takes them. */
export function withChanges(node: Node, changes: readonly Change[]): Node {
  return reshape(node, editFields(fieldsOf(node), writesOf(changes)));
}

export function patchFor(node: Node, changes: readonly Change[]): PatchOperation[] {
  return patchBetween(node, withChanges(node, changes));
}

function writesOf(changes: readonly Change[]): Write[] {
  return changes.flatMap((change) => {
    const [field, { key, to: value, group, reason }] = [fieldOf(change), change];
    return field ? { field, key, value, group, reason } : [];
  });
}

export function describeRefused({ change, why }: RefusedChange, node: Node): string {
  const remedy = change.group ? `. Take that key out of group ${change.group}, or have it allowed` : "";
  return `${nameOf(node)} cannot get "${formatChange(change)}": ${why.replace(/\.$/, "")}${remedy}`;
}
