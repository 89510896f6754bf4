/** The fleet in brief: each group's Nodes by zone and state, and what is stuck. */

import { conditionOf, isReady, nameOf } from "../../shared/api/node.ts";
import { digText } from "../../shared/base/json.ts";
import { append } from "../../shared/base/lists.ts";
import { compareText, sample } from "../../shared/base/text.ts";
import type { AcceptedPolicy } from "../../shared/engine/index.ts";
import {
  createBlockWatch,
  describeBlocked,
  isJoinPending,
  isLeavingService,
  nodeStatus,
  stallOf,
} from "../../shared/engine/index.ts";
import { describePause } from "../../shared/policy/pause.ts";
import { describeFaults } from "../../shared/policy/policy.ts";
import type { Preview } from "../../shared/reconcile/result.ts";
import { readBookmark } from "../../shared/store/bookmark.ts";
import type { Fleet } from "../fleet.ts";
import { describeHalt, progressOf } from "../rollout-progress.ts";

const ZONE_LABEL = "topology.kubernetes.io/zone";

export const STATES = ["updated", "inFlight", "failed", "waiting", "outOfService"] as const;
export type State = (typeof STATES)[number];

export interface GroupOverview {
  name: string;
  /** By zone, and then by the Node's name. A Node with no zone is under "". */
  zones: { name: string; nodes: { name: string; state: State }[] }[];
  /** Such as that it only observes. */
  remark?: string;
}

export interface Overview {
  nodes: number;
  unmanaged: number;
  groups: GroupOverview[];
  /** The unfinished NodeMaintenances, in words. */
  requests: string[];
  /** `help` is the command to run, where `problem` does not name one. */
  stuck: { problem: string; help?: string }[];
}

export async function overviewOf(fleet: Fleet): Promise<Overview> {
  const { policy } = fleet;
  const previews = (await fleet.preview()).toSorted((a, b) => compareText(nameOf(a.node), nameOf(b.node)));
  const rollouts = await progressOf(fleet, previews);
  const failed = new Set(rollouts.flatMap(({ group, failed = [] }) => failed.map(({ name }) => `${group} ${name}`)));
  const zonesByGroup = new Map(
    policy.groups.map(({ name }) => [name, new Map<string, { name: string; state: State }[]>()]),
  );
  const stalls = new Map<string, Overview["stuck"][number]>();
  for (const preview of previews) {
    const { node, plan } = preview;
    const name = nameOf(node);
    for (const { group, state: progress, failure } of nodeStatus(preview).groups) {
      // A Node that has failed is still in flight during its soak, in which it may recover.
      const hasFailed = !!failure || (failed.has(`${group} ${name}`) && progress !== "inFlight");
      const isOut = isLeavingService(node) || !isReady(node);
      const state = hasFailed ? "failed" : progress === "inFlight" || !isOut ? progress : "outOfService";
      const { rollout, cordon } = policy.group(group)?.spec ?? {};
      const zone = digText(plan.node.metadata.labels, rollout?.topologyKey ?? cordon?.topologyKey ?? ZONE_LABEL) ?? "";
      if (!zonesByGroup.has(group)) zonesByGroup.set(group, new Map());
      append(zonesByGroup.get(group) ?? new Map(), zone, { name, state });
      const stall = stalls.has(group) ? undefined : stallOf(plan, group, undefined);
      if (stall) stalls.set(group, { problem: `group ${group}: ${stall.message}`, help: `drover explain ${name}` });
    }
  }
  const remarkOn = (name: string): string | undefined =>
    fleet.written.stateOf(name) === "deleted"
      ? "deleted"
      : fleet.written.group(name)?.spec.mode === "Observe"
        ? "observes"
        : undefined;
  const groups = [...zonesByGroup].map(([name, zones]) => ({
    name,
    remark: remarkOn(name),
    zones: [...zones].map(([zone, nodes]) => ({ name: zone, nodes })).sort((a, b) => compareText(a.name, b.name)),
  }));
  const halts = rollouts
    .filter(({ halt }) => halt)
    .map((rollout) => ({
      problem: `group ${rollout.group}: ${describeHalt(rollout)}`,
      help: `drover rollout status ${rollout.group}`,
    }));
  const { stuck, requests } = describeRequests(policy);
  const blocked = await findBlockedPods(fleet, previews);
  return {
    nodes: previews.length,
    unmanaged: previews.filter(({ plan }) => plan.groups.length === 0).length,
    groups: groups.sort((a, b) => compareText(a.name, b.name)),
    requests,
    stuck: [...blocked, ...findBlocks(fleet, previews), ...halts, ...stalls.values(), ...stuck],
  };
}

/** A caller who may not list pods, or read what the last sweep has found, still sees the rest. */
async function findBlockedPods(fleet: Fleet, previews: readonly Preview[]): Promise<Overview["stuck"]> {
  const facts = (await fleet.learn({ kind: "pendingPods" })) ?? {};
  const pending = facts.pods?.pending;
  const watch = createBlockWatch(Array.isArray(pending) ? pending : [], fleet.policy, fleet.now);
  for (const { node, plan } of previews) watch.add({ ...plan, node });
  const last = fleet.offline || !pending ? undefined : await readBookmark(fleet.context.kube).catch(() => undefined);
  const blocked = describeBlocked(await fleet.run(watch.finish(facts, last?.blocked, last?.finishedAt)));
  return [...blocked].map(([group, { message }]) => ({ problem: `group ${group}: ${message}` }));
}

/** What stands in the way of more than one group. */
function findBlocks({ policy, stored }: Fleet, previews: readonly Preview[]): Overview["stuck"] {
  const held = previews.filter(({ plan }) => isJoinPending(plan)).map(({ node }) => nameOf(node));
  const orphans = [...new Set(previews.flatMap(({ plan }) => plan.orphaned))];
  // Only a sweep learns that a write is refused.
  const refusals = stored.flatMap((group) => {
    const { reason, message } = conditionOf(group as object, "Stalled") ?? {};
    return reason === "UpdateRefused"
      ? { problem: `group ${group.metadata.name}: ${message}`, help: "drover doctor" }
      : [];
  });
  return [
    ...(policy.pause ? [{ problem: describePause(policy.pause), help: "drover resume" }] : []),
    ...describeFaults(policy).map((problem) => ({ problem, help: "drover doctor" })),
    ...(held.length > 0
      ? [{ problem: `the join of ${sample(held, held.length)} is held`, help: `drover explain ${held[0]}` }]
      : []),
    ...orphans.map((group) => ({
      problem: `group ${group} is gone, and what it wrote stays`,
      help: `drover release ${group}`,
    })),
    ...refusals,
  ];
}

function describeRequests({ requests: all }: AcceptedPolicy): Pick<Overview, "requests" | "stuck"> {
  const found: Pick<Overview, "requests" | "stuck"> = { requests: [], stuck: [] };
  for (const { name, stored } of [...(all?.valid ?? []), ...(all?.invalid ?? [])]) {
    const [complete, stalled] = ["Complete", "Stalled"].map((type) => conditionOf(stored as object, type));
    const problem = `NodeMaintenance ${name}: ${complete?.message ?? "the next sweep takes it up"}`;
    if (stalled?.status === "True") found.stuck.push({ problem, help: `drover maintenance status ${name}` });
    else if (complete?.status !== "True") found.requests.push(problem);
  }
  return found;
}
