/** `plan -f` against a cluster: the files lie over the cluster's groups, as after `kubectl apply`. */

import { sample } from "../../shared/base/text.ts";
import { hasStatus } from "../../shared/kube/api-error.ts";
import { assemblePolicy } from "../../shared/policy/compile/groups.ts";
import type { Policy } from "../../shared/policy/policy.ts";
import type { PolicySource } from "../../shared/reconcile/policy-source.ts";
import { clusterPolicy, evenIfUninstalled } from "../../shared/reconcile/policy-source.ts";
import { note, type Report } from "../../shared/report/report.ts";

export interface Overlay {
  source: PolicySource;
  /** The cluster's own groups, once `source` has been read. It is absent if they may not be read. */
  deployed?: Policy;
  /** The groups that the cluster has and the files lack. */
  others: ReadonlySet<string>;
  isPruning: boolean;
}

export function createOverlay(
  files: PolicySource,
  { prune, deckhouse }: { prune: boolean; deckhouse: boolean },
): Overlay {
  const cluster = evenIfUninstalled(clusterPolicy({ deckhouse }));
  const overlay: Overlay = {
    others: new Set(),
    isPruning: prune,
    async source(kube) {
      const own = await files(kube);
      const found = await cluster(kube).catch((error) => (hasStatus(error, 403) ? undefined : Promise.reject(error)));
      const names = new Set(own.compiled.map(({ name }) => name));
      const others = found?.compiled.filter(({ name }) => !names.has(name)) ?? [];
      Object.assign(overlay, { deployed: found?.policy, others: new Set(others.map(({ name }) => name)) });
      // Every group of the cluster is now in the policy, or is to be deleted.
      if (prune || others.length === 0) return { ...own, policy: { ...own.policy, elsewhere: found && new Set() } };
      const compiled = [...own.compiled, ...others];
      return { policy: assemblePolicy(compiled), compiled, stored: [] };
    },
  };
  return overlay;
}

/** Whether the group is one that the change at hand would apply or delete. */
export function isOwnGroup(overlay: Overlay | undefined, group: string): boolean {
  return !overlay || overlay.isPruning || !overlay.others.has(group);
}

/** Says what becomes of the groups that the files lack. Unless those are pruned, what is wrong with them fails nothing. */
export function noteOthers(report: Report, overlay: Overlay): void {
  const { deployed, others, isPruning } = overlay;
  if (!deployed)
    note(
      report,
      "notes",
      "you may not list the cluster's NodeGroups, so this plan takes the files for the whole policy",
    );
  const names = sample(others, others.size, 20);
  const groups = others.size === 1 ? `group ${names} is` : `the groups ${names} are`;
  const fate = isPruning ? "so this plan deletes" : "and this plan keeps";
  const hint = isPruning ? "" : "; --prune shows what a deletion would do";
  if (others.size > 0)
    note(
      report,
      "notes",
      `${groups} in the cluster but not in these files, ${fate} ${others.size === 1 ? "it" : "them"}${hint}`,
    );
  if (isPruning || others.size === 0) return;

  const aside = new Set<string>();
  function keepOwn(messages: readonly string[]): string[] {
    return messages.filter((message) => {
      const named = [...message.matchAll(/(?:\bgroup |nodegroups\.[a-z.]+\/)([-a-z0-9.]*[a-z0-9])/g)].map(
        ([, name = ""]) => name,
      );
      const isOwn = named.length === 0 || named.some((name) => !others.has(name));
      if (!isOwn) aside.add(message);
      return isOwn;
    });
  }
  for (const entry of report.nodes) entry.warnings = keepOwn(entry.warnings);
  for (const list of ["warnings", "errors"] as const) {
    const kept = keepOwn(report[list] ?? []);
    report[list] = kept.length > 0 ? kept : undefined;
  }
  note(report, "notes", ...[...aside].slice(0, MAX_NOTES).map((message) => `outside these files, ${message}`));
}

const MAX_NOTES = 20;
