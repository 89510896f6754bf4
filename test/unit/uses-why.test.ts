/** `drover uses` and `drover why`, from a snapshot. */

import { describe, expect, it } from "vitest";
import { drover } from "../../sandbox/install.ts";
import { cordonWhenBad, group, taint } from "../support/builders.ts";
import { node } from "../support/engine.ts";
import { sweepAt } from "../support/rollouts.ts";
import { scratch } from "../support/scratch.ts";

const { write } = scratch();
const ofPool = (pool, spec) => group(pool, { nodes: { matchLabels: { pool } }, ...spec });
const GROUPS = [
  ofPool("web", { template: { labels: { tier: "front" } }, rollout: { topologyKey: "zone" } }),
  ofPool("db", { template: { labels: { dedicated: "db" }, taints: [taint("dedicated=db"), taint("slow")] } }),
];
const POOLS = { web1: "web", web2: "web", db1: "db", misc1: "misc" };
const fleetUnder = (groups, labels) =>
  sweepAt(
    0,
    Object.entries(POOLS).map(([name, pool]) => node({ name, labels: { pool, zone: name, ...labels } })),
    groups,
  ).map((item) => ({ apiVersion: "v1", kind: "Node", ...item }));
const FLEET = fleetUnder(GROUPS.map(({ spec: { rollout: _, ...spec }, metadata }) => group(metadata.name, spec)));
const FRONT = { nodeSelector: { tier: "front" } };
const object = (apiVersion, kind, name, spec, more) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: "shop" },
  spec,
  ...more,
});
const deployment = (name, spec) => object("apps/v1", "Deployment", name, { replicas: 0, template: { spec } });
const pod = (name, spec, status = { phase: "Running" }) => object("v1", "Pod", name, spec, { status });
const REFUSED = { type: "PodScheduled", status: "False", reason: "Unschedulable", message: "0/4 nodes are available" };
const waiting = (spec, name = "p") => pod(name, spec, { phase: "Pending", conditions: [REFUSED] });
const requiring = (...terms) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: terms.map((one) => ({ matchExpressions: [one] })),
      },
    },
  },
});

function ask(args, items, { groups = GROUPS, nodes = FLEET, env } = {}) {
  const files = ["--nodes", write("fleet.json", { apiVersion: "v1", kind: "List", items: [...nodes, ...items] })];
  return drover([...args, ...files, ...(groups ? ["-f", write("policy.json", groups)] : [])], { env });
}
const textOf = async (...args) => (await ask(...args)).stdout;
const answerOf = async (...args) => (await textOf(...args)).split("\n")[0];
const dataOf = async (args, ...more) => JSON.parse(await textOf([...args, "-o", "json"], ...more));

