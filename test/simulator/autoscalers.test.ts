/** Drover beside the stand-ins for Karpenter and cluster-autoscaler. */
import { describe, expect, it } from "vitest";
import { adviseOnAutoscalers, finishSteps } from "../../shared/engine/index.ts";
import { createCloud } from "../support/autoscalers/cloud.ts";
import { createClusterAutoscaler, SCALE_DOWN_DISABLED } from "../support/autoscalers/cluster-autoscaler.ts";
import { runInSimulation } from "../support/autoscalers/in-simulation.ts";
import { createKarpenter, DO_NOT_DISRUPT, nodePool, POOL_LABEL } from "../support/autoscalers/karpenter.ts";
import { cordonWhenBad, JOIN_TAINT, taint, taintsOf } from "../support/builders.ts";
import { cordonedIn, eventsOf, having, isFinished, policy, simulate } from "./support.ts";

const MEMBERS = { nodes: { matchLabels: { [POOL_LABEL]: "web" } } };
const DEDICATED = taint("dedicated=x");
const TOLERANT = { tolerations: [{ key: "dedicated", operator: "Exists" }] };

/** The group `g` has the Nodes of the NodePool `web`, of which there are none yet. */
function besideKarpenter({ sim = simulate(), spec, pool, cloud, timers, isSeen } = {}) {
  const karpenter = createKarpenter(createCloud(cloud), nodePool("web", { maxNodes: 20, ...pool }), timers);
  const run = runInSimulation(sim, karpenter, { isSeen });
  const edit = (next) => sim.setPolicy(policy({ g: { ...MEMBERS, ...next } }));
  const editPool = (next) => (karpenter.pool = nodePool("web", { maxNodes: 20, ...next }));
  edit(spec);
  run.pass(2);
  return { sim, karpenter, edit, editPool, ...run };
}

function besideClusterAutoscaler({ spec, group, cloud, options } = {}) {
  const sim = simulate();
  const autoscaler = createClusterAutoscaler(createCloud(cloud), { labels: { pool: "web" }, ...group }, options);
  const run = runInSimulation(sim, autoscaler);
  sim.setPolicy(policy({ g: { ...spec } }));
  run.pass(2);
  return { sim, ...run };
}

const placesOf = (sim) => sim.pods.map(({ spec }) => spec.nodeName ?? "Pending");
const namesIn = (sim) => [...sim.fleet.keys()];

it("gives a paced NoExecute taint its whole soak on each Node, though Karpenter removes the emptied Nodes", () => {
  const { sim, edit, pass, nodesThatWere } = besideKarpenter();
  sim.deploy("shop/web", 6);
  pass(3);
  // Only the three running Nodes are members, so their replacements house the pods.
  for (const name of namesIn(sim)) sim.edit(name, { labels: { image: "old" } });
  // The NodePool does not list the taint, which would hold the edit.
  const rollout = { maxNodes: 1, soak: "30m", allowStranding: [{}] };
  const old = { nodes: { matchLabels: { image: "old" } }, rollout };
  edit(old);
  pass(2);
  edit({ ...old, template: { taints: [taint("retired:NoExecute")] } });
  pass(100);
  const [first, ...later] = eventsOf(sim, "turn-began", "rollout-finished").slice(-4);
  expect(later.map(({ type, minute }) => [type, minute - first.minute])).toEqual([
    ["turn-began", 30],
    ["turn-began", 60],
    ["rollout-finished", 90],
  ]);
  expect([nodesThatWere("consolidated"), namesIn(sim)]).toEqual([
    ["m1", "m2", "m3"],
    ["m4", "m5", "m6"],
  ]);
});

describe.each([
  ["a lasting taint", { template: { taints: [DEDICATED] } }, { taints: [DEDICATED] }, "taints"],
  [
    "a startup taint",
    { startupTaints: [{ ...DEDICATED, until: { conditions: [{ type: "Ready", for: "3m" }] } }] },
    { startupTaints: [DEDICATED] },
    "startupTaints",
  ],
])("%s that the NodePool does not list", (_, spec, listing, field) => {
  it("is held, and a new pod gets one Node", () => {
    const { sim, edit, pass, launches } = besideKarpenter();
    edit(spec);
    pass(1);
    sim.deploy("shop/web", 1);
    pass(30);
    expect([sim.stalled.get("g"), launches().length, placesOf(sim)]).toEqual(["WorkloadStranded", 1, ["m1"]]);
    expect(eventsOf(sim, "rollout-halted")[0].why).toContain(
      `{ key: dedicated, value: "x", effect: NoSchedule } in its spec.template.spec.${field}`,
    );
  });

  it("lands once the NodePool lists it, and a new pod gets one Node", () => {
    const { sim, edit, editPool, pass, launches } = besideKarpenter();
    edit(spec);
    pass(2);
    editPool(listing);
    pass(2);
    sim.deploy("shop/web", 1, field === "taints" ? TOLERANT : {});
    pass(30);
    expect([isFinished(sim, "g"), launches().length, placesOf(sim)]).toEqual([true, 1, ["m1"]]);
  });
});

