import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { installDrover, startServe } from "../../sandbox/install.ts";
import { kubeletNode } from "../../sandbox/kubelet.ts";
import { mapLimited, sleep } from "../../shared/base/async.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { cordonWhenBad, group, JOIN, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
const JOINING = `${JOIN}:NoSchedule`;
const labelled = (v, more) => group("g", { template: { labels: { v } }, ...more });
const stranding = (v, more) => group("g", { template: { labels: { v }, taints: [taint("x")] }, ...more });
const names = (count, prefix = "n") => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const inPool = (pool) => ({ labels: { pool } });
const ofPool = (pool) => ({ nodes: { matchLabels: { pool } } });
const shapeOf = (node) => [node.metadata.labels.v ?? "-", ...taintsOf(node)].join(" ");

describeCluster("what the webhook gives a Node while an edit is not accepted", {}, (cluster) => {
  /** All that the webhook reads passes through it. */
  let proxy;
  beforeAll(async () => {
    const { plane } = cluster;
    proxy = await startProxy(plane);
    const { webhookUrl } = await startServe(plane, { env: { KUBECONFIG: plane.kubeconfig("admit", proxy.url) } });
    await installDrover(plane, ["--webhook-url", webhookUrl]);
  });
  afterAll(() => proxy?.close());

  /** A soak is rounded up to a whole second, so each sweep is two seconds later than the last, by its own clock. */
  let lead = 0;
  function run() {
    const runtime = cluster.runtime();
    lead += 2000;
    const ahead = lead;
    return sweep({ ...runtime, clock: { ...runtime.clock, now: () => Date.now() + ahead } });
  }

  /** Sweeps, and returns what the sweep could not do. */
  async function troubles() {
    const { errors = [], warnings = [] } = await run();
    return [...errors, ...warnings.filter((warning) => warning.includes("cannot"))];
  }

  beforeEach(async () => {
    lead = 0;
    proxy.intercept = () => undefined;
    await cluster.remove(DEPLOYMENTS);
  });

  const shapes = async () => (await cluster.nodes()).map(shapeOf);
  const ready = async (name = "g") =>
    (await cluster.get(`${PATHS.nodeGroups}/${name}`)).status.conditions.find(({ type }) => type === "Ready");

  /** The groups are accepted, the Nodes join under them, and a sweep finds them finished. */
  async function startWith(groups, nodes, registrationOf) {
    await cluster.apply(...groups);
    await run();
    await cluster.policyTakesEffect();
    await cluster.joinAll(nodes, registrationOf);
    await run();
  }

  async function joined(name, registration) {
    await cluster.policyTakesEffect();
    return shapeOf(await cluster.join(name, registration));
  }

  /** No controller makes pods of it. */
  function deploy(name, spec) {
    const labels = { app: name };
    const containers = [{ name: "main", image: "example.invalid/pause" }];
    const template = { metadata: { labels }, spec: { containers, ...spec } };
    return cluster.post(DEPLOYMENTS, { metadata: { name }, spec: { selector: { matchLabels: labels }, template } });
  }

  /** Registers a Node through kubectl, which prints the webhook's warnings. */
  function registerAloud(name) {
    const kubelet = ["--as", `system:node:${name}`, "--as-group", "system:nodes"];
    const args = [...kubelet, "create", "--validate=false", "-f", "-"];
    return cluster.plane.kubectl(args, JSON.stringify(kubeletNode(name)));
  }

  async function holdTaint() {
    await startWith([labelled("1")], ["n0"]);
    await deploy("web");
    await cluster.apply(stranding("2"));
    await run();
    expect(await ready()).toMatchObject({ reason: "WorkloadStranded" });
    await cluster.policyTakesEffect();
  }

  it("gives none of a hundred joins a held taint while each of its reads takes half a second", async () => {
    await holdTaint();
    proxy.intercept = () => sleep(500).then(() => undefined);
    const stored = await mapLimited(names(100, "j"), { limit: 20 }, (name) => cluster.register(name));
    expect(stored.filter((node) => taintsOf(node).includes("x:NoSchedule"))).toEqual([]);
    expect(stored.filter((node) => node.metadata.labels.v !== "1" && !taintsOf(node).includes(JOINING))).toEqual([]);

    proxy.intercept = () => undefined;
    await expect.poll(async () => (await shapes()).filter((shape) => shape.includes("not-ready"))).toEqual([]);
    await run();
    expect(await shapes()).toEqual(Array(101).fill("1"));
  });

  it("registers a Node with the join taint and a warning if the state does not come, and a sweep finishes it", async () => {
    await holdTaint();
    proxy.intercept = ({ path }) => (path.endsWith("/drover-accepted") ? "hang" : undefined);
    onTestFinished(proxy.hangUp);
    expect(await registerAloud("n1")).toMatchObject({ code: 0, stderr: expect.stringContaining("Warning: drover:") });
    await expect.poll(shapes).toEqual(["1", `- ${JOINING}`]);
    await run();
    expect(await shapes()).toEqual(["1", "1"]);
  });

  it("gives the accepted revision to a Node that joins between a bad edit and its first sweep", async () => {
    await startWith([labelled("1")], ["n0"]);
    await deploy("web");
    await cluster.apply(stranding("2"));
    expect(await joined("n1")).toBe("1");
    await run();
    expect([await shapes(), (await ready()).reason]).toEqual([["1", "1"], "WorkloadStranded"]);
  });

  it("takes nothing from Nodes that are relabelled in a pause, warns, and holds the loss after the pause", async () => {
    const template = { labels: { v: "1" }, taints: [taint("x")] };
    await startWith([group("g", { ...ofPool("app"), template })], names(4), () => inPool("app"));
    const spec = { nodeSelector: { v: "1" }, tolerations: [{ key: "x", operator: "Exists" }] };
    await cluster.daemonSet("agent");
    await cluster.patch("/apis/apps/v1/namespaces/default/daemonsets/agent", { spec: { template: { spec } } });
    for (const name of names(4)) await cluster.pod(`agent-${name}`, name, { owner: { daemonSet: "agent" }, spec });
    expect(await cluster.drover(["pause"], { identity: "admin" })).toMatchObject({ code: 0 });

    const relabel = await cluster.plane.kubectl(["label", "nodes", "-l", "pool=app", "pool=app-v2", "--overwrite"]);
    expect(relabel).toMatchObject({ code: 0, stderr: expect.stringMatching(/Warning: drover: .*wait/) });
    expect((await cluster.nodes()).map(({ metadata }) => metadata.labels.pool)).toEqual(Array(4).fill("app-v2"));
    const whole = Array(4).fill("1 x:NoSchedule");
    expect(await shapes()).toEqual(whole);
    await run();
    expect(await shapes()).toEqual(whole);

    expect(await cluster.drover(["resume"], { identity: "admin" })).toMatchObject({ code: 0 });
    await run();
    await run();
    expect([await shapes(), await cluster.evicted()]).toEqual([whole, []]);
    expect(await ready()).toMatchObject({ reason: "WorkloadStranded", message: expect.stringContaining("agent") });
  });

  it("gives joins a revision that has reached only some Nodes, once the edit after it is held", async () => {
    const rollout = { maxNodes: 1, soak: "0s" };
    const edit = (labels) => group("g", { template: { labels }, rollout });
    await startWith([edit({ v: "1" })], names(4));
    await cluster.apply(edit({ v: "2", disk: "ssd" }));
    for (let turn = 0; turn < 3; turn++) await run();
    expect(await shapes()).toEqual(["2", "2", "2", "1"]);

    await deploy("db", { nodeSelector: { disk: "ssd" } });
    await cluster.apply(edit({ v: "3" }));
    await run();
    expect(await ready()).toMatchObject({ reason: "WorkloadStranded" });
    await cluster.remove(PATHS.nodes);
    await run();
    await cluster.policyTakesEffect();
    await cluster.joinAll(names(4, "r"));
    const labels = async () => (await cluster.nodes()).map(({ metadata: { labels } }) => `${labels.v} ${labels.disk}`);
    expect(await labels()).toEqual(Array(4).fill("2 ssd"));
    await run();
    expect([await labels(), (await ready()).reason]).toEqual([Array(4).fill("2 ssd"), "WorkloadStranded"]);
  });

  const plain = { template: { labels: { v: "1" } } };
  const conditional = { conditionalTemplates: [{ name: "c", when: { matchLabels: { pool: "app" } }, ...plain }] };
  it.each([
    ["Orphan", "plain", "finished", plain],
    ["Orphan", "plain", "unfinished", plain],
    ["Orphan", "conditional", "finished", conditional],
    ["Orphan", "conditional", "unfinished", conditional],
    ["Withdraw", "plain", "finished", plain],
    ["Withdraw", "plain", "unfinished", plain],
    ["Withdraw", "conditional", "finished", conditional],
    ["Withdraw", "conditional", "unfinished", conditional],
  ])("holds a deletion under %s of a %s label in a rollout that is %s, and joins get it", async (...row) => {
    const [deletionPolicy, , stage, shape] = row;
    const rollout = { maxNodes: 1, soak: "0s" };
    const labelling = group("g", { ...shape, deletionPolicy, rollout });
    await startWith([stage === "finished" ? labelling : group("g", { rollout })], names(3), () => inPool("app"));
    if (stage === "unfinished") {
      await cluster.apply(group("g", { ...labelling.spec, role: "worker" }));
      await run();
      await run();
    }
    expect((await ready()).reason === "RolledOut").toBe(stage === "finished");
    await deploy("web", { nodeSelector: { v: "1" } });
    await cluster.remove(`${PATHS.nodeGroups}/g`);
    expect(await joined("early", inPool("app"))).toBe("1");
    await run();
    await cluster.remove(PATHS.nodes);
    await run();
    expect(await joined("late", inPool("app"))).toBe("1");
    await run();
    expect(await shapes()).toEqual(["1"]);
    expect((await cluster.drover(["status"])).stdout).toMatch(/group g: .*held.*Deployment default\/web/s);
  });

  it("tells of a held deletion in the status, the doctor, a metric and an Event, until it is accepted", async () => {
    await startWith([labelled("1")], ["n0"]);
    await deploy("web", { nodeSelector: { v: "1" } });
    await cluster.remove(`${PATHS.nodeGroups}/g`);
    const runtime = cluster.runtime();
    await sweep(runtime);
    const told = /Deployment default\/web/;
    expect(await cluster.events("g")).toMatchObject([{ type: "Warning", message: expect.stringMatching(told) }]);
    expect((await cluster.drover(["status"])).stdout).toMatch(told);
    const { checks } = JSON.parse((await cluster.drover(["doctor", "-o", "json"], { identity: "admin" })).stdout);
    expect(checks.find(({ check }) => check === "Rollouts")).toMatchObject({
      status: "failed",
      message: expect.stringMatching(told),
    });
    expect(runtime.samples).toContainEqual(["drover_stalled_groups", 1]);

    expect(await cluster.drover(["rollout", "continue", "g"])).toMatchObject({ code: 0 });
    expect(await joined("n1")).toBe("-");
  });

  it("gives joins the accepted revision of a group for every Node that has become invalid", async () => {
    const within = (timeZone) => cordonWhenBad({}, { windows: [{ start: "01:00", end: "05:00", timeZone }] });
    await startWith([labelled("1", within("Europe/Berlin"))], ["n0"]);
    await cluster.apply(labelled("2", within("Europe/Berln")));
    expect(await joined("n1")).toBe("1");
    await run();
    expect(await ready()).toMatchObject({ status: "False", message: expect.stringContaining("Europe/Berln") });
    expect(await joined("n2")).toBe("1");
  });

  it("gives the earlier revision to a Node that joins between an undo and the next sweep", async () => {
    await startWith([labelled("1")], ["n0"]);
    await cluster.apply(labelled("2"));
    await run();
    expect([await joined("n1"), (await ready()).reason]).toEqual(["2", "RolledOut"]);
    expect(await cluster.drover(["rollout", "undo", "g"])).toMatchObject({ code: 0 });
    expect(await joined("n2")).toBe("1");
    await run();
    expect(await shapes()).toEqual(["1", "1", "1"]);
  });

  it("lets one pool's held edit have no effect on the joins of another that expressions set apart", async () => {
    const pool = (name, v, taints) =>
      group(name, {
        nodes: { matchExpressions: [{ key: "pool", operator: "In", values: [name] }] },
        template: { labels: { v }, taints },
      });
    await startWith([pool("a", "1"), pool("b", "1")], ["a0", "b0"], ([name]) => inPool(name));
    await deploy("web", { nodeSelector: { pool: "a" } });
    await cluster.apply(pool("a", "2", [taint("x")]), pool("b", "2"));
    await run();
    expect([(await ready("a")).reason, (await ready("b")).reason]).toEqual(["WorkloadStranded", "RolledOut"]);
    expect([await joined("a1", inPool("a")), await joined("b1", inPool("b"))]).toEqual(["1", "2"]);
  });

  it("undoes, continues and announces holds though an annotation has characters that JSON may escape", async () => {
    const annotations = { team: "R&D", link: "https://example.invalid/?a=1&b=<2>" };
    const noted = (v, taints) => group("noted", { ...ofPool("a"), template: { labels: { v }, annotations, taints } });
    await startWith([noted("1"), labelled("1", ofPool("b"))], ["a0", "b0"], ([name]) => inPool(name));
    await cluster.apply(noted("2"), labelled("2", ofPool("b")));
    await run();
    for (const [command, v] of [
      ["undo", "1"],
      ["continue", "2"],
    ]) {
      for (const name of ["noted", "g"])
        expect(await cluster.drover(["rollout", command, name])).toMatchObject({ code: 0, stderr: "" });
      expect(await troubles()).toEqual([]);
      expect(await shapes()).toEqual([v, v]);
    }

    await deploy("web", { nodeSelector: { pool: "a" } });
    await cluster.apply(noted("3", [taint("x")]));
    await run();
    expect(await cluster.events("noted")).toContainEqual(expect.objectContaining({ reason: "WorkloadStranded" }));
    expect(await joined("a1", inPool("a"))).toBe("2");
    expect((await cluster.node("a1")).metadata.annotations).toMatchObject(annotations);
  });

  it("continues an edit that strands 4,000 workloads", async () => {
    await startWith([labelled("1")], ["n0"]);
    await mapLimited(names(4000, "a-workload-with-a-name-of-the-usual-length-"), { limit: 16 }, (name) => deploy(name));
    await cluster.apply(stranding("2"));
    await run();
    expect([await joined("n1"), (await ready()).reason]).toEqual(["1", "WorkloadStranded"]);
    expect(await cluster.drover(["rollout", "continue", "g"])).toMatchObject({ code: 0, stderr: "" });
    expect(await joined("n2")).toBe("2 x:NoSchedule");
    await run();
    expect(await shapes()).toEqual(Array(3).fill("2 x:NoSchedule"));
  });
});
