/** Shows, among what waits on a Node, the edits that are written and not accepted. They have no other effect on a plan. */

import type { Node } from "../../api/node.ts";
import { describePause } from "../../policy/pause.ts";
import { NOT_REVIEWED } from "../fit/stranded.ts";
import { groupsIn } from "../inspect/record/record.ts";
import { isOnSameKey } from "../inspect/refused.ts";
import { viewUnder } from "../inspect/view.ts";
import { isWebhookUpdate } from "../inspect/webhook.ts";
import type { Change, View, Waiting } from "../model/index.ts";
import { proposeEdits } from "../propose/edits/actions.ts";
import { dueEditsOf } from "../propose/edits/find.ts";
import { haltOfHold } from "../rollout/halts.ts";
import { UNACCEPTED } from "../status/node-status.ts";

/** `node` is as planned. */
export function withUnaccepted(waiting: readonly Waiting[], node: Node, view: View): readonly Waiting[] {
  const { policy, now, facts, base, record, isJoining } = view;
  const pending = policy.rollouts?.pending;
  if (!pending || isJoining || isWebhookUpdate(facts)) return waiting;
  const selecting = [...view.memberships, ...pending.policy.candidates(base.labels)].map(({ name }) => name);
  if (![...selecting, ...groupsIn(record)].some((name) => pending.groups.has(name))) return waiting;

  const written = viewUnder({ node, policy: pending.policy, now, facts: { ...facts, pods: undefined } });
  const shown = waiting.flatMap(({ changes = [] }) => changes);
  const isShown = (change: Change): boolean => shown.some((one) => isOnSameKey(one, change) && one.to === change.to);
  const more = proposeEdits(dueEditsOf(written), written).flatMap(({ kind, reason, group = "", changes = [] }) => {
    const own = pending.groups.has(group) ? changes.filter((change) => !isShown(change)) : [];
    if (own.length === 0) return [];
    const halt = haltOfHold(group, policy);
    const why = halt?.message ?? (view.pause ? describePause(view.pause) : NOT_REVIEWED);
    return { kind, reason, group, changes: own, places: [], gate: UNACCEPTED, why, code: halt?.reason, needs: [] };
  });
  return [...waiting, ...more];
}
