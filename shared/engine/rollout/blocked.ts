/** The backstop. No review sees everything, so a sweep also looks for pods that fit no Node, and would but for Drover. */

import { keyOf } from "../../api/node.ts";
import { plural, sample, timestamp } from "../../base/text.ts";
import { findUnfit } from "../fit/fit.ts";
import { mayStrand } from "../fit/leave.ts";
import { describeWorkload } from "../fit/pods.ts";
import { bySize } from "../fit/rules/size.ts";
import type { AcceptedPolicy, Facts, PendingPod, Steps } from "../model/index.ts";
import type { PastEdit } from "../review/blocked/edits.ts";
import type { Member, Obstacle } from "../review/blocked/obstacles.ts";
import { obstaclesOn, siteAsItStands } from "../review/blocked/obstacles.ts";
import { controllerKind } from "../review/controllers.ts";
import { shapeKeyOf } from "../review/search.ts";
import { shapedAs } from "./accepted.ts";
import { priorOf } from "./state.ts";

const PATIENCE_MS = 5 * 60_000;
/** A driver may take this long to install. */
const JOIN_PATIENCE_MS = 15 * 60_000;
/** This keeps a sweep's memory small, however many workloads wait. */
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
  found: Map<string, { obstacle: Obstacle; node: string; dueAt: number; editedAt?: string }>;
}

export interface BlockWatch {
  add(member: Member): void;
  /** `earlier` is what the last sweep has found. */
  finish(facts: Facts, earlier?: readonly Blocked[]): Steps<Blocked[]>;
}

export function createBlockWatch(pending: readonly PendingPod[], policy: AcceptedPolicy, now: Date): BlockWatch {
  const open = new Map<string, Waiting>();
  for (const pod of pending) {
    const id = JSON.stringify([pod.workload, shapeKeyOf(pod.placement), pod.placement.requests]);
    const { first = pod, pods = 0 } = open.get(id) ?? {};
    open.set(id, { first: (pod.since ?? "") < (first.since ?? "") ? pod : first, pods: pods + 1, found: new Map() });
  }
  const edits = open.size > 0 ? lastEditsIn(policy) : [];

  function note({ first, found }: Waiting, obstacles: readonly Obstacle[], { node }: Member): void {
    const isLetGo = ({ group }: Obstacle): boolean => {
      const { rollout } = policy.group(group)?.spec ?? policy.rollouts?.states.get(group)?.terms ?? {};
      return mayStrand(first.workload, first.metadata.labels, { allowStranding: rollout?.allowStranding });
    };
    // A pod that a template has always kept off is its owner's to mend, and one that waits for a window needs no one.
    if (obstacles.some((one) => one.cause === "template" || one.cause === "window" || isLetGo(one))) return;
    const editedAt = obstacles.flatMap(({ cause, since }) => (cause === "edit" && since) || []).sort()[0];
    for (const obstacle of obstacles) {
      const starts = [first.since, obstacle.since, node.metadata.creationTimestamp].map(
        (time) => Date.parse(time ?? "") || 0,
      );
      const dueAt =
        (Math.max(...starts) || now.getTime()) + (obstacle.cause === "join" ? JOIN_PATIENCE_MS : PATIENCE_MS);
      const id = `${obstacle.group} ${!!editedAt}`;
      if (dueAt < (found.get(id)?.dueAt ?? Infinity))
        found.set(id, { obstacle, node: node.metadata.name ?? "", dueAt, editedAt });
    }
  }

  return {
    add(member) {
      if (open.size === 0) return;
      const site = siteAsItStands(member.node);
      const obstaclesTo = obstaclesOn(member, site, { policy, edits });
      for (const [id, waiting] of open) {
        const { placement } = waiting.first;
        if (bySize(placement, site)) continue;
        if (findUnfit(placement, site)) note(waiting, obstaclesTo(placement) ?? [], member);
        else open.delete(id);
      }
    },

    *finish(facts, earlier = []) {
      const aged = [...open.values()].filter(
        ({ first, found }) =>
          controllerKind(first.workload.kind) && [...found.values()].some(({ editedAt }) => editedAt),
      );
      if (aged.length > 0) yield aged.map(({ first }) => ({ kind: "controllers", of: first.workload }));
      const blocked = new Map<string, Blocked>();
      const add = (entry: Blocked): void => {
        const id = `${entry.group} ${entry.workload}`;
        const known = blocked.get(id);
        blocked.set(id, { ...(known ?? entry), dueAt: known && known.dueAt < entry.dueAt ? known.dueAt : entry.dueAt });
      };
      for (const { first, pods, found } of open.values()) {
        const [workload, pod] = [describeWorkload(first.workload), keyOf(first)];
        for (const { obstacle, node, dueAt, editedAt } of found.values()) {
          if (editedAt && (createdAt(first, facts) ?? "") > editedAt) continue;
          const why = `${obstacle.what}${obstacle.cause === "edit" ? ", from its last edit," : ""} keeps it off ${node}`;
          add({ group: obstacle.group, workload, pod, pods, why, dueAt: timestamp(dueAt) });
        }
        // Nodes that are cordoned as they join may each be gone again within a minute.
        for (const entry of earlier.filter((one) => one.pod === pod)) {
          const { absentSince = timestamp(now) } = entry;
          if (now.getTime() - Date.parse(absentSince) < PATIENCE_MS) add({ ...entry, absentSince });
        }
      }
      return [...blocked.values()]
        .sort((a, b) => Date.parse(a.dueAt) - Date.parse(b.dueAt))
        .slice(0, MAX_REMEMBERED)
        .map((entry) => ({ ...entry, isDue: Date.parse(entry.dueAt) <= now.getTime() }));
    },
  };
}

/** Nothing tells the age of a controller that Drover does not read, and a review cannot see one between its pods either. */
function createdAt({ workload, metadata }: PendingPod, { pods }: Facts): string | undefined {
  if (workload.kind === "Pod") return metadata.creationTimestamp;
  const { template } = pods?.dependents.get(describeWorkload(workload)) ?? {};
  return template?.cronJob ? undefined : template?.createdAt;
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
