/** Every NoSchedule and NoExecute taint must be tolerated. */

import { taintId } from "../../../api/keys.ts";
import type { Taint } from "../../../api/node.ts";
import { type Toleration, tolerates, toleratesForGood } from "../../../api/pod.ts";
import type { Misfit, Placement, Site } from "../../model/index.ts";
import { formatTaint } from "../../shape/change.ts";

type Rule = (pod: Pick<Placement, "tolerations">, node: Pick<Site, "taints">) => Misfit | undefined;

export const byTaints: Rule = ({ tolerations }, { taints }) => {
  const taint = taints.find((one) => keepsOff(one, tolerations));
  return taint && { code: "taint", taint: taintId(taint), why: `it does not tolerate ${describeTaint(taint)}` };
};

/** A toleration with a time limit lets the pod be scheduled, only to be removed again. */
export const byTimedTolerations: Rule = ({ tolerations }, { taints }) => {
  const taint = taints.find((one) => removes(one, tolerations));
  return taint && { code: "taint", taint: taintId(taint), why: `it tolerates ${describeTaint(taint)} only for a time` };
};

export function keepsOff(taint: Taint, tolerations: readonly Toleration[]): boolean {
  return taint.effect !== "PreferNoSchedule" && !tolerations.some((toleration) => tolerates(toleration, taint));
}

/** Whether the taint removes a running pod with these tolerations, at once or later. */
export function removes(taint: Taint, tolerations: Toleration[]): boolean {
  return taint.effect === "NoExecute" && !toleratesForGood({ spec: { tolerations } }, taint);
}

export function describeTaint(taint: Taint): string {
  return formatTaint(taintId(taint), taint.value ?? "");
}
