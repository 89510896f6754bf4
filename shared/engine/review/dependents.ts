/** Gathers the dependents from controllers and pods, in any order. Pods that are alike are kept only once. */

import type { Pod } from "../../api/pod.ts";
import { controllerOf, isOwnedBy } from "../../api/pod.ts";
import { digest } from "../../base/digest.ts";
import { digText } from "../../base/json.ts";
import type { VolumeTerms } from "../fit/placement.ts";
import { claimsOf, placementOf } from "../fit/placement.ts";
import { daemonSetOf, describeWorkload, isCritical, needsHome, workloadOf } from "../fit/pods.ts";
import type { Demand, Dependent, Dependents, Placement, Workload } from "../model/index.ts";
import { controllerKind, nextPodOf, withRuntimeClass } from "./controllers.ts";

/** Each pod of a workload has its own value of these. */
const POD_IDENTITY = [
  "statefulset.kubernetes.io/pod-name",
  "apps.kubernetes.io/pod-index",
  "batch.kubernetes.io/job-completion-index",
];

export interface DependentsReader extends Dependents {
  addController(
    kind: string,
    controller: object,
    known: { volumes: VolumeTerms; runtimeClasses: readonly object[] },
  ): void;
  addPod(pod: Pod, volumes: VolumeTerms): void;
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

  function dependentOf(workload: Workload): Dependent {
    const id = describeWorkload(workload);
    const dependent = byId.get(id) ?? { ...workload, demands: [] };
    byId.set(id, dependent);
    return dependent;
  }

  /** Most workloads ask for the same as many others, and a search remembers its answer for each such object. */
  function shared(placement: Placement): Placement {
    const text = JSON.stringify(placement);
    if (!placements.has(text)) placements.set(text, placement);
    return placements.get(text) as Placement;
  }

  const reader: DependentsReader = {
    isWhole: false,
    all: () => byId.values(),
    get: (id) => byId.get(id),
    on: (node) => (reader.isWhole || nodes.has(node) ? (byNode.get(node) ?? []) : undefined),
    hasController: (id) => reader.isWhole || controllers.has(undefined) || controllers.has(id),
    coverNode: (name) => void nodes.add(name),
    coverControllers: (id) => void controllers.add(id),

    addController(kind, controller, { volumes, runtimeClasses }) {
      const pod = nextPodOf(kind, controller);
      if (!pod) return;
      const { name = "", namespace = "", labels } = pod.metadata;
      const owner = isOwnedBy(controller as Pod, "batch", "CronJob") ? controllerOf(controller as Pod) : undefined;
      const dependent = dependentOf({ namespace, kind, name });
      dependent.isCritical = kind === "DaemonSet" && isCritical(pod);
      dependent.template = {
        placement: shared(placementOf(withRuntimeClass(pod, runtimeClasses), volumes)),
        labels,
        fixedTo: digText(pod.spec, "nodeName"),
        marks: controllerKind(kind)?.marksOf(controller),
        cronJob: owner && describeWorkload({ namespace, kind: "CronJob", name: owner.name }),
      };
    },

    addPod(pod, volumes) {
      if (!needsHome(pod)) return;
      const { spec, metadata } = pod;
      const workload = workloadOf(pod);
      const isDaemon = !!daemonSetOf(pod);
      const labels = withoutIdentity(metadata.labels);
      const { nodeName, nodeSelector, affinity, tolerations, topologySpreadConstraints } = spec ?? {};
      const asks = [nodeSelector, !isDaemon && affinity, tolerations, topologySpreadConstraints, claimsOf(pod)];
      const key = digest(JSON.stringify([workload, labels, asks]));
      let demand = alike.get(key);
      if (!demand) {
        const dependent = dependentOf(workload);
        const fixedTo = controllerOf(pod) ? undefined : nodeName;
        demand = {
          dependent,
          placement: shared(placementOf(pod, volumes)),
          labels,
          pods: 0,
          pod: metadata.name,
          fixedTo,
        };
        alike.set(key, demand);
        dependent.demands.push(demand);
        if (!dependent.template) dependent.isCritical = isDaemon && isCritical(pod);
      }
      demand.pods++;
      if (!nodeName) return;
      const residents = byNode.get(nodeName) ?? [];
      byNode.set(nodeName, residents);
      if (!residents.includes(demand)) residents.push(demand);
    },
  };
  return reader;
}

function withoutIdentity(labels: Demand["labels"]): Demand["labels"] {
  if (!labels || !POD_IDENTITY.some((key) => key in labels)) return labels;
  return Object.fromEntries(Object.entries(labels).filter(([key]) => !POD_IDENTITY.includes(key)));
}
