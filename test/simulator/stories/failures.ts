/** The health gate fails closed: what counts as a failure, what a join gets meanwhile, and the ways back. */

import { expect } from "vitest";
import { isReady } from "../../../shared/api/node.ts";
import { eventsOf, having, isFinished, policy, report, simulate, turnsOf } from "../support.ts";

const version = (config, rollout = {}) =>
  policy({ w: { template: { labels: { config } }, rollout: { soak: "2m", ...rollout } } });

/** Nodes that have joined with `v1`, which is then the last finished revision. `v2` is set in the second minute. */
function editing(count, rollout, labelsOf = () => ({})) {
  const sim = simulate();
  sim.setPolicy(version("v1"));
  for (let index = 1; index <= count; index++) sim.join({ name: `n${index}`, labels: labelsOf(index) });
  sim.wait("1m");
  sim.setPolicy(version("v2", rollout));
  return sim;
}

/** n1 has passed its turn, and n2 has gone down in its own. */
function stalled(rollout) {
  const sim = editing(4, rollout);
  sim.wait("3m");
  report(sim, "n2", "Ready", "False");
  sim.wait("5m");
  return sim;
}

export const stories = {
  "a DaemonSet that healthy names and that does not exist holds the edit"() {
    const sim = editing(2, { healthy: { daemonSets: ["kube-sytem/cni"] } });
    sim.createDaemonSet("kube-system/cni", {});
    sim.wait("10m");
    expect(having(sim, "config=v2")).toEqual([]);
    expect(eventsOf(sim, "rollout-halted")[0].why).toContain("kube-sytem/cni, which does not exist");
    sim.setPolicy(version("v2", { healthy: { daemonSets: ["kube-system/cni"] } }));
    sim.wait("10m");
    expect(isFinished(sim, "w")).toBe(true);
    return sim;
  },

  "a DaemonSet that the edit itself brings is waited for"() {
    const sim = editing(2, { healthy: { daemonSets: ["gpu/driver"] } });
    sim.createDaemonSet("gpu/driver");
    sim.wait("10m");
    expect(having(sim, "config=v2")).toEqual(["n1"]);
    sim.createDaemonSet("gpu/driver", { nodeSelector: { config: "v2" } });
    sim.wait("10m");
    expect(turnsOf(sim)).toEqual(["n1@2", "n2@12"]);
    expect(isFinished(sim, "w")).toBe(true);
    return sim;
  },

  "a rollout stops at its third failure, though each harmed Node is replaced"() {
    const sim = editing(14);
    for (let minute = 0; minute < 60; minute++) {
      sim.wait("1m");
      for (const name of having(sim, "config=v2")) {
        if (isReady(sim.node(name))) report(sim, name, "Ready", "False");
        else sim.join({ name });
      }
    }
    expect(turnsOf(sim)).toEqual(["n1@2", "n10@4", "n11@6"]);
    expect(having(sim, "config=v1")).toHaveLength(14);
    expect([sim.stalled.get("w"), sim.rolloutOf("w").failed.length]).toEqual(["NodesFailed", 3]);
    return sim;
  },

  "a Spot Node that is lost in its turn delays the rollout, and is no cause for an undo"() {
    const sim = editing(3, { onFailure: "Undo" });
    sim.wait("1m");
    report(sim, "n1", "Ready", "Unknown");
    sim.wait("6m");
    sim.deleteNode("n1");
    sim.wait("6m");
    expect(turnsOf(sim)).toEqual(["n1@2", "n2@9", "n3@11"]);
    expect([isFinished(sim, "w"), eventsOf(sim, "rollout-halted", "rollout-undone")]).toEqual([true, []]);
    return sim;
  },

  "a machine that goes silent and is not replaced stalls the rollout after 20 minutes"() {
    const sim = editing(3, { onFailure: "Undo" });
    sim.wait("1m");
    report(sim, "n1", "Ready", "Unknown");
    sim.wait("30m");
    expect(eventsOf(sim, "rollout-undone").map(({ minute }) => minute)).toEqual([22]);
    return sim;
  },

  "a turn outlasts its Node, and has passed if an autoscaler removed that in good health"() {
    const sim = editing(3, { soak: "10m" });
    const joinsWith = (name) => {
      sim.join({ name });
      return sim.node(name).metadata.labels.config;
    };
    sim.wait("1m");
    sim.deleteNode("n1");
    sim.wait("10m");
    expect(joinsWith("x1")).toBe("v1");
    sim.edit("n2", { addTaints: [{ key: "karpenter.sh/disrupted", effect: "NoSchedule" }] });
    sim.wait("1m");
    sim.deleteNode("n2");
    sim.wait("9m");
    expect(joinsWith("x2")).toBe("v2");
    expect(turnsOf(sim)).toEqual(["n1@2", "n2@12", "n3@22"]);
    return sim;
  },

  "harm that shows after the soak stops the rollout, until someone continues"() {
    const sim = editing(4);
    sim.wait("4m");
    report(sim, "n1", "Ready", "False");
    sim.wait("30m");
    expect(having(sim, "config=v2")).toEqual(["n1", "n2"]);
    expect(eventsOf(sim, "rollout-halted")[0].why).toContain("1 Node failed under this revision (n1)");
    sim.continue("w");
    sim.wait("10m");
    expect(isFinished(sim, "w")).toBe(true);
    return sim;
  },

  "a join gets the last finished revision until a Node has passed, in a pause and while the edit is in doubt"() {
    const sim = editing(9);
    const joinsWith = (name) => {
      sim.join({ name });
      return sim.node(name).metadata.labels.config;
    };
    sim.wait("90s");
    expect(joinsWith("early")).toBe("v1");
    sim.wait("2m");
    expect(joinsWith("proven")).toBe("v2");
    sim.pause();
    sim.wait("1m");
    expect(joinsWith("paused")).toBe("v1");
    sim.resume();
    report(sim, "n2", "Ready", "False");
    sim.wait("5m");
    expect(joinsWith("stalled")).toBe("v1");
    return sim;
  },

  "a Node that joins with the edit and stays unhealthy has failed"() {
    const sim = editing(4);
    sim.wait("3m");
    sim.join({ name: "new" }, { becomesReady: false });
    sim.wait("20m");
    expect(having(sim, "config=v2")).toEqual(["n1", "n2", "new"]);
    expect(sim.rolloutOf("w")).toMatchObject({ halted: "NodesFailed", failed: [{ name: "new" }] });
    return sim;
  },

  "a revert reaches every Node, though the harmed one never recovers"() {
    const sim = stalled();
    sim.setPolicy(version("v1"));
    sim.wait("10m");
    expect(having(sim, "config=v1")).toHaveLength(4);
    expect(isFinished(sim, "w")).toBe(true);
    return sim;
  },

  "undo goes back until the next edit, and a sync does not end it"() {
    const sim = stalled();
    expect(sim.undo("w")).toBe(true);
    sim.wait("3m");
    sim.setPolicy(version("v2"));
    sim.join({ name: "n5" });
    sim.wait("10m");
    expect(having(sim, "config=v1")).toHaveLength(5);
    report(sim, "n2", "Ready");
    sim.setPolicy(version("v3"));
    sim.wait("15m");
    expect(having(sim, "config=v3")).toHaveLength(5);
    return sim;
  },

  "onFailure Undo takes a stopped rollout back with no one's help"() {
    const sim = stalled({ onFailure: "Undo" });
    sim.wait("10m");
    expect(having(sim, "config=v1")).toHaveLength(4);
    expect(sim.rolloutOf("w").undone.why).toContain("1 Node failed (n2)");
    return sim;
  },

  "a failed Node takes the next edit first"() {
    const sim = editing(4);
    sim.wait("6m");
    report(sim, "n2", "Ready", "False");
    sim.wait("5m");
    sim.setPolicy(version("v3"));
    sim.wait("1m");
    expect(having(sim, "config=v3")).toEqual(["n2"]);
    report(sim, "n2", "Ready");
    sim.wait("10m");
    expect(isFinished(sim, "w")).toBe(true);
    return sim;
  },

  "Nodes that keep joining the first zone do not keep the rollout from the second"() {
    const sim = editing(4, { soak: "5m", topologyKey: "zone" }, (index) => ({ zone: index <= 2 ? "a" : "b" }));
    sim.setWebhook("down");
    for (let index = 1; index <= 8; index++) {
      sim.wait("5m");
      sim.join({ name: `a${index}`, labels: { zone: "a" } });
    }
    expect(having(sim, "config=v2")).toEqual(expect.arrayContaining(["n1", "n2", "n3", "n4"]));
    expect(isFinished(sim, "w")).toBe(true);
    return sim;
  },
};
