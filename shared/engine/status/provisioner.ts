/** A group and a NodePool are edited apart, so a Node may be registered with other taints than its group has. */

import { KARPENTER, taintId } from "../../api/keys.ts";
import { nameOf } from "../../api/node.ts";
import { describeTaint } from "../fit/rules/taints.ts";
import { cameAfter } from "../inspect/newcomer.ts";
import { rolloutOf } from "../inspect/owners.ts";
import type { NodePlan, View } from "../model/index.ts";

/** An older Node differs only until Karpenter has replaced it. */
export function findUnprovisioned(view: View): NodePlan["unprovisioned"] {
  const { labels, taints } = view.live;
  if (labels.get(KARPENTER.registeredLabel) !== "true") return undefined;
  return view.enforced.flatMap(({ name: group, spec }) => {
    const isJudged = spec.appliedBy === "Provisioner" && cameAfter(rolloutOf(view, group), view);
    const wanted = isJudged && spec.template?.taints?.find((one) => taints.get(taintId(one)) !== (one.value ?? ""));
    if (!wanted) return [];
    const value = taints.get(taintId(wanted));
    const found = value === undefined ? "without it" : `with ${describeTaint({ ...wanted, value })}`;
    const pool = `the NodePool ${labels.get(KARPENTER.poolLabel)}`;
    return {
      group,
      message: `the group has the taint ${describeTaint(wanted)}, and Karpenter has registered ${nameOf(view.node)} ${found}. Make the group and ${pool} agree`,
    };
  });
}
