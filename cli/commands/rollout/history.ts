/** `drover rollout history`: a group's revisions, and how each ended. It only reads. */

import type { Command } from "commander";
import { DroverError } from "../../../shared/base/errors.ts";
import { quote } from "../../../shared/base/text.ts";
import { priorOf } from "../../../shared/engine/index.ts";
import type { KubeClient } from "../../../shared/kube/client.ts";
import { revisionName } from "../../../shared/kube/revisions.ts";
import { revisionOf, revisionOfShape } from "../../../shared/policy/revision.ts";
import type { NodeGroupSpec } from "../../../shared/policy/schema/node-group.ts";
import { readSnapshot } from "../../../shared/reconcile/context.ts";
import type { HistoryEntry } from "../../../shared/store/history.ts";
import { readHistory } from "../../../shared/store/history.ts";
import { readSpec } from "../../../shared/store/shapes.ts";
import { summaryOf } from "../../../shared/store/summaries.ts";
import { examples, outputOption, withPolicy, writerFor } from "../../options.ts";
import { checkGroup } from "../../selection.ts";
import { diffShapes, type FieldChange, printShapeDiff } from "../../shape-diff.ts";
import { type DataFormat, print, printData, printTable, tell } from "../../terminal.ts";

interface Row {
  number: number;
  revision: string;
  since?: string;
  outcome: "Finished" | "Undone" | "Held" | "Stalled" | "RollingOut" | "Replaced";
  /** The group is written so now. */
  current: boolean;
  detail?: string;
  changeCause?: string;
}

const HEADER = ["REVISION", "SINCE", "OUTCOME", "CHANGE-CAUSE"];

export function historyCommand(parent: Command): void {
  const command = withPolicy(parent.command("history").description("List a group's revisions, and how each ended"))
    .argument("<group>", "the group's name")
    .option("--revision <number>", "show what this revision changed; its digest will do too")
    .addOption(outputOption("table", "json", "yaml"))
    .addHelpText("after", examples("drover rollout history workers", "drover rollout history workers --revision 3"));
  command.action(
    async (group: string, { output, revision: wanted }: { output: "table" | DataFormat; revision?: string }) => {
      const runtime = writerFor(command);
      const { policy, written } = await readSnapshot(runtime);
      const entries = (await readHistory(runtime.kube)).get(group) ?? [];
      if (entries.length === 0) checkGroup(group, written);
      const live = policy.rollouts?.states.get(group);
      const summary = live && summaryOf(live);
      const revisions = entries.map((entry): Row => {
        const { number, revision, cause } = entry;
        const current = revision === revisionOf(written.group(group));
        const known = current && summary?.revision === revision ? { summary, copy: live } : entry;
        const since = known.summary.since ?? known.copy?.hold?.at;
        return { number, revision, since, current, ...outcomeOf(known, current), changeCause: cause };
      });
      if (wanted !== undefined) {
        const at = entries.findIndex(({ number, revision }) => wanted === String(number) || wanted === revision);
        const row = revisions[at];
        if (!row)
          throw new DroverError(
            `group ${group} has no revision ${quote(wanted)}; its history keeps ${revisions.map(({ number }) => number).join(", ") || "none"}`,
          );
        const { against, changes } = await changesOf(runtime.kube, entries, at);
        if (output !== "table") return printData({ group, ...row, against, changes }, output);
        printTable([HEADER, cellsOf(row)]);
        print();
        const title = against ? `Since revision ${against}:` : "No earlier revision is kept, so this is all of it:";
        return printShapeDiff(title, changes);
      }
      if (output !== "table") printData({ group, revisions }, output);
      else if (revisions.length > 0) printTable([HEADER, ...revisions.map(cellsOf)]);
      if (written.group(group) && !revisions.some(({ current }) => current))
        tell(`No sweep has noted group ${group} as it is written now`);
    },
  );
}

/** A revision that is written again gets a new number, so the one before this may now stand later in the history. */
async function changesOf(
  kube: KubeClient,
  entries: readonly HistoryEntry[],
  at: number,
): Promise<{ against?: number; changes: FieldChange[] }> {
  const entry = entries[at] as HistoryEntry;
  const { copy } = entry;
  const replaced = copy && revisionOfShape(copy.hold ? (copy.accepted ?? "") : priorOf(copy));
  const earlier =
    entries.find(({ number }) => number === entry.number - 1) ??
    entries.find((other) => other !== entry && other.revision === replaced) ??
    entries[at - 1];
  async function specOf({ group, revision, number }: HistoryEntry): Promise<NodeGroupSpec> {
    const name = revisionName(group, revision);
    const spec = await readSpec(kube, group, name);
    if (!spec)
      throw new DroverError(`revision ${number} cannot be shown, since the ControllerRevision ${name} is damaged`);
    // An edit of the startup taints alone makes no revision, so those that are stored may be out of date.
    return { ...spec, startupTaints: undefined };
  }
  return { against: earlier?.number, changes: diffShapes(earlier && (await specOf(earlier)), await specOf(entry)) };
}

function outcomeOf(
  { summary, copy }: Pick<HistoryEntry, "summary" | "copy">,
  isCurrent: boolean,
): Pick<Row, "outcome" | "detail"> {
  const { revision, finished } = summary;
  const isHeld = !!copy?.hold && revisionOfShape(copy.hold.edit) === revision;
  const undone = isHeld ? undefined : summary.undone;
  const halted = isHeld ? "Held" : summary.halted === "Deserted" ? "Stalled" : summary.halted;
  if (undone) return { outcome: "Undone", detail: undone };
  if (finished === revision && !isHeld) return { outcome: "Finished" };
  if (isCurrent) return { outcome: halted ?? "RollingOut" };
  return { outcome: "Replaced", detail: halted && `it was ${halted.toLowerCase()}` };
}

function cellsOf({ number, since = "<unknown>", outcome, current, detail, changeCause = "<none>" }: Row): string[] {
  return [`${number}${current ? " (current)" : ""}`, since, detail ? `${outcome}: ${detail}` : outcome, changeCause];
}
