/** Edits look at the pods: one that displaces none lands at once, one that does is paced, and one that strands is held. */
import { expect } from "vitest";
import { Simulation } from "../../../shared/simulator/index.ts";
import { taint } from "../../support/builders.ts";
import { NOW } from "../../support/engine.ts";
import { eventsOf, having, isFinished, policy, report, running, simulate, turnsOf } from "../support.ts";

const rollout = { soak: "2m" };
const inPool = { matchLabels: { pool: "w" } };
const pool = (count) => Array.from({ length: count }, () => ({ pool: "w" }));
const labelling = (labels, more) => policy({ w: { nodes: inPool, template: { labels }, ...more } });
const tainting = (text, more) => policy({ w: { nodes: inPool, template: { taints: [taint(text)] }, ...more } });
const pendingIn = ({ pods }) => pods.filter(({ spec }) => !spec.nodeName);
const lostPods = (sim) => eventsOf(sim, "pod-evicted", "pod-deleted", "pod-removed-by-taint", "pod-unselected");

/** Three Nodes that have `tier=old` from their group. */
function tiered() {
  const sim = simulate(...pool(3));
  sim.setPolicy(labelling({ tier: "old" }));
  sim.wait("1m");
  return sim;
}

function expectHold(sim, edit, ...words) {
  const { fleet, pods } = sim;
  sim.setPolicy(edit);
  sim.wait("20m");
  const keysOf = (nodes) => [...nodes.values()].map(({ metadata, spec }) => [metadata.labels, spec.taints]);
  expect(keysOf(sim.fleet)).toEqual(keysOf(fleet));
  expect(sim.pods).toEqual(pods);
  expect(sim.stalled.get("w")).toBe("WorkloadStranded");
  for (const word of words) expect(eventsOf(sim, "rollout-halted")[0].why).toContain(word);
  return sim;
}

/** The pods are on n1 and n2, and n4 is in no group. */
function withSpareNode(edit) {
  const sim = simulate(...pool(3), {});
  sim.deploy("shop/web", 2);
  sim.setPolicy(edit);
  sim.wait("20m");
  expect(isFinished(sim, "w")).toBe(true);
  return sim;
}

/** The Node outside the group has room for one pod, and the edit displaces two. */
/** The review finds room for all three pods, and another workload takes it once the rollout has begun. */
function shortOfRoom(pace) {
  const small = running("spare");
  small.status.allocatable = { pods: "3" };
  const nodes = ["n1", "n2", "n3"].map((name) => running(name, { pool: "w" }));
  for (const node of nodes) node.status.allocatable = { pods: "1" };
  const sim = new Simulation({ start: NOW, nodes: [...nodes, small] });
  sim.deploy("shop/web", 3);
  sim.setPolicy(tainting("dedicated:NoExecute", { rollout: pace }));
  sim.wait("2m");
  sim.deploy("lab/late", 2);
  sim.wait("18m");
  return sim;
}

