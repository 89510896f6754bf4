/** Runs the backstop in a sweep. While no pod is unschedulable, it costs the one list of the pods that have no Node. */

import type { Blocked, BlockWatch } from "../engine/index.ts";
import { createBlockWatch, describeBlocked, memberOf } from "../engine/index.ts";
import { listNodePages } from "../kube/nodes.ts";
import { announceStall } from "./announce.ts";
import type { ReconcileContext } from "./context.ts";
import { currentTime } from "./context.ts";
import { runSteps } from "./facts/fleet.ts";
import { listPending } from "./facts/pending-pods.ts";
import type { PolicySnapshot } from "./policy-source.ts";

export interface Backstop extends Pick<BlockWatch, "add"> {
  /** Without `sawAll`, the sweep has been made in several calls, and the Nodes are listed once more. */
  finish(earlier: readonly Blocked[], sawAll: boolean, lookedAt?: string): Promise<Blocked[]>;
}

export async function beginBackstop(context: ReconcileContext, { policy }: PolicySnapshot): Promise<Backstop> {
  const { kube, lookup } = context;
  const pending = await listPending(lookup);
  const watch = createBlockWatch(pending, policy, currentTime(context));
  return {
    add: watch.add,
    async finish(earlier, sawAll, lookedAt) {
      for await (const { items } of sawAll || pending.length === 0 ? [] : listNodePages(kube, {}))
        for (const node of items) watch.add(memberOf(node, policy));
      return runSteps(watch.finish(lookup.facts, earlier, lookedAt), lookup, policy);
    },
  };
}

/** Posts an Event for each group whose pods have just been blocked for too long. */
export async function announceBlocked(
  context: ReconcileContext,
  { stored }: PolicySnapshot,
  { blocked, earlier }: { blocked: readonly Blocked[]; earlier: readonly Blocked[] },
): Promise<void> {
  const told = describeBlocked(earlier);
  for (const [name, { message }] of describeBlocked(blocked))
    if (!told.has(name)) await announceStall(context, stored, name, { reason: "PodsBlocked", message });
}
