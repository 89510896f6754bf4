/** What people, kubelets and controllers do to a cluster. Drover itself always runs under its own RBAC. */

import { drover } from "../../sandbox/install.ts";
import { kubeletNode, register } from "../../sandbox/kubelet.ts";
import { must, waitFor } from "../../sandbox/processes.ts";
import { API_VERSION } from "../../shared/api/keys.ts";
import { mapLimited, sleep } from "../../shared/base/async.ts";
import { createRuntime } from "../../shared/hosts/runtime.ts";
import { readSettings } from "../../shared/hosts/settings.ts";
import { ignoreNotFound, ignoreStatus } from "../../shared/kube/api-error.ts";
import { listAll } from "../../shared/kube/list.ts";
import { getNode } from "../../shared/kube/nodes.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { taintsOf } from "./builders.ts";

const OWN_KINDS = {
  NodeMaintenance: PATHS.requests,
  NodeSet: PATHS.nodeSets,
  NodeClass: PATHS.nodeClasses,
  NodeGroup: PATHS.nodeGroups,
};
const PODS = "/api/v1/namespaces/default/pods";
const BUDGETS = "/apis/policy/v1/namespaces/default/poddisruptionbudgets";
const DAEMON_SETS = "/apis/apps/v1/namespaces/default/daemonsets";
const REPLICA_SETS = "/apis/apps/v1/namespaces/default/replicasets";
const CONTAINERS = [{ name: "main", image: "example.invalid/pause" }];
export const CONFIG_MAPS = "/api/v1/namespaces/drover-system/configmaps";
export const REVISIONS = "/apis/apps/v1/namespaces/drover-system/controllerrevisions";
export const LEDGER = `${CONFIG_MAPS}/drover-ledger`;

function hasSettled(node) {
  const busy = taintsOf(node).includes("node.kubernetes.io/not-ready:NoSchedule");
  return !busy && node.metadata.annotations?.["node.alpha.kubernetes.io/ttl"];
}

