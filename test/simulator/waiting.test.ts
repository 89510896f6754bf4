/** Who gets the next place in a budget, and what has to hold before it is given. */

import { describe, expect, it } from "vitest";
import { planFleet } from "../../shared/engine/index.ts";
import { group } from "../support/builders.ts";
import { policyOf } from "../support/engine.ts";
import { cordonedIn, eventsOf, having, pod, policy, report, simulate, turnsOf } from "./support.ts";

const SICK = { name: "sick", when: { conditions: [{ type: "Sick" }] } };
const BAD = { name: "bad", when: { matchLabels: { bad: "true" } } };
const cordonsOf = (sim) => eventsOf(sim, "cordoned").map(({ node }) => node);
const ceph = (health) => ({
  apiVersion: "ceph.rook.io/v1",
  kind: "CephCluster",
  metadata: { namespace: "rook", name: "main" },
  status: { health },
});
const HEALTHY = {
  objects: [
    {
      apiVersion: "ceph.rook.io/v1",
      kind: "CephCluster",
      namespace: "rook",
      name: "main",
      fieldPath: "status.health",
      value: "OK",
    },
  ],
};

describe("one count of the members that are out of service", () => {
  it.each(["karpenter.sh/disrupted", "ToBeDeletedByClusterAutoscaler"])("has a Node with the taint %s", (key) => {
    const sim = simulate({}, {});
    sim.setPolicy(policy({ w: { cordon: { rules: [SICK] } } }));
    sim.edit("n2", { addTaints: [{ key, effect: "NoSchedule" }] });
    report(sim, "n1", "Sick");
    sim.wait("5m");
    const [{ waiting }] = planFleet({ nodes: [...sim.fleet.values()], policy: sim.policy, now: sim.now });
    expect([cordonedIn(sim), waiting[0].why]).toEqual([
      [],
      `the budget of group w is 1, with 1 other Node out of service or not Ready: n2 (has the taint ${key})`,
    ]);
    sim.deleteNode("n2");
    sim.wait("1m");
    expect(cordonedIn(sim)).toEqual(["n1"]);
  });

  it("lets a cordon, a paced taint and a conditional taint empty one Node at a time", () => {
    const sim = simulate({}, { paced: "true" }, {});
    const taints = (key) => ({ taints: [{ key, effect: "NoExecute" }] });
    const conditionalTemplates = [
      { name: "hot", when: { conditions: [{ type: "Hot" }] }, maxNodes: 1, template: taints("hot") },
    ];
    const groups = (template) => ({
      all: { cordon: { rules: [{ ...SICK, drain: true }] }, conditionalTemplates },
      paced: { nodes: { matchLabels: { paced: "true" } }, rollout: {}, template },
    });
    sim.setPolicy(policy(groups({})));
    sim.wait("10m");
    for (const name of ["n1", "n2", "n3"]) {
      sim.startPod(pod(`shop/${name}`, name));
      sim.holdPod(`shop/${name}`, "3m");
    }
    report(sim, "n1", "Sick");
    report(sim, "n3", "Hot");
    sim.setPolicy(policy(groups(taints("moved"))));
    sim.wait("8m");
    const emptied = () => eventsOf(sim, "pod-evicted").map(({ node, minute }) => `${node}@${minute}`);
    const first = emptied();
    report(sim, "n1", "Sick", "False");
    sim.wait("10m");
    // The two evictions are over as soon as their pods have gone, but the cordon lasts.
    expect(new Set(emptied().map((entry) => entry.split("@")[1])).size).toBe(3);
    expect([first.some((entry) => entry.startsWith("n1")), emptied().length]).toEqual([true, 3]);
  });
});

describe("the queue", () => {
  function flap(sim, names, minutes) {
    for (let minute = 0; minute < minutes; minute++) {
      for (const name of names) sim.edit(name, { labels: { bad: String(!cordonedIn(sim).includes(name)) } });
      sim.wait("1m");
    }
  }

  it("gives a broken Node its turn between two that flap", () => {
    const sim = simulate({}, {}, { bad: "true" });
    sim.setPolicy(policy({ w: { cordon: { rules: [BAD] } } }));
    flap(sim, ["n1", "n2"], 10);
    expect(cordonsOf(sim)).toEqual(["n1", "n2", "n3"]);
  });

  it("opens the zone of a Node that has waited, though others keep the first one busy", () => {
    const sim = simulate({ zone: "a" }, { zone: "a" }, { zone: "a" }, { zone: "b", bad: "true" });
    sim.setPolicy(policy({ w: { cordon: { maxUnavailable: 2, topologyKey: "zone", rules: [BAD] } } }));
    for (let minute = 0; minute < 12; minute++) {
      // Two of the three are always bad, so the zone would never be free by itself.
      for (const index of [0, 1, 2]) sim.edit(`n${index + 1}`, { labels: { bad: String(index !== minute % 3) } });
      sim.wait("1m");
    }
    expect(cordonedIn(sim)).toEqual(["n4"]);
  });

  it("serves the Node that has been sick for longest, with no memory at all", () => {
    const sim = simulate({}, {});
    report(sim, "n2", "Sick");
    sim.wait("1m");
    report(sim, "n1", "Sick");
    const plans = planFleet({
      nodes: [...sim.fleet.values()],
      policy: policy({ w: { cordon: { rules: [SICK] } } }),
      now: sim.now,
    });
    expect(plans.map(({ node }) => !!node.spec.unschedulable)).toEqual([false, true]);
  });
});

