/**
 * The checks of a record's values. They are plain code because the bundled webhook loads no validator: see
 * docs/performance.md.
 */

/** A section as far as it could be read. */
export interface Section<T> {
  value: T;
  isWhole: boolean;
}

export function readNames(json: unknown = []): Section<string[]> {
  const value = Array.isArray(json) ? json.filter(isText) : [];
  return { value, isWhole: Array.isArray(json) && value.length === json.length };
}

export function isText(value: unknown): value is string {
  return typeof value === "string";
}

export function isOptionalText(value: unknown): value is string | undefined {
  return value === undefined || isText(value);
}

export function isTime(value: unknown): value is string {
  return isText(value) && value.length < 40 && !Number.isNaN(Date.parse(value));
}

export function isOptionalTime(value: unknown): boolean {
  return value === undefined || isTime(value);
}

export function isFlag(value: unknown): boolean {
  return value === undefined || value === true;
}

export function isOneOf(value: unknown, allowed: readonly unknown[]): boolean {
  return allowed.includes(value);
}
