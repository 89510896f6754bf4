/** What a review compares: the things that need Nodes, and the Nodes that could house them. */

import type { Node, Taint } from "../../api/node.ts";
import type { Group } from "../../policy/policy.ts";
import type { PodSelector } from "../../policy/schema/pods.ts";
import type { Misfit, NodeRequirement, Placement, Site, Workload } from "./pods.ts";
import type { Need } from "./verdict.ts";

/** What some of a dependent's pods ask of a Node. */
export interface Demand {
  dependent: Dependent;
  placement: Placement;
  labels?: Record<string, string>;
  /** How many pods there are, how many of those have a Node, and the name of one. A template has none. */
  pods: number;
  placed: number;
  pod?: string;
  /** It is the same for the pods that keep apart from each other. An operator may own several such sets. */
  peers?: string;
  /** The pods have a negative priority, and give their room to any other. */
  isPlaceholder?: boolean;
  /** No scheduler will place the pod again, so only a NoExecute taint on this Node matters to it. */
  fixedTo?: string;
}

/** Anything that needs Nodes by their labels or taints. */
export interface Dependent extends Workload {
  /** Those of its pods as they run. Pods that are alike share one. */
  demands: Demand[];
  template?: PodTemplate;
  /** It is there if a plan's files change what the workload asks. */
  laidOver?: {
    /** What its template has asked until now. */
    replaced?: Placement;
    /** It is a DaemonSet that replaces its pods by itself. */
    isRolled: boolean;
  };
  /** It is a DaemonSet of a system priority, which every Node that has it must keep. */
  isCritical?: boolean;
  /** It is an object that selects Nodes, of this resource. It has a demand for each of its selectors, and no pod. */
  resource?: string;
}

export interface PodTemplate extends Pick<Demand, "placement" | "labels" | "fixedTo"> {
  /** The labels that show a pod to be made from this template. It is absent if nothing does. */
  marks?: Record<string, string>;
  /** For a Job, the CronJob that has made it. */
  cronJob?: string;
  /** A digest of the template as it is written. */
  version: string;
  createdAt?: string;
  /** How many pods the controller wants, and how many are Ready. */
  replicas?: number;
  ready?: number;
}

/** The dependents that the caller has read. */
export interface Dependents {
  all(): Iterable<Dependent>;
  get(id: string): Dependent | undefined;
  /** What each pod on the Node asks, or `undefined` if those have not been read. */
  on(node: string): readonly Demand[] | undefined;
  /** Whether the controller of this dependent, or without an id every controller, has been looked for. */
  hasController(id?: string): boolean;
  /** Every pod and every controller has been read. */
  isWhole: boolean;
}

/** The load balancers, and the objects that select Nodes. */
export interface Selectors {
  dependents: Dependent[];
  /** The selectors of a form that Drover does not know, each as JSON. */
  unknown: { id: string; field: string; text: string }[];
  /** Why a kind that is installed could not be read. */
  unreadable?: string;
}

/** Whether an autoscaler could add Nodes like this one. */
export type CanGrow = (site: Site) => boolean;

/** A Karpenter NodePool. Karpenter chooses a Node for a pod from this alone, and never looks at what Drover adds. */
export interface NodePool {
  name: string;
  /** With the label that names the pool. */
  labels: ReadonlyMap<string, string>;
  requirements: NodeRequirement[];
  taints: Taint[];
  startupTaints: Taint[];
  /** It launches Nodes for pods, and has no fixed number of them. */
  isDynamic: boolean;
  /** It could launch one now. */
  canGrow: boolean;
  /** A digest of what it says of its Nodes. */
  version: string;
}

export interface Autoscalers {
  /** By name. */
  nodePools: ReadonlyMap<string, NodePool>;
  clusterAutoscaler?: { canGrow: boolean };
}

