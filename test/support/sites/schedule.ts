/** Has the real controllers make the pods of some workloads, and the real kube-scheduler place them. */
import { inject } from "vitest";
import { waitFor } from "../../../sandbox/processes.ts";
import { sleep } from "../../../shared/base/async.ts";
import { inParallel } from "./build.ts";
import { volume } from "./constraints.ts";
import { HOST } from "./nodes.ts";

const PODS = "/api/v1/pods";
const VOLUMES = "/api/v1/persistentvolumes";
const VOLUME_CLAIMS = "/api/v1/persistentvolumeclaims";
const DEVICE_CLAIMS = "/apis/resource.k8s.io/v1/resourceclaims";

const CONTROLLERS = [
  "deployment-controller",
  "replicaset-controller",
  "statefulset-controller",
  "garbage-collector-controller",
  "ephemeral-volume-controller",
  "persistentvolume-binder-controller",
  "resourceclaim-controller",
];

/** Without the controller of Nodes, a NoExecute taint evicts nothing, and nothing would lift the taint `not-ready`. */
export const CONTROL_PLANE = {
  controllerManagerFlags: [`--controllers=${CONTROLLERS}`],
  apiServerFlags: () => ["--disable-admission-plugins=TaintNodesByCondition,StorageObjectInUseProtection"],
};

const list = async ({ plane }, path, query) => (await plane.admin.request({ path, query })).items;
const isRefused = ({ status }) => status.conditions?.some(({ reason }) => reason === "Unschedulable");

/** These lists are long, so they are read less often than `waitFor` would. */
const until = (what, probe) => waitFor(what, () => sleep(400).then(probe), undefined, 180_000);

/** Stands in for a CSI provisioner, whose volume stays on the Node that the scheduler has chosen. */
async function provision(cluster, served) {
  await inParallel(await list(cluster, VOLUME_CLAIMS), async ({ metadata, spec }) => {
    const { name, namespace, uid, annotations } = metadata;
    const node = annotations?.["volume.kubernetes.io/selected-node"];
    if (!node || spec.volumeName || served.has(uid)) return;
    served.add(uid);
    const { storageClassName } = spec;
    await cluster.post(
      VOLUMES,
      volume(uid, { storageClassName, claimRef: { name, namespace, uid }, on: [HOST, node] }),
    );
  });
}

/** Stands in for the provisioner of local volumes, which offers a disk again once its claim has gone. */
async function recycle(cluster) {
  const used = (await list(cluster, VOLUMES)).filter(({ spec }) => spec.local && spec.claimRef);
  const released = used.filter(({ status }) => status.phase === "Released");
  await inParallel(released, ({ metadata }) =>
    cluster.patch(`${VOLUMES}/${metadata.name}`, { spec: { claimRef: null } }),
  );
  return used.length;
}

/** Waits until each workload has all its pods, each pod has its claims, and no earlier pod holds anything. */
function podsAreMade(cluster, workloads) {
  const wanted = workloads.reduce((sum, { replicas }) => sum + replicas, 0);
  return until("the controllers", async () => {
    if (await recycle(cluster)) return false;
    const pods = await list(cluster, PODS);
    if (pods.length !== wanted) return false;
    const claims = await list(cluster, VOLUME_CLAIMS);
    if (claims.some(({ spec, status }) => spec.volumeName && status.phase !== "Bound")) return false;
    const names = new Set(claims.map(({ metadata }) => metadata.name));
    const hasClaims = ({ metadata, spec, status }) =>
      !spec.volumes?.some(({ name, ephemeral }) => ephemeral && !names.has(`${metadata.name}-${name}`)) &&
      (!spec.resourceClaims?.[0].resourceClaimTemplateName || status.resourceClaimStatuses);
    const volumesAreReady = (await list(cluster, VOLUMES)).every(({ status }) => status.phase !== "Pending");
    const devicesAreFree = (await list(cluster, DEVICE_CLAIMS)).every(({ status }) => !status?.allocation);
    return pods.every(hasClaims) && volumesAreReady && devicesAreFree;
  });
}

/**
 * Returns each workload's number of placed pods, and what the scheduler said of one that it refused.
 * A scheduler is started for each call, so that it knows every object before it judges the first pod.
 */
export async function schedule(cluster, workloads) {
  await podsAreMade(cluster, workloads);
  const scheduler = cluster.plane.workspace.start("kube-scheduler", inject("programs")["kube-scheduler"], [
    `--kubeconfig=${cluster.plane.kubeconfig("admin")}`,
    ...["--secure-port=0", "--leader-elect=false", "--kube-api-qps=1000", "--kube-api-burst=2000"],
  ]);
  const served = new Set();
  const pods = await until("the scheduler", async () => {
    await provision(cluster, served);
    const unplaced = await list(cluster, PODS, { fieldSelector: "spec.nodeName=" });
    return unplaced.every(isRefused) && list(cluster, PODS);
  });
  await scheduler.stop();
  return new Map(
    workloads.map(({ name }) => {
      const own = pods.filter(({ metadata }) => metadata.labels.app === name);
      const refusal = own.find(isRefused)?.status.conditions[0].message;
      return [name, { placed: own.filter(({ spec }) => spec.nodeName).length, refusal }];
    }),
  );
}

/** The controllers then make each pod again. */
export function deletePods(cluster, site) {
  return cluster.remove(`/api/v1/namespaces/${site.name}/pods`);
}
