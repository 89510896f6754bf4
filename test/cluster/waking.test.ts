/** `serve` with a sweep only once an hour, so that whatever happens here is the doing of its watches and its alarms. */
import { afterEach, beforeEach, expect, it, onTestFinished } from "vitest";
import { startServe } from "../../sandbox/install.ts";
import { sleep } from "../../shared/base/async.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { cordonWhenBad, group, resource, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const NAMES = ["n1", "n2", "n3"];
const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
const labelled = (v, more) => group("g", { template: { labels: { v } }, ...more });

describeCluster("waking", {}, (cluster) => {
  let proxy;
  const replicas = [];
  beforeEach(async () => {
    proxy = await startProxy(cluster.plane);
    await cluster.joinAll(NAMES);
  });
  afterEach(async () => {
    for (const replica of replicas.splice(0)) await replica.stop();
    proxy.close();
  });

  const sweepsOf = (replica) => replica.output().split("sweep finished").length - 1;
  async function serve() {
    const env = { KUBECONFIG: cluster.plane.kubeconfig("reconcile", proxy.url) };
    replicas.push(await startServe(cluster.plane, { flags: ["--sweep-interval", "1h"], env }));
    return replicas.at(-1);
  }
  async function serveWith(...objects) {
    await cluster.apply(...objects);
    const replica = await serve();
    await expect.poll(() => sweepsOf(replica)).toBeGreaterThan(0);
    return replica;
  }
  const values = async () => (await cluster.nodes()).map(({ metadata }) => metadata.labels.v).join("");
  const reason = async () =>
    (await cluster.get(`${PATHS.nodeGroups}/g`)).status?.conditions.find(({ type }) => type === "Ready").reason;
  const isWork = ({ path, query }) => !query.watch && !path.includes("/leases") && !query.labelSelector;
  /** Waits until Drover has made no request for a while, and returns the place from which to count. */
  async function settle() {
    for (let before = -1; before !== proxy.requests.findLastIndex(isWork); await sleep(2000))
      before = proxy.requests.findLastIndex(isWork);
    return proxy.requests.length;
  }
  async function finding() {
    const { stdout } = await cluster.drover(["doctor", "-o", "json"], { identity: "admin" });
    const { status, message } = JSON.parse(stdout).checks.find(({ check }) => check === "Watch");
    return `${status}: ${message}`;
  }

  it("takes an edit through each soak, follows a pause and an undo, and then rests", async () => {
    await serveWith(labelled("1"));
    await cluster.apply(labelled("2", { rollout: { soak: "1s" } }));
    await expect.poll(values).toBe("222");
    await expect.poll(reason).toBe("RolledOut");
    await cluster.drover(["pause"], { identity: "admin" });
    await cluster.drover(["rollout", "undo", "g"], { identity: "admin" });
    await expect.poll(reason).toBe("Undone");
    expect(await values()).toBe("222");
    await cluster.drover(["resume"], { identity: "admin" });
    await expect.poll(values).toBe("111");
    await settle();
  });

  it("passes on only what the policy reads, and nothing of its own", async () => {
    await serveWith(
      labelled("1", { cordon: { rules: [{ name: "sick", when: { conditions: [{ type: "Sick", for: "2s" }] } }] } }),
    );
    const from = await settle();
    await cluster.condition("n1", { type: "Ready", status: "True", lastHeartbeatTime: new Date().toISOString() });
    await cluster.condition("n2", { type: "Unread", status: "True" });
    await cluster.patch(`${PATHS.nodes}/n3`, { metadata: { annotations: { unread: "x" } } });
    await cluster.label("n3", { v: "drifted" });
    await expect.poll(values).toBe("111");
    await settle();
    const ofNodes = proxy.requests.slice(from).filter((one) => isWork(one) && one.path.startsWith(PATHS.nodes));
    const asked = new Set(ofNodes.map(({ method, path }) => `${method} ${path}`));
    expect([...asked]).toEqual([`GET ${PATHS.nodes}/n3`, `PATCH ${PATHS.nodes}/n3`]);

    await cluster.condition("n1", { type: "Sick", status: "True" });
    await expect.poll(cluster.cordoned).toEqual(["n1"]);
  });

  it("gives the place that one Node frees to the next", async () => {
    await serveWith(group("g", cordonWhenBad()));
    await cluster.label("n1", { bad: "true" });
    await expect.poll(cluster.cordoned).toEqual(["n1"]);
    await cluster.label("n2", { bad: "true" });
    await settle();
    await cluster.label("n1", { bad: null });
    await expect.poll(cluster.cordoned).toEqual(["n2"]);
  });

  it("takes a request from a drain to a reboot and on to the next Node", async () => {
    await cluster.pod("web", "n1");
    await serveWith(labelled("1"));
    await cluster.apply(
      resource("NodeMaintenance", "bios", { nodes: { names: ["n1", "n2"] }, doneWhen: { rebooted: true } }),
    );
    const phases = async () => (await cluster.get(`${PATHS.requests}/bios`)).status?.nodes?.map(({ phase }) => phase);
    await expect.poll(cluster.evicted).toEqual(["web"]);
    await cluster.reap();
    await expect.poll(phases).toEqual(["Drained", "Waiting"]);
    await cluster.patch(`${PATHS.nodes}/n1/status`, { status: { nodeInfo: { bootID: "another" } } });
    await expect.poll(phases).toEqual(["Done", "Drained"]);
  });

  it("accepts a held edit once its workload is mended", async () => {
    const labels = { app: "web" };
    const template = { metadata: { labels }, spec: { containers: [{ name: "a", image: "example.invalid/a" }] } };
    await cluster.post(DEPLOYMENTS, {
      metadata: { name: "web" },
      spec: { selector: { matchLabels: labels }, template },
    });
    onTestFinished(() => cluster.remove(DEPLOYMENTS));
    await serveWith(group("g", { template: { taints: [taint("t")] } }));
    await expect.poll(reason).toBe("WorkloadStranded");
    await cluster.patch(`${DEPLOYMENTS}/web`, {
      spec: { template: { spec: { tolerations: [{ operator: "Exists" }] } } },
    });
    await expect.poll(async () => taintsOf(await cluster.node("n3"))).toContain("t:NoSchedule");
  });

  it("loses only time to a watch that is cut, expires or is forbidden, and doctor says when it is down", async () => {
    await serveWith(labelled("1"));
    await settle();
    expect(await finding()).toMatch(/^ok: .* sweeps and watches$/);
    proxy.endWatches({ type: "ERROR", object: { code: 410, message: "too old resource version" } });
    await cluster.apply(labelled("2"));
    await expect.poll(values).toBe("222");

    proxy.intercept = ({ query }) => (query.watch ? 403 : undefined);
    proxy.endWatches();
    await expect.poll(finding, { interval: 1500 }).toMatch(/^warning: it is down.*403/);
    await cluster.label("n1", { v: "drifted" });
    proxy.intercept = () => undefined;
    await expect.poll(values).toBe("222");
  });

  it("works in one replica at a time, and another takes over when that is killed, whatever its clock said", async () => {
    const first = await serveWith(labelled("1"));
    const second = await serve();
    await cluster.apply(labelled("2"));
    await expect.poll(values).toBe("222");
    expect(sweepsOf(second)).toBe(0);
    await first.stop();
    await cluster.patch("/apis/coordination.k8s.io/v1/namespaces/drover-system/leases/drover", {
      spec: { renewTime: "2099-01-01T00:00:00.000000Z" },
    });
    await cluster.apply(labelled("3"));
    await expect.poll(values).toBe("333");
    expect(sweepsOf(second) + Number(second.output().includes("this replica sweeps"))).toBeGreaterThan(0);
  });
});
