/** The changes that tell of a cordon decision. */

import { OVERRIDE_ANNOTATION } from "../../../api/keys.ts";
import { isCordoned } from "../../../api/node.ts";
import {
  attributeReason,
  describeReason,
  findReason,
  isActive,
  reasonId,
  withReasons,
} from "../../inspect/record/reasons.ts";
import { isWebhookUpdate } from "../../inspect/webhook.ts";
import type { Cause, Change, CordonReason, View } from "../../model/index.ts";
import type { Review } from "../../propose/cordon/review.ts";

interface Outcome extends Pick<Review, "ended"> {
  reasons: readonly CordonReason[];
  unschedulable: boolean;
}

export function describeCordon({ node, record }: View, { reasons, ended, unschedulable }: Outcome): Change[] {
  const prior = record.cordon?.reasons ?? [];
  const changes = withReasons(prior, reasons).flatMap((reason) => {
    const [from, to] = [stateOf(findReason(prior, reason)), stateOf(findReason(reasons, reason))];
    return from === to
      ? []
      : reasonChange(reason, from, to, ended.find((ending) => reasonId(ending.reason) === reasonId(reason))?.why);
  });
  if (unschedulable === isCordoned(node)) return changes;

  const isGivenUp = reasons.some(({ retryAt }) => retryAt);
  const causes: Cause[] = unschedulable
    ? reasons.filter(isActive).map((reason) => ({ group: reason.group, reason: attributeReason(reason) }))
    : changes.filter(({ to }) => !to || (to === "waiting" && isGivenUp));
  const reason = causes.map((cause) => cause.reason).join("; ") || "no reason holds";
  // The cordon itself tells of the reasons that began or ended with it.
  return [
    cordonChange(unschedulable, { group: causes[0]?.group, reason }),
    ...changes.filter(({ to }) => to === "yielded" || to === "waiting" || (unschedulable && !to)),
  ];
}

export function cordonChange(unschedulable: boolean, { group, reason }: Cause): Change {
  return {
    kind: "cordon",
    key: "spec.unschedulable",
    from: String(!unschedulable),
    to: String(unschedulable),
    group,
    reason,
  };
}

export function describeOverride(reason: CordonReason): string {
  return `${reason.overriddenBy ?? "someone"} uncordoned the Node, overriding ${describeReason(reason)}`;
}

function stateOf(reason: CordonReason | undefined): string | undefined {
  if (reason?.source === "maintenance" && reason.done) return "done";
  return reason && (reason.state ?? (reason.drain ? "drains" : "holds"));
}

function reasonChange(reason: CordonReason, from?: string, to?: string, ending?: string): Change {
  const { group, name } = reason;
  const title = describeReason(reason);
  const givenUp = reason.retryAt ? `; its drain timed out, so it is given up until ${reason.retryAt}` : "";
  const why = to === "yielded" ? describeOverride(reason) : attributeReason(reason) + givenUp;
  return {
    kind: "reason",
    key: group ? `${group}/${name}` : name,
    from,
    to,
    group,
    reason: to ? why : `${title} ended: ${ending}`,
  };
}

/** The webhook leaves an override on the Node in words, and the next reconcile tells of it and takes them off. */
export function relayOverride(
  { live, facts, creating }: View,
  changes: readonly Change[],
): { left?: string; told: Change[] } {
  const left = live.annotations.get(OVERRIDE_ANNOTATION);
  if (isWebhookUpdate(facts) || creating)
    return { left: changes.find(({ to }) => to === "yielded")?.reason ?? left, told: [] };
  return { told: left === undefined ? [] : [{ kind: "reason", key: "override", to: "yielded", reason: left }] };
}
