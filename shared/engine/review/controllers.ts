/** The controllers whose templates a review reads. An object from a file may hold anything, so nothing here trusts a type. */

import { keyOf } from "../../api/node.ts";
import type { DaemonSet, Pod } from "../../api/pod.ts";
import { dig, digList, digText, isObject } from "../../base/json.ts";
import type { Catalog } from "../fit/catalog.ts";
import type { PodTemplate, Workloads } from "../model/index.ts";

interface ControllerKind {
  apiGroup: "apps" | "batch";
  resource: string;
  /** The path from the object to its pod template. */
  template: string[];
  /** The labels of a pod that is made from the present template, or `undefined` if nothing tells such a pod apart. */
  marksOf(controller: object): Record<string, string> | undefined;
}

export const CONTROLLERS: Record<string, ControllerKind> = {
  Deployment: {
    apiGroup: "apps",
    resource: "deployments",
    template: ["spec", "template"],
    marksOf(controller): PodTemplate["marks"] {
      if (dig(controller, "status", "replicas") && isUpdated(controller, "updatedReplicas", "replicas")) return {};
      const hash = newestHashOf(controller);
      return hash ? { "pod-template-hash": hash } : undefined;
    },
  },
  StatefulSet: {
    apiGroup: "apps",
    resource: "statefulsets",
    template: ["spec", "template"],
    marksOf(controller) {
      const hash = digText(controller, "status", "updateRevision");
      return hash && isObserved(controller) ? { "controller-revision-hash": hash } : undefined;
    },
  },
  DaemonSet: {
    apiGroup: "apps",
    resource: "daemonsets",
    template: ["spec", "template"],
    marksOf(controller): PodTemplate["marks"] {
      const generation = digText(controller, "metadata", "annotations", "deprecated.daemonset.template.generation");
      if (generation) return { "pod-template-generation": generation };
      return isUpdated(controller, "updatedNumberScheduled", "currentNumberScheduled") ? {} : undefined;
    },
  },
  CronJob: {
    apiGroup: "batch",
    resource: "cronjobs",
    template: ["spec", "jobTemplate", "spec", "template"],
    marksOf: () => ({}),
  },
  // A Job's template cannot change once it has pods.
  Job: { apiGroup: "batch", resource: "jobs", template: ["spec", "template"], marksOf: () => ({}) },
};

export function controllerKind(kind: string): ControllerKind | undefined {
  return dig(CONTROLLERS, kind) as ControllerKind | undefined;
}

/** Other projects have kinds of the same names. A file that was written by hand may lack the `apiVersion`. */
export function isController(object: object): boolean {
  const known = controllerKind(digText(object, "kind") ?? "");
  return !!known && (digText(object, "apiVersion")?.startsWith(`${known.apiGroup}/`) ?? true);
}

/** By `namespace/name`. One that is about to be applied takes the place of the one that is there. */
export function daemonSetsById({
  daemonSets = [],
  controllers = [],
}: Pick<Workloads, "daemonSets" | "controllers">): Map<string, DaemonSet> {
  const toApply = (controllers as readonly object[]).filter((one) => dig(one, "kind") === "DaemonSet") as DaemonSet[];
  const placed = toApply.map((one) => ({ ...one, metadata: { namespace: "default", ...one.metadata } }));
  return new Map([...daemonSets, ...placed].map((one) => [keyOf(one), one]));
}

/** Whether the API server could create it, which it could not from one of Kustomize's patches. */
export function isWholeController(object: object): boolean {
  const { apiGroup, template = [] } = controllerKind(digText(object, "kind") ?? "") ?? {};
  const containers = digList(object, ...template, "spec", "containers");
  const hasImages = containers.length > 0 && containers.every((container) => dig(container, "image"));
  return hasImages && (apiGroup === "batch" || !!dig(object, "spec", "selector"));
}

/** An update can be stuck for weeks. Only the message of a Deployment's condition names the ReplicaSet that it goes to. */
function newestHashOf(deployment: object): string | undefined {
  if (!isObserved(deployment) || !dig(deployment, "status", "updatedReplicas")) return undefined;
  const progress = digList(deployment, "status", "conditions").find((one) => dig(one, "type") === "Progressing");
  return /replica ?set "[^"]*-(\w+)"/i.exec(digText(progress, "message") ?? "")?.[1];
}

function isObserved(controller: object): boolean {
  const generation = dig(controller, "metadata", "generation");
  return generation === undefined || generation === dig(controller, "status", "observedGeneration");
}

function isUpdated(controller: object, updated: string, all: string): boolean {
  return isObserved(controller) && dig(controller, "status", updated) === dig(controller, "status", all);
}

/** The pod that the controller would make next, before admission. It is `undefined` if it will make none. */
export function nextPodOf(kind: string, controller: object): Pod | undefined {
  const template = dig(controller, ...(controllerKind(kind)?.template ?? []));
  const [spec, labels] = [dig(template, "spec"), dig(template, "metadata", "labels")];
  const isOver = (condition: unknown): boolean =>
    ["Complete", "Failed"].includes(digText(condition, "type") ?? "") && dig(condition, "status") === "True";
  if (!isObject(spec) || (kind === "Job" && digList(controller, "status", "conditions").some(isOver))) return undefined;
  if (dig(controller, "metadata", "deletionTimestamp")) return undefined;
  const [name, namespace = "default"] = ["name", "namespace"].map((field) => digText(controller, "metadata", field));
  const ordinal = Number(dig(controller, "spec", "ordinals", "start")) || 0;
  const claims = digList(controller, "spec", "volumeClaimTemplates").map((claim) => ({
    persistentVolumeClaim: { claimName: `${digText(claim, "metadata", "name")}-${name}-${ordinal}` },
    // Until that claim exists, its template says where its volume could be made.
    ephemeral: { volumeClaimTemplate: claim },
  }));
  const metadata = { name, namespace, labels: isObject(labels) ? labels : undefined };
  return name ? ({ metadata, spec: { ...spec, volumes: [...digList(spec, "volumes"), ...claims] } } as Pod) : undefined;
}

/** The pod with what admission adds for its RuntimeClass. */
export function withRuntimeClass(pod: Pod, { runtimeClasses }: Catalog): Pod {
  const found = runtimeClasses.get(digText(pod.spec, "runtimeClassName") ?? "");
  if (!found) return pod;
  const selectors = [dig(pod.spec, "nodeSelector"), dig(found, "scheduling", "nodeSelector")].filter(isObject);
  const added = {
    nodeSelector: Object.assign({}, ...selectors),
    tolerations: [...digList(pod.spec, "tolerations"), ...digList(found, "scheduling", "tolerations")],
    overhead: dig(found, "overhead", "podFixed"),
  };
  return { ...pod, spec: { ...pod.spec, ...added } as Pod["spec"] };
}
