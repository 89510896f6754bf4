import { describe, expect, it } from "vitest";
import { overrulesBudgets } from "../../../shared/engine/disrupt/evacuation/timing.ts";
import { planFleet } from "../../../shared/engine/fleet/fleet.ts";
import { cordonWhenBad, group, JOIN_TAINT, recordOf, STATE, taint, taintsOf } from "../../support/builders.ts";
import {
  ADMIN_CREATE,
  edit,
  later,
  NOW,
  newNode,
  node,
  plan,
  policyOf,
  relabel,
  stored,
  sweep,
} from "../../support/engine.ts";
import { inFlight, pool, rollOut, sweepAt } from "../../support/rollouts.ts";

const paced = (v, rollout, more) => [
  group("g", { rollout: { maxNodes: 2, ...rollout }, template: { labels: { v } }, ...more }),
];
const values = (nodes, key = "v") => nodes.map(({ metadata }) => metadata.labels?.[key] ?? "-").join("");
const joined = (nodes, groups) =>
  nodes.map(
    (item) =>
      plan(
        stored(
          plan(newNode({ name: item.metadata.name, labels: item.metadata.labels }), groups, { actor: ADMIN_CREATE })
            .node,
        ),
        groups,
      ).node,
  );
const setReady = (input, ready) => edit(input, (copy) => Object.assign(copy, { status: node({ ready }).status }));
const at = (nodes, index, change) => nodes.with(index, change(nodes[index]));
const withRecord = (input, change) =>
  edit(input, ({ metadata }) => Object.assign(metadata.annotations, { [STATE]: change(metadata.annotations[STATE]) }));
const FLEET = joined(pool(5), paced("1"));
const FIRST_STEP = sweepAt(0, FLEET, paced("2"));

