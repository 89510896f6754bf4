/** `drover release`: puts Nodes back as they were found. */

import type { Command } from "commander";
import { STATE_ANNOTATION } from "../../shared/api/keys.ts";
import type { Node } from "../../shared/api/node.ts";
import { DroverError } from "../../shared/base/errors.ts";
import { plural, sample } from "../../shared/base/text.ts";
import type { RolloutStates } from "../../shared/engine/index.ts";
import {
  acceptedPolicy,
  acceptRelease,
  describeStranded,
  groupsIn,
  type Intent,
  inspectNode,
  releases,
  reviewRelease,
} from "../../shared/engine/index.ts";
import type { Policy } from "../../shared/policy/policy.ts";
import { runSteps } from "../../shared/reconcile/facts/fleet.ts";
import { evenIfUninstalled } from "../../shared/reconcile/policy-source.ts";
import { reconcileNodes } from "../../shared/reconcile/reconcile.ts";
import { resultFor } from "../../shared/reconcile/result.ts";
import { changeRollouts } from "../../shared/reconcile/rollouts.ts";
import { previewFleet } from "../../shared/report/preview.ts";
import { reportOn } from "../../shared/report/report.ts";
import { isSameStates } from "../../shared/store/rollouts.ts";
import { confirm } from "../confirm.ts";
import { type Fleet, readFleet } from "../fleet.ts";
import { checkAsked } from "../manual.ts";
import { examples, outputOption, withPolicy, writerFor } from "../options.ts";
import { type ReportFormat, showReport } from "../report-view.ts";
import { progressBar, tell, warn } from "../terminal.ts";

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
    const { written, context, now } = fleet;
    refuseLiveGroups(all ? [...written.groups, ...written.invalid].map(({ name }) => name) : groups, written);
    const intent: Intent = { type: "release", groups: all ? "all" : groups };
    const accept = (states: RolloutStates): RolloutStates =>
      acceptRelease(states, (group) => releases(intent, group), { written, now });
    const { rollouts } = fleet.policy;
    const states = rollouts && accept(rollouts.states);
    const policy = states ? acceptedPolicy(written, { ...rollouts, states }) : fleet.policy;
    const isHeld = !!states && !isSameStates(states, rollouts.states);
    const nodes = fleet.nodes.filter((node) => {
      const recorded = groupsIn(inspectNode({ node, policy }).record);
      return all
        ? node.metadata.annotations?.[STATE_ANNOTATION] !== undefined
        : groups.some((name) => recorded.has(name));
    });
    const previews = await previewFleet({ nodes, others: fleet.nodes, policy, now, intent }, context);
    showReport(reportOn(previews), output, "would change");
    if (nodes.length > 0 && !force) await refuseStranding({ ...fleet, policy }, intent, nodes);
    if (nodes.length > 0 && !dryRun && !yes) await confirm(`Release ${plural(nodes.length, "Node")}?`);
    // Until its deletion is accepted, a group would put its keys back.
    if (isHeld && !dryRun)
      for (const warning of (await changeRollouts(context, (opened) => ({ states: accept(opened.states) }))).warnings)
        warn(warning);
    if (nodes.length === 0)
      return tell(`nothing to release: no Node's record names ${all ? "any group" : groups.join(" or ")}`);
    if (dryRun) return;
    const onProgress = progressBar("Releasing");
    const results = await reconcileNodes(context, nodes.map(resultFor), { intent, evict: false, onProgress });
    tell(`${plural(results.filter((result) => !result.gone && !checkAsked(result).error).length, "Node")} released`);
  });
}

async function refuseStranding({ context, policy, now }: Fleet, intent: Intent, nodes: readonly Node[]): Promise<void> {
  const recorded = new Set(nodes.flatMap((node) => [...groupsIn(inspectNode({ node, policy }).record)]));
  const groups = [...recorded].filter((group) => releases(intent, group));
  const steps = reviewRelease({ policy, now, facts: context.lookup.facts, intent }, groups);
  const { found: stranded, unreadable } = await runSteps(steps, context.lookup, policy);
  if (unreadable)
    throw new DroverError(
      `nothing is released, since the workloads cannot be read: ${unreadable}. Grant that, or pass --force`,
    );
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
