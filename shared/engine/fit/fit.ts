/**
 * Whether one pod fits a Node that is empty, by the scheduler's rules.
 * https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/
 */

import type { NodeFields } from "../../api/fields.ts";
import { fieldsOf } from "../../api/fields.ts";
import { isAutoscalerTaint, isManagedTaint, JOIN_TAINT, splitTaintId } from "../../api/keys.ts";
import type { Node, Taint } from "../../api/node.ts";
import { nameOf } from "../../api/node.ts";
import type { Amounts, Change, Demand, Misfit, Move, Placement, Site } from "../model/index.ts";
import { allocatableOf } from "./requests.ts";
import { bySelector } from "./rules/selector.ts";
import { bySize } from "./rules/size.ts";
import { byTaints, byTimedTolerations } from "./rules/taints.ts";
import { byTies } from "./rules/ties.ts";
import { byTopology } from "./rules/topology.ts";

type Rule = (placement: Placement, site: Site) => Misfit | undefined;

function allOf(...rules: Rule[]): Rule {
  return (placement, site) => {
    for (const rule of rules) {
      const misfit = rule(placement, site);
      if (misfit) return misfit;
    }
    return undefined;
  };
}

/** A volume comes first, since it is what a person can least change. */
const BY_SHAPE = [byTies, bySelector, byTopology, byTaints];
const RULES = [...BY_SHAPE, byTimedTolerations, bySize];

/** Why the scheduler would not place the pod there, or `undefined` if it would. */
export const findUnfit: Rule = allOf(...BY_SHAPE, bySize);

/** Why the pod cannot stay there for good. */
export const findMisfit: Rule = allOf(...RULES);

/** Likewise, by the Node's labels and taints alone. */
export const findShapeMisfit: Rule = allOf(...BY_SHAPE, byTimedTolerations);

/** Why the pod fits none of these Nodes: the rule that takes the last of them. */
export function findLastMisfit(placement: Placement, sites: readonly Site[]): Misfit | undefined {
  let left = sites;
  for (const rule of RULES) {
    const passing = left.filter((site) => !rule(placement, site));
    if (passing.length === 0) return left[0] && rule(placement, left[0]);
    left = passing;
  }
  return undefined;
}

type BeforeAndAfter = Pick<Move, "before" | "after">;

/** Why a pod that fits the Node would not afterwards. One that no scheduler will place again minds only its removal. */
export function findDisplacement(
  { placement, fixedTo }: Pick<Demand, "placement" | "fixedTo">,
  move: BeforeAndAfter,
): Misfit | undefined {
  if (!fixedTo && !findShapeMisfit(placement, move.before)) return findShapeMisfit(placement, move.after);
  return findRemoval(placement, move);
}

/** A pod that no longer fits runs on all the same, until a NoExecute taint removes it. */
export function findRemoval(placement: Placement, move: BeforeAndAfter): Misfit | undefined {
  const removing = { taints: addedTaints(move).filter(({ effect }) => effect === "NoExecute") };
  return byTaints(placement, removing) ?? byTimedTolerations(placement, removing);
}

export function addedTaints({ before, after }: BeforeAndAfter): Taint[] {
  const isSame = (a: Taint, b: Taint): boolean => a.key === b.key && a.effect === b.effect && a.value === b.value;
  return after.taints.filter((taint) => !before.taints.some((other) => isSame(taint, other)));
}

/** Whether the change could keep a pod off the Node. Taking a taint away never does, and a new label may. */
export function mayDisplace({ kind, key, to }: Change): boolean {
  return kind === "label" || (kind === "taint" && to !== undefined && !key.endsWith(":PreferNoSchedule"));
}

/** The Node without the taints that come and go with its state, which say nothing about where a workload belongs. */
export function siteOf(
  name: string,
  { labels, taints }: Pick<Site, "labels"> & Pick<NodeFields, "taints">,
  allocatable?: Amounts,
): Site {
  const lasting = [...taints]
    .map(([id, value]) => ({ ...splitTaintId(id), value }))
    .filter(({ key }) => !isManagedTaint(key) && !isAutoscalerTaint(key) && key !== JOIN_TAINT);
  return { name, labels, taints: lasting, allocatable };
}

export function siteOfNode(node: Node, fields: NodeFields = fieldsOf(node)): Site {
  return siteOf(nameOf(node), fields, allocatableOf(node));
}
