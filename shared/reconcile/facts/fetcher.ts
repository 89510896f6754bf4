/** What every fetcher has in common. */

import type { DaemonSet, Toleration } from "../../api/pod.ts";
import type { Clock } from "../../base/clock.ts";
import type {
  DependentsReader,
  Facts,
  Homes,
  Need,
  NodePlan,
  PodFacts,
  ReadyNodes,
  RefusedChange,
  Verdict,
  Workloads,
} from "../../engine/index.ts";
import type { KubeClient } from "../../kube/client.ts";
import type { Discovery } from "../../kube/discovery.ts";
import type { Policy } from "../../policy/policy.ts";
import type { CatalogReader } from "./catalog.ts";

export interface KnownFacts extends Facts {
  readyPods: Map<string, ReadyNodes>;
  missingDaemonSets: Set<string>;
  occupied: Map<string, boolean>;
  answers: Map<string, Verdict>;
  refused: Map<string, RefusedChange[]>;
  pods: PodFacts & {
    tolerations: Map<string, Toleration[][]>;
    dependents: DependentsReader;
    /** For a plan: the workloads that lie over the cluster's. */
    controllers?: Workloads["controllers"];
    /** By `digestOfShapes`. */
    homes: Map<string, Homes>;
  };
}

export interface FactSources {
  kube: KubeClient;
  clock: Clock;

  facts: KnownFacts;
  daemonSet(id: string): Promise<DaemonSet | undefined>;
  discover: Discovery;
  /** With all that these pods name. */
  catalogFor: CatalogReader;
  /** The lookup whose answers hold for every Node. That is this one, unless it is for a single Node. */
  fleet(): FactLookup;
  /** The answers need hold only for this Node. */
  onlyNode?: string;
}

/** Adds the answer to `sources.facts`, or throws. `policy` is the one that the plan was made with. */
export type Fetcher<N extends Need> = (need: N, sources: FactSources, policy: Policy) => Promise<void>;

export interface FactLookup extends FactSources {
  /** A lookup that lists only this Node's pods. */
  forNode(name: string): FactLookup;
  /** Forgets what `startWhen` was told of the cluster, so that the next plan asks afresh. Says whether there was anything. */
  forgetAnswers(): boolean;
  /** Plans until nothing more can be learnt. What cannot be read stays unknown, and holds only what depends on it. */
  planWith<T extends Pick<NodePlan, "needs">>(
    plan: () => T[] | Promise<T[]>,
    policy: Policy,
  ): Promise<{ plans: T[]; failures: string[] }>;
}
