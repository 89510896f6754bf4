/** https://kubernetes.io/docs/concepts/scheduling-eviction/api-eviction/ */

import { keyOf } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import { messageOf } from "../../base/errors.ts";
import { dig, digList, digText } from "../../base/json.ts";
import type { Refusal } from "../../engine/index.ts";
import { ApiError, hasStatus } from "../../kube/api-error.ts";
import type { KubeRequest } from "../../kube/client.ts";
import { inNamespace, pathOf } from "../../kube/paths.ts";
import type { ReconcileContext } from "../context.ts";

/** An admission webhook may take 30 s before the API server gives up on it and evicts. */
const TIMEOUT_MS = 35_000;

/** A refusal with `retryAfterMs` says nothing about the pod: the API server was busy, or lost a race. */
export type Outcome = "removed" | "gone" | (Refusal & { retryAfterMs?: number });

/** The uid keeps the eviction off a namesake that has started elsewhere, as a StatefulSet's pods do. */
export function evictPod(context: ReconcileContext, pod: Pod, node: string): Promise<Outcome> {
  const { namespace = "", name = "", uid } = pod.metadata;
  const body = {
    apiVersion: "policy/v1",
    kind: "Eviction",
    metadata: { namespace, name },
    deleteOptions: { preconditions: { uid } },
  };
  const path = pathOf(inNamespace(namespace, "pods"), name, "eviction");
  return send(
    context,
    { method: "POST", path, body, final: [429, 500], timeoutMs: TIMEOUT_MS },
    { pod, node, deed: "evicted a pod" },
  );
}

/** Past its PodDisruptionBudget. */
export function deletePod(context: ReconcileContext, pod: Pod, node: string): Promise<Outcome> {
  const { namespace = "", name = "", uid } = pod.metadata;
  const request = {
    method: "DELETE",
    path: pathOf(inNamespace(namespace, "pods"), name),
    body: { preconditions: { uid } },
  } as const;
  return send(context, request, { pod, node, deed: "deleted a pod after the drain timed out" });
}

async function send(
  { kube, log, clock }: ReconcileContext,
  request: KubeRequest,
  { pod, node, deed }: { pod: Pod; node: string; deed: string },
): Promise<Outcome> {
  try {
    await kube.until(clock.now() + TIMEOUT_MS).request(request);
    log("info", deed, { node, pod: keyOf(pod) });
    return "removed";
  } catch (error) {
    if (error instanceof ApiError && isGone(error)) return "gone";
    const byBudget = error instanceof ApiError && isByBudget(error);
    if (!byBudget) log("warn", "cannot remove a pod", { node, pod: keyOf(pod), error: messageOf(error) });
    const retryAfterMs = !byBudget && hasStatus(error, 404, 409, 429) ? error.retryAfterMs : undefined;
    return { pod, why: `${keyOf(pod)}: ${describeFailure(error)}`, byBudget, retryAfterMs };
  }
}

/** An eviction also reads and updates the pod's PodDisruptionBudget, and passes on a 404 or 409 that it meets there. */
function isGone({ status, body }: ApiError): boolean {
  if (status === 404) return ["pods", "namespaces"].includes(digText(body, "details", "kind") ?? "");
  // Only the message tells a failed uid precondition from other conflicts, and the API server has two wordings for it.
  return status === 409 && /UID in (the )?precondition/.test(digText(body, "message") ?? "");
}

function describeFailure(error: unknown): string {
  if (!(error instanceof ApiError)) return messageOf(error);
  if (error.status === 0) return "the eviction got no answer in time; check the webhooks on pods/eviction";
  return digText(error.body, "details", "causes", 0, "message") ?? digText(error.body, "message") ?? error.message;
}

function isByBudget({ status, body }: ApiError): boolean {
  // For a pod under two budgets, the API server gives no reason beside its message.
  if (status === 500) return !!digText(body, "message")?.includes("PodDisruptionBudget");
  return (
    status === 429 && digList(body, "details", "causes").some((cause) => dig(cause, "reason") === "DisruptionBudget")
  );
}