describe("Karpenter launches Nodes in vain, and the group says so within seven minutes", () => {
  function expectReport({ sim, pass, launches }, words) {
    pass(4);
    expect(sim.reportOn("g")).toBeUndefined();
    pass(3);
    expect([sim.reportOn("g"), placesOf(sim)]).toEqual([
      { reason: "PodsBlocked", message: expect.stringContaining(words) },
      ["Pending"],
    ]);
    expect(launches().length).toBeGreaterThan(3);
    const reasons = Array.from({ length: 20 }, () => {
      pass(1);
      return sim.reportOn("g")?.reason;
    });
    expect(reasons).toEqual(Array(20).fill("PodsBlocked"));
  }

  it("after the NodePool drops a taint that the group keeps", () => {
    const world = besideKarpenter({ spec: { template: { taints: [DEDICATED] } }, pool: { taints: [DEDICATED] } });
    world.editPool({});
    world.sim.deploy("shop/web", 1);
    expectReport(world, "the NodePool web launches Nodes for it in vain");
  });

  it("for a pod that selects another value than the group gives", () => {
    const pool = { requirements: [{ key: "tier", operator: "Exists" }] };
    const world = besideKarpenter({ spec: { template: { labels: { tier: "front" } } }, pool });
    world.sim.deploy("shop/web", 1, { nodeSelector: { tier: "back" } });
    expectReport(world, "the NodePool web launches Nodes for it in vain");
  });

  it("when a conditional taint comes on every new Node", () => {
    const when = { not: { matchLabels: { driver: "loaded" } } };
    const world = besideKarpenter({
      spec: { conditionalTemplates: [{ name: "c", when, template: { taints: [DEDICATED] } }] },
      // The review would hold this edit if it could read the NodePool.
      isSeen: false,
    });
    world.sim.deploy("shop/web", 1);
    expectReport(world, "the taint dedicated=x:NoSchedule of its conditional template c");
  });

  it("when a rule cordons every new Node", () => {
    const world = besideKarpenter({
      spec: cordonWhenBad({}, { maxUnavailable: "100%" }),
      pool: { labels: { bad: "true" } },
      cloud: { bootsIn: 60 },
    });
    world.sim.deploy("shop/web", 1);
    expectReport(world, "cordon");
  });
});

describe("a NodePool with no Node", () => {
  const TIER = { template: { labels: { tier: "front" } } };

  it("launches none for a label that only Drover gives, until it has the line that Drover prints", () => {
    const { sim, editPool, pass, launches } = besideKarpenter({ spec: TIER });
    const warnings = () => {
      const nodes = [...sim.fleet.values()];
      return finishSteps(adviseOnAutoscalers({ policy: sim.policy, now: sim.now, facts: sim.facts }, nodes)).warnings;
    };
    sim.deploy("shop/web", 1, { nodeSelector: { tier: "front" } });
    pass(10);
    expect([launches(), warnings()]).toEqual([
      [],
      [expect.stringMatching(/Deployment shop\/web.*requirements: \[{ key: tier, operator: Exists }\]/)],
    ]);
    editPool({ requirements: [{ key: "tier", operator: "Exists" }] });
    pass(10);
    expect([launches().length, placesOf(sim), warnings()]).toEqual([1, ["m1"], []]);
  });

  it.each([
    ["lets an edit land whose pods it can house", {}, [undefined, ["n1", "n2"], ["m1", "m1"]]],
    ["is no home at its limit", { maxNodes: 0 }, ["WorkloadStranded", [], ["n1", "n2"]]],
  ])("%s", (_, pool, expected) => {
    const { sim, pass } = besideKarpenter({ sim: simulate({ pool: "old" }, { pool: "old" }), pool });
    sim.deploy("shop/web", 2);
    const old = { nodes: { matchLabels: { pool: "old" } }, template: { taints: [taint("retired:NoExecute")] } };
    sim.setPolicy(policy({ g: MEMBERS, old }));
    pass(20);
    expect([sim.stalled.get("old"), having(sim, "retired:NoExecute"), placesOf(sim)]).toEqual(expected);
  });
});

