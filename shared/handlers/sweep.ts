/** The sweep: reconciles everything, and so makes up for any event that was lost. */

import { messageOf } from "../base/errors.ts";
import { canonicalJson } from "../base/json.ts";
import { timestamp } from "../base/text.ts";
import type { AcceptedPolicy, Finding, Pools } from "../engine/index.ts";
import {
  countedUnder,
  createHomeWatch,
  createRolloutCounter,
  groupNamesIn,
  haltIn,
  rememberShapes,
  retreatsIn,
} from "../engine/index.ts";
import { hasStatus } from "../kube/api-error.ts";
import { reconcileNodeSets } from "../node-sets/reconcile.ts";
import { STAMP_INTERVAL_MS } from "../reconcile/accepted.ts";
import { announceBlocked, beginBackstop } from "../reconcile/blocked.ts";
import {
  createContext,
  currentTime,
  endOfShare,
  type ReconcileContext,
  type Runtime,
  readSnapshot,
} from "../reconcile/context.ts";
import { type ReconcileOptions, reconcileFleet } from "../reconcile/reconcile.ts";
import type { Sightings } from "../reconcile/requests.ts";
import { addSightings, beginRequests, describeRequestFaults, endRequests } from "../reconcile/requests.ts";
import { type NodeResult, statusOf } from "../reconcile/result.ts";
import { reviewGroups } from "../reconcile/review.ts";
import { endRollouts } from "../reconcile/rollouts.ts";
import { measureFleet } from "../report/fleet-metrics.ts";
import { countBlocked, countResult, emptyFleetStatus, resumedFleetStatus } from "../report/fleet-status.ts";
import { generationOf, writeGroupStatus } from "../report/group-status.ts";
import {
  addLaterResult,
  addResult,
  boundedAdder,
  emptyReport,
  findingsIn,
  note,
  noteFindings,
  noteGaps,
  noteInvalidGroups,
  noteProgress,
  type Report,
  sortReport,
} from "../report/report.ts";
import { readBookmark, writeBookmark } from "../store/bookmark.ts";
import type { FleetStatus } from "../store/fleet-count.ts";
import { updatePools } from "../store/pools.ts";

/** Each Node that is held repeats what others have found. */
const MAX_REPORTED = 10_000;

export interface SweepOptions extends Pick<ReconcileOptions, "onProgress" | "evict"> {
  /** With a deadline, the sweep carries on from where the last one ran out of time. */
  deadline?: number;
  /** These two tell a host that stays what it needs to know when the next step is due. */
  onResult?(result: NodeResult, policy: AcceptedPolicy): void;
  onEnd?(policy: AcceptedPolicy): void;
}

