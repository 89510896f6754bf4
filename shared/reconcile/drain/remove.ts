/** Takes pods off a Node, for as long as its drain is still wanted. */

import { isCordoned, type Node, nameOf } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import { backoff, mapLimited, withTimeout } from "../../base/async.ts";
import type { SortedPod } from "../../engine/index.ts";
import {
  type Evacuation,
  type EvacuationStep,
  isStuck,
  podsOutOfTurn,
  podsToDelete,
  podsToEvict,
} from "../../engine/index.ts";
import type { Policy } from "../../policy/policy.ts";
import { withPause } from "../../store/pause.ts";
import { currentTime, type ReconcileContext } from "../context.ts";
import type { NodeResult } from "../result.ts";
import { planWithFacts, reread } from "../update.ts";
import { deletePod, evictPod, type Outcome } from "./evict.ts";

/** Left at the end of a call, to write the progress down. */
const RESERVE_MS = 500;
/** After this the next pod goes ahead, beside an eviction that is slow, as under a webhook that is down. */
const PATIENCE_MS = 2000;
/** Evictions side by side on a machine that is going away. */
const URGENT_LANES = 4;
/** A pod that meets a conflict or a rate limit this often is left to the drain's next step. */
const ATTEMPTS = 4;

export interface Removal extends Pick<EvacuationStep, "evicted" | "deleted" | "refusals"> {
  /** As last read. Absent if it is gone. */
  node: Node | undefined;
  /** The pods that had gone by themselves. */
  gone: Pod[];
}

export async function removePods(
  context: ReconcileContext,
  result: NodeResult,
  order: Evacuation,
  before: readonly SortedPod[],
): Promise<Removal> {
  const pods = podsToEvict(order, before, currentTime(context));
  // A stuck drain starts anywhere, so that the pods which are held cannot use up every call's time.
  const first = await inTurn(context, result, order, isStuck(order.progress) ? fromAnywhere(pods) : pods, evictPod);
  const early = podsOutOfTurn(order, { ...first, before }, currentTime(context));
  if (early.length > 0) {
    const more = await inTurn(context, result, order, early, evictPod);
    return { ...more, deleted: [], refusals: [...first.refusals, ...more.refusals] };
  }
  const held = podsToDelete(order, { ...first, before }, currentTime(context));
  if (held.length === 0) return { ...first, deleted: [] };
  const second = await inTurn(context, result, order, held, deletePod);
  const refusals = [...first.refusals.filter(({ pod }) => !held.includes(pod)), ...second.refusals];
  return { node: second.node, evicted: [], deleted: second.evicted, gone: [...first.gone, ...second.gone], refusals };
}

/** No request outlives it, even if it fails. */
async function inTurn(
  context: ReconcileContext,
  result: NodeResult,
  order: Evacuation,
  pods: readonly Pod[],
  remove: typeof evictPod,
): Promise<Omit<Removal, "deleted">> {
  const ends = context.deadline - RESERVE_MS;
  const evictor = { ...context, kube: context.kube.until(ends) };
  const attempts = new Map<Pod, Promise<Outcome>>();
  let node: Node | undefined = result.node;
  let isWanted = true;
  let policy: Policy | undefined;
  async function confirm(): Promise<void> {
    isWanted = false;
    node = await reread(context, result.node, { sameMachine: true });
    if (!node || !(order.taints || isCordoned(node))) return;
    policy = await (policy ? withPause(policy, context) : context.readPolicy());
    const { plan } = await planWithFacts(context, node, policy);
    isWanted = plan[order.taints ? "eviction" : "drain"]?.progress.since === order.progress.since;
  }

  try {
    // An interruption asks at most once. Any other drain asks after each pod that went, since someone may have
    // uncordoned, or paused.
    if (order.urgent && pods.length > 0 && result.patch.length === 0) await confirm();
    let mustConfirm = !order.urgent;
    const stop = (): boolean => !isWanted || context.clock.now() > ends;
    await mapLimited(pods, { limit: order.urgent ? URGENT_LANES : 1, stop }, async (pod) => {
      for (let tries = 1; ; tries++) {
        if (mustConfirm) await confirm();
        if (!isWanted) return;
        const attempt = remove(evictor, pod, nameOf(result.node));
        attempts.set(pod, attempt);
        const outcome = await withTimeout(attempt, PATIENCE_MS, "an eviction").catch(() => undefined);
        mustConfirm = !order.urgent && typeof outcome !== "object";
        if (typeof outcome !== "object" || outcome.retryAfterMs === undefined || tries === ATTEMPTS) return;
        const wait = Math.max(outcome.retryAfterMs, backoff(tries, 100, 1000));
        if (context.clock.now() + wait > ends) return;
        await context.clock.sleep(wait);
        mustConfirm = !order.urgent;
      }
    });
  } finally {
    await Promise.all(attempts.values());
  }
  const outcomes = await Promise.all(attempts.values());
  const podsThat = (outcome: Outcome): Pod[] => [...attempts.keys()].filter((_, index) => outcomes[index] === outcome);
  const refusals = outcomes.filter((outcome) => typeof outcome === "object");
  return { node, evicted: podsThat("removed"), gone: podsThat("gone"), refusals };
}

function fromAnywhere<T>(items: readonly T[]): T[] {
  const start = Math.floor(Math.random() * items.length);
  return [...items.slice(start), ...items.slice(0, start)];
}
