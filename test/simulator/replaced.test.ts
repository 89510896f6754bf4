/** A held edit must not reach the fleet through the Nodes that replace the running ones. */

import { describe, expect, it } from "vitest";
import { JOIN_TAINT } from "../support/builders.ts";
import { bad, editedToV2, elsewhere, expectStillHeld, good, held, paced, replaceAll, TAINT, WEB } from "./holds.ts";
import { CNI, having, isFinished, pod, policy, simulate } from "./support.ts";

const AGENT = { removeTaints: [{ key: "agent-not-ready", when: { daemonSets: [CNI] } }] };
const STARTING = { name: "new", labels: WEB, taints: [{ key: "agent-not-ready", effect: "NoSchedule" }] };

const EDITS = {
  "adds a taint": [{ g: good }, { g: bad }],
  "is a new group": [{}, { g: bad }],
  "renames a group and adds a taint": [{ old: good }, { g: bad }],
  "widens the selector of a tainted group": [{ g: elsewhere }, { g: { ...bad, nodes: {} } }],
  "is a new paced group": [{}, { g: { ...bad, rollout: {} } }],
  "is a new group with a conditional taint": [
    {},
    {
      g: { ...good, conditionalTemplates: [{ name: "c", when: { matchLabels: WEB }, template: { taints: [TAINT] } }] },
    },
  ],
};

describe.each(Object.entries(EDITS))("an edit that %s", (_, [before, after]) => {
  it.each([
    ["the webhook", "up", []],
    ["the join taint", "down", [JOIN_TAINT]],
    ["neither", "down", []],
  ])("stays held while Nodes are replaced, with %s, and they get what the running ones have", (_, webhook, taints) => {
    for (const isPaused of [false, true]) {
      const sim = held(before, after);
      const { labels } = sim.node("n1").metadata;
      if (isPaused) sim.pause();
      sim.wait("1m");
      sim.setWebhook(webhook);
      replaceAll(sim, { labels: WEB, taints });
      expectStillHeld(sim);
      expect([...sim.fleet.values()].map(({ metadata }) => metadata.labels)).toEqual(Array(3).fill(labels));
      sim.resume();
      sim.wait("15m");
      expectStillHeld(sim);

      sim.continue("g");
      sim.wait("30m");
      expect([having(sim, "dedicated=x:NoSchedule").length, isFinished(sim, "g")]).toEqual([3, true]);
    }
  });
});

describe("a hold", () => {
  it("covers a second group that adds the same taint", () => {
    const sim = held({ g: good, lower: good }, { g: bad, lower: bad });
    replaceAll(sim);
    expectStillHeld(sim);
  });

  it("leaves the Nodes that join a label which the edit takes over from another group", () => {
    const other = { ...good, template: { labels: { other: "1" } } };
    const sim = held({ g: other, giver: good }, { g: bad, giver: other }, { spec: { nodeSelector: { tier: "web" } } });
    sim.wait("30m");
    replaceAll(sim);
    expectStillHeld(sim);
  });

  it("is found after a pause in which the group was made and its Nodes were replaced", () => {
    const sim = simulate(WEB, WEB);
    sim.deploy("shop/cart", 3, { nodeSelector: WEB });
    sim.pause();
    sim.setPolicy(policy({ g: bad }));
    sim.wait("1m");
    replaceAll(sim);
    sim.resume();
    sim.wait("2m");
    expectStillHeld(sim);
  });

  it("lasts while the group has no Node", () => {
    const sim = held({ g: good }, { g: bad }, { nodes: [WEB] });
    sim.deleteNode("n1");
    sim.wait("5m");
    sim.join({ name: "new", labels: WEB });
    sim.wait("5m");
    expectStillHeld(sim);
  });

  it.each(["up", "down"])("lasts while the only Node waits for its agent, with the webhook %s", (webhook) => {
    const sim = held({ g: { ...good, ...AGENT } }, { g: { ...bad, ...AGENT } }, { nodes: [WEB] });
    sim.setWebhook(webhook);
    sim.join(STARTING);
    sim.deleteNode("n1");
    sim.wait("3m");
    sim.setDaemonPod("new", CNI, true);
    sim.wait("15m");
    expectStillHeld(sim);
  });

  it("keeps a new group's cleanup from the Nodes that join", () => {
    const labels = { ...WEB, disk: "ssd" };
    const cleaning = { ...good, removeLabels: [{ key: "dis*" }] };
    const sim = held({}, { g: cleaning }, { nodes: [labels, labels], spec: { nodeSelector: { disk: "ssd" } } });
    replaceAll(sim, { labels });
    expectStillHeld(sim);
  });

  it("leaves the Nodes that the finished revision selects their taint", () => {
    const sim = held({ g: elsewhere }, { g: { ...bad, nodes: {} } });
    sim.join({ name: "gpu", labels: { pool: "gpu" } });
    expect(having(sim, "dedicated=x:NoSchedule")).toEqual(["gpu"]);
  });

  it("lasts through a further edit, for a Node that joins before the next sweep", () => {
    const sim = held({ g: good }, { g: bad });
    sim.setPolicy(policy({ g: { ...bad, priority: 1 } }));
    sim.join({ name: "early", labels: WEB });
    sim.wait("2m");
    expectStillHeld(sim);
  });

  it("keeps no key from a Node that joins just after a revert", () => {
    const renamed = { ...good, template: { labels: { tier: "api" } } };
    const sim = held({ g: good }, { g: renamed }, { spec: { nodeSelector: { tier: "web" } } });
    sim.setPolicy(policy({ g: good }));
    sim.join({ name: "early", labels: WEB });
    expect(having(sim, "tier=web")).toContain("early");
  });

  it("lasts through a drain, though the pods would fit a Node that is cordoned", () => {
    const sim = simulate(WEB, {});
    sim.edit("n2", { unschedulable: true });
    sim.deploy("shop/cart", 3);
    sim.setPolicy(policy({ g: bad }));
    sim.request("reboot", { nodes: { names: ["n1"] } });
    sim.wait("5m");
    sim.markDone("reboot", "n1");
    sim.wait("10m");
    expectStillHeld(sim);
  });
});

