/** Finds the keys that two groups of one priority give different values, so that only their names decide. */

import { FIELDS } from "../shared/api/fields.ts";
import { ROLE_PREFIX } from "../shared/api/keys.ts";
import { sample } from "../shared/base/text.ts";
import { inspectNode, memberNames, nodeSelectedBy } from "../shared/engine/index.ts";
import { compareRank, type Group, type Policy } from "../shared/policy/policy.ts";
import { groupsTogether } from "./memberships.ts";

/** `memberships` has the groups of each Node. Without any, the selectors alone have to show that groups share Nodes. */
export function describeTies(policy: Policy, memberships?: readonly (readonly string[])[]): string[] {
  const ofNodes = memberships ?? policy.groups.map((group) => groupsAround(group, policy));
  const ties = new Map<string, Set<string>>();
  for (const together of groupsTogether(policy, ofNodes)) {
    const groups = together.filter(({ spec }) => spec.mode === "Enforce");
    for (const [pair, key] of tiesAmong(groups.sort(compareRank)))
      ties.set(pair, (ties.get(pair) ?? new Set()).add(key));
  }
  return [...ties].map(([pair, keys]) => {
    const [winner, loser] = pair.split(" ");
    return `the groups ${winner} and ${loser} have one priority, share Nodes, and differ on ${sample(keys, keys.size)}. ${winner} wins only by its name; give one of them a higher priority`;
  });
}

/** The group, and those that select all its Nodes. One that asks for a label to be absent may well select none of them. */
function groupsAround({ name, spec }: Group, policy: Policy): string[] {
  const isSure = ({ nodes, exclude }: Group["spec"]): boolean =>
    !exclude?.length &&
    (nodes.matchExpressions ?? []).every(({ operator }) => operator === "In" || operator === "Exists");
  const members = memberNames(inspectNode({ node: nodeSelectedBy(spec.nodes, name), policy }));
  return members.filter((other) => other === name || isSure((policy.group(other) as Group).spec));
}

/** `groups` are in the order of their rank. */
function* tiesAmong(groups: readonly Group[]): Iterable<[pair: string, key: string]> {
  for (const field of FIELDS) {
    const winners = new Map<string, Group>();
    for (const group of groups) {
      for (const [key, value] of group.writes[field]) {
        // A role asks for no value.
        if (key === ROLE_PREFIX + group.spec.role) continue;
        const winner = winners.get(key) ?? group;
        winners.set(key, winner);
        if (winner.priority === group.priority && winner.writes[field].get(key) !== value)
          yield [`${winner.name} ${group.name}`, `the ${field.slice(0, -1)} ${key}`];
      }
    }
  }
}
