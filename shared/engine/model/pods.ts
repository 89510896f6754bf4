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

/** Something other than its own spec that keeps a pod to some Nodes, or a field by which an object selects them. */
export interface Tie {
  code: "volume" | "device" | "selector";
  /** Such as `its volume shop/data`. */
  name: string;
  terms: NodeTerms;
  /** The first term says what is asked for, and the others only allow for older labels. */
  isFirstTermEnough?: boolean;
}

/** A `DoNotSchedule` spread constraint that counts the workload's own pods. */
export interface Spread {
  key: string;
  maxSkew: number;
  minDomains?: number;
  /** By default, a Node is a domain if the pod's affinity allows it, whatever its taints. */
  ignoresAffinity?: boolean;
  honorsTaints?: boolean;
}

/** What keeps the pods of one workload from sharing Nodes. */
export interface Apart {
  hostPort?: number;
  /** The topology keys of its required anti-affinity to itself. */
  antiAffinity: string[];
  spreads: Spread[];
}

/** By resource. */
export type Amounts = ReadonlyMap<string, number>;

/** All that ties a pod to some Nodes and keeps it off others. */
export interface Placement {
  selector: [key: string, value: string][];
  affinity?: NodeTerms;
  ties: Tie[];
  topologyKeys: string[];
  tolerations: Toleration[];
  requests?: [resource: string, amount: number][];
  apart?: Apart;
  /** The labels that it reads, and can do without. */
  prefers?: NodeRequirement[];
  /** What also decides where it runs, and Drover does not look at. */
  unseen?: string;
}

/** A Node, as far as the scheduler's filters care. */
export interface Site {
  name: string;
  labels: Pick<ReadonlyMap<string, string>, "get">;
  taints: readonly Taint[];
  /** A Node whose size is not known is taken to be large enough. */
  allocatable?: Amounts;
}

export interface Workload {
  namespace: string;
  kind: string;
  name: string;
}

/** Why only some of a workload's pods have a Node. */
export type ShortageCode = "hostPort" | "antiAffinity" | "spread" | "room";

/** Why a pod does not fit a Node. `why` is only for people. */
export interface Misfit {
  code: Tie["code"] | "affinity" | "topology" | "taint" | "size" | ShortageCode;
  /** The taint that is not tolerated, as `key:effect`. */
  taint?: string;
  why: string;
}

/** A pod for which the scheduler has found no Node. */
export interface PendingPod {
  metadata: Pick<ObjectMeta, "name" | "namespace" | "labels" | "creationTimestamp">;
  workload: Workload;
  placement: Placement;
  /** It waits for something that no Node's shape can give, such as a claim. */
  hasOtherCause?: boolean;
  /** When the scheduler first refused it. */
  since?: string;
}

/** The objects from which all facts about pods can be worked out. */
export interface Workloads {
  pods: readonly Pod[];
  /** If this is left out, no DaemonSet is taken to be missing. */
  daemonSets?: readonly DaemonSet[];
  persistentVolumes?: readonly PersistentVolume[];
  persistentVolumeClaims?: readonly PersistentVolumeClaim[];
  /** Any objects: all else that a review reads, and what `objects` in a `startWhen` reads. */
  objects?: readonly JsonObject[];
  /** More kinds among them that select Nodes, each as `RESOURCE.GROUP`. */
  dependents?: readonly string[];
  /** Workloads that are about to be applied. Each takes the place of the one with its kind and name. */
  controllers?: readonly JsonObject[];
}
