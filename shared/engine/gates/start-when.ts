/** `startWhen` holds the next turn, cordon or first eviction until it is true. It never ends what has begun. */

import type { Predicate } from "../../policy/schema/predicate.ts";
import { turnPaceOf } from "../inspect/owners.ts";
import { evaluate } from "../inspect/predicate/evaluate.ts";
import { storedEvidence } from "../inspect/predicate/evidence.ts";
import { allOf, no, unknown, YES } from "../inspect/verdict.ts";
import type { Action, Hold, Verdict, View } from "../model/index.ts";

export function startWhen({ kind, group = "", isStart }: Action, view: View): Verdict {
  if (!isStart) return YES;
  if (kind === "edit") return judge(turnPaceOf(view, group)?.startWhen, { group, field: "rollout" }, view);
  return allOf(view.memberships, ({ name, cordon, unknownLimits }) => {
    if (cordon?.waitsToStart) return no(`${unknownLimits}, so its startWhen cannot be judged`, "CannotJudge");
    return kind === "drain"
      ? judge(cordon?.drain?.startWhen, { group: name, field: "cordon.drain" }, view)
      : judge(cordon?.startWhen, { group: name, field: "cordon" }, view);
  });
}

function judge(
  predicate: Predicate | undefined,
  { group, field }: { group: string; field: string },
  view: View,
): Verdict {
  if (!predicate) return YES;
  const verdict = evaluate(predicate, { ...storedEvidence(view), group });
  const { is, why, needs } = verdict;
  const code = verdict.is === "no" && field !== "rollout" ? verdict.code : undefined;
  const title = `${field}.startWhen of group ${group}`;
  if (is !== "unknown") return is === "yes" ? YES : no(`${title} does not hold: ${why}`, code);
  // With nothing left to fetch, a count of the budgets would be in vain.
  return needs.length > 0
    ? unknown(`${title} is unknown: ${why}`, ...needs)
    : no(`${title} cannot be judged: ${why}`, "CannotJudge");
}

/** Whether the action waits for something that cannot be read, which time will not mend. */
export function waitsInVain({ code }: Hold): boolean {
  return code === "CannotJudge";
}
