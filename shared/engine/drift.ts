/** Observe mode: what would happen if a Node's observing groups were enforced. */

import { createPolicy, type Policy } from "../policy/policy.ts";
import { cordonChange } from "./disrupt/cordon/describe.ts";
import { planFleet } from "./fleet/fleet.ts";
import { groupsIn } from "./inspect/record/record.ts";
import { needsFact } from "./inspect/verdict.ts";
import type { AcceptedPolicy, Change, Drift, FleetInput, NodePlan, PlanInput } from "./model/index.ts";
import { planNode } from "./plan.ts";

export const NO_DRIFT: Drift = { changes: [], waiting: [] };

const enforcedTwins = new WeakMap<Policy["groups"], Policy>();

/** For one Node, so with no count of its budgets. */
export function driftOf(plan: NodePlan, { policy, now, facts }: Pick<PlanInput, "policy" | "now" | "facts">): Drift {
  if (!isObserved(plan, policy)) return NO_DRIFT;
  return toDrift(
    planNode({ node: plan.node, policy: enforcedTwin(policy), now, facts: { ...facts, pods: undefined } }),
    plan,
    policy,
  );
}

/** One for each plan. The budgets are shared out as they would be. */
export function driftOfFleet(
  plans: readonly NodePlan[],
  { policy, now, facts, others }: Omit<FleetInput, "nodes">,
): Drift[] {
  if (!plans.some((plan) => isObserved(plan, policy))) return plans.map(() => NO_DRIFT);
  const enforced = planFleet({
    nodes: plans.map(({ node }) => node),
    others,
    policy: enforcedTwin(policy),
    now,
    facts: { ...facts, pods: undefined },
  });
  return plans.map((plan, index) =>
    isObserved(plan, policy) ? toDrift(enforced[index] as NodePlan, plan, policy) : NO_DRIFT,
  );
}

function toDrift({ changes, waiting }: NodePlan, actual: NodePlan, policy: Policy): Drift {
  // The twin is neither paced, paused nor checked against pods, so it also has the enforced groups' edits that wait.
  const isBehind = actual.record.eviction !== undefined || actual.waiting.length > 0;
  const isDrift = ({ kind, group }: Change): boolean => kind !== "record" && (!isBehind || observes(policy, group));
  const observed = waiting.filter(({ group }) => observes(policy, group));
  const uncounted = observed
    .filter((entry) => entry.kind === "cordon" && needsFact(entry, "usage"))
    .map(({ group, reason }) => cordonChange(true, { group, reason: `${reason}, once its budget has room` }));
  return {
    changes: [...changes.filter(isDrift), ...uncounted],
    waiting: observed.filter((entry) => !needsFact(entry, "usage")),
  };
}

export function isObserved({ groups, record }: NodePlan, policy: Policy): boolean {
  return [...groups, ...groupsIn(record)].some((name) => observes(policy, name));
}

function observes(policy: Policy, name: string | undefined): boolean {
  const group = policy.group(name ?? "");
  return group?.spec.mode === "Observe" && !group.awaits;
}

function enforcedTwin(policy: AcceptedPolicy): AcceptedPolicy {
  const twin =
    enforcedTwins.get(policy.groups) ??
    createPolicy(
      policy.groups.map((group) =>
        group.awaits ? group : { ...group, spec: { ...group.spec, mode: "Enforce", rollout: undefined } },
      ),
      policy.invalid,
    );
  enforcedTwins.set(policy.groups, twin);
  return { ...twin, elsewhere: policy.elsewhere };
}
