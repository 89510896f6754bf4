/** Reads where a pod may run. A pod from a file may hold anything, so nothing here trusts a type. */

import { isOwnedBy, type Pod } from "../../api/pod.ts";
import { dig, digList, digText, isObject } from "../../base/json.ts";
import type { NodeRequirement, Placement } from "../model/index.ts";
import { apartOf, REQUIRED, requiredSpreadsOf, selectsItself } from "./apart.ts";
import type { Catalog } from "./catalog.ts";
import { deviceTiesOf } from "./devices.ts";
import { requestsOf } from "./requests.ts";
import { asText, termsOf } from "./terms.ts";
import { volumeTiesOf } from "./volumes.ts";

const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

export const FOLLOWS_OTHERS = "its affinity to other pods";
export const AVOIDS_OTHERS = "its anti-affinity to other workloads";

export function placementOf(pod: Pod, catalog: Catalog): Placement {
  const { spec } = pod;
  const selector = dig(spec, "nodeSelector");
  const devices = deviceTiesOf(pod, catalog);
  const requests = [...requestsOf(pod)];
  const prefers = preferencesOf(spec);
  return {
    selector: isObject(selector) ? Object.entries(selector).map(([key, value]) => [key, asText(value)]) : [],
    // A DaemonSet's pod is pinned to its Node, in the place of the affinity that its template has.
    affinity: isOwnedBy(pod, "apps", "DaemonSet")
      ? undefined
      : termsOf(dig(spec, "affinity", "nodeAffinity", REQUIRED)),
    ties: [...volumeTiesOf(pod, catalog), ...devices.ties],
    topologyKeys: topologyKeysIn([...requiredSpreadsOf(spec), ...digList(spec, "affinity", "podAffinity", REQUIRED)]),
    tolerations: digList(spec, "tolerations").filter(isObject),
    requests: requests.length > 0 ? requests : undefined,
    apart: apartOf(pod),
    prefers: prefers.length > 0 ? prefers : undefined,
    unseen: unseenOf(pod) ?? devices.unseen,
  };
}

function topologyKeysIn(terms: readonly unknown[]): string[] {
  return terms.flatMap((term) => digText(term, "topologyKey") || []);
}

function preferencesOf(spec: unknown): NodeRequirement[] {
  const preferred = (kind: string, field: string): unknown[] =>
    digList(spec, "affinity", kind, PREFERRED).map((entry) => dig(entry, field));
  const keys = topologyKeysIn([
    ...digList(spec, "topologySpreadConstraints").filter((one) => dig(one, "whenUnsatisfiable") !== "DoNotSchedule"),
    ...digList(spec, "affinity", "podAntiAffinity", REQUIRED),
    ...["podAffinity", "podAntiAffinity"].flatMap((kind) => preferred(kind, "podAffinityTerm")),
  ]);
  return [
    ...(termsOf({ nodeSelectorTerms: preferred("nodeAffinity", "preference") }) ?? []).flat(),
    ...keys.map((key) => ({ key, operator: "Exists", values: [] })),
  ];
}

function unseenOf(pod: Pod): string | undefined {
  const required = (kind: string): unknown[] => digList(pod.spec, "affinity", kind, REQUIRED);
  if (required("podAffinity").length > 0) return FOLLOWS_OTHERS;
  return required("podAntiAffinity").every((term) => selectsItself(term, pod)) ? undefined : AVOIDS_OTHERS;
}

/** Every label on which the pod's place depends. */
export function labelsNeededBy({ selector, affinity = [], ties, topologyKeys, apart }: Placement): Set<string> {
  const requirements = [...affinity, ...ties.flatMap(({ terms }) => terms)].flat();
  const byTerms = requirements.filter(({ isField }) => !isField).map(({ key }) => key);
  return new Set([...selector.map(([key]) => key), ...byTerms, ...topologyKeys, ...(apart?.antiAffinity ?? [])]);
}
