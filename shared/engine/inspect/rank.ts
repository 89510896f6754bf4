/**
 * Who gets a key that several want. Between groups the higher priority wins, and then the first name, whether a group
 * wants the key by its template, a conditional template or a hand-over. Within a group those lie over each other in
 * that order. Nothing else in the engine compares ranks for a key.
 */

import type { Field } from "../../api/fields.ts";
import { compareRank } from "../../policy/policy.ts";
import type { Layer, Mark, Owned, OwnerState, View } from "../model/index.ts";
import { isKept } from "./owners.ts";

type Rank = Pick<Layer, "name" | "priority">;

/** `layers` are in order of rank. */
export function firstWriter(layers: readonly Layer[], field: Field, key: string): Layer | undefined {
  return layers.find(({ writes }) => writes[field].has(key));
}

function outranks(rank: Rank, rival: Rank): boolean {
  return rank.name !== rival.name && compareRank(rank, rival) < 0;
}

/** A frozen group keeps the rank at which it wrote the key, and an orphan yields to any live group. */
function recordedRank({ group: name, priority }: Owned, state: OwnerState): Rank {
  return { name, priority: state === "deleted" ? -Number.MAX_VALUE : priority };
}

/** Whether a template's key stays although its group no longer writes it. `rival` is the first group that does. */
export function outlasts(entry: Owned, state: OwnerState, rival: Layer | undefined): boolean {
  return isKept(state) && (!rival || outranks(recordedRank(entry, state), rival));
}

/** Whether the entry would keep the key from the rival even if its group were frozen now. */
export function wouldOutlast(entry: Owned, rival: Layer | undefined): boolean {
  return outlasts(entry, "frozen", rival);
}

/** Whether a mark covers the key, which has this value from the draft's owner or from a template. */
export function markWins(
  { field, key, entry }: Mark,
  beneath: { owner: Owned | undefined; value: string | undefined },
  { layers, policy, stateOf }: View,
): boolean {
  const rankOf = (owned: Owned): Rank =>
    (stateOf(owned.group) === "enforced" && policy.group(owned.group)) || recordedRank(owned, stateOf(owned.group));
  // The record need not list a template's key, if the Node had that value by itself.
  const writers = layers.filter(({ writes }) => writes[field].has(key) && writes[field].get(key) === beneath.value);
  const rivals = beneath.owner ? [...writers, rankOf(beneath.owner)] : writers;
  return !rivals.some((rival) => outranks(rival, rankOf(entry)));
}
