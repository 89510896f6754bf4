/** `drover rollout status`: how far each group's edits have come. It only reads. */

import type { Command } from "commander";
import { sleep } from "../../../shared/base/async.ts";
import { DroverError } from "../../../shared/base/errors.ts";
import { compareText } from "../../../shared/base/text.ts";
import { describeStranded, type GroupProgress } from "../../../shared/engine/index.ts";
import { describePause } from "../../../shared/policy/pause.ts";
import { readFleet, withFleet } from "../../fleet.ts";
import { examples, outputOption, parseDuration, writerFor } from "../../options.ts";
import { describeRollout } from "../../report-view.ts";
import { describeHalt, type GroupRollout, progressOf } from "../../rollout-progress.ts";
import { checkGroup } from "../../selection.ts";
import { complain, type DataFormat, print, printData, printTable, progressBar, tell, warn } from "../../terminal.ts";

const MAX_ROWS = 20;
const LEAST_POLL_MS = 1000;

interface StatusFlags {
  wait?: boolean;
  timeout?: number;
  nodes?: string[];
  output: "text" | DataFormat;
}

export function statusCommand(parent: Command): void {
  const command = withFleet(
    parent.command("status").description("Show the updated, in-flight and waiting Nodes, and what holds each"),
  )
    .argument("[group]", "one group (default: all)")
    .option("--wait", "follow until every edit has reached every Node")
    .option("--timeout <duration>", "with --wait, fail after this long (default: never)", parseDuration)
    .addOption(outputOption("text", "json", "yaml"))
    .addHelpText("after", examples("drover rollout status", "drover rollout status workers --wait --timeout 2h"));
  command.action(async (group: string | undefined, { wait, timeout, nodes, output }: StatusFlags) => {
    if (wait && nodes)
      throw new DroverError("--wait follows a cluster, and Nodes from a file never change; leave out --nodes");
    const runtime = nodes ? undefined : writerFor(command);
    let fleet = await readFleet(command, { runtime, review: "all" });
    const look = async (): Promise<GroupRollout[]> =>
      (await progressOf(fleet)).filter((entry) => (group ?? entry.group) === entry.group);

    let progress = await look();

    if (group !== undefined && progress.length === 0) checkGroup(group, fleet.policy);

    const bar = progressBar("Rolling out");
    const deadline = Date.now() + (timeout || Infinity);
    for (let told = "", took = 0; wait && progress.some(isUnderWay) && Date.now() < deadline; ) {
      const [updated, total] = [sum(progress, "updated"), sum(progress, "updated", "inFlight", "waiting")];
      const news = progress.filter(isUnderWay).map(describeProgress).join("; ");
      if (news !== told) tell(news);
      told = news;
      bar(updated, total);
      // Each look lists the fleet, so a large one is asked less often.
      await sleep(Math.min(Math.max(LEAST_POLL_MS, 4 * took), deadline - Date.now()));
      const started = Date.now();
      fleet = await readFleet(command, { runtime });
      progress = await look();
      took = Date.now() - started;
    }

    if (output === "text") show(progress);
    else printData({ rollouts: progress, pause: fleet.policy.pause }, output);
    if (fleet.policy.pause) warn(describePause(fleet.policy.pause));
    for (const { error } of progress) if (error) complain(error);
    if (wait && progress.some(isUnderWay)) complain("the time ran out; the rollout goes on");
    for (const { group: name, halt, nodes: left } of wait ? progress : [])
      if (halt && (halt.reason === "Undone" || left.length === 0)) complain(`group ${name}: ${halt.message}`);
  });
}

function isUnderWay({ nodes, error }: GroupRollout): boolean {
  return nodes.length > 0 && !error;
}

function sum(progress: readonly GroupRollout[], ...states: GroupProgress["state"][]): number {
  return progress.flatMap((group) => states.map((state) => group[state])).reduce((a, b) => a + b, 0);
}

function describeProgress(progress: GroupRollout): string {
  const { nodes, halt } = progress;
  const stalled = nodes.find(({ state, isStalled }) => isStalled && state === "inFlight");
  const cause =
    stalled && halt?.reason !== "Undone" ? `stalled at ${stalled.name}, since ${stalled.why}` : halt?.message;
  return describeRollout(progress) + (cause ? `; ${cause}` : "");
}

function show(progress: readonly GroupRollout[]): void {
  if (progress.length === 0) tell("No enforced group found");
  for (const group of progress) {
    print(describeRollout(group), "bold");
    const { halt, failed = [], stranded = [] } = group;
    if (halt) print(`  ${describeHalt(group)}`, "yellow");
    if (stranded.length > 1) for (const workload of stranded) print(`  ${describeStranded(workload)}`);
    const failing = new Set(failed.flatMap(({ name, deleted }) => (deleted ? [] : name)));
    const isInFlight = new Set(group.nodes.flatMap(({ name, state }) => (state === "inFlight" ? name : [])));
    const rows = [
      ...failed.map(({ name, why = "", deleted }) => [
        name,
        deleted ? "failed, deleted" : isInFlight.has(name) ? "in flight, failed" : "failed",
        why,
      ]),
      ...group.nodes
        .filter(({ name }) => !failing.has(name))
        .toSorted((a, b) => compareText(a.state, b.state))
        .map(({ name, state, why = "" }) => [
          name,
          state === "inFlight" ? "in flight" : state,
          why === halt?.message ? "held" : why,
        ]),
    ];
    const shown = Math.max(MAX_ROWS, group.inFlight + failed.length);
    printTable(rows.slice(0, shown), "  ");
    if (rows.length > shown) print(`  and ${rows.length - shown} more that wait; -o json lists them all`);
  }
}
