/** The DaemonSets that a policy names, which a command looks at even if no Node needs them yet. */

import type { DaemonSet } from "../shared/api/pod.ts";
import { mapLimited } from "../shared/base/async.ts";
import { messageOf } from "../shared/base/errors.ts";
import { daemonSetsById, findBlockedCures } from "../shared/engine/index.ts";
import type { Policy } from "../shared/policy/policy.ts";
import { daemonSetsIn, predicatesOf } from "../shared/policy/reads.ts";
import { CONCURRENCY } from "../shared/reconcile/context.ts";
import { describeMissingDaemonSets } from "../shared/report/report.ts";
import type { Fleet } from "./fleet.ts";
import { groupsTogether } from "./memberships.ts";

export interface NamedDaemonSets {
  found: ReadonlyMap<string, DaemonSet>;
  missing: ReadonlySet<string>;
  failures: string[];
}

export async function readNamedDaemonSets(
  fleet: Pick<Fleet, "policy" | "context" | "offline" | "workloads" | "controllers">,
): Promise<NamedDaemonSets> {
  const { policy, context, offline, workloads } = fleet;
  const predicates = policy.groups.flatMap(({ spec }) => predicatesOf(spec));
  const ids = [...new Set(predicates.flatMap(({ predicate }) => daemonSetsIn(predicate)))];
  const found = daemonSetsById({ ...workloads, controllers: fleet.controllers });
  if (offline)
    return { found, missing: new Set(workloads?.daemonSets ? ids.filter((id) => !found.has(id)) : []), failures: [] };
  const missing = new Set<string>();
  const failures = await mapLimited(ids, { limit: CONCURRENCY }, async (id) => {
    try {
      const daemonSet = found.get(id) ?? (await context.lookup.daemonSet(id));
      if (daemonSet) found.set(id, daemonSet);
      else missing.add(id);
      return [];
    } catch (error) {
      return [`the DaemonSet ${id} cannot be checked: ${messageOf(error)}`];
    }
  });
  return { found, missing, failures: failures.flat() };
}

/** `memberships` are the groups of each Node, since one group's taint may keep off what another waits for. */
export function describeDaemonSets(
  policy: Policy,
  { found, missing, failures }: NamedDaemonSets,
  memberships: readonly string[][] = [],
): string[] {
  const blocked = [...policy.groups.map((group) => [group]), ...groupsTogether(policy, memberships)]
    .flatMap((groups) => findBlockedCures(groups, found))
    .map(({ group, why }) => `group ${group}: ${why}`);
  return [...describeMissingDaemonSets(policy, missing), ...new Set(blocked), ...failures];
}
