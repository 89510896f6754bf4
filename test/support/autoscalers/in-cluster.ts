/** Runs a stand-in on the real control plane. It also does for the pods of its Nodes what their kubelets would. */

import { waitFor } from "../../../sandbox/processes.ts";
import { ignoreStatus } from "../../../shared/kube/api-error.ts";
import { createLog } from "./log.ts";
import { isReady, nameOf, taintsOn } from "./room.ts";

export const NODE_POOLS = "/apis/karpenter.sh/v1/nodepools";
const COLLECTIONS = { NodePool: NODE_POOLS, ConfigMap: "/api/v1/namespaces/kube-system/configmaps" };
const NODES = "/api/v1/nodes";
const PODS = "/api/v1/namespaces/default/pods";
const MAX_CONFLICTS = 20;

/** The definition has no schema and no status subresource, since only the stand-in writes a NodePool. */
export async function installNodePools(cluster) {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  await cluster.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
    metadata: { name: "nodepools.karpenter.sh" },
    spec: {
      group: "karpenter.sh",
      scope: "Cluster",
      names: { kind: "NodePool", plural: "nodepools" },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  });
  await waitFor("NodePools to be served", () => cluster.get(NODE_POOLS));
}

/** `cluster` is that of `actOn`. Nothing happens between two calls of `step`. */
export function runInCluster(cluster, autoscaler) {
  const { decide, ...log } = createLog(autoscaler);
  const published = new Map();
  const isOwn = (name) => log.launches().some(({ node }) => node === name);

  /** The taints are one list, so a write has to be made again if someone else's came first. */
  async function update({ node: name, labels, addTaints = [], removeTaints = [], unschedulable }) {
    const dropped = [...addTaints, ...removeTaints];
    for (let attempt = 0; attempt < MAX_CONFLICTS; attempt++) {
      const node = await cluster.node(name);
      if (!node) return;
      const kept = taintsOn(node).filter((a) => !dropped.some((b) => a.key === b.key && a.effect === b.effect));
      const metadata = { resourceVersion: node.metadata.resourceVersion, labels };
      const spec = { taints: [...kept, ...addTaints], unschedulable };
      if (await ignoreStatus([409], cluster.patch(`${NODES}/${name}`, { metadata, spec }))) return;
    }
    throw new Error(`the stand-in met ${MAX_CONFLICTS} conflicts in a row on ${name}`);
  }

  const setFinalizers = (node, finalizers) => cluster.patch(`${NODES}/${node}`, { metadata: { finalizers } });
  const deeds = {
    launch({ node, labels, taints, resources }) {
      const conditions = [{ type: "Ready", status: "False", lastTransitionTime: new Date().toISOString() }];
      const status = { capacity: resources, allocatable: resources, conditions };
      return cluster.register(node, { labels, spec: { taints }, status });
    },
    report: ({ node, ready }) => cluster.condition(node, { type: "Ready", status: ready }),
    update,
    evict({ pod }) {
      const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name: nameOf(pod) } };
      return ignoreStatus([429], cluster.post(`${PODS}/${nameOf(pod)}/eviction`, eviction));
    },
    async delete({ node }) {
      await setFinalizers(node, ["karpenter.sh/termination"]);
      await cluster.remove(`${NODES}/${node}`);
    },
    async remove({ node }) {
      await setFinalizers(node, null);
      await cluster.remove(`${NODES}/${node}`);
    },
  };

  async function tendPods({ nodes, pods }) {
    for (const pod of pods.filter(({ spec }) => isOwn(spec.nodeName))) {
      const [path, node] = [`${PODS}/${nameOf(pod)}`, nodes.find((one) => nameOf(one) === pod.spec.nodeName)];
      const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] };
      if (!node || (isReady(node) && pod.metadata.deletionTimestamp)) await cluster.remove(path);
      else if (isReady(node) && pod.status.phase === "Pending")
        await ignoreStatus([404], cluster.patch(`${path}/status`, { status }));
    }
  }

  async function publish() {
    for (const object of autoscaler.objects()) {
      const [collection, text] = [COLLECTIONS[object.kind], JSON.stringify(object)];
      const path = `${collection}/${nameOf(object)}`;
      if (published.get(path) === text) continue;
      await (published.has(path) ? cluster.patch(path, object) : cluster.post(collection, object));
      published.set(path, text);
    }
  }

  return {
    ...log,
    publish,
    async step() {
      // The pods are read first, so that none seems to be on a Node that is gone.
      const world = { pods: await cluster.pods(), nodes: await cluster.nodes(), now: Date.now() / 1000 };
      await tendPods(world);
      for (const action of decide(world)) await ignoreStatus([404], deeds[action.do](action));
      await publish();
    },
    /** Takes away what the stand-in has published, and the finalizers that would keep its Nodes for good. */
    async uninstall() {
      for (const { metadata } of await cluster.nodes())
        if (metadata.finalizers) await setFinalizers(metadata.name, null);
      for (const path of published.keys()) await cluster.remove(path);
    },
  };
}
