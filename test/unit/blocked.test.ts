/** The backstop's rules about time, which a real cluster's clock is too slow for. */

import { expect, it } from "vitest";
import { createBlockWatch, describeBlocked, finishSteps, memberOf } from "../../shared/engine/index.ts";
import { cordonWhenBad, group, taint } from "../support/builders.ts";
import { later, node, policyFor } from "../support/engine.ts";
import { sweepAt } from "../support/rollouts.ts";

const at = (minutes) => later(minutes).toISOString().replace(".000", "");
const BAD = { matchLabels: { bad: "true" } };
const conditional = (template, more) =>
  group("g", { conditionalTemplates: [{ name: "sick", when: BAD, template }], ...more });
const SICK = [conditional({ taints: [taint("sick")] })];
const CORDONS = [group("g", cordonWhenBad({}, { maxUnavailable: "100%" }))];

function pending(name, { since = 0, workload = "web", ...placement } = {}) {
  return {
    metadata: { name, namespace: "shop", creationTimestamp: at(since) },
    workload: { kind: "Workflow", namespace: "shop", name: workload },
    placement: { selector: [], ties: [], topologyKeys: [], tolerations: [], ...placement },
    since: at(since),
  };
}

/** A Node that has joined at that minute, as the groups shape it. */
function joined(minute, groups, name = "n1") {
  const labels = { bad: "true", host: name };
  return sweepAt(minute, [node({ name, labels, metadata: { creationTimestamp: at(minute) } })], groups)[0];
}

function look(minute, { groups, policy = policyFor(groups), nodes, pods = [pending("p")], earlier, lookedAt }) {
  const watch = createBlockWatch(pods, policy, later(minute));
  for (const one of nodes) watch.add(memberOf(one, policy));
  return finishSteps(watch.finish({}, earlier, lookedAt));
}
const podsIn = (blocked) => Object.fromEntries([...describeBlocked(blocked)].map(([name, { pods }]) => [name, pods]));

/** Sweeps each minute, and returns the minutes at which the group is stalled. */
function stalledAmong(minutes, inputAt) {
  let earlier = [];
  return Array.from({ length: minutes }, (_, minute) => minute).filter((minute) => {
    earlier = look(minute, { ...inputAt(minute), earlier, lookedAt: at(minute - 1) });
    return podsIn(earlier).g;
  });
}

it("adds up the time of Nodes that are each cordoned as they join, and replaced within a minute", () => {
  const nodesAt = (minute) => (minute % 2 ? [] : [joined(minute, CORDONS, `n${minute}`)]);
  expect(stalledAmong(9, (minute) => ({ groups: CORDONS, nodes: nodesAt(minute) }))).toEqual([6, 7, 8]);
});

it("raises no alarm for a Node that blocked a pod for two minutes, and has gone", () => {
  expect(stalledAmong(12, (minute) => ({ groups: SICK, nodes: minute < 3 ? [joined(0, SICK)] : [] }))).toEqual([]);
});

it("counts from the last sweep for a pod that had waited for room before the taint came", () => {
  const full = node({ metadata: { creationTimestamp: at(0) } });
  expect(stalledAmong(16, (minute) => ({ groups: SICK, nodes: [minute < 10 ? full : joined(0, SICK)] }))).toEqual([
    14, 15,
  ]);
});

it("ends the alarm as soon as allowStranding names the pod", () => {
  const allowing = [
    conditional({ taints: [taint("sick")] }, { rollout: { allowStranding: [{ namespaces: ["shop"] }] } }),
  ];
  expect(stalledAmong(9, (minute) => ({ groups: minute < 7 ? SICK : allowing, nodes: [joined(0, SICK)] }))).toEqual([
    5, 6,
  ]);
});

it("reports a conditional label that hides the template's", () => {
  const groups = [conditional({ labels: { health: "poor" } }, { template: { labels: { health: "good" } } })];
  const pods = [pending("p", { selector: [["health", "good"]] })];
  expect(look(6, { groups, nodes: [joined(0, groups)], pods })).toMatchObject([
    { isDue: true, why: "the label health=poor (it was good) of its conditional template sick keeps it off n1" },
  ]);
});

it("reports a label that the last edit took, though the pod also needs one that it added", () => {
  const [before, after] = [{ tier: "front" }, { v: "2" }].map((labels) => [group("g", { template: { labels } })]);
  const written = policyFor(after);
  const shapes = new Map([["old", policyFor(before).group("g").spec]]);
  const states = new Map([["g", { accepted: "new", finished: "old", since: at(0) }]]);
  const pods = [pending("p", { selector: Object.entries({ tier: "front", v: "2" }) })];
  const policy = { ...written, rollouts: { written, shapes, states } };
  expect(look(6, { policy, nodes: [joined(0, after)], pods })).toMatchObject([
    { isDue: true, why: "the loss of the label tier=front, from its last edit, keeps it off n1" },
  ]);
});

it("counts all the pods of a workload, where each needs a Node of its own", () => {
  const names = ["n1", "n2", "n3"];
  const pods = names.map((name) => pending(name, { selector: [["host", name]] }));
  expect(podsIn(look(6, { groups: SICK, nodes: names.map((name) => joined(0, SICK, name)), pods }))).toEqual({ g: 3 });
});

it("reports a group whose one workload waits behind hundreds of another group's", () => {
  const groups = ["a", "b"].map((name) => group(name, { ...SICK[0].spec, nodes: { names: [name] } }));
  const pods = Array.from({ length: 300 }, (_, index) =>
    pending(`p${index}`, { workload: `w${index}`, selector: [["host", "a"]] }),
  );
  pods.push(pending("last", { since: 1, selector: [["host", "b"]] }));
  expect(podsIn(look(9, { groups, nodes: ["a", "b"].map((name) => joined(0, groups, name)), pods }))).toEqual({
    a: 100,
    b: 1,
  });
});

it.each([
  [60, { g: 1 }],
  [25 * 60, {}],
])("blames the last edit for the pod of an unknown controller only within a day: %i minutes", (since, expected) => {
  const groups = [group("g", { template: { taints: [taint("x")] } })];
  const written = policyFor(groups);
  const rollouts = { written, shapes: new Map(), states: new Map([["g", { accepted: "any", since: at(0) }]]) };
  const input = { policy: { ...written, rollouts }, nodes: [joined(0, groups)], pods: [pending("p", { since })] };
  expect(podsIn(look(since + 6, input))).toEqual(expected);
});