export function actOn(plane) {
  const { admin } = plane;
  const post = (path, body) => admin.request({ method: "POST", path, body });
  const patch = (path, body) => admin.request({ method: "PATCH", path, body, as: "mergePatch" });
  const remove = (path) => ignoreNotFound(admin.request({ method: "DELETE", path, body: { gracePeriodSeconds: 0 } }));
  const node = (name) => getNode(admin, name);

  async function store(item) {
    const { name, ...metadata } = item.metadata;
    const path = OWN_KINDS[item.kind];
    const query = { fieldValidation: "Strict" };
    const body = [
      { op: "add", path: "/spec", value: item.spec },
      ...Object.entries(metadata).map(([field, value]) => ({ op: "add", path: `/metadata/${field}`, value })),
    ];
    const request = { method: "PATCH", path: `${path}/${name}`, query, body, as: "jsonPatch" };
    if (!(await ignoreNotFound(admin.request(request))))
      await admin.request({ method: "POST", path, query, body: item });
  }

  async function controller(path, kind, name) {
    const labels = { app: name };
    const spec = {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: CONTAINERS } },
    };
    const { metadata } =
      (await ignoreStatus([409], post(path, { metadata: { name }, spec }))) ??
      (await admin.request({ path: `${path}/${name}` }));
    return { apiVersion: "apps/v1", kind, name, uid: metadata.uid, controller: true };
  }

  return {
    post,
    patch,
    remove,
    node,
    get: (path) => admin.request({ path }),
    nodes: () => listAll(admin, PATHS.nodes),
    cordoned: async () =>
      (await listAll(admin, PATHS.nodes)).filter(({ spec }) => spec.unschedulable).map(({ metadata }) => metadata.name),
    pods: () => listAll(admin, PODS),
    events: async (name) =>
      (await listAll(admin, PATHS.events)).filter(
        (event) => event.source?.component === "drover" && event.involvedObject.name === name,
      ),
    kubectl: (...args) => must(plane.kubectl(args)),
    label: (name, labels) => patch(`${PATHS.nodes}/${name}`, { metadata: { labels } }),
    /** Sets one condition, as having changed `minutesAgo`. */
    condition(name, { minutesAgo = 0, ...condition }) {
      const lastTransitionTime = new Date(Date.now() - minutesAgo * 60_000).toISOString();
      const body = { status: { conditions: [{ lastTransitionTime, reason: null, ...condition }] } };
      return admin.request({ method: "PATCH", path: `${PATHS.nodes}/${name}/status`, body, as: "strategicPatch" });
    },
    /** Makes each object as it is given. Drover's own kinds go without kubectl, which costs more than most tests do. */
    async apply(...items) {
      for (const item of items) {
        if (item.apiVersion === API_VERSION) await store(item);
        else await must(plane.kubectl(["apply", "-f", "-"], JSON.stringify(item)));
      }
    },

    /** Waits until the webhook's cache for joins has run out. */
    policyTakesEffect: () => sleep(1100),
    register: (name, registration) => register(plane, kubeletNode(name, registration)),

    /** Registers a Ready Node, and waits until the controller manager has finished with it. */
    async join(name, registration) {
      await register(plane, kubeletNode(name, registration));
      return waitFor(`${name} to settle`, async () => {
        const found = await node(name);
        return hasSettled(found) && found;
      });
    },

    /** Joins many Nodes, and watches them settle with one list instead of a read for each. */
    async joinAll(names, registrationOf = () => ({})) {
      await mapLimited(names, { limit: 8 }, (name) => register(plane, kubeletNode(name, registrationOf(name))));
      await waitFor("the Nodes to settle", async () => (await listAll(admin, PATHS.nodes)).every(hasSettled));
    },

    /** A running, Ready pod. `owner` is a ReplicaSet's name, `{daemonSet}`, or null. */
    async pod(name, nodeName, { owner = "web", labels, spec, annotations, phase = "Running", ready = true } = {}) {
      const app = owner?.daemonSet ?? owner ?? "bare";
      const reference =
        owner &&
        (await (owner.daemonSet
          ? controller(DAEMON_SETS, "DaemonSet", app)
          : controller(REPLICA_SETS, "ReplicaSet", app)));
      const metadata = {
        name,
        labels: { app, ...labels },
        annotations,
        ownerReferences: reference ? [reference] : undefined,
      };
      await post(PODS, { metadata, spec: { nodeName, containers: CONTAINERS, ...spec } });
      if (nodeName)
        await patch(`${PODS}/${name}/status`, {
          status: { phase, conditions: [{ type: "Ready", status: ready ? "True" : "False" }] },
        });
    },
    daemonSet: (name) => controller(DAEMON_SETS, "DaemonSet", name),

    /** The names of the pods that have been told to stop. No kubelet is there to finish them. */
    evicted: async () =>
      (await listAll(admin, PODS))
        .filter(({ metadata }) => metadata.deletionTimestamp)
        .map(({ metadata }) => metadata.name),
    async reap() {
      for (const { metadata } of await listAll(admin, PODS))
        if (metadata.deletionTimestamp) await remove(`${PODS}/${metadata.name}`);
    },

    async disruptionBudget(name, app, minAvailable) {
      await post(BUDGETS, { metadata: { name }, spec: { minAvailable, selector: { matchLabels: { app } } } });
      await waitFor(
        "the budget's status",
        async () => (await admin.request({ path: `${BUDGETS}/${name}` })).status.currentHealthy > 0,
      );
    },
    removeDisruptionBudget: (name) => remove(`${BUDGETS}/${name}`),

    /** The built command line. */
    drover: (args, { identity = "reconcile", server, env, input } = {}) =>
      drover(args, { env: { KUBECONFIG: plane.kubeconfig(identity, server), ...env }, input }),

    /** For calling a handler in this process. `logs` and `samples` fill as it runs. */
    runtime({ identity = "reconcile", server, env } = {}) {
      const [logs, samples] = [[], []];
      const runtime = createRuntime({
        settings: readSettings({ KUBECONFIG: plane.kubeconfig(identity, server), ...env }),
        log: (level, message, fields) => logs.push({ level, message, ...fields }),
        measure: (name, value) => samples.push([name, value]),
      });
      return { ...runtime, logs, samples };
    },

    async reset() {
      for (const path of [
        ...Object.values(OWN_KINDS),
        BUDGETS,
        PODS,
        DAEMON_SETS,
        PATHS.nodes,
        PATHS.events,
        `${CONFIG_MAPS}/drover-sweep`,
        `${CONFIG_MAPS}/drover-pause`,
        `${CONFIG_MAPS}/drover-rollouts`,
        `${CONFIG_MAPS}/drover-accepted`,
        `${CONFIG_MAPS}/drover-pools`,
        REVISIONS,
        "/apis/coordination.k8s.io/v1/namespaces/drover-system/leases",
      ])
        await remove(path);
      await patch(LEDGER, { data: null });
    },
  };
}
