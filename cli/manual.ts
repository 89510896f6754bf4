/** What `cordon`, `uncordon` and `drain` share. */
import { type Command, InvalidArgumentError } from "commander";
import { nameOf } from "../shared/api/node.ts";
import type { Intent, NodePlan } from "../shared/engine/index.ts";
import { whoAmI } from "../shared/kube/permissions.ts";
import { reconcileNodes } from "../shared/reconcile/reconcile.ts";
import { type NodeResult, resultFor } from "../shared/reconcile/result.ts";
import { reportOn } from "../shared/report/report.ts";
import { outputOption, withPolicy } from "./options.ts";
import { selectForWrite, withSelection } from "./selection.ts";
import { complain, type DataFormat, print, printData, progressBar } from "./terminal.ts";

const MAX_NOTE_LENGTH = 256;

export interface ManualFlags {
  dryRun?: boolean;
  output: "text" | DataFormat;
}

export function manualCommand(program: Command, name: string, description: string): Command {
  return withPolicy(withSelection(program.command(name).description(description)))
    .option("--dry-run", "write nothing")
    .option("-y, --yes", "do not ask on a terminal")
    .addOption(outputOption("text", "json", "yaml"));
}

export function parseNote(text: string): string {
  if (text.length > MAX_NOTE_LENGTH) throw new InvalidArgumentError(`Keep it to ${MAX_NOTE_LENGTH} characters.`);
  return text;
}

/** Carries the intent out on the selected Nodes, and prints a line for each as kubectl does. */
export async function applyToSelection(
  command: Command,
  asked: Intent,
  describe: (plan: NodePlan) => string,
): Promise<NodeResult[]> {
  const { dryRun, output } = command.opts<ManualFlags>();
  const { fleet, chosen } = await selectForWrite(command);
  const intent = asked.type === "cordon" && !dryRun ? { ...asked, user: await whoAmI(fleet.context.kube) } : asked;
  const onProgress = progressBar(command.name());
  const results = dryRun
    ? await fleet.preview({ intent, nodes: chosen })
    : await reconcileNodes(fleet.context, chosen.map(resultFor), { intent, evict: false, onProgress });
  const outcomes = results.map(checkAsked);
  for (const { node, plan, error } of outcomes) {
    if (!error && plan && output === "text")
      print(`node/${nameOf(node)} ${describe(plan)}${dryRun ? " (dry run)" : ""}`);
  }
  if (output !== "text") printData(reportOn(outcomes), output);
  return outcomes;
}

/** A person asked for this Node, so one that is gone or left alone has failed, although a sweep would pass it over. */
export function checkAsked(result: NodeResult): NodeResult {
  const { plan, error, gone } = result;
  const problem = error ?? (gone ? "was deleted meanwhile" : plan?.skipped && `is left alone: ${plan.skipped}`);
  return problem ? failed(result, problem) : result;
}

/** Says what went wrong, and gives the result as the report is to show it: under `nodes`, with its `error`. */
export function failed(result: NodeResult, problem: string): NodeResult {
  complain(`node/${nameOf(result.node)} ${problem}`);
  return { ...result, error: problem, gone: false };
}
