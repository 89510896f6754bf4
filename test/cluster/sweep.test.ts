import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { isolated, ROOT } from "../../sandbox/install.ts";
import { must } from "../../sandbox/processes.ts";
import { sleep } from "../../shared/base/async.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { emptyFleetStatus } from "../../shared/report/fleet-status.ts";
import { CONFIG_MAPS } from "../support/actions.ts";
import { deckhouseGroup, group, JOIN_TAINT, STATE, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { readsPlacedPods, startProxy } from "../support/proxy.ts";

const team = (value, spec) => group("all", { template: { labels: { team: value } }, ...spec });
const NODES = "/api/v1/nodes";

describeCluster("sweeping, with the webhook down", { manifests: ["--deckhouse"] }, (cluster) => {
  let proxy;
  beforeEach(async () => {
    proxy = await startProxy(cluster.plane);
  });
  afterEach(() => proxy.close());
  const run = (options, env) => sweep(cluster.runtime({ server: proxy.url, env }), options);
  const nodeWrites = () => proxy.writes().filter((write) => write.includes(NODES));
  const teams = async () => (await cluster.nodes()).map(({ metadata }) => metadata.labels?.team);

  async function fleet(count) {
    const names = Array.from({ length: count }, (_, index) => `n${String(index).padStart(3, "0")}`);
    await cluster.joinAll(names);
  }

  it("applies the template and lifts a kubelet's join taint in one write", async () => {
    await cluster.apply(team("ml", { role: "worker" }));
    await cluster.join("n1", { spec: { taints: [JOIN_TAINT] } });
    await run();
    const node = await cluster.node("n1");
    expect(node.metadata.labels).toMatchObject({ team: "ml", "node-role.kubernetes.io/worker": "" });
    expect([taintsOf(node), nodeWrites()]).toEqual([[], [`PATCH ${NODES}/n1`]]);
    expect(await cluster.events("n1")).toMatchObject([
      { reason: "Reshaped", message: expect.stringContaining("+ label team=ml (template of group all)") },
    ]);
  });

  it.each(["labels", "annotations", "taints"])(
    "gives %s back as they were when the template shrinks",
    async (field) => {
      const form = (pairs) =>
        field === "taints" ? pairs.map(taint) : Object.fromEntries(pairs.map((pair) => pair.split("=")));
      const own = form(["b=old", "c=mine"]);
      await cluster.join("n1", field === "taints" ? { spec: { taints: own } } : { [field]: own });
      for (const template of [["a=1", "b=2"], ["a=1"]]) {
        await cluster.apply(group("all", { template: { [field]: form(template) } }));
        await run();
      }
      const { metadata, spec } = await cluster.node("n1");
      expect(spec[field] ?? metadata[field]).toMatchObject(form(["b=old", "c=mine", "a=1"]));
    },
  );

  it("keeps a taint that is added between its read and its write", async () => {
    await cluster.apply(group("all", { template: { taints: [taint("ours")] } }));
    await cluster.join("n1");
    proxy.intercept = async ({ method }) => {
      if (method === "PATCH" && nodeWrites().length === 1)
        await cluster.kubectl("taint", "node", "n1", "ToBeDeletedByClusterAutoscaler=1:NoSchedule");
    };
    const runtime = cluster.runtime({ server: proxy.url });
    await sweep(runtime);
    expect(taintsOf(await cluster.node("n1"))).toEqual([
      "ToBeDeletedByClusterAutoscaler=1:NoSchedule",
      "ours:NoSchedule",
    ]);
    expect(runtime.samples).toContainEqual(["drover_conflicts_total", 1]);
  });

  it("writes nothing at all when the fleet is steady, and says how it stands", async () => {
    await cluster.apply(
      team("ml"),
      group("broken", { role: "master" }),
      group("watching", { mode: "Observe", role: "x" }),
    );
    await fleet(3);
    await run();
    proxy.requests.length = 0;
    const report = await run();
    expect(proxy.writes()).toEqual([]);
    expect(report.warnings).toContainEqual(
      expect.stringContaining("n000: would change if enforced: + label node-role.kubernetes.io/x="),
    );
    const table = await cluster.kubectl("get", "nodegroups.drover.dev");
    expect(
      table
        .trim()
        .split("\n")
        .map((row) => row.split(/ +/).slice(0, -1).join(" ")),
    ).toEqual([
      "NAME MODE PRIORITY MEMBERS IN-SYNC CORDONED WAITING VALID UPDATED IN-FLIGHT STATUS",
      "all Enforce 0 3 3 0 0 True 3 0 RolledOut",
      "broken Enforce 0 False Invalid",
      "watching Observe 0 3 0 0 0 True 0 0 RolledOut",
    ]);
  });

  it("changes no Node when the policy cannot be read", async () => {
    await cluster.apply(team("ml"));
    await cluster.join("n1");
    proxy.intercept = ({ path }) => (path.endsWith("/nodegroups") ? 403 : undefined);
    await expect(run()).rejects.toThrow("nodegroups: 403");
    expect(proxy.writes()).toEqual([]);
  });

  it("goes on past a Node that fails, and through throttling, errors, resets and a lost reply", async () => {
    await cluster.apply(team("ml"));
    await fleet(5);
    const faults = { n001: [429, 503], n002: ["reset"], n003: ["lose"] };
    proxy.intercept = ({ method, path }) => {
      const name = method === "PATCH" && path.split("/").at(-1);
      return name === "n000" ? 403 : faults[name]?.shift();
    };
    const { nodes } = await run();
    expect(await teams()).toEqual([undefined, "ml", "ml", "ml", "ml"]);
    expect(nodes.filter(({ error }) => error)).toMatchObject([{ name: "n000", error: expect.stringContaining("403") }]);
  });

  it("lists a DaemonSet's pods once, however many Nodes wait for them", async () => {
    await cluster.apply(group("all", { removeTaints: [{ key: "gate", when: { daemonSets: ["default/cni"] } }] }));
    await sweep(cluster.runtime());
    for (const name of ["a", "b", "c"]) await cluster.join(name, { spec: { taints: [taint("gate")] } });
    await cluster.pod("cni-a", "a", { owner: { daemonSet: "cni" } });
    await cluster.pod("cni-b", "b", { owner: { daemonSet: "cni" }, ready: false });
    await cluster.pod("impostor", "c", { owner: "cni" });
    await run();
    expect((await cluster.nodes()).map(taintsOf)).toEqual([[], ["gate:NoSchedule"], ["gate:NoSchedule"]]);
    expect(proxy.requests.filter(readsPlacedPods)).toHaveLength(1);
  });

  it("reaches every Node once: after an expired token, and over several calls that run out of time", async () => {
    await cluster.apply(team("one"));
    await fleet(260);
    let expired = false;
    proxy.intercept = ({ query }) => {
      if (!query.continue || expired) return undefined;
      expired = true;
      return 410;
    };
    const { nodes } = await run();
    expect([expired, nodes.length, nodeWrites().length]).toEqual([true, 260, 260]);

    // Each patch moves the clock on by a second, so a call of 100 s has time for some 60 Nodes.
    await cluster.apply(team("two"));
    let skew = 0;
    const now = Date.now;
    const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + skew);
    proxy.intercept = ({ method, path }) => {
      if (method === "PATCH" && path.startsWith(NODES)) skew += 1000;
    };
    const reports = [];
    do reports.push(await run({ deadline: Date.now() + 100_000 }));
    while (reports.at(-1).incomplete && reports.length < 20);
    clock.mockRestore();
    expect(reports.length).toBeGreaterThan(3);
    expect(reports.flatMap((report) => report.nodes.map(({ name }) => name))).toEqual(nodes.map(({ name }) => name));
    expect(await cluster.get("/apis/drover.dev/v1/nodegroups/all")).toMatchObject({
      status: { members: 260, inSync: 260 },
    });
  });

  it("plans a page that needs a write with the policy as it is after that page", async () => {
    await cluster.apply(team("one"));
    await fleet(260);
    await run();
    await cluster.label("n259", { team: "two" });
    proxy.intercept = async ({ query }) => {
      if (!query.continue) return;
      await sleep(500);
      await cluster.apply(team("two"));
      await must(cluster.drover(["reconcile", "n000"]));
    };
    await run();
    expect((await teams()).slice(-1)).toEqual(["two"]);
  });

  const resumingAt = (place) => ({
    "state.json": JSON.stringify({ version: 1, resume: { ...place, tally: { ...emptyFleetStatus(), groups: [] } } }),
  });
  const tokenAt = (rv) =>
    Buffer.from(JSON.stringify({ v: "meta.k8s.io/v1", rv, start: "n001\0" })).toString("base64url");

  it.each([
    ["a token from a later revision", { data: resumingAt({ token: tokenAt(2 ** 40) }) }],
    ["a token that is none", { data: resumingAt({ token: "?" }) }],
    ["a place that cannot be changed", { immutable: true, data: resumingAt({ after: "n001" }) }],
  ])("starts from the top after a bookmark with %s", async (_, bookmark) => {
    await cluster.apply(team("one"));
    await fleet(3);
    await cluster.post(CONFIG_MAPS, { metadata: { name: "drover-sweep" }, ...bookmark });
    await run({ deadline: Date.now() + 25_000 });
    expect(await teams()).toEqual(["one", "one", "one"]);
  });

  it.each([
    ["serve", "--port=0", "--sweep-interval=1h"],
    ["reconcile", "--timeout=1h"],
  ])("%s stops at SIGTERM, and the next sweep carries on from there", async (...args) => {
    await cluster.apply(team("one"));
    await fleet(60);
    const env = isolated({ KUBECONFIG: cluster.plane.kubeconfig("reconcile", proxy.url) });
    const { child } = cluster.plane.workspace.start(
      "drover",
      process.execPath,
      [join(ROOT, "dist/cli.mjs"), ...args],
      env,
    );

    proxy.intercept = async ({ method }) => {
      if (method !== "PATCH") return;
      if (!child.killed) child.kill("SIGTERM");
      await sleep(200);
    };
    await expect.poll(() => child.exitCode).toBe(args[0] === "serve" ? 0 : 143);
    proxy.intercept = () => {};
    const { resume } = JSON.parse((await cluster.get(`${CONFIG_MAPS}/drover-sweep`)).data["state.json"]);
    expect([nodeWrites().length, resume.after]).toEqual([8, "n007"]);
    expect((await run({ deadline: Date.now() + 25_000 })).nodes).toHaveLength(52);
  });

  it("reads Deckhouse's groups when switched on, and keeps ownership across an import", async () => {
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    const versions = [{ name: "v1", served: true, storage: true, schema }];
    const spec = {
      group: "deckhouse.io",
      scope: "Cluster",
      names: { kind: "NodeGroup", plural: "nodegroups" },
      versions,
    };
    await cluster.apply({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "nodegroups.deckhouse.io" },
      spec,
    });
    const edge = deckhouseGroup("edge", { nodeType: "Static", nodeTemplate: { labels: { team: "edge" } } });
    await expect.poll(() => cluster.post("/apis/deckhouse.io/v1/nodegroups", edge)).toBeDefined();
    await cluster.join("n1", { labels: { "node.deckhouse.io/group": "edge", team: "old" } });
    expect((await run()).unmanaged).toEqual(["n1"]);
    await run({}, { DROVER_DECKHOUSE: "true" });
    expect(await teams()).toEqual(["edge"]);

    const [native] = JSON.parse((await cluster.drover(["import", "-o", "json"])).stdout).items;
    await cluster.apply(native);
    expect(await run()).toEqual({ nodes: [], unmanaged: [] });
    await cluster.apply({ ...native, spec: { nodes: native.spec.nodes } });
    await run();
    expect(await teams()).toEqual(["old"]);
    expect((await cluster.node("n1")).metadata.annotations).not.toHaveProperty([STATE]);
  });
});
