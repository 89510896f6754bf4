/** A Node's way back into service. Its last reasons stay in the record for as long as the uncordon has to wait. */

import { evaluate } from "../../inspect/predicate/evaluate.ts";
import { findReason, isActive } from "../../inspect/record/reasons.ts";
import { allOf, YES } from "../../inspect/verdict.ts";
import type { CordonReason, Need, Waiting } from "../../model/index.ts";
import type { CordonProposal } from "../../propose/cordon/propose.ts";
import { findRule } from "../../propose/cordon/rules.ts";

export interface Delay {
  reasons: CordonReason[];
  why: string;
  needs?: readonly Need[];
}

export function delayUncordon(proposal: CordonProposal, waiting: readonly Waiting[]): Delay | undefined {
  const { view, rules, evidence, review } = proposal;
  const last = review.ended.filter(({ reason, atOnce }) => isActive(reason) && !atOnce).map(({ reason }) => reason);
  if (last.length === 0) return undefined;
  const withoutDrain = (reason: CordonReason): CordonReason => ({ ...reason, drain: undefined });

  // A Node that goes from one fault to the next must not take pods in between.
  const undecided = waiting.find(
    ({ rule, cordon, needs }) => (rule || cordon?.source === "maintenance") && needs.length > 0,
  );
  if (undecided) return { reasons: last, why: `${undecided.reason} may be about to start` };
  const pending = rules.find(
    ({ membership: { name: group }, rule: { name }, verdict, isMatching }) =>
      verdict.is === "no" && isMatching && !findReason(review.kept, { source: "rule", group, name }),
  );
  if (pending) {
    const goesOn = (reason: CordonReason): boolean => !!pending.rule.drain && !!findRule(rules, reason)?.rule.drain;
    return {
      reasons: last.map((reason) => (goesOn(reason) ? reason : withoutDrain(reason))),
      why: `rule ${pending.rule.name} of group ${pending.membership.name} is about to hold: ${pending.verdict.why}`,
    };
  }
  const { is, why, needs } = allOf(view.enforced, ({ name, spec }) => {
    const verdict = evaluate(spec.cordon?.uncordonWhen ?? {}, evidence);
    return verdict.is === "yes"
      ? YES
      : { ...verdict, why: `uncordonWhen of group ${name} does not hold: ${verdict.why}` };
  });
  return is === "yes" ? undefined : { reasons: last.map(withoutDrain), why, needs };
}