describe("an edit", () => {
  it("reaches maxNodes at a time, each for its soak", () => {
    const second = sweepAt(5, FIRST_STEP, paced("2"));
    expect([FLEET, FIRST_STEP, sweepAt(4.9, FIRST_STEP, paced("2")), second].map((nodes) => values(nodes))).toEqual([
      "11111",
      "22111",
      "22111",
      "22221",
    ]);
    expect([inFlight(FLEET), inFlight(second)]).toEqual([[], ["n2", "n3"]]);
  });

  it.each([
    [undefined, "21111"],
    [0, "11111"],
    ["0%", "11111"],
    ["50%", "22211"],
  ])("keeps to maxNodes %s", (maxNodes, expected) => {
    expect(values(sweepAt(0, FLEET, paced("2", { maxNodes })))).toBe(expected);
  });

  it("says what waits and why, and changes nothing there", () => {
    expect(sweep(FLEET, paced("2"))[2]).toMatchObject({
      patch: [],
      waiting: [
        {
          group: "g",
          why: "the budget of group g is 2, with 2 other Nodes in flight: n0, n1",
          changes: [{ key: "v", from: "1", to: "2" }],
        },
      ],
    });
  });

  it("stops by itself if it harms Nodes, and its revert reaches those first", () => {
    const harmed = FIRST_STEP.map((item, index) => setReady(item, index > 1));
    expect(values(sweepAt(600, harmed, paced("2")))).toBe("22111");
    const reverted = sweepAt(600, harmed, paced("1"));
    expect([values(reverted), inFlight(reverted)]).toEqual(["11111", ["n0", "n1"]]);
    // They are still not Ready, which says nothing about the revision that they had before.
    expect(inFlight(sweepAt(900, reverted, paced("1")))).toEqual([]);
  });

  it("is not held up by a Node that was unhealthy before its turn", () => {
    const nodes = sweepAt(
      0,
      at(FLEET, 0, (item) => setReady(item, false)),
      paced("2", { maxNodes: 1 }),
    );
    expect(values(sweepAt(5, nodes, paced("2", { maxNodes: 1 })))).toBe("22111");
  });

  it("needs no turn on a Node that it does not change", () => {
    const nodes = sweepAt(
      0,
      pool(4, (index) => ({ labels: { v: index < 3 ? "2" : "0" } })),
      paced("2", { maxNodes: 1 }),
    );
    expect([values(nodes), inFlight(nodes)]).toEqual(["2222", ["n3"]]);
  });

  it("finishes one zone before it begins the next", () => {
    const groups = (v) => paced(v, { topologyKey: "zone" });
    const steps = [];
    rollOut(
      joined(
        pool(5, (index) => ({ labels: { zone: "babaa"[index] } })),
        groups("1"),
      ),
      groups("2"),
      { onStep: (nodes) => steps.push(inFlight(nodes).join()) },
    );
    expect(steps.slice(0, 4)).toEqual(["n1,n3", "n4", "n0,n2", ""]);
  });

  it("paces Nodes that a selector leaves out, and counts them in a percentage", () => {
    expect(values(sweepAt(0, FLEET, paced("1", { maxNodes: "40%" }, { nodes: { names: ["n0"] } })))).toBe("1--11");
  });

  it("paces a key that an unpaced group takes from a paced one, and not the rest of that group", () => {
    const nodes = sweepAt(0, FLEET, [
      ...paced("1"),
      group("h", { priority: 1, template: { labels: { v: "h", w: "h" } } }),
    ]);
    expect([values(nodes), values(nodes, "w")]).toEqual(["hh111", "hhhhh"]);
  });

  it("takes no turn from one group while another that shares the key has none", () => {
    const groups = [
      ...paced("1", { maxNodes: 0 }),
      group("h", { priority: 1, rollout: {}, template: { labels: { v: "h" } } }),
    ];
    expect(inFlight(sweepAt(0, FLEET, groups), "h")).toEqual([]);
  });

  it("paces new cleanup, also when its time comes later, and not the cleanup that follows", () => {
    const groups = paced("1", {}, { removeTaints: [{ key: "old", when: { matchLabels: { go: "yes" } } }] });
    const dirty = (nodes) =>
      nodes.map((item) => edit(item, ({ spec }) => Object.assign(spec, { taints: [taint("old")] })));
    const left = (nodes) => nodes.flatMap(taintsOf).length;
    const due = sweepAt(0, dirty(FLEET), groups).map((item) => relabel(item, { go: "yes" }));
    expect([left(sweepAt(1, due, groups)), left(sweepAt(9000, dirty(rollOut(due, groups)), groups))]).toEqual([3, 0]);
  });

  it.each([{ typo: 1 }, { mode: "Observe" }])("freezes where it stands under %j, and then goes on", (flaw) => {
    expect(sweepAt(60, FIRST_STEP, paced("3", {}, flaw))).toEqual(FIRST_STEP);
    expect(values(sweepAt(1, FIRST_STEP, paced("2")))).toBe("22111");
  });

  it("lands everywhere once the group is no longer paced, if it displaces no pod, and lets the turns run out", () => {
    const unpaced = paced("2", {}, { rollout: undefined });
    const nodes = sweepAt(0, FIRST_STEP, unpaced);
    expect([values(nodes), values(nodes.filter((item) => recordOf(item).version === 1))]).toEqual(["22222", "222"]);
    expect([inFlight(nodes), inFlight(sweepAt(10, nodes, unpaced))]).toEqual([["n0", "n1"], []]);
  });
});

describe("what is never paced", () => {
  const held = paced("2", { maxNodes: 0 });

  it("a join", () => {
    expect(values([...joined(pool(1), held), plan(node({ taints: [JOIN_TAINT] }), held).node])).toBe("22");
  });

  it.each(["junk", undefined])("drift to %s on a waiting Node, which gets its recorded value back", (v) => {
    const drifted = relabel(FLEET[0], { v });
    expect(values([plan(drifted, held).node, plan(drifted, held, { facts: { previous: FLEET[0] } }).node])).toBe("11");
  });

  it("what a Node gains when the webhook sees it change groups, unlike what it loses, or what a sweep finds", () => {
    const groups = paced("2", { maxNodes: 0 }, { nodes: { matchLabels: { pool: "a" } } });
    const labelled = relabel(node(), { pool: "a" });
    const inside = plan(labelled, groups, { facts: { previous: node() } }).node;
    const outside = plan(relabel(inside, { pool: "b" }), groups, { facts: { previous: inside } }).node;
    expect(values([inside, outside, ...sweepAt(0, [labelled], groups)])).toBe("22-");
  });

  it("but the webhook lands no edit, even in flight, and no old export undoes one", () => {
    const [previous] = FIRST_STEP;
    const admitted = [
      plan(relabel(previous, { x: "y" }), paced("3"), { facts: { previous } }).node,
      plan(FLEET[0], paced("2"), { facts: { previous } }).node,
    ];
    expect([values(admitted), inFlight(admitted)]).toEqual(["22", ["n0", "n0"]]);
  });
});

