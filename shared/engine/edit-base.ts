/** Lets another writer, such as a NodeClass, change a Node underneath the groups' templates. */

import { copyMaps, FIELDS, type NodeFields, setOrDelete } from "../api/fields.ts";
import { STATE_ANNOTATION } from "../api/keys.ts";
import type { Node } from "../api/node.ts";
import type { Policy } from "../policy/policy.ts";
import { inspectNode } from "./inspect/inspect.ts";
import { parseRecord } from "./inspect/record/read.ts";
import { emptyRecord, undo } from "./inspect/record/record.ts";
import { formatRecord } from "./inspect/record/write.ts";
import type { Layer, OwnerState } from "./model/index.ts";
import { liftMarks } from "./shape/marks.ts";
import { reshape } from "./shape/patch.ts";
import { layTemplates } from "./shape/templates.ts";

/** Where a group holds a key, the group's value stays and the new one becomes the key's earlier value. */
export function editBase(node: Node, policy: Policy, edit: (base: NodeFields) => NodeFields): Node {
  const { live, base, record } = inspectNode({ node, policy });
  const edited = edit(base);
  const [fields, keys] = [copyMaps(live), copyMaps(record.keys)];
  let recordChanged = false;
  for (const field of FIELDS) {
    for (const key of new Set([...base[field].keys(), ...edited[field].keys()])) {
      const [value, entry] = [edited[field].get(key), keys[field].get(key)];
      if (value === base[field].get(key)) continue;
      if (entry && entry.value === live[field].get(key)) {
        keys[field].set(key, { ...entry, was: value });
        recordChanged = true;
      } else {
        setOrDelete(fields[field], key, value);
      }
    }
  }
  if (recordChanged)
    setOrDelete(fields.annotations, STATE_ANNOTATION, formatRecord({ ...record, keys, uid: node.metadata.uid }));
  return reshape(node, fields);
}

/**
 * Merges templates as groups' are merged, with a record of their own in `annotation`. The result is the caller's to
 * edit.
 */
export function overlayApart(live: NodeFields, layers: Layer[], annotation: string): NodeFields {
  const parsed = parseRecord(live.annotations.get(annotation));
  const record = parsed.status === "read" ? parsed.record : emptyRecord();
  const canvas = { base: undo(live, record.keys), layers, stateOf: (): OwnerState => "enforced" };
  const { fields, owned } = layTemplates(liftMarks({ live, record }), canvas);
  const merged = copyMaps(fields);
  setOrDelete(merged.annotations, annotation, formatRecord({ ...emptyRecord(), keys: owned }));
  return merged;
}
