/**
 * Stands in for the controllers and the scheduler of a snapshot's pods. One that is removed starts again at once on a
 * Node that it fits, and is Ready. Room is not counted.
 */

import type { Node } from "../api/node.ts";
import { isReady, keyOf, nameOf } from "../api/node.ts";
import { controllerOf, type Pod } from "../api/pod.ts";
import { timestamp } from "../base/text.ts";
import type { Catalog, Workloads } from "../engine/index.ts";
import { catalogOf, daemonSetOf, findUnfit, needsHome, placementOf, siteOfNode } from "../engine/index.ts";
import type { PodEvent } from "./events.ts";
import { acceptsPod, NO_NODE, nodeOf, type Pods, UNSCHEDULABLE } from "./pods.ts";

export class Replacements {
  readonly #pods: Pods;
  readonly #catalog: Catalog;
  /** The running pods that a controller would make again. */
  readonly #kept: readonly Pod[];
  #seen: { pods: readonly Pod[]; hasPending: boolean };

  constructor(pods: Pods, workloads: Omit<Workloads, "pods">) {
    this.#pods = pods;
    this.#catalog = catalogOf(workloads);
    this.#kept = pods.all.filter((pod) => nodeOf(pod) && needsHome(pod) && controllerOf(pod) && !daemonSetOf(pod));
    this.#seen = { pods: pods.all, hasPending: false };
  }

  run(nodes: readonly Node[], now: Date): PodEvent[] {
    if (this.#kept.length === 0 || (this.#seen.pods === this.#pods.all && !this.#seen.hasPending)) return [];
    const present = new Map(this.#pods.all.map((pod) => [keyOf(pod), pod]));
    const homeless = this.#kept.filter((pod) => !present.get(keyOf(pod))?.spec?.nodeName);
    const events = homeless.flatMap((original): PodEvent[] => {
      const { uid: _, creationTimestamp: __, ...metadata } = original.metadata;
      const node = this.#choose(original, nodes);
      if (!node && present.has(keyOf(original))) return [];
      const ready = { type: "Ready", status: "True", lastTransitionTime: timestamp(now) };
      const status = node
        ? { phase: "Running", conditions: [ready] }
        : { phase: "Pending", conditions: [UNSCHEDULABLE] };
      const pod = this.#pods.put({ metadata, spec: { ...original.spec, nodeName: node }, status }, now);
      return [node ? { type: "pod-started", node, pod } : { type: "pod-pending", node: NO_NODE, pod }];
    });
    const started = events.filter(({ type }) => type === "pod-started");
    this.#seen = { pods: this.#pods.all, hasPending: started.length < homeless.length };
    return events;
  }

  #choose(pod: Pod, nodes: readonly Node[]): string | undefined {
    const placement = placementOf(pod, this.#catalog);
    const fits = (node: Node): boolean =>
      isReady(node) && acceptsPod(node, pod) && !findUnfit(placement, siteOfNode(node));
    const load = (name: string): number => this.#pods.on(name).length;
    return nodes
      .filter(fits)
      .map(nameOf)
      .sort((a, b) => load(a) - load(b))[0];
  }
}
