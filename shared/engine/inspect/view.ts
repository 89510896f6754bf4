/** The first step of a plan. */

import { asStored } from "../../api/node.ts";
import { oncePer } from "../../base/once.ts";
import { pauseAt } from "../../policy/pause.ts";
import { type Policy, withGroups } from "../../policy/policy.ts";
import { revisionOf } from "../../policy/revision.ts";
import type { Actor, PlanInput, View } from "../model/index.ts";
import { inspectNode } from "./inspect.ts";
import { renderTemplates } from "./layers.ts";
import { hasMissedJoin, hasWaitedForState, isUnplanned } from "./newcomer.ts";
import { ownerState, releases, rolloutOf, WITHDRAWN } from "./owners.ts";
import { isJoinTaint } from "./taint-claims.ts";
import { isWebhookUpdate } from "./webhook.ts";

/** Drover's own writes, and those of people and controllers. */
const PRIVILEGED: Actor = { role: "privileged", operation: "UPDATE" };
const NONE: readonly string[] = [];

export function viewOf(input: PlanInput): View {
  const view = viewUnder(input);
  const mayJoin = view.isJoining || isWebhookUpdate(view.facts) || isUnplanned(view);
  const joining = mayJoin && !hasWaitedForState(view) && viewForJoin(view, input);
  if (!joining) return view;
  if (view.isJoining || joining.isJoining || hasMissedJoin(joining)) return joining;
  // An update that moves the Node to other groups is how some provisioners finish a join. A Node that stays a member as
  // the group is written may have taken the edit already, and must keep it.
  const isMember = (group: string): boolean => view.enforced.some(({ name }) => name === group);
  if (regroupedBy(view).size === 0 && [...regroupedBy(joining)].every(isMember)) return view;
  const taken = view.enforced.filter(
    (group) => !regroupedBy(view).has(group.name) && view.record.groups.get(group.name)?.revision === revisionOf(group),
  );
  return viewBehind(view, withGroups(joining.policy, taken), input);
}

function viewForJoin(current: View, input: PlanInput): View | undefined {
  let view: View | undefined;
  // A Node that only the accepted revision selects would otherwise keep its join taint until a Node has passed.
  for (const policy of input.policy.rollouts?.forJoins ?? [])
    if (!view?.enforced.length) view = viewBehind(current, policy, input);
  return view;
}

/** The view under a policy in which some groups are at an earlier revision than they are in `current`. */
function viewBehind(current: View, policy: Policy, input: PlanInput): View {
  const { pause, requests, rollouts, elsewhere } = input.policy;
  const view = viewUnder({ ...input, policy: { ...policy, pause, requests, rollouts, elsewhere } });
  const names = new Set([...current.enforced, ...view.enforced].map(({ name }) => name));
  // A group that has left orphans, or is invalid, has no edit for the Node to wait for.
  const hasEdit = (name: string): boolean =>
    !!current.policy.group(name) || rolloutOf(current, name)?.accepted === WITHDRAWN;
  view.behind = [...names].filter((name) => policy.group(name) !== current.policy.group(name) && hasEdit(name));
  return view;
}

/** The groups that the update under admission takes the Node into or out of. */
export const regroupedBy: (view: View) => ReadonlySet<string> = oncePer(({ facts: { previous }, policy, enforced }) => {
  const before = previous ? inspectNode({ node: previous, policy }).enforced : enforced;
  const moved = [...before, ...enforced].filter((group) => before.includes(group) !== enforced.includes(group));
  return new Set(moved.map(({ name }) => name));
});

/** The view under the policy as it is given, also for a joining Node. */
export function viewUnder(input: PlanInput): View {
  const { node, policy, now, actor = PRIVILEGED, facts = {}, intent } = input;
  const inspection = inspectNode(input);
  const { memberships, enforced, undecided, excluded } = inspection;
  const { live, discarded, record, base, isRestored, disownsKeys, newerVersion, warnings } = inspection;
  const stored = asStored(node, facts.previous);
  const creating = actor.operation === "CREATE";
  // The fields are listed one by one, because V8 takes a twentieth of a plan to merge two objects of this size.
  return {
    memberships,
    enforced,
    undecided,
    excluded,
    live,
    discarded,
    record,
    base,
    isRestored,
    disownsKeys,
    newerVersion,
    warnings,
    node,
    policy,
    now,
    actor,
    facts,
    intent,
    creating,
    isJoining: creating || [...live.taints.keys()].some((id) => isJoinTaint(inspection, id)),
    isSealed: !creating && (!!isRestored || record.uid === stored.metadata.uid),
    stored,
    layers: renderTemplates(inspection, stored),
    pause: pauseAt(policy, now),
    behind: NONE,
    stateOf: (group) => (releases(intent, group) ? "released" : ownerState({ policy, record }, group)),
  };
}
