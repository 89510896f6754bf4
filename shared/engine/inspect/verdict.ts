/** Three-valued logic. A no decides; an unknown decides nothing. */

import type { Need, Verdict } from "../model/index.ts";

export const YES: Verdict = { is: "yes" };

export function no(why: string): Verdict {
  return { is: "no", why };
}

export function unknown(why: string, ...needs: Need[]): Verdict {
  return { is: "unknown", why, needs };
}

export function needsOf(sources: Iterable<{ needs?: readonly Need[] }>): Need[] {
  const all: Need[] = [];
  for (const { needs } of sources) if (needs) all.push(...needs);
  return all;
}

export function needsFact({ needs }: { needs: readonly Need[] }, kind: Need["kind"]): boolean {
  return needs.some((need) => need.kind === kind);
}

/** No if any is no. Otherwise unknown if any is unknown, with all that those need. */
export function allOf<T>(items: Iterable<T>, verdictOf: (item: T) => Verdict): Verdict {
  let result = YES;
  for (const item of items) {
    const verdict = verdictOf(item);
    if (verdict.is === "no") return verdict;
    if (verdict.is === "unknown") result = unknown(verdict.why, ...needsOf([result, verdict]));
  }
  return result;
}

/** How a gate's refusal begins when it is for want of something that Drover cannot read. */
export const CANNOT_CHECK = "the edit is held, since ";
