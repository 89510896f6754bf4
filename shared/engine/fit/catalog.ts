/** What pods name: their RuntimeClasses, volumes and devices. Of each object, only what ties a pod to Nodes is kept. */

import type { ObjectMeta } from "../../api/node.ts";
import { keyOf } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import { CATALOG, resourceOf } from "../../api/resources.ts";
import { dig, digList, digText } from "../../base/json.ts";
import type { Workloads } from "../model/index.ts";
import type { Devices } from "./devices.ts";
import { DEVICE_READERS, noDevices } from "./devices.ts";
import type { Volumes } from "./volumes.ts";
import { noVolumes, VOLUME_READERS, volumeKindsFor } from "./volumes.ts";

export type CatalogKind = keyof typeof CATALOG;

export interface Catalog extends Volumes, Devices {
  runtimeClasses: Map<string, object>;
  /** The kinds of which every object has been added. */
  known: Set<CatalogKind>;
}

export function createCatalog(): Catalog {
  return { ...noVolumes(), ...noDevices(), runtimeClasses: new Map(), known: new Set() };
}

const READERS: Record<CatalogKind, (catalog: Catalog, key: string, object: object) => void> = {
  ...VOLUME_READERS,
  ...DEVICE_READERS,
  runtimeClasses: ({ runtimeClasses }, name, object) => void runtimeClasses.set(name, object),
};

const NAMESPACED: readonly CatalogKind[] = ["claims", "deviceClaims", "deviceClaimTemplates"];

export function addToCatalog(catalog: Catalog, kind: CatalogKind, object: object): void {
  const [name, namespace = "default"] = ["name", "namespace"].map((field) => digText(object, "metadata", field));
  const metadata: ObjectMeta = NAMESPACED.includes(kind) ? { name, namespace } : { name };
  READERS[kind](catalog, keyOf({ metadata }), object);
}

/** The kinds to add before the pod's place can be read. Once they are there, it may need more. */
export function kindsLackingFor(pod: Pod, catalog: Catalog): CatalogKind[] {
  const { spec } = pod;
  // Admission has written a RuntimeClass into every pod that the API server has stored.
  const isTemplate = !pod.metadata.uid;
  const kinds: CatalogKind[] = volumeKindsFor(pod, catalog);
  if (isTemplate && dig(spec, "runtimeClassName")) kinds.push("runtimeClasses");
  if (digList(spec, "resourceClaims").length > 0) kinds.push(...(Object.keys(DEVICE_READERS) as CatalogKind[]));
  return kinds.filter((kind) => !catalog.known.has(kind));
}

const KINDS = new Map(Object.entries(CATALOG).map(([kind, resource]) => [resource as string, kind as CatalogKind]));

/** Of a snapshot. */
export function catalogOf(snapshot: Omit<Workloads, "pods">): Catalog {
  const { persistentVolumes = [], persistentVolumeClaims = [], objects = [] } = snapshot;
  const catalog = createCatalog();
  for (const volume of persistentVolumes) addToCatalog(catalog, "volumes", volume);
  for (const claim of persistentVolumeClaims) addToCatalog(catalog, "claims", claim);
  for (const object of objects) {
    const kind = object.kind === "Pod" ? undefined : KINDS.get(resourceOf(object) ?? "");
    if (kind && kind !== "volumes" && kind !== "claims") addToCatalog(catalog, kind, object);
  }
  return catalog;
}
