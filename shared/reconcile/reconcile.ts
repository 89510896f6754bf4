/**
 * The one reconciler. For each Node it plans, fetches what the plan needs and writes; then it hands out turns within
 * the budgets; then it takes a step of each drain.
 */

import { nameOf } from "../api/node.ts";
import { mapLimited } from "../base/async.ts";
import { yieldIfDue } from "../base/slices.ts";
import { isWorthStaying } from "../engine/index.ts";
import type { Cursor, Page } from "../kube/list.ts";
import { listNodePages } from "../kube/nodes.ts";
import { CONCURRENCY, currentTime, endOfShare, type ReconcileContext } from "./context.ts";
import { advanceDrains, reopenIfOccupied } from "./drain/step.ts";
import { createFleetCount, glanceUnlessAsked } from "./estimates.ts";
import { createUpdaters, type PageOptions } from "./page.ts";
import { isEvicting, isOpenForWork, type NodeResult, resultFor, updated } from "./result.ts";
import { createQueue } from "./turns/queue.ts";
import { takeTurns } from "./turns/turns.ts";
import { rereadAll, type UpdateOptions } from "./update.ts";

/** A round of drains that is begun with less time than this would be cut off. */
export const LAST_ROUND_MS = 3000;

export interface ReconcileOptions extends UpdateOptions {
  /**
   * With `false`, no pod is evicted yet. With `"once"`, each drain gets one step. Default: a drain that moves gets
   * more.
   */
  evict?: false | "once";
  onProgress?(done: number, total: number): void;
}

export interface FleetOptions extends ReconcileOptions, PageOptions {
  from?: Cursor;
  /** Called once for each Node, when the reconciler is done with it. */
  onResult(result: NodeResult): void;
}

/** Returns where to carry on, if the time ran out first. */
export function reconcileFleet(context: ReconcileContext, options: FleetOptions): Promise<Cursor | undefined> {
  async function* pages(): AsyncIterable<Page<NodeResult>> {
    for await (const page of listNodePages(context.kube, options)) yield { ...page, items: page.items.map(resultFor) };
  }
  const isSweep = !options.concerns;
  return reconcile(context, pages(), { ...options, isSweep, pagingEnds: endOfShare(context, "paging") });
}

/** The Nodes must have been read before this call. The results are in their order. */
export async function reconcileNodes(
  shared: ReconcileContext,
  start: readonly NodeResult[],
  options: ReconcileOptions = {},
): Promise<NodeResult[]> {
  const items = start.filter(isOpenForWork);
  const [only, second] = items;
  // Most hooks name one Node, and should not pay for a DaemonSet's pods on all the others.
  const lookup = only && !second ? shared.lookup.forNode(nameOf(only.node)) : shared.lookup;
  const context = { ...shared, lookup };
  const results: NodeResult[] = [];
  await reconcile(context, [{ items }], { ...options, onResult: (result) => results.push(result) });
  return updated(start, results);
}

/** An event is only a hint, so each Node is read afresh. One that is not there is `gone`. */
export async function reconcileNamed(
  context: ReconcileContext,
  names: Iterable<string>,
  options?: ReconcileOptions,
): Promise<NodeResult[]> {
  const named = [...new Set(names)].map((name) => resultFor({ metadata: { name } }));
  return reconcileNodes(context, await rereadAll(context, named, { sameMachine: false }), { ...options, damp: true });
}

export interface FollowOptions extends ReconcileOptions {
  /** Asked after each round, about each Node that has something under way. */
  goOn(result: NodeResult, round: number): boolean;
  /** Epoch milliseconds after which no round is begun. */
  until?: number;
}

/** Reconciles these machines again and again, as often as their plans say. */
export async function follow(
  context: ReconcileContext,
  start: readonly NodeResult[],
  options: FollowOptions,
): Promise<NodeResult[]> {
  return stayWith(
    context,
    await reconcileNodes(context, start, { evict: "once", ...options, sameMachine: true }),
    options,
  );
}

