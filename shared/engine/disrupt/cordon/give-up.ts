/** `onTimeout: Release`: a drain that has timed out is given up, so that its place in the budget comes free. */

import { durationMs } from "../../../api/syntax.ts";
import { timestamp } from "../../../base/text.ts";
import { isKnown } from "../../../policy/requests.ts";
import { isActive, isInterruption } from "../../inspect/record/reasons.ts";
import { isWebhookUpdate } from "../../inspect/webhook.ts";
import type { CordonReason, View } from "../../model/index.ts";
import { termsOfDrain } from "../evacuation/terms.ts";

/** The reasons that drained now wait for another time-out's length, and then ask again from the back of the queue. */
export function afterTimeOut(reasons: CordonReason[], view: View): CordonReason[] {
  const { record, facts, now } = view;
  const draining = reasons.filter((reason) => isActive(reason) && reason.drain);
  const [cause] = draining;
  if (!cause || record.cordon?.drain?.state !== "TimedOut" || isWebhookUpdate(facts)) return reasons;
  if (!draining.every((reason) => mayGiveUp(reason, view))) return reasons;
  const { onTimeout, timeout } = termsOfDrain(cause, draining, view).options;
  if (onTimeout !== "Release") return reasons;
  const retryAt = timestamp(now.getTime() + durationMs(timeout));
  return reasons.map((reason) => (draining.includes(reason) ? { ...reason, state: "waiting", retryAt } : reason));
}

/** A person's cordon is never lifted for them, and a machine that is going away does not return. */
function mayGiveUp(reason: CordonReason, { policy }: View): boolean {
  if (reason.source === "maintenance") return isKnown(policy.requests, reason.name);
  return reason.source === "rule" || (reason.source === "cloud" && !isInterruption(reason));
}
