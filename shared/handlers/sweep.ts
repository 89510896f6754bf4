/** The sweep: reconciles everything, and so makes up for any event that was lost. */

import { messageOf } from "../base/errors.ts";
import { timestamp } from "../base/text.ts";
import { createRolloutCounter } from "../engine/index.ts";
import { hasStatus } from "../kube/api-error.ts";
import { reconcileNodeSets } from "../node-sets/reconcile.ts";
import { readBookmark, STAMP_INTERVAL_MS, type SweepBookmark, writeBookmark } from "../reconcile/bookmark.ts";
import { createContext, endOfShare, type ReconcileContext, type Runtime, readSnapshot } from "../reconcile/context.ts";
import { measureFleet } from "../reconcile/fleet-metrics.ts";
import { countResult, emptyFleetStatus, type FleetStatus, resumedFleetStatus } from "../reconcile/fleet-status.ts";
import { versionOf, writeGroupStatus } from "../reconcile/group-status.ts";
import { writeHistory } from "../reconcile/history.ts";
import { type ReconcileOptions, reconcileFleet } from "../reconcile/reconcile.ts";
import {
  addLaterResult,
  addResult,
  boundedAdder,
  emptyReport,
  note,
  noteInvalidGroups,
  notePods,
  noteProgress,
  type Report,
  sortReport,
} from "../reconcile/report.ts";
import type { Sightings } from "../reconcile/requests.ts";
import { addSightings, beginRequests, describeRequestFaults, endRequests } from "../reconcile/requests.ts";
import { type NodeResult, statusOf } from "../reconcile/result.ts";
import { beginRollouts, countedUnder, endRollouts, haltIn } from "../reconcile/rollouts.ts";

export interface SweepOptions extends Pick<ReconcileOptions, "onProgress"> {
  /** With a deadline, the sweep carries on from where the last one ran out of time. */
  deadline?: number;
}

export async function sweep(runtime: Runtime, { deadline = Infinity, onProgress }: SweepOptions = {}): Promise<Report> {
  const context = createContext(runtime, deadline);
  const share = (work: "nodeSets" | "nodes"): ReconcileContext =>
    createContext(runtime, endOfShare(context, work), "renewed");
  const report = emptyReport();
  const aside = async <T>(what: string, work: Promise<T>): Promise<T | undefined> => {
    try {
      return await work;
    } catch (error) {
      // With policy from files, nothing of Drover's need be installed in the cluster.
      if (hasStatus(error, 404)) return undefined;
      note(report, "warnings", `${what}: ${messageOf(error)}`);
      context.log("warn", what, { error: messageOf(error) });
      return undefined;
    }
  };

  // Nothing is written, not even for a NodeSet, until the policy has proved readable.
  let first = await readSnapshot(context);
  if (await aside("cannot note a new revision", beginRollouts(context, first))) first = await readSnapshot(context);
  if (await aside("cannot begin a NodeMaintenance", beginRequests(context, first.policy.requests)))
    first = await readSnapshot(context);
  const bookmark = await aside("cannot read the sweep's bookmark", readBookmark(context.kube));
  await reconcileNodeSets(share("nodeSets"), report);

  const from = deadline < Infinity ? bookmark?.resume : undefined;
  const status: FleetStatus = from
    ? resumedFleetStatus(from.tally)
    : { ...emptyFleetStatus(), versions: first.stored.map(versionOf), targets: countedUnder(first.policy) };
  const rollouts = createRolloutCounter();
  const forNodes = share("nodes");
  const add = deadline < Infinity ? boundedAdder(report) : (result: NodeResult) => addResult(report, result);
  const sightings: Sightings = new Map();
  let changed = 0;
  const cursor = await reconcileFleet(forNodes, {
    from,
    onProgress,
    onResult(result) {
      add(result);
      if (result.patch.length > 0) changed++;
      countResult(status, result);
      addSightings(sightings, result, first.policy.requests);
      if (result.plan) rollouts.add(result.plan, statusOf(result, result.plan));
    },
  });

  // One that is stopped on its last Nodes has given no turn.
  const isFinished = !cursor && !runtime.stop?.aborted;
  if (!isFinished) report.incomplete = true;
  const isStamped = !!bookmark && isWorthStamping(bookmark, report, context.clock.now());
  if (bookmark && (!isFinished || isStamped)) {
    const resume = cursor && { ...cursor, tally: { ...status, groups: [...status.groups] } };
    const finishedAt = isFinished ? timestamp(context.clock.now()) : bookmark.finishedAt;
    await aside("cannot write the sweep's bookmark", writeBookmark(context.kube, bookmark, { finishedAt, resume }));
  }
  const snapshot = await readSnapshot(context);
  const { requests } = snapshot.policy;
  note(report, "warnings", ...describeRequestFaults(requests));
  if (requests && !requests.unreadable) {
    const returned = await aside("cannot write a NodeMaintenance's status", endRequests(context, requests, sightings));
    for (const result of returned ?? []) addLaterResult(report, result);
  }
  noteProgress(report, snapshot.policy, rollouts.unfinished());
  noteInvalidGroups(report, snapshot.policy);
  notePods(report, snapshot.policy, forNodes.lookup.facts);
  context.measure("drover_invalid_groups", snapshot.policy.invalid.length);
  if (isFinished) {
    const { rollouts: known } = snapshot.policy;
    const states =
      (await aside("cannot note the rollouts' state", endRollouts(context, snapshot, status))) ??
      known?.states ??
      new Map();
    // Now and then, so that a ControllerRevision which someone has deleted is back before an undo needs it.
    if (isStamped && states === known?.states && states.size > 0)
      await aside("cannot write the groups' history", writeHistory(context.kube, snapshot, states));
    for (const [name, state] of states) {
      const halt = haltIn(name, state, status.groups.get(name)?.rollout);
      if (halt && halt.reason !== "NodeStalled") note(report, "warnings", `group ${name}: ${halt.message}`);
    }
    await aside("cannot write the groups' status", writeGroupStatus(context, snapshot, status, states));
    measureFleet(status, { ...snapshot.policy, rollouts: { states } }, context);
  }
  context.log("info", isFinished ? "sweep finished" : "sweep paused", {
    changed,
    ...status.totals,
    errors: report.errors,
  });
  return sortReport(report);
}

function isWorthStamping({ finishedAt = "", resume }: SweepBookmark, { nodes }: Report, now: number): boolean {
  const isRecent = Math.abs(now - Date.parse(finishedAt)) < STAMP_INTERVAL_MS;
  return !isRecent || resume !== undefined || nodes.some(({ patch }) => patch.length > 0);
}
