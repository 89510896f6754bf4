/** `drover explain NODE`. */

import type { Command } from "commander";
import { nameOf } from "../../shared/api/node.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { explainNode, haltIn, inspectNode, memberNames } from "../../shared/engine/index.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import { describeResult } from "../../shared/report/report.ts";
import { readNamedDaemonSets } from "../daemon-sets.ts";
import { explanationLines } from "../explanation-view.ts";
import type { Fleet } from "../fleet.ts";
import { readNamed, withFleet } from "../fleet.ts";
import { examples, outputOption } from "../options.ts";
import { findNamed } from "../selection.ts";
import { type DataFormat, printData, printLines } from "../terminal.ts";

export function explainCommand(program: Command): void {
  const command = withFleet(program.command("explain").description("Say why a Node is as it is"))
    .argument("<node>", "the Node's name")
    .addOption(outputOption("text", "json", "yaml"))
    .addHelpText("after", examples("drover explain gpu-1", "drover explain gpu-1 -f policy/ --nodes nodes.json"));
  command.action(async (name: string, { output }: { output: "text" | DataFormat }) => {
    const fleet = await readNamed(command, [name], "unseen");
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
      undone: haltedGroups(preview, fleet),
      warnings: describeResult(preview).warnings,
    };
    if (output === "text") printLines(explanationLines(explanation));
    else printData(explanation, output);
  });
}

/** The Node's groups that are not as they are written, and those whose edit may be what would select it. */
function haltedGroups({ node, plan }: Preview, { policy, written }: Fleet): { group: string; message: string }[] {
  const asWritten = memberNames(inspectNode({ node, policy: written }));
  return [...new Set([...plan.groups, ...asWritten])].flatMap((group) => {
    const found = haltIn(group, policy);
    const halt = plan.waiting.some(({ why }) => why === found?.message) ? undefined : found;
    return halt ? { group, message: halt.message } : [];
  });
}
