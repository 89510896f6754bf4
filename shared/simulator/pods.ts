/** The pods of a simulation. A pod that is removed is gone at once. */

import { taintId } from "../api/keys.ts";
import { isCordoned, keyOf, type Node, nameOf } from "../api/node.ts";
import { type Pod, toleratesForGood, tolerationsOf } from "../api/pod.ts";
import { oncePer } from "../base/once.ts";
import { timestamp } from "../base/text.ts";
import type { PodEvent } from "./events.ts";

const CORDON_TAINT = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };

/** Where a pod is that waits for the scheduler. */
export const NO_NODE = "";

export const UNSCHEDULABLE = { type: "PodScheduled", status: "False", reason: "Unschedulable" };

export class Pods {
  #all: readonly Pod[] = [];
  /** Until when a disruption budget refuses each pod's eviction, by `namespace/name`. */
  readonly #heldUntil = new Map<string, number>();
  #created = 0;

  constructor(running: readonly Pod[], now: Date) {
    this.#all = running.map((pod) => this.#asStored(pod, now));
  }

  /** The list is replaced and never changed, so a moment can keep it. */
  get all(): readonly Pod[] {
    return this.#all;
  }

  on(node: string): readonly Pod[] {
    return byNode(this.#all).get(node) ?? [];
  }

  /** Finds a pod by `namespace/name`. */
  find(key: string): Pod | undefined {
    return this.#all.find((pod) => keyOf(pod) === key);
  }

  /** Puts the pod on the Node that it names, in the place of a namesake. */
  put(pod: Pod, now: Date): Pod {
    const stored = this.#asStored(pod, now);
    this.#all = [...this.#all.filter((other) => keyOf(other) !== keyOf(pod)), stored];
    return stored;
  }

  #asStored(pod: Pod, now: Date): Pod {
    return { ...pod, metadata: { uid: `pod-${++this.#created}`, creationTimestamp: timestamp(now), ...pod.metadata } };
  }

  remove(pod: Pod): void {
    this.#all = this.#all.filter((other) => other !== pod);
    this.#heldUntil.delete(keyOf(pod));
  }

  hold(pod: Pod, until: number): void {
    this.#heldUntil.set(keyOf(pod), until);
  }

  isHeld(pod: Pod, now: Date): boolean {
    return now.getTime() < (this.#heldUntil.get(keyOf(pod)) ?? 0);
  }

  /** Does what the taint eviction controller does, but that a toleration with a time limit runs out at once. */
  removeUntolerated(node: Node): PodEvent[] {
    const taints = node.spec?.taints?.filter(({ effect }) => effect === "NoExecute") ?? [];
    return this.on(nameOf(node)).flatMap((pod) => {
      const taint = taints.find((candidate) => !toleratesForGood(pod, candidate));
      if (!taint) return [];
      this.remove(pod);
      return { type: "pod-removed-by-taint", node: nameOf(node), pod, taint: taintId(taint) };
    });
  }
}

const byNode = oncePer((pods: readonly Pod[]): Map<string, Pod[]> => {
  const index = new Map(pods.map((pod): [string, Pod[]] => [nodeOf(pod), []]));
  for (const pod of pods) index.get(nodeOf(pod))?.push(pod);
  return index;
});

export function nodeOf(pod: Pod): string {
  return pod.spec?.nodeName ?? NO_NODE;
}

/** Whether the Node's taints and its cordon let the scheduler put the pod there. */
export function acceptsPod(node: Node, pod: Pod): boolean {
  const taints = [...(node.spec?.taints ?? []), ...(isCordoned(node) ? [CORDON_TAINT] : [])];
  return taints.every((taint) => taint.effect === "PreferNoSchedule" || tolerationsOf(pod, taint).length > 0);
}

/** The pod that the DaemonSet `namespace/name` has on a Node. It tolerates every taint, as a network plugin's does. */
export function daemonPod(daemonSet: string, node: string, isReady: boolean, now: Date): Pod {
  const [namespace, name = ""] = daemonSet.split("/");
  const owner = { apiVersion: "apps/v1", kind: "DaemonSet", name, uid: daemonSet, controller: true };
  const ready = { type: "Ready", status: isReady ? "True" : "False", lastTransitionTime: timestamp(now) };
  return {
    metadata: { namespace, name: `${name}-${node}`, ownerReferences: [owner] },
    spec: { nodeName: node, tolerations: [{ operator: "Exists" }] },
    status: { phase: "Running", conditions: [ready] },
  };
}
