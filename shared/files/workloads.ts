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
  /** Every object that is not left out. */
  objects: JsonObject[];
}

const API_VERSIONS = {
  Pod: "v1",
  PersistentVolume: "v1",
  PersistentVolumeClaim: "v1",
  Service: "v1",
  DaemonSet: "apps/v1",
  Deployment: "apps/v1",
  StatefulSet: "apps/v1",
  CronJob: "batch/v1",
  Job: "batch/v1",
};
type Kind = keyof typeof API_VERSIONS;
const KINDS = new Map<string | undefined, Kind>(
  Object.keys(API_VERSIONS).map((kind) => [kind.toLowerCase(), kind as Kind]),
);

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
  const [faults, objects]: [string[], JsonObject[]] = [[], []];
  const byKind = new Map(Object.keys(API_VERSIONS).map((kind) => [kind, new Map<string, JsonObject>()]));
  for (const { value, source, locate } of resources) {
    // The group of every custom resource has a dot in it.
    const kind = digText(value, "apiVersion")?.includes(".")
      ? undefined
      : KINDS.get(digText(value, "kind")?.toLowerCase());
    const [name, namespace = "default"] = ["name", "namespace"].map((field) => digText(value, "metadata", field));
    const [path, expected] = !kind
      ? []
      : name
        ? (findWrongType(value, kind) ?? findWrongField(value) ?? [])
        : [["metadata", "name"], "text"];
    if (path) {
      const message = `must be ${expected}, so the ${kind} ${name ? `${namespace}/${name} ` : ""}is left out; correct it`;
      faults.push(formatFault({ source, line: locate?.(path)?.line, field: formatPath(path), message }));
      continue;
    }
    objects.push(value);
    if (kind)
      byKind
        .get(kind)
        ?.set(`${namespace}/${name}`, { ...value, metadata: { ...(value.metadata as object), namespace } });
  }
  const objectsOf = <T>(kind: Kind): T[] => [...(byKind.get(kind)?.values() ?? [])] as T[];
  const daemonSets = objectsOf<DaemonSet>("DaemonSet");
  const workloads = {
    pods: objectsOf<Pod>("Pod"),
    daemonSets: daemonSets.length > 0 ? daemonSets : undefined,
    persistentVolumes: objectsOf<PersistentVolume>("PersistentVolume"),
    persistentVolumeClaims: objectsOf<PersistentVolumeClaim>("PersistentVolumeClaim"),
    objects,
  };
  return { workloads, faults };
}

function findWrongType(object: JsonObject, kind: Kind): [Path, string] | undefined {
  if (object.kind !== kind) return [["kind"], kind];
  // An export from an older cluster may have a beta of the same group.
  const version =
    typeof object.apiVersion === "string" ? object.apiVersion.replace(/(\/v1)beta\d$/, "$1") : object.apiVersion;
  return (version ?? API_VERSIONS[kind]) === API_VERSIONS[kind] ? undefined : [["apiVersion"], API_VERSIONS[kind]];
}

function findWrongField(object: JsonObject): (typeof FIELDS)[number] | undefined {
  return FIELDS.find(([path, type]) => {
    const value = dig(object, ...path) ?? undefined;
    return value !== undefined && !TYPES[type](value);
  });
}
