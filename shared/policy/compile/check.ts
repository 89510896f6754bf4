/** Validates one resource against its schema, and words each fault for the person who wrote it. */

import type * as z from "zod/mini";
import { isObjectName } from "../../api/syntax.ts";
import type { Fault } from "../../base/fault.ts";
import { dig, digText, isObject } from "../../base/json.ts";
import { nearest } from "../../base/spelling.ts";
import { quote } from "../../base/text.ts";
import { findGarbled, GARBLED_ADVICE } from "../../files/garbled.ts";
import {
  describeMismatch,
  describeNonTextKey,
  describeTaintShorthand,
  type Expected,
  formatPath,
  type Path,
} from "../../files/place.ts";
import type { Resource } from "../../files/resources.ts";
import { DURATION_ADVICE } from "../schema/parts.ts";
import { metadataSchema } from "./metadata.ts";
import { isTooLarge, TOO_LARGE } from "./size.ts";

/** Of each sort, in one resource. No one reads more, and they show once these are mended. */
const MAX_FAULTS = 200;
const TOP_LEVEL = ["apiVersion", "kind", "metadata", "spec", "status"];
const EXPECTED: Record<string, Expected> = {
  string: "text",
  number: "number",
  int: "number",
  boolean: "boolean",
  array: "list",
};

export interface Checked<T> {
  /** Absent if there is any fault. */
  spec?: T;
  faults: Fault[];
}

export function faultAt({ source, locate }: Resource, path: Path, message: string): Fault {
  return { source, line: locate?.(path).line, field: formatPath(path), message };
}

export function checkResource<T>(resource: Resource, schema: z.ZodMiniType<T>): Checked<T> {
  // What the API server adds to a stored one does not count.
  if (isTooLarge(resource.locate ? resource.value : resource.value.spec)) {
    // With no line, since finding that would take as long as all the rest.
    const message = `${quote(digText(resource.value, "metadata", "name") ?? "")} ${TOO_LARGE}`;
    return { faults: [{ source: resource.source, field: "metadata.name", message }] };
  }
  const spec = checkSection(resource, "spec", schema);
  const garbled = checkEncoding(resource);
  const garbledFields = new Set(garbled.map(({ field }) => field));
  const others = [...checkEnvelope(resource), ...checkMetadata(resource), ...spec.faults];
  const faults = [...garbled, ...others.filter(({ field }) => !garbledFields.has(field))];
  return faults.length > 0
    ? { faults: faults.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)) }
    : { spec: spec.data, faults };
}

function checkSection<T>(resource: Resource, section: string, schema: z.ZodMiniType<T>): { data?: T; faults: Fault[] } {
  const value = dropNulls(resource.value[section], false);
  const { data, error } = schema.safeParse(value, { error: knownFields, jitless: true });
  const faults = (error?.issues ?? []).slice(0, MAX_FAULTS).flatMap((issue) => {
    const path = [section, ...issue.path];
    if (issue.code === "unrecognized_keys")
      return issue.keys
        .slice(0, MAX_FAULTS)
        .map((key) => faultAt(resource, [...path, key], describeUnknown(key, issue.message.split(" "))));
    return faultAt(resource, path, describeIssue(issue, dig(value, ...issue.path), resource.locate?.(path).typed));
  });
  return { data, faults };
}

/** Only for files. What the API server has stored is valid, even with a field that is newer than this release. */
function checkMetadata(resource: Resource): Fault[] {
  const { metadata } = resource.value;
  const needsCheck = resource.locate && isObject(metadata) && Object.keys(metadata).some((key) => key !== "name");
  return needsCheck ? checkSection(resource, "metadata", metadataSchema()).faults : [];
}

/** Only for files: a group that the API server has stored was never decoded by Drover. */
function checkEncoding(resource: Resource): Fault[] {
  const { status: _, ...written } = resource.value;
  return resource.locate
    ? findGarbled(written)
        .slice(0, MAX_FAULTS)
        .map((path) => faultAt(resource, path, GARBLED_ADVICE))
    : [];
}

function checkEnvelope(resource: Resource): Fault[] {
  const faults = Object.keys(resource.value)
    .filter((key) => !TOP_LEVEL.includes(key))
    .slice(0, MAX_FAULTS)
    .map((key) => faultAt(resource, [key], describeUnknown(key, TOP_LEVEL)));
  const path = ["metadata", "name"];
  const name = dig(resource.value, ...path);
  if (name === "" || name === null) {
    faults.push(faultAt(resource, path, "is empty; write a name of lower-case letters, digits, '-' and '.'"));
  } else if (typeof name !== "string") {
    faults.push(faultAt(resource, path, describeMismatch(name, "text", resource.locate?.(path).typed)));
  } else if (!isObjectName(name)) {
    faults.push(
      faultAt(resource, path, `${quote(name)} is not a valid name; use lower-case letters, digits, '-' and '.'`),
    );
  }
  return faults;
}

