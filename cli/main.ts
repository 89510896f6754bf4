#!/usr/bin/env node
/** The `drover` command. Exit codes: 0 done, 1 failed, 2 changes pending under `--exit-code`. */

import { Command } from "commander";
import { DroverError, messageOf } from "../shared/base/errors.ts";
import { printable } from "../shared/base/text.ts";
import { VERSION } from "../shared/base/version.ts";
import { cordonCommand } from "./commands/cordon.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { drainCommand } from "./commands/drain.ts";
import { explainCommand } from "./commands/explain.ts";
import { hookCommand } from "./commands/hook.ts";
import { importCommand } from "./commands/import.ts";
import { maintenanceCommand } from "./commands/maintenance.ts";
import { manifestsCommand } from "./commands/manifests.ts";
import { nodesCommand } from "./commands/nodes.ts";
import { pauseCommand, resumeCommand } from "./commands/pause.ts";
import { planCommand } from "./commands/plan.ts";
import { reconcileCommand } from "./commands/reconcile.ts";
import { releaseCommand } from "./commands/release.ts";
import { rolloutCommand } from "./commands/rollout.ts";
import { serveCommand } from "./commands/serve.ts";
import { fleetStatusCommand } from "./commands/status.ts";
import { testCommand } from "./commands/test.ts";
import { uncordonCommand } from "./commands/uncordon.ts";
import { usesCommand } from "./commands/uses.ts";
import { validateCommand } from "./commands/validate.ts";
import { whyCommand } from "./commands/why.ts";
import { examples } from "./options.ts";
import { respell } from "./spellings.ts";
import { clearProgress, complain, tell } from "./terminal.ts";

const program = new Command("drover")
  .description("Keeps Kubernetes Nodes in the shape that their groups declare")
  .version(VERSION)
  .option("--kubeconfig <path>", "kubeconfig file to use")
  .option("--context <name>", "kubeconfig context to use")
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: (text, write) => write(text.split("\n").map(printable).join("\n")) })
  .showHelpAfterError("(--help shows the usage, with examples)")
  .addHelpText(
    "after",
    examples("drover plan -f policy/", "drover explain gpu-1", "drover drain --group gpu --dry-run"),
  );

const SECTIONS = {
  "Check a policy:": [validateCommand, testCommand, planCommand],
  "Look:": [fleetStatusCommand, explainCommand, usesCommand, whyCommand, nodesCommand, rolloutCommand, doctorCommand],
  "Stop and go on:": [pauseCommand, resumeCommand],
  "Change Nodes:": [reconcileCommand, cordonCommand, uncordonCommand, drainCommand, maintenanceCommand, releaseCommand],
  "Install and run:": [manifestsCommand, importCommand, serveCommand, hookCommand],
};
for (const [heading, commands] of Object.entries(SECTIONS)) {
  program.commandsGroup(heading);
  for (const register of commands) register(program);
}

// A reader that has seen enough, such as `head`, closes the pipe. That must not stop a command half-way through its
// writes.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

try {
  await program.parseAsync(respell(program, process.argv.slice(2)), { from: "user" });
} catch (error) {
  for (const cause of error instanceof AggregateError ? error.errors : [error]) {
    complain(messageOf(cause));
    const isBug = cause instanceof Error && !(cause instanceof DroverError) && !("syscall" in cause);
    if (isBug) for (const frame of cause.stack?.split("\n").slice(1) ?? []) tell(frame, "dim");
  }
} finally {
  clearProgress();
}
