import { expect, it } from "vitest";
import { sortPods } from "../../../shared/engine/disrupt/evacuation/pods.ts";
import { assessDrain } from "../../../shared/engine/disrupt/evacuation/progress.ts";
import { isStalled, overrulesBudgets } from "../../../shared/engine/disrupt/evacuation/timing.ts";
import { planFleet } from "../../../shared/engine/fleet/fleet.ts";
import { cordonWhenBad, group, STATE } from "../../support/builders.ts";
import { later, NOW, node, policyOf, sweep } from "../../support/engine.ts";

const bad = node({ labels: { bad: "true" } });
const [{ drain: ORDER }] = planFleet({
  nodes: [bad],
  policy: policyOf(group("g", cordonWhenBad({ drain: true }))),
  now: NOW,
});
const owner = { apiVersion: "apps/v1", kind: "ReplicaSet", name: "web", uid: "web", controller: true };
const pod = (uid, metadata, more) => ({
  metadata: { namespace: "ns", name: uid, uid, ownerReferences: [owner], ...metadata },
  ...more,
});

function assess(progress, minutes, { present, evicted = [], refused = [], on = bad }) {
  const order = { ...ORDER, progress: { ...ORDER.progress, ...progress } };
  const pods = sortPods(present, order, { node: on, now: later(minutes), deleted: new Set(), home: "drover-system" });
  const refusals = refused.map((held) => ({ pod: held, why: "held", byBudget: true }));
  return assessDrain(order, on, { before: pods, after: pods, evicted, deleted: [], refusals }, later(minutes));
}

it.each([
  ["nothing has gone", undefined, 1, "Blocked"],
  ["a pod went a minute ago", 59, 60, "Draining"],
  ["a pod went five minutes ago", 55, 60, "Blocked"],
  ["none has gone for the whole time-out", 45, 60, "TimedOut"],
])("judges a drain that a budget holds, when %s", (_, moved, minutes, state) => {
  const [held, progress] = [pod("a"), { movedAt: moved && later(moved).toISOString() }];
  expect(assess(progress, minutes, { present: [held], refused: [held] }).state).toBe(state);
  expect(isStalled({ ...ORDER, progress: { ...ORDER.progress, ...progress } }, later(minutes))).toBe(
    state === "TimedOut",
  );
});

it("ends past a pod that is pinned to the Node, after evicting it twice", () => {
  const [first, second, third] = [-9, 1, 2].map((minutes) =>
    pod(`p${minutes}`, { creationTimestamp: later(minutes).toISOString() }),
  );
  const once = assess({}, 0, { present: [first], evicted: [first] });
  const twice = assess(once, 1, { present: [second], evicted: [second] });
  expect([twice.state, assess(twice, 2, { present: [third] }).state]).toEqual(["Draining", "Drained"]);
});

it.each([
  ["on a Node that is down", false, {}, "Drained"],
  ["on a Ready Node", true, {}, "Draining"],
  ["that only a finalizer keeps", true, { status: { phase: "Failed" } }, "Drained"],
])("judges a pod past its grace period %s", (_, ready, more, state) => {
  const present = [pod("a", { deletionTimestamp: NOW.toISOString() }, more)];
  expect(assess({}, 1, { present, on: node({ ready }) }).state).toBe(state);
});

it("waits for no volume that a pod which stays is using", () => {
  const daemon = pod(
    "d",
    { ownerReferences: [{ ...owner, kind: "DaemonSet" }] },
    { spec: { volumes: [{ persistentVolumeClaim: {} }] } },
  );
  const on = node({ status: { volumesAttached: [{ name: "v" }], volumesInUse: ["v"] } });
  expect([[daemon], []].map((present) => assess({}, 0, { present, on }).state)).toEqual(["Drained", "Draining"]);
});

it("gives a tier that has waited for the one before a whole time-out, before it deletes", () => {
  const options = {
    ...ORDER.options,
    onTimeout: "Delete",
    pods: [{ matchLabels: { k: "job" }, action: "Wait", order: -1 }],
  };
  const [job, db] = [pod("job", { labels: { k: "job" } }), pod("db")];
  function step(progress, minutes, present) {
    const order = { ...ORDER, options, progress };
    const pods = sortPods(present, order, {
      node: bad,
      now: later(minutes),
      deleted: new Set(),
      home: "drover-system",
    });
    return assessDrain(
      order,
      bad,
      { before: pods, after: pods, evicted: [], deleted: [], refusals: [] },
      later(minutes),
    );
  }
  const waited = step(ORDER.progress, 19, [job, db]);
  const asked = step(waited, 20, [db]);
  const deletes = ([progress, minutes]) => overrulesBudgets({ ...ORDER, options, progress }, later(minutes));
  expect(
    [
      [waited, 20],
      [asked, 34],
      [asked, 35],
    ].map(deletes),
  ).toEqual([false, false, true]);
});

it("drains on the terms of the highest group that asks, before and after the record is written", () => {
  const groups = [
    group("a", cordonWhenBad({ drain: true })),
    group("b", { priority: 1, ...cordonWhenBad({ drain: true }, { drain: { force: true } }) }),
  ];
  const [first] = sweep([bad], groups);
  expect([first, ...sweep([first.node], groups)].map(({ drain }) => drain.options.force)).toEqual([true, true]);
});

it("counts the delay from the cordon, for a notice that had to wait", () => {
  const policy = (maxUnavailable) => [
    group("g", { cordon: { maxUnavailable, cloudEvents: { scheduledChange: "Drain" }, drain: { delay: "5m" } } }),
  ];
  const intent = { type: "cloud", event: "scheduledChange", note: "", until: later(900).toISOString() };
  const [{ drain }] = sweep([sweep([node()], policy(0), { intent })[0].node], policy(1), { now: later(30) });
  expect(drain.startsAt).toBeGreaterThanOrEqual(later(35).getTime());
});

it("lets no kubelet put its drain off by a reason from the future", () => {
  const groups = [group("g", cordonWhenBad({ drain: true }, { drain: { delay: "30s" } }))];
  const reasons = [{ source: "rule", group: "g", name: "bad", since: "2099-01-01T00:00:00Z", drain: true }];
  const annotations = { [STATE]: JSON.stringify({ version: 1, cordon: { owned: true, reasons } }) };
  const [{ drain }] = sweep([node({ labels: { bad: "true" }, annotations, unschedulable: true })], groups);
  expect(drain.startsAt).toBeLessThan(later(1).getTime());
});
