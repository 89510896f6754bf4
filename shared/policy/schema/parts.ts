/**
 * Building blocks of the resource schemas. One definition gives the TypeScript type, the validation and the CRD:
 * a check's message completes the sentence that starts with the offending value, and `meta` goes into the CRD.
 */

import * as z from "zod/mini";
import {
  DURATION,
  isLabelKey,
  LABEL_VALUE,
  MAX_KEY_LENGTH,
  NAME_SEGMENT,
  QUALIFIED_NAME,
  RFC_3339,
} from "../../api/syntax.ts";

type Schema = z.ZodMiniType;

/** Gives a field its text for `kubectl explain`, and any other OpenAPI keywords. */
export function field<T extends Schema>(description: string, schema: T, keywords: object = {}): T {
  const described = z.clone(schema);
  z.globalRegistry.add(described, { description, ...keywords });
  return described;
}

export function optional<T extends Schema>(description: string, schema: T, keywords?: object): z.ZodMiniOptional<T> {
  const wrapper = z.optional(schema);
  z.globalRegistry.add(wrapper, { description, ...keywords });
  return wrapper;
}

/** CEL rules by which the API server repeats a check that a pattern cannot express. */
export function cel(...rules: [rule: string, message: string][]): object {
  return { "x-kubernetes-validations": rules.map(([rule, message]) => ({ rule, message })) };
}

/** Has the API server refuse a list in which two entries agree on these fields. */
export function keyedBy(...keys: string[]): object {
  return { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys };
}

export function list<T extends Schema>(item: T, most: number): z.ZodMiniArray<T> {
  return z.array(item).check(z.maxLength(most));
}

/** For a clause in which an empty list could mean "none" as well as "any". */
export function nonEmptyList<T extends Schema>(item: T, most: number): z.ZodMiniArray<T> {
  return z.array(item).check(z.minLength(1), z.maxLength(most));
}

export function text(pattern: RegExp, most: number, message: string): z.ZodMiniString<string> {
  return z.string(message).check(z.maxLength(most, { abort: true }), z.regex(pattern, { error: message, abort: true }));
}

type Report = (path: PropertyKey[], message: string) => void;

/** A check across fields. It reports at the path that it names, in a sentence of its own. */
export function rule<T>(find: (value: T, report: Report, hasFaults: boolean) => void): z.core.$ZodCheck<T> {
  return z.check<T>(({ value, issues }) => {
    find(
      value,
      (path, message) => {
        issues.push({ code: "custom", input: value, path, message, params: { sentence: true }, continue: true });
      },
      issues.length > 0,
    );
  });
}

export function unique<T>(identify: (item: T) => string, what: string): z.core.$ZodCheck<T[]> {
  return rule<T[]>((items, report) => {
    const seen = new Set<string>();
    for (const [index, item] of items.entries()) {
      const id = identify(item);
      if (seen.has(id)) report([index], `${what} ${id} is repeated; keep one, or rename it`);
      seen.add(id);
    }
  });
}

export const KEY_ADVICE =
  "is not a valid key; write [prefix/]name, with a lower-case DNS prefix and a name of at most 63 letters, digits, '-', '_' and '.' that starts and ends with a letter or digit";

export const qualifiedName = text(QUALIFIED_NAME, MAX_KEY_LENGTH, KEY_ADVICE).check(z.refine(isLabelKey, KEY_ADVICE));

export const labelValue = text(
  LABEL_VALUE,
  63,
  "is not a valid value; use at most 63 letters, digits, '-', '_' and '.', and start and end with a letter or digit",
);

export const segment = text(
  NAME_SEGMENT,
  63,
  "is not a valid name; use at most 63 letters, digits, '-', '_' and '.', and start and end with a letter or digit",
);

export const DURATION_ADVICE = "is not a duration; write a number and a unit, such as 90s, 10m or 1h30m";

export const duration = text(DURATION, 64, DURATION_ADVICE);

const TIME_ADVICE =
  'is not a time; write a real date, a T, the time with seconds, and an offset, as in "2027-01-05T22:00:00Z"';

export function time(): z.ZodMiniString<string> {
  // JavaScript would take the 30th of February for a day in March.
  const isReal = (given: string): boolean =>
    !Number.isNaN(Date.parse(given)) && new Date(given.slice(0, 10)).toISOString().startsWith(given.slice(0, 10));
  return text(RFC_3339, 40, TIME_ADVICE).check(z.refine(isReal, TIME_ADVICE));
}

const QUANTITY = /^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$/;
const QUANTITY_ADVICE = 'is not a quantity; write a number with an optional suffix, such as "500" or "64Gi"';

/** The OpenAPI keywords of a field that holds a {@link quantity}. */
export const AS_QUANTITY = { "x-kubernetes-int-or-string": true, pattern: QUANTITY.source };

export function quantity(): z.ZodMiniType<number | string> {
  return z.union([z.int().check(z.gte(0, QUANTITY_ADVICE)), text(QUANTITY, 32, QUANTITY_ADVICE)], QUANTITY_ADVICE);
}

const PERCENTAGE = /^(100|[1-9]?[0-9])%$/;
const LIMIT_ADVICE =
  'is not a budget; write a whole number from 0, without quotes, or a percentage from "0%" to "100%"';

/** A number of Nodes, or a percentage of a group's members. */
export type Limit = number | string;

export const limitSchema: z.ZodMiniType<Limit> = z.union(
  [z.int32().check(z.gte(0, LIMIT_ADVICE)), z.string().check(z.regex(PERCENTAGE, LIMIT_ADVICE))],
  LIMIT_ADVICE,
);

export function optionalLimit(
  description: string,
  keywords: object = { minimum: 0 },
): z.ZodMiniOptional<z.ZodMiniType<Limit>> {
  return optional(description, limitSchema, {
    "x-kubernetes-int-or-string": true,
    pattern: PERCENTAGE.source,
    ...keywords,
  });
}

export const MAX_MAP_KEYS = 256;

type Text = z.ZodMiniString<string>;

export function mapOf<T extends Schema>(key: Text, value: T): z.ZodMiniRecord<Text, T> {
  return z.record(key, value).check(
    rule<object>((map, report) => {
      if (Object.keys(map).length > MAX_MAP_KEYS) report([], `has more than ${MAX_MAP_KEYS} keys; split the group`);
    }),
  );
}

export const VALID_KEYS: [string, string] = [
  `self.all(key, key.matches('${QUALIFIED_NAME.source}'))`,
  "every key must be a qualified name, such as example.com/team",
];
