/** A pod can run only where its volumes and its devices are. */

import { oncePer } from "../../../base/once.ts";
import type { Misfit, Placement, Site, Tie } from "../../model/index.ts";
import { describeTerms, meetsTerms } from "../terms.ts";

const misfitOf = oncePer(
  ({ code, name, terms, isFirstTermEnough }: Tie): Misfit => ({
    code,
    why: `${name} requires ${describeTerms(isFirstTermEnough ? terms.slice(0, 1) : terms)}`,
  }),
);

export function byTies({ ties }: Placement, site: Site): Misfit | undefined {
  const unmet = ties.find(({ terms }) => !meetsTerms(terms, site));
  return unmet && misfitOf(unmet);
}
