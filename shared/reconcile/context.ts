/** What a function has to work with: a runtime that outlives calls, and one call's own deadline and allowances. */

import type { Node } from "../api/node.ts";
import type { Clock } from "../base/clock.ts";
import type { AcceptedPolicy } from "../engine/index.ts";
import type { KubeClient } from "../kube/client.ts";
import { createPauseWatch, type PauseWatch } from "../store/pause.ts";
import type { Log } from "../telemetry/log.ts";
import type { Measure } from "../telemetry/metrics.ts";
import type { AcceptedSnapshot } from "./accepted.ts";
import { readAccepted } from "./accepted.ts";
import type { FactLookup, KnownFacts } from "./facts/fetcher.ts";
import { createFactLookup } from "./facts/lookup.ts";
import type { Fights } from "./fights.ts";
import type { PolicySource } from "./policy-source.ts";

/** The API server's patch throughput levels off here. */
export const CONCURRENCY = 8;
const ROUTINE_EVENTS_PER_CALL = 100;
/** So that one request which hangs does not hold up every call behind it. */
const POLICY_PATIENCE_MS = 2000;

/** What Lambda, `serve` or the command line supplies. */
export interface HostServices {
  log: Log;
  measure: Measure;
}

export interface Runtime extends HostServices {
  kube: KubeClient;
  clock: Clock;
  policySource: PolicySource;
  fights: Fights;
  /** The process is told to stop: a sweep ends early, as at its deadline, and saves its place. */
  stop?: AbortSignal;
  /** Told of each Node as Drover has just written it. */
  onWrite?(node: Node): void;
  /** Why this call's review could not be stored. No edit lands in the call then. */
  unstored?: string;
}

export interface ReconcileContext extends Runtime {
  /** Epoch milliseconds. `kube` sends nothing later. */
  deadline: number;
  /** With the pause. Read it after the Nodes that it is for: it is then no older than any policy that shaped them. */
  readPolicy(): Promise<AcceptedPolicy>;
  ifPausedSince: PauseWatch["ifPausedSince"];
  lookup: FactLookup;
  /** How many more Events this call may post about templates and taints. */
  routineEvents: number;
}

/** The parts of one call share `pods`, so that what its review has read serves its turns too. */
export function createContext(runtime: Runtime, deadline = Infinity, pods?: KnownFacts["pods"]): ReconcileContext {
  const kube = runtime.kube.until(deadline);
  const watch = createPauseWatch({ kube, clock: runtime.clock });
  return {
    ...runtime,
    kube,
    deadline,
    async readPolicy() {
      const { policy } = await readSnapshot({ ...runtime, kube });
      watch.note(policy);
      return policy;
    },
    ifPausedSince: watch.ifPausedSince,
    lookup: createFactLookup({ kube, clock: runtime.clock }, pods),
    routineEvents: ROUTINE_EVENTS_PER_CALL,
  };
}

export function isOver({ deadline, clock, stop }: ReconcileContext): boolean {
  return clock.now() >= deadline || !!stop?.aborted;
}

export function currentTime({ clock }: Runtime): Date {
  return new Date(clock.now());
}

/** The share of the time left that each piece of work may use, so that it cannot starve what follows it. */
const SHARES = {
  /** Of a sweep. The rest is for the Nodes, which go on under what is accepted. */
  review: 0.7,
  /** Of a sweep. */
  nodeSets: 0.25,
  /** Of a sweep. The rest is for the bookmark and the groups' status. */
  nodes: 0.9,
  /** Of the time for the Nodes. The rest is for turns and drains. */
  paging: 0.6,
  /** Of the time after paging, and of one grant's write window. The rest is for patches under way to end. */
  turns: 0.75,
  /** Of the time for one NodeSet. The rest is for its status. */
  scaling: 0.8,
  /** Of the time for a batch of notices. The rest is for answering the cloud. */
  notices: 0.75,
} as const;

export function endOfShare({ deadline, clock }: { deadline: number; clock: Clock }, work: keyof typeof SHARES): number {
  return clock.now() + (deadline - clock.now()) * SHARES[work];
}

/** The accepted policy with the pause and the requests, and with what it was compiled from. */
export async function readSnapshot({ kube, clock, policySource, unstored }: Runtime): Promise<AcceptedSnapshot> {
  const read = (reader: KubeClient): Promise<AcceptedSnapshot> => readAccepted(policySource, { kube: reader, clock });
  const snapshot = await kube.share(policySource, read, POLICY_PATIENCE_MS);
  const { rollouts } = snapshot.policy;
  if (!unstored || !rollouts || rollouts.unreadable) return snapshot;
  return { ...snapshot, policy: { ...snapshot.policy, rollouts: { ...rollouts, unreadable: unstored } } };
}
