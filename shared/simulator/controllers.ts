/** Deployments, DaemonSets and a scheduler. They share no code with the engine's idea of where a pod fits. */

import { isReady, type Node, nameOf } from "../api/node.ts";
import { controllerOf, type DaemonSet, isOwnedBy, type Pod } from "../api/pod.ts";
import type { JsonObject } from "../base/json.ts";
import { digText } from "../base/json.ts";
import type { PodEvent } from "./events.ts";
import { acceptsPod, daemonPod, NO_NODE, nodeOf, type Pods, UNSCHEDULABLE } from "./pods.ts";

/** The scheduler knows `nodeSelector` and `tolerations`. A Node has room for its allocatable `pods`. */
type PodSpec = NonNullable<Pod["spec"]>;

const TEMPLATE_HASH = "v1";

export class Controllers {
  readonly #pods: Pods;
  /** Both are by `namespace/name`. A DaemonSet with no template exists, but the story itself gives it its pods. */
  readonly #daemonSets = new Map<string, PodSpec | undefined>();
  readonly #deployments = new Map<string, { replicas: number; spec: PodSpec; made: number }>();

  constructor(pods: Pods) {
    this.#pods = pods;
  }

  get daemonSets(): DaemonSet[] {
    return [...this.#daemonSets].map(([key, spec]) => ({
      metadata: metadataOf(key),
      spec: { selector: {}, template: spec && { spec } },
    }));
  }

  /** They have no status, so a review judges each by its template. */
  get deployments(): JsonObject[] {
    return [...this.#deployments].map(([key, { spec, replicas }]) => ({
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: metadataOf(key),
      spec: { replicas, template: { spec } },
    }));
  }

  setDeployment(key: string, replicas: number, spec: PodSpec): void {
    this.#deployments.set(key, { made: 0, ...this.#deployments.get(key), replicas, spec });
  }

  /** The newest pods go first. */
  scale(key: string, replicas: number): PodEvent[] {
    const deployment = this.#deployments.get(key);
    if (!deployment) throw new Error(`the simulation has no Deployment ${key}; deploy it first`);
    deployment.replicas = replicas;
    const surplus = this.#podsOf(key).slice(replicas);
    for (const pod of surplus) this.#pods.remove(pod);
    return surplus.map((pod) => ({ type: "pod-finished", node: nodeOf(pod), pod }));
  }

  setDaemonSet(key: string, spec = this.#daemonSets.get(key)): void {
    this.#daemonSets.set(key, spec);
  }

  deleteDaemonSet(key: string): void {
    this.#daemonSets.delete(key);
    for (const pod of this.#podsOf(key)) this.#pods.remove(pod);
  }

  /** Makes the pods that are missing, and places those that wait. */
  run(nodes: readonly Node[], now: Date): PodEvent[] {
    const daemons = [...this.#daemonSets].flatMap(([key, spec]) =>
      spec ? nodes.flatMap((node) => this.#runDaemon(key, spec, node, now)) : [],
    );
    const made = this.#replenish(now);
    const pending = this.#pods.on(NO_NODE).filter((pod) => this.#deployments.has(controllerOf(pod)?.uid ?? ""));
    const placed = pending.flatMap((pod): PodEvent[] => {
      const node = this.#choose(pod, nodes);
      if (!node) return made.includes(pod) ? [{ type: "pod-pending", node: NO_NODE, pod }] : [];
      const bound = { ...pod, spec: { ...pod.spec, nodeName: node }, status: { phase: "Running" } };
      return [{ type: "pod-started", node, pod: this.#pods.put(bound, now) }];
    });
    return [...daemons, ...placed];
  }

  #runDaemon(key: string, spec: PodSpec, node: Node, now: Date): PodEvent[] {
    const name = nameOf(node);
    const running = this.#podsOf(key).find((pod) => nodeOf(pod) === name);
    const wanted = { ...daemonPod(key, name, true, now), spec: { ...spec, nodeName: name } };
    if (!running && selects(wanted, node) && acceptsPod({ ...node, spec: { taints: node.spec?.taints } }, wanted))
      return [{ type: "pod-started", node: name, pod: this.#pods.put(wanted, now) }];
    if (!running || selects(wanted, node)) return [];
    this.#pods.remove(running);
    return [{ type: "pod-unselected", node: name, pod: running }];
  }

  #replenish(now: Date): Pod[] {
    const made: Pod[] = [];
    for (const [key, deployment] of this.#deployments) {
      const { namespace, name } = metadataOf(key);
      const replicaSet = `${name}-${TEMPLATE_HASH}`;
      const owner = { apiVersion: "apps/v1", kind: "ReplicaSet", name: replicaSet, uid: key, controller: true };
      const shared = { namespace, labels: { "pod-template-hash": TEMPLATE_HASH }, ownerReferences: [owner] };
      const status = { phase: "Pending", conditions: [UNSCHEDULABLE] };
      for (let count = this.#podsOf(key).length; count < deployment.replicas; count++) {
        const metadata = { ...shared, name: `${name}-${++deployment.made}` };
        made.push(this.#pods.put({ metadata, spec: deployment.spec, status }, now));
      }
    }
    return made;
  }

  /** Of the Nodes that will do, the first with the fewest pods. */
  #choose(pod: Pod, nodes: readonly Node[]): string | undefined {
    const load = (node: Node): number =>
      this.#pods.on(nameOf(node)).filter((other) => !isOwnedBy(other, "apps", "DaemonSet")).length;
    const hasRoom = (node: Node): boolean =>
      load(node) < Number(digText(node.status, "allocatable", "pods") ?? Infinity);
    return nodes
      .filter((node) => isReady(node) && selects(pod, node) && acceptsPod(node, pod) && hasRoom(node))
      .sort((a, b) => load(a) - load(b))
      .map(nameOf)[0];
  }

  #podsOf(key: string): Pod[] {
    return this.#pods.all.filter((pod) => controllerOf(pod)?.uid === key);
  }
}

function metadataOf(key: string): { namespace: string; name: string } {
  const [namespace = "", name = ""] = key.split("/");
  return { namespace, name };
}

function selects({ spec }: Pod, { metadata }: Node): boolean {
  return Object.entries(spec?.nodeSelector ?? {}).every(([key, value]) => metadata.labels?.[key] === value);
}
