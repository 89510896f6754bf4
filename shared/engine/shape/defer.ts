/** Takes out of a draft the templates' keys that cannot be written as the Node is created. */

import { type Field, mapKeys } from "../../api/fields.ts";
import { isPrivilegedLabel, isReservedAnnotation } from "../../api/keys.ts";
import type { Change, Draft, View, Write } from "../model/index.ts";
import { keyChange } from "./change.ts";
import { withWrites } from "./draft.ts";
import { templateCause, withdrawalCause } from "./templates.ts";

export function deferAtCreate(draft: Draft, found: Draft, view: View): Draft {
  if (!view.creating) return draft;
  const deferred: Change[] = [];
  const writes: Write[] = [];
  const owned = mapKeys(draft.owned, (field, key, entry) => {
    if (!mustWait(field, key, view)) return entry;
    const from = view.base[field].get(key);
    if (from !== entry.value) deferred.push(keyChange(field, key, from, entry.value, templateCause(entry)));
    writes.push({ field, key, value: from, ...withdrawalCause(found.owned[field].get(key), view) });
    return undefined;
  });
  return { ...withWrites(draft, writes, owned), deferred };
}

function mustWait(field: Field, key: string, { actor, base, layers }: View): boolean {
  const isKubelet = actor.role === "kubelet";
  if (field === "annotations") return isKubelet && isReservedAnnotation(key);
  if (field !== "labels" || !isPrivilegedLabel(key)) return false;
  // An unsealed record is not believed about a privileged label's earlier value, so overwriting one would lose it.
  // Nor is it believed about a computed label whose source has changed since.
  return isKubelet || base.labels.has(key) || layers.some(({ sources }) => sources?.has(key));
}
