/** `drover explain NODE`. */

import type { Command } from "commander";
import { nameOf } from "../../shared/api/node.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { clip, sample } from "../../shared/base/text.ts";
import { type Explanation, explainNode, formatTaint, inspectNode, memberNames } from "../../shared/engine/index.ts";
import type { Policy } from "../../shared/policy/policy.ts";
import { describeResult } from "../../shared/reconcile/report.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import { haltIn } from "../../shared/reconcile/rollouts.ts";
import { readNamedDaemonSets } from "../daemon-sets.ts";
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
        facts: fleet.facts(),
        daemonSets: (await readNamedDaemonSets(fleet)).found,
      }),
      undone: undoneGroups(preview, fleet.policy),
      warnings: describeResult(preview).warnings,
    };
    if (output === "text") show(explanation);
    else printData(explanation, output);
  });
}

/** The Node's groups that are undone, and those whose undone edit may be what would select it. */
function undoneGroups({ node, plan }: Preview, policy: Policy): { group: string; message: string }[] {
  const asWritten = memberNames(inspectNode({ node, policy: policy.asWritten ?? policy }));
  return [...new Set([...plan.groups, ...asWritten])].flatMap((group) => {
    const halt = haltIn(group, policy.rollouts?.states.get(group), undefined);
    return halt ? { group, message: halt.message } : [];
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
  undone,
  warnings,
}: Explanation & { undone: ReturnType<typeof undoneGroups>; warnings: string[] }): void {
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
  if (rollouts.length + undone.length > 0) print("Rollouts:", "bold");
  for (const { group, message } of undone) print(`  group ${group}: ${message}`, "yellow");
  for (const { group, state, why, failure, changes: due } of rollouts) {
    if (state !== "updated") print(`  group ${group}: ${state === "inFlight" ? "in flight" : "waits"}, since ${why}`);
    if (failure)
      print(
        `  group ${group}: the Node has failed under this revision${failure === why ? "" : `, since ${failure}`}. Mend that, revert the edit, or run "drover rollout undo ${group}" or "drover rollout continue ${group}"`,
        "yellow",
      );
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
