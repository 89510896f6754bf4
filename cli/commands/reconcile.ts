/** `drover reconcile`: one sweep, or the named Nodes. */

import type { Command } from "commander";
import { reviewing } from "../../shared/handlers/reviewing.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { previewNodeSets } from "../../shared/node-sets/preview.ts";
import { reconcileNodes } from "../../shared/reconcile/reconcile.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import { resultFor } from "../../shared/reconcile/result.ts";
import { rolloutsIn } from "../../shared/report/preview.ts";
import {
  emptyReport,
  note,
  noteInvalidGroups,
  noteProgress,
  type Report,
  reportOn,
} from "../../shared/report/report.ts";
import { readNamed } from "../fleet.ts";
import { examples, outputOption, parseDuration, withPolicy, writerFor } from "../options.ts";
import { type ReportFormat, showReport } from "../report-view.ts";
import { findNamed } from "../selection.ts";
import { progressBar } from "../terminal.ts";

interface ReconcileFlags {
  output: ReportFormat;
  dryRun?: boolean;
  timeout?: number;
}

export function reconcileCommand(program: Command): void {
  const command = withPolicy(
    program.command("reconcile").description("Sweep the cluster once, or reconcile the named Nodes"),
  )
    .argument("[node...]", "names or globs (default: every Node)")
    .option("--dry-run", "write nothing")
    .option(
      "--timeout <duration>",
      "stop a sweep after this long; the next one with a time-out carries on",
      parseDuration,
    )
    .addOption(outputOption("diff", "json", "yaml"))
    .addHelpText("after", examples("drover reconcile", "drover reconcile gpu-1 gpu-2 -f policy/ --dry-run"));
  command.action(async (names: string[], { output, dryRun, timeout }: ReconcileFlags) => {
    const report =
      names.length === 0 && !dryRun
        ? await sweep(
            { ...writerFor(command), stop: stopOnSignal() },
            {
              deadline: Date.now() + (timeout || Infinity),
              onProgress: progressBar("Reconciling"),
            },
          )
        : await reconcileSome(command, names, dryRun);
    showReport(report, output, dryRun ? "would change" : "changed");
  });
}

/** The first signal lets the sweep save its place. A second one ends the process. */
function stopOnSignal(): AbortSignal {
  const stop = new AbortController();
  for (const [signal, code] of [
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ] as const) {
    process.once(signal, () => {
      process.exitCode = code;
      stop.abort();
    });
  }
  return stop.signal;
}

async function reconcileSome(command: Command, names: string[], dryRun: boolean | undefined): Promise<Report> {
  const reviewed = emptyReport();
  const fleet = await readNamed(command, names, dryRun ? "unseen" : undefined);
  const nodes = names.length > 0 ? [...findNamed(names, fleet.nodes)] : fleet.nodes;
  const results = dryRun
    ? await fleet.preview({ nodes })
    : await reconcileNodes(reviewing(fleet.context, reviewed), nodes.map(resultFor));
  const report = reportOn(results);
  note(report, "warnings", ...(reviewed.warnings ?? []));
  if (names.length === 0) await previewNodeSets(fleet.context, fleet.policy, report);
  noteProgress(report, fleet.policy, names.length === 0 ? rolloutsIn(results as Preview[]) : []);
  noteInvalidGroups(report, fleet.policy);
  return report;
}
