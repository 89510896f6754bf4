/** Tells the changes that undo someone else's write from those that the policy or the Node's state brings. */

import { fieldsOf } from "../../api/fields.ts";
import type { Node } from "../../api/node.ts";
import { parseRecord } from "../inspect/record/read.ts";
import { recordText } from "../inspect/record/record.ts";
import type { Change } from "../model/index.ts";
import { fieldOf } from "../shape/change.ts";

/** The changes that put back a value which the record lists already, or clean up a key which it does not list. */
export function repairsAmong(changes: readonly Change[], before: Node): Change[] {
  const parsed = changes.length > 0 ? parseRecord(recordText(before)) : undefined;
  const keys = parsed?.status === "read" ? parsed.record.keys : undefined;
  return changes.filter((change) => {
    const field = fieldOf(change);
    return field && keys?.[field].get(change.key)?.value === change.to;
  });
}

/** The changes that were written, and yet are not on the Node as it was stored. */
export function undoneAmong(changes: readonly Change[], stored: Node): Change[] {
  const fields = fieldsOf(stored);
  return changes.filter((change) => {
    const field = fieldOf(change);
    return field && fields[field].get(change.key) !== change.to;
  });
}
