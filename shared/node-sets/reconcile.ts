/** Brings every NodeSet to its replicas, and says in its status how that went. */

import { isReady, type Node, nameOf } from "../api/node.ts";
import { lazily, mapLimited } from "../base/async.ts";
import { messageOf } from "../base/errors.ts";
import { dig } from "../base/json.ts";
import { sample } from "../base/text.ts";
import { PATHS } from "../kube/paths.ts";
import { isAllowed } from "../kube/permissions.ts";
import { updateStatus } from "../kube/status.ts";
import { CONCURRENCY, endOfShare, type ReconcileContext } from "../reconcile/context.ts";
import { addSet, emptySetReport, note, type Report } from "../report/report.ts";
import { SET_LABEL } from "./blueprint.ts";
import { type NodeSetState, type Obstacle, readNodeSets, type Stored } from "./inventory.ts";
import { createMember, type Job, updateMember } from "./members.ts";
import { nodeNames } from "./naming.ts";
import { cancelScaleDown, isBeingDeleted, retire } from "./scale-down.ts";

const FORBIDDEN = {
  reason: "Forbidden",
  message: 'Drover may not create and delete Nodes; apply "drover manifests --node-sets"',
};

interface Progress {
  members: Node[];
  obstacle?: Obstacle;
}

/** Failures go into the report. One set's stops neither the next set nor the caller. */
export async function reconcileNodeSets(context: ReconcileContext, report: Report): Promise<void> {
  const complain =
    (what: string) =>
    (error: unknown): void => {
      note(report, "errors", `${what}: ${messageOf(error)}`);
      context.log("error", what, { error: messageOf(error) });
    };
  const mayScale = lazily(async () => {
    const rights = await Promise.all(
      ["create", "delete"].map((verb) => isAllowed(context.kube, { verb, resource: "nodes" })),
    );
    return !rights.includes(false);
  });
  const sets = await readNodeSets(context.kube).catch(complain("cannot read the NodeSets"));
  for (const state of sets ?? []) {
    await reconcileSet(context, state, { mayScale, report }).catch(complain(`NodeSet ${state.set.metadata.name}`));
  }
}

async function reconcileSet(
  context: ReconcileContext,
  { set, members, blueprint }: NodeSetState,
  { mayScale, report }: { mayScale(): Promise<boolean>; report: Report },
): Promise<void> {
  const valid = !("reason" in blueprint);
  let progress: Progress;
  if (!valid) progress = { members, obstacle: blueprint };
  else if (!(await mayScale())) progress = { members, obstacle: FORBIDDEN };
  else {
    const done = emptySetReport(blueprint.name);
    progress = await scale({ context, blueprint, done, policy: await context.readPolicy() }, members).finally(() =>
      addSet(report, done),
    );
  }
  const { obstacle } = progress;
  if (obstacle)
    note(
      report,
      obstacle.reason === "Failed" ? "errors" : "warnings",
      `NodeSet ${set.metadata.name}: ${obstacle.message}`,
    );
  await writeStatus(context, set, progress, valid);
}

async function scale(job: Job, existing: Node[]): Promise<Progress> {
  const { context, blueprint } = job;
  const workEnds = endOfShare(context, "scaling");
  const names = nodeNames(blueprint, blueprint.spec.replicas);
  const members = new Map(existing.map((node) => [nameOf(node), node]));
  const failures: string[] = [];
  const started = await mapLimited(
    names,
    { limit: CONCURRENCY, stop: () => context.clock.now() > workEnds },
    async (name) => {
      try {
        const listed = members.get(name);
        const node = await (listed ? updateMember(job, listed) : createMember(job, name));
        if (node) members.set(name, node);
        else members.delete(name);
      } catch (error) {
        failures.push(messageOf(error));
      }
    },
  );
  const wanted = names.flatMap((name) => members.get(name) ?? []);
  const doomed = wanted.filter(isBeingDeleted).map(nameOf);
  await cancelScaleDown(job, wanted);
  for (const name of names) members.delete(name);
  const staying = await retire({ ...job, context: { ...context, deadline: workEnds } }, [...members.values()]);
  const waits = staying.map(({ node, why }) => `${nameOf(node)}: ${why}`).sort();
  failures.push(...staying.filter(({ failed }) => failed).map(({ why }) => why));

  const progress: Progress = { members: [...wanted, ...staying.map(({ node }) => node)] };
  if (failures.length > 0)
    progress.obstacle = { reason: "Failed", message: sample(failures.sort(), failures.length, 1) };
  else if (started.length < names.length)
    progress.obstacle = { reason: "ScalingUp", message: "the next sweep carries on" };
  else if (doomed.length > 0) {
    const message = `${sample(doomed, doomed.length)}: being deleted, and made again once gone`;
    progress.obstacle = { reason: "ScalingUp", message };
  } else if (waits.length > 0) progress.obstacle = { reason: "ScalingDown", message: sample(waits, waits.length) };
  return progress;
}

async function writeStatus(
  { kube }: ReconcileContext,
  set: Stored,
  { members, obstacle }: Progress,
  valid: boolean,
): Promise<void> {
  const readyReplicas = members.filter(isReady).length;
  const replicas = dig(set, "spec", "replicas");
  const allReady = !obstacle && readyReplicas === replicas;
  const fine = (reason: string): Obstacle => ({ reason, message: "" });
  const readiness = {
    reason: allReady ? "AllReady" : "NodesNotReady",
    message: `${readyReplicas} of ${replicas} Nodes are Ready`,
  };
  await updateStatus(kube, {
    collection: PATHS.nodeSets,
    object: set,
    fields: { replicas: members.length, readyReplicas, selector: `${SET_LABEL}=${set.metadata.name}` },
    conditions: [
      { type: "Valid", holds: valid, ...((!valid && obstacle) || fine("Valid")) },
      { type: "Scaled", holds: !obstacle, ...(obstacle ?? fine("Scaled")) },
      { type: "Ready", holds: allReady, ...(obstacle ?? readiness) },
    ],
  });
}
