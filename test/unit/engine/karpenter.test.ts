/** NodePools in the review: as homes, and for the taints and labels that Karpenter does not know. */
import { describe, expect, it } from "vitest";
import { adviseOnAutoscalers, factsFrom, finishSteps } from "../../../shared/engine/index.ts";
import { workloadsAmong } from "../../../shared/files/workloads.ts";
import { group, taint } from "../../support/builders.ts";
import {
  asking,
  asleep,
  edit,
  LANDS,
  machine,
  object,
  pods,
  REQUIRED,
  review,
  TAINTING,
  TOLERATING,
  ZONE,
} from "../../support/dependents.ts";
import { NOW, policyOf } from "../../support/engine.ts";

const nodePool = (name, { labels, ...spec } = {}, more = {}) =>
  object("karpenter.sh/v1", "NodePool", name, {
    ...more,
    spec: { template: { metadata: { labels }, spec }, ...more.spec },
  });
const launched = (name, labels) => machine(name, { labels: { "karpenter.sh/nodepool": name[0], ...labels } });
const X = { labels: { pool: "x" } };
const heldBy = (...items) => review(...items).held;

describe("a taint that the NodePool does not list", () => {
  const remedy =
    'Put { key: dedicated, value: "x", effect: NoSchedule } in its spec.template.spec.taints, which replaces its Nodes';

  it.each([
    ["has Nodes", [launched("x1")]],
    ["has none", []],
  ])("is held if the pool %s", (_, nodes) => {
    expect(heldBy(TAINTING, nodes, machine("y1"), nodePool("x", X))).toEqual([
      `x: it does not list the taint dedicated=x:NoSchedule. ${remedy}`,
    ]);
  });

  it("is held if the pool has another value, or has it only at the start", () => {
    const held = (spec) => heldBy(TAINTING, launched("x1"), nodePool("x", { ...X, ...spec }));
    expect(held({ taints: [taint("dedicated=y")] })).toEqual([
      `x: it has dedicated=y:NoSchedule in the place of the taint dedicated=x:NoSchedule. ${remedy}`,
    ]);
    expect(held({ startupTaints: [taint("dedicated=x")] })).toHaveLength(1);
  });

  it.each([
    ["the pool lists it", TAINTING, nodePool("x", { ...X, taints: [taint("dedicated=x")] })],
    ["the pool has a fixed size", TAINTING, nodePool("x", X, { spec: { replicas: 2 } })],
    ["the Nodes' pool is not there", TAINTING, nodePool("z")],
    ["it keeps no pod off", edit({ template: { taints: [taint("soft:PreferNoSchedule")] } }), nodePool("x", X)],
    ["anything may be stranded", edit({ ...TAINTING.spec, rollout: { allowStranding: [{}] } }), nodePool("x", X)],
  ])("lands if %s", (_, change, pool) => {
    expect(review(change, launched("x1"), pool)).toEqual(LANDS);
  });

  it("is held at the start too, unless the pool lists it or Karpenter waits for its prefix", () => {
    const held = (key, spec) =>
      heldBy(edit({ startupTaints: [taint(key)] }), launched("x1"), nodePool("x", { ...X, ...spec }));
    expect(held("driver")).toEqual([
      expect.stringContaining("{ key: driver, effect: NoSchedule } in its spec.template.spec.startupTaints"),
    ]);
    expect(held("driver", { startupTaints: [taint("driver")] })).toEqual([]);
    expect(held("readiness.k8s.io/driver")).toEqual([]);
  });
});

