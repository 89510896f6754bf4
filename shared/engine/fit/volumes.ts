/** Where a pod's volumes are, or could be made. */

import type { Pod } from "../../api/pod.ts";
import { dig, digList, digText, isObject } from "../../base/json.ts";
import { append } from "../../base/lists.ts";
import { oncePer } from "../../base/once.ts";
import type { NodeRequirement, NodeTerms, Tie } from "../model/index.ts";
import type { Lot, StockedTie } from "./stock.ts";
import { supplyOf } from "./stock.ts";
import { termsOf, topologyTermsOf } from "./terms.ts";

/** What one volume asks of a Node. */
type Reach = Omit<StockedTie, "code" | "name">[];

export interface Volumes {
  /** By the volume's name, and by its claim's `namespace/name`. */
  volumes: Map<string, Reach>;
  bound: Map<string, Reach>;
  /** The volumes of each class. */
  ofClass: Map<string, Lot[]>;
  claims: Map<string, { volume?: string; className?: string }>;
  storageClasses: Map<string, { topologies: NodeTerms; isStatic: boolean }>;
  defaultClass?: string;
}

export function noVolumes(): Volumes {
  return { volumes: new Map(), bound: new Map(), ofClass: new Map(), claims: new Map(), storageClasses: new Map() };
}

/** Each beta label, with the one that has replaced it. */
const CURRENT_LABELS = new Map(
  ["zone", "region"].map((name) => [`failure-domain.beta.kubernetes.io/${name}`, `topology.kubernetes.io/${name}`]),
);
const ZONE_LABELS = [...CURRENT_LABELS].flat();
/** The in-tree kinds of volume that a CSI driver has taken over. */
const MIGRATED = [
  "awsElasticBlockStore",
  "gcePersistentDisk",
  "azureDisk",
  "cinder",
  "vsphereVolume",
  "portworxVolume",
];

const absent = (key: string): NodeRequirement => ({ key, operator: "DoesNotExist", values: [] });
const withCurrentLabel = (one: NodeRequirement): NodeRequirement => ({
  ...one,
  key: CURRENT_LABELS.get(one.key) ?? one.key,
});

/** The scheduler matches a volume against the labels alone, and passes over its fields. */
function affinityOf(volume: object): NodeTerms | undefined {
  const written = termsOf(dig(volume, "spec", "nodeAffinity", "required"));
  if (!written || written.some((term) => term.length > 0 && term.every(({ isField }) => isField))) return undefined;
  const terms = written.map((term) => term.filter(({ isField }) => !isField));
  const isMigrated = MIGRATED.some((kind) => dig(volume, "spec", kind));
  const old = isMigrated ? terms.filter((term) => term.some(({ key }) => CURRENT_LABELS.has(key))) : [];
  return [...terms, ...old.map((term) => term.map(withCurrentLabel))];
}

/** A volume's own zone and region labels bind it too, on a Node that has any such label. */
function zonesOf(volume: object): Reach {
  return ZONE_LABELS.flatMap((key) => {
    const zones = digText(volume, "metadata", "labels", key);
    if (!zones) return [];
    const wanted = { key, operator: "In", values: zones.split("__").map((zone) => zone.trim()) };
    const byCurrent = CURRENT_LABELS.has(key) ? [[absent(key), withCurrentLabel(wanted)]] : [];
    return { terms: [[wanted], ...byCurrent, ZONE_LABELS.map(absent)], isFirstTermEnough: true };
  });
}

export const VOLUME_READERS = {
  volumes({ volumes, bound, ofClass }: Volumes, name: string, volume: object): void {
    const terms = affinityOf(volume);
    const reach = [...(terms ? [{ terms }] : []), ...zonesOf(volume)];
    volumes.set(name, reach);
    const claim = ["namespace", "name"].map((part) => digText(volume, "spec", "claimRef", part));
    const isBound = claim[1] && dig(volume, "status", "phase") !== "Released";
    if (isBound) bound.set(claim.join("/"), reach);
    append(ofClass, digText(volume, "spec", "storageClassName") ?? "", { terms, free: isBound ? 0 : 1 });
  },
  claims({ claims }: Volumes, key: string, claim: object): void {
    const [volume, className] = ["volumeName", "storageClassName"].map((field) => digText(claim, "spec", field));
    claims.set(key, { volume, className });
  },
  storageClasses(known: Volumes, name: string, storageClass: object): void {
    known.storageClasses.set(name, {
      topologies: topologyTermsOf(digList(storageClass, "allowedTopologies")),
      isStatic: dig(storageClass, "provisioner") === "kubernetes.io/no-provisioner",
    });
    if (dig(storageClass, "metadata", "annotations", "storageclass.kubernetes.io/is-default-class") === "true")
      known.defaultClass = name;
  },
};

export interface PodVolume {
  /** As `namespace/name`. An ephemeral volume has none that lasts, since the next pod gets a new one. */
  claim?: string;
  /** The claim that would be made, if there is none yet. */
  template?: unknown;
  name?: string;
}

export function volumesOf({ spec, metadata }: Pod): PodVolume[] {
  const found: PodVolume[] = [];
  for (const volume of digList(spec, "volumes")) {
    const claim = digText(volume, "persistentVolumeClaim", "claimName");
    const template = dig(volume, "ephemeral", "volumeClaimTemplate");
    if (claim) found.push({ claim: `${metadata.namespace}/${claim}`, template });
    else if (isObject(template)) found.push({ template, name: digText(volume, "name") });
  }
  return found;
}

export function volumeKindsFor(
  pod: Pod,
  { bound, known }: Volumes & { known: ReadonlySet<string> },
): (keyof typeof VOLUME_READERS)[] {
  return volumesOf(pod).flatMap(({ claim }) => {
    if (!known.has("volumes")) return "volumes";
    return claim ? (bound.has(claim) ? [] : ["claims", "storageClasses"]) : "storageClasses";
  });
}

export function lacksClaim(pod: Pod, { claims, bound, known }: Volumes & { known: ReadonlySet<string> }): boolean {
  return known.has("claims") && volumesOf(pod).some(({ claim }) => claim && !claims.has(claim) && !bound.has(claim));
}

const supplyIn = oncePer(supplyOf);

/** A class with no provisioner has only the volumes that someone has made for it, as on local disks. */
function reachOfClass(name: string, { storageClasses, ofClass }: Volumes, isPerPod: boolean): Reach {
  const { topologies = [], isStatic } = storageClasses.get(name) ?? {};
  if (!isStatic) return topologies.length > 0 ? [{ terms: topologies }] : [];
  const made = ofClass.get(name);
  const { terms, free } = made ? supplyIn(made) : {};
  return terms ? [{ terms, stock: free && isPerPod ? { source: name, each: 1, free } : undefined }] : [];
}

export function volumeTiesOf(pod: Pod, known: Volumes): Tie[] {
  return volumesOf(pod).flatMap(({ claim = "", template, name = claim }) => {
    const stored = known.claims.get(claim);
    const existing = known.volumes.get(stored?.volume ?? "") ?? known.bound.get(claim);
    const wanted = stored ? stored.className : digText(template, "spec", "storageClassName");
    const className = wanted ?? (template && !stored ? known.defaultClass : undefined);
    const title = existing ? `its volume ${name}` : `the StorageClass ${className} of its volume ${name}`;
    const reach = existing ?? (className && !stored?.volume ? reachOfClass(className, known, !claim) : []);
    return reach.map((one): Tie => ({ code: "volume", name: title, ...one }));
  });
}
