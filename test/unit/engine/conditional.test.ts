import { describe, expect, it } from "vitest";
import { describeFaults } from "../../../shared/policy/policy.ts";
import { group, JOIN_TAINT, taint, taintsOf } from "../../support/builders.ts";
import { edit, KUBELET_CREATE, newNode, node, plan, policyOf, relabel, stored, sweep } from "../../support/engine.ts";
import { pool, rollOut, sweepAt } from "../../support/rollouts.ts";

const entry = (more) => ({
  name: "sick",
  when: { matchLabels: { sick: "yes" } },
  template: { labels: { v: "c" }, taints: [taint("sick")] },
  ...more,
});
const policy = (more, spec) => [group("g", { conditionalTemplates: [entry(more)], ...spec })];
const sick = (input, value = "yes") => relabel(input, { sick: value });
const values = (nodes) => nodes.map(({ metadata }) => metadata.labels?.v ?? "-").join("");
const at = (minutes, input, groups) => sweepAt(minutes, [input], groups)[0];
const join = (input, groups) =>
  plan(
    edit(input, ({ spec }) => Object.assign(spec, { taints: [JOIN_TAINT] })),
    groups,
  ).node;

it("lies over the template while it holds, later entries over earlier, and gives each value back", () => {
  const worse = entry({ name: "worse", when: { matchLabels: { worse: "yes" } }, template: { labels: { v: "w" } } });
  const groups = [group("g", { template: { labels: { v: "t" } }, conditionalTemplates: [entry(), worse] })];
  const steps = [{}, { sick: "yes" }, { worse: "yes" }, { worse: "no" }, { sick: "no" }];
  const seen = [node({ labels: { v: "0" } })];
  for (const labels of steps) seen.push(at(0, relabel(seen.at(-1), labels), groups));
  expect([values(seen), taintsOf(seen[2]), taintsOf(seen[5]), values([at(0, seen[3], [group("g")])])]).toEqual([
    "0tcwct",
    ["sick:NoSchedule"],
    [],
    "0",
  ]);
});

it("leaves a taint that someone else had put there", () => {
  expect(taintsOf(at(0, sick(at(0, sick(node({ taints: ["sick"] })), policy()), "no"), policy()))).toEqual([
    "sick:NoSchedule",
  ]);
});

it.each([
  [1, "h"],
  [-1, "c"],
])("settles with a group of priority %i by rank, and stays so", (priority, expected) => {
  const groups = [...policy(), group("h", { priority, template: { labels: { v: "h" } } })];
  const first = at(0, sick(node({ labels: { v: "h" } })), groups);
  expect([values([first]), plan(first, groups).patch]).toEqual([expected, []]);
});

it("stays until `when` has been false for holdFor, counted anew after a relapse", () => {
  const groups = policy({ holdFor: "2m" });
  const well = at(10, sick(at(0, sick(node()), groups), "no"), groups);
  const again = at(11.5, sick(at(11, sick(well), groups), "no"), groups);
  expect(
    values([well, at(11.9, well, groups), at(12, well, groups), at(13, again, groups), at(13.5, again, groups)]),
  ).toBe("cc-c-");
});

it("changes nothing while its `when` is unknown", () => {
  const groups = policy({ when: { not: { daemonSets: ["kube-system/cni"] } } });
  const known = (input, ...ready) =>
    plan(input, groups, { facts: { readyPods: new Map([["kube-system/cni", new Set(ready)]]) } }).node;
  const on = known(node());
  expect(values([plan(node(), groups).node, on, plan(on, groups).node, known(on, "n1")])).toBe("-cc-");
});

it("does not feed on what Drover wrote", () => {
  const groups = policy({ when: { not: { matchLabels: { v: "c" } } } });
  expect(plan(at(0, node(), groups), groups).patch).toEqual([]);
});

it("is on no more than maxNodes, and a Node that recovers makes room", () => {
  const groups = policy({ maxNodes: "40%" });
  const nodes = sweepAt(
    0,
    pool(5).map((item) => sick(item)),
    groups,
  );
  expect([values(nodes), values(sweepAt(1, nodes.with(0, sick(nodes[0], "no")), groups))]).toEqual(["cc---", "-cc--"]);
  expect(sweep(nodes, groups)[4].waiting).toMatchObject([{ reason: "conditional template sick of group g" }]);
});

