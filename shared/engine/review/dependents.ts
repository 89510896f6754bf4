/** Gathers the dependents from controllers and pods, in any order. Pods that are alike are kept only once. */

import type { Pod } from "../../api/pod.ts";
import { controllerOf, isOwnedBy } from "../../api/pod.ts";
import { digest } from "../../base/digest.ts";
import { canonicalJson, dig, digList, digText } from "../../base/json.ts";
import { append } from "../../base/lists.ts";
import { peersOf } from "../fit/apart.ts";
import type { Catalog } from "../fit/catalog.ts";
import { placementOf } from "../fit/placement.ts";
import { daemonSetOf, describeWorkload, isCritical, needsHome, workloadOf } from "../fit/pods.ts";
import { volumesOf } from "../fit/volumes.ts";
import type { Demand, Dependent, Dependents, Placement, Workload } from "../model/index.ts";
import { controllerKind, nextPodOf, withRuntimeClass } from "./controllers.ts";

/** Each pod of a workload has its own value of these. */
const POD_IDENTITY = [
  "statefulset.kubernetes.io/pod-name",
  "apps.kubernetes.io/pod-index",
  "batch.kubernetes.io/job-completion-index",
];

export interface DependentsReader extends Dependents {
  addController(kind: string, controller: object, catalog: Catalog): void;
  /** Takes the controller as it is about to be applied, over any that has been added under its name. */
  layOver(kind: string, controller: object, catalog: Catalog): void;
  addPod(pod: Pod, catalog: Catalog): void;
  /** What the pod asks, unless it needs no home. That adds no pod, and so changes no verdict. */
  demandOf(pod: Pod, catalog: Catalog): Demand | undefined;
  /** Notes that the pods of this Node have been added. */
  coverNode(name: string): void;
  /** Notes that the controller with this id, or without one every controller, has been added if it exists. */
  coverControllers(id?: string): void;
}