export async function sweep(given: Runtime, options: SweepOptions = {}): Promise<Report> {
  const { deadline = Infinity, onProgress, evict } = options;
  let runtime = given;
  let context = createContext(runtime, deadline);
  const { pods } = context.lookup.facts;
  const share = (work: "review" | "nodeSets" | "nodes"): ReconcileContext =>
    createContext(runtime, endOfShare(context, work), pods);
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
  const found: Finding[] = [];
  try {
    const { snapshot, decision, warnings } = await reviewGroups(share("review"), { first, isSweep: true });
    first = snapshot;
    for (const finding of decision.found) found.push(finding);
    note(report, "warnings", ...warnings, ...(decision.warnings ?? []));
  } catch (error) {
    context.log("warn", "cannot review the edits", { error: messageOf(error) });
    runtime = { ...runtime, unstored: messageOf(error) };
    context = createContext(runtime, deadline, pods);
  }
  if (await aside("cannot begin a NodeMaintenance", beginRequests(context, first.policy.requests)))
    first = await readSnapshot(context);
  const bookmark = await aside("cannot read the sweep's bookmark", readBookmark(context.kube));
  await reconcileNodeSets(share("nodeSets"), report);

  const from = deadline < Infinity ? bookmark?.resume : undefined;
  const status: FleetStatus = from
    ? resumedFleetStatus(from.tally)
    : {
        ...emptyFleetStatus(),
        versions: first.stored.map(generationOf),
        targets: countedUnder(first.policy.rollouts?.states),
      };
  const rollouts = createRolloutCounter();
  const forNodes = share("nodes");
  const add = deadline < Infinity ? boundedAdder(report) : (result: NodeResult) => addResult(report, result);
  const sightings: Sightings = new Map();
  const isStampDue = !(Math.abs(context.clock.now() - Date.parse(bookmark?.finishedAt ?? "")) < STAMP_INTERVAL_MS);
  const homes = createHomeWatch(first.policy, { looksAtAll: isStampDue, now: currentTime(context) });
  const backstop = await aside("cannot look at the unschedulable pods", beginBackstop(context, first));
  let changed = 0;
  const cursor = await reconcileFleet(forNodes, {
    from,
    onProgress,
    evict,
    onResult(result) {
      options.onResult?.(result, first.policy);
      add(result);
      if (result.patch.length > 0) changed++;
      countResult(status, result);
      addSightings(sightings, result, first.policy.requests);
      if (!result.plan) return;
      rollouts.add(result.plan, statusOf(result, result.plan));
      homes.add(result.plan, result.patch.length > 0);
      if (!result.gone) backstop?.add(result.plan);
      if (found.length < MAX_REPORTED) found.push(...findingsIn(result.plan));
    },
  });

  // One that is stopped on its last Nodes has given no turn.
  const isFinished = !cursor && !runtime.stop?.aborted;
  if (!isFinished) report.incomplete = true;
  const earlier = bookmark?.blocked ?? [];
  const finding = isFinished ? backstop?.finish(earlier, !from, bookmark?.finishedAt) : undefined;
  const blocked = (finding && (await aside("cannot look at the unschedulable pods", finding))) ?? earlier;
  const isNews = canonicalJson(blocked) !== canonicalJson(earlier);
  if (bookmark && (!isFinished || isStampDue || bookmark.resume || changed > 0 || isNews)) {
    const resume = cursor && { ...cursor, tally: { ...status, groups: [...status.groups] } };
    const finishedAt = isFinished ? timestamp(context.clock.now()) : bookmark.finishedAt;
    const state = { finishedAt, resume, blocked: blocked.length > 0 ? blocked : undefined };
    await aside("cannot write the sweep's bookmark", writeBookmark(context.kube, bookmark, state));
  }
  let snapshot = await readSnapshot(context);
  const { requests, rollouts: known } = snapshot.policy;
  note(report, "warnings", ...describeRequestFaults(requests));
  if (requests && !requests.unreadable) {
    const returned = await aside("cannot write a NodeMaintenance's status", endRequests(context, requests, sightings));
    for (const result of returned ?? []) addLaterResult(report, result);
  }
  if (known && !known.unreadable && homes.shapes.size > 0) {
    const remember = (pools: Pools): Pools => rememberShapes(pools, homes.shapes, known.states, currentTime(context));
    await aside("cannot note the pools' shapes", updatePools(context, remember));
  }
  if (isFinished) {
    snapshot =
      (await aside("cannot note the rollouts' state", endRollouts(context, snapshot, status)))?.snapshot ?? snapshot;
    // A rollout that has just stopped takes its joins back, and a hold ends if its dependent has gained a home.
    const {
      written,
      policy: { rollouts: after },
    } = snapshot;
    if (after && !after.unreadable && (homes.sawHomes.size > 0 || retreatsIn(written, after.states).length > 0)) {
      const again = reviewGroups(createContext(runtime, deadline), { sawHomes: homes.sawHomes });
      snapshot = (await aside("cannot review the edits", again))?.snapshot ?? snapshot;
    }
    for (const name of groupNamesIn(snapshot.policy)) {
      const halt = haltIn(name, snapshot.policy, status.groups.get(name)?.rollout);
      if (halt && halt.reason !== "NodeStalled") note(report, "warnings", `group ${name}: ${halt.message}`);
    }
    note(report, "warnings", ...countBlocked(status, blocked));
    await announceBlocked(context, snapshot, { blocked, earlier });
    await aside("cannot write the groups' status", writeGroupStatus(context, snapshot, status));
    measureFleet(status, snapshot.policy, context);
  }
  noteProgress(report, snapshot.policy, rollouts.unfinished());
  noteInvalidGroups(report, snapshot.policy);
  noteFindings(report, snapshot.policy, found);
  noteGaps(report, snapshot.policy, forNodes.lookup.facts);
  context.measure("drover_invalid_groups", snapshot.policy.invalid.length);
  context.log("info", isFinished ? "sweep finished" : "sweep paused", {
    changed,
    ...status.totals,
    errors: report.errors,
  });
  options.onEnd?.(snapshot.policy);
  return sortReport(report);
}