describe("drover uses", () => {
  const HAS_TIER = { key: "tier", operator: "Exists" };
  const READERS = [
    deployment("sale", FRONT),
    object("batch/v1", "CronJob", "report", { jobTemplate: { spec: { template: { spec: FRONT } } } }),
    {
      apiVersion: "crd.projectcalico.org/v1",
      kind: "BGPPeer",
      metadata: { name: "rr" },
      spec: { peerSelector: "has(tier)" },
    },
    deployment("lost", { nodeSelector: { tier: "back" } }),
    pod("bare", { nodeName: "web1", ...FRONT }),
    deployment("either", requiring(HAS_TIER, { key: "pool", operator: "In", values: ["misc"] })),
    deployment("shy", requiring({ key: "tier", operator: "DoesNotExist" })),
    deployment("spread", { topologySpreadConstraints: [{ topologyKey: "tier", whenUnsatisfiable: "ScheduleAnyway" }] }),
    deployment("other", { nodeSelector: { pool: "web" } }),
    pod("done", { nodeName: "web1", ...FRONT }, { phase: "Succeeded" }),
  ];

  it.each([
    ["with -f", [], GROUPS],
    ["with the groups in the snapshot", GROUPS, null],
    ["with no group at all", [], null],
  ])("lists the dependents by what would happen to each, %s", async (_, more, groups) => {
    const { dependents, setBy } = await dataOf(["uses", "tier"], [...READERS, ...more], { groups });
    expect(setBy).toEqual([{ as: "label", group: "web", nodes: 2, values: ["front"] }]);
    expect(dependents.map(({ kind, namespace, name, effect }) => `${effect} ${kind} ${namespace}/${name}`)).toEqual([
      "stranded BGPPeer /rr",
      "stranded CronJob shop/report",
      "stranded Deployment shop/sale",
      "waiting Deployment shop/lost",
      "running Pod shop/bare",
      "narrowed Deployment shop/either",
      "widened Deployment shop/shy",
      "unaffected Deployment shop/spread",
    ]);
  });

  it("fits 80 columns", async () => {
    const text = await textOf(["uses", "tier"], READERS, { env: { COLUMNS: "80" } });
    expect(text).toContain(
      "Would have no Node without the label:\n  BGPPeer rr: its peerSelector requires tier Exists\n",
    );
    expect(text.split("\n").filter(({ length }) => length > 80)).toEqual([]);
  });

  const DB = deployment("db", {
    nodeSelector: { dedicated: "db" },
    tolerations: [{ key: "dedicated", value: "db" }, { key: "slow" }],
  });
  it.each([
    ["tier", "tier is on 2 of 4 Nodes. Do not drop it: it is needed by 4 dependents."],
    ["tier=back", "No Node has tier=back, though it is needed by 1 dependent."],
    ["nothing", "No Node has nothing, no group sets it, and nothing reads or tolerates it."],
    [
      "slow:NoSchedule",
      "slow is on 1 of 4 Nodes, as a taint. It is tolerated by 1 dependent, and keeps all others off.",
    ],
    ["pool=db", "pool=db is on 1 of 4 Nodes. It is read by 1 group, so dropping it may change other keys too."],
    ["zone", "zone is on 4 of 4 Nodes. It is read by 1 group, so dropping it may change other keys too."],
  ])("answers for %s in its first line", async (key, answer) => {
    expect(
      await answerOf(["uses", key], [...READERS.filter((one) => key === "tier" || one.kind === "Deployment"), DB]),
    ).toBe(answer);
  });

  it("says of a dependent that it both selects the label and tolerates the taint", async () => {
    expect(await textOf(["uses", "dedicated"], [DB])).toContain(
      "Deployment shop/db: it selects the label dedicated=db; it also tolerates the taint",
    );
  });

  it.each([
    ["a snapshot of Nodes alone", []],
    ["a selector that it cannot read", [object("metallb.io/v1", "BGPPeer", "odd", { nodeSelectors: ["tier"] })]],
  ])("does not call a label unused after %s", async (_, items) => {
    expect(await answerOf(["uses", "tier"], items)).toBe(
      "tier is on 2 of 4 Nodes. Drover cannot tell whether anything needs it.",
    );
  });

  it.each([
    ["only prefers it", { topologySpreadConstraints: [{ topologyKey: "tier", whenUnsatisfiable: "ScheduleAnyway" }] }],
    ["accepts another label too", requiring(HAS_TIER, { key: "pool", operator: "In", values: ["web"] })],
  ])("lists the old pods that select the label, where the template %s", async (_, spec) => {
    const old = pod("sale-1-a", { nodeName: "web1", ...FRONT });
    old.metadata.labels = { "pod-template-hash": "1" };
    old.metadata.ownerReferences = [{ apiVersion: "apps/v1", kind: "ReplicaSet", name: "sale-1", controller: true }];
    const { dependents } = await dataOf(["uses", "tier"], [deployment("sale", spec), old]);
    expect(dependents).toMatchObject([{ name: "sale", effect: "running" }]);
  });

  it("does not say that a kubelet would end a pod for its spread", async () => {
    const topologySpreadConstraints = [{ topologyKey: "tier", whenUnsatisfiable: "DoNotSchedule" }];
    const { dependents } = await dataOf(
      ["uses", "tier"],
      [pod("bare", { nodeName: "web1", topologySpreadConstraints })],
    );
    expect(dependents).toMatchObject([{ name: "bare", effect: "unaffected" }]);
  });

  it("does not say that a taint which no Node has yet keeps pods off", async () => {
    expect(await answerOf(["uses", "slow"], [DB], { nodes: fleetUnder([]) })).toBe(
      "No Node has slow, though a group sets it as a taint. It is tolerated by 1 dependent.",
    );
  });

  it("refuses what is no key", async () => {
    expect((await ask(["uses", "a b"], [])).stderr).toContain("Write a label's or a taint's key");
  });
});

