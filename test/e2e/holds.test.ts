/** What protects pods by default. No group here has a `rollout`, and no workload a PodDisruptionBudget. */
import { expect, it } from "vitest";
import { conditionOf, nameOf } from "../../shared/api/node.ts";
import { sleep } from "../../shared/base/async.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { group, taint, taintsOf } from "../support/builders.ts";
import { startKubeletCluster, workload } from "../support/kubelets.ts";

const NAMES = ["n1", "n2", "n3"];
const DEPLOYMENT = "/apis/apps/v1/namespaces/default/deployments/web";
const LABELS = { tier: "web", logs: "on" };
const workers = ({ nodes = { matchLabels: { pool: "workers" } }, ...template } = {}) =>
  group("workers", { nodes, template: { labels: LABELS, ...template } });

const WEB = "Deployment default/web (6 pods) would fit no Node";
const AGENT = "DaemonSet default/agent (3 pods) would lose its Nodes";
const MISTAKES = [
  [{ taints: [taint("oops:NoExecute")] }, `${WEB}: it does not tolerate oops:NoExecute`],
  [{ taints: [taint("oops:NoSchedule")] }, `${WEB}: it does not tolerate oops:NoSchedule`],
  [{ labels: { layer: "web", logs: "on" } }, `${WEB}: it selects the label tier=web`],
  [{ labels: { tier: "web", logging: "on" } }, `${AGENT}: it selects the label logs=on`],
  [{ nodes: { matchLabels: { pool: "wrokers" } } }, "DaemonSet default/agent"],
];

it("holds each mistake that would strand a workload, and evicts the pods that have another home", async () => {
  const cluster = await startKubeletCluster();
  await cluster.apply(workers());
  await cluster.policyTakesEffect();
  const machines = await Promise.all(NAMES.map((name) => cluster.boot(name, { labels: { pool: "workers" } })));
  await expect.poll(async () => (await cluster.nodes()).flatMap(taintsOf)).toEqual([]);
  await cluster.apply(
    workload("Deployment", "web", { replicas: 6, pod: { nodeSelector: { tier: "web" } } }),
    workload("DaemonSet", "agent", { pod: { nodeSelector: { logs: "on" }, tolerations: [{ operator: "Exists" }] } }),
  );
  await Promise.all([cluster.awaitPods("web", 6), cluster.awaitPods("agent", 3)]);
  const [web, agent] = [await cluster.auditPods("web"), await cluster.auditPods("agent")];

  /** The group's condition of that type, once Drover has seen its last edit. */
  async function condition(name, type) {
    const stored = await cluster.get(`${PATHS.nodeGroups}/${name}`);
    return stored.status?.observedGeneration === stored.metadata.generation ? conditionOf(stored, type) : undefined;
  }
  const shapeOf = (node) => JSON.stringify([nameOf(node), node.metadata.labels, taintsOf(node)]);
  const shapes = new Set((await cluster.nodes()).map(shapeOf));
  await cluster.watchNodes((node) => shapes.add(shapeOf(node)));

  for (const [mistake, message] of MISTAKES) {
    await cluster.apply(workers(mistake));
    await expect
      .poll(() => condition("workers", "Stalled"))
      .toMatchObject({ status: "True", reason: "WorkloadStranded", message: expect.stringContaining(message) });
    // A kubelet's or a person's write goes through the webhook, and later sweeps work from the stored hold.
    await cluster.patch(`${PATHS.nodes}/n1`, { metadata: { annotations: { touched: message } } });
    await sleep(2000);
    expect((await cluster.drover(["rollout", "status", "workers"])).stdout).toContain(message);
    await cluster.apply(workers());
    await expect.poll(() => condition("workers", "Ready")).toMatchObject({ status: "True" });
  }
  expect([shapes.size, web.fewest, agent.fewest, [...web.stopped, ...agent.stopped]]).toEqual([3, 6, 3, []]);

  const pods = await cluster.podsOf("web");
  const { nodeName } = pods[0].spec;
  const displaced = pods.filter(({ spec }) => spec.nodeName === nodeName).map(nameOf);
  await cluster.apply(
    group("reserved", { nodes: { names: [nodeName] }, template: { taints: [taint("db:NoExecute")] } }),
  );
  await expect.poll(async () => taintsOf(await cluster.node(nodeName)), { timeout: 90_000 }).toEqual(["db:NoExecute"]);
  await cluster.awaitPods("web", 6);
  expect([[...web.stopped].sort(), [...web.evicted].sort(), agent.fewest]).toEqual([displaced, displaced, 3]);

  // A hold outlasts a scale to zero and a replaced Node.
  await cluster.apply(workers({ taints: [taint("dedicated")] }));
  await expect.poll(() => condition("workers", "Stalled")).toMatchObject({ reason: "WorkloadStranded" });
  const scale = (replicas) => cluster.patch(DEPLOYMENT, { spec: { replicas } });
  await scale(0);
  await expect.poll(() => cluster.podsOf("web"), { timeout: 90_000 }).toEqual([]);
  const replaced = NAMES.findIndex((name) => name !== nodeName);
  await machines[replaced].stop();
  await cluster.remove(`${PATHS.nodes}/${NAMES[replaced]}`);
  await cluster.boot("n4", { labels: { pool: "workers" } });
  await expect.poll(async () => taintsOf(await cluster.node("n4"))).toEqual([]);
  await sleep(4000);
  expect([(await cluster.nodes()).flatMap(taintsOf), await condition("workers", "Stalled")]).toMatchObject([
    ["db:NoExecute"],
    { status: "True", reason: "WorkloadStranded" },
  ]);
  await scale(6);
  await cluster.awaitPods("web", 6);

  // The remedy that the message gives ends the hold, with no further edit of the group.
  const tolerations = [{ key: "dedicated", operator: "Exists" }];
  await cluster.patch(DEPLOYMENT, {
    spec: { template: { spec: { tolerations } } },
  });
  const isDedicated = (node) => taintsOf(node).includes("dedicated:NoSchedule");
  await expect.poll(async () => (await cluster.nodes()).filter(isDedicated).length, { timeout: 90_000 }).toBe(3);
  await cluster.awaitPods("web", 6);
}, 420_000);
