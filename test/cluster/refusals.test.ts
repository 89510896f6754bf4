/** Another admission controller refuses a key, as AKS does for the labels and taints of a pool. */

import { afterEach, beforeEach, expect, it } from "vitest";
import { PATHS } from "../../shared/kube/paths.ts";
import { cordonWhenBad, group, JOIN, JOIN_TAINT, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { refuseNodes } from "../support/validator.ts";

const labelIn = (object) => `${object}.metadata.?labels[?'pool']`;
const taintsIn = (object) => `${object}.?spec.?taints.orValue([]).filter(t, t.key == 'pool').map(t, t.effect)`;
const unchanged = (read) => `${read("object")} == ${read("oldObject")}`;
const POOL_RULE = {
  expression: `${unchanged(labelIn)} && ${unchanged(taintsIn)}`,
  message: "the pool's keys are set through the cloud's API",
};
const BAD = { labels: { bad: "true" } };

describeCluster("a key that a validator refuses", { webhook: true }, (cluster) => {
  let allow;
  const refuse = async (rule = POOL_RULE) => {
    allow = await refuseNodes(cluster, rule);
  };
  // The webhook must have forgotten the last test's groups.
  beforeEach(() => cluster.policyTakesEffect());
  afterEach(() => allow());
  const sweep = async () => JSON.parse((await cluster.drover(["reconcile", "-o", "json"])).stdout);
  const labelsOf = async (name) => (await cluster.node(name)).metadata.labels;
  async function stallOf(name) {
    const { conditions } = (await cluster.get(`${PATHS.nodeGroups}/${name}`)).status;
    const { reason, message } = conditions.find(({ type }) => type === "Stalled") ?? {};
    return reason && `${reason}: ${message}`;
  }
  async function joinsCheck() {
    const { stdout } = await cluster.drover(["doctor", "-o", "json"], { identity: "admin" });
    const { status, message } = JSON.parse(stdout).checks.find(({ check }) => check === "Joins");
    return `${status}: ${message}`;
  }

  it("stalls only its own edit, and keeps back no cordon, drain or other key", async () => {
    await cluster.joinAll(["n1", "n2"], (name) => (name === "n1" ? BAD : {}));
    await cluster.pod("web", "n1");
    await refuse();
    await cluster.apply(
      group("g", { template: { labels: { pool: "x", team: "ml" } } }),
      group("other", { template: { labels: { tier: "1" } }, ...cordonWhenBad({ drain: true }) }),
    );
    const { nodes } = await sweep();
    expect([await cluster.cordoned(), await cluster.evicted()]).toEqual([["n1"], ["web"]]);
    for (const name of ["n1", "n2"]) {
      const { pool, team, tier } = await labelsOf(name);
      expect([pool, team, tier]).toEqual([undefined, "ml", "1"]);
    }
    expect(nodes.map(({ error }) => error)).toEqual(
      ["n1", "n2"].map((name) =>
        expect.stringMatching(`^${name} cannot get "\\+ label pool=x": .*cloud's API\\. Take`),
      ),
    );
    expect([await stallOf("g"), await stallOf("other")]).toEqual([
      expect.stringMatching(/^UpdateRefused: n\d cannot get "\+ label pool=x".*out of group g/),
      undefined,
    ]);
    await cluster.kubectl("cordon", "n2");
    await cluster.kubectl("uncordon", "n2");
    expect((await cluster.drover(["cordon", "n2"])).code).toBe(0);
    expect(await cluster.cordoned()).toEqual(["n1", "n2"]);

    await allow();
    await sweep();
    expect([(await labelsOf("n1")).pool, await stallOf("g")]).toEqual(["x", undefined]);
  });

  it("leaves the old key in place if its successor is refused, and gives joins the last revision", async () => {
    await cluster.apply(group("g", { template: { labels: { old: "x" }, taints: [taint("old")] } }));
    await cluster.policyTakesEffect();
    await cluster.joinAll(["n1"]);
    await sweep();
    await refuse();
    await cluster.apply(group("g", { template: { labels: { pool: "x" }, taints: [taint("pool")] } }));
    await sweep();
    await cluster.policyTakesEffect();
    for (const node of [await cluster.node("n1"), await cluster.join("n2")])
      expect([node.metadata.labels.old, node.metadata.labels.pool, taintsOf(node)]).toEqual([
        "x",
        undefined,
        ["old:NoSchedule"],
      ]);
  });

  it.each([
    ["an unpaced", {}],
    ["a paced", { rollout: { soak: "0s" } }],
  ])("lets a Node join %s group that is new, without the keys that its members are refused", async (_, pace) => {
    await cluster.joinAll(["n1"]);
    const expression = `!${labelIn("object")}.hasValue() && size(${taintsIn("object")}) == 0`;
    await refuse({ operations: ["CREATE", "UPDATE"], expression, message: "not that key" });
    await cluster.apply(
      group("g", { template: { labels: { pool: "x", team: "ml" }, taints: [taint("pool")] }, ...pace }),
    );
    await sweep();
    // A paused sweep meets no refusal, and must not forget the earlier ones.
    await cluster.drover(["pause"], { identity: "admin" });
    await sweep();
    await cluster.policyTakesEffect();
    const shapeOf = (node) => [node.metadata.labels.pool, node.metadata.labels.team, taintsOf(node)];
    expect(shapeOf(await cluster.join("n2"))).toEqual([undefined, "ml", []]);
    await cluster.drover(["resume"], { identity: "admin" });
    await sweep();
    expect(await stallOf("g")).toMatch(/^UpdateRefused/);

    await allow();
    const isFinished = ({ rollouts = [] }) => rollouts.every(({ waiting, inFlight }) => waiting + inFlight === 0);
    await expect.poll(() => sweep().then(isFinished)).toBe(true);
    expect((await cluster.nodes()).map(shapeOf)).toEqual(Array(2).fill(["x", "ml", ["pool:NoSchedule"]]));
    await sweep();
    await cluster.policyTakesEffect();
    expect(shapeOf(await cluster.join("n3"))).toEqual(["x", "ml", ["pool:NoSchedule"]]);
  });

  it("takes no turn for a paced edit, and still gives the Node its cordon", async () => {
    await cluster.joinAll(["n1", "n2", "n3"], (name) => (name === "n1" ? BAD : {}));
    await refuse();
    await cluster.apply(
      group("g", { template: { labels: { pool: "x", team: "ml" } }, rollout: { soak: "0s" }, ...cordonWhenBad() }),
    );
    await sweep();
    expect([await cluster.cordoned(), (await cluster.nodes()).map(({ metadata }) => metadata.labels.team)]).toEqual([
      ["n1"],
      [undefined, undefined, undefined],
    ]);
    expect(await stallOf("g")).toMatch(/^UpdateRefused: .*label pool=x/);
  });

  it("evicts no pod for a taint that cannot land", async () => {
    await cluster.joinAll(["n1", "n2"], (name) => ({ labels: { name } }));
    await cluster.pod("web", "n1");
    await refuse();
    await cluster.apply(group("g", { nodes: { names: ["n1"] }, template: { taints: [taint("pool:NoExecute")] } }));
    await sweep();
    expect([await cluster.evicted(), await stallOf("g")]).toEqual([[], expect.stringMatching(/^UpdateRefused/)]);
  });

  it("does not let the webhook bring drift that it cannot repair into someone else's update", async () => {
    await cluster.apply(group("g", { template: { labels: { pool: "x", team: "ml" } }, rollout: {} }));
    await cluster.policyTakesEffect();
    await cluster.joinAll(["n1"]);
    const body = { metadata: { labels: { pool: null } } };
    await cluster.plane
      .writer("drover")
      .request({ method: "PATCH", path: `${PATHS.nodes}/n1`, body, as: "mergePatch" });
    await refuse();
    await cluster.kubectl("cordon", "n1");
    await cluster.kubectl("label", "node", "n1", "team-");
    const { pool, team } = await labelsOf("n1");
    expect([await cluster.cordoned(), pool, team]).toEqual([["n1"], undefined, "ml"]);
    await sweep();
    expect(await stallOf("g")).toMatch(/^UpdateRefused: n1 cannot get "\+ label pool=x"/);
  });

  it.each([
    ["joins without a label", { labels: { pool: "x", team: "ml" } }, []],
    [
      "keeps its join taint for want of a taint",
      { labels: { team: "ml" }, taints: [taint("pool")] },
      [`${JOIN}:NoSchedule`],
    ],
  ])("lets a joining Node be cordoned, which then %s", async (_, template, taints) => {
    await cluster.join("n1", { spec: { taints: [JOIN_TAINT] } });
    await refuse();
    await cluster.apply(group("g", { template }));
    await cluster.kubectl("cordon", "n1");
    await sweep();
    await sweep();
    const node = await cluster.node("n1");
    const ours = taintsOf(node).filter((id) => !id.startsWith("node.kubernetes.io/"));
    expect([node.spec.unschedulable, node.metadata.labels.team, ours]).toEqual([true, "ml", taints]);
  });

  it("is named by doctor before a Node of the group joins, in Observe too", async () => {
    await refuse({ operations: ["CREATE"], expression: `!${labelIn("object")}.hasValue()`, message: "not that label" });
    const nodes = { roles: ["gpu"], matchExpressions: [{ key: "size", operator: "Exists" }] };
    await cluster.apply(group("fine", { nodes: { names: ["web-*"] }, template: { labels: { team: "ml" } } }));
    expect(await joinsCheck()).toBe("ok: the API server takes the keys of 1 group, in dry runs");
    await cluster.apply(group("g", { nodes, mode: "Observe", template: { labels: { a: "1", pool: "x", z: "1" } } }));
    expect(await joinsCheck()).toMatch(
      /^failed: drover-doctor cannot get "\+ label pool=x": [^;]*not that label. Take/,
    );
    expect(await cluster.nodes()).toEqual([]);
  });

  it("is named by doctor if only a change to a running Node is refused", async () => {
    await cluster.joinAll(["n1"]);
    await refuse();
    await cluster.apply(group("g", { template: { labels: { team: "ml" }, taints: [taint("pool")] }, rollout: {} }));
    expect(await joinsCheck()).toMatch(/^failed: n1 cannot get "\+ taint pool:NoSchedule"[^;]*$/);
    expect((await labelsOf("n1")).team).toBeUndefined();
  });
});
