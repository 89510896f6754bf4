/** Gives Nodes their turns within the budgets, however many functions try at once. */

import { nameOf } from "../api/node.ts";
import { backoff, mapLimited } from "../base/async.ts";
import { mapInSlices } from "../base/slices.ts";
import { type Intent, type NodePlan, needsFact, planIfRefused, planInTurn, type Waiting } from "../engine/index.ts";
import { hasStatus } from "../kube/api-error.ts";
import { listNodes, patchNode } from "../kube/nodes.ts";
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
import { asFailed, asGone, isOpenForWork, type NodeResult, needsUsage, updated } from "./result.ts";
import { noteWrite } from "./update.ts";

/** Rounds that settle nothing, after which the rest is left to the next sweep. */
const ATTEMPTS = 5;

export async function takeTurns(
  context: ReconcileContext,
  start: readonly NodeResult[],
  { intent, estimate }: { intent?: Intent; estimate?: Estimate },
): Promise<NodeResult[]> {
  let results = [...start];
  const ends = endOfShare(context, "turns");
  const isLate = (): boolean => isOver(context) || context.clock.now() > ends;
  for (let lost = 0; lost < ATTEMPTS && results.some(needsUsage) && !isLate(); ) {
    if (lost > 0) await context.clock.sleep(backoff(lost, 25, 500));
    // A fault here is met again by the whole count, which names it.
    if (estimate)
      results = updated(results, await turnAway(context, results.filter(needsUsage), estimate).catch(() => []));
    const applicants = results.filter(needsUsage);
    if (applicants.length === 0) break;
    const decided = await grantOnce(context, applicants, { intent, isLate }).catch((error) =>
      applicants.map((result) => asFailed(context, result, error)),
    );
    results = updated(results, decided);
    if (decided.every(needsUsage)) lost++;
  }
  const cause = isLate() ? "this call has no time left" : "other functions are using the budget";
  return results.map((result) => keepWaiting(result, `${cause}; the next sweep tries again`));
}

/** Those of the applicants whose budget is full, with the reason. They then cost no list of the fleet. */
async function turnAway(
  context: ReconcileContext,
  applicants: NodeResult[],
  estimate: Estimate,
): Promise<NodeResult[]> {
  const policy = await context.readPolicy();
  const usage = await estimate(
    applicants.map(({ plan }) => plan as NodePlan),
    policy,
  );
  const shared = { policy, now: currentTime(context), facts: { ...context.lookup.facts, usage } };
  const refused = await mapInSlices(applicants, (result) => {
    const plan = planIfRefused({ ...shared, node: result.node });
    return plan && (plan.patch.length === 0 || result.contested?.length) ? [{ ...result, plan }] : [];
  });
  return refused.flat();
}

/**
 * The order matters. A rival's turn shows in the ledger until it has been written, and on its Node from then on, so
 * reading the ledger first and the Nodes second sees it in one or the other; and the swap fails if anyone came between.
 * Applicants for which the ledger has no room, or the write window no time, come back as they were, and apply again.
 */
async function grantOnce(
  context: ReconcileContext,
  applicants: NodeResult[],
  { intent, isLate }: { intent?: Intent; isLate(): boolean },
): Promise<NodeResult[]> {
  const ledger = await openLedger(context);
  if ("closed" in ledger) return applicants.map((result) => keepWaiting(result, ledger.closed));
  const nodes = await context.kube.share("nodes", listNodes);
  const policy = await context.readPolicy();

  const byUid = new Map(nodes.map((node) => [node.metadata.uid, node]));
  const fresh = applicants.map((result) => {
    const node = byUid.get(result.node.metadata.uid);
    return node ? { ...result, node } : asGone(result);
  });
  const present = fresh.filter(isOpenForWork);
  const { fleet, shared } = await fetchUsage(
    { nodes, policy, now: currentTime(context) },
    (node) => reservedKinds(ledger.reservations, node),
    context.lookup,
  );
  const steps = planInTurn({ ...shared, nodes: present.map(({ node }) => node), intent }, fleet);
  const plans = new Map((await mapInSlices(untilFull(steps), (step) => step)).filter((step) => !!step));

  const holder = crypto.randomUUID();
  const deadline = context.clock.now() + WRITE_WINDOW_MS;
  const writer = { ...context, kube: context.kube.until(deadline) };
  const lastPatch = endOfShare({ deadline, clock: context.clock }, "turns");
  const mine = [...plans].flatMap(([node, { turns }]) =>
    [...new Set(turns.map(({ kind }) => kind))].map((kind) =>
      reservationFor(context, { node: nameOf(node), holder, kind }),
    ),
  );
  const held = fleet.flatMap(({ name, node, places }) =>
    (plans.get(node)?.places ?? places).filter(({ taken }) => taken).map(({ budget }) => ({ name, budget })),
  );
  const isReserved = mine.length === 0 || (await reserve(writer, ledger, mine, held));
  const planned = isReserved ? present.filter(({ node }) => plans.has(node)) : [];
  const stop = (): boolean => isLate() || context.clock.now() > lastPatch;
  const written = await mapLimited(planned, { limit: CONCURRENCY, stop }, (result) =>
    writeTurn(writer, result, plans.get(result.node) as NodePlan, policy),
  );
  // A patch that failed may yet land, so its reservation stays until it expires.
  const inDoubt = new Set(written.filter(({ error }) => error).map(({ node }) => nameOf(node)));
  // Also after a swap that seemed to fail: it may have been a repeat of one whose answer was lost.
  if (mine.length > 0)
    await releaseReservations(context, (entry) => entry.holder === holder && !inDoubt.has(entry.node));
  return updated(fresh, written);
}

/** The steps, up to the one that gives the last turn which a grant may reserve. */
function* untilFull(steps: ReturnType<typeof planInTurn>): ReturnType<typeof planInTurn> {
  let given = 0;
  for (const step of steps) {
    yield step;
    if (step?.[1].turns.length && ++given === MOST_NODES_IN_GRANT) return;
  }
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
  if (!plan || !needsUsage(result)) return result;
  const waiting = plan.waiting.map(
    (entry): Waiting => (needsFact(entry, "usage") ? { ...entry, why, needs: [] } : entry),
  );
  return { ...result, plan: { ...plan, waiting, needs: plan.needs.filter(({ kind }) => kind !== "usage") } };
}
