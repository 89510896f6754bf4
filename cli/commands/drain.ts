/**
 * `drover drain`: one Node after another, within the budget. If the command stops, sweeps finish a drain that it
 * began.
 */
import type { Command } from "commander";
import { type Node, nameOf } from "../../shared/api/node.ts";
import { messageOf } from "../../shared/base/errors.ts";
import { type DrainAllowance, hasTimedOut, homesAmong, type Intent, type Site } from "../../shared/engine/index.ts";
import { listNodes } from "../../shared/kube/nodes.ts";
import { whoAmI } from "../../shared/kube/permissions.ts";
import type { ReconcileContext } from "../../shared/reconcile/context.ts";
import { findHomeless, readPodsOn } from "../../shared/reconcile/drain/pods.ts";
import { type FollowOptions, follow } from "../../shared/reconcile/reconcile.ts";
import { isDraining, type NodeResult, resultFor } from "../../shared/reconcile/result.ts";
import { rereadAll } from "../../shared/reconcile/update.ts";
import { reportPreviews } from "../../shared/report/preview.ts";
import { reportOn } from "../../shared/report/report.ts";
import { checkAsked, failed, type ManualFlags, manualCommand, parseNote } from "../manual.ts";
import { examples, parseDuration } from "../options.ts";
import { showReport } from "../report-view.ts";
import { selectForWrite } from "../selection.ts";
import { print, printData, progressBar, tell, warn } from "../terminal.ts";

/** How long pods that were deleted after a time-out get to stop. */
const AFTER_DELETION_MS = 120_000;

interface DrainFlags extends ManualFlags {
  reason?: string;
  force?: boolean;
  deleteEmptydirData?: boolean;
  wait?: number;
  timeout?: number;
}

interface Job {
  context: ReconcileContext;
  intent: Intent;
  flags: DrainFlags;
  /** The other Nodes that could take a pod. */
  homes: readonly Site[];
  progress(detail: string): void;
}

export function drainCommand(program: Command): void {
  const command = manualCommand(program, "drain", "Cordon and drain Nodes in turn, within their groups' budgets")
    .option("--reason <text>", "why, for whoever looks next", parseNote)
    .option("--force", "also evict pods that no controller would make again")
    .option("--delete-emptydir-data", "also evict pods that have an emptyDir volume")
    .option("--ignore-daemonsets", "has no effect: DaemonSet pods are always left")
    .option(
      "--wait <duration>",
      "how long each Node may wait for room in a budget (default: not at all)",
      parseDuration,
    )
    .option("--timeout <duration>", "how long to follow each drain (default: the group's drain.timeout)", parseDuration)
    .addHelpText(
      "after",
      examples("drover drain gpu-1 --dry-run", 'drover drain --group gpu --wait 1h --reason "kernel update"'),
    );

  command.action(async (_: string[], flags: DrainFlags) => {
    const { fleet, chosen } = await selectForWrite(command);
    const allow: DrainAllowance[] = [];
    if (flags.deleteEmptydirData) allow.push("deleteEmptyDirData");
    if (flags.force) allow.push("force");
    const user = flags.dryRun ? undefined : await whoAmI(fleet.context.kube);
    const intent: Intent = { type: "drain", note: flags.reason, allow, user };
    // A drained Node stays cordoned, so none of the chosen ones takes another's pods for long.
    const names = new Set(chosen.map(nameOf));
    const homes = homesAmong((await listNodes(fleet.context.kube)).filter((node) => !names.has(nameOf(node))));
    if (flags.dryRun) {
      const report = await reportPreviews(await fleet.preview({ intent, nodes: chosen }), fleet.context, homes);
      return showReport(report, flags.output === "text" ? "diff" : flags.output, "would change");
    }
    const bar = progressBar("Draining");
    const results: NodeResult[] = [];
    for (const node of chosen) {
      const progress = (detail: string): void => bar(results.length, chosen.length, `${nameOf(node)}: ${detail}`);
      results.push(await drain(node, { context: fleet.context, intent, flags, homes, progress }));
    }
    if (flags.output !== "text") printData(reportOn(results), flags.output);
  });
}

