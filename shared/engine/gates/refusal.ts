/** An edit of which the API server refuses a part would otherwise land in a form that was never checked against the pods. */

import { splitTaintId } from "../../api/keys.ts";
import { isOnSameKey, refusedOn } from "../inspect/refused.ts";
import { no, YES } from "../inspect/verdict.ts";
import type { Action, Change, Verdict, View } from "../model/index.ts";
import { describeRefused } from "../shape/refused.ts";

export function refusal(action: Action, view: View): Verdict {
  const refused = refusedOn(view).find(({ change }) => dependsOn(action, change));
  return refused ? no(describeRefused(refused, view.node), "UpdateRefused") : YES;
}

/** A NoExecute taint lands as NoSchedule first, and without that the evicted pods would come back. */
function dependsOn({ kind, changes = [] }: Action, refused: Change): boolean {
  if (refused.kind !== "taint") return changes.some((change) => isOnSameKey(change, refused));
  const { key } = splitTaintId(refused.key);
  return kind === "eviction" || changes.some((one) => one.kind === "taint" && splitTaintId(one.key).key === key);
}
