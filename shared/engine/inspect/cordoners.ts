/** What `managedFields` tells of who has cordoned a Node. */

import { FIELD_MANAGER } from "../../api/keys.ts";
import type { Node, ObjectMeta } from "../../api/node.ts";
import { dig } from "../../base/json.ts";

export type FieldManager = NonNullable<ObjectMeta["managedFields"]>[number];

export function otherCordoners({ metadata }: Node): FieldManager[] {
  return (metadata.managedFields ?? []).filter(
    ({ manager, fieldsV1 }) => manager !== FIELD_MANAGER && dig(fieldsV1, "f:spec", "f:unschedulable") !== undefined,
  );
}

/** When someone else may last have cordoned the Node, in epoch milliseconds. */
export function lastCordonByOthers(node: Node): number {
  return Math.max(0, ...otherCordoners(node).map(({ time = "" }) => Date.parse(time) || 0));
}
