/** A cluster with real kubelets, a scheduler and every controller, for one test. */

import { inject, onTestFinished } from "vitest";
import { IN_CLUSTER_ADDRESS } from "../../sandbox/certificates.ts";
import { startControlPlane } from "../../sandbox/control-plane.ts";
import { installDrover, startServe } from "../../sandbox/install.ts";
import { addAddress, startMachine } from "../../sandbox/kubelets/machine.ts";
import { TEST_IMAGE } from "../../sandbox/kubelets/tools.ts";
import { waitFor } from "../../sandbox/processes.ts";
import { conditionOf, isReady } from "../../shared/api/node.ts";
import { actOn } from "./actions.ts";
import { watch, watchNodes } from "./watch.ts";

const PODS = "/api/v1/namespaces/default/pods";
export const ZONE = "topology.kubernetes.io/zone";

export const kubeletTools = () => JSON.parse(process.env.DROVER_E2E_TOOLS);

/** All of `actOn`, and more. Unless `install` is false, Drover serves the webhook and sweeps each second. */
export async function startKubeletCluster({ install = true } = {}) {
  await addAddress(IN_CLUSTER_ADDRESS);
  const tools = kubeletTools();
  const plane = await startControlPlane(inject("programs"), { forKubelets: true });
  const stops = [];
  onTestFinished(async () => {
    for (const stop of stops) stop();
    await plane.stop();
  });
  const cluster = actOn(plane);
  if (install) {
    const served = await startServe(plane, { identity: "serve", flags: ["--sweep-interval", "1s"] });
    await installDrover(plane, ["--webhook-url", served.webhookUrl]);
  }
  await waitFor("the default account", () => cluster.get("/api/v1/namespaces/default/serviceaccounts/default"));

  const podsOf = async (app) => (await cluster.pods()).filter(({ metadata }) => metadata.labels?.app === app);
  return {
    ...cluster,
    plane,
    tools,
    podsOf,
    /** Resolves once the Node is Ready. */
    async boot(name, options) {
      const machine = await startMachine(plane, tools, name, options);
      await waitFor(`${name} to be Ready`, async () => {
        const { status } = await cluster.node(name);
        return isReady({ status }) && status.addresses.some(({ address }) => address === machine.address);
      });
      return machine;
    },
    awaitPods: (app, count) =>
      waitFor(`${count} pods of ${app}`, async () => (await podsOf(app)).filter(isServing).length === count),
    async watchNodes(onNode) {
      stops.push(await watchNodes(plane, onNode));
    },
    /**
     * From now on: the fewest pods of `app` that served at any moment, those that were told to stop, and those of them
     * that were told so through the Eviction API.
     */
    async auditPods(app) {
      const serving = new Set((await podsOf(app)).filter(isServing).map(({ metadata }) => metadata.uid));
      const audit = { fewest: serving.size, stopped: new Set(), evicted: new Set() };
      const note = (pod, type) => {
        if (pod.metadata.labels?.app !== app) return;
        if (type !== "DELETED" && isServing(pod)) serving.add(pod.metadata.uid);
        else serving.delete(pod.metadata.uid);
        if (pod.metadata.deletionTimestamp) audit.stopped.add(pod.metadata.name);
        if (conditionOf(pod, "DisruptionTarget")?.reason === "EvictionByEvictionAPI")
          audit.evicted.add(pod.metadata.name);
        audit.fewest = Math.min(audit.fewest, serving.size);
      };
      stops.push(await watch(plane, PODS, note));
      return audit;
    },
  };
}

function isServing(pod) {
  return isReady(pod) && !pod.metadata.deletionTimestamp;
}

/** A Deployment or a DaemonSet of sleeping pods. `pod` and `container` lie over their specs. */
export function workload(kind, app, { pod, container, ...spec } = {}) {
  const containers = [{ name: "main", image: TEST_IMAGE, ...container }];
  const template = { metadata: { labels: { app } }, spec: { containers, ...pod } };
  return {
    apiVersion: "apps/v1",
    kind,
    metadata: { name: app },
    spec: { selector: { matchLabels: { app } }, template, ...spec },
  };
}

export function disruptionBudget(app, minAvailable) {
  const spec = { minAvailable, selector: { matchLabels: { app } } };
  return { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: app }, spec };
}
