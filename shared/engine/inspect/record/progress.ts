/** A drain's progress as it is stored, and the section `eviction`. */

import { isLabelKey, isLabelValue } from "../../../api/syntax.ts";
import { dig, digList, digText, isObject, type JsonObject } from "../../../base/json.ts";
import type { DrainProgress, Eviction } from "../../model/index.ts";
import { isFlag, isOneOf, isOptionalText, isOptionalTime, isText, isTime, readNames, type Section } from "./checks.ts";

const DRAIN_STATES: readonly DrainProgress["state"][] = ["Draining", "Blocked", "TimedOut", "Drained"];

/** A drain in a phase that this release does not know is still under way, and its next step finds out how far. */
export function readDrain(json: unknown): Section<DrainProgress | undefined> {
  if (!isObject(json) || !isTime(json.since)) return { value: undefined, isWhole: json === undefined };
  const { state, detail, movedAt, emptyAt, queued, rosters = {} } = json;
  const isWhole =
    isOneOf(state, DRAIN_STATES) &&
    isOptionalText(detail) &&
    [queued, json.awaitsStart].every(isFlag) &&
    [movedAt, emptyAt].every(isOptionalTime) &&
    isObject(rosters) &&
    Object.values(rosters).every((uids) => readNames(uids).isWhole);
  return { value: isWhole ? (json as unknown as DrainProgress) : { since: json.since, state: "Draining" }, isWhole };
}

export function formatDrain(progress: DrainProgress): JsonObject {
  const { since, state, detail, movedAt, emptyAt, rosters, queued, awaitsStart } = progress;
  return { since, state, detail, movedAt, emptyAt, rosters, queued, awaitsStart };
}

export function readEviction(json: unknown): Section<Eviction | undefined> {
  const taints = digList(json, "taints") as Eviction["taints"];
  const { value: progress, isWhole } = readDrain(dig(json, "progress"));
  const isStaged = (taint: unknown): boolean =>
    isLabelKey(digText(taint, "key") ?? "") &&
    isLabelValue(digText(taint, "value") ?? "?") &&
    isText(dig(taint, "group")) &&
    isOptionalText(dig(taint, "from"));
  if (!progress || taints.length === 0 || !taints.every(isStaged))
    return { value: undefined, isWhole: json === undefined };
  return { value: { taints, progress }, isWhole };
}

export function formatEviction({ taints, progress }: Eviction): JsonObject {
  return {
    taints: taints.map(({ key, value, group, from }) => ({ key, value, group, from })),
    progress: formatDrain(progress),
  };
}