/** Whether the drain is likely to evict another pod within seconds. */
export function isMoving(context: ReconcileContext, { plan, pods }: NodeResult): boolean {
  const order = plan?.eviction ?? plan?.drain;
  return !!order && !!pods && isWorthStaying(order, pods, currentTime(context));
}

async function stayWith(
  context: ReconcileContext,
  start: NodeResult[],
  { goOn, until = Infinity, ...rest }: FollowOptions,
): Promise<NodeResult[]> {
  const { clock } = context;
  const options = { evict: "once", ...rest, sameMachine: true } as const;
  let results = start;
  for (let round = 1; clock.now() < until && !context.stop?.aborted; round++) {
    const open = results.filter((result) => !result.error && result.plan?.recheckAfterMs && goOn(result, round));
    if (open.length === 0) break;
    await clock.sleep(Math.min(until - clock.now(), ...open.map(({ plan }) => plan?.recheckAfterMs ?? 0)));
    context.lookup.forgetAnswers();
    results = updated(results, await reconcileNodes(context, await rereadAll(context, open, options), options));
  }
  return results;
}

/** Holds on only to the Nodes that still have a turn or a drain ahead, so that a large fleet fits in a small function. */
async function reconcile(
  context: ReconcileContext,
  pages: AsyncIterable<Page<NodeResult>> | Iterable<Page<NodeResult>>,
  options: FleetOptions & { isSweep?: boolean; pagingEnds?: number },
): Promise<Cursor | undefined> {
  const { from = {}, intent, evict, onResult, onProgress, isSweep, pagingEnds = Infinity } = options;
  const isLate = (): boolean => context.clock.now() > pagingEnds || (!!isSweep && !!context.stop?.aborted);
  const updaterForPage = createUpdaters(context, options);
  const seen = createFleetCount();
  const evicting: NodeResult[] = [];
  const queue = createQueue((result) => (isEvicting(result) ? evicting.push(result) : onResult(result)));
  let cursor: Cursor | undefined = from;
  let done = 0;

  for await (const { items, token, next, remaining = 0 } of pages) {
    const update = updaterForPage();
    const total = done + items.length + remaining;
    // However slow the cluster, each call gets some Nodes further.
    const results = await mapLimited(items, { limit: CONCURRENCY, stop: () => done > 0 && isLate() }, async (item) => {
      await yieldIfDue();
      const result = await update(item);
      // Whoever asks is about to act on an empty Node.
      const isAsked = intent?.type === "drain" || intent?.type === "cloud";
      const isInDoubt = isAsked || result?.plan?.drain?.cordonedAgainAt !== undefined;
      const checked = result && isInDoubt ? await reopenIfOccupied(context, result, isAsked) : result;
      done++;
      onProgress?.(done, total);
      return checked;
    });
    for (const result of results) {
      if (result && isSweep) seen.add(result);
      if (result) queue.put(result);
      await yieldIfDue();
    }
    const last = items[results.length - 1];
    const after: string | undefined = last ? nameOf(last.node) : cursor?.after;
    cursor = results.length < items.length ? { token, after } : next ? { token: next, after } : undefined;
    if (isLate()) break;
  }

  const sawAll = !cursor && !from.token && !from.after;
  const estimate = isSweep ? seen.estimate(sawAll) : glanceUnlessAsked(context, intent);
  await takeTurns(context, queue, { intent, estimate, isSweep });
  const by = intent?.type === "drain" ? intent.by : undefined;
  const stepped = evict === false || context.stop?.aborted ? evicting : await advanceDrains(context, evicting, by);
  const goOn = (result: NodeResult): boolean => evict === undefined && isMoving(context, result);
  const finished = await stayWith(context, stepped, {
    intent: by ? intent : undefined,
    goOn,
    until: context.deadline - LAST_ROUND_MS,
  });
  for (const result of finished) onResult(result);
  return cursor;
}
