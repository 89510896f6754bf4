/** The section `groups` of the record. */

import { digest } from "../../../base/digest.ts";
import { canonicalJson, isObject, type JsonObject, withSortedKeys } from "../../../base/json.ts";
import { compareText } from "../../../base/text.ts";
import type { GroupRecord, NodeRecord } from "../../model/index.ts";
import { isFlag, isOptionalText, isOptionalTime, isText, isTime, type Section } from "./checks.ts";

export function readGroups(json: unknown = {}): Section<Map<string, GroupRecord>> {
  const entries = isObject(json) ? Object.entries(json) : [];
  const value = new Map<string, GroupRecord>();
  for (const [name, entry] of entries.filter(([, entry]) => isGroupRecord(entry))) {
    const { revision, excused, lastGood, uncleaned, withdraw, pace, turn, conditions } = entry as GroupRecord;
    value.set(name, { revision, excused, lastGood, uncleaned, withdraw, pace, turn, conditions });
  }
  return { value, isWhole: isObject(json) && value.size === entries.length };
}

function isGroupRecord(json: unknown): boolean {
  if (!isObject(json)) return false;
  const { revision, withdraw, pace, sum, turn, conditions = {} } = json;
  if (!isObject(conditions) || !Object.values(conditions).every(isConditionalState)) return false;
  // A pace holds a predicate, which only the policy's schema could check. Its sum shows that it is as it was validated.
  return (
    [revision, json.lastGood].every(isOptionalText) &&
    [withdraw, json.uncleaned, json.excused].every(isFlag) &&
    sum === sumOf(pace) &&
    (turn === undefined || isTurn(turn))
  );
}

function isTurn(json: unknown): boolean {
  return (
    isObject(json) &&
    isTime(json.since) &&
    isOptionalText(json.revision) &&
    [json.soakOnly, json.doubtful].every(isFlag) &&
    (json.before === undefined || isTurnStart(json.before))
  );
}

function isTurnStart(json: unknown): boolean {
  const isValues = (values: unknown): boolean =>
    isObject(values) && Object.values(values).every((value) => value === null || isText(value));
  return isObject(json) && isTime(json.at) && isValues(json.labels) && isValues(json.taints);
}

function isConditionalState(json: unknown): boolean {
  return isObject(json) && isOptionalText(json.revision) && isFlag(json.on) && isOptionalTime(json.falseSince);
}

function sumOf(pace: unknown): string | undefined {
  return pace === undefined ? undefined : digest(canonicalJson(pace));
}

export function formatGroups(groups: NodeRecord["groups"]): JsonObject | undefined {
  if (groups.size === 0) return undefined;
  const entries = [...groups].sort(([a], [b]) => compareText(a, b));
  return Object.fromEntries(entries.map(([name, entry]) => [name, formatGroup(entry)]));
}

function formatGroup(entry: GroupRecord): JsonObject {
  const { revision, excused, lastGood, uncleaned, withdraw, pace, turn, conditions } = entry;
  return {
    revision,
    excused,
    lastGood,
    uncleaned,
    withdraw,
    conditions: withSortedKeys(conditions),
    pace: withSortedKeys(pace),
    sum: sumOf(pace),
    turn: turn && {
      since: turn.since,
      revision: turn.revision,
      soakOnly: turn.soakOnly,
      doubtful: turn.doubtful,
      before: withSortedKeys(turn.before),
    },
  };
}
