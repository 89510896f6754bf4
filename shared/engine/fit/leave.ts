/** Which dependents someone has let an edit strand. */

import { digest } from "../../base/digest.ts";
import { oncePer } from "../../base/once.ts";
import { describeWorkload, matchesPod } from "../fit/pods.ts";
import { rolloutOf, turnPaceOf } from "../inspect/owners.ts";
import type { Demand, Leave, View, Workload } from "../model/index.ts";

/** Thousands may be stored, so it is short. */
export function waiverOf(id: string): string {
  return digest(id).slice(-9);
}

const asSet = oncePer((waived: readonly string[]) => new Set(waived));

export function mayStrand(workload: Workload, labels: Demand["labels"], { allowStranding, waived }: Leave): boolean {
  const pod = { metadata: { namespace: workload.namespace, labels } };
  if (allowStranding?.some((selector) => matchesPod(selector, pod))) return true;
  return !!waived && asSet(waived).has(waiverOf(describeWorkload(workload)));
}

export function leaveOf(view: View, group: string): Leave {
  return {
    allowStranding: turnPaceOf(view, group)?.allowStranding,
    waived: rolloutOf(view, group)?.waived?.dependents,
  };
}
