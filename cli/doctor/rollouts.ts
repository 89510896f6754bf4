/** Checks that nothing holds a rollout, and that the DaemonSets which the policy waits for can do their part. */

import { DroverError } from "../../shared/base/errors.ts";
import { plural } from "../../shared/base/text.ts";
import { listNodes } from "../../shared/kube/nodes.ts";
import type { ReconcileContext } from "../../shared/reconcile/context.ts";
import { readRollouts } from "../../shared/reconcile/facts/rollouts.ts";
import { describeDaemonSets, readNamedDaemonSets } from "../daemon-sets.ts";
import { fleetIn } from "../fleet.ts";
import { describeHalt, progressOf } from "../rollout-progress.ts";

export async function rollouts(context: ReconcileContext): Promise<string | { warning: string }> {
  const fleet = await fleetIn(context, { nodes: await listNodes(context.kube) });
  // What the caller may not read says nothing about Drover, so these two throw and do not count as a hold.
  if (fleet.policy.rollouts?.unreadable) await readRollouts(context.kube, fleet.policy);
  await fleet.checkPods();
  const progress = await progressOf(fleet);
  const halted = progress.filter(({ halt }) => halt);
  const found = halted.map((group) => `group ${group.group}: ${describeHalt(group)}`).join("; ");
  if (halted.some(({ halt }) => halt?.reason !== "Undone")) throw new DroverError(found);
  if (found) return { warning: found };
  return `none is held; ${progress.filter(({ nodes }) => nodes.length > 0).length} under way`;
}

export async function daemonSets(context: ReconcileContext): Promise<string | { warning: string }> {
  const policy = await context.readPolicy();
  const named = await readNamedDaemonSets({ policy, context, offline: false });
  const warnings = describeDaemonSets(policy, named);
  if (warnings.length > 0) return { warning: warnings.join("; ") };
  return `the policy names ${plural(named.found.size, "DaemonSet")}, and none is missing or kept off by a taint`;
}
