/** What a plan warns of, about the fleet as a whole. */

import { nameOf } from "../../shared/api/node.ts";
import { append } from "../../shared/base/lists.ts";
import { plural, sample } from "../../shared/base/text.ts";
import type { Finding } from "../../shared/engine/index.ts";
import {
  describeStranded,
  fateOf,
  type Harm,
  inspectNode,
  isUnaccepted,
  memberNames,
  remedyFor,
} from "../../shared/engine/index.ts";
import type { Policy } from "../../shared/policy/policy.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import type { Report } from "../../shared/report/report.ts";

export function idleGroups(policy: Policy, previews: readonly Preview[]): string[] {
  const { groups, invalid } = policy;
  // A held edit of a selector has not moved any Node yet, so the groups are matched as they are written.
  const membersOf = ({ node, plan }: Preview): string[] =>
    plan.waiting.some(isUnaccepted) ? memberNames(inspectNode({ node, policy })) : plan.groups;
  const used = new Set(previews.flatMap(membersOf));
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

export function describeHolds(findings: readonly Finding[], written: Policy): string[] {
  return findings.map(
    (workload) =>
      `group ${workload.group}: ${fateOf(workload.group, written, workload)}. ${describeStranded(workload)}. ${workload.code === "unlisted" ? remedyFor(workload) : `Change the edit or the ${workload.resource ? workload.kind : "workload"}`}, or run "drover rollout continue ${workload.group}" once the edit is applied`,
  );
}

/** Drover evicts ahead of a NoExecute taint, but not the pods of a DaemonSet, and not on the Nodes of a NodeSet. */
export function describeHarm({ nodes, nodeSets = [] }: Report): string[] {
  const tainted = new Map<string, string[]>();
  for (const { updated, changes } of nodeSets) {
    // A new value evicts as well: a toleration may name the old one.
    for (const { kind, key, to } of changes)
      if (kind === "taint" && to !== undefined && key.endsWith(":NoExecute"))
        for (const name of updated) append(tainted, key, name);
  }
  const [byTaint, byLabel] = [new Map<string, Harm[]>(), new Map<string, Harm[]>()];
  for (const entry of nodes.flatMap(({ harm = [] }) => harm))
    if (entry.by !== "eviction") append(entry.by === "taint" ? byTaint : byLabel, entry.cause, entry);
  return [
    ...[...tainted].map(
      ([taint, names]) =>
        `the new taint ${taint} evicts every pod that does not tolerate it from ${plural(names.length, "Node")} (${sample(names, names.length)}), whatever their PodDisruptionBudgets say`,
    ),
    ...[...byTaint].map(([taint, harm]) => {
      const pods = harm.map(({ pod }) => pod);
      return `the new taint ${taint} removes ${plural(pods.length, "pod")} with no eviction (${sample(pods, pods.length)})${countBudgets(harm)}; add the toleration to those that are to stay`;
    }),
    ...[...byLabel].map(
      ([id, { length }]) => `the DaemonSet ${id} loses ${plural(length, "pod")}, since its Nodes' labels no longer fit`,
    ),
  ];
}

function countBudgets(harm: readonly Harm[]): string {
  const budgets = [...new Set(harm.flatMap((entry) => entry.budgets))].sort();
  const under = budgets.map(
    (budget) => `${harm.filter((entry) => entry.budgets.includes(budget)).length} under ${budget}`,
  );
  return under.length > 0 ? `, ${sample(under, under.length)}` : "";
}
