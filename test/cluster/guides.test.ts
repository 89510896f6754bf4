/** Each guide, on the fleet that it describes, with Drover sweeping every second. */

import { afterEach, expect, it } from "vitest";
import { startServe } from "../../sandbox/install.ts";
import { listAll } from "../../shared/kube/list.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { group, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { followGuide } from "../support/guides.ts";
import { scratch } from "../support/scratch.ts";
import { watchNodes } from "../support/watch.ts";

const folder = scratch();
const ZONE = "topology.kubernetes.io/zone";
const OPTIONS = {
  webhook: true,
  scheduler: true,
  controllerManagerFlags: ["--controllers=nodelifecycle,garbagecollector,ttl,deployment,replicaset"],
};
const numbered = (pool, count) => Array.from({ length: count }, (_, index) => `${pool}-${index + 1}`);

describeCluster("the guides", OPTIONS, (cluster) => {
  let sweeper;
  afterEach(() => sweeper.stop());
  async function startSweeps() {
    sweeper = await startServe(cluster.plane, { identity: "serve", flags: ["--sweep-interval", "1s"] });
  }
  const follow = (path, options) => followGuide(path, { plane: cluster.plane, scratch: folder, ...options });
  async function joinPools(...names) {
    await cluster.policyTakesEffect();
    await cluster.joinAll(names, (name) => {
      const [pool, number] = name.split("-");
      return { labels: { pool, [ZONE]: number % 2 ? "eu-a" : "eu-b" } };
    });
    await startSweeps();
  }
  const reasonOf = async (name) =>
    (await cluster.get(`${PATHS.nodeGroups}/${name}`)).status.conditions?.find(({ type }) => type === "Ready").reason;
  const valuesOf = async (key) => (await cluster.nodes()).map(({ metadata }) => metadata.labels[key]);

  it("take a first group to its Nodes", async () => {
    await joinPools(...numbered("gpu", 2), ...numbered("web", 2));
    await follow("docs/guides/first-steps.md");
    expect(await valuesOf("team")).toEqual(["ml", "ml", undefined, undefined]);
  });

  it("adopt a fleet, and change no label or taint until an adopted key is dropped", { timeout: 240_000 }, async () => {
    const names = Array.from({ length: 30 }, (_, index) => `${index < 6 ? "gpu" : "web"}-${index}`);
    await cluster.policyTakesEffect();
    await cluster.joinAll(names, (name) => {
      const [pool, number] = name.split("-");
      const shared = { "eks.amazonaws.com/nodegroup": pool, [ZONE]: `z${number % 2}` };
      return pool === "gpu"
        ? { labels: { ...shared, team: "ml" }, spec: { taints: [taint("nvidia.com/gpu=true")] } }
        : { labels: { ...shared, team: "shop", legacy: "true", rack: `r${number % 4}` } };
    });
    await cluster.pod("cart", "web-6", { owner: null, spec: { nodeSelector: { team: "shop" } } });
    const shapeOf = (node) => [node.metadata.labels, taintsOf(node)];
    const before = new Map((await cluster.nodes()).map((node) => [node.metadata.name, shapeOf(node)]));
    const changed = new Set();
    const stop = await watchNodes(cluster.plane, (node) => {
      if (JSON.stringify(shapeOf(node)) !== JSON.stringify(before.get(node.metadata.name)))
        changed.add(node.metadata.name);
    });
    await startSweeps();
    await follow("docs/guides/adopting.md", {
      failing: /--from-nodes$/,
      before: (command) => command.startsWith("sed ") && expect([...changed]).toEqual([]),
    });
    stop();
    const expected = [...before].map(([name, [{ legacy: _, ...labels }, taints]]) => [name, [labels, taints]]);
    expect((await cluster.nodes()).map((node) => [node.metadata.name, shapeOf(node)])).toEqual(expected);
  });

  it("hold a taint until its workload tolerates it", async () => {
    await joinPools(...numbered("web", 6));
    const labels = { app: "cart" };
    const containers = [{ name: "main", image: "example.invalid/pause" }];
    // No kubelet makes a pod Ready, so the update must not wait for one.
    const spec = {
      replicas: 6,
      strategy: { rollingUpdate: { maxUnavailable: "100%" } },
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
    };
    await cluster.post(PATHS.namespaces, { metadata: { name: "shop" } });
    await cluster.post("/apis/apps/v1/namespaces/shop/deployments", { metadata: { name: "cart" }, spec });
    const placed = async () =>
      (await listAll(cluster.plane.admin, PATHS.pods)).filter(({ spec }) => spec.nodeName).length;
    await expect.poll(placed).toBe(6);
    await follow("docs/guides/changing-a-taint.md", {
      failing: /--strict/,
      async before(command) {
        if (command === "drover rollout status web") await expect.poll(() => reasonOf("web")).toBe("WorkloadStranded");
      },
    });
    expect((await cluster.nodes()).map(taintsOf)).toEqual(Array(6).fill(["dedicated=web:NoSchedule"]));
    await cluster.kubectl("-n", "shop", "delete", "deployments,replicasets,pods", "--all", "--force");
  });

  it("hold an edit for a CronJob that is not running, as the README shows", async () => {
    const web = (labels) => group("web", { nodes: { matchLabels: { pool: "web" } }, template: { labels } });
    await cluster.apply(web({ tier: "front" }), { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } });
    await joinPools(...numbered("web", 3));
    await expect.poll(() => reasonOf("web")).toBe("RolledOut");
    const containers = [{ name: "main", image: "example.invalid/pause" }];
    const spec = { containers, nodeSelector: { tier: "front" }, restartPolicy: "Never" };
    await cluster.post("/apis/batch/v1/namespaces/shop/cronjobs", {
      metadata: { name: "report" },
      spec: { schedule: "@monthly", jobTemplate: { spec: { template: { spec } } } },
    });
    await cluster.apply(web({}));
    await expect.poll(() => reasonOf("web")).toBe("WorkloadStranded");
    await follow("README.md");
    await cluster.kubectl("-n", "shop", "delete", "cronjobs", "--all");
  });

  it("rename a label that a CronJob and a Deployment at zero read too", async () => {
    const nodes = { matchLabels: { pool: "web" } };
    await cluster.apply(group("web", { nodes, template: { labels: { tier: "front" } } }));
    await joinPools(...numbered("web", 3));
    await expect.poll(() => reasonOf("web")).toBe("RolledOut");
    const spec = { containers: [{ name: "main", image: "example.invalid/pause" }], nodeSelector: { tier: "front" } };
    await cluster.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } });
    for (const [name, replicas] of Object.entries({ cart: 2, sale: 0 })) {
      const labels = { app: name };
      const template = { metadata: { labels }, spec };
      // No kubelet makes a pod Ready, so the update must not wait for one.
      const strategy = { rollingUpdate: { maxUnavailable: "100%" } };
      await cluster.post("/apis/apps/v1/namespaces/shop/deployments", {
        metadata: { name },
        spec: { replicas, strategy, selector: { matchLabels: labels }, template },
      });
    }
    const jobTemplate = { spec: { template: { spec: { ...spec, restartPolicy: "Never" } } } };
    await cluster.post("/apis/batch/v1/namespaces/shop/cronjobs", {
      metadata: { name: "report" },
      spec: { schedule: "@monthly", jobTemplate },
    });
    const selected = async () =>
      (await listAll(cluster.plane.admin, PATHS.pods))
        .filter((pod) => pod.spec.nodeName && !pod.metadata.deletionTimestamp)
        .flatMap((pod) => Object.keys(pod.spec.nodeSelector));
    let key = "tier";
    await follow("docs/guides/renaming-a-label.md", {
      async before(command) {
        if (command.includes("patch cronjob")) key = "example.com/tier";
        await expect.poll(selected).toEqual([key, key]);
      },
    });
    expect([await valuesOf("tier"), await valuesOf(key)]).toEqual([Array(3).fill(undefined), Array(3).fill("front")]);
    await cluster.kubectl("-n", "shop", "delete", "cronjobs,deployments,replicasets,pods", "--all", "--force");
  });

  it("take two Nodes through maintenance, one after the other", async () => {
    await joinPools(...numbered("web", 3));
    await follow("docs/guides/maintenance.md");
    await expect.poll(cluster.cordoned).toEqual(["web-2"]);
  });

  it("stop a harmful edit, and go back", async () => {
    const web = (config) =>
      group("web", {
        nodes: { matchLabels: { pool: "web" } },
        template: { labels: { config } },
        rollout: { maxNodes: 2, soak: config === "v1" ? "1s" : "6s" },
      });
    await joinPools(...numbered("web", 6));
    await cluster.apply(web("v1"));
    await expect.poll(() => reasonOf("web")).toBe("RolledOut");
    const setReady = (status) =>
      Promise.all(["web-1", "web-2"].map((name) => cluster.condition(name, { type: "Ready", status })));
    await cluster.apply(web("v2"));
    await expect.poll(() => valuesOf("config")).toContain("v2");
    await expect.poll(() => valuesOf("config")).toEqual(["v2", "v2", "v1", "v1", "v1", "v1"]);
    await setReady("False");
    await expect.poll(() => reasonOf("web")).toBe("NodeStalled");
    await follow("docs/guides/incident.md", {
      failing: /--wait/,
      async before(command) {
        if (!command.includes("--wait")) return;
        await expect.poll(() => valuesOf("config")).not.toContain("v2");
        await setReady("True");
      },
    });
    expect(await valuesOf("config")).toEqual(Array(6).fill("v1"));
  });
});
