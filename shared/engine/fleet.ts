/** Plans many Nodes at once, sharing out their groups' budgets. */

import { type Node, nameOf } from "../api/node.ts";
import { compareText } from "../base/text.ts";
import type { Policy } from "../policy/policy.ts";
import { isProven } from "../policy/rollout-state.ts";
import { groupsFailedIn, placesOf } from "./budget/places.ts";
import { asTaken, budgetId, countIn, countUsage } from "./budget/usage.ts";
import { factsFrom } from "./check/workloads.ts";
import { rolloutOf } from "./inspect/owners.ts";
import { needsFact } from "./inspect/verdict.ts";
import { viewOf } from "./inspect/view.ts";
import type { BudgetPlace, BudgetUsage, FleetInput, Need, NodePlan, Occupant, PlanInput, View } from "./model/index.ts";
import { planNode } from "./plan.ts";
import { cameAfter } from "./propose/health.ts";

/** A Node of the fleet, as far as sharing out turns cares. */
export interface Contender extends Occupant {
  /** The priority of the turn that the Node waits for, if that is known. */
  priority?: number;
  needs: readonly Need[];
}

/** A Node that is read only while it is planned, so that its keeper can hold it in a smaller form. */
export interface KeptNode {
  name: string;
  read(): Node;
}

type Shared = Omit<FleetInput, "nodes" | "others">;

/** What a sweep would do to exactly these Nodes: one plan for each, in their order. */
export function planFleet(input: FleetInput): NodePlan[] {
  const { nodes, others = [], policy, now, intent } = input;
  const shared = { policy, now, intent, facts: factsFrom(input) };
  const plans = nodes.map((node) => planNode({ ...shared, node }));
  const kept = nodes.map(keep);
  const applicants = kept.filter((_, index) => needsFact(plans[index] as NodePlan, "usage"));
  if (applicants.length === 0) return plans;

  // Counting the Nodes as planned lets a cordon that ends make room in the same sweep.
  const planned = new Set(nodes.map(nameOf));
  const fleet = [
    ...others
      .filter((node) => !planned.has(nameOf(node)))
      .map((node) => ({ ...keep(node), ...contenderOf(node, shared) })),
    ...plans.map(({ node, places }) => ({ ...keep(node), places, needs: [] })),
  ];
  const steps = planInTurn(applicants, { ...shared, fleet, usage: countUsage(fleet) });
  const decided = new Map([...steps].filter((step) => !!step));
  return plans.map((plan, index) => decided.get(kept[index] as KeptNode) ?? plan);
}

function keep(node: Node): KeptNode {
  return { name: nameOf(node), read: () => node };
}

/** Whether a turn depends on what the rules say of other Nodes, and not only on how those stand. */
export function comparesNodes({ groups }: Policy): boolean {
  return groups.some(
    ({ spec }) =>
      spec.rollout?.topologyKey ||
      spec.rollout?.healthy ||
      spec.cordon?.rules?.some(({ priority, maxMatching }) => priority || maxMatching !== undefined),
  );
}

/** The Node as it is stored. `reserved` are the kinds of turn that someone is about to give it. */
export function contenderOf(node: Node, { policy, now, facts }: Shared, reserved: readonly string[] = []): Contender {
  const view = viewOf({ node, policy, now });
  // Only a Node that has a revision can have failed under it, or go first for having failed under the last.
  const isInRollout = [...view.record.groups].some(
    ([name, { revision, turn, pace }]) =>
      pace?.topologyKey || ((revision ?? turn) && !isFinished(name, revision, view)),
  );
  const mayHaveJoined = view.enforced.some(
    ({ name }) => !isProven(rolloutOf(view, name)) && cameAfter(rolloutOf(view, name), view),
  );
  const hasFailed = groupsFailedIn(view).length > 0;
  const plan =
    isInRollout || mayHaveJoined || hasFailed || comparesNodes(policy)
      ? planNode({ node, policy, now, facts })
      : undefined;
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
  return { name: nameOf(node), places, priority: plan && priorityOf(plan), needs: plan?.needs ?? [] };
}

function isFinished(group: string, revision: string | undefined, view: View): boolean {
  const state = rolloutOf(view, group);
  return isProven(state) && state?.finished === revision;
}

export interface TurnInput extends Shared {
  fleet: readonly (Contender & KeptNode)[];
  /** The count of `fleet`. Each turn that is given is added to it. */
  usage: BudgetUsage;
}

/** A Node's place in the queue. */
interface Claim {
  kept: KeptNode;
  priority: number;
  domain: string;
}

/**
 * Plans Nodes by priority, then topology, then name, counting each one that is let through against those after it.
 * Room is left for any other Node of the fleet that waits with a higher priority. It yields after each plan that it makes,
 * so that a caller can do other work in between: an applicant with its decision, or else nothing.
 */
export function* planInTurn(
  applicants: readonly KeptNode[],
  { fleet, usage, facts, intent, ...shared }: TurnInput,
): Generator<[KeptNode, NodePlan] | undefined> {
  const claims: Claim[] = [];
  for (const kept of applicants) {
    const plan = planNode({ ...shared, node: kept.read(), facts, intent });
    claims.push(claimOf(kept, { places: plan.places, priority: priorityOf(plan) }));
    yield;
  }
  const names = new Set(applicants.map(({ name }) => name));
  const lowest = claims.reduce((least, { priority }) => Math.min(least, priority), Infinity);
  const rivals = fleet.filter(({ name, priority = -Infinity }) => priority > lowest && !names.has(name));

  for (const { kept } of [...claims, ...rivals.map((rival) => claimOf(rival, rival))].sort(compareClaims)) {
    const { name } = kept;
    const plan = planNode({
      ...shared,
      node: kept.read(),
      facts: { ...facts, usage },
      intent: names.has(name) ? intent : undefined,
    });
    const granted = new Set(plan.turns.map(budgetId));
    for (const place of plan.places) if (granted.has(budgetId(place.budget))) countIn(usage, name, asTaken(place));
    yield names.has(name) ? [kept, plan] : undefined;
  }
}

/**
 * The plan of a Node that has to wait even if the budgets are no fuller than `facts.usage` says. `undefined` if it may
 * get a turn, which only a whole count can give.
 */
export function planIfRefused(input: PlanInput): NodePlan | undefined {
  const plan = planNode(input);
  return needsFact(plan, "usage") || plan.turns.length > 0 ? undefined : plan;
}

function priorityOf({ waiting }: NodePlan): number | undefined {
  const asked = waiting.filter((entry) => entry.kind !== "conditional" && needsFact(entry, "usage"));
  return asked.length > 0 ? Math.max(...asked.map(({ priority = 0 }) => priority)) : undefined;
}

function claimOf(kept: KeptNode, { places, priority = 0 }: Pick<Contender, "places" | "priority">): Claim {
  return { kept, priority, domain: places.find(({ topology }) => topology)?.topology?.value ?? "" };
}

function compareClaims(a: Claim, b: Claim): number {
  return b.priority - a.priority || compareText(a.domain, b.domain) || compareText(a.kept.name, b.kept.name);
}
