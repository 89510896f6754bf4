/** `drover release`: puts Nodes back as they were found. */

import type { Command } from "commander";
import { STATE_ANNOTATION } from "../../shared/api/keys.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { plural, sample } from "../../shared/base/text.ts";
import { describeStranded, groupsIn, type Intent, inspectNode, releases } from "../../shared/engine/index.ts";
import type { Policy } from "../../shared/policy/policy.ts";
import { runPodCheck } from "../../shared/reconcile/facts/run-pod-check.ts";
import { evenIfUninstalled } from "../../shared/reconcile/policy-source.ts";
import { reconcileNodes } from "../../shared/reconcile/reconcile.ts";
import { reportOn } from "../../shared/reconcile/report.ts";
import { resultFor } from "../../shared/reconcile/result.ts";
import { confirm } from "../confirm.ts";
import { type Fleet, readFleet } from "../fleet.ts";
import { checkAsked } from "../manual.ts";
import { examples, outputOption, withPolicy, writerFor } from "../options.ts";
import { type ReportFormat, showReport } from "../report-view.ts";
import { progressBar, tell } from "../terminal.ts";

interface ReleaseFlags {
  all?: boolean;
  yes?: boolean;
  force?: boolean;
  dryRun?: boolean;
  output: ReportFormat;
}

export function releaseCommand(program: Command): void {
  const command = withPolicy(program.command("release").description("Withdraw what deleted or observing groups wrote"))
    .argument("[group...]", "groups that are deleted or in Observe")
    .option("--all", "every group, and the record itself")
    .option("-y, --yes", "do not ask")
    .option("--force", "even if a workload would be left with no Node")
    .option("--dry-run", "only show the plan")
    .addOption(outputOption("diff", "json", "yaml"))
    .addHelpText(
      "after",
      examples("kubectl delete nodegroups.drover.dev gpu && drover release gpu", "drover release --all --yes"),
    );

  command.action(async (groups: string[], { all = false, yes, force, dryRun, output }: ReleaseFlags) => {
    if (all === groups.length > 0) throw new DroverError("name the groups to release, or pass --all, but not both");
    const runtime = writerFor(command);
    const fleet = await readFleet(command, {
      runtime: { ...runtime, policySource: evenIfUninstalled(runtime.policySource) },
    });
    const { policy, context } = fleet;
    refuseLiveGroups(all ? [...policy.groups, ...policy.invalid].map(({ name }) => name) : groups, policy);

    const intent: Intent = { type: "release", groups: all ? "all" : groups };
    const nodes = fleet.nodes.filter((node) => {
      const recorded = groupsIn(inspectNode({ node, policy }).record);
      return all
        ? node.metadata.annotations?.[STATE_ANNOTATION] !== undefined
        : groups.some((name) => recorded.has(name));
    });
    showReport(reportOn(await fleet.preview({ intent, nodes })), output, "would change");
    if (nodes.length === 0)
      return tell(`nothing to release: no Node's record names ${all ? "any group" : groups.join(" or ")}`);
    if (!force) await refuseStranding(fleet, intent);
    if (dryRun) return;
    if (!yes) await confirm(`Release ${plural(nodes.length, "Node")}?`);
    const onProgress = progressBar("Releasing");
    const results = await reconcileNodes(context, nodes.map(resultFor), { intent, evict: false, onProgress });
    tell(`${plural(results.filter((result) => !result.gone && !checkAsked(result).error).length, "Node")} released`);
  });
}

async function refuseStranding({ context, policy, nodes, now }: Fleet, intent: Intent): Promise<void> {
  const { check } = await runPodCheck(context.lookup, policy, { nodes, now, intent });
  const stranded = check.stranded.filter(({ group }) => releases(intent, group));
  if (stranded.length === 0) return;
  const accounts = sample(stranded.map(describeStranded), stranded.length);
  throw new DroverError(`nothing is released. ${accounts}. Change the workload first, or pass --force`);
}

function refuseLiveGroups(names: string[], policy: Policy): void {
  const live = names.filter(
    (name) => policy.stateOf(name) !== "deleted" && policy.group(name)?.spec.mode !== "Observe",
  );
  if (live.length === 0) return;
  throw new DroverError(
    `${live.join(", ")}: still enforced, or invalid, so a later sweep would apply it again; first set "mode: Observe" or delete it (kubectl delete nodegroups.drover.dev ${live.join(" ")})`,
  );
}
