/** How soon `serve` reacts, with the chart's minute between sweeps, and what it reads while nothing happens. */
import assert from "node:assert/strict";
import { installDrover, startServe } from "../../sandbox/install.ts";
import { mapLimited, sleep } from "../../shared/base/async.ts";
import { listNodes } from "../../shared/kube/nodes.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { actOn } from "../support/actions.ts";
import { group, recordOf, resource, taint } from "../support/builders.ts";
import { startProxy } from "../support/proxy.ts";
import { watch } from "../support/watch.ts";
import { nodeAt } from "./fleet.ts";
import { percentile, report } from "./measure.ts";
import { withPlane } from "./rig.ts";

const ROUNDS = 5;
const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
const nameAt = (index) => nodeAt(index).metadata.name;
const conditions = [{ type: "Ready", status: "True" }];

async function withFleet(plane, size) {
  const cluster = actOn(plane);
  await installDrover(plane);
  await mapLimited([...Array(size).keys()], { limit: 8 }, (index) => {
    const node = nodeAt(index);
    return cluster.post(PATHS.nodes, { ...node, status: { ...node.status, conditions } });
  });
  return cluster;
}

/** Returns the function that resolves to the time at which an object next passes a test. */
async function observe(plane, path) {
  const tests = new Map();
  const stop = await watch(plane, path, (object) => {
    for (const [test, resolve] of tests) if (test(object) && tests.delete(test)) resolve(Date.now());
  });
  const next = (test) =>
    new Promise((resolve, reject) => {
      tests.set(test, resolve);
      setTimeout(() => reject(new Error(`waited in vain for ${test}`)), 70_000).unref();
    });
  return Object.assign(next, { stop });
}

