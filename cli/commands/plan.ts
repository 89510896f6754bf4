/** `drover plan`: what a sweep would change. */

import type { Command } from "commander";
import { JOIN_TAINT, splitTaintId } from "../../shared/api/keys.ts";
import { formatFault } from "../../shared/base/fault.ts";
import { nodeStatus, planJoins } from "../../shared/engine/index.ts";
import { previewNodeSets } from "../../shared/node-sets/preview.ts";
import { adviseOn } from "../../shared/policy/compile/advice.ts";
import { previewHarm } from "../../shared/reconcile/harm.ts";
import { previewFleet, reportPreviews, rolloutsIn } from "../../shared/reconcile/preview.ts";
import { note, noteInvalidGroups, noteProgress, type Report } from "../../shared/reconcile/report.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import { type Fleet, readFleet, withFleet } from "../fleet.ts";
import { examples, outputOption, settingsFor } from "../options.ts";
import { describeHarm, idleGroups } from "../plan-warnings.ts";
import { type ReportFormat, showReport } from "../report-view.ts";
import { beStrict } from "../strict.ts";

interface PlanFlags {
  output: ReportFormat;
  exitCode?: boolean;
  strict?: boolean;
  joining?: boolean;
}

export function planCommand(program: Command): void {
  const command = withFleet(program.command("plan").description("Show what a sweep would change"))
    .addOption(outputOption("diff", "json", "yaml"))
    .option("--exit-code", "exit with 2 if changes are pending")
    .option("--joining", "plan the Nodes as their kubelets' joins, through to the finished shape")
    .option("--strict", "exit with 1 on any warning")
    .addHelpText(
      "after",
      examples(
        "drover plan                                  # the cluster's groups against its Nodes",
        "drover plan -f policy/ --strict              # check an edit before applying it",
        "drover plan -f policy/ --nodes nodes.json    # no cluster needed",
        "drover plan -f policy/ --nodes new.yaml --joining",
      ),
    );
  command.action(async ({ output, exitCode, strict, joining }: PlanFlags) => {
    const { report, previews } = await (joining ? planOfJoins : planOf)(await readFleet(command));
    showReport(report, output, "would change");
    if (strict) beStrict(settingsFor(command).policyFiles);
    if (exitCode && (report.nodeSets || previews.some((preview) => nodeStatus(preview).hasPendingChanges)))
      process.exitCode ||= 2;
  });
}

interface Planned {
  report: Report;
  previews: Preview[];
}

async function planOf({ preview, offline, context, policy, compiled }: Fleet): Promise<Planned> {
  const previews = await preview();
  const report = await reportPreviews(previews, offline ? undefined : context);
  if (!offline) {
    await previewNodeSets(context, policy, report);
    const { harm, failures } = await previewHarm(context, previews, policy);
    for (const entry of report.nodes) entry.harm = harm.get(entry.name);
    note(report, "warnings", ...failures);
  }
  note(
    report,
    "warnings",
    ...adviseOn(compiled).map(formatFault),
    ...idleGroups(policy, previews),
    ...describeHarm(report),
  );
  noteProgress(report, policy, rolloutsIn(previews));
  noteInvalidGroups(report, policy);
  return { report, previews };
}

/** A new Node has no pods, so nothing is harmed, and the groups that these Nodes are not in are no cause for a warning. */
async function planOfJoins({ nodes, now, policy, compiled }: Fleet): Promise<Planned> {
  const previews = await previewFleet({ nodes, policy, now }, undefined, planJoins);
  const report = await reportPreviews(previews);
  for (const [index, entry] of report.nodes.entries()) {
    const { pendingTaints = [] } = previews[index]?.plan ?? {};
    const held = pendingTaints.filter(({ taint }) => splitTaintId(taint).key === JOIN_TAINT);
    entry.warnings.push(...held.map(({ waitsFor }) => `the join does not finish: it waits for ${waitsFor}`));
  }
  note(report, "warnings", ...adviseOn(compiled).map(formatFault));
  noteInvalidGroups(report, policy);
  return { report, previews };
}
