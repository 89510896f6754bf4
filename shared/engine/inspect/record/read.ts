/** Reads a record section by section, so that one which is damaged, or newer than this release, costs no other. */

import { FIELDS, type Field } from "../../../api/fields.ts";
import { isLabelValue } from "../../../api/syntax.ts";
import { isObject, type JsonObject, tryParseJson } from "../../../base/json.ts";
import type { CordonReason, CordonState, NodeRecord, Owned, StoredReason } from "../../model/index.ts";
import { isFlag, isOneOf, isOptionalText, isOptionalTime, isText, isTime, readNames, type Section } from "./checks.ts";
import { readGroups } from "./groups.ts";
import { readDrain, readEviction } from "./progress.ts";
import { ALLOWANCES, BY_HAND } from "./reasons.ts";
import { isOwnable, MARK_KINDS } from "./record.ts";
import { FIRST_VERSION, OPEN_VERSION } from "./write.ts";

const SECTIONS: readonly string[] = ["version", "uid", ...FIELDS, "joined", "held", "cordon", "groups", "eviction"];

export type ParsedRecord =
  /** `damaged` names the sections of which something could not be read. */
  | { status: "read"; record: NodeRecord; damaged: string[] }
  | { status: "absent" }
  | { status: "unreadable" }
  | { status: "newer"; version: number; uid: unknown };

export function parseRecord(text: string | undefined): ParsedRecord {
  if (text === undefined) return { status: "absent" };
  const json = tryParseJson(text);
  if (!isObject(json) || typeof json.version !== "number") return { status: "unreadable" };
  const { version, uid } = json;
  // Version 2 is written only to hold a section, so without any it is not the format that this release knows.
  const isOpen = version === OPEN_VERSION && Object.keys(json).some((name) => name !== "version" && name !== "uid");
  if (version !== FIRST_VERSION && !isOpen) return { status: "newer", version, uid };
  if (!isOptionalText(uid)) return { status: "unreadable" };

  const damaged: string[] = [];
  function section<T>(name: string, { value, isWhole }: Section<T>): T {
    if (!isWhole) damaged.push(name);
    return value;
  }
  const record: NodeRecord = {
    uid,
    keys: {
      labels: section("labels", readKeys("labels", json.labels)),
      annotations: section("annotations", readKeys("annotations", json.annotations)),
      taints: section("taints", readKeys("taints", json.taints)),
    },
    joined: section("joined", readNames(json.joined)),
    held: section("held", { value: json.held === true, isWhole: isOneOf(json.held, [undefined, true, false]) }),
    cordon: section("cordon", readCordon(json.cordon)),
    groups: section("groups", readGroups(json.groups)),
    eviction: section("eviction", readEviction(json.eviction)),
    unknown: isOpen ? unknownSections(json) : undefined,
  };
  return { status: "read", record, damaged };
}

function unknownSections(json: JsonObject): JsonObject | undefined {
  const unknown = Object.entries(json).filter(([name]) => !SECTIONS.includes(name));
  return unknown.length > 0 ? Object.fromEntries(unknown) : undefined;
}

function readKeys(field: Field, json: unknown): Section<Map<string, Owned>> {
  const value = new Map<string, Owned>();
  const entries = json ?? {};
  if (!isObject(entries)) return { value, isWhole: false };
  let isWhole = true;
  for (const key in entries) {
    const entry = entries[key];
    if (!isOwned(field, entry)) isWhole = false;
    else if (isOwnable(field, key)) value.set(key, entry);
  }
  return { value, isWhole };
}

/** At most a mark lies over a group's 16 conditional templates, and those over a template. */
function isOwned(field: Field, entry: unknown, layers = 18): entry is Owned {
  return (
    isObject(entry) &&
    isText(entry.value) &&
    isText(entry.group) &&
    Number.isInteger(entry.priority) &&
    isOptionalText(entry.was) &&
    isOneOf(entry.mark, [undefined, ...MARK_KINDS]) &&
    isOptionalText(entry.part) &&
    (entry.under === undefined || (layers > 1 && isOwned(field, entry.under, layers - 1))) &&
    // A value that the API server refuses would fail every later write to the Node.
    (field === "annotations" || isLabelValue(entry.was ?? ""))
  );
}

function readCordon(json: unknown): Section<CordonState | undefined> {
  if (!isObject(json) || !Array.isArray(json.reasons)) return { value: undefined, isWhole: json === undefined };
  const [drain, via] = [readDrain(json.drain), isText(json.via) ? json.via : undefined];
  return {
    value: {
      owned: json.owned === true,
      via,
      scalingDown: json.scalingDown === true || undefined,
      reasons: json.reasons.map(readReason),
      drain: drain.value,
    },
    isWhole: typeof json.owned === "boolean" && drain.isWhole,
  };
}

function readReason(json: unknown): CordonReason {
  // It may be a person's, so it goes on holding the cordon.
  if (!isStoredReason(json)) return { source: "unknown", name: JSON.stringify(json), since: "" };
  return (json.source === "manual" && json.name !== BY_HAND ? { ...json, source: "controller" } : json) as CordonReason;
}

function isStoredReason(reason: unknown): reason is StoredReason {
  return (
    isObject(reason) &&
    isOneOf(reason.source, ["rule", "cloud", "manual", "maintenance"]) &&
    isText(reason.name) &&
    (reason.source === "rule" ? isText(reason.group) : reason.group === undefined) &&
    isTime(reason.since) &&
    [reason.until, reason.deadline, reason.notBefore, reason.retryAt, reason.drainedAt].every(isOptionalTime) &&
    [reason.note, reason.user, reason.overriddenBy, reason.uid, reason.bootID].every(isOptionalText) &&
    isFlag(reason.done) &&
    [reason.drain, reason.provisional, reason.restored].every((flag) => isOneOf(flag, [undefined, true, false])) &&
    (reason.allow === undefined ||
      (Array.isArray(reason.allow) && reason.allow.every((item) => isOneOf(item, ALLOWANCES)))) &&
    isOneOf(reason.state, [undefined, "waiting", "yielded"])
  );
}
