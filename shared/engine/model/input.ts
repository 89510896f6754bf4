/** All that a plan is made from. */

import type { Node, Taint } from "../../api/node.ts";
import type { Toleration } from "../../api/pod.ts";
import type { NoticeKind } from "../../policy/schema/cordon.ts";
import type { BudgetUsage } from "./budget.ts";
import type { AcceptedPolicy } from "./cluster.ts";
import type { RefusedChange } from "./draft.ts";
import type { DrainProgress } from "./evacuation.ts";
import type { PendingPod, Workloads } from "./pods.ts";
import type { DrainAllowance } from "./reason.ts";
import type { Autoscalers, Dependents, Homes, KeptNode, Pools, Selectors } from "./review.ts";
import type { Verdict } from "./verdict.ts";

/** Who makes the write. The API server blames a webhook's patch on the requester. */
export interface Actor {
  role: "kubelet" | "privileged";
  operation: "CREATE" | "UPDATE";
  /** The name under which the record notes an override. */
  user?: string;
}

/** Something that the caller asks for beyond policy. It is planned with everything else and lands in the same patch. */
export type Intent =
  /** `drover cordon`. */
  | { type: "cordon"; note?: string; until?: string; user?: string }
  /** A cordon that drains, within the budget. `by` names a controller; without it, a person asks. */
  | { type: "drain"; note?: string; allow?: DrainAllowance[]; by?: string; user?: string }
  /** Ends the reason of that controller, or else the person's. */
  | { type: "uncordon"; by?: string }
  /** `happenedAt`, in epoch milliseconds, is the same in every delivery of one notice. At `deadline` the machine goes. */
  | {
      type: "cloud";
      event: NoticeKind;
      note: string;
      until: string;
      happenedAt?: number;
      deadline?: string;
      notBefore?: string;
    }
  /** The cloud takes a notice back: the machine runs again, or the scheduled change with this `note` is off. */
  | { type: "calledOff"; event: NoticeKind; note: string; happenedAt: number }
  /** Reports a step of the evacuation that began at `progress.since` and has these `taints`. A drain has none. */
  | { type: "progress"; progress: DrainProgress; taints?: Taint[] }
  /** `drover release`: withdraws these groups, or everything. */
  | { type: "release"; groups: readonly string[] | "all" };

export interface ReadyPod {
  /** Epoch milliseconds. */
  readyAt?: number;
  hostIP?: string;
}

/** The Nodes on which a DaemonSet has a Ready pod: a Set of their names, or a Map that also describes each pod. */
export interface ReadyNodes {
  has(node: string): boolean;
  get?(node: string): ReadyPod | undefined;
}

/** What the caller knows beyond the Node. A fact that it leaves out is unknown: it starts nothing and ends nothing. */
export interface Facts {
  /** The stored Node, if the plan is the webhook's answer to an update. */
  previous?: Node;
  /** For each DaemonSet that the caller looked up, as `namespace/name`. */
  readyPods?: ReadonlyMap<string, ReadyNodes>;
  /** For each Node that the caller looked at, by name: whether it runs any workload. */
  occupied?: ReadonlyMap<string, boolean>;
  /** The DaemonSets that the caller looked up, and that do not exist. */
  missingDaemonSets?: ReadonlySet<string>;
  /** What edits are checked against. If it is left out altogether, they go on as if there were no pods. */
  pods?: PodFacts;
  /** The answer to each question that the caller has put to the cluster, by `questionId`. */
  answers?: ReadonlyMap<string, Verdict>;
  /** For each Node by name, the changes that the caller has tried to write, and that another admission controller refuses. */
  refused?: ReadonlyMap<string, readonly RefusedChange[]>;
  usage?: BudgetUsage;
  /** The caller reads `policy.pause` only when a plan needs it, and has not done so yet. */
  isPauseUnread?: boolean;
}

export interface PlanInput {
  node: Node;
  policy: AcceptedPolicy;
  now: Date;
  /** Default: a privileged update, as in a sweep. */
  actor?: Actor;
  facts?: Facts;
  intent?: Intent;
}

export interface FleetInput extends Omit<PlanInput, "node" | "actor"> {
  nodes: readonly Node[];
  /** Nodes that are not planned, but count in budgets. */
  others?: readonly Node[];
  /** Gives every fact about pods. */
  workloads?: Workloads;
  /** The Nodes that were passed over when cordons were last given out, longest waiting first. */
  queue?: readonly string[];
}

export interface PodFacts {
  dependents: Dependents;
  /** Every Node of the cluster, and the shapes that the groups have had. */
  fleet?: readonly KeptNode[];
  pools?: Pools;
  selectors?: Selectors;
  autoscalers?: Autoscalers;
  /** The fleet once every edit of the policy has landed, if the caller has worked that out. */
  homesUnder(policy: AcceptedPolicy): Homes | undefined;
  /** Why something that a review needs could not be read. Every edit that depends on it is held. */
  unreadable?: string;
  pending?: readonly PendingPod[] | { unreadable: string };
  /** For each Node that the caller looked at, the different sets of tolerations among the pods that could be evicted. */
  tolerations: ReadonlyMap<string, readonly Toleration[][]>;
}
