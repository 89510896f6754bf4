/** The cordon rules of a Node's enforced groups, each evaluated once. */

import { oncePer } from "../../../base/once.ts";
import { clauseSets } from "../../../policy/reads.ts";
import type { CordonRule } from "../../../policy/schema/cordon.ts";
import type { Predicate } from "../../../policy/schema/predicate.ts";
import { isKept } from "../../inspect/owners.ts";
import { lastTransitionOf, quoteConditions } from "../../inspect/predicate/conditions.ts";
import { evaluate } from "../../inspect/predicate/evaluate.ts";
import type { Evidence } from "../../inspect/predicate/evidence.ts";
import type { CordonReason, Membership, Selection, Verdict, View } from "../../model/index.ts";
import type { RequestState } from "./requests.ts";

export interface RuleState {
  membership: Membership;
  rule: CordonRule;
  verdict: Verdict;
  /** The rule holds, or will once each `for` has been waited out. */
  isMatching: boolean;
  /** When the conditions that make the rule hold came to be so. */
  dueSince?: string;
  /** What the conditions that make the rule hold say of themselves. */
  note?: string;
}

export function evaluateRules({ memberships }: Selection, evidence: Evidence): RuleState[] {
  return memberships.flatMap((membership) =>
    (membership.enforced?.spec.cordon?.rules ?? []).map((rule) => {
      const verdict = evaluate(rule.when, evidence);
      if (verdict.is !== "yes") {
        const isMatching = hasWait(rule.when) && evaluate(rule.when, { ignoreFor: true, ...evidence }).is === "yes";
        return { membership, rule, verdict, isMatching };
      }
      const holding = [
        rule.when,
        ...(rule.when.anyOf ?? []).filter((clauses) => evaluate(clauses, evidence).is === "yes"),
      ];
      const [note, dueSince] = [quoteConditions(holding, evidence.node), lastTransitionOf(holding, evidence.node)];
      return { membership, rule, verdict, isMatching: true, note, dueSince };
    }),
  );
}

const hasWait = oncePer((when: Predicate) =>
  clauseSets(when).some(({ conditions }) => conditions?.some((condition) => condition.for)),
);

export function findRule(rules: readonly RuleState[], { group, name }: CordonReason): RuleState | undefined {
  return rules.find(({ membership, rule }) => membership.name === group && rule.name === name);
}

/** What each step of a cordon reads. */
export interface CordonScope {
  view: View;
  rules: RuleState[];
  requests: RequestState[];
  /** The Node will be cordoned if Drover does nothing. An uncordon that Drover refuses does not count. */
  cordoned: boolean;
  /** The deleted groups whose withdrawal waits. Until the Node's turn, their cordons stay as an orphan's do. */
  withdrawing: readonly string[];
}

/** Whether the group's cordon reasons and hand-over keys stay as they are. */
export function keepsCordons({ view, withdrawing }: CordonScope, group: string): boolean {
  return isKept(view.stateOf(group)) || withdrawing.includes(group) || !!view.policy.group(group)?.isShapeOnly;
}
