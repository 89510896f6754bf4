/** The whole, fresh count of the budgets, which alone may give a Node its turn. */

import { nameOf } from "../../api/node.ts";
import { mapInSlices } from "../../base/slices.ts";
import { type Contender, comparesNodes, contenderOf, type FleetInput } from "../../engine/index.ts";
import type { FactLookup } from "./lookup.ts";

export interface CountedFleet {
  fleet: Contender[];
  /** What the Nodes were counted with, and what the applicants are to be planned with. */
  shared: Pick<FleetInput, "policy" | "now" | "facts">;
}

/** `reserved` gives the kinds of turn that the ledger holds for a Node. It must have been read before the Nodes. */
export async function fetchUsage(
  { nodes, policy, now }: Pick<FleetInput, "nodes" | "policy" | "now">,
  reserved: (node: string) => readonly string[],
  lookup: FactLookup,
): Promise<CountedFleet> {
  const { facts, planWith } = comparesNodes(policy) ? lookup.fleet() : lookup;
  const shared = { policy, now, facts };
  const { plans } = await planWith(
    () => mapInSlices(nodes, (node) => contenderOf(node, shared, reserved(nameOf(node)))),
    policy,
  );
  return { fleet: plans, shared };
}
