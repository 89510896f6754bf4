/** The changes that look like edits, and yet wait for nothing: a join, a release, and what a move to other groups adds. */

import { isPrivilegedLabel } from "../../api/keys.ts";
import type { Group } from "../../policy/policy.ts";
import { pacedRevisionOf } from "../../policy/revision.ts";
import { cameAfter, hasMissedJoin, isUnplanned, isYoung, SETTLING_MS } from "../inspect/newcomer.ts";
import { paceOf, releases } from "../inspect/owners.ts";
import { regroupedBy } from "../inspect/view.ts";
import type { Edit, View } from "../model/index.ts";

/** Whether the Node comes by the group's revision without a turn. */
export function isExempt(view: View, group: string): boolean {
  return isWhollyExempt(view, group) || regroupedBy(view).has(group);
}

function isWhollyExempt(view: View, group: string): boolean {
  if (view.isJoining || hasMissedJoin(view) || releases(view.intent, group)) return true;
  return isNewInPause(view) && isUnplanned(view) && !paceOf(view, group) && !isUnreviewed(view, group);
}

/**
 * When a running Node changes groups by its own labels, the webhook only adds, since it cannot review a loss. The loss
 * of a privileged label never waits, because taking a Node out of its group is how that privilege is revoked.
 */
export function passesNoGate({ groups, change: { kind, key, from } }: Edit, view: View): boolean {
  if (groups.some((group) => isWhollyExempt(view, group))) return true;
  if (!groups.some((group) => regroupedBy(view).has(group))) return false;
  return from === undefined || (kind === "label" && isPrivilegedLabel(key) && view.record.keys.labels.has(key));
}

function isUnreviewed({ policy }: View, group: string): boolean {
  return !!policy.rollouts?.unreviewed.has(group);
}

/** In a pause, cleanup goes on for a Node that has joined during it, since cleanup is part of many a join. */
export function isCleanupExempt(view: View, group: string): boolean {
  return isNewInPause(view) && isYoung(view, SETTLING_MS) && !paceOf(view, group) && !isUnreviewed(view, group);
}

function isNewInPause(view: View): boolean {
  return !!view.pause && cameAfter(view.pause, view);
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
