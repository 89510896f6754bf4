/** What running Nodes may not get must not reach the fleet through the Nodes that replace them. */

import { withheldKey } from "../../policy/withheld.ts";
import { currentCheck } from "../fit/coverage.ts";
import { refusedOn } from "../inspect/refused.ts";
import type { NodePlan, View, Waiting } from "../model/index.ts";

export function withheldKeys(waiting: readonly Waiting[], view: View): NodePlan["withheld"] {
  // A Node that is refused a taint as it joins keeps its join taint, and no running Node need be without that taint.
  if (view.isJoining) return undefined;
  const refused = refusedOn(view).flatMap(({ change: { group, kind, key, to } }) =>
    group && to !== undefined ? { group, key: withheldKey(kind, key) } : [],
  );
  const stranding = waiting.flatMap(({ gate, group = "" }) => {
    const stranded = gate === "stranding" ? (currentCheck(view)?.stranded ?? []) : [];
    const keys = new Set(stranded.flatMap((entry) => (entry.group === group ? entry.keys : [])));
    return [...keys].map((key) => ({ group, key }));
  });
  return refused.length + stranding.length > 0 ? [...refused, ...stranding] : undefined;
}
