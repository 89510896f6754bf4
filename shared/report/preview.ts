/** Plans a fleet without writing to it, with or without a cluster. */

import type { Node } from "../api/node.ts";
import { mapLimited } from "../base/async.ts";
import {
  comparesNodes,
  contenderOf,
  createRolloutCounter,
  type Drift,
  driftOfFleet,
  type FleetInput,
  factsFrom,
  isObserved,
  type NodePlan,
  needsFact,
  nodeStatus,
  planIfRefused,
  planNode,
  planSweep,
  type RolloutSummary,
  type Site,
} from "../engine/index.ts";
import { CONCURRENCY, type ReconcileContext } from "../reconcile/context.ts";
import { previewDrain } from "../reconcile/drain/pods.ts";
import { isLookedUp } from "../reconcile/facts/lookup.ts";
import { glanceAtBudgets } from "../reconcile/glance.ts";
import { isDraining, type Preview } from "../reconcile/result.ts";
import { describeResult, type NodeReport, type Report } from "./report.ts";

/** Without `context`, nothing is known of pods but what `input.workloads` says. */
export async function previewFleet(
  input: FleetInput,
  context?: ReconcileContext,
  planAll = (fleet: FleetInput): NodePlan[] => planSweep(fleet).plans,
): Promise<Preview[]> {
  const lookup = context?.lookup;
  const known = { ...input, facts: lookup?.facts ?? factsFrom(input), workloads: undefined };
  if (lookup && comparesNodes(input.policy))
    await lookup.planWith(() => (input.others ?? []).map((node) => contenderOf(node, known)), input.policy);
  const { plans, failures } = (await lookup?.planWith(() => planAll(known), input.policy)) ?? {
    plans: planAll(known),
    failures: [],
  };
  const drifts = driftOfFleet(plans, known);
  return plans.map((plan, index) => {
    const { patch, changes, needs } = plan;
    const doubts = needs.some(isLookedUp) ? failures.map((why) => `pods stay unknown: ${why}`) : [];
    return { node: input.nodes[index] as Node, plan, patch, changes, doubts, drift: drifts[index] as Drift };
  });
}

/** `undefined` as soon as one Node would change, or waits to. */
export async function previewIfSettled(input: FleetInput): Promise<Preview[] | undefined> {
  const { nodes, policy, now, facts } = input;
  const plans: NodePlan[] = [];
  for (const node of nodes) {
    const plan = planNode({ node, policy, now, facts });
    if (plan.patch.length + plan.waiting.length > 0) return undefined;
    plans.push(plan);
  }
  return previewFleet(input, undefined, () => plans);
}

/** Plans Nodes without the rest of the fleet. `undefined` if the outcome depends on it. */
export async function previewApart(input: FleetInput, context: ReconcileContext): Promise<Preview[] | undefined> {
  const { policy, now, intent } = input;
  const planEach = ({ nodes, facts }: FleetInput): NodePlan[] =>
    nodes.map((node) => planNode({ node, policy, now, facts, intent }));
  const previews = await previewFleet(input, context, planEach);
  const plans = previews.map(({ plan }) => plan);
  const waiting = plans.filter((plan) => needsFact(plan, "usage"));
  // What an Observe group would do depends on its budgets too.
  if (plans.some((plan) => isObserved(plan, policy)) || (intent && waiting.length > 0)) return undefined;
  const facts = { ...context.lookup.facts, usage: await glanceAtBudgets(context, waiting, policy) };
  const decided = previews.map((preview) => {
    const plan = waiting.includes(preview.plan)
      ? planIfRefused({ node: preview.node, policy, now, facts })
      : preview.plan;
    return plan && { ...preview, plan };
  });
  return decided.every((preview) => !!preview) ? decided : undefined;
}

export function rolloutsIn(previews: readonly Preview[]): RolloutSummary[] {
  const counter = createRolloutCounter();
  for (const { plan } of previews) counter.add(plan, nodeStatus({ plan, isWritten: true }));
  return counter.unfinished();
}

/**
 * Has an entry for every Node, changed or not. With `context`, it lists the pods that each drain would evict, and with
 * `homes` it warns of those that would fit none of them.
 */
export async function reportPreviews(
  previews: readonly Preview[],
  context?: ReconcileContext,
  homes?: readonly Site[],
): Promise<Report> {
  const nodes = await mapLimited(previews, { limit: CONCURRENCY }, async (preview): Promise<NodeReport> => {
    const order = isDraining(preview) ? preview.plan.drain : undefined;
    const entry = describeResult(preview);
    const drain = context && order && (await previewDrain(context, preview.node, order, homes));
    return drain ? { ...entry, drain, warnings: [...entry.warnings, ...drain.warnings] } : entry;
  });
  const unmanaged = nodes.filter(({ groups }) => groups.length === 0).map(({ name }) => name);
  return { nodes, unmanaged: unmanaged.sort() };
}
