/** Works out every fact about pods from a snapshot of them, for a caller that has no cluster to ask. */

import { NAMESPACE } from "../../api/keys.ts";
import { keyOf, nameOf } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import { daemonSetsIn, predicatesOf } from "../../policy/reads.ts";
import { isWorkload } from "../disrupt/evacuation/pods.ts";
import { addVolumeTerms } from "../fit/placement.ts";
import { asPendingPod, daemonSetOf, isUnschedulable, tolerationsAmong } from "../fit/pods.ts";
import { addReadyPod } from "../inspect/predicate/daemon-pods.ts";
import type { Facts, FleetInput, ReadyPod } from "../model/index.ts";
import { createPodChecker } from "./check.ts";
import { outlookOf } from "./outlook.ts";

/** A fact that the caller gives itself stays as it is. */
export function factsFrom({ nodes, others = [], workloads, facts: given, policy, now }: FleetInput): Facts | undefined {
  if (!workloads) return given;
  const { pods, daemonSets, persistentVolumes = [], persistentVolumeClaims } = workloads;
  const volumes = addVolumeTerms(new Map(), persistentVolumes, persistentVolumeClaims);
  const byId = new Map(daemonSets?.map((daemonSet) => [keyOf(daemonSet), daemonSet]));
  const named = policy.groups
    .flatMap(({ spec }) => predicatesOf(spec))
    .flatMap(({ predicate }) => daemonSetsIn(predicate));
  const readyPods = new Map([...named, ...byId.keys()].map((id) => [id, new Map<string, ReadyPod>()]));
  const fleet = new Map([...others, ...nodes].map((node) => [nameOf(node), node]));
  const podsOn = new Map([...fleet.keys()].map((name): [string, Pod[]] => [name, []]));
  for (const pod of pods) {
    podsOn.get(pod.spec?.nodeName ?? "")?.push(pod);
    const ready = readyPods.get(daemonSetOf(pod) ?? "");
    if (ready) addReadyPod(ready, pod);
  }
  const facts: Facts = {
    readyPods,
    missingDaemonSets: new Set(daemonSets && named.filter((id) => !byId.has(id))),
    occupied: new Map([...podsOn].map(([name, own]) => [name, own.some((pod) => isWorkload(pod, NAMESPACE))])),
    ...given,
  };

  const checker = createPodChecker(policy);
  for (const node of fleet.values()) checker.addNode(outlookOf({ node, policy, now, facts }));
  for (const pod of pods) checker.addPod(pod, volumes, byId.get(daemonSetOf(pod) ?? ""));
  return {
    pods: {
      check: checker.finish(fleet.keys()),
      pending: pods.filter(isUnschedulable).map((pod) => asPendingPod(pod, volumes)),
      tolerations: new Map([...podsOn].map(([name, own]) => [name, tolerationsAmong(own)])),
    },
    ...facts,
  };
}
