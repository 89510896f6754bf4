/** The changes of keys that another admission controller refuses on a Node. */

import { nameOf } from "../../api/node.ts";
import type { Change, RefusedChange, View } from "../model/index.ts";

const NONE: readonly RefusedChange[] = [];

export function refusedOn({ facts, node }: Pick<View, "facts" | "node">): readonly RefusedChange[] {
  return facts.refused?.get(nameOf(node)) ?? NONE;
}

export function isOnSameKey(a: Change, b: Change): boolean {
  return a.kind === b.kind && a.key === b.key;
}
