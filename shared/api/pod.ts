/** The parts of pods and their owners that Drover reads. */
import type { Condition, ObjectMeta, Taint } from "./node.ts";

export interface LabelSelector {
  matchLabels?: Record<string, string>;
  matchExpressions?: { key: string; operator: "In" | "NotIn" | "Exists" | "DoesNotExist"; values?: string[] }[];
}

export interface Pod {
  metadata: ObjectMeta;
  spec?: PodSpec;
  status?: {
    phase?: string;
    hostIP?: string;
    startTime?: string;
    conditions?: Condition[];
    resourceClaimStatuses?: unknown;
  };
}

export interface PodSpec {
  nodeName?: string;
  serviceAccountName?: string;
  priorityClassName?: string;
  tolerations?: Toleration[];
  volumes?: { emptyDir?: unknown; persistentVolumeClaim?: unknown; ephemeral?: unknown }[];
  nodeSelector?: Record<string, string>;
  /** These, and the containers' requests, are read in `engine/fit`, which trusts none of their types. */
  affinity?: unknown;
  topologySpreadConstraints?: unknown;
}

export interface Toleration {
  key?: string;
  operator?: string;
  value?: string;
  effect?: string;
  tolerationSeconds?: number;
}

export interface DaemonSet {
  metadata: ObjectMeta;
  spec: { selector: LabelSelector; template?: { spec?: PodSpec } };
}

export interface PersistentVolume {
  metadata: ObjectMeta;
  spec?: { claimRef?: { namespace?: string; name?: string }; nodeAffinity?: unknown };
}

export interface PersistentVolumeClaim {
  metadata: ObjectMeta;
  spec?: { volumeName?: string };
}

export function controllerOf({
  metadata,
}: {
  metadata: ObjectMeta;
}): NonNullable<ObjectMeta["ownerReferences"]>[number] | undefined {
  const { ownerReferences } = metadata;
  return Array.isArray(ownerReferences) ? ownerReferences.find((owner) => owner?.controller) : undefined;
}

export interface DisruptionBudget {
  metadata: ObjectMeta;
  spec?: { selector?: LabelSelector; unhealthyPodEvictionPolicy?: string };
  status?: { disruptionsAllowed?: number; currentHealthy?: number; desiredHealthy?: number };
}

export function isFinished({ status }: Pod): boolean {
  return status?.phase === "Succeeded" || status?.phase === "Failed";
}

export function isMirror({ metadata }: Pod): boolean {
  return metadata.annotations?.["kubernetes.io/config.mirror"] !== undefined;
}

/** Whether the pod's controller is of this kind and API group. Other projects have kinds of the same names. */
export function isOwnedBy(pod: Pod, apiGroup: string, kind: string): boolean {
  const controller = controllerOf(pod);
  return (
    controller?.kind === kind &&
    typeof controller.apiVersion === "string" &&
    controller.apiVersion.startsWith(`${apiGroup}/`)
  );
}

/** https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/ */
export function tolerates({ key, operator, value, effect }: Toleration, taint: Taint): boolean {
  const isEqual = (operator || "Equal") === "Equal" && (value ?? "") === (taint.value ?? "");
  return (!effect || effect === taint.effect) && (!key || key === taint.key) && (operator === "Exists" || isEqual);
}

export function tolerationsOf({ spec }: Pick<Pod, "spec">, taint: Taint): Toleration[] {
  return (spec?.tolerations ?? []).filter((toleration) => tolerates(toleration, taint));
}

/** Whether a NoExecute taint never removes the pod. The controller goes by the first toleration that matches. */
export function toleratesForGood(pod: Pick<Pod, "spec">, taint: Taint): boolean {
  const [first] = tolerationsOf(pod, taint);
  return first !== undefined && (first.tolerationSeconds ?? undefined) === undefined;
}