it("sends a NoExecute taint through the Eviction API, at a join too, and needs maxNodes for one", () => {
  const template = { taints: [taint("sick:NoExecute")] };
  const groups = policy({ template, maxNodes: 1 });
  const [staged] = sweep([sick(node({ taints: [JOIN_TAINT] }))], groups);
  const landed = at(1, staged.node, groups);
  expect([staged.node, landed, at(2, landed, groups), at(2, sick(landed, "no"), groups)].map(taintsOf)).toEqual([
    ["sick:NoSchedule"],
    ["sick:NoExecute"],
    ["sick:NoExecute"],
    [],
  ]);
  expect(describeFaults(policyOf(...policy({ template })))).toEqual([
    expect.stringContaining("conditionalTemplates[0].maxNodes: is required"),
  ]);
});

it("comes with a kubelet's create, and is still Drover's to lift after the seal", () => {
  const created = stored(plan(sick(newNode()), policy(), { actor: KUBELET_CREATE }).node);
  expect([taintsOf(created), taintsOf(at(1, sick(at(0, created, policy()), "no"), policy()))]).toEqual([
    ["sick:NoSchedule"],
    [],
  ]);
});

it("does not take a startup taint of the same key with it", () => {
  const groups = policy({}, { startupTaints: [taint("sick")] });
  expect(
    taintsOf(at(0, sick(stored(plan(sick(newNode()), groups, { actor: KUBELET_CREATE }).node), "no"), groups)),
  ).toEqual(["sick:NoSchedule"]);
});

it.each([
  [[group("g", { typo: 1 })], "c"],
  [[], "c"],
  [[group("g")], "-"],
])("under the policy %j, is left as %s", (groups, expected) => {
  expect(values([at(1, sick(at(0, sick(node()), policy()), "no"), groups)])).toBe(expected);
});

describe("in a paced group", () => {
  const paced = (v, more, maxNodes = 0) => policy(more, { rollout: { maxNodes }, template: { labels: { v } } });
  const member = join(node(), paced("1"));

  it("switches at once on a Node that waits for another edit, and gives back the value that the Node had", () => {
    const on = at(0, sick(member), paced("2"));
    expect(values([on, at(1, sick(on, "no"), paced("2"))])).toBe("c1");
  });

  it("switches in a pause unless that adds a taint, and is not edited in one", () => {
    const paused = (input, groups) => sweepAt(0, [input], groups, { pause: {} })[0];
    const labelling = (v) => policy({ template: { labels: { v } } });
    const on = paused(sick(at(0, node(), labelling("c"))), labelling("c"));
    expect(values([on, paused(on, labelling("d")), paused(sick(node()), labelling("c"))])).toBe("cc-");

    const member = at(0, node(), policy());
    const tainted = at(0, sick(member), policy());
    expect([paused(sick(member), policy()), tainted, paused(sick(tainted, "no"), policy())].map(taintsOf)).toEqual([
      [],
      ["sick:NoSchedule"],
      [],
    ]);
  });

  it("waits for a turn when it is new, edited or removed", () => {
    const on = pool(3).map((item) => join(sick(item), paced("1")));
    const without = [group("g", { rollout: {}, template: { labels: { v: "1" } } })];
    const steps = [
      sweepAt(0, on, paced("1", { template: { labels: { v: "d" } } }, 1)),
      sweepAt(0, on, without),
      sweepAt(
        0,
        pool(3).map((item) => join(sick(item), without)),
        paced("1", {}, 1),
      ),
    ];
    expect(steps.map(values)).toEqual(["dcc", "1cc", "c11"]);
  });

  it("is not taken for unedited by a webhook that cannot judge it", () => {
    const groups = paced("1", { when: { not: { daemonSets: ["kube-system/cni"] } } });
    const admitted = plan(relabel(member, { x: "y" }), groups, { facts: { previous: member } }).node;
    expect(
      values([plan(admitted, groups, { facts: { readyPods: new Map([["kube-system/cni", new Set()]]) } }).node]),
    ).toBe("1");
  });
});

