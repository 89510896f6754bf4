/** The pods, their controllers and their volumes in a snapshot that `kubectl get` has printed. */

import type { DaemonSet, PersistentVolume, PersistentVolumeClaim, Pod } from "../api/pod.ts";
import { formatFault } from "../base/fault.ts";
import { dig, digText, isObject, type JsonObject } from "../base/json.ts";
import { formatPath, type Path } from "./place.ts";
import type { Resource } from "./resources.ts";

export interface Snapshot {
  pods: Pod[];
  /** Absent if the snapshot has none, which says nothing of whether the cluster has. */
  daemonSets?: DaemonSet[];
  persistentVolumes: PersistentVolume[];
  persistentVolumeClaims: PersistentVolumeClaim[];
  /** Every object, for `objects` in a `startWhen`. */
  objects: JsonObject[];
}

const API_VERSIONS = { Pod: "v1", DaemonSet: "apps/v1", PersistentVolume: "v1", PersistentVolumeClaim: "v1" };
type Kind = keyof typeof API_VERSIONS;

const isText = (value: unknown): boolean => typeof value === "string";
const TYPES = {
  text: isText,
  "a mapping": isObject,
  "a list of mappings": (value: unknown) => Array.isArray(value) && value.every(isObject),
  "a list of conditions, with each time as text": (value: unknown) =>
    Array.isArray(value) && value.every((item) => isObject(item) && isText(item.lastTransitionTime ?? "")),
};

/** The fields whose types the engine relies on. It reads all others with care. */
const FIELDS: [Path, keyof typeof TYPES][] = [
  [["metadata", "namespace"], "text"],
  [["metadata", "creationTimestamp"], "text"],
  [["metadata", "labels"], "a mapping"],
  [["metadata", "ownerReferences"], "a list of mappings"],
  [["spec"], "a mapping"],
  [["spec", "nodeName"], "text"],
  [["spec", "nodeSelector"], "a mapping"],
  [["spec", "tolerations"], "a list of mappings"],
  [["spec", "volumes"], "a list of mappings"],
  [["spec", "claimRef"], "a mapping"],
  [["spec", "template", "spec"], "a mapping"],
  [["status", "conditions"], "a list of conditions, with each time as text"],
];

/** An object that is malformed is left out and named under `faults`, so that it costs no other its check. */
export function workloadsAmong(resources: readonly Resource[]): { workloads: Snapshot; faults: string[] } {
  const faults: string[] = [];
  function objectsOf<T>(kind: Kind): T[] {
    const found = new Map<string, T>();
    for (const { value, source, locate } of resources) {
      // The group of every custom resource has a dot in it.
      if (digText(value, "kind")?.toLowerCase() !== kind.toLowerCase() || digText(value, "apiVersion")?.includes("."))
        continue;
      const [name, namespace = "default"] = ["name", "namespace"].map((field) => digText(value, "metadata", field));
      const [path, expected] = name
        ? (findWrongType(value, kind) ?? findWrongField(value) ?? [])
        : [["metadata", "name"], "text"];
      if (path) {
        const message = `must be ${expected}, so the ${kind} ${name ? `${namespace}/${name} ` : ""}is left out; correct it`;
        faults.push(formatFault({ source, line: locate?.(path)?.line, field: formatPath(path), message }));
      } else
        found.set(`${namespace}/${name}`, { ...value, metadata: { ...(value.metadata as object), namespace } } as T);
    }
    return [...found.values()];
  }
  const daemonSets = objectsOf<DaemonSet>("DaemonSet");
  const workloads = {
    pods: objectsOf<Pod>("Pod"),
    daemonSets: daemonSets.length > 0 ? daemonSets : undefined,
    persistentVolumes: objectsOf<PersistentVolume>("PersistentVolume"),
    persistentVolumeClaims: objectsOf<PersistentVolumeClaim>("PersistentVolumeClaim"),
    objects: resources.map(({ value }) => value),
  };
  return { workloads, faults };
}

function findWrongType(object: JsonObject, kind: Kind): [Path, string] | undefined {
  if (object.kind !== kind) return [["kind"], kind];
  return (object.apiVersion ?? API_VERSIONS[kind]) === API_VERSIONS[kind]
    ? undefined
    : [["apiVersion"], API_VERSIONS[kind]];
}

function findWrongField(object: JsonObject): (typeof FIELDS)[number] | undefined {
  return FIELDS.find(([path, type]) => {
    const value = dig(object, ...path) ?? undefined;
    return value !== undefined && !TYPES[type](value);
  });
}
