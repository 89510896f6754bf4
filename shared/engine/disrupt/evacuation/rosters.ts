/**
 * A controller may put its pod straight back on the Node, and evicting that again would never end. So when a pod that
 * may come back is evicted, the drain notes which pods its controller has there. Any later one has come back.
 */

import { controllerOf, type Pod, tolerationsOf } from "../../../api/pod.ts";
import { dig } from "../../../base/json.ts";
import type { Evacuation, Rosters, SortedPod } from "../../model/index.ts";

const CORDON_TAINT = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };
/** Enough of a uid to tell the pods of one Node apart. */
const UID_LENGTH = 8;

export function toleratesCordon(pod: Pod): boolean {
  return tolerationsOf(pod, CORDON_TAINT).length > 0;
}

export function hasComeBack(pod: Pod, rosters: Rosters | undefined): boolean {
  const roster = dig(rosters, ownerOf(pod) ?? "") as string[] | undefined;
  return roster !== undefined && !roster.includes(shorten(pod.metadata.uid));
}

export function withRosters(
  { progress: { rosters, since }, taints }: Evacuation,
  present: readonly SortedPod[],
  removed: readonly Pod[],
): Rosters | undefined {
  const barriers = taints?.map((taint) => ({ ...taint, effect: "NoSchedule" })) ?? [CORDON_TAINT];
  // A pod that arrived during the drain got past the cordon somehow, as by a `nodeName` in its template. Both times have
  // whole seconds, so one from the drain's first second may be such a pod.
  const mayComeBack = (pod: Pod): boolean =>
    barriers.every((barrier) => tolerationsOf(pod, barrier).length > 0) ||
    Date.parse(pod.metadata.creationTimestamp ?? "") >= Date.parse(since);
  const owners = new Set(removed.filter(mayComeBack).flatMap((pod) => ownerOf(pod) ?? []));
  if (owners.size === 0) return rosters;
  const podsOf = (owner: string): string[] =>
    present.flatMap(({ pod }) => (ownerOf(pod) === owner ? shorten(pod.metadata.uid) : []));
  return { ...Object.fromEntries([...owners].map((owner) => [owner, podsOf(owner)])), ...rosters };
}

function ownerOf(pod: Pod): string | undefined {
  const controller = controllerOf(pod);
  return controller && shorten(controller.uid);
}

function shorten(uid = ""): string {
  return uid.slice(-UID_LENGTH);
}
