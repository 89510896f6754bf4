/** The backstop. No review sees everything, so a sweep also looks for pods that fit no Node, and would but for Drover. */

import { KARPENTER } from "../../api/keys.ts";
import { keyOf } from "../../api/node.ts";
import { plural, sample, timestamp } from "../../base/text.ts";
import { findUnfit } from "../fit/fit.ts";
import { mayStrand } from "../fit/leave.ts";
import { describeWorkload } from "../fit/pods.ts";
import { bySize } from "../fit/rules/size.ts";
import type { AcceptedPolicy, Facts, PendingPod, PodTemplate, Steps, Workload } from "../model/index.ts";
import type { PastEdit } from "../review/blocked/edits.ts";
import type { Member, Obstacle } from "../review/blocked/obstacles.ts";
import { obstaclesOn, siteAsItStands } from "../review/blocked/obstacles.ts";
import { controllerKind } from "../review/controllers.ts";
import { launchFor } from "../review/launch.ts";
import { shapeKeyOf } from "../review/search.ts";
import { shapedAs } from "./accepted.ts";
import { priorOf } from "./state.ts";

const PATIENCE_MS = 5 * 60_000;
/** A driver may take this long to install. */
const JOIN_PATIENCE_MS = 15 * 60_000;
/** A controller that Drover does not read is taken to be this much older than its pod. */
const UNKNOWN_AGE_MS = 24 * 60 * 60_000;
/** This keeps a sweep's memory small, however many workloads wait. Each group's first is kept besides. */
const MAX_REMEMBERED = 100;

/** Some pods of one workload that a group keeps from every Node. It is plain data, since sweeps hand it on. */
export interface Blocked {
  group: string;
  workload: string;
  /** The one that has waited longest, as `namespace/name`. */
  pod: string;
  pods: number;
  /** What keeps them off one Node, which is named. */
  why: string;
  /** From then on the group is Stalled. */
  dueAt: string;
  isDue?: boolean;
  /** Since then, there has been no Node that they would fit but for Drover, as while an autoscaler replaces it. */
  absentSince?: string;
}

/** Each group's last edit, where it is known when that was accepted. */
export function lastEditsIn(policy: AcceptedPolicy): PastEdit[] {
  const { rollouts } = policy;
  return [...(rollouts?.states ?? [])].flatMap(([name, state]) => {
    if (!rollouts || !state.since || state.undone || state.isIdle) return [];
    const before = shapedAs(name, priorOf(state), rollouts.written, rollouts);
    return { name, before, after: policy.group(name), since: state.since };
  });
}

interface Waiting {
  first: PendingPod;
  pods: number;
  /** By group, and apart for an edit, which counts only if the workload is older. */
  found: Map<
    string,
    { obstacle: Obstacle; node: string; dueAt: number; editedAt?: string; pool?: string; isOld: boolean }
  >;
}

export interface BlockWatch {
  add(member: Member): void;
  /** `earlier` is what the last sweep has found, at `lookedAt` or later. */
  finish(facts: Facts, earlier?: readonly Blocked[], lookedAt?: string): Steps<Blocked[]>;
}

