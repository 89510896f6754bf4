/** Works out every fact about pods from a snapshot of them, for a caller that has no cluster to ask. */

import { NAMESPACE } from "../../api/keys.ts";
import type { Node } from "../../api/node.ts";
import { nameOf } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import { AUTOSCALER_STATUS, NODE_POOLS, resourceOf, SERVICES, selectingKinds } from "../../api/resources.ts";
import type { JsonObject } from "../../base/json.ts";
import { dig } from "../../base/json.ts";
import { once, oncePer } from "../../base/once.ts";
import type { Policy } from "../../policy/policy.ts";
import { clauseSets, daemonSetsIn, predicatesOf } from "../../policy/reads.ts";
import type { ObjectClause } from "../../policy/schema/cluster-clauses.ts";
import { isWorkload } from "../disrupt/evacuation/pods.ts";
import { addReadiness, judgeObject, judgePending, judgeReadiness } from "../fit/answers.ts";
import type { Catalog } from "../fit/catalog.ts";
import { catalogOf } from "../fit/catalog.ts";
import { asPendingPod, daemonSetOf, isUnschedulable, matchesPod, tolerationsAmong } from "../fit/pods.ts";
import { questionId, questionsIn } from "../inspect/predicate/cluster.ts";
import { addReadyPod } from "../inspect/predicate/daemon-pods.ts";
import type {
  AcceptedPolicy,
  Dependents,
  Facts,
  FleetInput,
  KeptNode,
  PodFacts,
  Pools,
  Question,
  ReadyPod,
  Selectors,
  Verdict,
  Workloads,
} from "../model/index.ts";
import { autoscalersOf } from "./autoscalers.ts";
import { CONTROLLERS, daemonSetsById, isController } from "./controllers.ts";
import { createDependents } from "./dependents.ts";
import { addSelectors } from "./selectors/selectors.ts";
import { finishSteps } from "./steps.ts";
import { surveyHomes } from "./turn.ts";

/** A fact that the caller gives itself stays as it is. */
export function factsFrom(
  { nodes, others = [], workloads, facts: given, policy, now }: FleetInput,
  pools?: Pools,
): Facts | undefined {
  if (!workloads) return given;
  const { pods, daemonSets, objects = [] } = workloads;
  const catalog = once(() => catalogOf(workloads));
  const byId = daemonSetsById(workloads);
  const named = [
    ...[...policy.groups, ...(policy.rollouts?.written.groups ?? [])]
      .flatMap(({ spec }) => predicatesOf(spec))
      .map(({ predicate }) => predicate),
    ...(policy.requests?.valid.flatMap(({ spec }) => spec.doneWhen ?? []) ?? []),
  ].flatMap(daemonSetsIn);
  const readyPods = new Map([...named, ...byId.keys()].map((id) => [id, new Map<string, ReadyPod>()]));
  const fleet = new Map([...others, ...nodes].map((node) => [nameOf(node), node]));
  const podsOn = new Map([...fleet.keys()].map((name): [string, Pod[]] => [name, []]));
  for (const pod of pods) {
    podsOn.get(pod.spec?.nodeName ?? "")?.push(pod);
    const ready = readyPods.get(daemonSetOf(pod) ?? "");
    if (ready) addReadyPod(ready, pod);
  }
  const pending = pods.filter(isUnschedulable).map((pod) => asPendingPod(pod, catalog()));
  function answer(question: Question): Verdict {
    if (question.kind === "object") return judgeObject(question.object, findObject(objects, question.object));
    const { pods: selector } = question;
    if (question.kind === "podsReady")
      return judgeReadiness(selector, addReadiness({ matched: 0, unready: [] }, selector, pods));
    const matching = pending.filter((pod) => matchesPod(selector, pod));
    return judgePending(matching, { group: question.group, nodes: [...fleet.values()], policy });
  }
  const facts: Facts = {
    answers: new Map(questionsOf(policy).map((question) => [questionId(question), answer(question)])),
    readyPods,
    missingDaemonSets: new Set(daemonSets && named.filter((id) => !byId.has(id))),
    occupied: new Map([...podsOn].map(([name, own]) => [name, own.some((pod) => isWorkload(pod, NAMESPACE))])),
    ...given,
  };

  const dependents = once(() => dependentsAmong(workloads, catalog()));
  const selectors = once(() => selectorsAmong(workloads));
  const autoscalers = once(() =>
    autoscalersOf(
      objects.filter((object) => resourceOf(object) === NODE_POOLS),
      findObject(objects, { apiVersion: "v1", kind: "ConfigMap", ...AUTOSCALER_STATUS }),
    ),
  );
  const tolerations = once(() => new Map([...podsOn].map(([name, own]) => [name, tolerationsAmong(own)])));
  const homes = oncePer((under: AcceptedPolicy) =>
    finishSteps(surveyHomes({ policy: under, now, facts: { ...facts, pods: known } })),
  );
  const known: PodFacts = {
    // Most sweeps have no edit that asks for them.
    get dependents() {
      return dependents();
    },
    get selectors() {
      return selectors();
    },
    get autoscalers() {
      return autoscalers();
    },
    fleet: [...fleet.values()].map(keep),
    pools,
    homesUnder: homes,
    pending,
    get tolerations() {
      return tolerations();
    },
  };
  return { pods: known, ...facts };
}

/** All that the groups' `startWhen` may ask about the cluster. */
export function questionsOf({ groups }: Policy): Question[] {
  return groups.flatMap(({ name, spec }) =>
    predicatesOf(spec)
      .flatMap(({ predicate }) => clauseSets(predicate))
      .flatMap((clauses) => questionsIn(clauses, name)),
  );
}

function findObject(
  objects: readonly JsonObject[],
  { apiVersion, kind, namespace, name }: ObjectClause,
): JsonObject | undefined {
  return objects.find(
    (object) =>
      object.apiVersion === apiVersion &&
      object.kind === kind &&
      dig(object, "metadata", "name") === name &&
      dig(object, "metadata", "namespace") === namespace,
  );
}

function selectorsAmong({ objects = [], dependents }: Workloads): Selectors {
  const [selectors, kinds] = [{ dependents: [], unknown: [] }, selectingKinds(dependents)];
  for (const object of objects) {
    const resource = (object.kind !== "Pod" && resourceOf(object)) || "";
    const fields = kinds.get(resource);
    const metadata = { namespace: resource === SERVICES ? "default" : undefined, ...(object.metadata as object) };
    if (fields) addSelectors(selectors, { resource, kind: object.kind as string, fields }, { ...object, metadata });
  }
  return selectors;
}

function dependentsAmong(
  { pods, daemonSets = [], objects = [], controllers = [] }: Workloads,
  catalog: Catalog,
): Dependents {
  const dependents = createDependents();

  for (const kind of Object.keys(CONTROLLERS)) {
    const isOfKind = (object: JsonObject): boolean => object.kind === kind && isController(object);
    for (const one of kind === "DaemonSet" ? daemonSets : objects.filter(isOfKind))
      dependents.addController(kind, one, catalog);
    for (const one of controllers.filter(isOfKind)) dependents.layOver(kind, one, catalog);
  }
  for (const pod of pods) dependents.addPod(pod, catalog);
  dependents.isWhole = true;
  return dependents;
}

export function keep(node: Node): KeptNode {
  return { name: nameOf(node), read: () => node };
}
