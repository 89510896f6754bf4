/** Fetches the facts that plans need, and only those. Each question is put once in a call, however many Nodes have it. */

import { mapLimited } from "../../base/async.ts";
import { messageOf } from "../../base/errors.ts";
import { oncePerKey } from "../../base/once.ts";
import type { Homes } from "../../engine/index.ts";
import { createDependents, digestOfShapes, type Need } from "../../engine/index.ts";
import { createDiscovery } from "../../kube/discovery.ts";
import { getDaemonSet } from "../../kube/pods.ts";
import type { Policy } from "../../policy/policy.ts";
import { fetchAnswer } from "./answers.ts";
import { fetchAutoscalers } from "./autoscalers.ts";
import { createCatalogReader } from "./catalog.ts";
import { fetchControllers, fetchDependents, fetchResidents } from "./dependents.ts";
import type { FactLookup, FactSources, Fetcher, KnownFacts } from "./fetcher.ts";
import { fetchFleet, fetchHomes, fetchPools } from "./fleet.ts";
import { fetchOccupancy } from "./occupancy.ts";
import { fetchPendingPods } from "./pending-pods.ts";
import { fetchReadyPods } from "./ready-pods.ts";
import { fetchSelectors } from "./selectors.ts";
import { fetchTolerations } from "./tolerations.ts";

/** Usage is counted under the ledger, and the pause is read along with the policy, so neither is looked up here. */
type LookedUp = Exclude<Need, { kind: "usage" | "pause" }>;

const FETCHERS: { [Kind in LookedUp["kind"]]: Fetcher<Extract<Need, { kind: Kind }>> } = {
  readyPods: fetchReadyPods,
  occupancy: fetchOccupancy,
  residents: fetchResidents,
  controllers: fetchControllers,
  dependents: fetchDependents,
  selectors: fetchSelectors,
  autoscalers: fetchAutoscalers,
  fleet: fetchFleet,
  pools: fetchPools,
  homes: fetchHomes,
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

function noPodsKnown(): KnownFacts["pods"] {
  const homes = new Map<string, Homes>();
  const homesUnder = ({ groups }: Policy): Homes | undefined => homes.get(digestOfShapes(groups));
  return { tolerations: new Map(), dependents: createDependents(), homes, homesUnder };
}

export function createFactLookup(
  { kube, clock }: Pick<FactSources, "kube" | "clock">,
  pods = noPodsKnown(),
): FactLookup {
  const discover = createDiscovery(kube);
  const fleet: FactLookup = lookupOver({
    kube,
    clock,
    facts: {
      readyPods: new Map(),
      missingDaemonSets: new Set(),
      occupied: new Map(),
      answers: new Map(),
      refused: new Map(),
      pods,
    },
    daemonSet: oncePerKey((id) => getDaemonSet(kube, id)),
    discover,
    catalogFor: createCatalogReader(kube, discover),
    fleet: () => fleet,
  });
  return fleet;
}

type Fetches = Map<string, Promise<string | undefined>>;

/** `forStart` has the fetches for `startWhen`, whose answers hold for every Node and are forgotten together. */
function lookupOver(sources: FactSources, forStart: Fetches = new Map()): FactLookup {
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
    forNode: (onlyNode) =>
      lookupOver(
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
