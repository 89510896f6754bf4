/** The order in which Nodes that want the same budgets get their turns. */

import { compareText } from "../../base/text.ts";
import { asTaken, budgetId, countIn } from "../budget/usage.ts";
import { needsFact } from "../inspect/verdict.ts";
import type {
  Budget,
  BudgetUsage,
  FleetInput,
  KeptNode,
  Need,
  NodePlan,
  Occupant,
  PlanInput,
  Waiting,
} from "../model/index.ts";
import { planNode } from "../plan.ts";

/** What decides a Node's place in the queue. */
export interface Wish {
  priority: number;
  dueSince?: string;
  lot?: string;
  /** The turn would take the Node out of service. Such turns go first come, first served. */
  isQueued: boolean;
  /** The Node's value for the topology key. */
  domain: string;
}

/** A Node of the fleet, as far as sharing out turns cares. */
export interface Contender extends Occupant {
  /** The turn that the Node waits for, if that is known. */
  wish?: Wish;
  needs: readonly Need[];
}

export interface TurnInput extends Omit<FleetInput, "nodes" | "others"> {
  fleet: readonly (Contender & KeptNode)[];
  /** The count of `fleet`. Each turn that is given is added to it. */
  usage: BudgetUsage;
  /** The Nodes that could not be written to lately. They go last, and no room is left for them. */
  unwritable?: ReadonlySet<string>;
  /** Each Node that asks for a cordon is added to this. Without those that get one, it is the next `queue`. */
  nextQueue?: string[];
}

/** A Node's place in the order of turns. */
interface Claim extends Wish {
  kept: KeptNode;
  isUnwritable: boolean;
  /** Its place in `queue`, or one behind all of those. */
  position: number;
}

/**
 * Plans Nodes by priority, then by their place in the queue, then by topology, counting each one that is let through
 * against those after it. Room is left for any other Node of the fleet that has a higher priority or has waited longer.
 * It yields after each plan that it makes, so that a caller can do other work in between: an applicant with its
 * decision, or else nothing.
 */
export function* planInTurn(
  applicants: readonly (KeptNode & Pick<Contender, "wish">)[],
  { fleet, usage, facts, intent, queue = [], unwritable, nextQueue = [], ...shared }: TurnInput,
): Generator<[KeptNode, NodePlan] | undefined> {
  const positions = new Map(queue.map((name, position) => [name, position]));
  const claimOf = (kept: KeptNode, wish = NO_WISH): Claim => ({
    kept,
    ...wish,
    isUnwritable: !!unwritable?.has(kept.name),
    position: (wish.isQueued ? positions.get(kept.name) : undefined) ?? queue.length,
  });
  // The count is newer than an applicant's own plan, but it knows of no intent.
  const counted = new Map(intent ? [] : fleet.map(({ name, wish }) => [name, wish]));
  const claims = applicants.map((kept) => claimOf(kept, counted.get(kept.name) ?? kept.wish));
  const names = new Set(applicants.map(({ name }) => name));
  const lowest = claims.reduce((least, { priority }) => Math.min(least, priority), Infinity);
  const rivals = fleet
    .filter(({ name, wish }) => wish && !names.has(name) && !unwritable?.has(name))
    .map((rival) => claimOf(rival, rival.wish));

  const withUsage = { ...facts, usage };
  const ordered = [...claims, ...rivals].sort(compareClaims);
  for (const { kept, priority, position } of ordered) {
    const { name } = kept;
    const [isApplicant, hasWaited] = [names.has(name), position < queue.length];
    const isAhead = isApplicant || priority > lowest || (priority === lowest && hasWaited);
    const plan = isAhead
      ? planNode({ node: kept.read(), facts: withUsage, intent: isApplicant ? intent : undefined, ...shared })
      : undefined;

    if (!plan) continue;
    // A Node that lacks only the review of its pods keeps its place meanwhile, or every Node behind it would ask too.
    const asked = plan.waiting.flatMap((entry) =>
      awaitsReview(entry) ? entry.places.map(({ budget }) => budget) : [],
    );
    const granted = new Set([...plan.turns, ...asked].map(budgetId));
    for (const place of plan.places) if (granted.has(budgetId(place.budget))) countIn(usage, name, asTaken(place));
    if (hasWaited) claimNextDomain(usage, name, plan);
    yield isApplicant ? [kept, plan] : undefined;
  }

  // Of the Nodes that are new to the queue, those of a domain that is open go first, so that it is finished.
  const open = new Set([...usage.values()].flatMap(({ domains }) => [...domains.values()]));
  const placeOf = ({ position, domain }: Claim): number =>
    position + (position === queue.length && !open.has(domain) ? 1 : 0);
  const asking = ordered.filter(({ isQueued }) => isQueued).sort((a, b) => placeOf(a) - placeOf(b));
  for (const { kept } of asking) nextQueue.push(kept.name);
}

/** Otherwise Nodes that come and go in one zone could keep it open for ever. */
function claimNextDomain(usage: BudgetUsage, name: string, { waiting }: NodePlan): void {
  for (const { budget, topology } of waiting.flatMap(({ gate, places }) => (gate === "topology" ? places : []))) {
    const count = usage.get(budgetId(budget));
    if (count && topology && budget.kind === "cordon") count.ahead ??= { name, value: topology.value };
  }
}

export function takesOutOfService({ kind }: Budget): boolean {
  return kind === "cordon" || kind === "maintenance";
}

/**
 * The plan of a Node that has to wait even if the budgets are no fuller than `facts.usage` says. `undefined` if it may
 * get a turn, which only a whole count can give.
 */
export function planIfRefused(input: PlanInput): NodePlan | undefined {
  const plan = planNode(input);
  return needsFact(plan, "usage") || plan.turns.length > 0 || plan.waiting.some(awaitsReview) ? undefined : plan;
}

export function awaitsReview({ gate, needs }: Waiting): boolean {
  return (gate === "review" || gate === "lastHome") && needs.length > 0;
}

const NO_WISH: Wish = { priority: 0, isQueued: false, domain: "" };

export function wishOf({ waiting, places }: NodePlan): Wish | undefined {
  const asked = waiting.filter((entry) => entry.kind !== "conditional" && needsFact(entry, "usage"));
  if (asked.length === 0) return undefined;
  return {
    priority: Math.max(...asked.map(({ priority = 0 }) => priority)),
    dueSince: asked.flatMap(({ dueSince }) => dueSince ?? []).sort()[0],
    lot: asked.find(({ lot }) => lot)?.lot,
    isQueued: asked.some(({ places }) => places.some(({ budget }) => takesOutOfService(budget))),
    domain: places.find(({ topology }) => topology)?.topology?.value ?? "",
  };
}

function compareClaims(a: Claim, b: Claim): number {
  return (
    Number(a.isUnwritable) - Number(b.isUnwritable) ||
    b.priority - a.priority ||
    a.position - b.position ||
    compareText(a.domain, b.domain) ||
    compareText(a.dueSince ?? "", b.dueSince ?? "") ||
    compareText(a.lot ?? "", b.lot ?? "") ||
    compareText(a.kept.name, b.kept.name)
  );
}
