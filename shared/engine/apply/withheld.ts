/** What running Nodes may not get must not reach the fleet through the Nodes that replace them. */

import { oncePer } from "../../base/once.ts";
import { isProven, type Rollouts } from "../../policy/rollout-state.ts";
import { withheldKey } from "../../policy/withheld.ts";
import { currentCheck, mayDisplace } from "../fit/coverage.ts";
import { rolloutOf } from "../inspect/owners.ts";
import { refusedOn } from "../inspect/refused.ts";
import type { NodePlan, View, Waiting } from "../model/index.ts";
import { rolesIn } from "../shape/change.ts";
import type { Shaped } from "./edits.ts";

export function withheldFrom(
  { unfinished }: Pick<Shaped, "unfinished">,
  waiting: readonly Waiting[],
  view: View,
): Pick<NodePlan, "withheld" | "behind"> {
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
  return { withheld, behind: [...view.behind, ...partners] };
}

/** A Node that needed no edit, or that came by it in a join, says nothing of whether a hold has ended. */
export function witnessedBy({ edited }: Pick<Shaped, "edited">, view: View): string[] | undefined {
  const { rollouts } = view.policy;
  if (!rollouts || view.isJoining) return undefined;
  const { uid = "" } = view.stored.metadata;
  return heldRollouts(rollouts).flatMap(([group, { heldOn }]) =>
    edited.has(group) || heldOn?.includes(uid) ? group : [],
  );
}

const heldRollouts = oncePer(({ states }: Rollouts) => [...states].filter(([, { heldOn }]) => heldOn));

/** A pause keeps an edit from being checked, so all that it takes from pods then counts as harmful. */
function harmfulKeys({ gate, group, changes = [] }: Waiting, view: View): string[] {
  if (gate === "pause")
    return changes
      .filter((change) => mayDisplace(change) && (change.kind === "taint" || change.from !== undefined))
      .map(({ kind, key }) => withheldKey(kind, key));
  const stranded = gate === "stranding" ? (currentCheck(view)?.stranded ?? []) : [];
  const keys = new Set(stranded.flatMap((entry) => (entry.group === group ? entry.keys : [])));
  // Where the key to blame is another group's, this one may have brought that about by a role.
  if (changes.some((change) => change.group !== group && keys.has(withheldKey(change.kind, change.key))))
    for (const change of changes) if (rolesIn(change).length > 0) keys.add(withheldKey(change.kind, change.key));
  return [...keys];
}
