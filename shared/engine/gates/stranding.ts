/** An edit that would leave a workload with no Node lands on no Node. */

import { plural, sample } from "../../base/text.ts";
import { checkedPolicy, checkId, currentCheck } from "../fit/coverage.ts";
import { describeWorkload } from "../fit/pods.ts";
import { rolloutOf } from "../inspect/owners.ts";
import { CANNOT_CHECK, no, unknown, YES } from "../inspect/verdict.ts";
import type { Action, Need, Stranded, Verdict, View } from "../model/index.ts";

export function stranding({ kind, mayDisplace, group = "" }: Action, view: View): Verdict {
  const check = currentCheck(view);
  // The hold is for the whole edit, also on a Node where only its harmless part is due.
  const stranded =
    kind === "edit" || mayDisplace ? (check?.stranded.filter((entry) => entry.group === group) ?? []) : [];
  if (stranded.length > 0) return no(describeHold(group, stranded));
  // Only a check can say that a hold is over, even if the Nodes on which the edit did harm are gone.
  const mayBeHeld = kind === "edit" && !check && !!rolloutOf(view, group)?.stranded;
  if (!(mayDisplace || mayBeHeld) || !view.facts.pods) return YES;
  if (check?.unreadable) return no(`${CANNOT_CHECK}it cannot be checked against the pods: ${check.unreadable}`);
  const id = checkId(view.node, group);
  if (check?.needsTurn.has(id)) return YES;
  const need: Need = { kind: "podCheck", policy: checkedPolicy(view.policy), id, group };
  return unknown("the edit has not been checked against the pods", need);
}

function describeHold(group: string, [first, ...others]: readonly Stranded[]): string {
  const more = others.length > 0 ? ` So would ${sample(others.map(describeWorkload), others.length)}.` : "";
  const remedy = first?.why.includes("tolerate") ? "Add the toleration" : "Change the edit or the workload";
  return `the edit is held. ${describeStranded(first as Stranded)}.${more} ${remedy}, or run "drover rollout continue ${group}"`;
}

export function describeStranded(stranded: Stranded): string {
  const { kind, pods, why } = stranded;
  const fate = kind === "DaemonSet" ? "would lose its Nodes" : "would fit no Node";
  return `${describeWorkload(stranded)} (${plural(pods, "pod")}) ${fate}: ${why}`;
}