/** Carries an object's field names to {@link describeUnknown}, in the issue's message. */
function knownFields(issue: z.core.$ZodRawIssue): string | undefined {
  return issue.code === "unrecognized_keys" ? Object.keys((issue.inst as z.ZodMiniObject).shape).join(" ") : undefined;
}

const SELECTING = [
  "nodes",
  "when",
  "until",
  "uncordonWhen",
  "healthy",
  "startWhen",
  "doneWhen",
  "match",
  "namespaces",
  "matchLabels",
  "matchExpressions",
];
const USER_KEYED = ["labels", "annotations", "matchLabels", "capacity", "allocatable", "daemonSets", "map", "config"];

/**
 * The API server takes a field with no value as absent, and so does Drover, except where that would select more Nodes
 * or lose a key: there it is a fault.
 */
export function dropNulls(value: unknown, selecting: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => dropNulls(item, selecting));
  if (!isObject(value)) return value;
  const kept: [string, unknown][] = [];
  for (const [key, item] of Object.entries(value)) {
    const matters = SELECTING.includes(key) || (selecting && key !== "values");
    // An empty `rollout:` looks like pacing by the defaults, and would be no pacing at all.
    if (item === null && !matters && key !== "rollout") continue;
    kept.push([key, USER_KEYED.includes(key) ? item : dropNulls(item, matters || key === "exclude")]);
  }
  return Object.fromEntries(kept);
}

const HOMES_OF_CLAUSES = {
  objects: "a startWhen",
  podsReady: "a startWhen",
  noPendingPods: "a startWhen",
  rebooted: "the doneWhen of a NodeMaintenance",
};

function describeUnknown(key: string, known: string[]): string {
  if ((key === "anyOf" || key === "not") && known.includes("conditions"))
    return `${key} cannot stand here; only a not inside an anyOf may be nested, so write the cases out`;
  if (dig(HOMES_OF_CLAUSES, key) && known.includes("conditions"))
    return `${key} cannot stand here; only ${dig(HOMES_OF_CLAUSES, key)} may have it`;
  const guess = nearest(key, known);
  return `unknown field; ${guess ? `did you mean ${guess}?` : `the fields here are ${known.join(", ")}`}`;
}

function describeIssue(issue: z.core.$ZodIssue, value: unknown, typed: string | undefined): string {
  const shown = typeof value === "string" ? quote(value) : (typed ?? JSON.stringify(value));
  switch (issue.code) {
    case "invalid_type":
      if (typeof value === "string" && /taints$/i.test(String(issue.path.at(-2)))) return describeTaintShorthand(value);
      // Quotes alone would not make a duration of a number.
      if (typeof value === "number" && issue.message === DURATION_ADVICE) return `${shown} ${issue.message}`;
      return describeMismatch(value, EXPECTED[issue.expected] ?? "mapping", typed);
    case "invalid_value":
      return describeChoice(value, issue.values.map(String), typed);
    case "invalid_key": {
      const key = String(issue.path.at(-1));
      const [cause] = issue.issues;
      return describeNonTextKey(key) ?? (cause ? describeIssue(cause, key, key) : issue.message);
    }
    case "too_big":
      if (issue.origin === "array") return `has more than ${issue.maximum} entries; remove some`;
      if (issue.origin === "string") return `${shown} has more than ${issue.maximum} characters; shorten it`;
      return `${shown} is too large; the limit is ${issue.maximum}`;
    case "too_small":
      if (issue.origin === "array") return "is an empty list; add an entry, or remove the field";
      return `${shown} is too small; the least is ${issue.minimum}`;
    default:
      return issue.code === "custom" && issue.params?.sentence ? issue.message : `${shown} ${issue.message}`;
  }
}

function describeChoice(value: unknown, choices: string[], typed: string | undefined): string {
  if (value === undefined || value === null) return `is required; write one of ${choices.join(", ")}`;
  const word = typeof value === "object" ? JSON.stringify(value) : (typed ?? String(value));
  const guess = nearest(word, choices) ?? choices.find((choice) => word.toLowerCase().startsWith(choice.toLowerCase()));
  if (typeof value === "boolean") return `${word} is a boolean; this field is text, so write "${guess ?? choices[0]}"`;
  return `${quote(word)} is not one of ${choices.join(", ")}${guess ? `; write ${guess}` : ""}`;
}
