/** Gives Nodes their turns within the budgets, however many functions try at once. */

import { backoff, mapLimited } from "../base/async.ts";
import { mapInSlices, yieldIfDue } from "../base/slices.ts";
import {
  type Intent,
  type KeptNode,
  type NodePlan,
  needsFact,
  type PlanInput,
  planIfRefused,
  planInTurn,
  type Waiting,
} from "../engine/index.ts";
import { hasStatus } from "../kube/api-error.ts";
import type { KubeClient } from "../kube/client.ts";
import { listNodePages, patchNode } from "../kube/nodes.ts";
import type { Policy } from "../policy/policy.ts";
import { CONCURRENCY, currentTime, endOfShare, isOver, type ReconcileContext } from "./context.ts";
import type { Estimate } from "./estimates.ts";
import { fetchUsage } from "./facts/usage.ts";
import {
  MOST_NODES_IN_GRANT,
  openLedger,
  releaseReservations,
  reservationFor,
  reserve,
  reservedKinds,
  WRITE_WINDOW_MS,
} from "./ledger.ts";
import { type Applicant, type PackedNode, packNode, plansOf, type Queue, resultOf } from "./queue.ts";
import { asFailed, asGone, type NodeResult } from "./result.ts";
import { noteWrite } from "./update.ts";

/** Rounds that settle nothing, after which the rest is left to the next sweep. */
const ATTEMPTS = 5;

/** Empties the queue. */
export async function takeTurns(
  context: ReconcileContext,
  queue: Queue,
  { intent, estimate }: { intent?: Intent; estimate?: Estimate },
): Promise<void> {
  const ends = endOfShare(context, "turns");
  const isLate = (): boolean => isOver(context) || context.clock.now() > ends;
  const endAll = (end: (result: NodeResult) => NodeResult): Promise<unknown> =>
    mapInSlices(queue.applicants(), (applicant) => queue.put(end(resultOf(applicant))));
  for (let lost = 0; lost < ATTEMPTS && queue.size() > 0 && !isLate(); ) {
    if (lost > 0) await context.clock.sleep(backoff(lost, 25, 500));
    // A fault here is met again by the whole count, which names it.
    if (estimate) await turnAwayByEstimate(context, queue, estimate).catch(() => {});
    const before = queue.size();
    if (before === 0) break;
    await grantOnce(context, queue, { intent, isLate }).catch((error) =>
      endAll((result) => asFailed(context, result, error)),
    );
    if (queue.size() === before) lost++;
  }
  const cause = isLate() ? "this call has no time left" : "other functions are using the budget";
  await endAll((result) => keepWaiting(result, `${cause}; the next sweep tries again`));
}

/** The applicants whose budget is full then cost no list of the fleet. */
async function turnAwayByEstimate(context: ReconcileContext, queue: Queue, estimate: Estimate): Promise<void> {
  const policy = await context.readPolicy();
  const usage = await estimate(plansOf(queue.applicants()), policy);
  const facts = { ...context.lookup.facts, usage };
  await turnAway(queue, queue.applicants(), { policy, now: currentTime(context), facts });
}

/** Gives the reason to each of these applicants for which the count leaves no room. */
async function turnAway(queue: Queue, applicants: Applicant[], shared: Omit<PlanInput, "node">): Promise<void> {
  await mapInSlices(applicants, ({ node: { read }, rest }) => {
    const node = read();
    const plan = planIfRefused({ ...shared, node });
    if (plan && (plan.patch.length === 0 || rest.contested?.length)) queue.put({ ...rest, node, plan });
  });
}

/**
 * The order matters. A rival's turn shows in the ledger until it has been written, and on its Node from then on, so
 * reading the ledger first and the Nodes second sees it in one or the other; and the swap fails if anyone came between.
 * Applicants for which the ledger has no room, or the write window no time, stay in the queue, and apply again.
 */
