/** Careful steps into values of unknown shape. */

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value at a path of own properties: `constructor` is a legal label key. */
export function dig(value: unknown, ...path: readonly PropertyKey[]): unknown {
  let current = value;
  for (const step of path) {
    if (typeof current !== "object" || current === null || !Object.hasOwn(current, step)) return undefined;
    current = (current as Record<PropertyKey, unknown>)[step];
  }
  return current;
}

export function digText(value: unknown, ...path: readonly PropertyKey[]): string | undefined {
  const found = dig(value, ...path);
  return typeof found === "string" ? found : undefined;
}

export function digList(value: unknown, ...path: readonly PropertyKey[]): unknown[] {
  const found = dig(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** `undefined` for what is not JSON. */
export function tryParseJson(text: string | undefined): unknown {
  if (text === undefined) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A copy of plain data in which the keys of every object are in order. */
export function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, withSortedKeys(value[key])]));
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(withSortedKeys(value));
}

/** About how many values parsing the text would make, those of any JSON inside its strings too. It stops past `most`. */
export function countValues(text: string, most: number, marks = ",{["): number {
  let count = 0;
  for (const mark of marks) {
    for (let at = text.indexOf(mark); at >= 0 && count <= most; at = text.indexOf(mark, at + 1)) count++;
  }
  return count;
}

/** As YAML's flow style would have it. `scalar` writes whatever is no list and no mapping. */
export function inline(value: unknown, scalar: (value: unknown) => string = String): string {
  if (Array.isArray(value)) return `[${value.map((item) => inline(item, scalar)).join(", ")}]`;
  if (!isObject(value)) return scalar(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${key}: ${inline(item, scalar)}`).join(", ")}}`;
}
