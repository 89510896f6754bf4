/** Reads what keeps a workload's pods from sharing Nodes. Only what a pod asks of its own kind is counted. */

import type { LabelSelector, Pod } from "../../api/pod.ts";
import { canonicalJson, dig, digList, digText, isObject } from "../../base/json.ts";
import { matchSelector } from "../inspect/predicate/selector.ts";
import type { Apart, Spread } from "../model/index.ts";
import { asText, requirementOf } from "./terms.ts";

export const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

/** A pod may have thousands of anti-affinities, and the count of its seats nests one call in another for each. */
const MAX_TOPOLOGY_KEYS = 16;

export function requiredSpreadsOf(spec: unknown): unknown[] {
  return digList(spec, "topologySpreadConstraints").filter((one) => dig(one, "whenUnsatisfiable") === "DoNotSchedule");
}

/** Whether the term's `labelSelector` selects the pod itself. One that is absent selects nothing. */
export function selectsItself(term: unknown, { metadata: { labels, namespace } }: Pod): boolean {
  const selector = dig(term, "labelSelector");
  const namespaces = digList(term, "namespaces");
  const inAnyNamespace = JSON.stringify(dig(term, "namespaceSelector")) === "{}";
  const inOwn = namespaces.includes(namespace) || (namespaces.length === 0 && !dig(term, "namespaceSelector"));
  if (!isObject(selector) || !(inOwn || inAnyNamespace) || digList(term, "mismatchLabelKeys").length > 0) return false;
  const texts = (map: unknown): [string, string][] =>
    Object.entries(isObject(map) ? map : {}).map(([key, value]) => [key, asText(value)]);
  const read = {
    matchLabels: Object.fromEntries(texts(selector.matchLabels)),
    matchExpressions: digList(selector, "matchExpressions").map(requirementOf),
  } as LabelSelector;
  return matchSelector(read, { name: "", labels: new Map(texts(labels)) }).is === "yes";
}

/** It is the same for the pods that count each other under their anti-affinities and spreads. */
export function peersOf(pod: Pod): string {
  const terms = [...digList(pod.spec, "affinity", "podAntiAffinity", REQUIRED), ...requiredSpreadsOf(pod.spec)];
  return terms.flatMap((term) => (selectsItself(term, pod) ? canonicalJson(dig(term, "labelSelector")) : [])).join();
}

export function apartOf(pod: Pod): Apart | undefined {
  const { spec } = pod;
  const isOwn = (term: unknown): boolean => !!digText(term, "topologyKey") && selectsItself(term, pod);
  const keyOf = (term: unknown): string => digText(term, "topologyKey") as string;
  const keys = digList(spec, "affinity", "podAntiAffinity", REQUIRED).filter(isOwn).map(keyOf);
  const antiAffinity = [...new Set(keys)].slice(0, MAX_TOPOLOGY_KEYS);
  const spreads = requiredSpreadsOf(spec)
    .filter(isOwn)
    .map(
      (spread): Spread => ({
        key: keyOf(spread),
        maxSkew: Math.max(1, Number(asText(dig(spread, "maxSkew"))) || 1),
        minDomains: Number(asText(dig(spread, "minDomains"))) || undefined,
        ignoresAffinity: dig(spread, "nodeAffinityPolicy") === "Ignore" || undefined,
        honorsTaints: dig(spread, "nodeTaintsPolicy") === "Honor" || undefined,
      }),
    );
  const sidecars = digList(spec, "initContainers").filter((one) => dig(one, "restartPolicy") === "Always");
  // On the host's network, the API server makes every container port of a pod a host port.
  const hostPort = [...digList(spec, "containers"), ...sidecars]
    .flatMap((container) => digList(container, "ports"))
    .map((port) => dig(port, "hostPort") || (dig(spec, "hostNetwork") === true && dig(port, "containerPort")))
    .find((port) => typeof port === "number");
  return hostPort || antiAffinity.length + spreads.length > 0 ? { hostPort, antiAffinity, spreads } : undefined;
}
