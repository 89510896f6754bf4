/** How a hold for a workload that would be short of Nodes lasts, and how it ends. */
import { describe, expect, it } from "vitest";
import { having, policy, simulate } from "./support.ts";

const TAINTED = "dedicated:NoSchedule";
const zoneC = (template) => ({ g: { nodes: { matchLabels: { zone: "c" } }, template } });
const taints = [{ key: "dedicated", effect: "NoSchedule" }];
const term = { topologyKey: "zone", labelSelector: {} };

describe.each([
  ["an anti-affinity", { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } }],
  ["a spread", { topologySpreadConstraints: [{ ...term, maxSkew: 1, whenUnsatisfiable: "DoNotSchedule" }] }],
])("a hold for %s", (_, spec) => {
  function held() {
    const sim = simulate({ zone: "a" }, { zone: "b" }, { zone: "c" });
    sim.deploy("shop/web", 3, spec);
    for (const template of [{}, { taints }]) {
      sim.setPolicy(policy(zoneC(template)));
      sim.wait("10m");
    }
    expect([sim.stalled.get("g"), having(sim, TAINTED)]).toEqual(["WorkloadStranded", []]);
    return sim;
  }
  const verdict = (sim) => {
    sim.wait("2h");
    return sim.stalled.get("g") ?? "accepted";
  };

  it("outlasts its pods", () => {
    const sim = held();
    sim.scale("shop/web", 0);
    expect(verdict(sim)).toBe("WorkloadStranded");
  });

  it("outlasts its Nodes, also when the group gains a label meanwhile", () => {
    const sim = held();
    sim.deleteNode("n3");
    expect(verdict(sim)).toBe("WorkloadStranded");
    sim.setPolicy(policy(zoneC({ taints, labels: { note: "x" } })));
    expect(verdict(sim)).toBe("WorkloadStranded");
  });

  it("ends with an edit that takes no Node, though the Nodes are still away", () => {
    const sim = held();
    sim.deleteNode("n3");
    sim.setPolicy(policy(zoneC({ labels: { note: "x" } })));
    expect(verdict(sim)).toBe("accepted");
  });

  it.each([
    ["wants fewer pods", (sim) => sim.scale("shop/web", 2)],
    ["tolerates the taint", (sim) => sim.deploy("shop/web", 3, { ...spec, tolerations: [{ operator: "Exists" }] })],
    ["drops the rule", (sim) => sim.deploy("shop/web", 3, {})],
    ["gains a Node", (sim) => sim.join({ name: "n4", labels: { zone: "d" } })],
  ])("ends when the workload %s", (__, mend) => {
    const sim = held();
    mend(sim);
    expect([verdict(sim), having(sim, TAINTED)]).toEqual(["accepted", ["n3"]]);
  });
});
