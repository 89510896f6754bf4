/** Cordons and drains the Nodes whose machines a cloud warns about. The queue is the timer for what must wait. */

import { type Node, nameOf } from "../api/node.ts";
import { mapLimited } from "../base/async.ts";
import { messageOf } from "../base/errors.ts";
import { timestamp } from "../base/text.ts";
import {
  type Evacuation,
  hasTimedOut,
  type Intent,
  isActive,
  isInterruption,
  LONGEST_HOLD_MS,
} from "../engine/index.ts";
import type { Message } from "../events/message.ts";
import type { CloudProvider, Notice } from "../events/notice.ts";
import { CONCURRENCY, createContext, endOfShare, type ReconcileContext, type Runtime } from "../reconcile/context.ts";
import { findMachines, type MachineIndex } from "../reconcile/machines.ts";
import { follow, isMoving, LAST_ROUND_MS, reconcileNodes } from "../reconcile/reconcile.ts";
import { asFailed, isDraining, type NodeResult, resultFor, updated } from "../reconcile/result.ts";

const HOUR_MS = 3_600_000;
/** How long a cordon outlasts its warning, should the instance live on after all. */
const LIFETIME_MS = { interruption: HOUR_MS, rebalance: 6 * HOUR_MS, scheduledChange: 24 * HOUR_MS } as const;
const LONGEST_NOTICE_MS = 90 * 24 * HOUR_MS;
/** How long a termination waits for its Node to register. */
const REGISTRATION = { ms: 3 * 60_000, deliveries: 10 };
/** Most pods stop within seconds, and waiting for those saves an instance that is held a round through the queue. */
const HOLD_ROUNDS = 3;

export interface NoticeBatch {
  provider: CloudProvider;
  messages: readonly Message[];
  deadline: number;
  /** A host that keeps it between batches is spared a list of the fleet for each. */
  machines?: MachineIndex;
}

interface Delivery {
  message: Message;
  notice: Notice;
}

/** Returns the messages to deliver again. */
export async function handleNotices(
  runtime: Runtime,
  { provider, messages, deadline, machines = new Map() }: NoticeBatch,
): Promise<Message[]> {
  const context = createContext(runtime, endOfShare({ deadline, clock: runtime.clock }, "notices"));
  const retry = new Set<Message>();
  /** One message's failure is that message's alone. */
  async function alone<T>(message: Message, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      retry.add(message);
      context.log("error", "cannot handle a message", { messageId: message.id, error: messageOf(error) });
      return undefined;
    }
  }

  const decoded: Delivery[] = [];
  for (const message of messages) {
    const notice = await alone(message, () => provider.decode(message.body));
    if (notice) decoded.push({ message, notice });
  }
  const wanted = new Set(decoded.flatMap(({ notice }) => notice.instanceIds));

  // Every Node is cordoned before any is drained, so that no pod moves to a machine that is about to go.
  let found: Promise<Node[]> | undefined;
  const latest = new Map<string, NodeResult>();
  const deliveries: (Delivery & { results: NodeResult[] })[] = [];
  for (const { message, notice } of decoded) {
    await alone(message, async () => {
      found ??= findMachines(context, machines, { wanted, instanceOf: provider.instanceOf });
      const nodes = (await found).filter((node) => notice.instanceIds.includes(provider.instanceOf(node) ?? ""));
      const start = nodes.map((node) => resultFor(latest.get(nameOf(node))?.node ?? node));
      const options = { intent: intentFor(context, { message, notice }), evict: false } as const;
      const failAll = (error: unknown): NodeResult[] => start.map((result) => asFailed(context, result, error));
      const results = start.length > 0 ? await reconcileNodes(context, start, options).catch(failAll) : [];
      for (const result of results) latest.set(nameOf(result.node), result);
      deliveries.push({ message, notice, results });
    });
  }
  const held = deliveries.flatMap(({ notice, results }) =>
    notice.hold ? results.map(({ node }) => nameOf(node)) : [],
  );
  const drained = await drainBriefly(context, [...latest.values()].filter(isDraining), held);

  await mapLimited(deliveries, { limit: CONCURRENCY }, ({ results, ...delivery }) =>
    alone(delivery.message, async () => {
      const failed = results.filter(({ error }) => error);
      const final = updated(results, [...latest.values(), ...drained, ...failed]);
      if (!(await conclude(context, delivery, final))) retry.add(delivery.message);
    }),
  );
  return messages.filter((message) => retry.has(message));
}

