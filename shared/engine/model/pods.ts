/** What the engine knows of pods: where each may run, and what the edits that are due would do to them. */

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

/** A workload with pods that the group's edit would leave with no Node. */
export interface Stranded extends Workload {
  group: string;
  pods: number;
  why: string;
}

/** The result of checking the edits that are due against the pods. */
export interface PodCheck {
  /** A digest of the policy that it is for. */
  policy: string;
  /** For each Node and group that it covers, by `checkId`: whether the group's edit needs a turn there. */
  needsTurn: ReadonlyMap<string, boolean>;
  /** `node` has one of the pods, `demands` is a digest of its placement, and `keys` are the edit's that are to blame. */
  stranded: (Stranded & { node: string; demands: string; keys: string[] })[];
  /** Why the pods could not be read. Every edit that depends on them is held. */
  unreadable?: string;
}

/** A pod for which the scheduler has found no Node. */
export interface PendingPod {
  metadata: Pick<ObjectMeta, "name" | "namespace" | "labels" | "creationTimestamp">;
  workload: Workload;
  placement: Placement;
  requests: ReadonlyMap<string, number>;
}

export interface PodFacts {
  check?: PodCheck;
  pending?: readonly PendingPod[] | { unreadable: string };
  /** For each Node that the caller looked at, the different sets of tolerations among the pods that could be evicted. */
  tolerations: ReadonlyMap<string, readonly Toleration[][]>;
}

/** The objects from which all facts about pods can be worked out. */
export interface Workloads {
  pods: readonly Pod[];
  /** If this is left out, no DaemonSet is taken to be missing. */
  daemonSets?: readonly DaemonSet[];
  persistentVolumes?: readonly PersistentVolume[];
  persistentVolumeClaims?: readonly PersistentVolumeClaim[];
  /** Any objects, for `objects` in a `startWhen`. */
  objects?: readonly JsonObject[];
}