describe("a NodePool with no Node", () => {
  const displaced = (spec, ...more) =>
    heldBy(
      TAINTING,
      machine("x1", { zone: "a", labels: { tier: "web" }, allocatable: { "example.com/gpu": "1" } }),
      pods("web", ["x1"], spec),
      ...more,
    );
  const requiring = (key, operator, ...values) => ({ key, operator, values });
  const inZone = {
    affinity: {
      nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [{ matchExpressions: [requiring(ZONE, "In", "a")] }] } },
    },
  };
  const onTier = { nodeSelector: { tier: "web" } };

  it.each([
    ["asks for nothing", {}, {}],
    ["selects the pool's label", onTier, { labels: { tier: "web" } }],
    ["selects a label that the pool leaves open", onTier, { requirements: [requiring("tier", "Exists")] }],
    ["needs a zone that the pool does not rule out", inZone, {}],
  ])("houses a pod that %s", (_, spec, pool) => {
    expect(displaced(spec)).toHaveLength(1);
    expect(displaced(spec, nodePool("spare", pool))).toEqual([]);
  });

  it.each([
    ["selects a label that the pool lacks", onTier, nodePool("spare")],
    ["needs another zone", inZone, nodePool("spare", { requirements: [requiring(ZONE, "In", "b")] })],
    ["does not tolerate the pool's taint", {}, nodePool("spare", { taints: [taint("other")] })],
    ["needs a device that no Node of the pool has shown", asking({ "example.com/gpu": "1" }), nodePool("spare")],
    ["would meet the same edit there", {}, nodePool("spare", X)],
    ["finds the pool at its limit", {}, nodePool("spare", {}, { spec: { limits: { cpu: 0 } } })],
    [
      "finds the pool not Ready",
      {},
      nodePool("spare", {}, { status: { conditions: [{ type: "Ready", status: "False" }] } }),
    ],
  ])("is no home for a pod that %s", (_, spec, pool) => {
    expect(displaced(spec, pool)[0]).toBe("web: it does not tolerate dedicated=x:NoSchedule");
  });

  it("is reviewed whatever it holds", () => {
    const odd = object("karpenter.sh/v1", "NodePool", "odd", {
      spec: { limits: 3, template: { metadata: { labels: [] }, spec: { taints: [1, null], requirements: [{}, "x"] } } },
    });
    expect(review(TAINTING, machine("x1"), odd, pods("web", ["x1"], TOLERATING))).toEqual(LANDS);
  });
});

it("holds an edit that overrides a pool's label, for which Karpenter launches Nodes", () => {
  const fleet = [
    launched("x1", { tier: "a" }),
    machine("y1", { labels: { tier: "a" } }),
    nodePool("x", { labels: { pool: "x", tier: "a" } }),
  ];
  const change = edit({ template: { labels: { tier: "b" } } });
  expect(heldBy(change, fleet, asleep("web", { nodeSelector: { tier: "a" } }))).toEqual([
    "web: it selects the label tier=a, so Karpenter would launch Nodes of the NodePool x for it without end, once its Nodes are replaced",
  ]);
  expect(review(change, fleet, asleep("web", {}))).toEqual(LANDS);
});

describe("the advice", () => {
  function advise(spec, ...objects) {
    const { workloads } = workloadsAmong(objects.map((value) => ({ value, source: "test" })));
    const input = {
      nodes: objects.filter(({ kind }) => kind === "Node"),
      policy: policyOf(group("x", { nodes: { matchLabels: { pool: "x" } }, ...spec })),
      now: NOW,
    };
    return finishSteps(adviseOnAutoscalers({ ...input, facts: factsFrom({ ...input, workloads }) }, input.nodes));
  }
  const labelled = { template: { labels: { tier: "web", owner: "ann" } } };
  const web = asleep("web", { nodeSelector: { tier: "web" } });

  it("has the line for a label that a workload selects and only Drover gives", () => {
    expect(advise(labelled, nodePool("x", X), web).warnings).toEqual([
      "the NodePool x does not list all that Drover gives its Nodes, so Karpenter launches none for Deployment shop/web. Add to its spec.template.spec, which replaces its Nodes: requirements: [{ key: tier, operator: Exists }]",
    ]);
    const open = nodePool("x", { ...X, requirements: [{ key: "tier", operator: "Exists" }] });
    expect(advise(labelled, open, web).warnings).toEqual([]);
    expect(advise(labelled, nodePool("x", X), asleep("web", {})).warnings).toEqual([]);
  });

  it("has the lines for the taints", () => {
    const [warning] = advise({ ...TAINTING.spec, startupTaints: [taint("driver")] }, nodePool("x", X)).warnings;
    expect(warning).toContain(
      'taints: [{ key: dedicated, value: "x", effect: NoSchedule }]; startupTaints: [{ key: driver, effect: NoSchedule }]',
    );
  });

  it("notes a startup taint that cluster-autoscaler would not wait for", () => {
    const status = object("v1", "ConfigMap", "cluster-autoscaler-status", { metadata: { namespace: "kube-system" } });
    const notesOn = (key, ...more) => advise({ startupTaints: [taint(key)] }, machine("x1"), ...more).notes;
    expect(notesOn("driver", status)).toEqual([expect.stringContaining("give the key the prefix")]);
    expect([notesOn("driver"), notesOn("startup-taint.cluster-autoscaler.kubernetes.io/driver", status)]).toEqual([
      [],
      [],
    ]);
  });
});
