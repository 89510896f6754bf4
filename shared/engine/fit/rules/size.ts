/** A Node must be large enough for the pod when it is empty, and have its devices. */

import type { Misfit, Placement, Site } from "../../model/index.ts";
import { formatAmount, isLess } from "../requests.ts";

export function bySize({ requests }: Placement, { allocatable }: Pick<Site, "allocatable">): Misfit | undefined {
  const lacking = allocatable && requests?.find(([name, amount]) => isLess(allocatable.get(name) ?? 0, amount));
  return lacking && { code: "size", why: `it requests ${formatAmount(...lacking)}` };
}
