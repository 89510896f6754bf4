/**
 * Plain scalars as kubectl reads them (YAML 1.1, without times and base 60), so that a file means the same to Drover
 * as to the cluster. https://github.com/kubernetes-sigs/yaml
 */

import {
  defineMappingTag,
  defineScalarTag,
  FAILSAFE_SCHEMA,
  mapTag,
  mergeTag,
  NOT_RESOLVED,
  nullCoreTag,
  type Schema,
} from "js-yaml";
import { once } from "../base/once.ts";
import { NON_TEXT_KEY } from "./place.ts";

const TRUE = new Set(["y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"]);
const FALSE = new Set(["n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"]);
const NUMBER = /^[-+]?(0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?)$/;

function readNumber(source: string): number | typeof NOT_RESOLVED {
  const digits = source.replaceAll("_", "");
  if (!NUMBER.test(digits)) return /^[-+]?\.(inf|Inf|INF|nan|NaN|NAN)$/.test(source) ? Number.NaN : NOT_RESOLVED;
  const unsigned = digits.replace(/^[-+]/, "");
  const magnitude = /^0[0-7]+$/.test(unsigned) ? Number.parseInt(unsigned, 8) : Number(unsigned);
  // What overflows a float stays text, as a hash such as 12e4567 does.
  if (!Number.isFinite(magnitude)) return NOT_RESOLVED;
  return digits.startsWith("-") ? -magnitude : magnitude;
}

/** A key such as `no` or `1.10` is marked, not refused: it is a fault only in a document that Drover reads. */
export function keyText(key: unknown): string {
  if (typeof key === "string") return key;
  return NON_TEXT_KEY + (typeof key === "object" && key !== null ? "a collection" : String(key));
}

/** It is made at its first use, since a function loads js-yaml only then. */
export const kubernetesSchema: () => Schema = once(() => {
  const boolTag = defineScalarTag("tag:yaml.org,2002:bool", {
    implicit: true,
    implicitFirstChars: [..."yYnNtTfFoO"],
    resolve: (source) => (TRUE.has(source) ? true : FALSE.has(source) ? false : NOT_RESOLVED),
    identify: () => false,
  });
  const numberTags = ["int", "float"].map((name) =>
    defineScalarTag(`tag:yaml.org,2002:${name}`, {
      implicit: name === "float",
      implicitFirstChars: [..."+-.0123456789"],
      resolve: readNumber,
      identify: () => false,
    }),
  );
  const markingMapTag = defineMappingTag<Record<string, unknown>>(mapTag.tagName, {
    create: mapTag.create,
    addPair: (map, key, value) => mapTag.addPair(map, keyText(key), value),
    has: (map, key) => mapTag.has(map, keyText(key)),
    keys: mapTag.keys,
    get: mapTag.get,
    identify: () => false,
  });
  return FAILSAFE_SCHEMA.withTags(nullCoreTag, boolTag, numberTags, mergeTag, markingMapTag);
});

/** Whether this text, written without quotes, is read back as itself. */
export function staysText(plain: string): boolean {
  return kubernetesSchema().resolveImplicitScalarTag(plain).tag === kubernetesSchema().defaultScalarTag;
}
