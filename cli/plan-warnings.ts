/** What a plan warns of, about the fleet as a whole. */

import { nameOf } from "../shared/api/node.ts";
import { append } from "../shared/base/lists.ts";
import { plural, sample } from "../shared/base/text.ts";
import type { Harm } from "../shared/engine/index.ts";
import type { Policy } from "../shared/policy/policy.ts";
import type { Report } from "../shared/reconcile/report.ts";
import type { Preview } from "../shared/reconcile/result.ts";

export function idleGroups(policy: Policy, previews: readonly Preview[]): string[] {
  const { groups, invalid } = policy;
  const used = new Set(previews.flatMap(({ plan }) => plan.groups));
  const idle = groups.filter(({ name }) => !used.has(name));
  const leaving = new Map<string, string[]>();
  for (const { node, plan } of previews) {
    const touched = [...plan.changes, ...plan.waiting].flatMap(({ group }) => (group && !used.has(group) ? group : []));
    for (const group of new Set(touched)) append(leaving, group, nameOf(node));
  }
  const from = (names: string[]): string =>
    `takes what it wrote off ${plural(names.length, "Node")} (${sample(names, names.length)})`;
  return [
    ...(groups.length + invalid.length === 0 ? ["the policy has no NodeGroup"] : []),
    ...idle.map(({ name }) => {
      const names = leaving.get(name);
      return `group ${name} matches no Node${names ? `, so this empties it, and ${from(names)}` : ""}; "drover explain NODE" says why`;
    }),
    ...[...leaving]
      .filter(([name]) => policy.isFromFiles && policy.stateOf(name) === "deleted")
      .map(
        ([name, names]) => `group ${name} is not in these files; if it is deleted, its deletionPolicy ${from(names)}`,
      ),
  ];
}

export function describeHarm({ nodes, nodeSets = [] }: Report): string[] {
  const bySets = nodeSets.flatMap(({ updated, changes }) => updated.map((name) => ({ name, changes })));
  const tainted = new Map<string, string[]>();
  for (const { name, changes } of [...nodes, ...bySets]) {
    // A new value evicts as well: a toleration may name the old one.
    for (const { kind, key, to } of changes) {
      if (kind === "taint" && to !== undefined && key.endsWith(":NoExecute")) append(tainted, key, name);
    }
  }
  const harm = nodes.flatMap((node) => node.harm ?? []);
  const podsOf = (by: Harm["by"], cause: string): Harm[] =>
    harm.filter((entry) => entry.by === by && entry.cause === cause);
  const daemonSets = new Set(harm.filter(({ by }) => by === "label").map(({ cause }) => cause));
  return [
    ...[...tainted].map(
      ([taint, names]) =>
        `the new taint ${taint} evicts every pod that does not tolerate it from ${plural(names.length, "Node")} (${sample(names, names.length)}), whatever their PodDisruptionBudgets say${countPods(podsOf("taint", taint))}`,
    ),
    ...[...daemonSets].map(
      (id) =>
        `the DaemonSet ${id} loses ${plural(podsOf("label", id).length, "pod")}, since its Nodes' labels no longer fit`,
    ),
  ];
}

function countPods(harm: readonly Harm[]): string {
  if (harm.length === 0) return "";
  const budgets = [...new Set(harm.flatMap((entry) => entry.budgets))].sort();
  const under = budgets.map(
    (budget) => `${harm.filter((entry) => entry.budgets.includes(budget)).length} under ${budget}`,
  );
  return `: ${plural(harm.length, "pod")} now${under.length > 0 ? `, ${sample(under, under.length)}` : ""}`;
}
