/** Plans many Nodes at once, sharing out their groups' budgets. */

import { type Node, nameOf } from "../../api/node.ts";
import { hasOpenRequests } from "../../policy/requests.ts";
import { revisionOfShape } from "../../policy/revision.ts";
import { groupsFailedIn, placesOf } from "../budget/places.ts";
import { asTaken, countUsage } from "../budget/usage.ts";
import { cameAfter } from "../inspect/newcomer.ts";
import { rolloutOf, targetsFinishedRevision } from "../inspect/owners.ts";
import { needsFact } from "../inspect/verdict.ts";
import { viewOf } from "../inspect/view.ts";
import type { AcceptedPolicy, BudgetPlace, FleetInput, KeptNode, NodePlan, View } from "../model/index.ts";
import { planNode, planView } from "../plan.ts";
import { factsFrom, keep } from "../review/snapshot.ts";
import { reviewInMemory } from "../rollout/review.ts";
import type { Contender } from "./turn-order.ts";
import { planInTurn, takesOutOfService, wishOf } from "./turn-order.ts";

type Shared = Omit<FleetInput, "nodes" | "others">;

export interface FleetPlan {
  plans: NodePlan[];
  /** For the next call's `queue`. */
  queue: readonly string[];
}

/** What a sweep would do to exactly these Nodes: one plan for each, in their order. With pods, it reviews first. */
export function planFleet(input: FleetInput): NodePlan[] {
  const facts = factsFrom(input);
  const { policy } = reviewInMemory({ ...input, facts });
  return planSweep({ ...input, policy, facts, workloads: undefined }).plans;
}

export function planSweep(input: FleetInput): FleetPlan {
  const { nodes, others = [], policy, now, intent, queue = [] } = input;
  const shared = { policy, now, intent, facts: factsFrom(input) };
  // V8 gives a copy a new hidden class for each field that is added after the spread, so such fields go first.
  const plans = nodes.map((node) => planNode({ node, ...shared }));
  const kept = nodes.map((node, index) => ({ wish: wishOf(plans[index] as NodePlan), ...keep(node) }));
  const applicants = kept.filter((_, index) => needsFact(plans[index] as NodePlan, "usage"));
  if (applicants.length === 0) return { plans, queue };

  // Counting the Nodes as planned lets a cordon that ends make room in the same sweep.
  const planned = new Set(nodes.map(nameOf));
  const fleet = [
    ...others
      .filter((node) => !planned.has(nameOf(node)))
      .map((node) => ({ ...keep(node), ...contenderOf(node, shared) })),
    ...plans.map((plan) => ({ places: plan.places, wish: wishOf(plan), needs: [], ...keep(plan.node) })),
  ];
  const nextQueue: string[] = [];
  const steps = planInTurn(applicants, { ...shared, fleet, usage: countUsage(fleet), queue, nextQueue });
  const decided = new Map([...steps].filter((step) => !!step));
  const served = new Set([...decided].flatMap(([{ name }, { turns }]) => (turns.some(takesOutOfService) ? name : [])));
  return {
    plans: plans.map((plan, index) => decided.get(kept[index] as KeptNode) ?? plan),
    queue: nextQueue.filter((name) => !served.has(name)),
  };
}

/** Whether a turn depends on what the rules say of other Nodes, and not only on how those stand. */
export function comparesNodes({ groups, requests }: AcceptedPolicy): boolean {
  return (
    hasOpenRequests(requests) ||
    groups.some(({ spec }) => spec.rollout?.topologyKey || spec.rollout?.healthy || spec.cordon?.rules)
  );
}

/** The Node as it is stored. `reserved` are the kinds of turn that someone is about to give it. */
export function contenderOf(node: Node, { policy, now, facts }: Shared, reserved: readonly string[] = []): Contender {
  const view = viewOf({ node, policy, now, facts });
  // Only a Node that has a revision can have failed under it, or go first for having failed under the last.
  const isInRollout = [...view.record.groups].some(
    ([name, { revision, turn, pace }]) =>
      pace?.topologyKey || ((revision ?? turn) && !isFinished(name, revision, view)),
  );
  const mayHaveJoined = view.enforced.some(
    ({ name }) => !targetsFinishedRevision(rolloutOf(view, name)) && cameAfter(rolloutOf(view, name), view),
  );
  const hasFailed = groupsFailedIn(view).length > 0;
  const mayWait = view.record.cordon ?? view.record.eviction;
  const plan =
    isInRollout || mayHaveJoined || hasFailed || mayWait || comparesNodes(policy) ? planView(view) : undefined;
  const isQueued = (group?: string): boolean =>
    !!plan?.places.some(({ budget, topology }) => budget.group === group && topology?.queues);
  const queues = plan?.waiting.filter(({ kind, group }) => kind === "edit" && isQueued(group));
  const isMatch = ({ budget }: BudgetPlace): boolean => budget.kind === "match";
  const stored = placesOf(view, node, view.record, { queues, failures: plan?.failures }).filter(
    (place) => !isMatch(place),
  );
  const places = [
    ...stored.map((place) => (reserved.includes(place.budget.kind) ? asTaken(place) : place)),
    ...(plan?.places.filter(isMatch) ?? []),
  ];
  return { name: nameOf(node), places, wish: plan && wishOf(plan), needs: plan?.needs ?? [] };
}

function isFinished(group: string, revision: string | undefined, view: View): boolean {
  const state = rolloutOf(view, group);
  return targetsFinishedRevision(state) && revisionOfShape(state?.finished ?? "") === revision;
}