describe("maxMatching", () => {
  it("counts the Nodes that only wait out for", () => {
    const sim = simulate(...Array(10).fill({}));
    const rule = { name: "sick", when: { conditions: [{ type: "Sick", for: "5m" }] }, maxMatching: "50%" };
    sim.setPolicy(policy({ w: { cordon: { maxUnavailable: 5, rules: [rule] } } }));
    for (const names of [
      ["n1", "n2"],
      ["n3", "n4", "n5", "n6", "n7", "n8"],
    ]) {
      for (const name of names) report(sim, name, "Sick");
      sim.wait("2m");
    }
    sim.wait("20m");
    expect(cordonsOf(sim)).toEqual([]);
  });

  it("never takes one Node for a storm", () => {
    const sim = simulate({}, {}, {});
    sim.setPolicy(policy({ w: { cordon: { rules: [{ ...SICK, maxMatching: "20%" }] } } }));
    report(sim, "n2", "Sick");
    sim.wait("1m");
    expect(cordonsOf(sim)).toEqual(["n2"]);
  });
});

describe("a Node that is handed over", () => {
  const whileDrained = { labels: { repair: "now" } };

  it("stays so while it goes from one symptom of its rule to another", () => {
    const sim = simulate({});
    const anyOf = ["Unknown", "False"].map((status) => ({ conditions: [{ type: "Ready", status, for: "5m" }] }));
    sim.setPolicy(policy({ w: { cordon: { rules: [{ name: "down", when: { anyOf }, drain: true, whileDrained }] } } }));
    report(sim, "n1", "Ready", "Unknown");
    sim.wait("7m");
    report(sim, "n1", "Ready", "False");
    sim.wait("10m");
    expect(
      eventsOf(sim, "key-changed")
        .filter(({ key }) => key === "repair")
        .map(({ to }) => to),
    ).toEqual(["now"]);
  });

  it("is drained again after a moment's uncordon", () => {
    const sim = simulate({});
    const rule = { ...SICK, drain: true, whileDrained, onManualUncordon: "Recordon" };
    sim.setPolicy(policy({ w: { cordon: { rules: [rule] } } }));
    report(sim, "n1", "Sick");
    sim.wait("2m");
    sim.setWebhook("down");
    sim.edit("n1", { unschedulable: false });
    sim.startPod(pod("shop/db", "n1"));
    sim.holdPod("shop/db", "3m");
    sim.wait("2m");
    expect([cordonedIn(sim), having(sim, "repair=now")]).toEqual([["n1"], []]);
    sim.wait("2m");
    expect([sim.podsOn("n1"), having(sim, "repair=now")]).toEqual([[], ["n1"]]);
  });
});

