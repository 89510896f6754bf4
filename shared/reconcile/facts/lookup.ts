/** Fetches the facts that plans need, and only those. Each question is put once in a call, however many Nodes have it. */

import type { PersistentVolume } from "../../api/pod.ts";
import { mapLimited } from "../../base/async.ts";
import { messageOf } from "../../base/errors.ts";
import { once } from "../../base/once.ts";
import { addVolumeTerms, type Need, type NodePlan, type NodeTerms, type VolumeTerms } from "../../engine/index.ts";
import type { KubeClient } from "../../kube/client.ts";
import { listPages } from "../../kube/list.ts";
import { PATHS } from "../../kube/paths.ts";
import { getDaemonSet } from "../../kube/pods.ts";
import type { Policy } from "../../policy/policy.ts";
import { fetchAnswer } from "./answers.ts";
import type { FactSources, Fetcher } from "./fetcher.ts";
import { fetchOccupancy } from "./occupancy.ts";
import { fetchPendingPods } from "./pending-pods.ts";
import { fetchPodCheck } from "./pod-check.ts";
import { fetchReadyPods } from "./ready-pods.ts";
import { fetchTolerations } from "./tolerations.ts";

export interface FactLookup extends FactSources {
  /** The lookup whose answers hold for every Node. That is this one, unless it is for a single Node. */
  fleet(): FactLookup;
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

/** Usage is counted under the ledger, and the pause is read along with the policy, so neither is looked up here. */
type LookedUp = Exclude<Need, { kind: "usage" | "pause" }>;

const FETCHERS: { [Kind in LookedUp["kind"]]: Fetcher<Extract<Need, { kind: Kind }>> } = {
  readyPods: fetchReadyPods,
  occupancy: fetchOccupancy,
  podCheck: fetchPodCheck,
  pendingPods: fetchPendingPods,
  tolerations: fetchTolerations,
  object: fetchAnswer,
  podsReady: fetchAnswer,
  noPendingPods: fetchAnswer,
};

export function isLookedUp(need: Need): need is LookedUp {
  return need.kind in FETCHERS;
}

export function isQuestion(need: Need): boolean {
  return isLookedUp(need) && FETCHERS[need.kind] === fetchAnswer;
}

export function createFactLookup({ kube, clock, checks }: Pick<FactSources, "kube" | "clock" | "checks">): FactLookup {
  const fleet: FactLookup = lookupOver(() => fleet, {
    kube,
    clock,
    checks,
    facts: {
      readyPods: new Map(),
      missingDaemonSets: new Set(),
      occupied: new Map(),
      answers: new Map(),
      refused: new Map(),
      pods: { tolerations: new Map() },
    },
    daemonSet: oncePerKey((id) => getDaemonSet(kube, id)),
    volumes: once(() => listVolumeTerms(kube)),
    planFleetWith: async (plan, policy) => (await fleet.planWith(() => plan(fleet.facts), policy)).plans,
  });
  return fleet;
}

type Fetches = Map<string, Promise<string | undefined>>;

/** `forStart` has the fetches for `startWhen`, whose answers hold for every Node and are forgotten together. */
function lookupOver(fleet: () => FactLookup, sources: FactSources, forStart: Fetches = new Map()): FactLookup {
  const lasting: Fetches = new Map();
  /** Resolves to why the answer could not be had, if it could not. */
  function ask(question: string, need: LookedUp, policy: Policy): Promise<string | undefined> {
    const fetch = FETCHERS[need.kind] as Fetcher<LookedUp>;
    const answers = isQuestion(need) ? forStart : lasting;
    if (!answers.has(question))
      answers.set(
        question,
        fetch(need, sources, policy).then(() => undefined, messageOf),
      );
    return answers.get(question) as Promise<string | undefined>;
  }
  return {
    ...sources,
    fleet,
    forNode: (onlyNode) =>
      lookupOver(
        fleet,
        {
          ...sources,
          onlyNode,
          facts: { ...sources.facts, readyPods: new Map(), occupied: new Map() },
        },
        forStart,
      ),
    forgetAnswers() {
      const hadAny = forStart.size > 0;
      forStart.clear();
      sources.facts.answers.clear();
      return hadAny;
    },
    async planWith(plan, policy) {
      const asked = new Set<string>();
      for (;;) {
        const plans = await plan();
        const needs = new Map(
          plans.flatMap(({ needs }) => needs.filter(isLookedUp)).map((need) => [JSON.stringify(need), need]),
        );
        if (needs.size === 0) return { plans, failures: [] };
        const isNew = [...needs.keys()].some((question) => !asked.has(question));
        const outcomes = await mapLimited([...needs], { limit: 8 }, ([question, need]) => {
          asked.add(question);
          return ask(question, need, policy);
        });
        if (!isNew || !outcomes.includes(undefined))
          return { plans, failures: [...new Set(outcomes)].filter((why) => why !== undefined) };
      }
    },
  };
}

async function listVolumeTerms(kube: KubeClient): Promise<VolumeTerms> {
  const terms = new Map<string, NodeTerms>();
  for await (const { items } of listPages<PersistentVolume>(kube, PATHS.persistentVolumes))
    addVolumeTerms(terms, items);
  return terms;
}

function oncePerKey<T>(ask: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const answers = new Map<string, Promise<T>>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, ask(key));
    return answers.get(key) as Promise<T>;
  };
}
