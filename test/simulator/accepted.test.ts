/** An edit is judged by what its workloads would make next, wherever their pods are now, and by the Nodes to come. */

import { describe, expect, it } from "vitest";
import { API, bad, elsewhere, expectStillHeld, good, held, paced, replaceAll, TAINT, WEB } from "./holds.ts";
import { CNI, having, isFinished, pod, policy, simulate } from "./support.ts";

const GPU = { pool: "gpu" };
const TAINTED = "dedicated=x:NoSchedule";
const gpu = { ...good, nodes: elsewhere.nodes };
const ON_TIER = { nodeSelector: { tier: "web" } };

function settled(specs, ...nodes) {
  const sim = simulate(...nodes);
  sim.setPolicy(policy(specs));
  sim.wait("20m");
  return sim;
}

function edit(sim, specs) {
  sim.setPolicy(policy(specs));
  sim.wait("20m");
}

function addCronJob(sim, spec) {
  const metadata = { namespace: "shop", name: "report" };
  sim.setObjects([
    { apiVersion: "batch/v1", kind: "CronJob", metadata, spec: { jobTemplate: { spec: { template: { spec } } } } },
  ]);
}

const strandedBy = (sim, group) => sim.rolloutOf(group).hold?.stranded.map(({ kind, name }) => `${kind} ${name}`);

describe("a workload with no pod", () => {
  it("keeps an edit held after it scales to zero, and runs when it wakes", () => {
    const sim = held({ g: good }, { g: bad });
    sim.scale("shop/cart", 0);
    sim.wait("25h");
    expect([sim.pods, strandedBy(sim, "g")]).toEqual([[], ["Deployment cart"]]);
    sim.scale("shop/cart", 3);
    expectStillHeld(sim);
  });

  it("keeps an edit held after its CronJob's run has ended", () => {
    const sim = settled({ g: good }, WEB);
    addCronJob(sim, { nodeSelector: WEB });
    const ownerReferences = [{ apiVersion: "batch/v1", kind: "Job", name: "report-1", uid: "run", controller: true }];
    sim.startPod({ ...pod("shop/report-1-a", "n1", { ownerReferences }), spec: { nodeName: "n1", nodeSelector: WEB } });
    edit(sim, { g: bad });
    expect(sim.stalled.get("g")).toBe("WorkloadStranded");
    sim.finishPod("shop/report-1-a");
    sim.wait("25h");
    expect([having(sim, TAINTED), strandedBy(sim, "g")]).toEqual([[], ["CronJob report"]]);
  });

  it.each([
    ["CronJob report", (sim) => addCronJob(sim, ON_TIER)],
    ["Deployment cart", (sim) => sim.deploy("shop/cart", 0, ON_TIER)],
  ])("holds the loss of a label that only it selects, as %s", (workload, create) => {
    const sim = settled({ g: good }, WEB, WEB);
    create(sim);
    edit(sim, { g: { nodes: good.nodes } });
    expect([having(sim, "tier=web"), strandedBy(sim, "g")]).toEqual([["n1", "n2"], [workload]]);
  });

  it("keeps a taint held when the group gains an unrelated label", () => {
    const sim = held({ g: good }, { g: bad });
    sim.scale("shop/cart", 0);
    edit(sim, { g: { ...bad, template: { ...bad.template, labels: { tier: "web", team: "shop" } } } });
    sim.scale("shop/cart", 3);
    expectStillHeld(sim);
    expect(having(sim, "team=shop")).toEqual([]);
  });
});

describe("a pool with no Node", () => {
  it.each([0, 3])("has a new taint held for a Deployment with %i Pending pods", (replicas) => {
    const sim = settled({ g: good }, WEB, GPU);
    sim.deleteNode("n1");
    sim.deploy("shop/cart", replicas, { nodeSelector: WEB });
    sim.wait("1h");
    edit(sim, { g: bad });
    expect(strandedBy(sim, "g")).toEqual(["Deployment cart"]);
    sim.scale("shop/cart", 3);
    sim.join({ name: "new", labels: WEB });
    sim.wait("2m");
    expectStillHeld(sim);
  });

  it("keeps a taint held when the group gains an unrelated label", () => {
    const sim = held({ g: good }, { g: bad }, { nodes: [WEB, GPU] });
    sim.deleteNode("n1");
    edit(sim, { g: { ...bad, template: { ...bad.template, labels: { tier: "web", team: "shop" } } } });
    sim.join({ name: "new", labels: WEB });
    sim.wait("2m");
    expectStillHeld(sim);
  });
});

