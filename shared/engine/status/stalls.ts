/** What holds a group's cordons or turns up for good, apart from the failures and holds of a rollout. */

import { nameOf } from "../../api/node.ts";
import { needsHelp } from "../disrupt/evacuation/pods.ts";
import { waitsInVain } from "../gates/start-when.ts";
import type { NodePlan } from "../model/index.ts";
import { describeRefused } from "../shape/refused.ts";

export interface Stall {
  reason: "DrainStuck" | "UpdateRefused" | "CannotCheck" | "ProvisionerDiffers";
  message: string;
}

/**
 * Why a change of these owners cannot be written. `refusal` is what the API server answered when the Node was last
 * written to, if it would not take that.
 */
export function refusalFor(plan: NodePlan, isOwner: (group: string) => boolean, refusal?: string): string | undefined {
  const { node, changes, waiting, refused } = plan;
  const own = refused.find(({ change: { group } }) => !group || isOwner(group));
  if (refused.length > 0 || !refusal) return own && describeRefused(own, node);
  const concerned = [...changes, ...waiting].flatMap((entry) => entry.group ?? []);
  return concerned.length === 0 || concerned.some(isOwner)
    ? `${nameOf(node)} cannot be updated: ${refusal}`
    : undefined;
}

export function stallOf(plan: NodePlan, group: string, refusal: string | undefined): Stall | undefined {
  const { node, waiting, places, record } = plan;
  const name = nameOf(node);
  const message = refusalFor(plan, (owner) => owner === group, refusal);
  if (message) return { reason: "UpdateRefused", message };
  const usesBudget = places.some(({ budget }) => budget.kind === "cordon" && budget.group === group);
  const drain = record.cordon?.drain;
  if (usesBudget && drain && needsHelp(drain)) {
    const state = drain.state === "TimedOut" ? "has timed out" : "is blocked";
    const remedy = "Move the pod or change the drain's terms; onTimeout: Release would free its place in the budget";
    return { reason: "DrainStuck", message: `the drain of ${name} ${state}: ${drain.detail}. ${remedy}` };
  }
  const difference = plan.unprovisioned?.find((one) => one.group === group);
  if (difference) return { reason: "ProvisionerDiffers", message: difference.message };
  const hold = waiting.find((entry) => waitsInVain(entry) && (entry.group ?? (usesBudget && group)) === group);
  return hold && { reason: "CannotCheck", message: `${name} waits, since ${hold.why}` };
}