it.each([
  [{ conditions: [{ type: "Ready" }] }, 1],
  [{ anyOf: [{ names: ["a"] }, { not: { matchLabels: { a: "b" } } }] }, 1],
  [{ names: ["pci-*"], olderThan: "1h" }, 0],
])("lets no kubelet earn a restricted label by %j", (when, faults) => {
  expect(
    describeFaults(policyOf(...policy({ when, template: { labels: { "node-restriction.kubernetes.io/x": "y" } } }))),
  ).toHaveLength(faults);
});

it("gives a kubelet nothing for claiming that it is on", () => {
  const key = "node-restriction.kubernetes.io/pci";
  const groups = policy({ when: { names: ["pci-*"] }, holdFor: "1h", template: { labels: { [key]: "true" } } });
  const { annotations } = plan(newNode({ name: "pci-1" }), groups, { actor: KUBELET_CREATE }).node.metadata;
  expect(
    [node({ name: "pci-1", annotations }), node({ annotations })].map(
      (item) => at(0, item, groups).metadata.labels?.[key],
    ),
  ).toEqual(["true", undefined]);
});

describe("an edit of one that is on", () => {
  const evicting = (value) => ({ template: { taints: [taint(`sick=${value}:NoExecute`)] }, maxNodes: 1 });
  const fleet = (groups) =>
    rollOut(
      pool(3).map((item) => sick(item)),
      groups,
    );
  const taints = (nodes) => nodes.map((item) => taintsOf(item).join());

  it("brings a NoExecute taint to no more than maxNodes, and a new name to no others", () => {
    const escalated = rollOut(fleet(policy()).reverse(), policy(evicting("a")));
    expect(taints(escalated)).toEqual(["sick:NoSchedule", "sick:NoSchedule", "sick=a:NoExecute"]);
    expect(taints(rollOut(escalated, policy({ ...evicting("a"), name: "renamed" })))).toEqual([
      "",
      "",
      "sick=a:NoExecute",
    ]);
  });

  it("is paced when it shows only after holdFor", () => {
    const paced = (when) => policy({ holdFor: "2m", ...when }, { rollout: {} });
    const typo = paced({ when: { matchLabels: { sick: "yse" } } });
    expect(values(sweepAt(9003, sweepAt(9000, fleet(paced()), typo), typo))).toBe("-cc");
  });

  it.each([
    [{ template: { labels: { v: "h" } } }, [9, 5]],
    [{ template: { labels: { v: "h" } } }, [0, -1]],
    [{ conditionalTemplates: [entry({ template: { labels: { v: "h" } } })] }, [0, -1]],
  ])("is paced when it is of a priority, beside %j", (spec, priorities) => {
    const ranked = (g, h) => [
      ...policy({}, { rollout: {}, priority: g }),
      group("h", { ...spec, rollout: {}, priority: h }),
    ];
    const first = sweepAt(9000, fleet(ranked(0, 5)), ranked(...priorities));
    expect(
      [first, sweepAt(9001, first, ranked(...priorities)), rollOut(first, ranked(...priorities), { from: 9060 })].map(
        values,
      ),
    ).toEqual(["chh", "chh", "ccc"]);
  });

  it("keeps, while it waits, a key that a later entry gives up", () => {
    const worse = entry({ name: "worse", when: { matchLabels: { worse: "yes" } }, template: { labels: { v: "w" } } });
    const both = (x) => [
      group("g", {
        rollout: { maxNodes: 0 },
        conditionalTemplates: [entry({ template: { labels: { v: "c", x } } }), worse],
      }),
    ];
    const on = join(relabel(sick(node()), { worse: "yes" }), both("1"));
    expect(at(0, relabel(on, { worse: "no" }), both("2")).metadata.labels).toMatchObject({ v: "c", x: "1" });
  });
});

it("steps down from one NoExecute value to another once the hold is over", () => {
  const level = (name, more) =>
    entry({ name, maxNodes: 1, template: { taints: [taint(`k=${name}:NoExecute`)] }, ...more });
  const groups = [
    group("g", { conditionalTemplates: [level("warn", { when: {} }), level("crit", { holdFor: "2m" })] }),
  ];
  expect(taintsOf(rollOut([sick(at(0, sick(node()), groups), "no")], groups)[0])).toEqual(["k=warn:NoExecute"]);
});
