/** A held edit must not reach the fleet through the Nodes that replace the running ones. */

import { describe, expect, it } from "vitest";
import { JOIN_TAINT } from "../support/builders.ts";
import { CNI, having, isFinished, pod, policy, simulate } from "./support.ts";

const WEB = { pool: "web" };
const TAINT = { key: "dedicated", value: "x", effect: "NoSchedule" };
const good = { nodes: { matchLabels: WEB }, template: { labels: { tier: "web" } } };
const bad = { ...good, template: { ...good.template, taints: [TAINT] } };
const elsewhere = { ...bad, nodes: { matchLabels: { pool: "gpu" } } };
const AGENT = { removeTaints: [{ key: "agent-not-ready", when: { daemonSets: [CNI] } }] };
const STARTING = { name: "new", labels: WEB, taints: [{ key: "agent-not-ready", effect: "NoSchedule" }] };

function held(before, after, { nodes = [WEB, WEB, WEB], spec = { nodeSelector: WEB } } = {}) {
  const sim = simulate(...nodes);
  sim.setPolicy(policy(before));
  sim.wait("20m");
  sim.deploy("shop/cart", 3, spec);
  sim.setPolicy(policy(after));
  sim.wait("2m");
  expect(sim.rolloutOf("g").halted).toBe("Held");
  return sim;
}

function replaceAll(sim, registration = { labels: WEB }) {
  for (const name of [...sim.fleet.keys()]) {
    sim.join({ name: `new-${name}`, ...registration });
    sim.wait("1m");
    sim.deleteNode(name);
    sim.wait("2m");
  }
}

