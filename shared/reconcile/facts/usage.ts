/** The whole, fresh count of the budgets, which alone may give a Node its turn. */

import { mapInSlices } from "../../base/slices.ts";
import { comparesNodes, contenderOf, countUsage, type KeptNode, type TurnInput } from "../../engine/index.ts";
import type { FactLookup } from "./fetcher.ts";

/**
 * Returns the count, and what the applicants are to be planned with. `reserved` gives the kinds of turn that the ledger
 * holds for a Node. It must have been read before the Nodes.
 */
export async function fetchUsage(
  { nodes, policy, now, unwritable }: Pick<TurnInput, "policy" | "now" | "unwritable"> & { nodes: readonly KeptNode[] },
  reserved: (node: string) => readonly string[],
  lookup: FactLookup,
): Promise<TurnInput> {
  const { facts, planWith } = comparesNodes(policy) ? lookup.fleet() : lookup;
  const shared = { policy, now, facts };
  const { plans: fleet } = await planWith(
    () => mapInSlices(nodes, ({ name, read }) => ({ read, ...contenderOf(read(), shared, reserved(name)) })),
    policy,
  );
  // A Node that cannot be written to must not keep the domains after its own waiting.
  for (const { name, places } of fleet)
    for (const { topology } of unwritable?.has(name) ? places : []) delete topology?.queues;
  return { ...shared, fleet, usage: countUsage(fleet), unwritable };
}
