/** What a plan says of the groups that have no Node. */

import { nameOf } from "../../shared/api/node.ts";
import { append } from "../../shared/base/lists.ts";
import { plural, sample } from "../../shared/base/text.ts";
import { asNode, inspectNode, isUnaccepted, memberNames } from "../../shared/engine/index.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import type { Fleet } from "../fleet.ts";

export async function describeIdleGroups(
  { written: policy, learn }: Fleet,
  previews: readonly Preview[],
  isOfInterest: (group: string) => boolean,
): Promise<{ warnings: string[]; notes: string[] }> {
  const { groups, invalid } = policy;
  // A held edit of a selector has not moved any Node yet, so the groups are matched as they are written.
  const membersOf = ({ node, plan }: Preview): string[] =>
    plan.waiting.some(isUnaccepted) ? memberNames(inspectNode({ node, policy })) : plan.groups;
  const used = new Set(previews.flatMap(membersOf));
  const idle = groups.map(({ name }) => name).filter((name) => !used.has(name) && isOfInterest(name));
  const leaving = new Map<string, string[]>();
  for (const { node, plan } of previews) {
    const touched = [...plan.changes, ...plan.waiting].flatMap(({ group }) => (group && !used.has(group) ? group : []));
    for (const group of new Set(touched)) append(leaving, group, nameOf(node));
  }
  const pools = idle.length > 0 ? (await learn({ kind: "pools" }))?.pods?.pools : undefined;
  const isAtZero = (name: string): boolean =>
    !leaving.has(name) &&
    !!pools?.get(name)?.some((shape) => memberNames(inspectNode({ node: asNode(shape), policy })).includes(name));
  const from = (names: string[]): string =>
    `takes what it wrote off ${plural(names.length, "Node")} (${sample(names, names.length)})`;
  const warnings = [
    ...(groups.length + invalid.length === 0 ? ["the policy has no NodeGroup"] : []),
    ...idle
      .filter((name) => !isAtZero(name))
      .map((name) => {
        const names = leaving.get(name);
        return `group ${name} matches no Node${names ? `, so this empties it, and ${from(names)}` : ""}; "drover explain NODE" says why`;
      }),
    ...[...leaving]
      .filter(([name]) => policy.isFromFiles && policy.stateOf(name) === "deleted")
      .map(
        ([name, names]) => `group ${name} is not in these files; if it is deleted, its deletionPolicy ${from(names)}`,
      ),
  ];
  return {
    warnings,
    notes: idle.filter(isAtZero).map((name) => `group ${name} has no Node now, and selects those that it has had`),
  };
}
