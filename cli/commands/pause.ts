/** `drover pause` and `drover resume`: one switch for all voluntary change in a cluster. */

import type { Command } from "commander";
import { readClusterClock } from "../../shared/kube/cluster-clock.ts";
import { hasNamespace } from "../../shared/kube/config-map.ts";
import { whoAmI } from "../../shared/kube/permissions.ts";
import { describePause } from "../../shared/policy/pause.ts";
import { openLedger } from "../../shared/store/ledger.ts";
import { endPause, startPause } from "../../shared/store/pause.ts";
import { parseNote } from "../manual.ts";
import { contextFor, endOfSpan, examples, parseSpan } from "../options.ts";
import { print, warn } from "../terminal.ts";

export function pauseCommand(program: Command): void {
  const command = program
    .command("pause")
    .description("Stop edits, voluntary cordons and evictions, in the whole cluster")
    .option("--reason <text>", "why, for whoever looks next", parseNote)
    .option("--for <duration>", "resume by itself after this long", parseSpan)
    .addHelpText("after", examples('drover pause --reason "incident 4711"', "drover pause --for 2h"));
  command.action(async ({ reason, for: span }: { reason?: string; for?: number }) => {
    const context = contextFor(command);
    // With policy from files nothing need be installed, and this makes the namespace as a first cordon would.
    if (!(await hasNamespace(context.kube).catch(() => true))) await openLedger(context);
    const clock = await readClusterClock(context.kube);
    const until = span ? endOfSpan(span, clock) : undefined;
    const pause = await startPause({ ...context, clock }, { reason, until, user: await whoAmI(context.kube) });
    print(describePause(pause));
    if (pause.until !== until) warn("an earlier pause lasts longer, and stays as it is");
  });
}

export function resumeCommand(program: Command): void {
  const command = program
    .command("resume")
    .description("End a pause")
    .addHelpText("after", examples("drover plan && drover resume"));
  command.action(async () => {
    const { kube } = contextFor(command);
    const ended = await endPause({ kube, clock: await readClusterClock(kube) });
    print(ended ? `resumed; ${describePause(ended).replace(" is ", " was ")}` : "Drover was not paused");
  });
}
