/** What a plan warns of, about the fleet as a whole. */

import { append } from "../../shared/base/lists.ts";
import { plural, sample } from "../../shared/base/text.ts";
import type { Finding } from "../../shared/engine/index.ts";
import { describeStranded, fateOf, type Harm, remedyFor } from "../../shared/engine/index.ts";
import type { Policy } from "../../shared/policy/policy.ts";
import type { Report } from "../../shared/report/report.ts";

export function describeHolds(
  findings: readonly Finding[],
  written: Policy,
  isToCome: (group: string) => boolean,
): string[] {
  return findings.map(
    (workload) =>
      `group ${workload.group}: ${fateOf(workload.group, written, workload)}. ${describeStranded(workload)}. ${workload.code === "unlisted" ? remedyFor(workload) : `Change the edit or the ${workload.resource ? workload.kind : "workload"}`}, or run "drover rollout continue ${workload.group}"${isToCome(workload.group) ? " once the edit is applied" : ""}`,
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
