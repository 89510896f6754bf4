/**
 * The API server blames a webhook's patch on the requester. A change that was due before an update may be one that
 * another admission controller refuses, and would take the update down with it. So the webhook leaves those to the
 * reconciler.
 */

import { fieldsOf } from "../api/fields.ts";
import { isCordoned, type Node } from "../api/node.ts";
import { isOnSameKey } from "./inspect/refused.ts";
import type { Change, NodePlan, View } from "./model/index.ts";
import { fieldOf } from "./shape/change.ts";

/** `planStored` plans an update that changes nothing. A join is finished on any update but a cordon. */
export function findOverdue({ changes }: NodePlan, view: View, stored: Node, planStored: () => NodePlan): Change[] {
  if (changes.length === 0 || (view.isJoining && (isCordoned(stored) || !isCordoned(view.node)))) return [];
  const before = fieldsOf(stored);
  const untouched = changes.filter((change) => {
    const field = fieldOf(change);
    return field && before[field].get(change.key) === change.from;
  });
  const due = untouched.length > 0 ? planStored().changes : [];
  return untouched.filter((change) => due.some((other) => isOnSameKey(other, change)));
}
