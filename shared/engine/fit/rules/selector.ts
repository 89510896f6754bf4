/** A pod's `nodeSelector` and its required node affinity must both hold. */

import type { Misfit, Placement, Site } from "../../model/index.ts";
import { describeTerms, meetsTerms } from "../terms.ts";

export function bySelector({ selector, affinity }: Placement, site: Site): Misfit | undefined {
  for (const [key, value] of selector)
    if (site.labels.get(key) !== value) return { code: "selector", why: `it selects the label ${key}=${value}` };
  if (!affinity || meetsTerms(affinity, site)) return undefined;
  return { code: "affinity", why: `its node affinity requires ${describeTerms(affinity)}` };
}
