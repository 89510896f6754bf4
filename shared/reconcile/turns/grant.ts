/** One grant: a fresh count under the ledger, a reservation, and the writes that give the turns. */

import { mapLimited } from "../../base/async.ts";
import { messageOf } from "../../base/errors.ts";
import { mapInSlices, yieldIfDue } from "../../base/slices.ts";
import type { Budget } from "../../engine/index.ts";
import {
  awaitsReview,
  comparesNodes,
  countUsage,
  type Intent,
  type KeptNode,
  type NodePlan,
  needsFact,
  type PlanInput,
  planIfRefused,
  planInTurn,
  planNode,
  type Waiting,
} from "../../engine/index.ts";
import { hasStatus } from "../../kube/api-error.ts";
import { patchNode } from "../../kube/nodes.ts";
import type { Policy } from "../../policy/policy.ts";
import type { OpenLedger, Reservation } from "../../store/ledger.ts";
import {
  openLedger,
  releaseReservations,
  reservationFor,
  reserve,
  reservedKinds,
  roomIn,
  WRITE_WINDOW_MS,
} from "../../store/ledger.ts";
import { CONCURRENCY, currentTime, endOfShare, type ReconcileContext } from "../context.ts";
import { listPackedNodes } from "../facts/fleet.ts";
import { isQuestion } from "../facts/lookup.ts";
import { fetchUsage } from "../facts/usage.ts";
import { asFailed, asGone, type NodeResult, needsUsage } from "../result.ts";
import { canDoWithout, noteWrite } from "../update.ts";
import { type Applicant, type Queue, resultOf } from "./queue.ts";

/** After this, a Node whose turn could not be written no longer goes last, in case the cause has gone. */
const RETRY_UNWRITABLE_MS = 5 * 60_000;

/** The plans of one grant stay in memory, where each takes a few times as much as its Node does in JSON. */
const MAX_PLANNED_BYTES = 16_000_000;

/** Gives the applicant the reason, if the count leaves no room for it. Says whether it did. */
export function turnAway(queue: Queue, { node: { read }, rest }: Applicant, shared: Omit<PlanInput, "node">): boolean {
  const node = read();
  const plan = planIfRefused({ node, ...shared });
  if (!plan || (plan.patch.length > 0 && !rest.contested?.length)) return false;
  queue.put({ node, plan, ...rest });
  return true;
}

/**
 * The order matters. A rival's turn shows in the ledger until it has been written, and on its Node from then on, so
 * reading the ledger first and the Nodes second sees it in one or the other; and the swap fails if anyone came between.
 * Applicants for which the ledger has no room, or the write window no time, stay in the queue, and apply again.
 */
