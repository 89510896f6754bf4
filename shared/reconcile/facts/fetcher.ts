/** What every fetcher has in common. */

import type { DaemonSet, Pod, Toleration } from "../../api/pod.ts";
import type { Clock } from "../../base/clock.ts";
import type { RefusedChange, Verdict } from "../../engine/index.ts";
import {
  claimsOf,
  type Facts,
  type Need,
  type NodePlan,
  type PodFacts,
  type ReadyNodes,
  type VolumeTerms,
} from "../../engine/index.ts";
import type { KubeClient } from "../../kube/client.ts";
import type { Policy } from "../../policy/policy.ts";

export interface KnownFacts extends Facts {
  readyPods: Map<string, ReadyNodes>;
  missingDaemonSets: Set<string>;
  occupied: Map<string, boolean>;
  answers: Map<string, Verdict>;
  refused: Map<string, RefusedChange[]>;
  pods: PodFacts & { tolerations: Map<string, Toleration[][]> };
}

/**
 * How far a call trusts the check against the pods that a sweep has stored. `recent` takes it as it is, `confirmed` looks
 * again at what it holds, and `renewed` also stores a new one.
 */
export type CheckReuse = "never" | "recent" | "confirmed" | "renewed";

export interface FactSources {
  kube: KubeClient;
  clock: Clock;
  checks: CheckReuse;
  facts: KnownFacts;
  daemonSet(id: string): Promise<DaemonSet | undefined>;
  /** The node affinity of the cluster's volumes. */
  volumes(): Promise<VolumeTerms>;
  /** Plans any Nodes of the fleet until nothing more can be learnt. */
  planFleetWith<T extends Pick<NodePlan, "needs">>(plan: (facts: Facts) => Promise<T[]>, policy: Policy): Promise<T[]>;
  /** The answers need hold only for this Node. */
  onlyNode?: string;
}

/** Adds the answer to `sources.facts`, or throws. `policy` is the one that the plan was made with. */
export type Fetcher<N extends Need> = (need: N, sources: FactSources, policy: Policy) => Promise<void>;

const NO_VOLUMES: VolumeTerms = new Map();

/** The volumes are listed only once a pod has one. */
export async function volumesFor(pods: readonly Pod[], { volumes }: FactSources): Promise<VolumeTerms> {
  return pods.some((pod) => claimsOf(pod).length > 0) ? volumes() : NO_VOLUMES;
}
