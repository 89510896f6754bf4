/** What every fetcher has in common. */

import type { DaemonSet } from "../../api/pod.ts";
import type { Facts, Need, ReadyNodes } from "../../engine/index.ts";
import type { KubeClient } from "../../kube/client.ts";

export interface KnownFacts extends Facts {
  readyPods: Map<string, ReadyNodes>;
  occupied: Map<string, boolean>;
}

export interface FactSources {
  kube: KubeClient;
  facts: KnownFacts;
  daemonSet(id: string): Promise<DaemonSet | undefined>;
  /** The answers need hold only for this Node. */
  onlyNode?: string;
}

/** Adds the answer to `sources.facts`, or throws. */
export type Fetcher<N extends Need> = (need: N, sources: FactSources) => Promise<void>;
