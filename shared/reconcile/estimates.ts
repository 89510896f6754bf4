/**
 * Counts that are cheaper than a fresh one of the whole fleet. Each may keep a Node waiting, and never gives it a
 * turn.
 */

import { nameOf } from "../api/node.ts";
import { type BudgetCount, type BudgetUsage, countUsage, type Intent, type NodePlan } from "../engine/index.ts";
import type { Policy } from "../policy/policy.ts";
import type { ReconcileContext } from "./context.ts";
import { glanceAtBudgets } from "./glance.ts";
import type { NodeResult } from "./result.ts";

/** How full the budgets are at the least. */
export type Estimate = (plans: Iterable<NodePlan>, policy: Policy) => BudgetUsage | Promise<BudgetUsage>;

/** A glance may err, which the next sweep makes up for. Commands need an exact count, because no sweep retries them. */
export function glanceUnlessAsked(context: ReconcileContext, intent: Intent | undefined): Estimate | undefined {
  return intent ? undefined : (plans, policy) => glanceAtBudgets(context, plans, policy);
}

interface FleetCount {
  add(result: NodeResult): void;
  /** None unless every Node has been planned, since nothing would make up for a sweep that errs. */
  estimate(sawAll: boolean): Estimate | undefined;
}

/** The budgets as a sweep finds them on its way. */
export function createFleetCount(): FleetCount {
  const usage = new Map<string, BudgetCount>();
  let isWhole = true;
  return {
    add({ node, plan, gone }) {
      if (plan) countUsage([{ name: nameOf(node), places: plan.places }], usage);
      else if (!gone) isWhole = false;
    },
    // The domain that comes first may have only Nodes that cannot be written to, which a grant finds out.
    estimate: (sawAll) =>
      sawAll && isWhole
        ? () => new Map([...usage].map(([id, count]) => [id, { ...count, first: undefined }]))
        : undefined,
  };
}
