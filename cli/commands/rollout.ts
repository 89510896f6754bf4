/** `drover rollout status`: how far each group's edits have come. It only reads. */

import type { Command } from "commander";
import { nameOf } from "../../shared/api/node.ts";
import { sleep } from "../../shared/base/async.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { compareText } from "../../shared/base/text.ts";
import {
  createRolloutCounter,
  type GroupProgress,
  nodeStatus,
  type RolloutSummary,
} from "../../shared/engine/index.ts";
import { describePause } from "../../shared/policy/pause.ts";
import { type Fleet, readFleet, withFleet } from "../fleet.ts";
import { examples, outputOption, parseDuration, writerFor } from "../options.ts";
import { describeRollout } from "../report-view.ts";
import { checkGroup } from "../selection.ts";
import { complain, type DataFormat, print, printData, printTable, progressBar, tell, warn } from "../terminal.ts";

const MOST_ROWS = 20;
const LEAST_POLL_MS = 1000;

interface GroupRollout extends RolloutSummary {
  /** The Nodes that are not done. */
  nodes: (Omit<GroupProgress, "group"> & { name: string })[];
  /** Why the group cannot be rolled out at all. */
  error?: string;
}

interface StatusFlags {
  wait?: boolean;
  timeout?: number;
  nodes?: string[];
  output: "text" | DataFormat;
}

export function rolloutCommand(program: Command): void {
  const parent = program.command("rollout").description("Follow paced edits");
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
    let fleet = await readFleet(command, runtime);
    let progress = await progressOf(fleet, group);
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
      fleet = await readFleet(command, runtime);
      progress = await progressOf(fleet, group);
      took = Date.now() - started;
    }

    if (output === "text") show(progress);
    else printData({ rollouts: progress, pause: fleet.policy.pause }, output);
    if (fleet.policy.pause) warn(describePause(fleet.policy.pause));
    for (const { error } of progress) if (error) complain(error);
    if (wait && progress.some(isUnderWay)) complain("the time ran out; the rollout goes on");
  });
}

function isUnderWay({ nodes, error }: GroupRollout): boolean {
  return nodes.length > 0 && !error;
}

function sum(progress: readonly GroupRollout[], ...states: GroupProgress["state"][]): number {
  return progress.flatMap((group) => states.map((state) => group[state])).reduce((a, b) => a + b, 0);
}

/** As the Nodes are now: a turn that the next sweep would give has not been given. */
async function progressOf({ preview, policy }: Fleet, only: string | undefined): Promise<GroupRollout[]> {
  const groups = new Map<string, GroupRollout>();
  const entryOf = (group: string): GroupRollout => {
    groups.set(group, groups.get(group) ?? { group, updated: 0, inFlight: 0, waiting: 0, nodes: [] });
    return groups.get(group) as GroupRollout;
  };
  for (const { name } of policy.groups) if (policy.stateOf(name) === "enforced") entryOf(name);
  for (const { name } of policy.invalid)
    entryOf(name).error = `group ${name} is invalid, which freezes its rollout; "drover doctor" names the fault`;
  const counter = createRolloutCounter();
  for (const planned of await preview()) {
    const status = nodeStatus(planned);
    counter.add(planned.plan, status);
    for (const { group, ...progress } of status.groups) {
      if (progress.state === "updated" && !groups.has(group)) continue;
      entryOf(group)[progress.state]++;
      if (progress.state !== "updated") entryOf(group).nodes.push({ name: nameOf(planned.node), ...progress });
    }
  }
  for (const { group, stepsLeft } of counter.unfinished()) entryOf(group).stepsLeft = stepsLeft;
  return [...groups.values()]
    .filter(({ group }) => (only ?? group) === group)
    .sort((a, b) => compareText(a.group, b.group));
}

function describeProgress(progress: GroupRollout): string {
  const stalled = progress.nodes.find(({ isStalled }) => isStalled);
  return describeRollout(progress) + (stalled ? `; stalled at ${stalled.name}, since ${stalled.why}` : "");
}

function show(progress: readonly GroupRollout[]): void {
  if (progress.length === 0) tell("No enforced group found");
  for (const group of progress) {
    print(describeRollout(group), "bold");
    const rows = group.nodes
      .toSorted((a, b) => compareText(a.state, b.state))
      .map(({ name, state, why = "" }) => [name, state === "inFlight" ? "in flight" : state, why]);
    const shown = Math.max(MOST_ROWS, group.inFlight);
    printTable(rows.slice(0, shown), "  ");
    if (rows.length > shown) print(`  and ${rows.length - shown} more that wait; -o json lists them all`);
  }
}
