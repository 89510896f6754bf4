/** The changes that look like edits, and yet wait for nothing: a join, a release, and a move to other groups. */

import type { Group } from "../../policy/policy.ts";
import { pacedRevisionOf } from "../../policy/revision.ts";
import { paceOf, releases } from "../inspect/owners.ts";
import { recordText } from "../inspect/record/record.ts";
import { ageOf } from "../inspect/time.ts";
import { regroupedBy } from "../inspect/view.ts";
import type { View } from "../model/index.ts";

/** For how long a new Node may still be waiting for its first plan. */
export const FIRST_SWEEP_MS = 10 * 60_000;
/** For how long cleanup is part of the join of a Node that was created during a pause. */
const SETTLING_MS = 60 * 60_000;

/** Whether the changes in which this group takes part pass no gate. */
export function isExempt(view: View, group: string): boolean {
  if (view.isJoining || releases(view.intent, group)) return true;
  const isUnplanned = isNewInPause(view, FIRST_SWEEP_MS) && recordText(view.node) === undefined;
  return (isUnplanned && !paceOf(view, group)) || regroupedBy(view).has(group);
}

/** In a pause, cleanup goes on for a Node that has joined during it, since cleanup is part of many a join. */
export function isCleanupExempt(view: View, group: string): boolean {
  return isNewInPause(view, SETTLING_MS) && !paceOf(view, group);
}

/** Without the webhook, a new Node has no join taint to tell it by. */
function isNewInPause({ pause, stored: { metadata }, now }: View, forMs: number): boolean {
  const { creationTimestamp = "" } = metadata;
  return (
    !!pause && Date.parse(creationTimestamp) > Date.parse(pause.since ?? "") && ageOf(creationTimestamp, now) < forMs
  );
}

/** The group, if the Node is a member and has taken all of it as it is now. */
export function groupIfCurrent({ enforced, record }: View, name: string): Group | undefined {
  const revision = record.groups.get(name)?.revision;
  return revision ? enforced.find((group) => group.name === name && pacedRevisionOf(group) === revision) : undefined;
}

/** Whether the Node has had its turn for the group's cleanup, which from then on only repairs drift. */
export function isCleanupCurrent(view: View, group: string): boolean {
  return !!groupIfCurrent(view, group) && !view.record.groups.get(group)?.uncleaned;
}