describe("startWhen", () => {
  it("holds a cordon while the object is absent or unwell, and ends none", () => {
    const sim = simulate({}, {});
    sim.setPolicy(policy({ w: { cordon: { maxUnavailable: 2, startWhen: HEALTHY, rules: [SICK] } } }));
    report(sim, "n1", "Sick");
    const after = (...objects) => {
      sim.setObjects(objects);
      sim.wait("2m");
      return cordonedIn(sim);
    };
    expect([after(), after(ceph("WARN")), after(ceph("OK"))]).toEqual([[], [], ["n1"]]);
    report(sim, "n2", "Sick");
    expect(after(ceph("WARN"))).toEqual(["n1"]);
  });

  it("never holds an interruption", () => {
    const sim = simulate({});
    sim.setPolicy(policy({ w: { cordon: { startWhen: HEALTHY, drain: { startWhen: HEALTHY } } } }));
    sim.startPod(pod("shop/web", "n1"));
    sim.ask("n1", { type: "cloud", event: "interruption", note: "spot", until: "2030-01-01T00:00:00Z" });
    expect([cordonedIn(sim), sim.podsOn("n1")]).toEqual([["n1"], []]);
  });

  it("holds a drain's first eviction, until after its delay, and no later one", () => {
    const sim = simulate({});
    const drain = { startWhen: HEALTHY, delay: "3m", timeout: "2m", pods: [{ namespaces: ["db"], order: 1 }] };
    sim.setPolicy(policy({ w: { cordon: { drain, rules: [{ ...SICK, drain: true }] } } }));
    for (const key of ["shop/web", "db/main"]) sim.startPod(pod(key, "n1"));
    report(sim, "n1", "Sick");
    for (const [health, span] of [
      ["OK", "2m"],
      ["WARN", "8m"],
      ["OK", "1m"],
      ["WARN", "3m"],
    ]) {
      sim.setObjects([ceph(health)]);
      sim.wait(span);
    }
    expect(eventsOf(sim, "pod-evicted").map(({ minute }) => minute)).toEqual([11, 12]);
    expect(eventsOf(sim, "drain-changed").map(({ to }) => to)).toEqual(["Draining", "Drained"]);
  });

  it("holds the next turn of a rollout, but not the way back", () => {
    const sim = simulate({}, {});
    const at = (v) => policy({ w: { template: { labels: { v } }, rollout: { soak: "1m", startWhen: HEALTHY } } });
    sim.setObjects([ceph("OK")]);
    sim.setPolicy(at("1"));
    sim.wait("10m");
    sim.setPolicy(at("2"));
    sim.wait("1m");
    sim.setObjects([ceph("WARN")]);
    sim.wait("9m");
    expect([turnsOf(sim).length, having(sim, "v=2")]).toEqual([3, ["n1"]]);
    sim.undo("w");
    sim.wait("5m");
    expect(having(sim, "v=1")).toEqual(["n1", "n2"]);
  });

  it.each([
    ["would fit a member", { nodeSelector: { pool: "a" } }, {}, []],
    ["would fit only another Node", { nodeSelector: { pool: "b" } }, {}, ["n1"]],
    ["is in a namespace that the clause leaves out", {}, { namespaces: ["other"] }, ["n1"]],
  ])("with noPendingPods, and a pod that %s", (_, spec, noPendingPods, expected) => {
    const sim = simulate({ pool: "a", bad: "true" }, { pool: "b" });
    const status = {
      phase: "Pending",
      conditions: [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }],
    };
    const plans = planFleet({
      nodes: [...sim.fleet.values()],
      policy: policy({
        w: { nodes: { matchLabels: { pool: "a" } }, cordon: { startWhen: { noPendingPods }, rules: [BAD] } },
      }),
      now: sim.now,
      workloads: { pods: [{ ...pod("shop/web"), spec, status }] },
    });
    expect(plans.filter(({ node }) => node.spec.unschedulable).map(({ node }) => node.metadata.name)).toEqual(expected);
  });

  it("holds while a group that has one is invalid", () => {
    const sim = simulate({ bad: "true" });
    sim.setPolicy(
      policyOf(
        group("rules", { cordon: { rules: [BAD] } }),
        group("storage", { cordon: { startWhen: { podsRedy: [] } } }),
      ),
    );
    sim.wait("3m");
    expect(cordonedIn(sim)).toEqual([]);
  });
});

describe("onTimeout", () => {
  it("Release gives up no drain that a person asked for", () => {
    const sim = simulate({});
    sim.setPolicy(policy({ w: { cordon: { drain: { timeout: "1m", onTimeout: "Release" } } } }));
    sim.startPod(pod("shop/db", "n1"));
    sim.holdPod("shop/db", "1h");
    sim.ask("n1", { type: "drain" });
    sim.wait("10m");
    expect(eventsOf(sim, "uncordoned")).toEqual([]);
  });

  it("Delete first evicts the critical pods, which only the default order had put last", () => {
    const sim = simulate({});
    const drain = { timeout: "3m", onTimeout: "Delete" };
    sim.setPolicy(policy({ w: { cordon: { drain, rules: [{ ...SICK, drain: true }] } } }));
    const client = pod("kube-system/client", "n1");
    sim.startPod({ ...client, spec: { ...client.spec, priorityClassName: "system-cluster-critical" } });
    sim.startPod(pod("storage/disk", "n1"));
    sim.holdPod("storage/disk", "5m");
    report(sim, "n1", "Sick");
    sim.wait("10m");
    expect(
      eventsOf(sim, "pod-evicted", "pod-deleted").map(({ type, pod, minute }) => [type, pod.metadata.name, minute]),
    ).toEqual([
      ["pod-evicted", "client", 4],
      ["pod-evicted", "disk", 5],
    ]);
  });
});
