/** The answer of a predicate or a gate, which may be that a fact is missing. */

import type { ObjectClause } from "../../policy/schema/cluster-clauses.ts";
import type { PodSelector } from "../../policy/schema/pods.ts";
import type { Workload } from "./pods.ts";

/** What a `startWhen` asks about the rest of the cluster. The answer goes into `facts.answers`. */
export type Question =
  | { kind: "object"; object: ObjectClause }
  | { kind: "podsReady"; pods: PodSelector }
  | { kind: "noPendingPods"; pods: PodSelector; group: string };

/** A fact that a plan lacks. The caller fetches it and plans again. */
export type Need =
  | Question
  /** The Ready pods of a DaemonSet, named as `namespace/name`, for `facts.readyPods`. */
  | { kind: "readyPods"; daemonSet: string }
  /** Whether the Node runs any workload, for `facts.occupied`. */
  | { kind: "occupancy"; node: string }
  /** The pods on a Node, for `facts.pods.dependents`. */
  | { kind: "residents"; node: string }
  /** The controller of one dependent, or all controllers, likewise. */
  | { kind: "controllers"; of?: Workload }
  /** Every pod and controller, likewise. */
  | { kind: "dependents" }
  /** The load balancers and the objects that select Nodes, for `facts.pods.selectors`. */
  | { kind: "selectors" }
  /** What Karpenter and cluster-autoscaler would launch, for `facts.pods.autoscalers`. */
  | { kind: "autoscalers" }
  /** Every Node, for `facts.pods.fleet`. */
  | { kind: "fleet" }
  /** The fleet under the policy with this digest, for `facts.pods.homesUnder`. */
  | { kind: "homes"; policy: string }
  /** The shapes that the groups' Nodes have had, for `facts.pods.pools`. */
  | { kind: "pools" }
  /** The pods that the scheduler cannot place, for `facts.pods.pending`. */
  | { kind: "pendingPods" }
  /** What the Node's pods tolerate, for `facts.pods.tolerations`. */
  | { kind: "tolerations"; node: string }
  /** A count of the budgets, for `facts.usage`. */
  | { kind: "usage" }
  /** Whether Drover is paused, for a caller that has set `facts.isPauseUnread`. */
  | { kind: "pause" };

/** `why` names what stands in the way. What is unknown starts nothing and ends nothing. */
export type Verdict =
  | { is: "yes"; why?: undefined; needs?: undefined }
  /** `code` is there if time alone will not change the answer. */
  | { is: "no"; why: string; code?: HaltReason | "CannotJudge" | "BudgetBlocked"; needs?: undefined }
  /** `needs` is empty where only time will tell. */
  | { is: "unknown"; why: string; needs: readonly Need[] };

export type HaltReason = "NodeStalled" | "NodesFailed" | "WorkloadStranded" | "CannotCheck" | "UpdateRefused";
