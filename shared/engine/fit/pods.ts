/** Which pods an edit has to care about, and whose they are. */

import {
  controllerOf,
  isFinished,
  isMirror,
  isOwnedBy,
  type LabelSelector,
  type Pod,
  type Toleration,
} from "../../api/pod.ts";
import { matchesGlob } from "../../api/syntax.ts";
import { dig, digList, digText, isObject } from "../../base/json.ts";
import type { PodSelector } from "../../policy/schema/pods.ts";
import { matchSelector } from "../inspect/predicate/selector.ts";
import type { PendingPod, Workload } from "../model/index.ts";
import type { Catalog } from "./catalog.ts";
import { placementOf } from "./placement.ts";
import { lacksClaim } from "./volumes.ts";

const CRITICAL_CLASSES = ["system-cluster-critical", "system-node-critical"];

export function isCritical({ spec }: Pod): boolean {
  return CRITICAL_CLASSES.includes(spec?.priorityClassName ?? "");
}

/** A mirror pod stays whatever its Node says, and one that is ending needs no place. */
export function needsHome(pod: Pod): boolean {
  return !isFinished(pod) && !isMirror(pod) && !pod.metadata.deletionTimestamp;
}

/** The pod's DaemonSet, as `namespace/name`. */
export function daemonSetOf(pod: Pod): string | undefined {
  const isDaemon = isOwnedBy(pod, "apps", "DaemonSet") && !isFinished(pod);
  return isDaemon ? `${pod.metadata.namespace}/${digText(controllerOf(pod), "name")}` : undefined;
}

/** The pod's controller, or the Deployment behind that. A pod with no controller stands for itself. */
export function workloadOf(pod: Pod): Workload {
  const { namespace = "", name: own = "" } = pod.metadata;
  const controller = controllerOf(pod);
  const [kind, name] = [digText(controller, "kind") ?? "Pod", digText(controller, "name") ?? own];
  const suffix = `-${digText(pod.metadata.labels, "pod-template-hash")}`;
  const isDeployed = isOwnedBy(pod, "apps", "ReplicaSet") && name.endsWith(suffix);
  return isDeployed
    ? { namespace, kind: "Deployment", name: name.slice(0, -suffix.length) }
    : { namespace, kind, name };
}

export function describeWorkload({ kind, namespace, name }: Workload): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
}

export function matchesPod(
  { namespaces, matchLabels, matchExpressions }: PodSelector,
  pod: Pick<Pod, "metadata">,
): boolean {
  const inNamespaces = namespaces?.some((glob) => matchesGlob(glob, pod.metadata.namespace ?? "")) ?? true;
  return inNamespaces && selectsPod({ matchLabels, matchExpressions }, pod);
}

export function selectsPod(selector: LabelSelector, { metadata: { labels } }: Pick<Pod, "metadata">): boolean {
  const texts = Object.entries(labels ?? {}).filter(([, value]) => typeof value === "string");
  return matchSelector(selector, { name: "", labels: new Map(texts) }).is === "yes";
}

/** The different sets of tolerations among the pods that an eviction would take. */
export function tolerationsAmong(pods: readonly Pod[]): Toleration[][] {
  const lists = pods
    .filter((pod) => needsHome(pod) && !daemonSetOf(pod))
    .map((pod): Toleration[] => digList(pod.spec, "tolerations").filter(isObject));
  return [...new Map(lists.map((list) => [JSON.stringify(list), list])).values()];
}

function refusalOf({ status }: Pod): unknown {
  return digList(status, "conditions").find(
    (condition) => dig(condition, "type") === "PodScheduled" && dig(condition, "reason") === "Unschedulable",
  );
}

export function isUnschedulable(pod: Pod): boolean {
  return !pod.spec?.nodeName && needsHome(pod) && !!refusalOf(pod);
}

export function asPendingPod(pod: Pod, catalog: Catalog): PendingPod {
  const { name, namespace, labels, creationTimestamp } = pod.metadata;
  // The pin of a DaemonSet's pod says which Node it waits for.
  const unowned = { ...pod, metadata: { ...pod.metadata, ownerReferences: undefined } };
  const placement = placementOf(unowned, catalog);
  // The scheduler counts the Nodes behind each of its reasons, unless it has refused the pod before it looked at any.
  const isRefusedOutright = /^0\/\d+ nodes are available: \D/.test(digText(refusalOf(pod), "message") ?? "");
  return {
    metadata: { name, namespace, labels, creationTimestamp },
    workload: workloadOf(pod),
    placement,
    hasOtherCause: isRefusedOutright || lacksClaim(pod, catalog),
    since: digText(refusalOf(pod), "lastTransitionTime") ?? creationTimestamp,
  };
}
