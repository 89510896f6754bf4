/** Where a Node stands with a request, from its plan. */

import { isRemovalTaint } from "../../api/keys.ts";
import { needsHelp } from "../disrupt/evacuation/pods.ts";
import { waitsInVain } from "../gates/start-when.ts";
import { isActive, reasonFor } from "../inspect/record/reasons.ts";
import type { NodePlan, RequestProgress } from "../model/index.ts";
import type { RequestState } from "../propose/cordon/requests.ts";

export function requestProgress(
  state: RequestState,
  { node, record, waiting, returning }: Pick<NodePlan, "node" | "record" | "waiting" | "returning">,
): RequestProgress {
  const { request, entry, verdict, isDone } = state;
  const reason = reasonFor(record.cordon?.reasons, request);
  const { drainedAt, bootID } = reason?.drainedAt ? reason : state;
  // A kubelet can delete its Node, but can give it a taint only by registering anew, which makes it younger than the request.
  const isOlder = (node.metadata.creationTimestamp ?? "") <= (request.stored.metadata.creationTimestamp ?? "~");
  const removal = isOlder ? node.spec?.taints?.find(({ key }) => isRemovalTaint(key))?.key : undefined;
  const known = { request: request.name, uid: request.uid, name: entry.name, drainedAt, bootID, removal };
  const isOut = !!reason && isActive(reason);
  if (isDone) return isOut ? { ...known, phase: "Returning", message: returning } : { ...known, phase: "Done" };

  const passOver = `"drover maintenance done ${request.name} ${entry.name}"`;
  if (reason?.state === "yielded") {
    const message = `${reason.overriddenBy ?? "someone"} uncordoned it, and that stands; pass it over with ${passOver}`;
    return { ...known, phase: "Waiting", message, stall: "Uncordoned" };
  }
  const hold = waiting.find(({ kind, cordon }) => (isOut ? kind === "drain" : cordon && reasonFor([cordon], request)));
  const held =
    hold?.code === "BudgetBlocked"
      ? { message: `${hold.why}; raise that limit, or repair or delete any Node that is down`, stall: hold.code }
      : hold && { message: hold.why, stall: waitsInVain(hold) ? "CannotCheck" : undefined };
  if (!isOut) return { ...known, phase: "Waiting", ...held };

  const { drain } = record.cordon ?? {};
  if (request.spec.drain === false || (reason.drain && drain?.state === "Drained")) {
    if (!drainedAt) return { ...known, phase: "Draining", message: "it waits until another request is done with it" };
    const message = request.spec.doneWhen ? verdict?.why : `it waits for ${passOver}`;
    return { ...known, phase: "Drained", message };
  }
  const stall = drain && needsHelp(drain) ? "DrainStuck" : undefined;
  return { ...known, phase: "Draining", message: drain?.detail, stall, ...held };
}
