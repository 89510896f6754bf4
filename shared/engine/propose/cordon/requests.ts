/** The NodeMaintenances that have taken a Node, each judged once. */

import { bootIDOf, nameOf } from "../../../api/node.ts";
import { timestamp } from "../../../base/text.ts";
import type { Assignment } from "../../../policy/requests.ts";
import { assignmentsOf, isDeclaredDone, isKnown, isPast } from "../../../policy/requests.ts";
import { evaluate } from "../../inspect/predicate/evaluate.ts";
import type { Evidence } from "../../inspect/predicate/evidence.ts";
import { isActive, reasonFor } from "../../inspect/record/reasons.ts";
import type { CordonReason, RequestDetails, RequestReason, Verdict, View } from "../../model/index.ts";

export interface RequestState extends Assignment, Pick<RequestDetails, "drainedAt" | "bootID"> {
  /** The verdict of `doneWhen`, which is asked only once the Node has been drained. */
  verdict?: Verdict;
  isDone: boolean;
}

export function evaluateRequests({ policy, node, record }: View, evidence: Evidence): RequestState[] {
  return assignmentsOf(policy.requests, nameOf(node)).map(({ request, entry }) => {
    const reason = reasonFor(record.cordon?.reasons, request);
    // A Node that has registered anew has lost its reason, and then the request's memory counts.
    const { drainedAt, bootID } = reason?.drainedAt ? reason : entry;
    const state = { request, entry, drainedAt, bootID };
    if (isPast(entry) || reason?.done || isDeclaredDone(request, entry.name)) return { ...state, isDone: true };
    const { doneWhen } = request.spec;
    const verdict = drainedAt && doneWhen ? evaluate(doneWhen, { ...evidence, drainedBootID: bootID }) : undefined;
    return { ...state, verdict, isDone: verdict?.is === "yes" };
  });
}

export function findRequest(requests: readonly RequestState[], reason: CordonReason): RequestState | undefined {
  return requests.find(({ request }) => reasonFor([reason], request));
}

/** Why the reason is over, if it is. What cannot be read ends nothing. */
export function whyRequestEnds(reason: RequestReason, { policy: { requests }, node }: View): string | undefined {
  if (!isKnown(requests, reason.name)) return undefined;
  const request = requests.valid.find((candidate) => reasonFor([reason], candidate));
  if (!request) return "the request was deleted";
  const entry = request.entries?.get(nameOf(node));
  if (request.entries && !entry) return "the request does not list the Node";
  return entry && isPast(entry) ? "its work is done" : undefined;
}

export function asItsRequestIsNow(reason: CordonReason, requests: readonly RequestState[]): CordonReason {
  const state = findRequest(requests, reason);
  if (!state || reason.source !== "maintenance") return reason;
  if (state.isDone) return { ...reason, done: true, drain: undefined };
  return state.request.spec.drain === false ? { ...reason, drain: undefined } : reason;
}

/** Notes on each request's reason that the Node is ready for the work. From then on `doneWhen` is asked. */
export function withDrainedAt(
  reasons: readonly CordonReason[],
  isDrained: boolean,
  { requests, view }: { requests: readonly RequestState[]; view: View },
): CordonReason[] {
  const noted = [...reasons];
  for (const [index, reason] of reasons.entries()) {
    const state = findRequest(requests, reason);
    if (!state || reason.source !== "maintenance" || !isActive(reason) || reason.drainedAt || state.isDone) continue;
    const isReadyForWork = state.request.spec.drain === false || (reason.drain && isDrained);
    // One reboot would otherwise pass for the work of two requests.
    const isQueued = handsOver(state) && noted.some((other) => hasNode(other, requests));
    if (isReadyForWork && !isQueued)
      noted[index] = { ...reason, drainedAt: timestamp(view.now), bootID: bootIDOf(view.stored) };
  }
  return noted;
}

/** A request that only a person works on, and only a person ends, gets in no other's way. */
function handsOver({ request: { spec } }: RequestState): boolean {
  return !!(spec.whileDrained ?? spec.doneWhen);
}

/** Whether the Node is handed over for this reason's request. One that cannot be read may still be at work. */
function hasNode(reason: CordonReason, requests: readonly RequestState[]): boolean {
  if (reason.source !== "maintenance" || !isActive(reason) || !reason.drainedAt || reason.done) return false;
  const state = findRequest(requests, reason);
  return !state || handsOver(state);
}