export function createDependents(): DependentsReader {
  const byId = new Map<string, Dependent>();
  const byNode = new Map<string, Demand[]>();
  const alike = new Map<string, Demand>();
  const placements = new Map<string, Placement>();
  const [nodes, controllers] = [new Set<string>(), new Set<string | undefined>()];
  /** A list has the pods of one workload side by side. */
  let last: { text: string; demand: Demand } | undefined;

  function dependentOf(workload: Workload): Dependent {
    const id = describeWorkload(workload);
    const dependent = byId.get(id) ?? { ...workload, demands: [] };
    byId.set(id, dependent);
    return dependent;
  }

  /** Most workloads ask for the same as many others, and a search remembers its answer for each such object. */
  function shared(placement: Placement): Placement {
    const id = digest(JSON.stringify(placement));
    if (!placements.has(id)) placements.set(id, placement);
    return placements.get(id) as Placement;
  }

  function demandOf(pod: Pod, catalog: Catalog): Demand {
    const workload = workloadOf(pod);
    const isDaemon = !!daemonSetOf(pod);
    const labels = withoutIdentity(pod.metadata.labels);
    const text = JSON.stringify([workload, labels, asksOf(pod, isDaemon)]);
    if (text === last?.text) return last.demand;
    const id = digest(text);
    let demand = alike.get(id);
    if (!demand) {
      const dependent = dependentOf(workload);
      const placement = shared(placementOf(pod, catalog));
      demand = {
        dependent,
        placement,
        peers: placement.apart && peersOf(pod),
        labels,
        pods: 0,
        placed: 0,
        pod: pod.metadata.name,
        fixedTo: controllerOf(pod) && !isPinnedByOperator(workload, placement) ? undefined : pod.spec?.nodeName,
        isPlaceholder: (countIn(pod.spec, "priority") ?? 0) < 0,
      };
      alike.set(id, demand);
    }
    last = { text, demand };
    return demand;
  }

  const reader: DependentsReader = {
    isWhole: false,
    all: () => byId.values(),
    get: (id) => byId.get(id),
    on: (node) => (reader.isWhole || nodes.has(node) ? (byNode.get(node) ?? []) : undefined),
    hasController: (id) => reader.isWhole || controllers.has(undefined) || controllers.has(id),
    coverNode: (name) => void nodes.add(name),
    coverControllers: (id) => void controllers.add(id),

    addController(kind, controller, catalog) {
      const pod = nextPodOf(kind, controller);
      if (!pod) return;
      const { name = "", namespace = "", labels } = pod.metadata;
      const owner = isOwnedBy(controller as Pod, "batch", "CronJob") ? controllerOf(controller as Pod) : undefined;
      const dependent = dependentOf({ namespace, kind, name });
      dependent.isCritical = kind === "DaemonSet" && isCritical(pod);
      dependent.template = {
        placement: shared(placementOf(withRuntimeClass(pod, catalog), catalog)),
        labels,
        fixedTo: digText(pod.spec, "nodeName"),
        marks: controllerKind(kind)?.marksOf(controller),
        cronJob: owner && describeWorkload({ namespace, kind: "CronJob", name: owner.name }),
        version: digest(JSON.stringify([labels, asksOf(pod, false), dig(pod.spec, "runtimeClassName")])),
        createdAt: digText(controller, "metadata", "creationTimestamp"),
        replicas: countIn(controller, "spec", "replicas"),
        ready: countIn(controller, "status", "readyReplicas"),
      };
    },

    layOver(kind, controller, catalog) {
      const { name = "", namespace = "" } = nextPodOf(kind, controller)?.metadata ?? {};
      const id = describeWorkload({ namespace, kind, name });
      const present = byId.get(id)?.template;
      // An exported file may have a status, which would vouch for pods that were made from another template.
      reader.addController(kind, { ...controller, status: undefined }, catalog);
      const dependent = byId.get(id);
      const template = dependent?.template;
      if (!dependent || !template) return;
      // The pods show what admission adds to a template, and so stand for it for as long as it asks the same.
      const isSame = present && inAnyOrder(present.placement) === inAnyOrder(template.placement);
      const isRolled = kind === "DaemonSet" && dig(controller, "spec", "updateStrategy", "type") !== "OnDelete";
      if (!isSame) dependent.laidOver = { isRolled, replaced: present?.placement };
      const { replicas = present?.replicas } = template;
      Object.assign(
        template,
        isSame ? present : { marks: undefined, ready: present?.ready, createdAt: present?.createdAt },
        { replicas },
      );
    },

    demandOf: (pod, catalog) => (needsHome(pod) ? demandOf(pod, catalog) : undefined),

    addPod(pod, catalog) {
      if (!needsHome(pod)) return;
      const [demand, node] = [demandOf(pod, catalog), pod.spec?.nodeName];
      const { dependent } = demand;
      if (demand.pods++ === 0) {
        dependent.demands.push(demand);
        if (!dependent.template) dependent.isCritical = !!daemonSetOf(pod) && isCritical(pod);
      }
      if (node) demand.placed++;
      if (node) append(byNode, node, demand);
    },
  };
  return reader;
}

/** Other projects have their own kinds of DaemonSet. Such a controller names each pod's Node, and makes none for one that is unfit. */
function isPinnedByOperator({ kind }: Workload, { affinity = [] }: Placement): boolean {
  const namesOneNode =
    affinity.length > 0 && affinity.every((term) => term.some((one) => one.isField && one.operator === "In"));
  return namesOneNode && !controllerKind(kind) && kind !== "ReplicaSet";
}

const ASKS = [
  "nodeSelector",
  "tolerations",
  "topologySpreadConstraints",
  "resources",
  "overhead",
  "priority",
  "hostNetwork",
];

/** All of a pod that its placement is read from. This runs for every pod, and so only picks. */
function asksOf(pod: Pod, isDaemon: boolean): unknown[] {
  const { spec, status } = pod;
  const containers = [...digList(spec, "initContainers"), ...digList(spec, "containers")];
  return [
    ASKS.map((field) => dig(spec, field)),
    !isDaemon && spec?.affinity,
    containers.map((container) => [dig(container, "resources"), dig(container, "ports")]),
    volumesOf(pod),
    dig(spec, "resourceClaims"),
    dig(status, "resourceClaimStatuses"),
  ];
}

/** The API server sorts the keys that a file has in any order. */
function inAnyOrder(placement: Placement): string {
  return canonicalJson({ ...placement, selector: Object.fromEntries(placement.selector) });
}

function countIn(object: unknown, ...path: string[]): number | undefined {
  const found = dig(object, ...path);
  return typeof found === "number" ? found : undefined;
}

function withoutIdentity(labels: Demand["labels"]): Demand["labels"] {
  if (!labels || !POD_IDENTITY.some((key) => key in labels)) return labels;
  return Object.fromEntries(Object.entries(labels).filter(([key]) => !POD_IDENTITY.includes(key)));
}