/** One Node's failure stops neither the next Node nor the report. */
async function drain(node: Node, job: Job): Promise<NodeResult> {
  const label = `node/${nameOf(node)}`;
  const cordoned = checkAsked(await cordonWithinBudget(resultFor(node), job));
  if (cordoned.error) return cordoned;
  const refusal = refusalIn(cordoned);
  const isPaused = cordoned.plan?.waiting.some(({ gate }) => gate === "pause");
  const remedy = isPaused ? 'run "drover resume"' : "uncordon one, raise maxUnavailable";
  if (refusal) return failed(cordoned, `is not drained: ${refusal}; ${remedy}, or pass --wait`);
  tell(`${label} cordoned`);
  await warnOfHomeless(cordoned, job);
  const drained = await followDrain(cordoned, job);
  const problem = whyNotDrained(drained);
  if (problem) return failed(drained, `is not drained: ${problem}`);
  const remark = drained.plan?.drain?.progress.detail;
  if (remark) warn(`${label}: ${remark}`);
  if (job.flags.output === "text") print(`${label} drained`);
  return drained;
}

/** The pods that cannot be read are the drain's to tell of. */
async function warnOfHomeless({ node, plan }: NodeResult, { context, homes }: Job): Promise<void> {
  const found = plan?.drain && (await readPodsOn(context, node, plan.drain).catch(() => undefined));
  for (const warning of await findHomeless(context, found?.pods ?? [], homes)) warn(`node/${nameOf(node)}: ${warning}`);
}

function refusalIn({ plan }: NodeResult): string | undefined {
  return plan?.waiting.find(({ cordon }) => cordon?.source === "manual")?.why;
}

async function cordonWithinBudget(listed: NodeResult, { context, intent, flags, progress }: Job): Promise<NodeResult> {
  const [fresh = listed] = await rereadAll(context, [listed], { sameMachine: true });
  return followOne(context, fresh, {
    intent,
    evict: false,
    until: context.clock.now() + (flags.wait ?? 0),
    goOn(result) {
      const refusal = refusalIn(result);
      if (refusal) progress(`waiting, since ${refusal}`);
      return refusal !== undefined;
    },
  });
}

function followDrain(cordoned: NodeResult, { context, flags, progress }: Job): Promise<NodeResult> {
  let told = "";
  return followOne(context, cordoned, {
    until: context.clock.now() + (flags.timeout || Infinity),
    goOn(result) {
      const order = result.plan?.drain;
      if (!order || !isDraining(result)) return false;
      const { state, detail = "" } = order.progress;
      if (detail !== told) tell(`node/${nameOf(result.node)} ${state}: ${detail}`);
      told = detail;
      progress(detail);
      const grace = order.options.onTimeout === "Delete" ? AFTER_DELETION_MS : 0;
      const isLate =
        !flags.timeout && state === "TimedOut" && hasTimedOut(order, new Date(context.clock.now() - grace));
      return !isLate && !needsAllowance(result);
    },
  });
}

async function followOne(context: ReconcileContext, start: NodeResult, options: FollowOptions): Promise<NodeResult> {
  try {
    return (await follow(context, [start], options))[0] ?? start;
  } catch (error) {
    return { ...start, error: messageOf(error) };
  }
}

function needsAllowance({ plan, pods }: NodeResult): boolean {
  return plan?.drain?.progress.state === "Blocked" && !!pods?.some(({ needs }) => needs);
}

function whyNotDrained(result: NodeResult): string | undefined {
  const { plan, error } = result;
  if (error || !plan) return error ?? "it was deleted meanwhile";
  if (!plan.drain)
    return plan.skipped ?? plan.waiting.find(({ gate }) => gate === "pause")?.why ?? "someone uncordoned it";
  const { state, detail } = plan.drain.progress;
  if (state === "Drained") return undefined;
  if (needsAllowance(result)) return `${detail}; pass --force or --delete-emptydir-data`;
  return `timed out: ${detail}; it stays cordoned, and sweeps go on draining it`;
}
