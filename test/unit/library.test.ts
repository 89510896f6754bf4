import { expect, it } from "vitest";
import { planFleet, planNode } from "../../shared/index.ts";
import { cordonWhenBad, group } from "../support/builders.ts";
import { NOW, node, policyOf } from "../support/engine.ts";

const input = { policy: policyOf(group("g", cordonWhenBad())), now: NOW };
const bad = node({ labels: { bad: "true" } });

it("starts no cordon that needs a budget for one Node, and does for a fleet", () => {
  expect(planNode({ ...input, node: bad })).toMatchObject({
    patch: [],
    changes: [],
    warnings: [],
    waiting: [{ reason: "rule bad of group g", group: "g", why: "the budget of group g has not been counted" }],
  });
  expect(planFleet({ ...input, nodes: [bad] })[0].patch).toContainEqual({
    op: "add",
    path: "/spec/unschedulable",
    value: true,
  });
});

it.each([
  [["n1"], undefined],
  [["another"], [{ key: "cni", effect: "NoSchedule" }]],
])("takes the Nodes with a Ready pod as a Set of names: %j", (names, taints) => {
  const startupTaints = [{ key: "cni", effect: "NoSchedule", until: { daemonSets: ["net/cni"] } }];
  const facts = { readyPods: new Map([["net/cni", new Set(names)]]) };
  const policy = policyOf(group("g", { startupTaints }));
  expect(planNode({ policy, now: NOW, node: node({ taints: ["cni:NoSchedule"] }), facts }).node.spec.taints).toEqual(
    taints,
  );
});

it("keeps a group as plain data, which a program can compare and clone, whatever has been planned with it", () => {
  const groups = [
    group("paced", {
      template: { labels: { a: "b" } },
      rollout: { maxNodes: 1 },
      conditionalTemplates: [{ name: "bad", when: { matchLabels: { bad: "true" } }, template: { labels: { c: "d" } } }],
    }),
    group("taken-over", { compatibility: "Deckhouse", template: { labels: { e: "f" } } }),
    group("provisioned", { compatibility: "Deckhouse", appliedBy: "Provisioner", rollout: { maxNodes: 1 } }),
  ];
  const policy = policyOf(...groups);
  planNode({ policy, now: NOW, node: bad });
  expect(policy.groups).toHaveLength(3);
  expect(structuredClone(policy.groups)).toEqual(policyOf(...groups).groups);
});
