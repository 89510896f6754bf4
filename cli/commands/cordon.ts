/** `drover cordon`: a cordon with a reason on record, which no rule's end lifts. */

import type { Command } from "commander";
import { BY_HAND } from "../../shared/engine/index.ts";
import { readClusterClock } from "../../shared/kube/cluster-clock.ts";
import { applyToSelection, manualCommand, parseNote } from "../manual.ts";
import { contextFor, endOfSpan, examples, parseSpan } from "../options.ts";

export function cordonCommand(program: Command): void {
  const command = manualCommand(program, "cordon", "Cordon Nodes, with a reason that outlasts any rule's")
    .option("--reason <text>", "why, for whoever looks next", parseNote)
    .option("--for <duration>", "let the first sweep after this long lift it", parseSpan)
    .addHelpText(
      "after",
      examples(
        'drover cordon gpu-1 --reason "bad fan" --for 4h',
        "drover cordon --exclude-role control-plane --dry-run",
      ),
    );
  command.action(async (_: string[], { reason: note, for: span }: { reason?: string; for?: number }) => {
    const until = span ? endOfSpan(span, await readClusterClock(contextFor(command).kube)) : undefined;
    await applyToSelection(command, { type: "cordon", note, until }, ({ record }) => {
      const foreign = record.cordon?.owned ? "" : "; someone else had cordoned it, so Drover will not uncordon it";
      const ends = record.cordon?.reasons.find(({ source, name }) => source === "manual" && name === BY_HAND)?.until;
      const outlasts = ends === until ? "" : '; an earlier "drover cordon" lasts longer, and stays as it is';
      return `cordoned${ends ? ` until ${ends}` : ""}${outlasts}${foreign}`;
    });
  });
}
