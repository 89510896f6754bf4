/** Tells of a write: a log line for each change, and Kubernetes Events on the Node. */

import { API_VERSION } from "../api/keys.ts";
import { type Node, nameOf, type ObjectMeta } from "../api/node.ts";
import { digest } from "../base/digest.ts";
import { messageOf } from "../base/errors.ts";
import { clip, printable, timestamp } from "../base/text.ts";
import { type Change, type DrainProgress, describeChange, formatChange } from "../engine/index.ts";
import { ignoreStatus } from "../kube/api-error.ts";
import { PATHS } from "../kube/paths.ts";
import type { ReconcileContext } from "./context.ts";

const ROUTINE = "Reshaped";
const WARNINGS = ["CordonOverridden", "DrainBlocked", "DrainTimedOut", "Contested"];
const DRAIN_REASONS: Record<DrainProgress["state"], string> = {
  Draining: "Draining",
  Blocked: "DrainBlocked",
  TimedOut: "DrainTimedOut",
  Drained: "Drained",
};
const MAX_MESSAGE_LENGTH = 1024;

export async function announce(context: ReconcileContext, node: Node, changes: readonly Change[]): Promise<void> {
  const messages = new Map<string, string[]>();
  for (const change of changes) {
    context.log("info", formatChange(change), { node: nameOf(node), ...change });
    const reason = eventReason(change);
    if (reason) messages.set(reason, [...(messages.get(reason) ?? []), describeChange(change)]);
  }
  for (const [reason, lines] of messages) {
    // An Event for each of 5,000 Nodes would double the load of a template change. Cordons and drains always get one.
    if (reason === ROUTINE && context.routineEvents-- <= 0) continue;
    await postNodeEvent(context, node, { reason, message: lines.join("; "), id: node.metadata.resourceVersion ?? "" });
  }
}

export async function announceFights(
  context: ReconcileContext,
  node: Node,
  accounts: readonly string[],
): Promise<void> {
  for (const account of accounts) context.log("warn", account, { node: nameOf(node) });
  if (accounts.length === 0 || context.routineEvents-- <= 0) return;
  const message = accounts.join("; ");
  // Each new process finds the same fight anew, so the Event is named after the fight and not after the write.
  await postNodeEvent(context, node, { reason: "Contested", message, id: digest(`${node.metadata.uid} ${message}`) });
}

/** `stored` are the NodeGroups of the cluster, among which this one need not be. */
export async function announceStall(
  context: ReconcileContext,
  stored: readonly { metadata: ObjectMeta }[],
  name: string,
  { reason, message }: { reason: string; message: string },
): Promise<void> {
  context.log("warn", message, { group: name, reason });
  const { uid } = stored.find(({ metadata }) => metadata.name === name)?.metadata ?? {};
  const object = { apiVersion: API_VERSION, kind: "NodeGroup", name, uid };
  await postEvent(context, object, { reason, message, isWarning: true, id: String(context.clock.now()) });
}

function eventReason({ kind, to }: Change): string | undefined {
  if (kind === "record") return undefined;
  if (kind === "cordon") return to === "true" ? "Cordoned" : "Uncordoned";
  if (kind === "reason") return to === "yielded" ? "CordonOverridden" : "CordonReasonChanged";
  if (kind === "drain") return DRAIN_REASONS[to as DrainProgress["state"]];
  return ROUTINE;
}

function postNodeEvent(
  context: ReconcileContext,
  { metadata }: Node,
  { reason, message, id }: { reason: string; message: string; id: string },
): Promise<void> {
  const { name = "", uid } = metadata;
  const object = { apiVersion: "v1", kind: "Node", name, uid };
  return postEvent(context, object, { reason, message, isWarning: WARNINGS.includes(reason), id });
}

/** The Event is named after `id`, so that a repeated request cannot post it twice. */
export async function postEvent(
  { kube, log, clock }: ReconcileContext,
  involvedObject: { apiVersion: string; kind: string; name: string; uid?: string },
  { reason, message, isWarning, id }: { reason: string; message: string; isWarning: boolean; id: string },
): Promise<void> {
  const { name, kind } = involvedObject;
  const now = timestamp(clock.now());
  const body = {
    metadata: { name: `${name.slice(0, 180).replace(/[-.]+$/, "")}.${reason.toLowerCase()}.${id}` },
    involvedObject,
    reason,
    message: clip(printable(message), MAX_MESSAGE_LENGTH),
    type: isWarning ? "Warning" : "Normal",
    source: { component: "drover" },
    reportingComponent: "drover",
    firstTimestamp: now,
    lastTimestamp: now,
    count: 1,
  };
  try {
    await ignoreStatus([409], kube.until(clock.now() + 2000).request({ method: "POST", path: PATHS.events, body }));
  } catch (error) {
    log("warn", "cannot post an Event", { [kind === "Node" ? "node" : "group"]: name, error: messageOf(error) });
  }
}
