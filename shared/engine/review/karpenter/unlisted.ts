/**
 * What Drover gives a Node, and its NodePool does not list. If that keeps a pod off the Node that was launched for it,
 * Karpenter launches another, and so on without end.
 */

import { KARPENTER, taintId } from "../../../api/keys.ts";
import type { Taint } from "../../../api/node.ts";
import { NODE_POOLS } from "../../../api/resources.ts";
import type { Group } from "../../../policy/policy.ts";
import { addedTaints, findShapeMisfit } from "../../fit/fit.ts";
import { mayStrand } from "../../fit/leave.ts";
import { describeTaint } from "../../fit/rules/taints.ts";
import { NODE_POOL } from "../../fit/stranded.ts";
import type { Autoscalers, Demand, Finding, Misfit, NodePool } from "../../model/index.ts";
import { needsNoScheduler } from "../compare.ts";
import { launchFor } from "../launch.ts";
import type { Survey, Trial } from "../survey.ts";

/** The field of a NodePool's template that is to list a taint. */
type TaintField = "taints" | "startupTaints";

export function isUnlisted(taint: Taint, field: TaintField, pool: NodePool): boolean {
  const isSame = (other: Taint): boolean => taintId(other) === taintId(taint);
  if (!pool.isDynamic || taint.effect === "PreferNoSchedule") return false;
  if (pool.taints.some((other) => isSame(other) && other.value === (taint.value ?? ""))) return false;
  return field === "taints" || !(pool.startupTaints.some(isSame) || taint.key.startsWith("readiness.k8s.io/"));
}

/** As an entry of a NodePool's list, in YAML. */
export function formatEntry({ key, value, effect }: Taint): string {
  return `{ key: ${key}, ${value ? `value: "${value}", ` : ""}effect: ${effect} }`;
}

function startupTaintsOf(group: Group | undefined): Taint[] {
  return (group?.spec.mode === "Enforce" && group.spec.startupTaints) || [];
}

/** One for each pool whose Nodes the edits would give a taint that it does not list. */
export function findUnlistedTaints(trial: Trial, survey: Survey, { nodePools }: Autoscalers): Finding[] {
  const found = new Map<string, Finding>();
  function check(index: number, taint: Taint, field: TaintField, groupOf: () => string | undefined): void {
    const pool = nodePools.get(trial.homes.get(index)?.tomorrow.labels.get(KARPENTER.poolLabel) ?? "");
    if (!pool || found.has(pool.name) || !isUnlisted(taint, field, pool)) return;
    const { name: group, leave } = trial.edits.find(({ name }) => name === groupOf()) ?? trial.edits[0] ?? {};
    const { name, version } = pool;
    const other = pool.taints.find((one) => taintId(one) === taintId(taint));
    const lack = other ? `has ${describeTaint(other)} in the place of` : "does not list";
    const why = `it ${lack} the taint ${describeTaint(taint)}. Put ${formatEntry(taint)} in its spec.template.spec.${field}, which replaces its Nodes`;
    const workload = { namespace: "", kind: NODE_POOL, name };
    if (group && leave && !mayStrand(workload, undefined, leave))
      found.set(name, {
        ...workload,
        group,
        pods: 0,
        why,
        code: "unlisted",
        comparison: "tomorrow",
        demands: "",
        version,
        resource: NODE_POOLS,
      });
  }
  if (nodePools.size === 0) return [];
  for (const move of trial.changed.tomorrow) {
    for (const taint of addedTaints(move)) {
      const keys = [{ field: "taints", key: taintId(taint) } as const];
      check(move.index, taint, "taints", () => survey.ownersOf(trial, move.index, "tomorrow", keys)[0]);
    }
  }
  for (const { name, before, after } of trial.edits) {
    const known = startupTaintsOf(before).map(taintId);
    for (const taint of startupTaintsOf(after))
      for (const [index, { joined }] of trial.homes)
        if (joined.includes(name) && !(known.includes(taintId(taint)) && survey.hadJoined(index, name)))
          check(index, taint, "startupTaints", () => name);
  }
  return [...found.values()];
}

/** How the edits would keep these pods off a Node that Karpenter launches for them, by changing one of its labels. */
export function findOverriddenLabel(
  { placement, dependent, fixedTo }: Demand,
  { nodePools }: Autoscalers,
  shapes: ReturnType<Survey["shapesOf"]>,
): Misfit | undefined {
  for (const pool of fixedTo || needsNoScheduler(dependent) ? [] : nodePools.values()) {
    const node = launchFor(placement, pool);
    const misfit =
      node && !findShapeMisfit(placement, shapes.before(node)) && findShapeMisfit(placement, shapes.after(node));
    if (misfit && !misfit.taint)
      return {
        ...misfit,
        why: `${misfit.why}, so Karpenter would launch Nodes of the NodePool ${pool.name} for it without end`,
      };
  }
  return undefined;
}
