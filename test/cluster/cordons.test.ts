import { beforeEach, expect, it } from "vitest";
import { must } from "../../sandbox/processes.ts";
import { sleep } from "../../shared/base/async.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { cordonWhenBad, group, recordOf, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";

const BAD = { labels: { bad: "true" } };

describeCluster("cordons", { webhook: true }, (cluster) => {
  const run = (runtime = cluster.runtime()) => sweep(runtime);

  beforeEach(() => cluster.policyTakesEffect());

  async function enforce(...groups) {
    await cluster.apply(...groups);
    await cluster.policyTakesEffect();
  }

  async function recreateAll() {
    await must(
      cluster.plane.kubectl(["replace", "--force", "-f", "-"], await cluster.kubectl("get", "nodes", "-o", "yaml")),
    );
  }

  it.each([0, 1])("keeps a budget of %i when ten Nodes that wait for it are made again", async (maxUnavailable) => {
    for (let index = 0; index < 10; index++) {
      await cluster.join(`n${index}`, BAD);
      await cluster.pod(`web-${index}`, `n${index}`);
    }
    await enforce(group("all", cordonWhenBad({ drain: true }, { maxUnavailable })));
    await run();
    await recreateAll();
    expect(await cluster.cordoned()).toHaveLength(maxUnavailable * 10);
    await run();
    expect([await cluster.cordoned(), await cluster.evicted()]).toEqual(
      maxUnavailable ? [["n0"], ["web-0"]] : [[], []],
    );
  });

  it("keeps a new Node, which has no pods, cordoned beside a full budget", async () => {
    await enforce(group("all", cordonWhenBad({ drain: true })));
    for (const name of ["a", "b"]) await cluster.join(name, BAD);
    await cluster.pod("agent", "b", { owner: { daemonSet: "agent" } });
    await run();
    expect((await cluster.nodes()).map((node) => recordOf(node).cordon.drain.state)).toEqual(["Drained", "Drained"]);
  });

  it("lifts a rule's cordon from a Node that was made again with it, but not one that a person made since", async () => {
    for (const name of ["a", "b"]) await cluster.join(name, BAD);
    await enforce(group("all", cordonWhenBad({ drain: true }, { maxUnavailable: 2 })));
    await run();
    await recreateAll();
    await run();
    await cluster.kubectl("uncordon", "b");
    await cluster.kubectl("cordon", "b");
    for (const name of ["a", "b"]) await cluster.label(name, { bad: null });
    await run();
    expect(await cluster.cordoned()).toEqual(["b"]);
  });

  it("leaves a free place to the Node with the higher priority, whichever one's event comes first", async () => {
    await cluster.join("a", BAD);
    await cluster.join("b", { labels: { worse: "true" } });
    const worse = { name: "worse", when: { matchLabels: { worse: "true" } }, priority: 1 };
    await cluster.apply(group("all", { cordon: { rules: [...cordonWhenBad().cordon.rules, worse] } }));
    await cluster.drover(["reconcile", "a"]);
    expect(await cluster.cordoned()).toEqual([]);
    await run();
    expect(await cluster.cordoned()).toEqual(["b"]);
  });

  it("counts the whole fleet's pods for maxMatching, though the event names one Node", async () => {
    for (const name of ["a", "b", "c"]) await cluster.join(name);
    await cluster.pod("cni-c", "c", { owner: { daemonSet: "cni" } });
    const rule = { when: { not: { daemonSets: ["default/cni"] } }, maxMatching: "50%" };
    await cluster.apply(group("all", cordonWhenBad(rule)));
    expect((await cluster.drover(["reconcile", "a"])).stderr).toContain("2 of 3 members match, over maxMatching 50%");
    await cluster.pod("cni-b", "b", { owner: { daemonSet: "cni" } });
    await cluster.drover(["reconcile", "a"]);
    expect(await cluster.cordoned()).toEqual(["a"]);
  });

  it("keeps to one zone at a time under functions that run side by side", async () => {
    const zones = { a1: "a", a2: "a", b1: "b", b2: "b" };
    for (const [name, zone] of Object.entries(zones)) await cluster.join(name, { labels: { bad: "true", zone } });
    await cluster.apply(group("all", cordonWhenBad({}, { maxUnavailable: 4, topologyKey: "zone" })));
    await Promise.all(Object.keys(zones).map((name) => cluster.drover(["reconcile", name])));
    await run();
    expect([
      ["a1", "a2"],
      ["b1", "b2"],
    ]).toContainEqual(await cluster.cordoned());
  });

  it("names the user behind an override in one Event, in a gauge and in explain", async () => {
    await cluster.join("n1", BAD);
    await cluster.apply(group("all", cordonWhenBad()));
    await run();
    await cluster.kubectl("uncordon", "n1");
    const runtime = cluster.runtime();
    await run(runtime);
    await run(runtime);
    expect((await cluster.events("n1")).filter(({ reason }) => reason === "CordonOverridden")).toMatchObject([
      { message: expect.stringContaining("admin uncordoned the Node, overriding rule bad of group all") },
    ]);
    expect(runtime.samples).toContainEqual(["drover_overridden_nodes", 1]);
    expect((await cluster.drover(["explain", "n1"])).stdout).toContain("was overridden by an uncordon, by admin");
  });

  it("names who asked for a cordon, and quotes the condition behind a rule's", async () => {
    for (const name of ["a", "b"]) await cluster.join(name);
    await cluster.apply(group("all", cordonWhenBad({ when: { conditions: [{ type: "Deadlock", reason: "Task*" }] } })));
    await cluster.condition("a", {
      type: "Deadlock",
      status: "True",
      reason: "TaskHung",
      message: "blocked for 120 s",
    });
    await run();
    await cluster.drover(["cordon", "b"], { identity: "admin" });
    const told = async (name) => [
      (await cluster.events(name))[0].message,
      (await cluster.drover(["explain", name])).stdout,
    ];
    expect(await told("a")).toEqual(
      Array(2).fill(expect.stringContaining("Deadlock=True (TaskHung: blocked for 120 s)")),
    );
    expect(await told("b")).toEqual(Array(2).fill(expect.stringContaining("by admin")));
  });

  it("shows the cordon of a deleted group as orphaned, and fails an uncordon that cannot lift it", async () => {
    await cluster.join("n1", BAD);
    await cluster.apply(group("all", cordonWhenBad()));
    await run();
    await cluster.kubectl("delete", "nodegroups.drover.dev", "all");
    expect((await cluster.drover(["nodes"])).stdout).toContain("Orphaned");
    await run();
    expect(await cluster.drover(["uncordon", "n1"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("drover release all"),
    });
  });

  it("holds a startup taint on a new machine until its own DaemonSet pod is Ready", async () => {
    await enforce(group("all", { startupTaints: [{ ...taint("gate"), until: { daemonSets: ["default/cni"] } }] }));
    await cluster.pod("old", "n1", { owner: { daemonSet: "cni" } });
    await cluster.patch("/api/v1/namespaces/default/pods/old/status", { status: { hostIP: "10.0.0.1" } });
    await sleep(1000);
    await cluster.join("n1", { status: { addresses: [{ type: "InternalIP", address: "10.0.0.2" }] } });
    await run();
    expect(taintsOf(await cluster.node("n1"))).toEqual(["gate:NoSchedule"]);
    await sleep(1000);
    await cluster.pod("new", "n1", { owner: { daemonSet: "cni" } });
    await run();
    expect(taintsOf(await cluster.node("n1"))).toEqual([]);
  });

  it.each([
    [cordonWhenBad({ when: { anyOf: [] } }), "at least 1 items"],
    [cordonWhenBad({ when: { not: {} } }), "at least 1 properties"],
    [cordonWhenBad({ when: { not: { anyOf: [{}] } } }), "unknown field"],
    [cordonWhenBad({ when: { capacity: { memory: { min: "lots" } } } }), "should match"],
    [cordonWhenBad({ maxMatching: -1 }), "greater than or equal to 0"],
    [cordonWhenBad({ whileDrained: { labels: { a: "b" } } }), "needs drain: true"],
    [{ cordon: { whileCordoned: { taints: [] } } }, "unknown field"],
    [{ cordon: { drain: { pods: [{ action: "Ignore" }] } } }, "Unsupported value"],
  ])("has the API server refuse %j", async (spec, message) => {
    await expect(cluster.apply(group("g", spec))).rejects.toThrow(message);
  });
});