export function waking() {
  return withPlane({}, async (plane) => {
    const cluster = await withFleet(plane, 100);
    const [node, ofGroup] = [await observe(plane, PATHS.nodes), await observe(plane, PATHS.nodeGroups)];
    await startServe(plane, { identity: "reconcile", flags: ["--sweep-interval", "1m"] });
    const cordon = { maxUnavailable: "50%", rules: [{ name: "sick", when: { conditions: [{ type: "Sick" }] } }] };
    const labelled = (v, more) => group("g", { template: { labels: { v } }, cordon, ...more });
    const isReady = ({ metadata, status }) =>
      status?.observedGeneration === metadata.generation &&
      status.conditions.some(({ type, status }) => type === "Ready" && status === "True");
    async function measure(goals, round) {
      const rounds = [];
      for (let index = 0; index < ROUNDS; index++) rounds.push(await sleep(700).then(() => round(index)));
      for (const [at, [what, atMost]] of Object.entries(goals).entries()) {
        const seconds = rounds.map((times) => times[at] / 1000);
        report(`${what}, in s`, percentile(seconds, 0.5), { atMost }, `the slowest ${Math.max(...seconds).toFixed(2)}`);
      }
    }
    async function after(deed, ...waits) {
      await deed();
      const start = Date.now();
      return (await Promise.all(waits)).map((time) => time - start);
    }

    await measure({ "From an edit to its first patch": 0.5, "  to Ready, on 100 Nodes": 3 }, (index) =>
      after(
        () => cluster.apply(labelled(`v${index}`)),
        node(({ metadata }) => metadata.labels.v === `v${index}`),
        ofGroup(isReady),
      ),
    );
    await measure({ "From a condition to its cordon": 1 }, (index) =>
      after(
        () => cluster.condition(nameAt(index), { type: "Sick", status: "True" }),
        node(({ metadata, spec }) => metadata.name === nameAt(index) && spec.unschedulable),
      ),
    );

    const turnOf = (one) => recordOf(one)?.groups?.g?.turn;
    let last;
    function isNext(one) {
      if (!turnOf(one) || one.metadata.name === last?.metadata.name) return false;
      last = one;
      return true;
    }
    const nextTurn = () => node(isNext);
    await Promise.all([nextTurn(), cluster.apply(labelled("paced", { rollout: { soak: "2s" } }))]);
    await measure({ "From the end of a soak to the next turn": 2 }, async () => {
      const endsAt = Date.parse(turnOf(last).since) + 2000;
      return [(await nextTurn()) - endsAt];
    });
    await Promise.all([
      ofGroup(isReady),
      cluster.apply(labelled("unpaced", { rollout: { maxNodes: "100%", soak: "0s" } })),
    ]);

    const names = Array.from({ length: ROUNDS + 1 }, (_, index) => nameAt(50 + index));
    for (const name of names) await cluster.pod(`web-${name}`, name);
    const spec = { nodes: { names }, whileDrained: { labels: { flash: "now" } }, doneWhen: { rebooted: true } };
    await cluster.apply(resource("NodeMaintenance", "bios", spec));
    await measure(
      { "From the end of a drain to the hand-over": 2, "From a reboot to the next Node's cordon": 2 },
      async (index) => {
        while ((await cluster.evicted()).length === 0) await sleep(100);
        const [drained] = await after(
          cluster.reap,
          node(({ metadata }) => metadata.name === names[index] && metadata.labels.flash),
        );
        const reboot = () =>
          cluster.patch(`${PATHS.nodes}/${names[index]}/status`, { status: { nodeInfo: { bootID: "another" } } });
        return [
          drained,
          ...(await after(
            reboot,
            node(({ metadata, spec }) => metadata.name === names[index + 1] && spec.unschedulable),
          )),
        ];
      },
    );
    await cluster.remove(PATHS.requests);
    await cluster.remove("/api/v1/namespaces/default/pods");

    const labels = { app: "web" };
    const template = { metadata: { labels }, spec: { containers: [{ name: "a", image: "example.invalid/a" }] } };
    await cluster.post(DEPLOYMENTS, {
      metadata: { name: "web" },
      spec: { selector: { matchLabels: labels }, template },
    });
    await measure({ "From the mending of a workload to the acceptance": 10 }, async (index) => {
      const isHeld = ({ status }) => status.conditions.some(({ reason }) => reason === "WorkloadStranded");
      await Promise.all([ofGroup(isHeld), cluster.apply(group("g", { template: { taints: [taint(`t${index}`)] } }))]);
      const tolerations = [...Array(index + 1).keys()].map((at) => ({ key: `t${at}`, operator: "Exists" }));
      const mend = () => cluster.patch(`${DEPLOYMENTS}/web`, { spec: { template: { spec: { tolerations } } } });
      return (
        await after(
          mend,
          node(({ spec }) => spec.taints?.some(({ key }) => key === `t${index}`)),
          ofGroup(isReady),
        )
      ).slice(0, 1);
    });
    node.stop();
    ofGroup.stop();
  });
}

/** Two replicas, as in the chart. The minute that is measured begins after the first sweeps, and so holds the next one. */
export function idle() {
  const size = Number(process.env.BENCH_NODES ?? 1000);
  return withPlane({}, async (plane) => {
    const [cluster, proxy] = [await withFleet(plane, size), await startProxy(plane)];
    await cluster.apply(group("g", { template: { labels: { v: "1" } } }));
    await cluster.drover(["reconcile"]);
    const env = { KUBECONFIG: plane.kubeconfig("reconcile", proxy.url) };
    const list = await proxy.nodeBytes(() => listNodes(cluster.runtime({ server: proxy.url }).kube));
    const replicas = await Promise.all([1, 2].map(() => startServe(plane, { flags: ["--sweep-interval", "1m"], env })));
    await sleep(6000);
    const read = () => proxy.requests.reduce((sum, { bytes }) => sum + bytes, 0);
    const sweeps = () => replicas.map(({ output }) => output().split("sweep finished").length).reduce((a, b) => a + b);
    const [before, swept, minute] = [read(), sweeps(), sleep(60_000)];
    for (let index = 0; index < size; index += 5)
      await cluster.patch(`${PATHS.nodes}/${nameAt(index)}/status`, {
        status: { conditions: [{ ...conditions[0], lastHeartbeatTime: new Date().toISOString() }] },
      });
    await minute;
    assert.equal(sweeps() - swept, 1);
    report(`Bytes in an idle minute, over one list of ${size} Nodes`, (read() - before) / list, { atMost: 1.3 });
    proxy.close();
  });
}
