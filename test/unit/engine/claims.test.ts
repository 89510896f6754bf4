import { describe, expect, it } from "vitest";
import { planNode } from "../../../shared/engine/plan.ts";
import { explainNode } from "../../../shared/engine/status/explain.ts";
import { cordonWhenBad, group, JOIN, taint, taintsOf } from "../../support/builders.ts";
import {
  ADMIN_CREATE,
  KUBELET_CREATE,
  NOW,
  newNode,
  node,
  plan,
  policyOf,
  relabel,
  stored,
  sweep,
} from "../../support/engine.ts";

const FROZEN = { invalid: { role: "not valid" }, "in Observe": { mode: "Observe" } };
const TIDY = group("tidy", { removeTaints: [{ key: "*" }] });
const gate = (label) => ({ startupTaints: [{ ...taint("gate"), until: { matchLabels: { [label]: "done" } } }] });

describe.each(Object.entries(FROZEN))("while a group is %s", (state, freeze) => {
  it.each([
    ["a provisioner's taint", "gpu", { appliedBy: "Provisioner", template: { taints: [taint("gpu")] } }],
    ["a template taint that the kubelet brought", "gpu", { template: { taints: [taint("gpu")] } }],
    ["a startup taint", "gate", gate("a")],
    ["Deckhouse's join taint", "node.deckhouse.io/uninitialized", { compatibility: "Deckhouse" }],
  ])("cleanup spares %s, and takes the rest", (_, key, spec) => {
    const groups = [TIDY, group("g", { ...spec, ...freeze })];
    const before = node({ taints: [key, "junk"] });
    const result = planNode({ node: before, policy: policyOf(...groups), now: NOW });
    expect(explainNode(before, policyOf(...groups), result).taints).toEqual([
      { taint: `${key}:NoSchedule`, why: `stays: group g names it, and is ${state}` },
    ]);
  });

  it("a startup taint that it shares does not lift on the other group's word", () => {
    const joined = plan(node({ taints: [JOIN] }), [group("g", gate("a")), group("h", gate("b"))]).node;
    const groups = [group("g", { ...gate("a"), ...freeze }), group("h", gate("b"))];
    expect(taintsOf(plan(relabel(joined, { b: "done" }), groups).node)).toEqual(["gate:NoSchedule"]);
  });
});

it("lets no group on trial hold up a startup taint", () => {
  const groups = [group("trial", { ...gate("a"), mode: "Observe" }), group("h", gate("b"))];
  expect(taintsOf(plan(node({ labels: { b: "done" }, taints: [JOIN] }), groups).node)).toEqual([]);
});

it("spares a taint whose very form makes its group invalid", () => {
  const groups = [TIDY, group("g", { template: { taints: ["gpu=true:NoSchedule"] } })];
  expect(taintsOf(plan(node({ taints: ["gpu=true", "junk"] }), groups).node)).toEqual(["gpu=true:NoSchedule"]);
});

it("judges cleanup and cordon rules at a kubelet's create by the role that is about to follow", () => {
  const when = { matchExpressions: [{ key: "node-role.kubernetes.io/gpu", operator: "DoesNotExist" }] };
  const groups = [
    group("gpu", { role: "gpu" }),
    group("all", { removeTaints: [{ key: "own", when }], cordon: { rules: [{ name: "no-role", when }] } }),
  ];
  const created = plan(newNode({ taints: ["own"] }), groups, { actor: KUBELET_CREATE }).node;
  expect([taintsOf(created), created.spec.unschedulable]).toEqual([
    ["own:NoSchedule", `${JOIN}:NoSchedule`],
    undefined,
  ]);
});

it("spares the taint of a group that may match a Node whose name is still to be made", () => {
  const gpu = group("gpu", {
    nodes: { names: ["gpu-*"] },
    appliedBy: "Provisioner",
    template: { taints: [taint("gpu")] },
  });
  const nameless = newNode({ taints: ["gpu"], metadata: { name: undefined, generateName: "gpu-" } });
  expect(taintsOf(plan(nameless, [gpu, TIDY], { actor: ADMIN_CREATE }).node)).toContain("gpu:NoSchedule");
});

it.each([
  ["role", { role: "db" }],
  ["template", { template: { labels: { "node-role.kubernetes.io/db": "" } } }],
])("neither cleans nor cordons a Node that an invalid group's %s would exclude", (_, gives) => {
  const groups = [
    group("db", { nodes: { matchLabels: { pool: "db" } }, priority: "high", ...gives }),
    group("rest", { ...TIDY.spec, exclude: [{ roles: ["db"] }], ...cordonWhenBad({}, { maxUnavailable: 2 }) }),
  ];
  const nodes = ["db", "web"].map((pool) => node({ name: pool, labels: { pool, bad: "true" }, taints: ["theirs"] }));
  expect(sweep(nodes, groups).map(({ node }) => node.spec)).toEqual([
    { taints: [taint("theirs")] },
    { unschedulable: true },
  ]);
  expect(plan(nodes[0], groups, { actor: ADMIN_CREATE }).node.spec.unschedulable).toBeUndefined();
});

it.each(Object.entries(FROZEN))("remembers a label's earlier value if its group is %s at the seal", (_, freeze) => {
  const template = { labels: { team: "ml" } };
  const created = plan(newNode({ labels: { team: "old" } }), [group("g", { template })], {
    actor: KUBELET_CREATE,
  }).node;
  const sealed = plan(stored(created), [group("g", { template, ...freeze })]).node;
  expect(plan(sealed, [group("g")]).node.metadata.labels).toEqual({ team: "old" });
});

describe("a glob", () => {
  const byName = (key) => group("tidy", { removeTaints: [{ key }] });

  it.each([
    ["whose until does not hold", gate("a")],
    ["that its owner is to lift", { startupTaints: [taint("gate")] }],
  ])("spares a startup taint %s, which its exact key still removes", (_, spec) => {
    const after = (cleaner) => taintsOf(plan(node({ taints: ["gate"] }), [group("g", spec), cleaner]).node);
    expect([after(TIDY), after(byName("gate"))]).toEqual([["gate:NoSchedule"], []]);
  });

  it.each([
    "karpenter.sh/unregistered",
    "karpenter.sh/disrupted",
    "ToBeDeletedByClusterAutoscaler",
    "DeletionCandidateOfClusterAutoscaler",
  ])("spares the autoscaler's taint %s, which its exact key still removes", (key) => {
    const after = (cleaner) => taintsOf(plan(node({ taints: [key] }), [cleaner]).node);
    expect([after(TIDY), after(byName(key))]).toEqual([[`${key}:NoSchedule`], []]);
  });
});