async function grantOnce(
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
  const count = await fetchUsage(
    { nodes, policy, now: currentTime(context) },
    (node) => reservedKinds(ledger.reservations, node),
    context.lookup,
  );
  const { plans, refused } = await decide(
    planInTurn(
      applicants.map(({ node }) => node),
      { ...count, intent },
    ),
  );

  const holder = crypto.randomUUID();
  const deadline = context.clock.now() + WRITE_WINDOW_MS;
  const writer = { ...context, kube: context.kube.until(deadline) };
  const lastPatch = endOfShare({ deadline, clock: context.clock }, "turns");
  const mine = [...plans].flatMap(([node, { turns }]) =>
    [...new Set(turns.map(({ kind }) => kind))].map((kind) => reservationFor(context, { node, holder, kind })),
  );
  const held = count.fleet.flatMap(({ name, places }) =>
    (plans.get(name)?.places ?? places).filter(({ taken }) => taken).map(({ budget }) => ({ name, budget })),
  );
  const isReserved = mine.length === 0 || (await reserve(writer, ledger, mine, held));
  const planned = isReserved ? applicants.filter(({ node }) => plans.has(node.name)) : [];
  const stop = (): boolean => isLate() || context.clock.now() > lastPatch;
  // A patch that failed may yet land, so its reservation stays until it expires.
  const inDoubt = new Set<string>();
  await mapLimited(planned, { limit: CONCURRENCY, stop }, async (applicant) => {
    const { name } = applicant.node;
    const result = await writeTurn(writer, resultOf(applicant), plans.get(name) as NodePlan, policy);
    plans.delete(name);
    if (result.error) inDoubt.add(name);
    queue.put(result);
  });
  // Also after a swap that seemed to fail: it may have been a repeat of one whose answer was lost.
  if (mine.length > 0)
    await releaseReservations(context, (entry) => entry.holder === holder && !inDoubt.has(entry.node));
  if (!isReserved) return;
  const facts = { ...count.facts, usage: count.usage };
  await turnAway(
    queue,
    applicants.filter(({ node }) => refused.has(node.name)),
    { policy, now: count.now, facts, intent },
  );
}

async function listPackedNodes(kube: KubeClient): Promise<PackedNode[]> {
  const nodes: PackedNode[] = [];
  for await (const { items } of listNodePages(kube, {})) nodes.push(...(await mapInSlices(items, packNode)));
  return nodes;
}

/**
 * The plans that have something to write, by name, up to as many as a grant may reserve. The others may be those of a
 * whole fleet, so only their names are kept, and they are made again once the grant stands.
 */
async function decide(
  steps: Iterable<[KeptNode, NodePlan] | undefined>,
): Promise<{ plans: Map<string, NodePlan>; refused: Set<string> }> {
  const [plans, refused] = [new Map<string, NodePlan>(), new Set<string>()];
  for (const step of steps) {
    await yieldIfDue();
    if (!step) continue;
    const [{ name }, plan] = step;
    if (plan.patch.length + plan.turns.length === 0) refused.add(name);
    else if (plans.set(name, plan).size === MOST_NODES_IN_GRANT) break;
  }
  return { plans, refused };
}

/** After a conflict, or once a pause has begun, the result keeps its earlier plan, and so applies again in the next round. */
async function writeTurn(
  context: ReconcileContext,
  result: NodeResult,
  plan: NodePlan,
  policy: Policy,
): Promise<NodeResult> {
  if (plan.patch.length === 0) return { ...result, plan };
  try {
    if (await context.ifPausedSince(policy)) return result;
    return await noteWrite(context, result, await patchNode(context.kube, result.node, plan.patch), plan);
  } catch (error) {
    if (!hasStatus(error, 404, 409)) return asFailed(context, result, error);
    context.measure("drover_conflicts_total", 1);
    return result;
  }
}

/** What waits for a window, or for anything but a count, goes on saying so. */
function keepWaiting(result: NodeResult, why: string): NodeResult {
  const { plan } = result;
  if (!plan) return result;
  const waiting = plan.waiting.map(
    (entry): Waiting => (needsFact(entry, "usage") ? { ...entry, why, needs: [] } : entry),
  );
  return { ...result, plan: { ...plan, waiting, needs: plan.needs.filter(({ kind }) => kind !== "usage") } };
}
