/** Gives Nodes their turns within the budgets, however many functions try at once. */

import { backoff } from "../../base/async.ts";
import { mapInSlices, yieldIfDue } from "../../base/slices.ts";
import type { Intent } from "../../engine/index.ts";
import { peekAtLedger } from "../../store/ledger.ts";
import { currentTime, endOfShare, isOver, type ReconcileContext } from "../context.ts";
import type { Estimate } from "../estimates.ts";
import { asFailed, type NodeResult } from "../result.ts";
import { grantOnce, keepWaiting, turnAway } from "./grant.ts";
import { plansOf, type Queue, resultOf } from "./queue.ts";

/** Rounds that settle nothing, after which the rest is left to the next sweep. */
const ATTEMPTS = 5;

/** Empties the queue. */
export async function takeTurns(
  context: ReconcileContext,
  queue: Queue,
  { intent, estimate, isSweep }: { intent?: Intent; estimate?: Estimate; isSweep?: boolean },
): Promise<void> {
  if (isSweep && queue.size() > 0) await recallRefusals(context, queue).catch(() => {});
  const ends = endOfShare(context, "turns");
  const isLate = (): boolean => isOver(context) || context.clock.now() > ends;
  const endAll = (end: (result: NodeResult) => NodeResult): Promise<unknown> =>
    mapInSlices(queue.applicants(), (applicant) => queue.put(end(resultOf(applicant))));
  const failedBefore = queue.failed.size;
  for (let lost = 0; lost < ATTEMPTS && queue.size() > 0 && !isLate(); ) {
    if (lost > 0) await context.clock.sleep(backoff(lost, 25, 500));
    // A fault here is met again by the whole count, which names it.
    if (estimate) await turnAwayByEstimate(context, queue, estimate).catch(() => {});
    const [before, failed] = [queue.size(), queue.failed.size];
    if (before === 0) break;
    await grantOnce(context, queue, { intent, isLate }).catch((error) =>
      endAll((result) => asFailed(context, result, error)),
    );
    if (before - queue.size() <= queue.failed.size - failed) lost++;
  }
  const rivals =
    queue.failed.size > failedBefore
      ? "the Nodes ahead of it cannot be updated"
      : "other functions are using the budget";
  const cause = isLate() ? "this call has no time left" : rivals;
  await endAll((result) => keepWaiting(result, `${cause}; the next sweep tries again`));
}

/** A Node that was refused is not tried again while its budget is full, and its groups must not look well meanwhile. */
async function recallRefusals(context: ReconcileContext, queue: Queue): Promise<void> {
  const refusals = new Map((await peekAtLedger(context)).unwritable?.map(({ node, why }) => [node, why]));
  for (const applicant of queue.applicants())
    applicant.rest = { ...applicant.rest, refusal: refusals.get(applicant.node.name) };
}

/** Applicants whose budgets are all full then cost no list of the fleet. One that may have room costs it anyway. */
async function turnAwayByEstimate(context: ReconcileContext, queue: Queue, estimate: Estimate): Promise<void> {
  const policy = await context.readPolicy();
  const usage = await estimate(plansOf(queue.applicants()), policy);
  const shared = { policy, now: currentTime(context), facts: { ...context.lookup.facts, usage } };
  for (const applicant of queue.applicants()) {
    await yieldIfDue();
    if (!turnAway(queue, applicant, shared)) return;
  }
}
