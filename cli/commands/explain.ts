/** `drover explain NODE`. */

import type { Command } from "commander";
import { nameOf } from "../../shared/api/node.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { clip, sample } from "../../shared/base/text.ts";
import { type Explanation, explainNode, formatTaint } from "../../shared/engine/index.ts";
import { describeResult } from "../../shared/reconcile/report.ts";
import { readNamed, withFleet } from "../fleet.ts";
import { examples, outputOption } from "../options.ts";
import { diffLine, printDiffLine } from "../report-view.ts";
import { findNamed } from "../selection.ts";
import { type DataFormat, print, printData, printTable } from "../terminal.ts";

export function explainCommand(program: Command): void {
  const command = withFleet(program.command("explain").description("Say why a Node is as it is"))
    .argument("<node>", "the Node's name")
    .addOption(outputOption("text", "json", "yaml"))
    .addHelpText("after", examples("drover explain gpu-1", "drover explain gpu-1 -f policy/ --nodes nodes.json"));
  command.action(async (name: string, { output }: { output: "text" | DataFormat }) => {
    const fleet = await readNamed(command, [name]);
    const named = findNamed([name], fleet.nodes);
    const names = new Set([...named].map(nameOf));
    const preview = (await fleet.preview()).find(({ node }) => names.has(nameOf(node)));
    if (!preview || named.size > 1) throw new DroverError(`${name} matches ${named.size} Nodes; name one`);
    const explanation = {
      ...explainNode(preview.node, fleet.policy, preview.plan, {
        now: fleet.now,
        facts: fleet.offline ? undefined : fleet.context.lookup.facts,
      }),
      warnings: describeResult(preview).warnings,
    };
    if (output === "text") show(explanation);
    else printData(explanation, output);
  });
}

/** With more groups than this that do not match, they share one line. */
const MOST_STRANGERS = 5;

function show({
  name,
  groups,
  conditionalTemplates,
  keys,
  taints,
  cordon,
  rollouts,
  pause,
  changes,
  warnings,
}: Explanation & { warnings: string[] }): void {
  print(`Node ${name}`, "bold");
  if (pause) print(pause, "yellow");
  const strangers = groups.filter(({ isRelevant }) => !isRelevant).map((group) => group.name);
  const isFolded = strangers.length > MOST_STRANGERS;
  section(
    "Groups",
    groups
      .filter(({ isRelevant }) => isRelevant || !isFolded)
      .map(({ name: group, matches, why }) => [group, matches ? why : `no: ${why}`]),
  );
  if (isFolded)
    print(`  ${strangers.length} other groups do not match (${sample(strangers, strangers.length)}); -o yaml says why`);
  if (conditionalTemplates.length > 0)
    section(
      "Conditional templates",
      conditionalTemplates.map(({ group, name: part, applies, why }) => [
        `${group}/${part}`,
        applies ? "applies" : "off",
        why,
      ]),
    );
  if (changes.length > 0) print("Pending changes (the sections below show the Node after them):", "bold");
  for (const change of changes) printDiffLine(diffLine(change));
  section(
    "Owned keys",
    keys.map(({ field, key, value, group, was, note = "" }) => [
      field.slice(0, -1),
      field === "taints" ? formatTaint(key, value) : `${key}=${clip(value, 60)}`,
      `group ${group}`,
      was === undefined ? "was absent" : `was ${JSON.stringify(clip(was, 60))}`,
      note,
    ]),
  );
  section(
    "Taints",
    taints.map(({ taint, why }) => [taint, why]),
  );
  if (rollouts.length > 0) print("Rollouts:", "bold");
  for (const { group, state, why, changes: due } of rollouts) {
    print(`  group ${group}: ${state === "inFlight" ? "in flight" : "waits"}, since ${why}`);
    for (const change of due) printDiffLine(diffLine(change));
  }
  const drain = cordon.drain
    ? [`drain: ${cordon.drain.state} since ${cordon.drain.since} ${cordon.drain.detail ?? ""}`]
    : [];
  section(
    "Cordon",
    [cordon.cordoned ? "cordoned" : "schedulable", ...cordon.lines, ...drain].map((line) => [line]),
  );
  if (warnings.length > 0)
    section(
      "Warnings",
      warnings.map((line) => [line]),
    );
}

function section(title: string, rows: string[][]): void {
  print(`${title}:`, "bold");
  printTable(rows.length > 0 ? rows : [["<none>"]], "  ");
}