export async function grantOnce(
  context: ReconcileContext,
  queue: Queue,
  { intent, isLate }: { intent?: Intent; isLate(): boolean },
): Promise<void> {
  const ledger = await openLedger(context);
  if ("closed" in ledger) {
    await mapInSlices(queue.applicants(), (applicant) => queue.put(keepWaiting(resultOf(applicant), ledger.closed)));
    return;
  }
  const nodes = await context.kube.share("nodes", listPackedNodes);
  const policy = await context.readPolicy();

  const byUid = new Map(nodes.map((node) => [node.uid, node]));
  for (const applicant of queue.applicants()) {
    const fresh = byUid.get(applicant.node.uid);
    if (fresh) applicant.node = fresh;
    else queue.put(asGone(resultOf(applicant)));
  }
  const applicants = queue.applicants();
  const now = currentTime(context);
  const unwritable = unwritableAmong(applicants, ledger, now, queue);
  const count = await fetchUsage(
    { nodes, policy, now, unwritable },
    (node) => reservedKinds(ledger.reservations, node),
    context.lookup,
  );
  await askStartWhenAfresh(context, applicants, { policy, now, facts: count.facts, intent });
  const waiting: string[] = [];
  const holder = crypto.randomUUID();
  const terms = {
    room: roomIn(ledger),
    reservationOf: (node: string, kind: Budget["kind"]) => reservationFor(context, { node, holder, kind }),
  };
  const kept = applicants.map(({ node, wish }) => ({ wish, ...node }));
  const input = { ...count, intent, queue: ledger.queue };
  let decided = await decide(planInTurn(kept, { ...input, nextQueue: waiting }), terms);
  const { refused } = decided;
  // Only the Nodes whose turn has come have their pods read, and are then planned once more.
  const chosen = kept.filter(({ name }) => decided.plans.has(name) || decided.unreviewed.has(name));
  if (decided.unreviewed.size > 0) {
    const { pods } = context.lookup.facts;
    pods.fleet = nodes;
    pods.homes.clear();
    const facts = { ...count.facts, usage: undefined };
    const { planWith } = comparesNodes(policy) ? context.lookup.fleet() : context.lookup;
    await planWith(async () => {
      count.usage = countUsage(count.fleet);
      decided = await decide(planInTurn(chosen, { ...input, facts, usage: count.usage }), terms);
      return [...decided.unreviewed.values()];
    }, policy);
    for (const name of decided.refused) refused.add(name);
  }
  const { plans, mine } = decided;

  const deadline = context.clock.now() + WRITE_WINDOW_MS;
  const writer = { ...context, kube: context.kube.until(deadline) };
  const lastPatch = endOfShare({ deadline, clock: context.clock }, "turns");
  const takenPlaces = count.fleet.flatMap(({ name, places }) =>
    (plans.get(name)?.places ?? places).filter(({ taken }) => taken).map(({ budget }) => ({ name, budget })),
  );
  const isReserved = mine.length === 0 || (await reserve(writer, ledger, { more: mine, takenPlaces, waiting }));
  const planned = isReserved ? applicants.filter(({ node }) => plans.has(node.name)) : [];
  const stop = (): boolean => isLate() || context.clock.now() > lastPatch;
  // A patch that was neither taken nor refused may yet land, so its reservation stays until it expires.
  const [inDoubt, written, failures] = [new Set<string>(), new Set<string>(), new Map<string, string>()];
  await mapLimited(planned, { limit: CONCURRENCY, stop }, async (applicant) => {
    const { name } = applicant.node;
    const result = await writeTurn(
      writer,
      { ...resultOf(applicant), refusal: undefined },
      plans.get(name) as NodePlan,
      policy,
    );
    plans.delete(name);
    if (result.error && result.error !== result.refusal) inDoubt.add(name);
    const failure = result.error ?? result.refusal;
    if (failure) failures.set(name, failure);
    else if (!needsUsage(result) && !result.plan?.refused.length) written.add(name);
    queue.put(result);
  });
  // Also after a swap that seemed to fail: it may have been a repeat of one whose answer was lost.
  const isDone = (entry: Reservation): boolean => entry.holder === holder && !inDoubt.has(entry.node);
  if (mine.length > 0) await releaseReservations(context, { isDone, written, failures });
  // The place of a Node that has just been refused is free again, so those behind it apply once more.
  const isPlaceFreed = [...failures.keys()].some((name) => !unwritable.has(name) && !inDoubt.has(name));
  if (!isReserved || isPlaceFreed) return;
  const facts = { ...count.facts, usage: count.usage };
  await mapInSlices(
    applicants.filter(({ node }) => refused.has(node.name)),
    (applicant) => turnAway(queue, applicant, { policy, now: count.now, facts, intent }),
  );
}

/** Only the applicant that has rested longest is tried again, since there may be thousands. */
function unwritableAmong(applicants: readonly Applicant[], ledger: OpenLedger, now: Date, queue: Queue): Set<string> {
  const { unwritable = [] } = ledger;
  const names = new Set(unwritable.length > 0 ? applicants.map(({ node }) => node.name) : []);
  const retried = unwritable.find(
    ({ node, at }) => names.has(node) && now.getTime() - Date.parse(at) > RETRY_UNWRITABLE_MS,
  );
  return new Set([...unwritable.filter((entry) => entry !== retried).map(({ node }) => node), ...queue.failed]);
}

