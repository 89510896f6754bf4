/** Three-valued logic. A no decides; an unknown decides nothing. */

import type { Hold, Need, Verdict } from "../model/index.ts";

export const YES: Verdict = { is: "yes" };

export function no(why: string, code?: Hold["code"]): Verdict {
  return code ? { is: "no", why, code } : { is: "no", why };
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

/** The refusal of an edit for want of something that Drover cannot read. */
export function cannotCheck(cause: string): Verdict {
  return no(`the edit is held, since ${cause}`, "CannotCheck");
}
