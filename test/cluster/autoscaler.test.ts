/** Drover beside the stand-in for Karpenter, with the real scheduler and the controllers of Deployments. */
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { sleep } from "../../shared/base/async.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { createCloud } from "../support/autoscalers/cloud.ts";
import { installNodePools, NODE_POOLS, runInCluster } from "../support/autoscalers/in-cluster.ts";
import { createKarpenter, nodePool, POOL_LABEL } from "../support/autoscalers/karpenter.ts";
import { group, resource, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { workload } from "../support/kubelets.ts";
import { startProxy } from "../support/proxy.ts";

const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
const MEMBERS = { matchLabels: { [POOL_LABEL]: "web" } };
const TAINTED = { template: { taints: [taint("dedicated=x")] } };
const OPTIONS = { webhook: true, scheduler: true, controllerManagerFlags: ["--controllers=deployment,replicaset"] };

describeCluster("beside Karpenter", OPTIONS, (cluster) => {
  beforeAll(() => installNodePools(cluster));

  const edit = (spec) => cluster.apply(group("g", { nodes: MEMBERS, ...spec }));
  const conditionOf = async (path, type) =>
    (await cluster.get(path)).status?.conditions?.find((one) => one.type === type && one.status === "True");
  const stall = () => conditionOf(`${PATHS.nodeGroups}/g`, "Stalled");
  const running = async () => (await cluster.pods()).filter(({ status }) => status.phase === "Running").length;
  const scale = (replicas) => cluster.patch(`${DEPLOYMENTS}/web`, { spec: { replicas } });

  /** Each pod has a Node of its own. Nothing is consolidated until a test says so. */
  async function start(replicas, spec) {
    const timers = { registersIn: 0, stopsIn: 0, consolidateAfter: Infinity };
    const karpenter = createKarpenter(
      createCloud({ bootsIn: 0, podsPerNode: 1 }),
      nodePool("web", { maxNodes: 14 }),
      timers,
    );
    const run = runInCluster(cluster, karpenter);
    onTestFinished(async () => {
      await cluster.remove(DEPLOYMENTS);
      await cluster.remove("/apis/apps/v1/namespaces/default/replicasets");
      await run.uninstall();
    });
    /** The stand-in takes two steps for each sweep, so a slow machine slows both alike. */
    async function until(what, holds, each = () => sweep(cluster.runtime())) {
      for (const end = Date.now() + 100_000; !(await holds()); await sleep(100)) {
        if (Date.now() > end) throw new Error(`waited in vain for ${what}`);
        await run.step();
        await each();
        await run.step();
      }
    }
    await run.publish();
    await edit(spec);
    await sweep(cluster.runtime());
    await cluster.policyTakesEffect();
    const pod = { tolerations: [{ key: "dedicated", operator: "Exists" }] };
    await cluster.post(DEPLOYMENTS, workload("Deployment", "web", { replicas, pod }));
    await until("the pods to run", async () => (await running()) === replicas);
    return { karpenter, until, ...run };
  }

  /** Every so many sweeps the oldest Node expires, and the demand falls once. Returns the group's stalls. */
  async function churnUntil({ karpenter, until, nodesThatWere }, what, isDone) {
    const [stalls, removed] = [[], ["expired", "consolidated"].map((why) => [why, nodesThatWere(why).length])];
    let sweeps = 0;
    karpenter.timers.consolidateAfter = 0.5;
    await until(what, isDone, async () => {
      const { errors = [] } = await sweep(cluster.runtime());
      stalls.push(...errors, ...[(await stall())?.message].filter(Boolean));
      if (++sweeps === 1) await scale(8);
      if (sweeps === 2 || sweeps === 6) karpenter.expireOldest();
    });
    return {
      stalls,
      causes: removed.filter(([why, before]) => nodesThatWere(why).length > before).map(([why]) => why),
    };
  }

  it("finishes a paced edit and a request over ten Nodes, while Nodes expire and are consolidated", {
    timeout: 400_000,
  }, async () => {
    const terms = { rollout: { maxNodes: 2, soak: "1s" }, cordon: { maxUnavailable: 3 } };
    const world = await start(10, { ...terms, template: { labels: { config: "v1" } } });
    const undisturbed = { stalls: [], causes: ["expired", "consolidated"] };
    const status = async () => (await cluster.get(`${PATHS.nodeGroups}/g`)).status;
    await world.until("the first revision", async () => (await status()).finishedRevision);
    const first = (await status()).finishedRevision;
    await edit({ ...terms, template: { labels: { config: "v2" } } });
    const isFinished = async () => (await status()).finishedRevision !== first;
    expect(await churnUntil(world, "the rollout", isFinished)).toEqual(undisturbed);
    const staying = async () =>
      (await cluster.nodes()).filter((node) => !node.metadata.deletionTimestamp && !taintsOf(node).length);
    expect(new Set((await staying()).map(({ metadata }) => metadata.labels.config))).toEqual(new Set(["v2"]));

    world.karpenter.timers.consolidateAfter = Infinity;
    await scale(10);
    await world.until("ten Nodes", async () => (await running()) === 10 && (await staying()).length >= 10);
    const names = (await staying()).slice(0, 10).map(({ metadata }) => metadata.name);
    await cluster.apply(resource("NodeMaintenance", "bios", { nodes: { names }, maxNodes: 2, doneWhen: {} }));
    const path = `${PATHS.requests}/bios`;
    expect(await churnUntil(world, "the request", () => conditionOf(path, "Complete"))).toEqual(undisturbed);
    expect((await cluster.get(path)).status.nodes.map(({ phase }) => phase)).toEqual(Array(10).fill("Done"));
    expect(await cluster.cordoned()).toEqual([]);
  });

  it("holds a taint that the NodePool does not list, until it does", async () => {
    const { karpenter, publish } = await start(1, {});
    await edit(TAINTED);
    await sweep(cluster.runtime());
    expect([await stall(), taintsOf(await cluster.node("m1"))]).toMatchObject([
      {
        reason: "WorkloadStranded",
        message: expect.stringContaining('{ key: dedicated, value: "x", effect: NoSchedule }'),
      },
      [],
    ]);
    karpenter.pool = nodePool("web", TAINTED.template);
    await publish();
    await sweep(cluster.runtime());
    expect([await stall(), taintsOf(await cluster.node("m1"))]).toEqual([undefined, ["dedicated=x:NoSchedule"]]);
  });

  it("takes a NodePool that it may not read for no autoscaler", async () => {
    await start(1, {});
    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    let refusals = 0;
    proxy.intercept = ({ path }) => (path === NODE_POOLS && ++refusals ? 403 : undefined);
    await edit(TAINTED);
    const { errors = [] } = await sweep(cluster.runtime({ server: proxy.url }));
    expect([errors, await stall(), taintsOf(await cluster.node("m1"))]).toEqual([
      [],
      undefined,
      ["dedicated=x:NoSchedule"],
    ]);
    expect(refusals).toBeGreaterThan(0);
  });
});
