/** Fetches the facts that plans need, and only those. Each question is put once in a call, however many Nodes have it. */

import type { DaemonSet } from "../../api/pod.ts";
import { mapLimited } from "../../base/async.ts";
import { messageOf } from "../../base/errors.ts";
import type { Need, NodePlan } from "../../engine/index.ts";
import type { KubeClient } from "../../kube/client.ts";
import { getDaemonSet } from "../../kube/pods.ts";
import type { FactSources, Fetcher, KnownFacts } from "./fetcher.ts";
import { fetchOccupancy } from "./occupancy.ts";
import { fetchReadyPods } from "./ready-pods.ts";

export interface FactLookup {
  /** It grows as answers come. */
  facts: KnownFacts;
  /** The lookup whose answers hold for every Node. That is this one, unless it is for a single Node. */
  fleet(): FactLookup;
  /** Plans until nothing more can be learnt. What cannot be read stays unknown, and holds only what depends on it. */
  planWith<T extends Pick<NodePlan, "needs">>(
    plan: () => T[] | Promise<T[]>,
  ): Promise<{ plans: T[]; failures: string[] }>;
  daemonSet(id: string): Promise<DaemonSet | undefined>;
}

/** Usage is counted under the ledger, and the pause is read along with the policy, so neither is looked up here. */
type LookedUp = Exclude<Need, { kind: "usage" | "pause" }>;

const FETCHERS: { [Kind in LookedUp["kind"]]: Fetcher<Extract<Need, { kind: Kind }>> } = {
  readyPods: fetchReadyPods,
  occupancy: fetchOccupancy,
};

export function isLookedUp(need: Need): need is LookedUp {
  return need.kind in FETCHERS;
}

/** With `only`, just that Node's pods are listed, and the answers hold for it alone. */
export function createFactLookup(kube: KubeClient, only?: { node: string; fleet: FactLookup }): FactLookup {
  const facts: KnownFacts = { readyPods: new Map(), occupied: new Map() };
  const daemonSet = only?.fleet.daemonSet ?? oncePerKey((id) => getDaemonSet(kube, id));
  const sources: FactSources = { kube, facts, daemonSet, onlyNode: only?.node };
  const learn = oncePerKey((question) => {
    const need: LookedUp = JSON.parse(question);
    return (FETCHERS[need.kind] as Fetcher<LookedUp>)(need, sources);
  });

  const lookup: FactLookup = {
    facts,
    daemonSet,
    fleet: () => only?.fleet ?? lookup,
    async planWith(plan) {
      for (;;) {
        const plans = await plan();
        const questions = new Set(
          plans.flatMap(({ needs }) => needs.filter(isLookedUp).map((need) => JSON.stringify(need))),
        );
        if (questions.size === 0) return { plans, failures: [] };
        const outcomes = await mapLimited([...questions], { limit: 8 }, (question) =>
          learn(question).then(() => undefined, messageOf),
        );
        if (!outcomes.includes(undefined)) return { plans, failures: [...new Set(outcomes as string[])] };
      }
    },
  };
  return lookup;
}

function oncePerKey<T>(ask: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const answers = new Map<string, Promise<T>>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, ask(key));
    return answers.get(key) as Promise<T>;
  };
}
