/** Reviews the reasons that a Node's record has for a cordon, and says which new ones are due. */

import { isCordoned, nameOf } from "../../../api/node.ts";
import { assignmentsOf } from "../../../policy/requests.ts";
import { type Evidence, shapedEvidence, sparingStart } from "../../inspect/predicate/evidence.ts";
import { withReasons } from "../../inspect/record/reasons.ts";
import type { CordonAction, CordonReason, Draft, View, Waiting } from "../../model/index.ts";
import { cordonActions, reasonsFromIntent } from "./actions.ts";
import { evaluateRequests } from "./requests.ts";
import { isUncordonRefused, type Review, reviewReasons } from "./review.ts";
import { type CordonScope, evaluateRules } from "./rules.ts";

export interface CordonProposal extends CordonScope {
  evidence: Evidence;
  /** The update under admission lifts a cordon that a `Recordon` rule keeps. */
  isUncordonRefused: boolean;
  review: Review;
  /** The reasons that go on, and those that enter the record without passing a gate. */
  noted: CordonReason[];
  actions: CordonAction[];
}

/** `undefined` if nothing bears on the Node's cordon. `edits` are the edits that wait. */
export function proposeCordons(shaped: Draft, edits: readonly Waiting[], view: View): CordonProposal | undefined {
  const { node, record, intent, enforced } = view;
  const isRequested = assignmentsOf(view.policy.requests, nameOf(node)).length > 0;
  if (!record.cordon && !intent && !isRequested && !enforced.some(({ spec }) => spec.cordon?.rules)) return undefined;
  const evidence = sparingStart(shapedEvidence(shaped, view), view);
  const withdrawing = edits.flatMap(({ group = "" }) => (view.stateOf(group) === "withdrawn" ? group : []));
  const [rules, requests] = [evaluateRules(view, evidence), evaluateRequests(view, evidence)];
  const scope = { view, rules, requests, cordoned: isCordoned(node), withdrawing };
  const isRefused = isUncordonRefused(scope);
  scope.cordoned ||= isRefused;
  const review = reviewReasons(scope);
  const noted = withReasons(review.kept, reasonsFromIntent(view, review.kept));
  return Object.assign(scope, {
    evidence,
    isUncordonRefused: isRefused,
    review,
    noted,
    actions: cordonActions(scope, noted),
  });
}