describe("a workload that fits two pools, and runs on the first", () => {
  function onFirstPool() {
    const sim = settled({ g: good, gpu }, WEB);
    sim.deploy("shop/cart", 3, ON_TIER);
    sim.join({ name: "n2", labels: GPU });
    sim.wait("20m");
    expect(sim.podsOn("n1")).toHaveLength(3);
    return sim;
  }

  it("lets the first be tainted, and then holds a taint on the second", () => {
    const sim = onFirstPool();
    edit(sim, { g: bad, gpu });
    expect([having(sim, TAINTED), isFinished(sim, "g")]).toEqual([["n1"], true]);
    edit(sim, { g: bad, gpu: elsewhere });
    expect([having(sim, TAINTED), strandedBy(sim, "gpu")]).toEqual([["n1"], ["Deployment cart"]]);
  });

  it("keeps a pool when one commit taints both", () => {
    const sim = onFirstPool();
    edit(sim, { g: bad, gpu: elsewhere });
    expect([...sim.stalled.values()]).toContain("WorkloadStranded");
    sim.scale("shop/cart", 0);
    sim.scale("shop/cart", 3);
    expect(sim.pods.map(({ status }) => status.phase)).toEqual(Array(3).fill("Running"));
  });

  it("holds a taint on the first if the second's only Node is dead", () => {
    const sim = onFirstPool();
    sim.setConditions("n2", [{ type: "Ready", status: "Unknown" }]);
    edit(sim, { g: bad, gpu });
    expectStillHeld(sim);
  });
});

it("lands a taint that takes an ordinary DaemonSet off one of its pools", () => {
  const sim = settled({ g: good }, WEB, GPU);
  sim.createDaemonSet("shop/logs", {});
  edit(sim, { g: { ...good, template: { taints: [{ ...TAINT, effect: "NoExecute" }] } } });
  expect([sim.pods.map(({ spec }) => spec.nodeName), isFinished(sim, "g")]).toEqual([["n2"], true]);
});

it("holds a stranding group that goes from Observe to Enforce", () => {
  const sim = held({ g: { ...bad, mode: "Observe" } }, { g: bad });
  replaceAll(sim);
  expectStillHeld(sim);
});

it.each([
  ["a change to Observe", good, { ...good, mode: "Observe" }],
  ["a taint that the provisioner applies", { ...good, appliedBy: "Provisioner" }, { ...bad, appliedBy: "Provisioner" }],
])("reports the workload that %s would strand", (_, before, after) => {
  const sim = settled({ g: before }, before.appliedBy ? { ...WEB, tier: "web" } : WEB);
  sim.deploy("shop/cart", 3, ON_TIER);
  edit(sim, { g: after });
  expect([sim.stalled.get("g"), strandedBy(sim, "g")]).toEqual(["WorkloadStranded", ["Deployment cart"]]);
});

describe("a new startup taint", () => {
  function waitingFor(until) {
    const sim = settled({ g: good }, WEB, WEB);
    sim.createDaemonSet(CNI, { tolerations: [{ operator: "Exists" }] });
    sim.deploy("shop/cart", 3, ON_TIER);
    edit(sim, { g: { ...good, startupTaints: [{ key: "boot", effect: "NoSchedule", until }] } });
    replaceAll(sim);
    return sim;
  }

  it.each([
    ["DaemonSet", { daemonSets: ["kube-system/cin"] }],
    ["condition", { conditions: [{ type: "Raedy" }] }],
    ["label", { matchLabels: { teir: "web" } }],
  ])("is held if its until misspells a %s", (_, until) => {
    const sim = waitingFor(until);
    expect(having(sim, "boot:NoSchedule")).toEqual([]);
    expectStillHeld(sim);
  });

  it("is accepted if its until can hold", () => {
    const sim = waitingFor({ daemonSets: [CNI] });
    expect([having(sim, "boot:NoSchedule"), isFinished(sim, "g")]).toEqual([[], true]);
  });
});

describe("a group's first revision", () => {
  function begun(rollout) {
    const sim = simulate({}, {}, {});
    sim.setPolicy(paced("v1", rollout));
    sim.wait("2m");
    expect(having(sim, "config=v1")).toEqual(["n1"]);
    return sim;
  }

  function expectWithdrawn(sim) {
    sim.join({ name: "new" });
    expect(having(sim, "config=v1")).not.toContain("new");
    sim.wait("1h");
    expect([having(sim, "config=v1"), !!sim.rolloutOf("g").undone]).toEqual([[], true]);
  }

  it.each(["0s", "1h"])("has its keys withdrawn by an undo %s after the first turn", (wait) => {
    const sim = begun({});
    sim.wait(wait);
    expect(sim.undo("g")).toBe(true);
    expectWithdrawn(sim);
  });

  it("has its keys withdrawn by a failure under onFailure: Undo", () => {
    const sim = begun({ onFailure: "Undo" });
    sim.setConditions("n1", [{ type: "Ready", status: "False" }]);
    sim.wait("20m");
    expectWithdrawn(sim);
  });
});

it("stops a rollout before the last Node of a workload that is deployed after the review", () => {
  const sim = settled({ g: { ...good, rollout: {} } }, WEB, WEB, WEB);
  sim.setPolicy(policy({ g: { ...API, rollout: {} } }));
  sim.wait("2m");
  expect(having(sim, "tier=api")).toEqual(["n1"]);
  sim.edit("n3", { labels: { disk: "ssd" } });
  sim.deploy("shop/cart", 3, { nodeSelector: { tier: "web", disk: "ssd" } });
  sim.wait("1h");
  expect(having(sim, "tier=web")).toContain("n3");
  expectStillHeld(sim);
});