describe.each([
  ["an edit", undefined],
  ["a paced edit", {}],
])("a Node that joins while %s is held", (_, rollout) => {
  it.each([false, true])("loses its agent's taint once the agent is Ready (paused: %s)", (isPaused) => {
    const cleanup = { rollout, ...AGENT };
    const sim = held({ g: { ...good, ...cleanup } }, { g: { ...bad, ...cleanup } });
    if (isPaused) sim.pause();
    sim.wait("1m");
    sim.join(STARTING);
    sim.wait("2m");
    expect(having(sim, "agent-not-ready:NoSchedule")).toEqual(["new"]);
    sim.setDaemonPod("new", CNI, true);
    sim.wait("1m");
    expect([sim.node("new").spec.taints ?? [], sim.stalled.get("g")]).toEqual([[], "WorkloadStranded"]);
  });
});

const starting = { ...AGENT, startupTaints: [{ key: "boot", effect: "NoSchedule", until: { daemonSets: [CNI] } }] };
const narrower = { removeTaints: [{ ...AGENT.removeTaints[0], effect: "NoSchedule" }] };
it.each([
  ["has a slip in its selector", { ...good, ...starting }, { ...good, ...starting, nodes: elsewhere.nodes }, "tier"],
  ["changes the entry", { ...good, ...AGENT }, { ...bad, ...narrower }, "pool"],
  ["drops the entry", { ...good, ...AGENT }, bad, "pool"],
  ["renames the entry", { ...good, ...AGENT }, { ...bad, removeTaints: [{ key: "another" }] }, "pool"],
])("finishes a join while an edit that %s is held, and is edited again", (_, before, after, key) => {
  const sim = held({ g: before }, { g: after }, { spec: { nodeSelector: { [key]: "web" } } });
  sim.join(STARTING);
  sim.wait("1m");
  sim.setPolicy(policy({ g: { ...after, priority: 1 } }));
  sim.wait("1m");
  sim.setDaemonPod("new", CNI, true);
  sim.wait("1m");
  expect([sim.node("new").spec.taints ?? [], sim.stalled.get("g")]).toEqual([[], "WorkloadStranded"]);
});

it("keeps a taint on a joining Node that only the held edit would clean up", () => {
  const sim = held({ g: good }, { g: { ...bad, removeTaints: [{ key: "theirs" }] } });
  sim.join({ name: "new", labels: WEB, taints: [{ key: "theirs", effect: "NoSchedule" }] });
  sim.wait("5m");
  expect(having(sim, "theirs:NoSchedule")).toEqual(["new"]);
});

