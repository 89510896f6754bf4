/** Reads where a pod may run. A pod from a file may hold anything, so nothing here trusts a type. */

import { keyOf } from "../../api/node.ts";
import {
  type DaemonSet,
  isOwnedBy,
  type PersistentVolume,
  type PersistentVolumeClaim,
  type Pod,
} from "../../api/pod.ts";
import { dig, digList, digText, isObject } from "../../base/json.ts";
import type { NodeRequirement, NodeTerms, Placement } from "../model/index.ts";

/** The node affinity of each bound volume that has one, by its claim's `namespace/name`. */
export type VolumeTerms = ReadonlyMap<string, NodeTerms>;

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

/** `daemonSet` is the pod's own, if it has one and that is known. */
export function placementOf(pod: Pod, volumes: VolumeTerms, daemonSet?: DaemonSet): Placement {
  // A DaemonSet's pod is pinned to its Node, in the place of the affinity that its template has.
  const template = daemonSet?.spec?.template?.spec;
  const spec = template ?? pod.spec;
  const affinity = termsOf(dig(spec, "affinity", "nodeAffinity", REQUIRED));
  const isPinned = !template && isOwnedBy(pod, "apps", "DaemonSet");
  const spreads = digList(spec, "topologySpreadConstraints").filter(
    (spread) => dig(spread, "whenUnsatisfiable") === "DoNotSchedule",
  );
  const selector = dig(spec, "nodeSelector");
  return {
    selector: isObject(selector) ? Object.entries(selector).map(([key, value]) => [key, asText(value)]) : [],
    affinity: isPinned ? undefined : affinity,
    volumes: claimsOf(pod).flatMap((claim) => {
      const terms = volumes.get(claim);
      return terms ? { claim, terms } : [];
    }),
    topologyKeys: [...spreads, ...digList(spec, "affinity", "podAffinity", REQUIRED)].flatMap(
      (constraint) => digText(constraint, "topologyKey") || [],
    ),
    tolerations: digList(spec, "tolerations").filter(isObject),
  };
}

/** The claims that outlive the pod, as `namespace/name`. An ephemeral volume is made anew for the next pod. */
export function claimsOf(pod: Pod): string[] {
  return digList(pod.spec, "volumes").flatMap((volume) => {
    const name = digText(volume, "persistentVolumeClaim", "claimName");
    return name ? `${pod.metadata.namespace}/${name}` : [];
  });
}

/** A volume names its claim. A snapshot that was written by hand may have only the claim name its volume. */
export function addVolumeTerms(
  known: Map<string, NodeTerms>,
  volumes: readonly PersistentVolume[],
  claims: readonly PersistentVolumeClaim[] = [],
): Map<string, NodeTerms> {
  const claimOf = new Map(claims.map((claim) => [claim.spec?.volumeName, keyOf(claim)]));
  for (const volume of volumes) {
    const terms = termsOf(dig(volume, "spec", "nodeAffinity", "required"));
    const [namespace, name] = ["namespace", "name"].map((part) => digText(volume, "spec", "claimRef", part));
    const isReleased = dig(volume, "status", "phase") === "Released";
    const claim = claimOf.get(volume.metadata.name) ?? (!isReleased && keyOf({ metadata: { namespace, name } }));
    if (terms && claim) known.set(claim, terms);
  }
  return known;
}

function termsOf(selector: unknown): NodeTerms | undefined {
  if (!isObject(selector)) return undefined;
  const read = (requirement: unknown): NodeRequirement => ({
    key: digText(requirement, "key") ?? "",
    operator: digText(requirement, "operator") ?? "",
    values: digList(requirement, "values").map(asText),
  });
  return digList(selector, "nodeSelectorTerms").map((term) => [
    ...digList(term, "matchExpressions").map(read),
    ...digList(term, "matchFields").map((requirement) => ({ ...read(requirement), isField: true })),
  ]);
}

/** YAML reads a bare `true` or `5` as no text. `String` would throw on an object with a key named `toString`. */
function asText(value: unknown): string {
  return isObject(value) || Array.isArray(value) ? JSON.stringify(value) : String(value ?? "");
}

/** Every label on which the pod's place depends. */
export function labelsNeededBy({ selector, affinity = [], volumes, topologyKeys }: Placement): Set<string> {
  const requirements = [...affinity, ...volumes.flatMap(({ terms }) => terms)].flat();
  const byTerms = requirements.filter(({ isField }) => !isField).map(({ key }) => key);
  return new Set([...selector.map(([key]) => key), ...byTerms, ...topologyKeys]);
}
