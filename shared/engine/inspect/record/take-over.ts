/** On a Node that a group's predecessor managed, what the predecessor wrote becomes Drover's. */

import { copyMaps, FIELDS } from "../../../api/fields.ts";
import { writtenBy } from "../../../policy/predecessor.ts";
import type { Inspection, NodeRecord } from "../../model/index.ts";
import { isOwnable } from "./record.ts";

/** `undefined` if there is nothing to take over. The record may have been begun by another group. */
export function takeOver({ live, record, enforced }: Inspection): NodeRecord | undefined {
  const { name: group = "", priority = 0, predecessor } = enforced.find((member) => member.predecessor) ?? {};
  if (!predecessor || record.keys.annotations.has(predecessor.annotation)) return undefined;
  const written = writtenBy(predecessor, live.annotations);
  if (!written) return undefined;
  const keys = copyMaps(record.keys);
  for (const field of FIELDS) {
    for (const [key, value] of written[field]) {
      if (isOwnable(field, key) && !keys[field].has(key)) keys[field].set(key, { value, group, priority });
    }
  }
  return { ...record, keys };
}