describe("a taint that Karpenter applies, whose value is edited in the group before the NodePool", () => {
  const provisioned = (value) => ({ appliedBy: "Provisioner", template: { taints: [taint(`dedicated=${value}`)] } });
  const listing = (value) => ({ taints: [taint(`dedicated=${value}`)], startupTaints: [JOIN_TAINT] });

  function editedInTheGroup() {
    const world = besideKarpenter({ spec: provisioned("x"), pool: listing("x"), cloud: { taints: [JOIN_TAINT] } });
    world.edit(provisioned("y"));
    world.sim.review();
    world.sim.deploy("shop/web", 1, TOLERANT);
    return world;
  }

  it("keeps no Node from its pod, and the group says how the two differ", () => {
    const { sim, pass } = editedInTheGroup();
    pass(3);
    expect([taintsOf(sim.node("m1")), placesOf(sim)]).toEqual([["dedicated=x:NoSchedule"], ["m1"]]);
    expect(sim.reportOn("g")).toEqual({
      reason: "ProvisionerDiffers",
      message: expect.stringMatching(/has the taint dedicated=y:NoSchedule.* m1 with dedicated=x:NoSchedule/),
    });
  });

  it("ends with a Node that has the new value, when the NodePool follows 45 seconds later", () => {
    const { sim, editPool, pass, nodesThatWere } = editedInTheGroup();
    pass(0.75);
    editPool(listing("y"));
    pass(6);
    expect([nodesThatWere("drifted"), namesIn(sim), placesOf(sim)]).toEqual([["m1"], ["m2"], ["m2"]]);
    expect([taintsOf(sim.node("m2")), sim.reportOn("g"), sim.stalled.size]).toEqual([
      ["dedicated=y:NoSchedule"],
      undefined,
      0,
    ]);
  });
});

describe("the stand-in for Karpenter", () => {
  it("keeps an annotated Node from consolidation, and not from expiry", () => {
    const { sim, pass, nodesThatWere } = besideKarpenter({ timers: { expireAfter: 600 } });
    sim.deploy("shop/web", 4);
    pass(2);
    sim.edit("m1", { annotations: { [DO_NOT_DISRUPT]: "true" } });
    sim.scale("shop/web", 0);
    pass(3);
    expect([namesIn(sim), nodesThatWere("consolidated")]).toEqual([["m1"], ["m2"]]);
    pass(7);
    expect([namesIn(sim), nodesThatWere("expired")]).toEqual([[], ["m1"]]);
  });

  it("waits for a Node that never gets Ready, and replaces one that is lost", () => {
    const { sim, karpenter, pass } = besideKarpenter({ cloud: { neverReady: 1 }, timers: { expireAfter: 1200 } });
    sim.deploy("shop/web", 1);
    pass(19);
    expect([namesIn(sim), placesOf(sim)]).toEqual([["m1"], ["Pending"]]);
    karpenter.cloud.calm(sim.now / 1000);
    pass(3);
    expect(placesOf(sim)).toEqual(["m2"]);
    karpenter.cloud.lose("m2", sim.now / 1000);
    pass(3);
    expect([namesIn(sim), placesOf(sim)]).toEqual([["m3"], ["m3"]]);
  });
});

describe("the stand-in for cluster-autoscaler", () => {
  it.each([
    ["waits for a startup taint with its prefix", "startup-taint.cluster-autoscaler.kubernetes.io/driver", true],
    ["launches more Nodes for a startup taint with no such prefix", "driver", false],
  ])("%s", (_, key, isOnlyOne) => {
    const until = { conditions: [{ type: "Ready", for: "3m" }] };
    const { sim, pass, launches } = besideClusterAutoscaler({ spec: { startupTaints: [{ ...taint(key), until }] } });
    sim.deploy("shop/web", 1);
    pass(6);
    expect([placesOf(sim), launches().length === 1]).toEqual([["m1"], isOnlyOne]);
  });

  it("scales from zero for a label of Drover's that it has copied, and keeps an annotated Node", () => {
    const { sim, pass } = besideClusterAutoscaler({ spec: { template: { labels: { tier: "front" } } } });
    sim.deploy("shop/web", 4);
    pass(3);
    sim.edit("m1", { annotations: { [SCALE_DOWN_DISABLED]: "true" } });
    sim.scale("shop/web", 0);
    pass(15);
    expect(namesIn(sim)).toEqual(["m1"]);
    sim.edit("m1", { annotations: { [SCALE_DOWN_DISABLED]: null } });
    pass(12);
    expect(namesIn(sim)).toEqual([]);
    sim.deploy("shop/front", 1, { nodeSelector: { tier: "front" } });
    pass(2);
    expect(placesOf(sim)).toEqual(["m3"]);
  });

  it("gives up a scale-down, which lifts a person's cordon and not Drover's", () => {
    const { sim, pass, nodesThatWere } = besideClusterAutoscaler({ spec: cordonWhenBad(), options: { givesUp: 1 } });
    sim.deploy("shop/web", 4);
    pass(3);
    sim.edit("m1", { labels: { bad: "true" } });
    pass(1);
    sim.edit("m2", { unschedulable: true });
    sim.scale("shop/web", 0);
    pass(13);
    expect([nodesThatWere("given up"), cordonedIn(sim)]).toEqual([["m1", "m2"], ["m1"]]);
  });
});
