/** How far each group's edit has come, and what holds it. `rollout` and `doctor` both tell it from here. */

import { nameOf } from "../shared/api/node.ts";
import { compareText } from "../shared/base/text.ts";
import type { FailedNode } from "../shared/engine/index.ts";
import {
  createRolloutCounter,
  type GroupProgress,
  groupNamesIn,
  haltIn,
  nodeStatus,
  type RolloutSummary,
  type Stranded,
  talliesOf,
  whyUnwell,
} from "../shared/engine/index.ts";
import type { Preview } from "../shared/reconcile/result.ts";
import { asStranded, findingsIn, holdersIn } from "../shared/report/report.ts";
import type { Fleet } from "./fleet.ts";

export interface GroupRollout extends RolloutSummary {
  /** The Nodes that are not done. */
  nodes: (Omit<GroupProgress, "group"> & { name: string })[];
  /** Why time alone will not bring the group's Nodes to what the group says, and the way out. */
  halt?: { reason: string; message: string };
  failed?: (FailedNode & { deleted?: true })[];
  stranded?: Stranded[];
  /** Why the group cannot be rolled out at all. */
  error?: string;
}

/** As the Nodes are now: a turn that the next sweep would give has not been given. */
export async function progressOf(fleet: Fleet, known?: readonly Preview[]): Promise<GroupRollout[]> {
  const { policy } = fleet;
  const groups = new Map<string, GroupRollout>();

  const entryOf = (group: string): GroupRollout => {
    groups.set(group, groups.get(group) ?? { group, updated: 0, inFlight: 0, waiting: 0, nodes: [] });
    return groups.get(group) as GroupRollout;
  };
  for (const { name } of policy.groups)
    if (policy.stateOf(name) === "enforced" || policy.group(name)?.awaits) entryOf(name);
  for (const { name } of policy.invalid)
    entryOf(name).error = `group ${name} is invalid, which freezes its rollout; "drover doctor" names the fault`;
  // A group that is deleted, or observes, may show on no Node.
  for (const name of groupNamesIn(policy)) if (haltIn(name, policy)) entryOf(name);
  const counter = createRolloutCounter();
  const previews = known ?? (await fleet.preview());
  for (const planned of previews) {
    const status = nodeStatus(planned);
    counter.add(planned.plan, status);
    for (const entry of status.groups) {
      const { group, isUnaccepted: _, ...progress } = entry;
      if (progress.state === "updated" && !groups.has(group)) continue;
      entryOf(group)[progress.state]++;
      if (progress.state !== "updated") entryOf(group).nodes.push({ name: nameOf(planned.node), ...progress });
    }
  }
  for (const { group, stepsLeft } of counter.unfinished()) entryOf(group).stepsLeft = stepsLeft;
  const tallies = talliesOf(previews);
  const stranded = holdersIn(policy, [...fleet.found, ...previews.flatMap(({ plan }) => findingsIn(plan))]).map(
    asStranded,
  );
  for (const entry of groups.values()) {
    const state = policy.rollouts?.states.get(entry.group);
    entry.halt = haltIn(entry.group, policy, tallies.get(entry.group));
    // A failure counts only while the rollout has Nodes left to reach, or has stopped.
    const isOpen = entry.nodes.length > 0 || !!entry.halt;
    const failed = isOpen ? failedNodes(entry.group, previews, state?.failed ?? []) : [];
    const own = stranded.filter(({ group }) => group === entry.group);

    if (failed.length > 0) entry.failed = failed;
    if (own.length > 0) entry.stranded = own;
  }
  return [...groups.values()].sort((a, b) => compareText(a.group, b.group));
}

/** The Nodes that fail now, and those that failed and have been deleted since. */
function failedNodes(
  group: string,
  previews: readonly Preview[],
  remembered: readonly FailedNode[],
): NonNullable<GroupRollout["failed"]> {
  const failing = previews.flatMap(({ node, plan }) => {
    const why = whyUnwell(plan, group);
    const getsItsTurnNext = plan.turns.some((turn) => turn.kind === "rollout" && turn.group === group);
    return why && !getsItsTurnNext ? { name: nameOf(node), uid: node.metadata.uid ?? "", why } : [];
  });
  const present = new Set(remembered.length > 0 ? previews.map(({ node }) => node.metadata.uid) : []);
  const deleted = remembered.filter(({ uid }) => !present.has(uid));
  return [...failing, ...deleted.map((node) => ({ ...node, deleted: true as const }))];
}

/** What holds the rollout, and the way out. */
export function describeHalt({ group, halt, failed }: GroupRollout): string {
  const { reason, message = "" } = halt ?? {};
  if (reason !== "NodeStalled") return message;
  const accept = failed ? ` or "drover rollout continue ${group}"` : "";
  return `${message}. Mend that, revert the edit, or run "drover rollout undo ${group}"${accept}`;
}
