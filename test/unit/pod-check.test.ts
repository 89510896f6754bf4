/** A stored check lets nothing through that a fresh one would hold, and holds nothing whose cause has gone. */
import { expect, it } from "vitest";
import { planNode } from "../../shared/engine/index.ts";
import { ApiError } from "../../shared/kube/api-error.ts";
import { revisionOf } from "../../shared/policy/revision.ts";
import { createFactLookup } from "../../shared/reconcile/facts/lookup.ts";
import { group, taint } from "../support/builders.ts";
import { NOW, node, policyOf } from "../support/engine.ts";

const on = (name, labels) => node({ name, labels: { pool: name[0], ...labels } });
const over = (pool, template) => group(pool, { nodes: { matchLabels: { pool } }, template });
const pod = (name, nodeName, spec) => ({ metadata: { name, namespace: "shop" }, spec: { nodeName, ...spec } });
const TAINTED = { taints: [taint("new")] };

function rig(nodes, pods, policy) {
  const world = { nodes, pods, time: +NOW, stored: undefined, podsRead: 0 };
  async function request({ method = "GET", path, query, body }) {
    if (path.includes("/configmaps")) {
      if (method !== "GET") world.stored = body;
      if (!world.stored) throw new ApiError("not found", 404);
      return world.stored;
    }
    if (path === "/api/v1/nodes") return { items: world.nodes };
    if (path !== "/api/v1/pods") return world.nodes.find(({ metadata }) => path.endsWith(`/${metadata.name}`));
    const items = world.pods.filter(({ spec }) => query.fieldSelector === `spec.nodeName=${spec.nodeName}`);
    world.podsRead += items.length;
    return { items };
  }
  /** The groups that a new call holds, once it has planned this Node. */
  world.held = async (name, checks = "renewed") => {
    const kube = { request, share: (_, read) => read(kube), home: async () => "drover-system" };
    const fleet = createFactLookup({ kube, clock: { now: () => world.time }, checks });
    const { facts, planWith } = checks === "recent" ? fleet.forNode(name) : fleet;
    const target = world.nodes.find(({ metadata }) => metadata.name === name);
    world.podsRead = 0;
    await planWith(() => [planNode({ node: target, policy, now: NOW, facts })], policy);
    expect(facts.pods.check.unreadable).toBeUndefined();
    return [...new Set(facts.pods.check.stranded.map((entry) => entry.group))].sort();
  };
  return world;
}

it("confirms a hold from one Node's pods, and ends it once they tolerate the edit", async () => {
  const world = rig([on("a1"), on("a2")], [pod("one", "a1"), pod("two", "a2")], policyOf(over("a", TAINTED)));
  expect([await world.held("a1"), world.podsRead]).toEqual([["a"], 2]);
  expect([await world.held("a1"), world.podsRead]).toEqual([["a"], 1]);
  world.pods[0].spec.tolerations = [{ key: "new" }];
  expect(await world.held("a1")).toEqual(["a"]);
  world.pods[1].spec.tolerations = [{ key: "new" }];
  expect([await world.held("a1"), await world.held("a1", "recent")]).toEqual([[], []]);
});

it.each([
  ["too old", (world) => Object.assign(world, { time: world.time + 3_600_000 })],
  ["damaged", (world) => Object.assign(world.stored, { data: { "state.json": "{" } })],
])("checks afresh if the stored check is %s", async (_, spoil) => {
  const world = rig([on("a"), on("b")], [pod("web", "a")], policyOf(over("a", TAINTED)));
  await world.held("a");
  expect([await world.held("a"), world.podsRead]).toEqual([[], 0]);
  world.nodes.pop();
  spoil(world);
  expect(await world.held("a")).toEqual(["a"]);
});

/** The pod on `a` has a Node only if the edit of `b` lands, and that strands the pod on `b`. */
const CHAIN = policyOf(over("a", { labels: { team: "none" } }), over("b", { labels: { team: "ml" } }));
const [WEB, DB] = [pod("web", "a", { nodeSelector: { team: "ml" } }), pod("db", "b", { nodeSelector: { team: "db" } })];

it("counts on no held edit when it checks a Node that came later", async () => {
  const world = rig([on("b", { team: "db" })], [WEB, DB], CHAIN);
  expect(await world.held("b")).toEqual(["b"]);
  world.nodes.push(on("a", { team: "ml" }));
  expect(await world.held("a")).toEqual(["a", "b"]);
});

it("checks the earlier Nodes again when a later one brings a hold", async () => {
  const world = rig([on("a", { team: "ml" }), on("b2")], [WEB, DB], CHAIN);
  expect(await world.held("a")).toEqual([]);
  world.nodes.push(on("b", { team: "db" }));
  expect(await world.held("b")).toEqual(["a", "b"]);
});

it("checks only a finished revision against one Node alone", async () => {
  const policy = policyOf(over("a", { labels: { team: "ml" } }), group("new", { template: TAINTED }));
  const revision = revisionOf(policy.group("a"));
  const rollouts = { states: new Map([["a", { revision, finished: revision }]]) };
  const world = rig([on("a"), on("b")], [pod("web", "b")], { ...policy, rollouts });
  expect(await world.held("a", "recent")).toEqual(["new"]);
});