describe("a record that cannot be believed", () => {
  it.each([
    () => "{",
    (text) => text.replace('"since":"', '"since":"x'),
    (text) => text.replace('"groups":{', '"groups":7,"x":{'),
  ])("still counts as in flight (%#)", (damage) => {
    const nodes = at(FIRST_STEP, 0, (item) => withRecord(setReady(item, false), damage));
    expect([
      values(sweep([nodes[2]], paced("2"), { others: nodes }).map((result) => result.node)),
      values(sweepAt(60, sweepAt(1, nodes, paced("2")), paced("2"))),
    ]).toEqual(["1", "22211"]);
  });

  it("gets no edit for being damaged", () => {
    expect(
      values(
        sweepAt(
          1,
          at(FIRST_STEP, 4, (item) => withRecord(item, () => "{")),
          paced("2"),
        ),
      ),
    ).toBe("22111");
  });

  it("gives a kubelet neither a turn nor a place", () => {
    const forged = { version: 2, groups: { g: { turn: { since: "2099-01-01T00:00:00Z" }, withdraw: true } } };
    const nodes = sweepAt(
      0,
      [...FLEET, node({ name: "z", annotations: { [STATE]: JSON.stringify(forged) } })],
      paced("2"),
    );
    expect([values(nodes), inFlight(nodes)]).toEqual(["22111-", ["n0", "n1"]]);
  });

  it("lets no kubelet prolong its soak by leaving and entering", () => {
    const groups = paced("1", { maxNodes: 1 }, { nodes: { matchLabels: { pool: "a" } } });
    let nodes = pool(1);
    for (const minute of [0, 2, 4])
      nodes = sweepAt(minute, [relabel(nodes[0], { pool: minute === 2 ? "b" : "a" })], groups);
    expect([inFlight(nodes), inFlight(sweepAt(5, nodes, groups))]).toEqual([["n0"], []]);
  });
});

describe("a paced NoExecute taint", () => {
  const groups = paced(
    "1",
    { maxNodes: 1 },
    { template: { taints: [taint("x=1:NoExecute")] }, cordon: { drain: { onTimeout: "Delete" } } },
  );
  const [staged, waiting] = sweep(pool(2), groups);

  it("lands as NoSchedule, and holds the Node in flight until its pods are gone", () => {
    expect([taintsOf(staged.node), taintsOf(waiting.node), staged.eviction.options.onTimeout]).toEqual([
      ["x=1:NoSchedule"],
      [],
      "Wait",
    ]);
    expect(sweep([staged.node, waiting.node], groups, { now: later(600) }).map(({ patch }) => patch)).toEqual([[], []]);
    const swapped = sweepAt(600, [staged.node, waiting.node], groups);
    expect([swapped.map(taintsOf), inFlight(sweepAt(604, swapped, groups))]).toEqual([[["x=1:NoExecute"], []], ["n0"]]);
  });

  it("is not landed by the end of an eviction for another value", () => {
    const intent = {
      type: "progress",
      taints: [taint("x=0:NoExecute")],
      progress: { ...staged.eviction.progress, state: "Drained" },
    };
    expect(plan(staged.node, groups, { intent }).patch).toEqual([]);
  });

  it("stays as it is through the webhook and under an invalid group, and goes with a revert", () => {
    expect(plan(staged.node, groups, { facts: { previous: staged.node } }).patch).toEqual([]);
    expect(plan(staged.node, [group("g", { typo: 1 })])).toMatchObject({
      eviction: undefined,
      node: { spec: staged.node.spec },
    });
    expect(taintsOf(plan(staged.node, paced("1")).node)).toEqual([]);
  });

  it("leaves someone else's NoSchedule taint of that key", () => {
    expect(rollOut([node({ taints: ["x=theirs"] })], groups).map(taintsOf)).toEqual([
      ["x=theirs:NoSchedule", "x=1:NoExecute"],
    ]);
  });
});

