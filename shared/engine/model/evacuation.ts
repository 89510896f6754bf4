/** Taking pods off a Node through the Eviction API, for a drain or before a NoExecute taint. */

import type { Taint } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import type { DrainOptions, DrainTerms } from "../../policy/schema/cordon.ts";
import type { DrainAllowance } from "./reason.ts";

/** The uids of the pods that each controller had on the Node, by the controller's uid. */
export type Rosters = Record<string, string[]>;

export interface ProgressDetails {
  since: string;
  /** For people to read. */
  detail?: string;
  /** When a pod last went. */
  movedAt?: string;
  rosters?: Rosters;
  /** The pods that are left wait for an earlier tier, or for a gate, so their time-out has not begun. */
  queued?: true;
  /** The evacuation has not begun: a drain waits for its `startWhen`, or an eviction for room in the budget. */
  awaitsStart?: true;
}

/** How far an evacuation has come. It is kept on the Node, so that any call can carry on. */
export type DrainProgress =
  /** Pods are leaving. From `emptyAt`, only volumes are left to detach. */
  | (ProgressDetails & { state: "Draining"; emptyAt?: string })
  /** A pod may not be evicted, or the time-out has passed, or the Node is empty. */
  | (ProgressDetails & { state: "Blocked" | "TimedOut" | "Drained"; emptyAt?: undefined });

/** Times are in epoch milliseconds. */
export interface EvacuationTiming {
  /** No pod is evicted before this. */
  startsAt: number;
  /** For an interruption: from here on, `order`, `Wait` and `delay` no longer count. */
  hurriesAt?: number;
  /** For an interruption: here the drain has timed out, whatever progress it makes. */
  endsAt?: number;
}

/** The part of a group's drain terms that says what happens to each pod. */
export type PodTerms = Pick<DrainTerms, "pods" | "doNotEvict">;

export interface EvictionTerms {
  options: DrainOptions;
  /** Those of the Node's other groups. A pod that any of them waits for or skips is not evicted. */
  otherTerms: PodTerms[];
}

/** An order to evict pods, which the caller carries out step by step. */
export interface Evacuation extends EvictionTerms, EvacuationTiming {
  reason: string;
  /** The machine is going away, so one protected pod must not keep the others from leaving in good order. */
  urgent: boolean;
  /** The controller that alone asks for the drain. Only it knows whether it still does, so only it evicts. */
  by?: string;
  /** Someone has cordoned the Node anew since it was drained. A pod made up to this time may have slipped in before. */
  cordonedAgainAt?: number;
  /** The NoExecute taints that will land afterwards. With these, only the pods that they would remove have to go. */
  taints?: Taint[];
  progress: DrainProgress;
}

/** What an evacuation does with a pod. The first four hold it up. */
export type Fate =
  | "evict"
  /** The pod is to finish by itself. */
  | "wait"
  | "terminating"
  /** The options do not allow the pod to go. */
  | "protected"
  /** A DaemonSet's pod, a mirror pod, one that the terms skip, or one that tolerates the taints. */
  | "stay"
  /** Its controller has put it back on the Node after an eviction. */
  | "returned"
  /** Drover's own pod. It is asked to go once all the others have, and nothing waits for it. */
  | "own"
  /** Only the pod's object is left. */
  | "gone";

export interface SortedPod {
  pod: Pod;
  fate: Fate;
  tier: number;
  /** For a protected pod, the option that would let it go. */
  needs?: DrainAllowance;
}

export interface Refusal {
  pod: Pod;
  why: string;
  byBudget: boolean;
}

/** What one step of an evacuation did. */
export interface EvacuationStep {
  /** The Node's pods before the step, and after it. */
  before: readonly SortedPod[];
  after: readonly SortedPod[];
  evicted: readonly Pod[];
  deleted: readonly Pod[];
  refusals: readonly Refusal[];
}
