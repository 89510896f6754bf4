/** Which groups share Nodes. */

import type { Group, Policy } from "../shared/policy/policy.ts";

/** Each different set of groups once, given the names of each Node's groups. */
export function groupsTogether(policy: Policy, memberships: readonly (readonly string[])[]): Group[][] {
  const distinct = new Map(memberships.map((names) => [names.join(), names]));
  return [...distinct.values()].map((names) => names.flatMap((name) => policy.group(name) ?? []));
}
