/**
 * The small languages inside a policy: names, keys, durations and globs.
 * https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/#syntax-and-character-set
 *
 * The patterns also go into the CRDs, so they keep to what Go's RE2 reads.
 */

const DNS_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const SUBDOMAIN = `${DNS_LABEL}([.]${DNS_LABEL})*`;
const SEGMENT = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";

export const OBJECT_NAME = new RegExp(`^${SUBDOMAIN}$`);
export const NAMESPACED_NAME = new RegExp(`^${DNS_LABEL}[/]${SUBDOMAIN}$`);
export const QUALIFIED_NAME = new RegExp(`^(${SUBDOMAIN}[/])?${SEGMENT}$`);
export const NAME_SEGMENT = new RegExp(`^${SEGMENT}$`);
export const LABEL_VALUE = new RegExp(`^(${SEGMENT})?$`);
export const DURATION = /^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$/;
/** A path into any object, such as `status.replicas`, `items[0].name` or `metadata.labels['example.com/a']`. */
export const OBJECT_PATH = /^[.]?[-A-Za-z0-9_]+([.][-A-Za-z0-9_]+|\[[0-9]+\]|\['[^']+'\])*$/;
export const RFC_3339 = /^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?(Z|[-+][0-9]{2}:[0-9]{2})$/;

export const MAX_NAME_LENGTH = 253;
export const MAX_KEY_LENGTH = 317;
export const TAINT_EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"] as const;
export const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"] as const;

export function isObjectName(name: string): boolean {
  return name.length <= MAX_NAME_LENGTH && OBJECT_NAME.test(name);
}

export function isLabelKey(key: string): boolean {
  return key.length <= MAX_KEY_LENGTH && key.indexOf("/") <= MAX_NAME_LENGTH && QUALIFIED_NAME.test(key);
}

/** The API server lowers an annotation's key before it checks it. */
export function isAnnotationKey(key: string): boolean {
  return isLabelKey(key.toLowerCase());
}

export function isLabelValue(value: string): boolean {
  return LABEL_VALUE.test(value);
}

export function isTaintEffect(effect: string): boolean {
  return (TAINT_EFFECTS as readonly string[]).includes(effect);
}

/** The steps of a path that matches {@link OBJECT_PATH}. */
export function stepsOf(path: string): string[] {
  return [...path.matchAll(/'([^']+)'|[-\w]+/g)].map(([word, quoted]) => quoted ?? word);
}

const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** The milliseconds in a text that matches {@link DURATION}. */
export function durationMs(text: string): number {
  let total = 0;
  for (const [, amount, unit = ""] of text.matchAll(/([0-9.]+)(ms|[smhd])/g)) {
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
  }
  return total;
}

/** A span in its largest whole unit, as kubectl prints an age. */
export function roughDuration(ms: number): string {
  for (const [unit, size] of Object.entries(UNIT_MS)) {
    if (ms >= 2 * size || unit === "s") return `${Math.max(0, Math.floor(ms / size))}${unit}`;
  }
  return "0s";
}

export function isGlob(pattern: string): boolean {
  return pattern.includes("*") || pattern.includes("?");
}

/** `*` is any run of characters and `?` any one. It only ever returns to the last `*`, so no pattern can stall it. */
export function matchesGlob(pattern: string, text: string): boolean {
  let p = 0;
  let t = 0;
  let star = -1;
  let resume = 0;
  while (t < text.length) {
    if (pattern[p] === "*") {
      star = p++;
      resume = t;
    } else if (pattern[p] === "?" || pattern[p] === text[t]) {
      p++;
      t++;
    } else if (star >= 0) {
      p = star + 1;
      t = ++resume;
    } else {
      return false;
    }
  }
  while (pattern[p] === "*") p++;
  return p === pattern.length;
}

/** What each `*` stands for, each as short as it can be from the left. `undefined` if the text does not match. */
export function captureGlob(pattern: string, text: string): string[] | undefined {
  const [head = "", ...parts] = pattern.split("*");
  const tail = parts.pop();
  const standsAt = (part: string, at: number): boolean => matchesGlob(part, text.slice(at, at + part.length));
  if (tail === undefined) return matchesGlob(head, text) ? [] : undefined;
  const end = text.length - tail.length;
  if (end < head.length || !standsAt(head, 0) || !standsAt(tail, end)) return undefined;
  const captures: string[] = [];
  let from = head.length;
  for (const part of parts) {
    let at = from;
    while (at + part.length <= end && !standsAt(part, at)) at++;
    if (at + part.length > end) return undefined;
    captures.push(text.slice(from, at));
    from = at + part.length;
  }
  return [...captures, text.slice(from, end)];
}