describe("deletionPolicy: Withdraw", () => {
  const withdrawn = { deletionPolicy: "Withdraw", ...cordonWhenBad({}, { maxUnavailable: 5 }) };
  const fleet = (groups) =>
    rollOut(
      pool(5, () => ({ labels: { bad: "true" } })),
      groups,
    );
  const cordons = (nodes) => nodes.filter(({ spec }) => spec.unschedulable).length;

  it("takes keys and cordons back at the pace that the group had, and leaves no trace", () => {
    const nodes = sweepAt(9000, fleet(paced("1", {}, withdrawn)), []);
    expect([values(nodes), cordons(nodes)]).toEqual(["--111", 3]);
    expect(rollOut(nodes, [], { from: 9060 })).toEqual(pool(5, () => ({ labels: { bad: "true" } })));
  });

  it("takes them back at once without a rollout, and not at all by default", () => {
    const after = (spec) => values(sweepAt(9000, fleet(paced("1", {}, spec)), []));
    expect([after({ ...withdrawn, rollout: undefined }), after({})]).toEqual(["-----", "11111"]);
  });

  it("takes nothing from a group that is invalid, or renamed", () => {
    const nodes = fleet(paced("1", {}, withdrawn));
    expect(sweepAt(9000, nodes, [group("g", { typo: 1 })])).toEqual(nodes);
    const renamed = sweepAt(9000, nodes, [group("h", paced("1", {}, withdrawn)[0].spec)]);
    expect([
      values(renamed),
      cordons(renamed),
      Object.keys(recordOf(renamed[0]).groups),
      inFlight(renamed, "h"),
    ]).toEqual(["11111", 5, ["h"], []]);
  });

  it("leaves orphans where the remembered pace is damaged", () => {
    const nodes = fleet(paced("1", {}, withdrawn)).map((item) =>
      withRecord(item, (text) => text.replace('"maxNodes":2', '"maxNodes":9')),
    );
    expect(values(sweepAt(9000, nodes, []))).toBe("11111");
  });
});

describe("a pause", () => {
  const pause = { since: NOW.toISOString(), user: "alice", until: later(60).toISOString() };
  const unpaced = (v, more) => [group("g", { template: { labels: { v } }, ...more })];
  const paused = (input, groups, more) =>
    planFleet({ nodes: [input], policy: { ...policyOf(...groups), pause }, now: later(1), ...more })[0];

  it("holds every edit, paced or not, until it runs out", () => {
    const plain = sweepAt(0, pool(2), unpaced("1"));
    const steps = [
      sweepAt(1, FIRST_STEP, paced("3"), { pause }),
      sweepAt(1, plain, unpaced("2"), { pause }),
      sweepAt(60, plain, unpaced("2"), { pause }),
    ];
    expect(steps.map((nodes) => values(nodes))).toEqual(["22111", "11", "22"]);
    expect(paused(node({ taints: ["old"] }), [group("g", { removeTaints: [{ key: "old" }] })])).toMatchObject({
      patch: [],
      waiting: [{ why: expect.stringContaining("paused by alice") }],
    });
  });

  it("lets Nodes join, with or without the webhook, and repairs drift", () => {
    const fresh = node({ metadata: { creationTimestamp: later(0.5).toISOString() } });
    const drifted = relabel(plan(node(), unpaced("1")).node, { v: "junk" });
    expect(
      values([node({ taints: [JOIN_TAINT] }), fresh, drifted].map((item) => paused(item, unpaced("2")).node)),
    ).toBe("221");
  });

  it("starts no cordon and stops a drain, but ends cordons and drains an interrupted Node", () => {
    const groups = [group("g", cordonWhenBad({ drain: true }))];
    const bad = node({ labels: { bad: "true" } });
    const [{ node: draining }] = sweep([bad], groups);
    const intent = { type: "cloud", event: "interruption", note: "", until: later(60).toISOString() };
    const outcomes = [
      paused(bad, groups),
      paused(draining, groups),
      paused(relabel(draining, { bad: "no" }), groups),
      paused(bad, groups, { intent }),
    ];
    expect(outcomes.map((result) => [!!result.node.spec.unschedulable, !!result.drain])).toEqual([
      [false, false],
      [true, false],
      [false, false],
      [true, true],
    ]);
  });

  it("does not count towards the time-out that deletes pods", () => {
    const groups = [group("g", cordonWhenBad({ drain: true }, { drain: { onTimeout: "Delete" } }))];
    const [{ node: draining }] = sweep([node({ labels: { bad: "true" } })], groups);
    const deletes = (input) => overrulesBudgets(plan(input, groups, { now: later(60) }).drain, later(60));
    expect([deletes(draining), deletes(paused(draining, groups).node)]).toEqual([true, false]);
  });
});

