/** Which of the reasons in a Node's record go on. */

import { isCordoned, nameOf } from "../../../api/node.ts";
import { durationMs } from "../../../api/syntax.ts";
import { timestamp } from "../../../base/text.ts";
import { decideNotice } from "../../inspect/membership/notices.ts";
import { isScalingDown } from "../../inspect/out-of-service.ts";
import { BY_HAND, findReason, isActive, isInterruption } from "../../inspect/record/reasons.ts";
import type { CloudReason, CordonReason, RuleReason, View } from "../../model/index.ts";
import { asItsRequestIsNow, whyRequestEnds } from "./requests.ts";
import { type CordonScope, findRule, keepsCordons, type RuleState } from "./rules.ts";

export interface Ending {
  reason: CordonReason;
  why: string;
  /** Someone asked for it, or the cordon had no right to be, so the uncordon waits for nothing. */
  atOnce?: boolean;
}

export interface Review {
  kept: CordonReason[];
  ended: Ending[];
}

export function reviewReasons(scope: CordonScope): Review {
  const review: Review = { kept: [], ended: [] };
  const recorded = (scope.view.record.cordon?.reasons ?? []).map((reason) =>
    afterCallOff(believed(reason, scope.view), scope.view),
  );
  for (const prior of recorded) {
    const reason = adopted(prior, scope);
    if (reason !== prior)
      review.ended.push({ reason: prior, why: `group ${reason.group} has taken it over`, atOnce: true });
    if (reason !== prior && findReason([...recorded, ...review.kept], reason)) continue;
    const ending = findEnding(reason, scope);
    if (ending) review.ended.push({ reason, ...ending });
    else review.kept.push(afterOverride(asItsRequestIsNow(asItsRuleIsNow(reason, scope), scope.requests), scope));
  }
  return review;
}

/** A notice that is called off expires now, so that the record remembers its end while `uncordonWhen` keeps the cordon. */
function afterCallOff(reason: CordonReason, { intent, now }: View): CordonReason {
  if (intent?.type !== "calledOff" || reason.source !== "cloud" || reason.name !== intent.event) return reason;
  // Word that the machine has started may come late, after a warning about this very run.
  const isMeant = isInterruption(reason)
    ? [reason.since, reason.deadline ?? ""].some((time) => Date.parse(time) <= intent.happenedAt)
    : reason.note === intent.note;
  return isMeant ? { ...reason, until: timestamp(now) } : reason;
}

/** A kubelet may have forged an unsealed reason, and one that begins in the future would put its drain off until then. */
function believed(reason: CordonReason, { isSealed, now }: View): CordonReason {
  return !isSealed && Date.parse(reason.since) > now.getTime() ? { ...reason, since: timestamp(now) } : reason;
}

/** Whether the cordon was lifted by an autoscaler, or by an update under admission that a `Recordon` rule refuses. */
export function isUncordonRefused(scope: CordonScope): boolean {
  const { node, record, facts } = scope.view;
  if (isScaleDownGivenUp(scope.view)) return true;
  if (!facts.previous || !isCordoned(facts.previous) || isCordoned(node)) return false;
  return !!record.cordon?.reasons.some(
    (reason) => isActive(reason) && insists(scope.rules, reason) && !findEnding(reason, { ...scope, cordoned: true }),
  );
}

/** Whether the cordon went along with cluster-autoscaler's taint, which is no person's override. */
export function isScaleDownGivenUp({ node, record, facts: { previous } }: View): boolean {
  const wasScalingDown = previous ? isScalingDown(previous) : record.cordon?.scalingDown;
  return !!wasScalingDown && !isScalingDown(node) && !isCordoned(node) && !!record.cordon?.reasons.some(isActive);
}

function insists(rules: readonly RuleState[], reason: CordonReason): boolean {
  return findRule(rules, reason)?.rule.onManualUncordon === "Recordon";
}