it.each([
  ["is held", {}, bad],
  ["is paused", { rollout: {} }, good, true],
  ["has no turn to give", { rollout: { maxNodes: 0 } }, good],
])("keeps a young Node's taint while an edit that drops its entry's when %s", (_, pace, after, isPaused) => {
  const sim = simulate(WEB);
  sim.createDaemonSet(CNI);
  sim.setPolicy(policy({ g: { ...good, ...AGENT } }));
  sim.wait("20m");
  sim.setPolicy(policy({ g: { ...good, ...AGENT, ...pace } }));
  sim.deploy("shop/cart", 3, { nodeSelector: WEB });
  sim.join(STARTING);
  sim.wait("2m");
  if (isPaused) sim.pause();
  sim.setPolicy(policy({ g: { ...after, ...pace, removeTaints: [{ key: "agent-not-ready" }] } }));
  sim.wait("5m");
  expect(having(sim, "agent-not-ready:NoSchedule")).toEqual(["new"]);
});

it("runs no entry of the finished revision on a Node that joined under a later one without it", () => {
  const rollout = { soak: "10m" };
  const sim = simulate({}, {}, {}, {});
  sim.setPolicy(paced("v1", rollout, { removeTaints: [{ key: "example.com/*" }] }));
  sim.wait("1h");
  sim.setPolicy(paced("v2", rollout));
  sim.wait("15m");
  sim.join({ name: "new" });
  sim.edit("new", { addTaints: [{ key: "example.com/quarantine", effect: "NoSchedule" }] });
  sim.setPolicy(paced("v3", rollout));
  sim.wait("2m");
  expect(having(sim, "example.com/quarantine:NoSchedule")).toEqual(["new"]);
});

it("does not either in a group with no rollout, where a join notes no revision", () => {
  const tier = (value, more) => ({ ...good, template: { labels: { tier: value }, ...more } });
  const sim = simulate(WEB, WEB, WEB, { tier: "a" });
  sim.setPolicy(policy({ g: { ...tier("a"), removeTaints: [{ key: "theirs" }] } }));
  sim.wait("20m");
  for (const nodeName of ["n1", "n2", "n3"])
    sim.startPod({ ...pod(`shop/on-${nodeName}`), spec: { nodeName, nodeSelector: { tier: "a" } } });
  sim.setPolicy(policy({ g: tier("b") }));
  sim.wait("7m");
  sim.join({ name: "new", labels: WEB, taints: [{ key: "theirs", effect: "NoSchedule" }] });
  sim.deploy("shop/cart", 1, { nodeSelector: WEB });
  sim.setPolicy(policy({ g: tier("b", { taints: [TAINT] }) }));
  sim.wait("2m");
  expect([having(sim, "theirs:NoSchedule"), sim.stalled.get("g")]).toEqual([["new"], "WorkloadStranded"]);
});

it("undoes a harmful edit after a further one that changes no key", () => {
  const rollout = { onFailure: "Undo" };
  const sim = editedToV2(rollout);
  sim.wait("2m");
  sim.setConditions("n1", [{ type: "Ready", status: "False" }]);
  sim.setPolicy(paced("v2", rollout, { priority: 1 }));
  sim.wait("20m");
  expect([having(sim, "config=v2"), sim.rolloutOf("g").undone.why]).toEqual([[], expect.stringContaining("n1")]);
});

describe("no Node has passed its turn", () => {
  it("because one has joined with the last finished revision", () => {
    const sim = simulate({}, {});
    sim.setPolicy(paced("v1", { maxNodes: 2 }));
    sim.wait("10m");
    sim.setPolicy(paced("v2", { soak: "30m" }));
    sim.wait("1m");
    sim.setWebhook("down");
    for (const name of ["first", "second"]) {
      sim.join({ name, taints: [JOIN_TAINT] });
      sim.wait("2m");
    }
    expect(having(sim, "config=v2")).toEqual(["n1"]);
  });

  it("because a person cordons it once its agent has broken, and before a sweep has seen that", () => {
    const rollout = { healthy: { daemonSets: [CNI] } };
    const sim = simulate({}, {});
    for (const name of sim.fleet.keys()) sim.setDaemonPod(name, CNI, true);
    sim.setPolicy(paced("v1", rollout));
    sim.wait("15m");
    sim.setPolicy(paced("v2", rollout));
    sim.wait("1m");
    sim.setDaemonPod("n1", CNI, false);
    sim.edit("n1", { unschedulable: true });
    sim.wait("30m");
    const { halted, failed } = sim.rolloutOf("g");
    expect([having(sim, "config=v2"), halted, failed]).toEqual([["n1"], "NodeStalled", undefined]);

    sim.setDaemonPod("n1", CNI, true);
    sim.wait("10m");
    expect(isFinished(sim, "g")).toBe(true);
  });
});
