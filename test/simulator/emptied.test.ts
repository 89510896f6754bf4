/** A held or failed edit must not finish because the Nodes that waited for it have gone. */

import { describe, expect, it } from "vitest";
import { API, bad, editedToV2, elsewhere, expectStillHeld, good, held, WEB } from "./holds.ts";
import { having, isFinished, pod, policy, simulate } from "./support.ts";

describe("an edit that loses the Nodes which it had yet to reach", () => {
  const widened = () =>
    held({ g: elsewhere }, { g: { ...bad, nodes: {} } }, { nodes: [WEB, { pool: "gpu" }, { pool: "gpu" }] });

  const heldInTwoPools = () =>
    held({ g: { ...good, nodes: {} } }, { g: { ...bad, nodes: {} } }, { nodes: [WEB, { pool: "gpu" }] });

  function heldByOnePod(before, after, nodeSelector) {
    const sim = simulate(WEB, { pool: "gpu" });
    sim.setPolicy(policy({ g: before }));
    sim.wait("20m");
    sim.startPod({ ...pod("shop/job"), spec: { nodeName: "n1", nodeSelector } });
    sim.setPolicy(policy({ g: after }));
    sim.wait("2m");
    expect(sim.stalled.get("g")).toBe("WorkloadStranded");
    return sim;
  }

  it("is not finished by the Nodes that never needed it, old or new", () => {
    const sim = widened();
    sim.deleteNode("n1");
    sim.wait("1m");
    sim.join({ name: "gpu", labels: { pool: "gpu" } });
    sim.wait("20m");
    expect(sim.stalled.get("g")).toBe("WorkloadStranded");
    sim.join({ name: "new", labels: WEB });
    sim.wait("20m");
    expect([sim.node("new").spec.taints ?? [], sim.podsOn("new").length]).toEqual([[], 3]);
    expect(sim.stalled.get("g")).toBe("WorkloadStranded");
  });

  it("does not reach a Node that joins before the first sweep", () => {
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
    expect([having(sim, "dedicated=x:NoSchedule"), sim.podsOn("early").length]).toEqual([[], 3]);
  });

  it("is not finished by moving its Node out of the group", () => {
    const sim = held({ g: good }, { g: bad }, { nodes: [WEB] });
    sim.edit("n1", { labels: { pool: "retired" } });
    sim.wait("2m");
    expect(sim.stalled.get("g")).toBe("WorkloadStranded");
  });

  it("does not go on in another pool while its workload has no Node", () => {
    const sim = heldInTwoPools();
    sim.deleteNode("n1");
    sim.wait("5m");
    sim.join({ name: "new", labels: WEB });
    sim.wait("5m");
    expectStillHeld(sim);
  });

  it("goes on in another pool once the pods that have no Node are mended", () => {
    const sim = heldInTwoPools();
    sim.deleteNode("n1");
    sim.wait("2m");
    sim.deploy("shop/cart", 3, { nodeSelector: WEB, tolerations: [{ operator: "Exists" }] });
    for (const { metadata } of [...sim.pods]) sim.finishPod(`shop/${metadata.name}`);
    sim.wait("2m");
    expect([having(sim, "dedicated=x:NoSchedule"), isFinished(sim, "g")]).toEqual([["n2"], true]);
  });

  it("goes on holding a later group of the same name, if it is a withdrawal", () => {
    const sim = held(
      { g: { ...good, deletionPolicy: "Withdraw" } },
      {},
      { nodes: [WEB], spec: { nodeSelector: { tier: "web" } } },
    );
    sim.deleteNode("n1");
    sim.wait("5m");
    sim.setPolicy(policy({ g: API }));
    sim.join({ name: "new", labels: WEB });
    sim.wait("2m");
    expect(having(sim, "tier=web")).toEqual(["new"]);
    expectStillHeld(sim);
  });

  it("ends with a release of its withdrawal", () => {
    const sim = simulate(WEB, WEB);
    const rollout = { healthy: { matchLabels: { tier: "web" } } };
    sim.setPolicy(policy({ g: { ...good, deletionPolicy: "Withdraw", rollout } }));
    sim.wait("30m");
    sim.setPolicy(policy({}));
    sim.wait("20m");
    expect(sim.stalled.get("g")).toBe("NodeStalled");
    for (const name of ["n1", "n2"]) sim.ask(name, { type: "release", groups: ["g"] });
    sim.wait("1m");
    expect(sim.stalled.size).toBe(0);
    sim.wait("20m");
    expect(sim.policy.rollouts.states.size).toBe(0);
  });

  it.each([
    ["a rename", { old: good }, { g: API }],
    ["a withdrawal", { g: { ...good, deletionPolicy: "Withdraw" } }, {}],
  ])("is held again on the next Node, if it is %s", (_, before, after) => {
    const sim = held(before, after, { nodes: [WEB], spec: { nodeSelector: { tier: "web" } } });
    sim.deleteNode("n1");
    sim.wait("5m");
    expect(sim.stalled.get("g")).toBe("WorkloadStranded");
    sim.join({ name: "new", labels: WEB });
    sim.wait("5m");
    expectStillHeld(sim);

    sim.deleteNode("new");
    sim.wait("2m");
    sim.continue("g");
    sim.wait("20m");
    expect(sim.stalled.size).toBe(0);
    expect([...sim.policy.rollouts.states.keys()].filter((name) => sim.rolloutOf(name).joins)).toEqual(
      Object.keys(after),
    );
  });

  it("is finished if only a pause had stopped it", () => {
    const sim = editedToV2();
    sim.wait("8m");
    sim.pause();
    sim.wait("10m");
    sim.deleteNode("n3");
    sim.resume();
    sim.wait("2m");
    expect([having(sim, "config=v2"), isFinished(sim, "g")]).toEqual([["n1", "n2"], true]);
  });

  it("is finished once someone continues it", () => {
    const sim = widened();
    sim.deleteNode("n1");
    sim.wait("2m");
    sim.continue("g");
    sim.wait("1m");
    expect(isFinished(sim, "g")).toBe(true);
  });

  it("is held for a day by a controller that Drover does not read, whose pods are gone", () => {
    const sim = heldByOnePod(elsewhere, { ...bad, nodes: {} }, WEB);
    sim.deleteNode("n1");
    sim.wait("2m");
    sim.join({ name: "new", labels: WEB });
    sim.wait("23h");
    expect([having(sim, "dedicated=x:NoSchedule"), sim.stalled.get("g")]).toEqual([["n2"], "WorkloadStranded"]);
    sim.wait("61m");
    expect([having(sim, "dedicated=x:NoSchedule"), isFinished(sim, "g")]).toEqual([["n2", "new"], true]);
  });

  it("is finished if it is the edit that has taken them out of the group", () => {
    const sim = heldByOnePod({ ...good, nodes: {} }, { ...good, nodes: elsewhere.nodes }, { ...WEB, tier: "web" });
    sim.finishPod("shop/job");
    sim.wait("25h");
    expect([having(sim, "tier=web"), isFinished(sim, "g")]).toEqual([["n2"], true]);
  });

  it.each(["1m", "15m"])("keeps its failures when the pool is emptied %s after the harm", (wait) => {
    const sim = editedToV2();
    sim.wait("2m");
    sim.setConditions("n1", [{ type: "Ready", status: "False" }]);
    sim.wait(wait);
    for (const name of [...sim.fleet.keys()]) sim.deleteNode(name);
    sim.wait("2m");
    expect(sim.stalled.get("g")).toBe("NodesFailed");
    for (const name of ["a", "b"]) sim.join({ name });
    expect(having(sim, "config=v1")).toEqual(["a", "b"]);
    sim.wait("1m");
    expect([having(sim, "config=v2"), sim.rolloutOf("g").failed.length]).toEqual([["a"], 1]);
  });
});
