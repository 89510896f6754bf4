/** What the webhook tells whoever made the request, where the Node does not get what the groups say. */

import { nameOf } from "../../api/node.ts";
import { sample } from "../../base/text.ts";
import type { Shaped } from "../apply/edits.ts";
import { regroupedBy } from "../inspect/view.ts";
import { isWebhookUpdate } from "../inspect/webhook.ts";
import type { Edit, PendingTaint, View } from "../model/index.ts";
import { formatChange } from "../shape/change.ts";

export function tellRequester(
  { shaped, pendingTaints }: { shaped: Shaped; pendingTaints: PendingTaint[] },
  view: View,
): string[] {
  if (view.creating) return aboutJoin(pendingTaints, view);
  const isRelabelled = ({ groups }: Edit): boolean => groups.some((group) => regroupedBy(view).has(group));
  const kept = isWebhookUpdate(view.facts) ? shaped.waitingEdits.filter(isRelabelled) : [];
  if (kept.length === 0) return [];
  const changes = kept.map(({ change }) => formatChange(change));
  return [`${nameOf(view.node)} changes groups, and this waits for a review: ${sample(changes, changes.length)}`];
}

function aboutJoin(pendingTaints: readonly PendingTaint[], { policy: { rollouts }, memberships }: View): string[] {
  const isWaiting = rollouts?.unreadable || memberships.some(({ group }) => group?.awaits === "review");
  const cause = rollouts?.unreadable ? `: ${rollouts.unreadable}` : "";
  return [
    ...(isWaiting ? [`the Node has the join taint, and waits for ${pendingTaints[0]?.waitsFor}${cause}`] : []),
    ...memberships
      .filter(({ name }) => rollouts?.presumed?.has(name))
      .map(({ name }) => `the Node gets group ${name} unreviewed, since no sweep has run for 15 minutes`),
  ];
}