export function createBlockWatch(pending: readonly PendingPod[], policy: AcceptedPolicy, now: Date): BlockWatch {
  const open = new Map<string, Waiting>();
  for (const pod of pending.filter(({ hasOtherCause }) => !hasOtherCause)) {
    const id = JSON.stringify([pod.workload, shapeKeyOf(pod.placement), pod.placement.requests]);
    const { first = pod, pods = 0 } = open.get(id) ?? {};
    open.set(id, { first: (pod.since ?? "") < (first.since ?? "") ? pod : first, pods: pods + 1, found: new Map() });
  }
  const edits = open.size > 0 ? lastEditsIn(policy) : [];

  function isLetGo({ workload, metadata }: PendingPod, group: string): boolean {
    const { rollout } = policy.group(group)?.spec ?? policy.rollouts?.states.get(group)?.terms ?? {};
    return mayStrand(workload, metadata.labels, { allowStranding: rollout?.allowStranding });
  }

  function note({ first, found }: Waiting, obstacles: readonly Obstacle[], { node }: Member): void {
    if (obstacles.some(({ cause, group }) => cause === "window" || isLetGo(first, group))) return;
    // A pod that a template has always kept off is its owner's to mend, unless Karpenter launches Nodes for it in vain.
    const pool = node.metadata.labels?.[KARPENTER.poolLabel];
    const isOld = obstacles.some(({ cause }) => cause === "template");
    if (isOld && !pool) return;
    const editedAt = obstacles.flatMap(({ cause, since }) => (cause === "edit" && since) || []).sort()[0];
    for (const obstacle of obstacles) {
      const starts = [first.since, obstacle.since, node.metadata.creationTimestamp].map(
        (time) => Date.parse(time ?? "") || 0,
      );
      const dueAt =
        (Math.max(...starts) || now.getTime()) + (obstacle.cause === "join" ? JOIN_PATIENCE_MS : PATIENCE_MS);
      const id = `${obstacle.group} ${!!editedAt} ${isOld && pool}`;
      if (dueAt < (found.get(id)?.dueAt ?? Infinity))
        found.set(id, { obstacle, node: node.metadata.name ?? "", dueAt, editedAt, pool, isOld });
    }
  }

  return {
    add(member) {
      if (open.size === 0) return;
      const site = siteAsItStands(member.node);
      const obstaclesTo = obstaclesOn(member, site, { policy, edits });
      // The Jobs of a queue all ask for the same. `undefined` stands for a pod that fits.
      const byShape = new Map<string, Obstacle[] | undefined>();
      for (const [id, waiting] of open) {
        const { placement } = waiting.first;
        if (bySize(placement, site)) continue;
        const shape = shapeKeyOf(placement);
        if (!byShape.has(shape)) byShape.set(shape, findUnfit(placement, site) && (obstaclesTo(placement) ?? []));
        const obstacles = byShape.get(shape);
        if (!obstacles) open.delete(id);
        else if (obstacles.length > 0) note(waiting, obstacles, member);
      }
    },

    *finish(facts, earlier = [], lookedAt = "") {
      const edited = [...open.values()].filter(({ found }) => [...found.values()].some(({ editedAt }) => editedAt));
      const ages = yield* agesOf(
        edited.map(({ first }) => first),
        facts,
      );
      if ([...open.values()].some(({ found }) => [...found.values()].some(({ pool }) => pool)))
        yield [{ kind: "autoscalers" }];
      const blocked = new Map<string, Blocked>();
      for (const { first, pods, found } of open.values()) {
        const [workload, pod] = [describeWorkload(first.workload), keyOf(first)];
        const own: Blocked[] = [];
        for (const { obstacle, node, dueAt, editedAt, pool = "", isOld } of found.values()) {
          const nodePool = facts.pods?.autoscalers?.nodePools.get(pool);
          const isInVain = nodePool && launchFor(first.placement, nodePool);
          if (!isInVain && (isOld || (editedAt && (ages.get(first) ?? 0) > Date.parse(editedAt)))) continue;
          const launches = isInVain ? `, and the NodePool ${pool} launches Nodes for it in vain` : "";
          const why = `${obstacle.what}${obstacle.cause === "edit" ? ", from its last edit," : ""} keeps it off ${node}${launches}`;
          // A Node need not tell since when it has a conditional key, but the last sweep would have found it.
          const due = Math.max(dueAt, (Date.parse(lookedAt) || 0) + PATIENCE_MS);
          own.push({ group: obstacle.group, workload, pod, pods, why, dueAt: timestamp(due) });
        }
        // Nodes that are cordoned as they join may each be gone again within a minute.
        for (const entry of earlier.filter((one) => one.pod === pod && !isLetGo(first, one.group))) {
          const { absentSince = timestamp(now) } = entry;
          if (now.getTime() - Date.parse(absentSince) < PATIENCE_MS) own.push({ ...entry, pods, absentSince });
        }
        for (const group of new Set(own.map((entry) => entry.group))) {
          const entries = own.filter((entry) => entry.group === group);
          const [entry, dueAt = ""] = [entries[0] as Blocked, entries.map((one) => one.dueAt).sort()[0]];
          // Pods do not become due while no Node shows that they are blocked.
          const isDue = entry.absentSince ? !!entry.isDue : Date.parse(dueAt) <= now.getTime();
          // The pods of a StatefulSet or a DaemonSet each ask for something else.
          const known = blocked.get(`${group} ${workload}`);
          const oldest = known && known.dueAt <= dueAt ? known : { ...entry, dueAt, isDue };
          blocked.set(`${group} ${workload}`, { ...oldest, pods: pods + (known?.pods ?? 0) });
        }
      }
      return [...blocked.values()]
        .sort((a, b) => Date.parse(a.dueAt) - Date.parse(b.dueAt))
        .filter(
          (entry, index, all) => index < MAX_REMEMBERED || all.find(({ group }) => group === entry.group) === entry,
        );
    },
  };
}

/** When each pod's workload was made. A Job is as old as its CronJob. */
function* agesOf(pods: readonly PendingPod[], facts: Facts): Steps<Map<PendingPod, number>> {
  const templateOf = (workload: Workload): PodTemplate | undefined =>
    facts.pods?.dependents.get(describeWorkload(workload))?.template;
  const ownerOf = ({ workload }: PendingPod): Workload => {
    const name = templateOf(workload)?.cronJob?.split("/")[1];
    return name ? { namespace: workload.namespace, kind: "CronJob", name } : workload;
  };
  // The first round reads the Jobs, which name the CronJobs for the second.
  for (let round = 0; round < 2; round++) {
    const unread = pods.map(ownerOf).filter((owner) => controllerKind(owner.kind) && !templateOf(owner));
    if (unread.length > 0) yield unread.map((of) => ({ kind: "controllers", of }));
  }
  return new Map(
    pods.map((pod) => {
      const own = Date.parse(pod.metadata.creationTimestamp ?? "") - (pod.workload.kind === "Pod" ? 0 : UNKNOWN_AGE_MS);
      return [pod, Date.parse(templateOf(ownerOf(pod))?.createdAt ?? "") || own];
    }),
  );
}

/** By group, the pods that have been blocked for too long. */
export function describeBlocked(blocked: readonly Blocked[]): Map<string, { pods: number; message: string }> {
  const due = blocked.filter(({ isDue }) => isDue);
  return new Map(
    [...new Set(due.map(({ group }) => group))].map((group) => {
      const [first, ...others] = due.filter((entry) => entry.group === group) as [Blocked, ...Blocked[]];
      const more =
        others.length > 0
          ? ` So it is with ${sample(
              others.map(({ workload }) => workload),
              others.length,
            )}.`
          : "";
      const message = `${first.workload} (${plural(first.pods, "pod")}) fits no Node, and would but for this group: ${first.why}.${more} Run "drover why ${first.pod}"`;
      return [group, { pods: others.reduce((sum, { pods }) => sum + pods, first.pods), message }];
    }),
  );
}
