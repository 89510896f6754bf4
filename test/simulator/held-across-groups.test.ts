/** What a join gets while a held edit involves a deleted group, or another group that excludes by role. */

import { describe, expect, it } from "vitest";
import { JOIN_TAINT } from "../support/builders.ts";
import { API, bad, elsewhere, expectStillHeld, good, held, replaceAll, TAINT, WEB } from "./holds.ts";
import { having, policy, simulate } from "./support.ts";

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
  [
    "withdraws a computed label",
    { g: { ...WITHDRAWING, template: { labelsFrom: [{ key: "tier", fieldPath: "metadata.labels['pool']" }] } } },
    {},
    {},
  ],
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

it("gives a join the accepted shape of a group that is deleted, with no withdrawal, while its edit is held", () => {
  const sim = held({ g: good }, { g: API }, { spec: TOLERANT });
  sim.setPolicy(policy({}));
  sim.wait("2m");
  sim.join({ name: "new", labels: WEB });
  sim.wait("2m");
  expect([sim.node("new").metadata.labels, sim.stalled.get("g")]).toEqual([
    { ...WEB, tier: "web" },
    "WorkloadStranded",
  ]);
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

it("gives a join nothing of a deleted group whose label another has long since taken over", () => {
  const sim = simulate(WEB);
  sim.setPolicy(policy({ old: { ...good, template: { labels: { tier: "legacy" }, taints: [TAINT] } } }));
  sim.wait("20m");
  sim.setPolicy(policy({ g: good }));
  sim.wait("20m");
  sim.pause();
  sim.setPolicy(policy({ g: API }));
  sim.wait("2m");
  sim.join({ name: "new", labels: WEB });
  expect([having(sim, "tier=web"), having(sim, "dedicated=x:NoSchedule")]).toEqual([["n1", "new"], ["n1"]]);
});

it("keeps a role that takes another group's label off from the Nodes that join in a pause", () => {
  const sim = simulate(WEB, WEB);
  sim.setPolicy(policy({ h: LABELLER }));
  sim.wait("20m");
  sim.deploy("shop/cart", 3, TOLERANT);
  sim.pause();
  sim.setPolicy(policy({ g: { nodes: good.nodes, role: "db" }, h: LABELLER }));
  sim.wait("2m");
  replaceAll(sim);
  sim.resume();
  sim.wait("2m");
  expectStillHeld(sim);
});