/** A renamed group is a deleted one and a new one. The new one's rule of the same name takes the reason over. */
function adopted(reason: CordonReason, { view, rules }: CordonScope): CordonReason {
  if (
    reason.source !== "rule" ||
    view.policy.stateOf(reason.group) !== "deleted" ||
    view.stateOf(reason.group) === "released"
  )
    return reason;
  const heir = rules.find(({ rule }) => rule.name === reason.name);
  return heir ? { ...reason, group: heir.membership.name } : reason;
}

type End = Omit<Ending, "reason">;

function findEnding(reason: CordonReason, scope: CordonScope): End | undefined {
  const { intent, now } = scope.view;
  const expired = Date.parse(reason.until ?? "") <= now.getTime() ? { why: "it expired" } : undefined;
  const uncordoned = scope.cordoned ? undefined : { why: "someone uncordoned the Node" };
  switch (reason.source) {
    case "rule":
      return expired ?? ruleEnding(reason, scope);
    case "cloud":
      return expired ?? noticeEnding(reason, scope.view);
    case "manual":
    case "controller": {
      const isWithdrawn = intent?.type === "uncordon" && (intent.by ?? BY_HAND) === reason.name;
      return isWithdrawn ? { why: "it was withdrawn", atOnce: true } : (expired ?? uncordoned);
    }
    case "maintenance": {
      const why = whyRequestEnds(reason, scope.view);
      return why ? { why } : undefined;
    }
    case "unknown":
      return uncordoned;
  }
}

function ruleEnding(reason: RuleReason, scope: CordonScope): End | undefined {
  const { view, rules } = scope;
  if (reason.provisional && isOccupied(view))
    return { why: "the Node was created with pods on it, so it has to wait for its turn", atOnce: true };
  const state = view.stateOf(reason.group);
  if (state === "released") return { why: "the group was released", atOnce: true };
  if (keepsCordons(scope, reason.group)) return undefined;
  if (state === "withdrawn") return { why: "the group was deleted" };
  const found = findRule(rules, reason);
  // Replicas' files may differ for a while. The cluster's groups are the same for all, so there a revert acts at once.
  const isTooSoon = view.policy.isFromFiles && view.now.getTime() < Date.parse(reason.notBefore ?? "");
  if (!found) return isTooSoon ? undefined : { why: "the rule no longer applies to the Node" };
  const served = view.now.getTime() - Date.parse(reason.since) >= durationMs(found.rule.minDuration ?? "0");
  return found.verdict.is === "no" && served && !isTooSoon ? { why: found.verdict.why } : undefined;
}

function noticeEnding(reason: CloudReason, { memberships }: View): End | undefined {
  const { action, decider } = decideNotice(memberships, reason.name);
  const isSure = memberships.every(({ enforced }) => enforced);
  return decider && action === "Ignore" && isSure && !isInterruption(reason)
    ? { why: `group ${decider.name} ignores it` }
    : undefined;
}

export function isOccupied({ facts, node }: View): boolean | undefined {
  return facts.occupied?.get(nameOf(node));
}

function asItsRuleIsNow(reason: CordonReason, { view, rules }: CordonScope): CordonReason {
  const rule = findRule(rules, reason)?.rule;
  if (!rule) return reason;
  // A Node that never had a pod takes no capacity away, so it needs no turn.
  if (reason.provisional && isOccupied(view) === false) return { ...reason, provisional: undefined, drain: rule.drain };
  // A rule that has stopped asking for a drain ends it. If it asks again, that is a new start.
  return reason.drain && !rule.drain ? { ...reason, drain: undefined } : reason;
}

/** An active reason on a schedulable Node means that someone lifted the cordon. */
function afterOverride(reason: CordonReason, { view, rules, cordoned }: CordonScope): CordonReason {
  if (cordoned || !isActive(reason)) return reason;
  const { actor, facts, now } = view;
  const overriddenBy = facts.previous && isCordoned(facts.previous) ? actor.user : undefined;
  // From here on, `since` tells the notices that were overridden from those that come later.
  if (reason.source === "cloud") return { ...reason, overriddenBy, state: "yielded", since: timestamp(now) };
  return { ...reason, overriddenBy, provisional: undefined, state: insists(rules, reason) ? "waiting" : "yielded" };
}