/** What was read on the way through the fleet may be minutes old, and a Node that has just returned may have changed it. */
async function askStartWhenAfresh(
  { lookup }: ReconcileContext,
  applicants: readonly Applicant[],
  shared: Omit<PlanInput, "node">,
): Promise<void> {
  if (!lookup.forgetAnswers()) return;
  const planAll = (): Promise<Pick<NodePlan, "needs">[]> =>
    mapInSlices(applicants, ({ node }) => ({
      needs: planNode({ ...shared, node: node.read() }).needs.filter(isQuestion),
    }));
  await lookup.planWith(planAll, shared.policy);
}

interface Decided {
  plans: Map<string, NodePlan>;
  mine: Reservation[];
  refused: Set<string>;
  /** The Nodes that would get their turn if the review of their pods allowed it. */
  unreviewed: Map<string, Pick<NodePlan, "needs">>;
}

/**
 * The plans that have something to write, by name, for as long as the ledger and the memory have room. The others may be
 * those of a whole fleet, so only their names are kept, and they are made again once the grant stands.
 */
async function decide(
  steps: Iterable<[KeptNode, NodePlan] | undefined>,
  { room, reservationOf }: { room: number; reservationOf(node: string, kind: Budget["kind"]): Reservation },
): Promise<Decided> {
  const [plans, refused, unreviewed] = [
    new Map<string, NodePlan>(),
    new Set<string>(),
    new Map<string, Pick<NodePlan, "needs">>(),
  ];
  const mine: Reservation[] = [];
  const bytes = { reserved: 0, planned: 0 };
  for (const step of steps) {
    await yieldIfDue();
    if (!step) continue;
    const [{ name }, plan] = step;
    if (plan.waiting.some(awaitsReview)) {
      unreviewed.set(name, { needs: plan.needs });
      continue;
    }
    if (plan.patch.length + plan.turns.length === 0) {
      refused.add(name);
      continue;
    }
    const reservations = [...new Set(plan.turns.map(({ kind }) => kind))].map((kind) => reservationOf(name, kind));
    plans.set(name, plan);
    mine.push(...reservations);
    bytes.reserved += JSON.stringify(reservations).length;
    bytes.planned += JSON.stringify(plan.node).length;
    if (bytes.reserved >= room || bytes.planned >= MAX_PLANNED_BYTES) break;
  }
  return { plans, mine, refused, unreviewed };
}

/** After a conflict, a refused key or a new pause, the result keeps its earlier plan, and so applies again in the next round. */
async function writeTurn(
  context: ReconcileContext,
  result: NodeResult,
  plan: NodePlan,
  policy: Policy,
): Promise<NodeResult> {
  if (plan.patch.length === 0) return { ...result, plan };
  try {
    if (await context.ifPausedSince(policy)) return result;
    const node = await patchNode(context.kube, result.node, plan.patch);
    return await noteWrite(context, result, node, plan);
  } catch (error) {
    if (await canDoWithout(context, { ...result, plan }, error)) return { ...result, refusal: messageOf(error) };
    if (!hasStatus(error, 404, 409)) return asFailed(context, result, error);
    context.measure("drover_conflicts_total", 1);
    return result;
  }
}

/** What waits for a window, or for anything but a count, goes on saying so. */
export function keepWaiting(result: NodeResult, why: string): NodeResult {
  const { plan } = result;
  if (!plan) return result;
  const waiting = plan.waiting.map(
    (entry): Waiting => (needsFact(entry, "usage") ? { ...entry, why, needs: [] } : entry),
  );
  return { ...result, plan: { ...plan, waiting, needs: plan.needs.filter(({ kind }) => kind !== "usage") } };
}
