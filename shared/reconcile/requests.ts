/** A sweep's work for the NodeMaintenances: it begins those that are due, and writes down how far each has come. */

import { API_VERSION } from "../api/keys.ts";
import { nameOf } from "../api/node.ts";
import { formatFault } from "../base/fault.ts";
import { dig, digList, isObject } from "../base/json.ts";
import { sample } from "../base/text.ts";
import type { RequestCondition, RequestStatus, Sighting } from "../engine/index.ts";
import { begunAmong, isDue, namesIn, reasonFor, refusalFor, requestStatus } from "../engine/index.ts";
import { listNodeRows } from "../kube/node-rows.ts";
import { listNodes } from "../kube/nodes.ts";
import { PATHS } from "../kube/paths.ts";
import { updateStatus } from "../kube/status.ts";
import type { MaintenanceRequest, Phase, RequestEntry, Requests } from "../policy/requests.ts";
import { assignmentsOf, isDeclaredDone, PHASES, requestBehind } from "../policy/requests.ts";
import { postEvent } from "./announce.ts";
import type { ReconcileContext } from "./context.ts";
import { currentTime, isOver } from "./context.ts";
import { readRequests } from "./facts/requests.ts";
import { reconcileNamed } from "./reconcile.ts";
import type { NodeResult } from "./result.ts";

/** By the request's uid, and then by the Node's name. */
export type Sightings = Map<string, Map<string, Sighting>>;

/** Says whether any request has begun, so that the caller has to read them again. */
export async function beginRequests(context: ReconcileContext, requests: Requests | undefined): Promise<boolean> {
  const due = requests?.valid.filter((request) => isDue(request, currentTime(context))) ?? [];
  const nodes = due.length > 0 ? await listNodes(context.kube) : [];
  for (const request of due) await writeStatus(context, request, begunAmong(request, nodes), new Map());
  return due.length > 0;
}

/** A Node whose plan was not carried out stays in the phase that it had. */
export function addSightings(sightings: Sightings, result: NodeResult, requests: Requests | undefined): void {
  const { node, plan, error, refusal, gone } = result;
  const name = nameOf(node);
  const note = (uid = "", sighting: Sighting): void => {
    sightings.set(uid, (sightings.get(uid) ?? new Map()).set(name, sighting));
  };
  if (gone) return;
  if (plan && !error && !plan.skipped) {
    for (const progress of plan.requests ?? []) {
      const message = refusalFor(plan, (owner) => requestBehind(owner) === progress.request, refusal);
      note(progress.uid, message ? { ...progress, message, stall: "UpdateRefused" } : progress);
    }
    return;
  }
  const stall = refusal ? "UpdateRefused" : plan?.skipped && "NodeSkipped";
  for (const { request } of assignmentsOf(requests, name)) {
    const isOver = isDeclaredDone(request, name) && !reasonFor(plan?.record.cordon?.reasons, request);
    note(
      request.uid,
      isOver ? { phase: "Done" } : { message: error ?? `the Node is left alone: ${plan?.skipped}`, stall },
    );
  }
}

/**
 * A Node's cordon ends only once its request remembers that the work is over. So the Nodes of which it has just learnt
 * that are reconciled once more, and need not wait for the next sweep. Returns their results.
 */
export async function endRequests(
  context: ReconcileContext,
  requests: Requests,
  sightings: Sightings,
): Promise<NodeResult[]> {
  await addDeleted(context, requests, sightings);
  const returning = await writeAll(context, requests, sightings);
  if (returning.length === 0 || isOver(context)) return [];
  const results = await reconcileNamed(context, returning);
  const later = (await readRequests(context.kube)) ?? requests;
  for (const result of results) addSightings(sightings, result, later);
  await writeAll(context, later, sightings);
  return results;
}

/** A sweep that spans several calls has not seen every Node in this one, so absence is confirmed by a list of names. */
async function addDeleted({ kube }: ReconcileContext, { valid }: Requests, sightings: Sightings): Promise<void> {
  const unseen = valid.flatMap(({ uid = "", entries }) =>
    [...(entries?.values() ?? [])]
      .filter(({ name, phase }) => phase !== "Done" && !sightings.get(uid)?.has(name))
      .map(({ name }) => ({ uid, name })),
  );
  if (unseen.length === 0) return;
  const present = new Set((await listNodeRows(kube))?.map(({ name }) => name) ?? (await listNodes(kube)).map(nameOf));
  for (const { uid, name } of unseen)
    if (!present.has(name)) sightings.set(uid, (sightings.get(uid) ?? new Map()).set(name, "deleted"));
}

