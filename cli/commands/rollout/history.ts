/** `drover rollout history`: a group's revisions, and how each ended. It only reads. */

import type { Command } from "commander";
import type { RolloutState } from "../../../shared/policy/rollout-state.ts";
import { readSnapshot } from "../../../shared/reconcile/context.ts";
import { readHistory } from "../../../shared/reconcile/history.ts";
import { examples, outputOption, withPolicy, writerFor } from "../../options.ts";
import { checkGroup } from "../../selection.ts";
import { type DataFormat, printData, printTable, tell } from "../../terminal.ts";

interface Row {
  number: number;
  revision: string;
  since?: string;
  outcome: "Finished" | "Undone" | "Held" | "Stalled" | "Deserted" | "RollingOut" | "Replaced";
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
    const { policy } = await readSnapshot(runtime);
    const entries = (await readHistory(runtime.kube)).get(group) ?? [];
    if (entries.length === 0) checkGroup(group, policy);
    const live = policy.rollouts?.states.get(group);
    const revisions = entries.map(({ number, revision, state: noted, cause }): Row => {
      const current = revision === live?.revision;
      const state = current && live.since ? live : noted;
      return { number, revision, since: state.since, current, ...outcomeOf(state, current), changeCause: cause };
    });
    if (output !== "table") printData({ group, revisions }, output);
    else if (revisions.length > 0)
      printTable([["REVISION", "SINCE", "OUTCOME", "CHANGE-CAUSE"], ...revisions.map(cellsOf)]);
    if (policy.group(group) && !revisions.some(({ current }) => current))
      tell(`No sweep has noted group ${group} as it is written now`);
  });
}

function outcomeOf(state: RolloutState, isCurrent: boolean): Pick<Row, "outcome" | "detail"> {
  const { revision, finished, undone, halted } = state;
  if (undone) return { outcome: "Undone", detail: undone };
  if (finished === revision) return { outcome: "Finished" };
  if (isCurrent) return { outcome: halted ?? "RollingOut" };
  return { outcome: "Replaced", detail: halted && `it was ${halted.toLowerCase()}` };
}

function cellsOf({ number, since = "<unknown>", outcome, current, detail, changeCause = "<none>" }: Row): string[] {
  return [`${number}${current ? " (current)" : ""}`, since, detail ? `${outcome}: ${detail}` : outcome, changeCause];
}
