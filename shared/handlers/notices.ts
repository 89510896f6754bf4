/** Cordons and drains the Nodes whose machines a cloud warns about. The queue is the timer for what must wait. */

import { conditionOf, type Node, nameOf } from "../api/node.ts";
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
const DAY_MS = 24 * HOUR_MS;
/** How long a cordon outlasts its warning, should the instance live on after all. */
const LIFETIME_MS = { interruption: HOUR_MS, rebalance: 6 * HOUR_MS, scheduledChange: DAY_MS } as const;
/** The cordon may start `leadMs` before the change, so that a weekly window opens once. The others bound odd dates. */
const SCHEDULE = { leadMs: 7 * DAY_MS, longestMs: 14 * DAY_MS, furthestMs: 3650 * DAY_MS };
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
  // The queue keeps no order, and a notice must come before the one that calls it off.
  decoded.sort((a, b) => timeOf(a) - timeOf(b));
  const wanted = new Set(decoded.flatMap(({ notice }) => [...notice.instanceIds, ...(notice.calledOff ?? [])]));

  // Every Node is cordoned before any is drained, so that no pod moves to a machine that is about to go.
  let found: Promise<Node[]> | undefined;
  const latest = new Map<string, NodeResult>();
  const deliveries: (Delivery & { results: NodeResult[] })[] = [];
  async function tell(nodes: Node[], intent: Intent): Promise<NodeResult[]> {
    const start = nodes.map((node) => resultFor(latest.get(nameOf(node))?.node ?? node));
    const failAll = (error: unknown): NodeResult[] => start.map((result) => asFailed(context, result, error));
    const results =
      start.length > 0 ? await reconcileNodes(context, start, { intent, evict: false }).catch(failAll) : [];
    for (const result of results) latest.set(nameOf(result.node), result);
    return results;
  }
  for (const delivery of decoded) {
    const { event, note, instanceIds, calledOff = [] } = delivery.notice;
    await alone(delivery.message, async () => {
      found ??= findMachines(context, machines, { wanted, instanceOf: provider.instanceOf });
      const all = await found;
      const on = (ids: string[]): Node[] => all.filter((node) => ids.includes(provider.instanceOf(node) ?? ""));
      const freed = await tell(on(calledOff), { type: "calledOff", event, note, happenedAt: timeOf(delivery) });
      if (freed.some(({ error }) => error)) retry.add(delivery.message);
      const named = on(instanceIds);
      const nodes = await stillConcerned(context, delivery, named);
      if (nodes.length < named.length) context.log("info", "dropped a notice that is older than its Node", { note });
      if (nodes.length === 0 && named.length > 0) return;
      deliveries.push({ ...delivery, results: await tell(nodes, intentFor(context, delivery)) });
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

function timeOf({ notice, message }: Delivery): number {
  return Math.min(notice.happenedAt ?? Infinity, message.sentAt);
}

/** An instance can stop and start again, as in a warm pool, and a notice about its last run says nothing of this one. */
async function stillConcerned({ clock }: ReconcileContext, delivery: Delivery, nodes: Node[]): Promise<Node[]> {
  const { graceMs = 0, endsAt = 0, hold } = delivery.notice;
  const overAt = Math.max(timeOf(delivery) + graceMs, endsAt);
  const isLater = (time = ""): boolean => Date.parse(time) > overAt && Date.parse(time) <= clock.now();
  const concerned = nodes.filter((node) => {
    // A Node may outlast the stop, and then shows the new run only by becoming Ready again.
    const ready = conditionOf(node, "Ready");
    return (
      !isLater(node.metadata.creationTimestamp) && !(ready?.status === "True" && isLater(ready.lastTransitionTime))
    );
  });
  // A Node can also register while its termination is held. Only the cloud can tell, and in doubt the Node is drained.
  return concerned.length < nodes.length && (await hold?.extend().catch(() => true)) ? nodes : concerned;
}

function intentFor({ clock }: ReconcileContext, delivery: Delivery): Intent {
  const { event, note, graceMs, startsAt, endsAt = 0 } = delivery.notice;
  const now = clock.now();
  const deadline = graceMs === undefined ? undefined : timestamp((delivery.message.sentAt || now) + graceMs);
  const start = Math.min(startsAt ?? now, now + SCHEDULE.furthestMs);
  const notBefore = startsAt === undefined ? undefined : timestamp(Math.max(start - SCHEDULE.leadMs, 0));
  const end = Math.min(Math.max(now, start, endsAt), Math.max(now, start) + SCHEDULE.longestMs);
  const until = timestamp(end + LIFETIME_MS[event]);
  return { type: "cloud", event, note, happenedAt: timeOf(delivery), deadline, notBefore, until };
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
  const { event, hold, graceMs } = notice;
  const now = new Date(clock.now());
  // A machine that is stopping has no kubelet to finish its pods, so what is left of its drain is the sweep's.
  const isAwaited = (result: NodeResult): boolean =>
    graceMs !== 0 && isDraining(result) && !hasTimedOut(result.plan?.drain as Evacuation, now);
  const failed = results.some(({ error }) => error);
  // A voluntary reason is in the record now, and the sweep takes it from there.
  if (event !== "interruption") return !failed;
  if (results.length === 0) {
    if (hold && !(await hold.isOurs())) return true;
    // No Node can register once its machine has gone.
    const waitMs = Math.min(graceMs ?? Infinity, REGISTRATION.ms);
    const waitedEnough =
      waitMs === 0 || clock.now() - message.sentAt >= waitMs || message.receiveCount > REGISTRATION.deliveries;
    if (!waitedEnough) return false;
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
