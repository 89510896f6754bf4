/** The first step of a plan. */

import { asStored } from "../../api/node.ts";
import { pauseAt } from "../../policy/pause.ts";
import type { Actor, PlanInput, View } from "../model/index.ts";
import { inspectNode } from "./inspect.ts";
import { renderTemplates } from "./layers.ts";
import { ownerState, releases } from "./owners.ts";
import { isJoinTaint } from "./taint-claims.ts";

/** Drover's own writes, and those of people and controllers. */
const PRIVILEGED: Actor = { role: "privileged", operation: "UPDATE" };

export function viewOf(input: PlanInput): View {
  const { node, policy, now, actor = PRIVILEGED, facts = {}, intent } = input;
  const inspection = inspectNode(input);
  const { memberships, enforced, undecided, excluded } = inspection;
  const { live, discarded, record, base, isRestored, newerVersion, warnings } = inspection;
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
    stateOf: (group) => (releases(intent, group) ? "released" : ownerState({ policy, record }, group)),
  };
}
