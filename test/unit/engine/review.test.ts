/** What an edit displaces and strands, and which group answers for it. */
import { expect, it } from "vitest";
import { factsFrom, reviewInMemory } from "../../../shared/engine/index.ts";
import { group, taint } from "../../support/builders.ts";
import { NOW, node, policyOf, relabel, sweep } from "../../support/engine.ts";

const on = (name, labels, more) => node({ name, labels: { pool: name, ...labels }, ...more });
const over = (pool, template, spec) => group(pool, { nodes: { matchLabels: { pool } }, template, ...spec });
const TAINTED = { taints: [taint("new")] };
const DAEMON = { ownerReferences: [{ apiVersion: "apps/v1", kind: "DaemonSet", name: "agent", controller: true }] };

function pod(name, nodeName, spec, metadata) {
  return {
    metadata: { name, namespace: "shop", ownerReferences: [{ kind: "Rollout", name, controller: true }], ...metadata },
    spec: { nodeName, ...spec },
    status: { phase: "Running" },
  };
}

const within = (key, ...values) => ({ matchExpressions: [{ key, operator: "In", values }] });
const anyOf = (...nodeSelectorTerms) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});

function holds(nodes, groups, pods, more) {
  const input = { nodes, policy: policyOf(...groups), now: NOW, workloads: { pods, ...more } };
  return reviewInMemory({ ...input, facts: factsFrom(input) }).found.map((entry) => `${entry.group} ${entry.name}`);
}

/** The groups that give the first Node a turn. */
const turns = (nodes, groups, pods) => sweep(nodes, groups, { workloads: { pods } })[0].turns.map((turn) => turn.group);

it("lands an edit on no Node if a pod would fit none, and on all if the pod tolerates it", () => {
  const tainted = (spec) =>
    sweep([on("a"), on("b")], [group("g", { template: TAINTED })], {
      workloads: { pods: [pod("web", "a", spec)] },
    }).map((plan) => !!plan.node.spec.taints?.length);
  expect([tainted(), tainted({ tolerations: [{ key: "new" }] })]).toEqual([
    [false, false],
    [true, true],
  ]);
});

it.each([
  ["works", {}, []],
  ["is not Ready", { ready: false }, ["a web"]],
  ["is cordoned", { unschedulable: true }, ["a web"]],
  ["has a taint of its own", { taints: ["theirs"] }, ["a web"]],
])("judges a pod whose only other Node %s", (_, state, expected) => {
  expect(holds([on("a"), on("b", {}, state)], [over("a", TAINTED)], [pod("web", "a")])).toEqual(expected);
});

it("passes over a pod that does not fit now, unless a taint would remove it", () => {
  const pods = [pod("web", "a", { nodeSelector: { gone: "yes" } })];
  expect(holds([on("a")], [over("a", TAINTED)], pods)).toEqual([]);
  expect(holds([on("a")], [over("a", { taints: [taint("new:NoExecute")] })], pods)).toEqual(["a web"]);
});

it("does not blame a group that changes a label to another value which suits the pod", () => {
  const nodes = [on("a", { team: "ml", tier: "1" })];
  const groups = [
    group("bad", { template: { labels: { team: "web" } } }),
    group("fine", { template: { labels: { tier: "2" } } }),
  ];
  const pods = [pod("web", "a", { nodeSelector: { team: "ml" }, ...anyOf(within("tier", "1", "2")) })];
  expect(holds(nodes, groups, pods)).toEqual(["bad web"]);
  expect(sweep(nodes, groups, { workloads: { pods } })[0].node.metadata.labels).toMatchObject({
    team: "ml",
    tier: "2",
  });
  expect(turns(nodes, groups, pods)).toEqual([]);
});

it("holds the second of two edits that strand a pod only together", () => {
  const groups = ["x", "y"].map((key) => group(key, { template: { labels: { [key]: "no" } } }));
  const pods = [pod("web", "a", anyOf(within("x", "yes"), within("y", "yes")))];
  expect(holds([on("a", { x: "yes", y: "yes" })], groups, pods)).toEqual(["y web"]);
});

it("gives a turn to an edit that displaces a pod until another lands, beside a third that displaces it for good", () => {
  const nodes = [on("a", { x: "yes" }), on("b", { x: "yes" })];
  const onA = (name, template) => group(name, { nodes: { names: ["a"] }, template });
  const groups = [onA("x", { labels: { x: "no" } }), onA("y", { labels: { y: "yes" } }), onA("z", TAINTED)];
  expect(turns(nodes, groups, [pod("web", "a", anyOf(within("x", "yes"), within("y", "yes")))])).toEqual(["x", "z"]);
});

it("holds an edit that owes its safety to another which is held", () => {
  const nodes = [on("a", { team: "ml" }), on("b", { team: "db" })];
  const groups = [over("a", { labels: { team: "none" } }), over("b", { labels: { team: "ml" } })];
  const [web, db] = [
    pod("web", "a", { nodeSelector: { team: "ml" } }),
    pod("db", "b", { nodeSelector: { team: "db" } }),
  ];
  expect([holds(nodes, groups, [web]), holds(nodes, groups, [web, db])]).toEqual([[], ["a web", "b db"]]);
});

it("strands a DaemonSet that has no Node left, or a critical one that loses any", () => {
  const [nodes, some] = [[on("a"), on("b")], [over("a", TAINTED)]];
  const agent = (spec) => [pod("agent-1", "a", spec, DAEMON)];
  expect(holds(nodes, some, agent())).toEqual([]);
  expect(holds(nodes, [group("g", { template: TAINTED })], agent())).toEqual(["g agent"]);
  expect(holds(nodes, some, agent({ priorityClassName: "system-node-critical" }))).toEqual(["a agent"]);
});

it("tells apart pods that differ only in where their volumes are", () => {
  const nodes = [on("a", { zone: "1" }), on("b", { zone: "1" })];
  const persistentVolumes = Object.entries({ local: within("pool", "a"), zonal: within("zone", "1") }).map(
    ([name, term]) => ({
      metadata: { name },
      spec: { claimRef: { namespace: "shop", name }, nodeAffinity: { required: { nodeSelectorTerms: [term] } } },
    }),
  );
  const pods = ["zonal", "local"].map((claimName) =>
    pod(claimName, "a", { volumes: [{ persistentVolumeClaim: { claimName } }] }),
  );
  expect(holds(nodes, [over("a", TAINTED)], pods, { persistentVolumes })).toEqual(["a local"]);
});

it("lets only the allowed workloads be stranded", () => {
  const groups = [over("a", TAINTED, { rollout: { allowStranding: [{ matchLabels: { app: "batch" } }] } })];
  const pods = [pod("batch", "a", {}, { labels: { app: "batch" } }), pod("web", "a")];
  expect(holds([on("a")], groups, pods)).toEqual(["a web"]);
});

it("takes a pod to fit a Node whose conditional taint still waits for its place", () => {
  const conditionalTemplates = [
    { name: "sick", when: { matchLabels: { sick: "yes" } }, maxNodes: 1, template: { taints: [taint("sick")] } },
  ];
  const first = group("first", { conditionalTemplates });
  const nodes = sweep([on("a"), on("b")], [first]).map((plan) => relabel(plan.node, { sick: "yes" }));
  const [a, b] = sweep(nodes, [first]).map((plan) => plan.node);
  expect([a, b].map(({ spec }) => spec.taints?.length ?? 0)).toEqual([1, 0]);
  expect(holds([a, b], [first, over("b", TAINTED)], [pod("web", "b")])).toEqual(["b web"]);
});
