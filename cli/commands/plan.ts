/** `drover plan`: what a sweep would change. */

import type { Command } from "commander";
import { DroverError } from "../../shared/base/errors.ts";
import { nodeStatus } from "../../shared/engine/index.ts";
import type { HostRuntime } from "../../shared/hosts/runtime.ts";
import { ignoreStatus } from "../../shared/kube/api-error.ts";
import { type CompiledGroup, compileGroups } from "../../shared/policy/compile/groups.ts";
import { createContext, type ReconcileContext } from "../../shared/reconcile/context.ts";
import { clusterPolicy, evenIfUninstalled, type PolicySnapshot } from "../../shared/reconcile/policy-source.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import { note } from "../../shared/report/report.ts";
import { type Fleet, type FoundNodes, fleetIn, readNodes, resourcesAmong, withFleet } from "../fleet.ts";
import { examples, outputOption, runtimeFor } from "../options.ts";
import { type Told, tellApart } from "../plan/caused.ts";
import { readPlanFiles } from "../plan/files.ts";
import { formatMarkdown } from "../plan/markdown.ts";
import { overlayOf } from "../plan/overlay.ts";
import { planOf, planOfJoins } from "../plan/planned.ts";
import { type ReportFormat, showReport, tellFindings } from "../report-view.ts";
import { beStrict } from "../strict.ts";

interface PlanFlags {
  output: ReportFormat | "markdown";
  prune?: boolean;
  exitCode?: boolean;
  strict?: boolean;
  joining?: boolean;
}

export function planCommand(program: Command): void {
  const command = withFleet(program.command("plan").description("Show what a sweep would change"))
    .addOption(outputOption("diff", "json", "yaml", "markdown"))
    .option("--prune", "take the files for the whole policy, and plan the deletion of the cluster's other groups")
    .option("--exit-code", "exit with 2 if changes are pending")
    .option("--joining", "plan the Nodes as their kubelets' joins, through to the finished shape")
    .option("--strict", "exit with 1 on any warning that the files cause, such as a stranded workload")
    .addHelpText(
      "after",
      examples(
        "drover plan                                  # the cluster's groups against its Nodes",
        "drover plan -f policy/ --strict              # check an edit before applying it",
        "drover plan -f policy/ --prune -o markdown   # a pull request's comment",
        "drover plan -f policy/ --nodes fleet.json    # no cluster needed",
        "drover plan -f policy/ --nodes new.yaml --joining",
      ),
    );
  command.action(async ({ output, exitCode, strict, joining, prune = false }: PlanFlags) => {
    const runtime = runtimeFor(command);
    const { policyFiles } = runtime.settings;
    if (prune && policyFiles.length === 0)
      throw new DroverError("--prune compares files with the cluster; name them with -f");
    const { fleet, caused, whole, previews, showsAll } = await planFleetOf(command, runtime, { prune, joining });
    if (output === "markdown") {
      const knowsPods = joining || !fleet.offline || !!fleet.workloads?.pods.length;
      process.stdout.write(formatMarkdown(caused, { knowsPods }));
      tellFindings(caused);
    } else showReport(output === "diff" && !showsAll ? caused : whole, output, "would change");
    if (strict) beStrict(policyFiles);
    if (
      exitCode &&
      (whole.nodeSets || whole.stranded || previews.some((preview) => nodeStatus(preview).hasPendingChanges))
    )
      process.exitCode ||= 2;
  });
}

interface Outcome extends Told {
  fleet: Fleet;
  previews: Preview[];
  /** The diff has every change, whoever causes it. */
  showsAll?: boolean;
}

async function planFleetOf(
  command: Command,
  runtime: HostRuntime,
  { prune, joining }: { prune: boolean; joining?: boolean },
): Promise<Outcome> {
  const { policyFiles, deckhouse } = runtime.settings;
  const files = policyFiles.length > 0 ? readPlanFiles(policyFiles) : undefined;
  const { context, ...found } = await readNodes(command, { runtime });
  const deployed = files && (await readDeployed(context, found, deckhouse));
  const overlay = files && overlayOf(files.compiled, deployed, { prune });
  const under = (snapshot: PolicySnapshot | undefined, base = context): ReconcileContext =>
    snapshot ? { ...base, policySource: async () => snapshot } : base;
  const deleted = overlay?.deployed?.groups.filter(({ name }) => overlay.after.policy.stateOf(name) === "deleted");
  const fleet = await fleetIn(under(overlay?.after), {
    ...found,
    review: "all",
    controllers: files?.controllers,
    deleted,
  });
  const plan = joining ? planOfJoins : planOf;
  const planned = await plan(fleet, { overlay });
  const { report, previews } = planned;
  note(report, "notes", ...(overlay?.notes ?? []), ...(files?.notes ?? []));
  note(report, "warnings", ...(files?.warnings ?? []));
  if (files && !deployed && !found.offline)
    note(
      report,
      "notes",
      "you may not list the cluster's NodeGroups, so this plan takes the files for the whole policy",
    );
  if (!overlay?.before) return { fleet, previews, caused: report, whole: report };

  // The two plans share what has been read, unless they differ in the workloads.
  const base = files?.controllers.length ? createContext(runtime) : context;
  const without = await fleetIn(under(overlay.before(fleet.policy), base), { ...found, now: fleet.now, review: "all" });
  const { caused, whole } = tellApart(planned, await plan(without, { overlay, isBaseline: true }), overlay);
  // A join is asked about for its whole shape. Where Drover itself reads files, this is the only way to see what a sweep would do.
  return { fleet, previews, caused: joining ? whole : caused, whole, showsAll: deployed?.length === 0 };
}

/** It is `undefined` if the snapshot has no groups, or the cluster's may not be read. */
async function readDeployed(
  { kube }: ReconcileContext,
  { offline, workloads }: Pick<FoundNodes, "offline" | "workloads">,
  deckhouse: boolean,
): Promise<readonly CompiledGroup[] | undefined> {
  if (!offline) return (await ignoreStatus([403], evenIfUninstalled(clusterPolicy({ deckhouse }))(kube)))?.compiled;
  const groups = resourcesAmong(workloads?.objects ?? [], "NodeGroup");
  return groups.length > 0 ? compileGroups(groups) : undefined;
}
