/** One plan of a fleet, with all that there is to warn of. */

import { JOIN_TAINT, splitTaintId } from "../../shared/api/keys.ts";
import { formatFault } from "../../shared/base/fault.ts";
import { describeWorkload, findHomeless, planJoins } from "../../shared/engine/index.ts";
import { previewNodeSets } from "../../shared/node-sets/preview.ts";
import { adviseOn } from "../../shared/policy/compile/advice.ts";
import { describeRequestFaults } from "../../shared/reconcile/requests.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import { podsInCluster, podsInSnapshot, previewHarm } from "../../shared/report/harm.ts";
import { previewFleet, reportPreviews, rolloutsIn } from "../../shared/report/preview.ts";
import {
  asStranded,
  findingsIn,
  holdersIn,
  note,
  noteGaps,
  noteInvalidGroups,
  noteProgress,
  type Report,
} from "../../shared/report/report.ts";
import { describeDaemonSets, readNamedDaemonSets } from "../daemon-sets.ts";
import type { Fleet } from "../fleet.ts";
import { adviseOnPools } from "../node-pools.ts";
import { describeTies } from "../ties.ts";
import { describeIdleGroups } from "./idle-groups.ts";
import { describeKeptKeys } from "./kept-keys.ts";
import type { Overlay } from "./overlay.ts";
import { noteSnapshotPods } from "./snapshot-pods.ts";
import { describeHarm, describeHolds } from "./warnings.ts";

export interface Planned {
  report: Report;
  previews: Preview[];
}

interface PlanOptions {
  overlay?: Overlay;
  /**
   * The plan is of the policy without the files, and whatever it says is taken to be so already. So it leaves out what
   * the files answer for in any case, and what keeps a plan from being trusted.
   */
  isBaseline?: boolean;
}

export async function planOf(fleet: Fleet, { overlay, isBaseline }: PlanOptions): Promise<Planned> {
  const { preview, offline, context, policy, workloads } = fleet;
  const previews = await preview();
  const report = await reportPreviews(previews, offline ? undefined : context);
  if (!offline) await previewNodeSets(context, policy, report);
  const pods = fleet.facts()?.pods;
  const source = offline ? workloads && pods && podsInSnapshot(workloads, pods) : podsInCluster(context);
  if (source) {
    const { harm, displaced, warnings, notes } = await previewHarm(source, previews);
    for (const entry of report.nodes)
      Object.assign(entry, { harm: harm.get(entry.name), displaced: displaced.get(entry.name) });
    if (!isBaseline) note(report, "warnings", ...warnings);
    note(report, "notes", ...notes);
  }
  if (offline) noteSnapshotPods(report, previews, fleet);
  await notePolicy(fleet, { report, previews }, { overlay, isBaseline });
  if (!isBaseline) noteGaps(report, policy, { pods });
  const advice = await adviseOnPools(fleet);
  const idle = await describeIdleGroups(fleet, previews, (group) => !(isBaseline && overlay?.reselects(group)));
  note(report, "notes", ...advice.notes, ...idle.notes);
  note(
    report,
    "warnings",
    ...idle.warnings,
    ...describeKeptKeys(previews, policy, overlay?.deployed),
    ...(fleet.warnings ?? []),
    ...advice.warnings,
    ...describeHarm(report),
    ...(await describeHomeless(fleet, report)),
  );
  // No file of groups causes a faulty request or a pause.
  note(report, overlay ? "notes" : "warnings", ...describeRequestFaults({ ...policy.requests, unreadable: undefined }));
  noteProgress(report, policy, rolloutsIn(previews), overlay ? "notes" : "warnings");
  return { report, previews };
}

/** A new Node has no pods, so nothing is harmed, and the groups that these Nodes are not in are no cause for a warning. */
export async function planOfJoins(fleet: Fleet, options: PlanOptions): Promise<Planned> {
  const { nodes, now, policy } = fleet;
  const previews = await previewFleet({ nodes, policy, now }, undefined, planJoins);
  const report = await reportPreviews(previews);
  for (const [index, entry] of report.nodes.entries()) {
    const { pendingTaints = [] } = previews[index]?.plan ?? {};
    const held = pendingTaints.filter(({ taint }) => splitTaintId(taint).key === JOIN_TAINT);
    entry.warnings.push(...held.map(({ waitsFor }) => `the join does not finish: it waits for ${waitsFor}`));
  }
  await notePolicy(fleet, { report, previews }, options);
  return { report, previews };
}

/** What holds the edits, and what is wrong or doubtful in the groups. */
async function notePolicy(
  fleet: Fleet,
  { report, previews }: Planned,
  { overlay, isBaseline }: PlanOptions,
): Promise<void> {
  const { policy, written, compiled } = fleet;
  const found = [...fleet.found, ...previews.flatMap(({ plan }) => findingsIn(plan))];
  const holders = holdersIn(policy, found).filter(({ group }) => !(isBaseline && overlay?.changes(group)));
  if (holders.length > 0) report.stranded = holders.map(asStranded);
  const memberships = previews.map(({ plan }) => plan.groups);
  note(
    report,
    "warnings",
    ...adviseOn(compiled).map(formatFault),
    ...describeTies(written, memberships),
    ...describeHolds(holders, written, (group) => !!overlay?.changes(group)),
    ...describeDaemonSets(written, await readNamedDaemonSets(fleet), memberships),
  );
  noteInvalidGroups(report, policy);
}

async function describeHomeless(
  { controllers, policy, now, facts, run }: Fleet,
  { stranded = [] }: Report,
): Promise<string[]> {
  const known = facts();
  if (!controllers?.length || !known?.pods) return [];
  const homeless = await run(findHomeless({ policy, now, facts: { ...known, pods: known.pods } }));
  for (const workload of stranded) homeless.delete(describeWorkload(workload));
  return [...homeless].map(
    ([id, why]) =>
      `${id} would fit no Node as the files have it: ${why}. Nothing holds that, so change it or the groups`,
  );
}
