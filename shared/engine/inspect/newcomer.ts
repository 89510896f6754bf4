/** Without the webhook, a new Node has no join taint to tell it by, but only its age. */

import { FIELDS } from "../../api/fields.ts";
import type { RolloutState, View } from "../model/index.ts";
import { rolloutOf } from "./owners.ts";
import { recordText } from "./record/record.ts";
import { ageOf } from "./time.ts";
import { isWebhookUpdate } from "./webhook.ts";

/** For how long a new Node may still be waiting for its first plan. */
const FIRST_SWEEP_MS = 10 * 60_000;
/** For how long cleanup is part of a Node's join. */
export const SETTLING_MS = 60 * 60_000;

export function isYoung({ stored, now }: View, forMs = FIRST_SWEEP_MS): boolean {
  return ageOf(stored.metadata.creationTimestamp, now) < forMs;
}

export function isUnplanned(view: View): boolean {
  return recordText(view.node) === undefined && isYoung(view);
}

/** Whether the Node was created after the rollout, or the pause, began. */
export function cameAfter(start: Pick<RolloutState, "since"> | undefined, { stored }: View): boolean {
  return Date.parse(stored.metadata.creationTimestamp ?? "") > Date.parse(start?.since ?? "");
}

/** Such a Node gets what a join would. It would otherwise have no revision at all for as long as the new one is held. */
export function hasMissedJoin(view: View): boolean {
  const { behind, pause, facts } = view;
  if (behind.length === 0 || !isUnplanned(view)) return false;
  if (cameAfter(pause, view)) return true;
  return !isWebhookUpdate(facts) && lacksKeys(view) && behind.every((group) => cameAfter(rolloutOf(view, group), view));
}

function lacksKeys({ layers, live }: View): boolean {
  return layers.some(({ writes }) =>
    FIELDS.some((field) => [...writes[field].keys()].some((key) => !live[field].has(key))),
  );
}

/** A join waits only so long for state that cannot be read. The reconciler then finishes it as the groups are written. */
export function hasWaitedForState(view: View): boolean {
  return !!view.policy.rollouts?.unreadable && !view.creating && !isWebhookUpdate(view.facts) && !isYoung(view);
}
