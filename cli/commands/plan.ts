/** `drover plan`: what a sweep would change. */

import type { Command } from "commander";
import { JOIN_TAINT, splitTaintId } from "../../shared/api/keys.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { formatFault } from "../../shared/base/fault.ts";
import { nodeStatus, planJoins } from "../../shared/engine/index.ts";
import { previewNodeSets } from "../../shared/node-sets/preview.ts";
import { adviseOn } from "../../shared/policy/compile/advice.ts";
import type { Policy } from "../../shared/policy/policy.ts";
import { describeRequestFaults } from "../../shared/reconcile/requests.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import { podsInCluster, podsInSnapshot, previewHarm } from "../../shared/report/harm.ts";
import { previewFleet, reportPreviews, rolloutsIn } from "../../shared/report/preview.ts";
import {
  findingsIn,
  holdersIn,
  note,
  noteFindings,
  noteGaps,
  noteInvalidGroups,
  noteProgress,
  type Report,
} from "../../shared/report/report.ts";
import { describeDaemonSets, readNamedDaemonSets } from "../daemon-sets.ts";
import { type Fleet, readFleet, withFleet } from "../fleet.ts";
import { adviseOnPools } from "../node-pools.ts";
import { examples, outputOption, runtimeFor, settingsFor } from "../options.ts";
import { describeKeptKeys } from "../plan/kept-keys.ts";
import { formatMarkdown } from "../plan/markdown.ts";
import { createOverlay, isOwnGroup, noteOthers } from "../plan/overlay.ts";
import { describeRequestsIn } from "../plan/requests.ts";
import { noteSnapshotPods } from "../plan/snapshot-pods.ts";
import { describeHarm, describeHolds, idleGroups } from "../plan/warnings.ts";
import { type ReportFormat, showReport, tellFindings } from "../report-view.ts";
import { beStrict } from "../strict.ts";

interface PlanFlags {
  output: ReportFormat | "markdown";
  nodes?: string[];
  prune?: boolean;
  exitCode?: boolean;
  strict?: boolean;
  joining?: boolean;
}

export function planCommand(program: Command): void {
  const command = withFleet(program.command("plan").description("Show what a sweep would change"))
    .addOption(outputOption("diff", "json", "yaml", "markdown"))
    .option("--prune", "take the files for the whole policy, and plan the deletion of the cluster's other groups")
    .option("--exit-code", "exit with 2 if changes are pending")
    .option("--joining", "plan the Nodes as their kubelets' joins, through to the finished shape")
    .option("--strict", "exit with 1 on any warning, such as a stranded workload")
    .addHelpText(
      "after",
      examples(
        "drover plan                                  # the cluster's groups against its Nodes",
        "drover plan -f policy/ --strict              # check an edit before applying it",
        "drover plan -f policy/ --prune -o markdown   # a pull request's comment",
        "drover plan -f policy/ --nodes fleet.json    # no cluster needed",
        "drover plan -f policy/ --nodes new.yaml --joining",
      ),
    );
  command.action(async ({ output, exitCode, strict, joining, nodes, prune = false }: PlanFlags) => {
    const runtime = runtimeFor(command);
    const { policyFiles, deckhouse } = runtime.settings;
    if (prune && policyFiles.length === 0)
      throw new DroverError("--prune compares files with the cluster; name them with -f");
    const overlay =
      policyFiles.length > 0 && !nodes ? createOverlay(runtime.policySource, { prune, deckhouse }) : undefined;
    const fleet = await readFleet(command, {
      runtime: { ...runtime, policySource: overlay?.source ?? runtime.policySource },
      review: "all",
    });
    const { report, previews } = await (joining ? planOfJoins(fleet) : planOf(fleet, overlay?.deployed));
    if (overlay) noteOthers(report, overlay);
    note(report, "notes", ...describeRequestsIn(policyFiles));
    if (output === "markdown") {
      const knowsPods = joining || !fleet.offline || !!fleet.workloads?.pods.length;
      process.stdout.write(formatMarkdown(report, { knowsPods, isOwn: (group) => isOwnGroup(overlay, group) }));
      tellFindings(report);
    } else showReport(report, output, "would change");
    if (strict) beStrict(settingsFor(command).policyFiles);
    if (
      exitCode &&
      (report.nodeSets || report.stranded || previews.some((preview) => nodeStatus(preview).hasPendingChanges))
    )
      process.exitCode ||= 2;
  });
}

interface Planned {
  report: Report;
  previews: Preview[];
}

async function planOf(fleet: Fleet, deployed: Policy | undefined): Promise<Planned> {
  const { preview, offline, context, policy, written, compiled, workloads } = fleet;
  const previews = await preview();
  const report = await reportPreviews(previews, offline ? undefined : context);
  if (!offline) await previewNodeSets(context, policy, report);
  const pods = fleet.facts()?.pods;
  const source = offline ? workloads && pods && podsInSnapshot(workloads, pods) : podsInCluster(context);
  if (source) {
    const { harm, displaced, warnings, notes } = await previewHarm(source, previews);
    for (const entry of report.nodes)
      Object.assign(entry, { harm: harm.get(entry.name), displaced: displaced.get(entry.name) });
    note(report, "warnings", ...warnings);
    note(report, "notes", ...notes);
  }
  if (offline) noteSnapshotPods(report, previews, fleet);
  const holders = holdersIn(policy, [...fleet.found, ...previews.flatMap(({ plan }) => findingsIn(plan))]);
  noteFindings(report, policy, holders);
  noteGaps(report, policy, { pods });
  const advice = await adviseOnPools(fleet);
  note(report, "notes", ...advice.notes);
  note(
    report,
    "warnings",
    ...adviseOn(compiled).map(formatFault),
    ...idleGroups(written, previews),
    ...describeRequestFaults({ ...policy.requests, unreadable: undefined }),
    ...describeKeptKeys(previews, policy, deployed),
    ...describeHolds(holders, written),
    ...(fleet.warnings ?? []),
    ...advice.warnings,
    ...describeHarm(report),
    ...(await warnOfDaemonSets(fleet, previews)),
  );
  noteProgress(report, policy, rolloutsIn(previews));
  noteInvalidGroups(report, policy);
  return { report, previews };
}

/** A new Node has no pods, so nothing is harmed, and the groups that these Nodes are not in are no cause for a warning. */
async function planOfJoins(fleet: Fleet): Promise<Planned> {
  const { nodes, now, policy, written, compiled } = fleet;
  const previews = await previewFleet({ nodes, policy, now }, undefined, planJoins);
  const report = await reportPreviews(previews);
  for (const [index, entry] of report.nodes.entries()) {
    const { pendingTaints = [] } = previews[index]?.plan ?? {};
    const held = pendingTaints.filter(({ taint }) => splitTaintId(taint).key === JOIN_TAINT);
    entry.warnings.push(...held.map(({ waitsFor }) => `the join does not finish: it waits for ${waitsFor}`));
  }
  noteFindings(report, policy, fleet.found);
  note(
    report,
    "warnings",
    ...adviseOn(compiled).map(formatFault),
    ...describeHolds(fleet.found, written),
    ...(await warnOfDaemonSets(fleet, previews)),
  );
  noteInvalidGroups(report, policy);
  return { report, previews };
}

async function warnOfDaemonSets(fleet: Fleet, previews: readonly Preview[]): Promise<string[]> {
  const memberships = previews.map(({ plan }) => plan.groups);
  return describeDaemonSets(fleet.written, await readNamedDaemonSets(fleet), memberships);
}
