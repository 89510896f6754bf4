/** `drover rollout history`: a group's revisions, and how each ended. It only reads. */

import type { Command } from "commander";
import { revisionOf, revisionOfShape } from "../../../shared/policy/revision.ts";
import { readSnapshot } from "../../../shared/reconcile/context.ts";
import type { HistoryEntry } from "../../../shared/store/history.ts";
import { readHistory } from "../../../shared/store/history.ts";
import { summaryOf } from "../../../shared/store/summaries.ts";
import { examples, outputOption, withPolicy, writerFor } from "../../options.ts";
import { checkGroup } from "../../selection.ts";
import { type DataFormat, printData, printTable, tell } from "../../terminal.ts";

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

export function historyCommand(parent: Command): void {
  const command = withPolicy(parent.command("history").description("List a group's revisions, and how each ended"))
    .argument("<group>", "the group's name")
    .addOption(outputOption("table", "json", "yaml"))
    .addHelpText("after", examples("drover rollout history workers", "drover rollout history workers -o json"));
  command.action(async (group: string, { output }: { output: "table" | DataFormat }) => {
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
    if (output !== "table") printData({ group, revisions }, output);
    else if (revisions.length > 0)
      printTable([["REVISION", "SINCE", "OUTCOME", "CHANGE-CAUSE"], ...revisions.map(cellsOf)]);
    if (written.group(group) && !revisions.some(({ current }) => current))
      tell(`No sweep has noted group ${group} as it is written now`);
  });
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
