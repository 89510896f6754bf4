/** Stores drawn sites on an API server, and changes them there. */
import { kubeletNode } from "../../../sandbox/kubelet.ts";
import { mapLimited } from "../../../shared/base/async.ts";
import { group } from "../builders.ts";
import { GPU } from "./nodes.ts";

const COLLECTIONS = {
  Deployment: "/apis/apps/v1/namespaces/*/deployments",
  StatefulSet: "/apis/apps/v1/namespaces/*/statefulsets",
  PersistentVolume: "/api/v1/persistentvolumes",
  PersistentVolumeClaim: "/api/v1/namespaces/*/persistentvolumeclaims",
  StorageClass: "/apis/storage.k8s.io/v1/storageclasses",
  RuntimeClass: "/apis/node.k8s.io/v1/runtimeclasses",
  DeviceClass: "/apis/resource.k8s.io/v1/deviceclasses",
  ResourceSlice: "/apis/resource.k8s.io/v1/resourceslices",
  ResourceClaim: "/apis/resource.k8s.io/v1/namespaces/*/resourceclaims",
  ResourceClaimTemplate: "/apis/resource.k8s.io/v1/namespaces/*/resourceclaimtemplates",
};
const collectionOf = (kind, site) => COLLECTIONS[kind].replace("*", site);
const store = (cluster, site, object) => cluster.post(collectionOf(object.kind, site.name), object);
const objectsOf = ({ workloads }) => workloads.flatMap(({ objects }) => objects);
const isClaim = ({ kind }) => kind === "PersistentVolumeClaim";

export const inParallel = (items, work) => mapLimited(items, { limit: 8 }, work);

/** `when` is "before" or "after" the edit. */
export function groupOf({ name, edit }, when) {
  return group(name, { nodes: { matchLabels: { group: name } }, template: edit[when] });
}

/** A member registers without the labels that its group gives, since Drover removes only a label that it has set. */
function registrationOf({ name: site, edit }, node) {
  const { cpu, memory, gpus } = node.size;
  const allocatable = { pods: "110", cpu: `${cpu}`, memory: `${memory}Gi`, ...(gpus && { [GPU]: `${gpus}` }) };
  const labels = { ...node.labels };
  if (edit.members.includes(node)) {
    labels.group = site;
    for (const key of Object.keys(edit.before.labels)) delete labels[key];
  }
  const status = { allocatable, capacity: allocatable };
  return kubeletNode(node.name, { labels, spec: { taints: node.taints }, status });
}

function controllerOf({ kind, name, replicas, pod, claimTemplates }) {
  const labels = { app: name };
  const spec = { replicas, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } };
  const ofSet = kind === "StatefulSet" && { podManagementPolicy: "Parallel", volumeClaimTemplates: claimTemplates };
  return { kind, metadata: { name }, spec: { ...spec, ...ofSet } };
}

/** Stores all but the workloads and their claims, for which the controllers must already know the volumes. */
export async function storeSite(cluster, site) {
  await cluster.post("/api/v1/namespaces", { metadata: { name: site.name } });
  for (const object of objectsOf(site)) if (!isClaim(object)) await store(cluster, site, object);
  for (const node of site.nodes) await cluster.post("/api/v1/nodes", registrationOf(site, node));
  await cluster.post("/apis/drover.dev/v1/nodegroups", groupOf(site, "before"));
}

export async function storeWorkloads(cluster, site) {
  for (const object of [...objectsOf(site).filter(isClaim), ...site.workloads.map(controllerOf)])
    await store(cluster, site, object);
}

export function scale(cluster, { kind, site, name }, replicas) {
  return cluster.patch(`${collectionOf(kind, site)}/${name}`, { spec: { replicas } });
}

/** Makes the change that the edit asks for, without Drover. */
export async function editNodes(cluster, { edit: { members, before, after } }) {
  const labels = { ...Object.fromEntries(Object.keys(before.labels).map((key) => [key, null])), ...after.labels };
  for (const { name, taints } of members) {
    const spec = { taints: [...taints, ...(after.taints ?? [])] };
    await cluster.patch(`/api/v1/nodes/${name}`, { metadata: { labels }, spec });
  }
}
