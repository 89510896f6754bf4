/** What a Node's groups say about a cloud's notice. A group that is not enforced can only make the action milder. */

import { compareRank } from "../../../policy/policy.ts";
import type { CloudAction, NoticeKind } from "../../../policy/schema/cordon.ts";
import type { Membership } from "../../model/index.ts";

const MILDEST_FIRST: CloudAction[] = ["Ignore", "Cordon", "Drain"];

const DEFAULT_ACTIONS: Record<string, CloudAction> = {
  interruption: "Drain",
  rebalance: "Ignore",
  scheduledChange: "Cordon",
} satisfies Record<NoticeKind, CloudAction>;

export interface NoticeDecision {
  action: CloudAction;
  /** The enforced group that sets the action, unless it is the default or was made milder. */
  decider?: Membership;
}

export function decideNotice(memberships: readonly Membership[], kind: string): NoticeDecision {
  const choiceOf = ({ cordon }: Membership): CloudAction | undefined => cordon?.cloudEvents?.[kind];
  const isGoverned = memberships.some(({ governs }) => governs);
  // A machine that is going away is drained even outside any group, but not under groups that only observe.
  if (!isGoverned && (kind !== "interruption" || memberships.some(({ group }) => group))) return { action: "Ignore" };

  const decider = memberships.find((membership) => membership.enforced && choiceOf(membership));
  const wanted = (decider && choiceOf(decider)) ?? DEFAULT_ACTIONS[kind] ?? "Ignore";
  const above = memberships.filter((membership) => !decider || compareRank(membership, decider) < 0);
  const choices = [wanted, ...above.map(choiceOf)];
  const action = MILDEST_FIRST.find((mild) => choices.includes(mild)) ?? wanted;
  return action === wanted ? { action, decider } : { action };
}
