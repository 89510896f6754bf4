/** What the engine knows of pods: where each may run, and which find no Node. */

import type { ObjectMeta, Taint } from "../../api/node.ts";
import type { DaemonSet, PersistentVolume, PersistentVolumeClaim, Pod, Toleration } from "../../api/pod.ts";
import type { JsonObject } from "../../base/json.ts";

export interface NodeRequirement {
  key: string;
  operator: string;
  values: string[];
  /** The key names a field of the Node, and not a label. */
  isField?: boolean;
}

/** A Node must meet every requirement of at least one term. */
export type NodeTerms = NodeRequirement[][];

/** All that ties a pod to some Nodes and keeps it off others, apart from room and other pods. */
export interface Placement {
  selector: [key: string, value: string][];
  affinity?: NodeTerms;
  /** The node affinity of each bound volume that has one. */
  volumes: { claim: string; terms: NodeTerms }[];
  topologyKeys: string[];
  tolerations: Toleration[];
}

/** A Node, as far as the scheduler's filters care. */
export interface Site {
  name: string;
  labels: Pick<ReadonlyMap<string, string>, "get">;
  taints: readonly Taint[];
}

export interface Workload {
  namespace: string;
  kind: string;
  name: string;
}

/** Why a pod does not fit a Node. `why` is only for people. */
export interface Misfit {
  code: "selector" | "affinity" | "volume" | "topology" | "taint";
  /** The taint that is not tolerated, as `key:effect`. */
  taint?: string;
  why: string;
}

/** A pod for which the scheduler has found no Node. */
export interface PendingPod {
  metadata: Pick<ObjectMeta, "name" | "namespace" | "labels" | "creationTimestamp">;
  workload: Workload;
  placement: Placement;
  requests: ReadonlyMap<string, number>;
}

/** The objects from which all facts about pods can be worked out. */
export interface Workloads {
  pods: readonly Pod[];
  /** If this is left out, no DaemonSet is taken to be missing. */
  daemonSets?: readonly DaemonSet[];
  persistentVolumes?: readonly PersistentVolume[];
  persistentVolumeClaims?: readonly PersistentVolumeClaim[];
  /** Any objects: controllers and RuntimeClasses for the review, and what `objects` in a `startWhen` reads. */
  objects?: readonly JsonObject[];
}