describe("where groups meet on one key", () => {
  const evicting = (name, value, more) =>
    group(name, { template: { taints: [taint(`x=${value}:NoExecute`)] }, ...more });
  const held = (minutes, nodes, groups, more) =>
    sweep(nodes, groups, { now: later(minutes), policy: { ...policyOf(...groups), ...more } }).map(
      (result) => result.node,
    );
  const taints = (nodes) => nodes.map((item) => taintsOf(item).join());
  const A = evicting("a", "a", { rollout: {} });
  const B = evicting("b", "b", { priority: 1 });
  const handingOver = held(9000, rollOut(pool(2), [A]), [A, B]);
  const STAGED = ["x=a:NoExecute,x=b:NoSchedule", "x=a:NoExecute"];

  it("a value that lay under a waiting one still waits for its turn", () => {
    const above = group("o", { priority: 5, rollout: { maxNodes: 0 }, template: { labels: { v: "3" } } });
    expect(values(sweepAt(1, sweepAt(0, FLEET, [...paced("2"), above]), paced("2")))).toBe("22111");
  });

  it("the turn lasts as long as the other group's eviction, and a frozen group hands nothing over", () => {
    expect(
      [handingOver, held(9600, handingOver, [A, B]), held(9600, handingOver, [group("a", { typo: 1 }), B])].map(taints),
    ).toEqual([STAGED, STAGED, STAGED]);
  });

  it("an eviction that was dropped needs a new turn, and one that has begun is not skipped in a pause", () => {
    const staged = held(0, pool(2), [A]);
    expect(taints(held(60, held(30, staged, []), [A]))).toEqual(["x=a:NoSchedule", ""]);
    expect(taints(held(1, staged, [evicting("a", "a")], { pause: {} }))).toEqual(["x=a:NoSchedule", ""]);
  });

  it("cleanup is still paced when a protection ends", () => {
    const tidy = paced("1", {}, { removeTaints: [{ key: "y" }] });
    const nodes = rollOut(
      pool(5, () => ({ taints: ["y"] })),
      [...tidy, group("o", { mode: "Observe", template: { taints: [taint("y")] } })],
    );
    expect(sweepAt(9000, nodes, tidy).flatMap(taintsOf)).toHaveLength(3);
  });
});

it("forgets Withdraw for a group that gave it up in Observe", () => {
  const nodes = sweepAt(
    0,
    joined(pool(1), paced("1", {}, { deletionPolicy: "Withdraw" })),
    paced("1", {}, { mode: "Observe" }),
  );
  expect(values(sweepAt(1, nodes, []))).toBe("1");
});

it("lands no edit in a pause on a Node that joined long ago in it, nor one of whileCordoned", () => {
  const pause = { since: NOW.toISOString() };
  const old = node({ metadata: { creationTimestamp: later(1).toISOString() } });
  const marking = (v) => [group("g", cordonWhenBad({}, { whileCordoned: { labels: { v } } }))];
  const cordoned = sweepAt(0, [node({ labels: { bad: "true" } })], marking("1"));
  expect(
    values([
      ...sweepAt(60, [old], [group("g", { template: { labels: { v: "2" } } })], { pause }),
      ...sweepAt(1, cordoned, marking("2"), { pause }),
    ]),
  ).toBe("-1");
});