function expectStillHeld(sim) {
  const pods = sim.pods.filter(({ metadata }) => metadata.namespace === "shop");
  expect(pods.map(({ spec }) => !!spec.nodeName)).toEqual([true, true, true]);
  expect([having(sim, "dedicated=x:NoSchedule"), sim.rolloutOf("g").halted]).toEqual([[], "Held"]);
}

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
  ])("stays held while Nodes are replaced, with %s, and they get its other keys", (_, webhook, taints) => {
    for (const isPaused of [false, true]) {
      const sim = held(before, after);
      if (isPaused) sim.pause();
      sim.wait("1m");
      sim.setWebhook(webhook);
      replaceAll(sim, { labels: WEB, taints });
      expectStillHeld(sim);
      expect(having(sim, "tier=web")).toEqual([...sim.fleet.keys()]);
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

const API = { ...good, template: { labels: { tier: "api" } } };
const WITHDRAWING = {
  ...good,
  role: "web",
  template: { ...good.template, taints: [{ ...TAINT, key: "old" }] },
  deletionPolicy: "Withdraw",
};
const TOLERANT = { nodeSelector: { tier: "web" }, tolerations: [{ key: "old", operator: "Exists" }] };
const TAINTER = { nodes: {}, exclude: [{ roles: ["web"] }], template: { taints: [TAINT] } };
const LABELLER = { ...good, exclude: [{ roles: ["db"] }] };
const OTHER = { ...good, template: { labels: { other: "1" } } };

describe.each([
  ["renames a group and changes its label", { old: good }, { g: API }, { tier: "api" }],
  ["merges a group into another and changes its label", { old: good, g: OTHER }, { g: API }, { tier: "api" }],
  ["withdraws a group", { g: WITHDRAWING }, {}, {}],
  [
    "withdraws a paced group beside another",
    { g: { ...WITHDRAWING, rollout: {} }, h: OTHER },
    { h: OTHER },
    { other: "1" },
  ],
  [
    "renames the role that keeps another group's taint off",
    { g: { ...good, role: "web" }, h: TAINTER },
    { g: { ...good, role: "front" }, h: TAINTER },
    { tier: "web", "node-role.kubernetes.io/front": "" },
  ],
  [
    "gives a role that takes another group's label off",
    { h: LABELLER },
    { g: { nodes: good.nodes, role: "db" }, h: LABELLER },
    { "node-role.kubernetes.io/db": "" },
  ],
])("an edit that %s", (_, before, after, labels) => {
  it.each([
    ["the webhook", "up", []],
    ["the join taint", "down", [JOIN_TAINT]],
    ["neither", "down", []],
  ])("leaves the Nodes that join with %s like the running ones, and lands on them in the end", (_, webhook, taints) => {
    const sim = held(before, after, { spec: TOLERANT });
    const shapeOf = ({ metadata, spec }) => [metadata.labels, spec.taints ?? []];
    const running = shapeOf(sim.node("n1"));
    sim.setWebhook(webhook);
    replaceAll(sim, { labels: WEB, taints });
    sim.wait("20m");
    expectStillHeld(sim);
    expect([...sim.fleet.values()].map(shapeOf)).toEqual(Array(3).fill(running));

    sim.continue("g");
    sim.wait("60m");
    sim.join({ name: "last", labels: WEB });
    sim.wait("2m");
    const last = shapeOf(sim.node("last"));
    expect(last[0]).toEqual({ ...WEB, ...labels });
    expect([...sim.fleet.values()].map(shapeOf)).toEqual(Array(4).fill(last));
  });
});

it("gives a join nothing of a group that was deleted, with no withdrawal, while its edit was held", () => {
  const sim = held({ g: good }, { g: API }, { spec: TOLERANT });
  sim.setPolicy(policy({}));
  sim.wait("2m");
  sim.join({ name: "new", labels: WEB });
  sim.wait("2m");
  expect(sim.node("new").metadata.labels).toEqual(WEB);
});

it("takes no group of another pool back for a join, though the held edit writes a key that it has dropped", () => {
  const sim = held(
    { g: good, gpu: elsewhere },
    { g: bad, gpu: { nodes: elsewhere.nodes } },
    { nodes: [WEB, { pool: "gpu" }] },
  );
  sim.join({ name: "new", labels: { pool: "gpu" } });
  expect(having(sim, "dedicated=x:NoSchedule")).toEqual([]);
});

describe("an edit that loses the Nodes which it had yet to reach", () => {
  const widened = () =>
    held({ g: elsewhere }, { g: { ...bad, nodes: {} } }, { nodes: [WEB, { pool: "gpu" }, { pool: "gpu" }] });

  function heldByOnePod(before, after, nodeSelector) {
    const sim = simulate(WEB, { pool: "gpu" });
    sim.setPolicy(policy({ g: before }));
    sim.wait("20m");
    sim.startPod({ ...pod("shop/job"), spec: { nodeName: "n1", nodeSelector } });
    sim.setPolicy(policy({ g: after }));
    sim.wait("2m");
    expect(sim.rolloutOf("g").halted).toBe("Held");
    return sim;
  }

  it("is not finished by the Nodes that never needed it, old or new", () => {
    const sim = widened();
    sim.deleteNode("n1");
    sim.wait("1m");
    sim.join({ name: "gpu", labels: { pool: "gpu" } });
    sim.wait("20m");
    expect(sim.rolloutOf("g").halted).toBe("Deserted");
    sim.join({ name: "new", labels: WEB });
    sim.wait("20m");
    expect([sim.node("new").spec.taints ?? [], sim.podsOn("new").length]).toEqual([[], 3]);
    expect(sim.rolloutOf("g").halted).toBe("Held");
  });

  it("is not finished by a Node that joined with it before the first sweep", () => {
    const sim = simulate(WEB);
    sim.setPolicy(policy({ g: good }));
    sim.wait("20m");
    sim.deploy("shop/cart", 3, { nodeSelector: WEB });
    sim.setPolicy(policy({ g: bad }));
    sim.join({ name: "early", labels: WEB });
    sim.wait("2m");
    sim.deleteNode("n1");
    sim.wait("2m");
    sim.join({ name: "new", labels: WEB });
    sim.wait("20m");
    expect([having(sim, "dedicated=x:NoSchedule"), sim.podsOn("new").length]).toEqual([["early"], 3]);
  });

  it("is finished once someone continues it", () => {
    const sim = widened();
    sim.deleteNode("n1");
    sim.wait("2m");
    sim.continue("g");
    sim.wait("1m");
    expect(isFinished(sim, "g")).toBe(true);
  });

  it("is finished by the next Node, if nothing holds it any more", () => {
    const sim = heldByOnePod(elsewhere, { ...bad, nodes: {} }, WEB);
    sim.deleteNode("n1");
    sim.wait("2m");
    expect(sim.rolloutOf("g").halted).toBe("Deserted");
    sim.join({ name: "new", labels: WEB });
    sim.wait("3m");
    expect([having(sim, "dedicated=x:NoSchedule").includes("new"), isFinished(sim, "g")]).toEqual([true, true]);
  });

  it("is finished if it is the edit that has taken them out of the group", () => {
    const sim = heldByOnePod({ ...good, nodes: {} }, { ...good, nodes: elsewhere.nodes }, { ...WEB, tier: "web" });
    sim.finishPod("shop/job");
    sim.wait("2m");
    expect([having(sim, "tier=web"), isFinished(sim, "g")]).toEqual([["n2"], true]);
  });

  it.each(["1m", "15m"])("keeps its failures when the pool is emptied %s after the harm", (wait) => {
    const paced = (config) => policy({ g: { rollout: {}, template: { labels: { config } } } });
    const sim = simulate({}, {}, {});
    sim.setPolicy(paced("v1"));
    sim.wait("30m");
    sim.setPolicy(paced("v2"));
    sim.wait("2m");
    sim.setConditions("n1", [{ type: "Ready", status: "False" }]);
    sim.wait(wait);
    for (const name of [...sim.fleet.keys()]) sim.deleteNode(name);
    sim.wait("2m");
    expect(sim.rolloutOf("g").halted).toBe("Deserted");
    for (const name of ["a", "b"]) sim.join({ name });
    sim.wait("30m");
    expect([having(sim, "config=v1"), sim.rolloutOf("g").halted]).toEqual([["a", "b"], "Stalled"]);
  });
});

describe.each([
  ["an edit", true, undefined],
  ["a paced edit", true, {}],
  ["a new group", false, undefined],
  ["a new paced group", false, {}],
])("a Node that joins while %s is held", (_, isEdit, rollout) => {
  it.each([false, true])("loses its agent's taint once the agent is Ready (paused: %s)", (isPaused) => {
    const cleanup = { rollout, ...AGENT };
    const sim = held(isEdit ? { g: { ...good, ...cleanup } } : {}, { g: { ...bad, ...cleanup } });
    if (isPaused) sim.pause();
    sim.wait("1m");
    sim.join(STARTING);
    sim.wait("2m");
    expect(having(sim, "agent-not-ready:NoSchedule")).toEqual(["new"]);
    sim.setDaemonPod("new", CNI, true);
    sim.wait("1m");
    expect([sim.node("new").spec.taints ?? [], sim.rolloutOf("g").halted]).toEqual([[], "Held"]);
  });
});

const starting = { ...AGENT, startupTaints: [{ key: "boot", effect: "NoSchedule", until: { daemonSets: [CNI] } }] };
const narrower = { removeTaints: [{ ...AGENT.removeTaints[0], effect: "NoSchedule" }] };
it.each([
  ["has a slip in its selector", { ...good, ...starting }, { ...good, ...starting, nodes: elsewhere.nodes }, "tier"],
  ["changes the entry", { ...good, ...AGENT }, { ...bad, ...narrower }, "pool"],
  ["drops the entry", { ...good, ...AGENT }, bad, "pool"],
  ["renames the entry", { ...good, ...AGENT }, { ...bad, removeTaints: [{ key: "another" }] }, "pool"],
  ["brings the Node and the entry in", elsewhere, { ...bad, ...AGENT, nodes: {} }, "pool"],
])("finishes a join while an edit that %s is held, and is edited again", (_, before, after, key) => {
  const sim = held({ g: before }, { g: after }, { spec: { nodeSelector: { [key]: "web" } } });
  sim.join(STARTING);
  sim.wait("1m");
  sim.setPolicy(policy({ g: { ...after, priority: 1 } }));
  sim.wait("1m");
  sim.setDaemonPod("new", CNI, true);
  sim.wait("1m");
  expect([sim.node("new").spec.taints ?? [], sim.rolloutOf("g").halted]).toEqual([[], "Held"]);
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

it("undoes a harmful edit after a further one that changes no key", () => {
  const paced = (config, more) =>
    policy({ g: { rollout: { onFailure: "Undo" }, template: { labels: { config } }, ...more } });
  const sim = simulate({}, {}, {});
  sim.setPolicy(paced("v1"));
  sim.wait("30m");
  sim.setPolicy(paced("v2"));
  sim.wait("2m");
  sim.setConditions("n1", [{ type: "Ready", status: "False" }]);
  sim.setPolicy(paced("v2", { priority: 1 }));
  sim.wait("20m");
  expect([having(sim, "config=v2"), sim.rolloutOf("g").undone]).toEqual([[], expect.stringContaining("n1")]);
});

describe("no Node has passed its turn", () => {
  const paced = (config, rollout) => policy({ g: { rollout, template: { labels: { config } } } });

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
    expect([having(sim, "config=v2"), halted, failed]).toEqual([["n1"], "Stalled", undefined]);

    sim.setDaemonPod("n1", CNI, true);
    sim.wait("10m");
    expect(isFinished(sim, "g")).toBe(true);
  });
});
