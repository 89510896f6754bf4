/** Checks that nothing holds a rollout, and that the DaemonSets which the policy waits for can do their part. */

import { CATALOG, selectingKinds } from "../../shared/api/resources.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { plural } from "../../shared/base/text.ts";
import { CONTROLLERS } from "../../shared/engine/index.ts";
import { getConfigMap } from "../../shared/kube/config-map.ts";
import { listNodes } from "../../shared/kube/nodes.ts";
import { ACCEPTED_NAME, PATHS } from "../../shared/kube/paths.ts";
import type { ReconcileContext } from "../../shared/reconcile/context.ts";
import { readSnapshot } from "../../shared/reconcile/context.ts";
import { readPools } from "../../shared/store/pools.ts";
import { describeDaemonSets, readNamedDaemonSets } from "../daemon-sets.ts";
import { fleetIn } from "../fleet.ts";
import { describeHalt, progressOf } from "../rollout-progress.ts";

export async function rollouts(context: ReconcileContext): Promise<string | { warning: string }> {
  const fleet = await fleetIn(context, { nodes: await listNodes(context.kube), review: "all" });
  // What the caller may not read says nothing about Drover, so a refusal is thrown as it is, and counts as no hold.
  if (fleet.policy.rollouts?.unreadable)
    await Promise.all([readPools(context.kube), getConfigMap(context.kube, ACCEPTED_NAME)]);
  const { unreadable, selectors } = context.lookup.facts.pods;
  if (unreadable ?? selectors?.unreadable) await probeDependents(context);
  const progress = await progressOf(fleet);
  const halted = progress.filter(({ halt }) => halt);
  const found = halted.map((group) => `group ${group.group}: ${describeHalt(group)}`).join("; ");
  if (halted.some(({ halt }) => halt?.reason !== "Undone")) throw new DroverError(found);
  if (found) return { warning: found };
  return `none is held; ${progress.filter(({ nodes }) => nodes.length > 0).length} under way`;
}

export async function daemonSets(context: ReconcileContext): Promise<string | { warning: string }> {
  const { written: policy } = await readSnapshot(context);
  const named = await readNamedDaemonSets({ policy, context, offline: false });
  const warnings = describeDaemonSets(policy, named);
  if (warnings.length > 0) return { warning: warnings.join("; ") };
  return `the policy names ${plural(named.found.size, "DaemonSet")}, and none is missing or kept off by a taint`;
}

async function probeDependents({ kube, lookup }: ReconcileContext): Promise<void> {
  const catalog = await Promise.all([...Object.values(CATALOG), ...selectingKinds().keys()].map(lookup.discover));
  const controllers = Object.values(CONTROLLERS).map(({ apiGroup, resource }) => `/apis/${apiGroup}/v1/${resource}`);
  for (const path of [PATHS.pods, ...controllers, ...catalog.flatMap((collection) => collection?.path ?? [])])
    await kube.request({ path, query: { limit: "1" } });
}