describe("drover why", () => {
  const UNSEEN = "Nothing shows that Drover had a part.";
  const ON_DB = { nodeSelector: { pool: "db" } };

  it.each([
    [pod("p", { nodeName: "web1" }), "shop/p has a Node: it is Running on web1."],
    [pod("p", { nodeName: "web1" }, { phase: "Succeeded" }), "shop/p needs no Node: its phase is Succeeded."],
    [
      pod("p", { ...FRONT, schedulingGates: [{ name: "kueue" }] }, { phase: "Pending" }),
      `shop/p waits for the scheduling gate kueue, and would then fit 2 Nodes (web1, web2). ${UNSEEN}`,
    ],
    [
      pod("p", FRONT, { phase: "Pending" }),
      `shop/p fits 2 Nodes (web1, web2), and no scheduler has tried it yet. ${UNSEEN}`,
    ],
    [
      waiting(FRONT),
      `shop/p fits 2 Nodes (web1, web2), and waits for room there, for other pods or for a volume. ${UNSEEN}`,
    ],
    [waiting({ nodeSelector: { pool: "none" } }), `shop/p fits no Node. ${UNSEEN}`],
    [waiting(ON_DB), "shop/p fits no Node. But for Drover, it would fit 1 Node."],
  ])("answers in its first line, case %#", async (item, answer) => {
    expect(await answerOf(["why", "shop/p"], [item])).toBe(answer);
  });

  it("says that a pod is absent", async () => {
    expect(await ask(["why", "shop/q"], [waiting({})])).toMatchObject({
      code: 1,
      stderr: "error: --nodes holds no pod shop/q\n",
    });
  });

  it.each([[GROUPS], [null]])("names the group whose taints keep a pod off, with and without -f", async (groups) => {
    const text = await textOf(["why", "shop/p"], [waiting(ON_DB)], { groups, env: { COLUMNS: "80" } });
    expect((await dataOf(["why", "shop/p"], [waiting(ON_DB)], { groups })).causes).toMatchObject([
      { group: "db", what: "the taint dedicated=db:NoSchedule", nodes: ["db1"] },
      { group: "db", what: "the taint slow:NoSchedule", nodes: ["db1"] },
    ]);
    expect(text.split("\n").filter(({ length }) => length > 80)).toEqual([]);
  });

  it("names a cordon's rule", async () => {
    const groups = [ofPool("db", cordonWhenBad())];
    const nodes = fleetUnder(groups, { bad: "true" });
    expect(await textOf(["why", "shop/p"], [waiting(ON_DB)], { groups, nodes })).toContain(
      "group db: the cordon of its rule bad keeps it off 1 Node (db1).",
    );
  });
});

it.each([[["uses", "tier"]], [["why", "shop/p"]]])("%j prints control characters as text", async (args) => {
  const odd = "x\u001b[2J\nerror: forged";
  const item = waiting({ nodeSelector: { tier: odd }, schedulingGates: [{ name: odd }] });
  item.metadata.ownerReferences = [{ apiVersion: "example.com/v1", kind: odd, name: odd, controller: true }];
  for (const env of [{}, { COLUMNS: "200" }]) {
    const text = await textOf(args, [item], { env });
    expect([text.includes("forged"), text.includes("\u001b"), /^error/m.test(text)]).toEqual([true, false, false]);
  }
});
