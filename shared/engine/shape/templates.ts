/** The merge: lays the groups' templates over the Node as everyone else made it. */

import { copyMaps, emptyMaps, FIELDS, type Field, setOrDelete } from "../../api/fields.ts";
import { isForeignRecord } from "../../api/keys.ts";
import { isKept } from "../inspect/owners.ts";
import { firstWriter, outlasts, wouldOutlast } from "../inspect/rank.ts";
import { NOT_THEIRS } from "../inspect/record/record.ts";
import type { Cause, Draft, FieldKey, Layer, Owned, OwnerState, View, Write } from "../model/index.ts";
import { adopts } from "./adopt.ts";
import { withWrites } from "./draft.ts";

type Canvas = Pick<View, "base" | "layers" | "stateOf"> & Partial<Pick<View, "policy">>;

/** `found` is the Node without its marks. Its `owned` is still what the record lists. */
export function layTemplates(found: Draft, view: Canvas): Draft {
  const { layers, base } = view;
  const owned = emptyMaps<Owned>();
  const writes: Write[] = [];
  for (const field of FIELDS) {
    const keys = new Set<string>();
    for (const layer of layers) for (const key of layer.writes[field].keys()) keys.add(key);
    for (const key of found.owned[field].keys()) keys.add(key);
    for (const key of keys) {
      const [prior, live] = [found.owned[field].get(key), found.fields[field].get(key)];
      const writer = firstWriter(layers, field, key);
      if (prior && staysAsItIs(prior, live, writer, view)) {
        owned[field].set(key, prior);
        continue;
      }
      const entry = writer && entryFor(writer, { field, key }, prior, view);
      if (entry) owned[field].set(key, entry);
      const value = (writer?.writes ?? base)[field].get(key);
      if (value === live) continue;
      const source = field === "labels" ? writer?.sources?.get(key) : undefined;
      const { group, reason } = entry ? templateCause(entry, source) : withdrawalCause(prior, view);
      writes.push({ field, key, value, group, reason });
    }
  }
  return withWrites(found, writes, owned);
}

/** A frozen group's entry stays even after someone's edit, since such a group writes nothing. An orphan's does not. */
function staysAsItIs(prior: Owned, live: string | undefined, writer: Layer | undefined, view: Canvas): boolean {
  const state = view.stateOf(prior.group);
  return outlasts(prior, state, writer) && (state === "frozen" || live === prior.value);
}

/** `undefined` if there is nothing to remember. */
function entryFor(writer: Layer, { field, key }: FieldKey, prior: Owned | undefined, view: Canvas): Owned | undefined {
  const value = writer.writes[field].get(key) as string;
  const found = earlierValue(key, view.base[field].get(key));
  const was = found === value && adopts(writer, { field, key }, view.policy) ? undefined : found;
  const rival = view.layers.find(({ writes }) => (writes[field].get(key) ?? value) !== value);

  // An entry that would still win is kept, so that an edit which changes nothing on a Node does not write to it.
  const isStillGood =
    prior?.value === value &&
    prior.was === was &&
    view.layers.some(({ name, writes }) => name === prior.group && writes[field].get(key) === value) &&
    wouldOutlast(prior, rival);
  if (isStillGood) return prior;
  return was !== value || rival || isRepairedFromRecord(writer, field)
    ? { value, group: writer.name, priority: writer.priority, was }
    : undefined;
}

/**
 * While edits wait, only what the record lists is repaired. So it lists every key of a paced group, and every taint,
 * since pods that land in its absence stay. Listing more would write to Nodes that are in shape as they are.
 */
function isRepairedFromRecord({ spec }: Layer, field: Field): boolean {
  return !!spec && (!!spec.rollout || field === "taints");
}

/** Another manager's record describes its past template, so putting it back would mislead that manager. */
function earlierValue(key: string, found: string | undefined): string | undefined {
  return isForeignRecord(key) ? undefined : found;
}

export function templateCause({ group }: Owned, source?: string): Cause {
  return { group, reason: `template of group ${group}${source ? `, from ${source}` : ""}` };
}

const WITHDRAWALS: Partial<Record<OwnerState, string>> = {
  released: "is released",
  withdrawn: "is gone from the policy, and had deletionPolicy Withdraw",
};

export function withdrawalCause(prior: Owned | undefined, { stateOf }: Canvas): Cause {
  if (!prior) return NOT_THEIRS;
  const { group } = prior;
  return { group, reason: `group ${group} ${WITHDRAWALS[stateOf(group)] ?? "no longer sets it"}` };
}

/** The draft with these keys as `found` lists them, so that drift from the recorded values is still repaired. */
export function keepAsRecorded(draft: Draft, found: Draft, keys: readonly FieldKey[], { stateOf }: View): Draft {
  if (keys.length === 0) return draft;
  const owned = copyMaps(draft.owned);
  const writes = keys.map(({ field, key }): Write => {
    const [prior, live] = [found.owned[field].get(key), found.fields[field].get(key)];
    const isRepaired = prior && live !== prior.value && !isKept(stateOf(prior.group));
    setOrDelete(owned[field], key, isRepaired ? { ...prior, was: earlierValue(key, live) } : prior);
    return { field, key, value: isRepaired ? prior.value : live, ...(prior ? templateCause(prior) : NOT_THEIRS) };
  });
  return withWrites(draft, writes, owned);
}
