/** Taints that keep off a Node the very DaemonSet which the Node waits for. */

import { isManagedTaint, taintId } from "../../api/keys.ts";
import type { Taint } from "../../api/node.ts";
import { type DaemonSet, tolerates } from "../../api/pod.ts";
import type { Group } from "../../policy/policy.ts";
import type { Predicate } from "../../policy/schema/predicate.ts";
import { createCatalog } from "../fit/catalog.ts";
import { placementOf } from "../fit/placement.ts";
import { removes } from "../fit/rules/taints.ts";
import { formatTaint } from "../shape/change.ts";

export interface BlockedCure {
  /** The group that sets the taint. */
  group: string;
  /** As `key:Effect`. */
  taint: string;
  why: string;
}

/** A predicate that a Node needs to come out a certain way, and the taints that the Node has until it does. */
interface Wait {
  field: string;
  predicate: Predicate | undefined;
  wanted: boolean;
  taints?: readonly Taint[];
}

/** `groups` are those of one Node, and `daemonSets` are by `namespace/name`. */
export function findBlockedCures(groups: readonly Group[], daemonSets: ReadonlyMap<string, DaemonSet>): BlockedCure[] {
  const lasting = groups.flatMap(({ name, spec }) => spec.template?.taints?.map((taint) => ({ name, taint })) ?? []);
  const found: BlockedCure[] = [];
  for (const group of groups) {
    for (const { field, predicate = {}, wanted, taints = [] } of waitsOf(group)) {
      for (const id of neededBy(predicate, wanted)) {
        const check = (setter: string, taint: Taint, what: string): void => {
          if (!keepsOff(taint, daemonSets.get(id))) return;
          const why = `the taint ${formatTaint(taintId(taint), taint.value ?? "")} ${what}; add the toleration to the DaemonSet`;
          found.push({ group: setter, taint: taintId(taint), why });
        };
        for (const taint of taints)
          check(group.name, taint, `blocks its own cure: it waits for the DaemonSet ${id}, which does not tolerate it`);
        for (const { name, taint } of lasting)
          check(name, taint, `keeps off the DaemonSet ${id}, which spec.${field} of group ${group.name} waits for`);
      }
    }
  }
  return found;
}

function waitsOf({ spec }: Group): Wait[] {
  const { startupTaints = [], conditionalTemplates = [], rollout, cordon } = spec;
  return [
    ...startupTaints.map((taint) => ({
      field: "startupTaints",
      predicate: taint.until,
      wanted: true,
      taints: [taint],
    })),
    ...conditionalTemplates.map(({ when, template: { taints } }) => ({
      field: "conditionalTemplates",
      predicate: when,
      wanted: false,
      taints,
    })),
    ...(cordon?.rules ?? []).map(({ when }) => ({ field: "cordon.rules", predicate: when, wanted: false })),
    { field: "cordon.uncordonWhen", predicate: cordon?.uncordonWhen, wanted: true },
    { field: "rollout.healthy", predicate: rollout?.healthy, wanted: true },
  ];
}

/** The DaemonSets whose Ready pod brings the predicate nearer to the wanted answer. */
function neededBy({ daemonSets = [], anyOf = [], not }: Predicate, wanted: boolean): string[] {
  return [
    ...(wanted ? daemonSets : []),
    ...anyOf.flatMap((inner) => neededBy(inner, wanted)),
    ...(not ? neededBy(not, !wanted) : []),
  ];
}

/** The DaemonSet controller adds the tolerations for the taints that Kubernetes manages. */
function keepsOff(taint: Taint, daemonSet: DaemonSet | undefined): boolean {
  if (!daemonSet?.spec?.template?.spec || taint.effect === "PreferNoSchedule" || isManagedTaint(taint.key))
    return false;
  const { tolerations } = placementOf({ metadata: {}, spec: daemonSet.spec.template.spec }, createCatalog());
  return !tolerations.some((toleration) => tolerates(toleration, taint)) || removes(taint, tolerations);
}
