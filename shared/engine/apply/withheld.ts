/** What running Nodes may not get must not reach the fleet through the Nodes that replace them. */

import { isProven } from "../../policy/rollout-state.ts";
import { withheldKey } from "../../policy/withheld.ts";
import { currentCheck, mayDisplace } from "../fit/coverage.ts";
import { rolloutOf } from "../inspect/owners.ts";
import { refusedOn } from "../inspect/refused.ts";
import type { Change, NodePlan, View, Waiting } from "../model/index.ts";
import { rolesIn } from "../shape/change.ts";
import type { Shaped } from "./edits.ts";

export function withheldFrom(
  { unfinished }: Pick<Shaped, "unfinished">,
  waiting: readonly Waiting[],
  view: View,
): Pick<NodePlan, "withheld" | "stranded" | "behind"> {
  const refused = refusedOn(view);
  // A Node that is refused a taint as it joins keeps its join taint, and no running Node need be without that taint.
  if (view.isJoining || waiting.length + refused.length === 0) return { behind: view.behind };
  // A group whose key passes to or from one that waits, or lies under its key, has an edit that waits with it.
  const partners = [...unfinished].filter(
    (group) =>
      rolloutOf(view, group) && !isProven(rolloutOf(view, group)) && !waiting.some((one) => one.group === group),
  );
  const withheld = [
    ...refused.flatMap(({ change: { group, kind, key, to } }) =>
      group && to !== undefined ? { group, key: withheldKey(kind, key) } : [],
    ),
    ...waiting.flatMap((entry) =>
      harmfulKeys(entry, view).flatMap((key) => [entry.group ?? "", ...partners].map((group) => ({ group, key }))),
    ),
  ];
  const stranded = waiting.some(({ gate }) => gate === "stranding") ? currentCheck(view)?.stranded : undefined;
  return { withheld, stranded, behind: [...view.behind, ...partners] };
}

/** A pause keeps an edit from being checked, so all that it takes from pods then counts as harmful. */
function harmfulKeys({ gate, group, changes = [] }: Waiting, view: View): string[] {
  const keyOf = ({ kind, key }: Change): string => withheldKey(kind, key);
  const takesFromPods = (change: Change): boolean =>
    mayDisplace(change) && (change.kind === "taint" || change.from !== undefined);
  const stranded = gate === "stranding" ? (currentCheck(view)?.stranded ?? []) : [];
  const keys =
    gate === "pause"
      ? changes.filter(takesFromPods).map(keyOf)
      : stranded.flatMap((entry) => (entry.group === group ? entry.keys : []));
  // Where the key to blame is another group's, this one may have brought that about by a role.
  const isOthers = changes.some((change) => change.group !== group && keys.includes(keyOf(change)));
  const roles = isOthers ? changes.filter((change) => rolesIn(change).length > 0) : [];
  return [...new Set([...keys, ...roles.map(keyOf)])];
}
