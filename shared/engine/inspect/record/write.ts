/** Writes a record. Equal records give equal text, so that a steady Node is never written to. */

import { FIELDS } from "../../../api/fields.ts";
import type { JsonObject } from "../../../base/json.ts";
import { compareText } from "../../../base/text.ts";
import type { CordonReason, CordonState, NodeRecord, Owned, StoredReason } from "../../model/index.ts";
import { formatGroups } from "./groups.ts";
import { formatDrain, formatEviction } from "./progress.ts";
import { reasonId } from "./reasons.ts";

/** Every release reads it, so it is written whenever it can hold the record. */
export const FIRST_VERSION = 1;
/** Whoever reads this version keeps the sections that they do not know. */
export const OPEN_VERSION = 2;

/** `undefined` when there is nothing to record. */
export function formatRecord(record: NodeRecord): string | undefined {
  const { uid, keys, joined, held, cordon, groups, eviction, unknown } = record;
  const needsOpenVersion =
    unknown ||
    eviction ||
    groups.size > 0 ||
    cordon?.reasons.some(({ source }) => source === "unknown" || source === "maintenance");
  const ownsNothing = FIELDS.every((field) => keys[field].size === 0);
  if (ownsNothing && !cordon && !held && joined.length === 0 && !needsOpenVersion) return undefined;
  return JSON.stringify({
    version: needsOpenVersion ? OPEN_VERSION : FIRST_VERSION,
    uid,
    labels: formatKeys(keys.labels),
    annotations: formatKeys(keys.annotations),
    taints: formatKeys(keys.taints),
    joined: joined.length > 0 ? joined.toSorted() : undefined,
    held: held || undefined,
    cordon: cordon && formatCordon(cordon),
    groups: formatGroups(groups),
    eviction: eviction && formatEviction(eviction),
    ...unknown,
  });
}

function formatKeys(owned: Map<string, Owned>): JsonObject | undefined {
  if (owned.size === 0) return undefined;
  const json: JsonObject = {};
  for (const key of [...owned.keys()].sort()) json[key] = formatOwned(owned.get(key) as Owned);
  return json;
}

function formatOwned({ value, group, priority, was, mark, part, under }: Owned): JsonObject {
  return { value, group, priority, was, mark, part, under: under && formatOwned(under) };
}

function formatCordon({ owned, via, scalingDown, reasons, drain }: CordonState): JsonObject {
  const known = reasons.filter(({ source }) => source !== "unknown").map(toStoredReason);
  const unknown = reasons.filter(({ source }) => source === "unknown").map(({ name }) => JSON.parse(name));
  return {
    // The admission policy looks for this key in this place, to keep a kubelet from uncordoning its Node.
    owned,
    reasons: [...known.sort((a, b) => compareText(reasonId(a), reasonId(b))).map(formatReason), ...unknown],
    drain: drain && formatDrain(drain),
    via,
    scalingDown,
  };
}

function toStoredReason(reason: CordonReason): StoredReason {
  const { source } = reason;
  return { ...reason, source: source === "controller" || source === "unknown" ? "manual" : source };
}

function formatReason(reason: StoredReason): JsonObject {
  const { source, group, name, since, until, note, state, user, overriddenBy, deadline, notBefore, restored } = reason;
  const [drain, provisional] = [reason.drain || undefined, reason.provisional || undefined];
  const allow = reason.allow?.length ? reason.allow : undefined;
  return {
    source,
    group,
    name,
    since,
    until,
    note,
    drain,
    allow,
    state,
    user,
    overriddenBy,
    deadline,
    provisional,
    notBefore,
    restored,
    retryAt: reason.retryAt,
    uid: reason.uid,
    drainedAt: reason.drainedAt,
    bootID: reason.bootID,
    done: reason.done,
  };
}