function intentFor({ clock }: ReconcileContext, { notice, message }: Delivery): Intent {
  const { event, note, graceMs, endsAt = 0 } = notice;
  const deadline = graceMs === undefined ? undefined : timestamp((message.sentAt || clock.now()) + graceMs);
  const happenedAt = Math.min(notice.happenedAt ?? Infinity, message.sentAt);
  const from = Math.min(Math.max(clock.now(), endsAt), clock.now() + LONGEST_NOTICE_MS);
  return { type: "cloud", event, note, happenedAt, deadline, until: timestamp(from + LIFETIME_MS[event]) };
}

async function drainBriefly(context: ReconcileContext, results: NodeResult[], held: string[]): Promise<NodeResult[]> {
  if (results.length === 0) return [];
  return follow(context, results, {
    goOn: (result, round) =>
      isMoving(context, result) ||
      (round <= HOLD_ROUNDS && held.includes(nameOf(result.node)) && result.plan?.drain?.progress.state === "Draining"),
    until: context.deadline - LAST_ROUND_MS,
  }).catch((error) => results.map((result) => asFailed(context, result, error)));
}

/** Whether the message is done with. */
async function conclude(
  { log, clock }: ReconcileContext,
  { message, notice }: Delivery,
  results: NodeResult[],
): Promise<boolean> {
  const { event, hold, final, graceMs } = notice;
  const now = new Date(clock.now());
  // A machine that is stopping has no kubelet to finish its pods, so what is left of its drain is the sweep's.
  const isAwaited = (result: NodeResult): boolean =>
    graceMs !== 0 && isDraining(result) && !hasTimedOut(result.plan?.drain as Evacuation, now);
  const failed = results.some(({ error }) => error);
  // A voluntary reason is in the record now, and the sweep takes it from there.
  if (event !== "interruption") return !failed;
  if (results.length === 0) {
    const waitedEnough =
      clock.now() - message.sentAt >= REGISTRATION.ms || message.receiveCount > REGISTRATION.deliveries;
    if (!final && !waitedEnough) return false;
    if (!(await hold?.isOurs())) return true;
  } else if (hold && failed && clock.now() - message.sentAt >= LONGEST_HOLD_MS) {
    log("error", "a termination goes ahead, though its Node could not be drained", { note: notice.note });
    await hold.release();
    return true;
  } else if (failed || results.some(isAwaited)) {
    await hold?.extend();
    return false;
  }
  // Where a person or the policy has told Drover to keep off, the cloud's own time-out decides.
  const untouched = results.filter((result) => !isHandled(result));
  for (const { node } of untouched) {
    log("warn", "an interruption is left alone, as the Node is paused, overridden, ignored or only observed", {
      node: nameOf(node),
      note: notice.note,
    });
  }
  if (hold && untouched.length === 0) {
    const wasOpen = await hold.release();
    log("info", wasOpen ? "completed a lifecycle action" : "the lifecycle action was over", {
      instance: notice.instanceIds[0],
    });
  }
  return true;
}

function isHandled({ gone, plan }: NodeResult): boolean {
  const reason = plan?.skipped ? undefined : plan?.record.cordon?.reasons.find(isInterruption);
  return gone || (!!reason && isActive(reason) && (!reason.drain || plan?.drain !== undefined));
}
