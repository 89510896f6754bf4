/** Makes one Node of a set, or brings it up to date with its class. */

import { FIELDS, fieldsOf } from "../api/fields.ts";
import { OWN_PREFIX } from "../api/keys.ts";
import { type Node, nameOf } from "../api/node.ts";
import type { PatchOperation } from "../api/patch.ts";
import { DroverError } from "../base/errors.ts";
import type { AcceptedPolicy } from "../engine/index.ts";
import { differingKeys, formatChange, keyChange, patchBetween, planNode } from "../engine/index.ts";
import { ignoreStatus } from "../kube/api-error.ts";
import { getNode } from "../kube/nodes.ts";
import { PATHS } from "../kube/paths.ts";
import { pauseAt } from "../policy/pause.ts";
import { currentTime, type ReconcileContext } from "../reconcile/context.ts";
import { patchWithRetry } from "../reconcile/update.ts";
import type { SetReport } from "../report/report.ts";
import { applyClass, type Blueprint, capacityOf, newNode } from "./blueprint.ts";
import { originOf } from "./naming.ts";
import { hasCapacity, healthyConditions, setCapacity } from "./virtual-status.ts";

/** The work on one set. */
export interface Job {
  context: ReconcileContext;
  blueprint: Blueprint;
  policy: AcceptedPolicy;
  done: SetReport;
}

export async function createMember(job: Job, name: string): Promise<Node | undefined> {
  const { context, blueprint, policy, done } = job;
  const now = currentTime(context);
  const capacity = capacityOf(blueprint.nodeClass);
  const status = capacity && { capacity, allocatable: capacity, conditions: healthyConditions(now) };
  const body = { ...newNode(blueprint, name, policy, now), status };
  const created = await ignoreStatus([409], context.kube.request<Node>({ method: "POST", path: PATHS.nodes, body }));
  if (created) {
    context.log("info", "created a Node", { node: name, nodeSet: blueprint.name });
    done.created.push(name);
    return created;
  }
  // Another function made it first, or it has lost the label by which the set lists its Nodes.
  const existing = await getNode(context.kube, name);
  if (existing && originOf(existing)?.uid !== blueprint.uid) {
    throw new DroverError(
      `the name ${name} is taken by a Node that this set did not create; delete that Node, or recreate the set`,
    );
  }
  return existing && updateMember(job, existing);
}

/** `undefined` if the Node has gone meanwhile. */
export async function updateMember({ context, blueprint, policy, done }: Job, listed: Node): Promise<Node | undefined> {
  const written = await patchWithRetry(context, { node: listed, policy, sameMachine: true }, (node, current) =>
    planUpdate(node, blueprint, current, currentTime(context)),
  );
  if (!written) return undefined;
  const { node, decision: update } = written;
  const { patch, skipped } = update;
  if (patch.length > 0)
    context.log("info", "applied the NodeClass", { node: nameOf(node), nodeSet: blueprint.name, patch });
  noteUpdate(done, update);
  const capacity = capacityOf(blueprint.nodeClass);
  if (capacity && !skipped && !hasCapacity(node, capacity) && !(await context.ifPausedSince(policy)))
    await setCapacity(context.kube, node, capacity);
  return node;
}

export interface Update {
  before: Node;
  after: Node;
  patch: PatchOperation[];
  /** Drover leaves the Node alone, or is paused. */
  skipped: boolean;
}

export function planUpdate(node: Node, blueprint: Blueprint, policy: AcceptedPolicy, now: Date): Update {
  const skipped = !!pauseAt(policy, now) || planNode({ node, policy, now }).skipped !== undefined;
  const after = skipped ? node : applyClass(node, blueprint, policy);
  return { before: node, after, patch: patchBetween(node, after), skipped };
}

export function noteUpdate(done: SetReport, { before, after, patch }: Update): void {
  if (patch.length === 0) return;
  done.updated.push(nameOf(before));
  const [from, to] = [fieldsOf(before), fieldsOf(after)];
  for (const field of FIELDS) {
    for (const key of differingKeys(from[field], to[field])) {
      if (key.startsWith(OWN_PREFIX)) continue;
      const change = keyChange(field, key, from[field].get(key), to[field].get(key), { reason: "the NodeClass" });
      if (!done.changes.some((known) => formatChange(known) === formatChange(change))) done.changes.push(change);
    }
  }
}
