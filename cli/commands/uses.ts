/** `drover uses KEY[=VALUE]`: who sets a label or a taint, and who depends on it. It only reads. */

import type { Command } from "commander";
import { InvalidArgumentError } from "commander";
import { isLabelKey } from "../../shared/api/syntax.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { createDependents, findUses } from "../../shared/engine/index.ts";
import { readFleet, withFleet } from "../fleet.ts";
import { examples, outputOption } from "../options.ts";
import { describeLacking } from "../snapshot-kinds.ts";
import { type DataFormat, printData, printLines } from "../terminal.ts";
import { type Key, settersOf } from "../uses/setters.ts";
import { type UsesReport, usesLines } from "../uses/view.ts";

export function usesCommand(program: Command): void {
  const command = withFleet(
    program.command("uses").description("Show who sets a label or taint, and who depends on it"),
  )
    .argument("<key[=value]>", "a label's or a taint's key, and perhaps one value", parseKey)
    .addOption(outputOption("text", "json", "yaml"))
    .addHelpText(
      "after",
      examples("drover uses tier", "drover uses tier=front -o json", "drover uses tier --nodes fleet.json"),
    );
  command.action(async (asked: Key, { output }: { output: "text" | DataFormat }) => {
    const fleet = await readFleet(command, { review: "none" });
    const { pods } = (await fleet.learn({ kind: "dependents" }, { kind: "selectors" })) ?? {};
    if (pods?.unreadable) throw new DroverError(`the dependents cannot be read: ${pods.unreadable}`);
    const { dependents = createDependents(), selectors = { dependents: [], unknown: [] } } = pods ?? {};
    const setters = settersOf(asked, fleet);
    const isTaint = setters.setBy.some(({ as }) => as === "taint");
    const uses = findUses({ ...asked, nodes: fleet.nodes, dependents, selectors, isTaint });
    const warnings = [
      selectors.unreadable ?? [],
      fleet.offline && !fleet.workloads ? "--nodes holds nothing but Nodes" : [],
      uses.unread.map((what) => `Drover cannot read ${what}, which names it`),
    ].flat();
    const notes = fleet.offline ? describeLacking(fleet.workloads) : [];
    const report: UsesReport = { ...asked, ...setters, dependents: uses.dependents, warnings, notes };
    if (output === "text") printLines(usesLines(report));
    else printData(report, output);
  });
}

/** A taint may be typed as kubectl prints it, with its effect. */
function parseKey(text: string): Key {
  const [, key = "", value] = /^([^=]*?)(?:=(.*?))?(?::(?:NoSchedule|PreferNoSchedule|NoExecute))?$/s.exec(text) ?? [];
  if (isLabelKey(key)) return { key, value };
  throw new InvalidArgumentError("Write a label's or a taint's key, such as tier or example.com/tier=front.");
}
