/** The cordon rules of a Node's enforced groups, each evaluated once. */

import type { CordonRule } from "../../../policy/schema/cordon.ts";
import { isKept } from "../../inspect/owners.ts";
import { quoteConditions } from "../../inspect/predicate/conditions.ts";
import { evaluate } from "../../inspect/predicate/evaluate.ts";
import type { Evidence } from "../../inspect/predicate/evidence.ts";
import type { CordonReason, Membership, Selection, Verdict, View } from "../../model/index.ts";

export interface RuleState {
  membership: Membership;
  rule: CordonRule;
  verdict: Verdict;
  /** What the conditions that make the rule hold say of themselves. */
  note?: string;
}

export function evaluateRules({ memberships }: Selection, evidence: Evidence): RuleState[] {
  return memberships.flatMap((membership) =>
    (membership.enforced?.spec.cordon?.rules ?? []).map((rule) => {
      const verdict = evaluate(rule.when, evidence);
      if (verdict.is !== "yes") return { membership, rule, verdict };
      const alternatives = (rule.when.anyOf ?? []).filter((clauses) => evaluate(clauses, evidence).is === "yes");
      return { membership, rule, verdict, note: quoteConditions([rule.when, ...alternatives], evidence.node) };
    }),
  );
}

export function findRule(rules: readonly RuleState[], { group, name }: CordonReason): RuleState | undefined {
  return rules.find(({ membership, rule }) => membership.name === group && rule.name === name);
}

/** What each step of a cordon reads. */
export interface CordonScope {
  view: View;
  rules: RuleState[];
  /** The Node will be cordoned if Drover does nothing. An uncordon that Drover refuses does not count. */
  cordoned: boolean;
  /** The deleted groups whose withdrawal waits. Until the Node's turn, their cordons stay as an orphan's do. */
  withdrawing: readonly string[];
}

/** Whether the group's cordon reasons and hand-over keys stay as they are. */
export function keepsCordons({ view, withdrawing }: CordonScope, group: string): boolean {
  return isKept(view.stateOf(group)) || withdrawing.includes(group);
}