export const stories = {
  "a paced NoExecute taint that nothing tolerates lands nowhere"() {
    const sim = simulate(...pool(3));
    sim.deploy("shop/web", 6);
    return expectHold(sim, tainting("dedicated:NoExecute", { rollout }), "Deployment shop/web (6 pods)", "dedicated");
  },

  "a NoSchedule taint that nothing tolerates lands nowhere, until someone continues"() {
    const sim = simulate(...pool(3));
    sim.deploy("shop/web", 3);
    expectHold(sim, tainting("dedicated"), "Deployment shop/web", "drover rollout continue w");
    sim.continue("w");
    sim.wait("20m");
    expect(turnsOf(sim)).toEqual(["n1@21", "n2@26", "n3@31"]);
    return sim;
  },

  "a renamed label that a Deployment selects is held, until the Deployment follows"() {
    const sim = tiered();
    sim.deploy("shop/web", 1, { nodeSelector: { tier: "old" } });
    expectHold(sim, labelling({ class: "old" }, { rollout }), "Deployment shop/web", "tier=old");
    sim.deploy("shop/web", 1, { nodeSelector: { pool: "w" } });
    sim.finishPod("shop/web-1");
    sim.wait("10m");
    expect(having(sim, "class=old")).toHaveLength(3);
    return sim;
  },

  "a renamed label that a DaemonSet selects is held"() {
    const sim = tiered();
    sim.createDaemonSet("logs/agent", { nodeSelector: { tier: "old" } });
    return expectHold(sim, labelling({ class: "old" }, { rollout }), "DaemonSet logs/agent (3 pods)");
  },

  "a typo in the selector of a group with no rollout is held"() {
    const sim = tiered();
    sim.createDaemonSet("logs/agent", { nodeSelector: { tier: "old" } });
    const typo = labelling({ tier: "old" }, { nodes: { matchLabels: { pool: "ww" } } });
    return expectHold(sim, typo, "DaemonSet logs/agent");
  },

  "with no rollout, an edit that displaces no pod lands at once"() {
    const sim = withSpareNode(labelling({ tier: "new" }));
    expect(eventsOf(sim, "key-changed").map(({ minute }) => minute)).toEqual([1, 1, 1]);
    expect(turnsOf(sim)).toEqual([]);
    return sim;
  },

  "with a rollout, an edit that displaces no pod takes its turns"() {
    const sim = withSpareNode(labelling({ tier: "new" }, { rollout }));
    expect(turnsOf(sim)).toEqual(["n1@1", "n2@3", "n3@5"]);
    return sim;
  },

  "with no rollout, only a Node whose pods are displaced takes a turn"() {
    const sim = withSpareNode(tainting("dedicated"));
    expect(turnsOf(sim)).toEqual(["n1@1", "n2@6"]);
    expect(eventsOf(sim, "key-changed").find(({ node }) => node === "n3").minute).toBe(1);
    return sim;
  },

  "with a rollout, an edit that displaces pods takes its turns"() {
    const sim = withSpareNode(tainting("dedicated:NoExecute", { rollout }));
    expect(turnsOf(sim)).toEqual(["n1@1", "n2@3", "n3@5"]);
    expect(sim.podsOn("n4")).toHaveLength(2);
    expect(eventsOf(sim, "pod-removed-by-taint")).toEqual([]);
    return sim;
  },

  "allowStranding lets go the workloads that it names, and no others"() {
    const sim = simulate(...pool(2));
    sim.deploy("sandbox-1/toy", 2);
    sim.deploy("shop/web", 1);
    const allowing = { rollout: { ...rollout, allowStranding: [{ namespaces: ["sandbox-*"] }] } };
    expectHold(sim, tainting("dedicated:NoExecute", allowing), "shop/web");
    expect(eventsOf(sim, "rollout-halted")[0].why).not.toContain("toy");
    sim.deploy("shop/web", 1, { tolerations: [{ key: "dedicated", operator: "Exists" }] });
    sim.finishPod("shop/web-1");
    sim.wait("10m");
    expect(isFinished(sim, "w")).toBe(true);
    expect(pendingIn(sim).map(({ metadata }) => metadata.namespace)).toEqual(["sandbox-1", "sandbox-1"]);
    return sim;
  },

  "a pod that finds no room keeps its Node in flight, until there is room"() {
    const sim = shortOfRoom(rollout);
    expect(turnsOf(sim)).toEqual(["n1@1", "n2@3"]);
    expect(pendingIn(sim)).toHaveLength(1);
    expect(eventsOf(sim, "rollout-halted")[0].why).toMatch(/n2 is still in flight.*shop\/web-5 finds no Node/);
    sim.join({ name: "large" });
    sim.wait("10m");
    expect(isFinished(sim, "w")).toBe(true);
    expect(pendingIn(sim)).toEqual([]);
    return sim;
  },

  "a pod that allowStranding names keeps no Node in flight"() {
    const sim = shortOfRoom({ ...rollout, allowStranding: [{ namespaces: ["shop"] }] });
    expect(turnsOf(sim)).toEqual(["n1@1", "n2@3", "n3@5"]);
    expect(pendingIn(sim)).toHaveLength(2);
    return sim;
  },

  "Nodes that are relabelled into a NoExecute taint get it through eviction"() {
    const sim = simulate({}, {}, {});
    sim.deploy("shop/web", 2);
    sim.setPolicy(tainting("dedicated:NoExecute"));
    sim.wait("1m");
    sim.holdPod("shop/web-1", "10m");
    for (const name of ["n1", "n2"]) sim.edit(name, { labels: { pool: "w" } });
    sim.wait("5m");
    expect(having(sim, "dedicated:NoExecute")).toEqual(["n2"]);
    sim.wait("10m");
    expect(having(sim, "dedicated:NoExecute")).toEqual(["n1", "n2"]);
    expect(lostPods(sim).map(({ type }) => type)).toEqual(["pod-evicted", "pod-evicted"]);
    return sim;
  },

  "an edit that drops rollout in mid-rollout leaves the rest to the default pace"() {
    const sim = simulate(...pool(3), {});
    sim.deploy("shop/web", 4);
    sim.setPolicy(tainting("dedicated:NoExecute", { rollout }));
    sim.wait("2m");
    sim.setPolicy(tainting("dedicated:NoExecute"));
    sim.wait("20m");
    expect(turnsOf(sim)).toEqual(["n1@1", "n2@6", "n3@11"]);
    expect(new Set(lostPods(sim).map(({ type }) => type))).toEqual(new Set(["pod-evicted"]));
    return sim;
  },

  "a template that waits only for a window is checked as if it were on"() {
    const sim = simulate(...pool(3));
    sim.deploy("shop/web", 3);
    const when = { window: { start: "12:30", end: "14:00" } };
    const conditionalTemplates = [{ name: "night", when, template: { taints: [taint("night")] } }];
    expectHold(sim, policy({ w: { conditionalTemplates, rollout } }), "Deployment shop/web");
    sim.wait("40m");
    expect(having(sim, "night:NoSchedule")).toEqual([]);
    return sim;
  },

  "a conditional taint stays as it is when its DaemonSet is renamed, and stays off in a pause"() {
    const sim = simulate({}, {});
    const conditionalTemplates = [
      { name: "offline", when: { not: { daemonSets: ["net/cni"] } }, template: { taints: [taint("offline")] } },
      { name: "hot", when: { conditions: [{ type: "Hot" }] }, template: { taints: [taint("hot")] } },
    ];
    sim.createDaemonSet("net/cni", {});
    sim.setPolicy(policy({ w: { conditionalTemplates } }));
    sim.wait("2m");
    sim.deleteDaemonSet("net/cni");
    sim.createDaemonSet("net/cni-2", {});
    sim.wait("5m");
    sim.pause();
    report(sim, "n1", "Hot");
    sim.wait("5m");
    expect(eventsOf(sim, "key-changed")).toEqual([]);
    sim.resume();
    sim.wait("1m");
    expect(having(sim, "hot:NoSchedule")).toEqual(["n1"]);
    expect(having(sim, "offline:NoSchedule")).toEqual([]);
    return sim;
  },

  "a taint that was there before its group is repaired in a pause"() {
    const sim = simulate(...pool(1));
    sim.edit("n1", { addTaints: [taint("dedicated")] });
    sim.setPolicy(tainting("dedicated"));
    sim.wait("2m");
    sim.pause();
    sim.setWebhook("down");
    sim.edit("n1", { removeTaints: ["dedicated:NoSchedule"] });
    sim.wait("1m");
    expect(having(sim, "dedicated:NoSchedule")).toEqual(["n1"]);
    return sim;
  },

  "a taint that its group drops between a create and its seal is removed"() {
    const sim = simulate();
    sim.setPolicy(tainting("dedicated"));
    sim.wait("1m");
    sim.join({ name: "n1", labels: { pool: "w" } }, { becomesReady: false, isSealed: false });
    expect(having(sim, "dedicated:NoSchedule")).toEqual(["n1"]);
    sim.setPolicy(labelling({ tier: "new" }));
    sim.edit("n1", {});
    sim.wait("2m");
    expect(having(sim, "dedicated:NoSchedule")).toEqual([]);
    return sim;
  },
};