/** A Node as the scheduler sees it before a change, and afterwards. */
export interface Move {
  /**
   * Only a `working` Node can take a pod now. One that is `resting` is down or out of service, a `spare` is a shape that
   * a pool has had, and one that is `unused` has never run a pod: it is joining, or is made up from a selector.
   */
  standing: "working" | "resting" | "spare" | "unused";
  before: Site;
  after: Site;
}

/** `today` compares the Nodes as they stand, and `tomorrow` the Nodes that would replace them. */
export type Comparison = "today" | "tomorrow";

/** The registration of a Node that a group has had. */
export interface PoolShape {
  name: string;
  labels: Record<string, string>;
  taints?: Taint[];
  allocatable?: Record<string, number>;
  seen: string;
}

/** By group. */
export type Pools = ReadonlyMap<string, readonly PoolShape[]>;

/** A dependent that the group's edit would leave with no Node. */
export interface Stranded extends Workload {
  group: string;
  pods: number;
  why: string;
}

/** That, with what the next review needs to know of it. */
export interface Finding extends Stranded {
  code?: Misfit["code"] | "until" | "unlisted";
  comparison: Comparison;
  /** A digest of the placement that has no home. */
  demands: string;
  placement?: Placement;
  /** A digest of what was read of the dependent, which changes when someone mends it. */
  version?: string;
  /** The pod that stands for a dependent with no template, and since when all of its pods have been gone. */
  pod?: string;
  goneSince?: string;
  /** Of an object that selects Nodes. */
  resource?: string;
  /** For a workload that would be short: how many pods it wanted, and how many Nodes it would have had. */
  replicas?: number;
  homes?: number;
}

/** What the review before a Node's turn says of one group's edit. */
export interface TurnReview {
  /** It is absent until the Node's pods have been read. */
  displaces?: boolean;
  found: Finding[];
  needs: Need[];
  /** The edit comes from the Node's own labels, so what it strands says nothing of the group's rollout. */
  isRelabel?: boolean;
  /** What a relabel has to wait for. */
  unreadable?: string;
}

/** One group before an edit and after it. One that shapes no Node is absent, or is as if in Observe. */
export interface GroupEdit {
  name: string;
  before?: Group;
  after?: Group;
  /** The shape that the group had before it was deleted or went idle. */
  served?: Group;
  /** Nothing tells what the group gave a new Node before, so the Nodes as they stand have to. */
  isUnknownBefore?: boolean;
  leave: Leave;
  /** What an earlier review found. Under the very same edit, only a working home ends such a hold. */
  known?: { findings: readonly Finding[]; isSameEdit: boolean };
}

/** Which dependents someone has let an edit strand. */
export interface Leave {
  allowStranding?: readonly PodSelector[];
  /** From `drover rollout continue`, each by `waiverOf`. */
  waived?: readonly string[];
}

/**
 * Work that may take long or lack facts. It yields what it needs, and goes on once the caller has added that to the
 * facts, or has failed to. It yields nothing where the caller may do other work in between.
 */
export type Steps<T> = Generator<readonly Need[] | undefined, T, void>;

/** Among the items whose site a pod fits. */
export interface Search<T> {
  find(placement: Placement, test?: (item: T) => boolean): T | undefined;
  /** Pods that fit the same items mostly get the very same list. */
  all(placement: Placement): readonly T[];
}

/** A fleet before a change and after it. */
export interface Homes<M extends Move = Move> {
  /** These two search the Nodes that could lose a pod by the change; the second only those that are working. */
  changedBefore: Search<M>;
  changedAfter: Search<M>;
  changed: readonly M[];
  /** These search all Nodes beforehand, all afterwards, and only the working ones. */
  before: Search<M>;
  after: Search<M>;
  workingAfter: Search<M>;
  named(name: string): M | undefined;
  all(): readonly M[];
}

/** A Node that is read only while it is planned, so that its keeper can hold it in a smaller form. */
export interface KeptNode {
  name: string;
  read(): Node;
}