/** Returns the Nodes that have become `Returning`. */
async function writeAll(
  context: ReconcileContext,
  { valid, invalid }: Requests,
  sightings: Sightings,
): Promise<string[]> {
  const returning: string[] = [];
  const all: RequestEntry[] = [];
  let stalled = invalid.length;
  for (const request of valid) {
    const { nodes, conditions } = await writeStatus(
      context,
      request,
      request,
      sightings.get(request.uid ?? "") ?? new Map(),
    );
    returning.push(...namesIn(nodes, "Returning").filter((name) => request.entries?.get(name)?.phase !== "Returning"));
    if (conditions.some(({ type, holds }) => type === "Stalled" && holds)) stalled++;
    if (nodes.some(({ phase }) => phase !== "Done")) all.push(...nodes);
  }
  for (const { stored, faults } of invalid) {
    const why = { reason: "Invalid", message: faults.map(({ field, message }) => `${field}: ${message}`).join("; ") };
    const conditions = [
      { type: "Complete", holds: false, ...why },
      { type: "Stalled", holds: true, ...why },
    ];
    const fields = isObject(stored.status) ? stored.status : {};
    await updateStatus(context.kube, { collection: PATHS.requests, object: stored, fields, conditions });
  }
  context.measure("drover_stalled_maintenances", stalled);
  for (const phase of PHASES) context.measure("drover_maintenance_nodes", namesIn(all, phase).length, { phase });
  return returning;
}

async function writeStatus(
  context: ReconcileContext,
  before: MaintenanceRequest,
  request: MaintenanceRequest,
  sightings: ReadonlyMap<string, Sighting>,
): Promise<RequestStatus> {
  const status = requestStatus(request, sightings, currentTime(context));
  const { nodes, conditions } = status;
  const count = (...phases: Phase[]): number => nodes.filter(({ phase }) => phases.includes(phase)).length;
  const fields = {
    nodes: nodes.length > 0 ? nodes : undefined,
    unmatched: request.unmatched.length > 0 ? request.unmatched : undefined,
    total: nodes.length,
    out: count("Draining", "Drained", "Returning"),
    done: count("Done"),
  };
  const isWritten = await updateStatus(context.kube, {
    collection: PATHS.requests,
    object: request.stored,
    fields,
    conditions,
  });
  if (isWritten) await announceRequest(context, before, status);
  return status;
}

async function announceRequest(
  context: ReconcileContext,
  { name, uid, entries, stored }: MaintenanceRequest,
  { nodes, conditions }: RequestStatus,
): Promise<void> {
  const list = (names: readonly string[]): string => sample(names, names.length, 20);
  const reached = (phase: Phase): string[] =>
    namesIn(nodes, phase).filter((node) => entries?.get(node)?.phase !== phase);
  const wasSo = ({ type, reason }: RequestCondition): boolean =>
    digList(stored.status, "conditions").some(
      (old) => dig(old, "type") === type && dig(old, "status") === "True" && dig(old, "reason") === reason,
    );
  const news = [
    { reason: "Began", message: entries || nodes.length === 0 ? "" : `takes ${list(nodes.map((node) => node.name))}` },
    { reason: "NodeDrained", message: list(reached("Drained")) },
    { reason: "NodeDone", message: list(reached("Done")) },
    ...conditions
      .filter((condition) => condition.type !== "Drained" && condition.holds && !wasSo(condition))
      .map(({ type, message }) => ({ reason: type, message })),
  ];
  const object = { apiVersion: API_VERSION, kind: "NodeMaintenance", name, uid };
  for (const { reason, message } of news.filter((entry) => entry.message)) {
    const isWarning = reason === "Stalled";
    context.log(isWarning ? "warn" : "info", `${reason}: ${message}`, { maintenance: name });
    await postEvent(context, object, { reason, message, isWarning, id: stored.metadata.resourceVersion ?? "" });
  }
}

/** For a report. */
export function describeRequestFaults(requests: Partial<Requests> | undefined): string[] {
  const { invalid = [], unreadable } = requests ?? {};
  return [
    ...(unreadable ? [`no NodeMaintenance starts or ends anything, since they cannot be read: ${unreadable}`] : []),
    ...invalid.flatMap(({ faults }) => faults.map(formatFault)),
  ];
}
