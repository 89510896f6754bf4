/** Works out every fact about pods from a snapshot of them, for a caller that has no cluster to ask. */

import { NAMESPACE } from "../../api/keys.ts";
import { keyOf, nameOf } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import type { JsonObject } from "../../base/json.ts";
import { dig } from "../../base/json.ts";
import { once } from "../../base/once.ts";
import type { Policy } from "../../policy/policy.ts";
import { clauseSets, daemonSetsIn, predicatesOf } from "../../policy/reads.ts";
import type { ObjectClause } from "../../policy/schema/cluster-clauses.ts";
import { isWorkload } from "../disrupt/evacuation/pods.ts";
import { addReadiness, judgeObject, judgePending, judgeReadiness } from "../fit/answers.ts";
import { addVolumeTerms } from "../fit/placement.ts";
import { asPendingPod, daemonSetOf, isUnschedulable, matchesPod, tolerationsAmong } from "../fit/pods.ts";
import { questionId, questionsIn } from "../inspect/predicate/cluster.ts";
import { addReadyPod } from "../inspect/predicate/daemon-pods.ts";
import type { Facts, FleetInput, Question, ReadyPod, Verdict } from "../model/index.ts";
import { createPodChecker } from "./check.ts";
import { outlookOf } from "./outlook.ts";

/** A fact that the caller gives itself stays as it is. */
export function factsFrom({ nodes, others = [], workloads, facts: given, policy, now }: FleetInput): Facts | undefined {
  if (!workloads) return given;
  const { pods, daemonSets, persistentVolumes = [], persistentVolumeClaims, objects = [] } = workloads;
  const volumes = addVolumeTerms(new Map(), persistentVolumes, persistentVolumeClaims);
  const byId = new Map(daemonSets?.map((daemonSet) => [keyOf(daemonSet), daemonSet]));
  const named = [
    ...policy.groups.flatMap(({ spec }) => predicatesOf(spec)).map(({ predicate }) => predicate),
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
  const pending = pods.filter(isUnschedulable).map((pod) => asPendingPod(pod, volumes));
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

  const check = once(() => {
    const checker = createPodChecker(policy);
    for (const node of fleet.values()) checker.addNode(outlookOf({ node, policy, now, facts }));
    for (const pod of pods) checker.addPod(pod, volumes, byId.get(daemonSetOf(pod) ?? ""));
    return checker.finish(fleet.keys());
  });
  return {
    pods: {
      // It plans every Node once more, and most sweeps have no edit that asks for it.
      get check() {
        return check();
      },
      pending,
      tolerations: new Map([...podsOn].map(([name, own]) => [name, tolerationsAmong(own)])),
    },
    ...facts,
  };
}

/** All that the groups' `startWhen` may ask about the cluster. */
export function questionsOf({ groups }: Policy): Question[] {
  return groups.flatMap(({ name, spec }) =>
    predicatesOf(spec)
      .flatMap(({ predicate }) => clauseSets(predicate))
      .flatMap((clauses) => questionsIn(clauses, name)),
  );
}

function findObject(objects: readonly JsonObject[], { apiVersion, kind, namespace, name }: ObjectClause): unknown {
  return objects.find(
    (object) =>
      object.apiVersion === apiVersion &&
      object.kind === kind &&
      dig(object, "metadata", "name") === name &&
      dig(object, "metadata", "namespace") === namespace,
  );
}
