import { describe, expect, it } from "vitest";
import { driftOf } from "../../../shared/engine/drift.ts";
import { planNode } from "../../../shared/engine/plan.ts";
import { group, recordOf, STATE, taint, taintsOf } from "../../support/builders.ts";
import { edit, NOW, node, plan, policyOf, relabel, withoutRecord } from "../../support/engine.ts";

const labelled = (name, labels, spec) => group(name, { template: { labels }, ...spec });
const INVALID = { role: "not valid" };

describe("overlay", () => {
  it.each(["labels", "annotations"])("gives %s their earlier value back when the template drops them", (field) => {
    const before = node({ [field]: { b: "old", c: "mine" } });
    const applied = plan(before, [group("g", { template: { [field]: { a: "1", b: "2" } } })]).node;
    expect(withoutRecord(applied).metadata[field]).toEqual({ a: "1", b: "2", c: "mine" });
    const shrunk = plan(applied, [group("g", { template: { [field]: { a: "1" } } })]).node;
    expect(withoutRecord(shrunk).metadata[field]).toEqual({ a: "1", b: "old", c: "mine" });
  });

  it("keeps the order and timeAdded of taints, and tells two effects of one key apart", () => {
    const timed = { ...taint("b=old:NoExecute"), timeAdded: "2026-01-01T00:00:00Z" };
    const template = { taints: ["b=new:NoExecute", "b:NoSchedule", "a"].map(taint) };
    const { node: after, patch } = plan(node({ taints: ["z", timed] }), [group("g", { template })]);
    expect(after.spec.taints).toEqual([taint("z"), { ...timed, value: "new" }, taint("a"), taint("b")]);
    expect(patch.filter(({ path }) => path.startsWith("/spec")).map(({ path }) => path)).toEqual(["/spec/taints"]);
  });

  it("lets the higher priority win a key, then the first name", () => {
    const groups = [
      labelled("b", { x: "b", y: "b" }),
      labelled("a", { x: "a", y: "a" }),
      labelled("c", { y: "c" }, { priority: 1 }),
    ];
    expect(plan(node(), groups).node.metadata.labels).toEqual({ x: "a", y: "c" });
  });

  it("takes someone's edit as the key's earlier value", () => {
    const edited = relabel(plan(node(), [labelled("g", { a: "1" })]).node, { a: "theirs" });
    const again = plan(edited, [labelled("g", { a: "1" })]).node;
    expect(again.metadata.labels).toEqual({ a: "1" });
    expect(plan(again, [group("g")]).node.metadata.labels).toEqual({ a: "theirs" });
  });

  it("writes no record for a key that already has its value, unless groups contest it", () => {
    const before = node({ labels: { a: "1" } });
    expect(plan(before, [labelled("g", { a: "1" })]).patch).toEqual([]);
    const contested = plan(before, [labelled("g", { a: "1" }), labelled("h", { a: "2" })]).node;
    expect(recordOf(contested).labels).toEqual({ a: { value: "1", group: "g", priority: 0, was: "1" } });
  });

  it("does not write to a Node for an edit that changes nothing on it", () => {
    const applied = plan(node(), [labelled("g", { a: "1" })]).node;
    expect(
      plan(applied, [labelled("g", { a: "1" }, { priority: 9 }), labelled("f", { a: "1" }, { priority: 10 })]).patch,
    ).toEqual([]);
  });

  it("renews a recorded priority that would lose to a rival that the group now beats", () => {
    const applied = plan(node(), [labelled("g", { a: "1" })]).node;
    const rival = labelled("h", { a: "2" }, { priority: 5 });
    const raised = plan(applied, [labelled("g", { a: "1" }, { priority: 9 }), rival]).node;
    expect(plan(raised, [group("g", INVALID), rival]).node.metadata.labels).toEqual({ a: "1" });
  });

  it("gives each change its reason", () => {
    const applied = plan(node(), [labelled("g", { a: "1" })]).node;
    expect(plan(applied, [labelled("g", { b: "2" })]).changes).toEqual([
      { kind: "label", key: "a", from: "1", group: "g", reason: "group g no longer sets it" },
      { kind: "label", key: "b", to: "2", group: "g", reason: "template of group g" },
    ]);
  });
});

describe("selection", () => {
  const subject = node({
    name: "gpu-1",
    labels: { pool: "gpu", "kubernetes.io/role": "agent", "node-role.kubernetes.io/edge": "" },
  });
  const expression = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

  it.each([
    [{}, true],
    [{ matchLabels: { pool: "gpu" } }, true],
    [{ matchLabels: { pool: "gpus" } }, false],
    [{ matchLabels: { constructor: "" } }, false],
    [expression("pool", "In", "cpu", "gpu"), true],
    [expression("pool", "NotIn", "gpu"), false],
    [expression("absent", "NotIn", "x"), true],
    [expression("toString", "Exists"), false],
    [expression("absent", "DoesNotExist"), true],
    [{ names: ["cpu-*", "gpu-?"] }, true],
    [{ names: ["gpu"] }, false],
    [{ roles: ["agent"] }, true],
    [{ roles: ["worker", "edge"] }, true],
    [{ roles: ["edge"], names: ["cpu-*"] }, false],
  ])("%j matches: %s", (nodes, matches) => {
    expect(plan(subject, [group("g", { nodes })]).groups).toEqual(matches ? ["g"] : []);
  });

  it("never holds a Node by a label that the group gave it", () => {
    const applied = plan(node(), [labelled("g", { a: "1" })]).node;
    expect(plan(applied, [labelled("g", { a: "1" }, { nodes: { matchLabels: { a: "1" } } })]).node).toEqual(node());
  });

  it("excludes by a role that another group gives, also while that group is invalid", () => {
    const others = labelled("others", { a: "1" }, { exclude: [{ roles: ["infra"] }] });
    const first = plan(node(), [others, group("infra", { role: "infra" })]);
    expect(first.groups).toEqual(["infra"]);
    expect(plan(first.node, [others, group("infra", INVALID)]).patch).toEqual([]);
  });
});

describe("doubt", () => {
  const applied = plan(node(), [labelled("g", { a: "1" }, { priority: 5 })]).node;
  const withRecord = (text) => edit(applied, ({ metadata }) => Object.assign(metadata.annotations, { [STATE]: text }));

  describe.each([
    ["invalid", group("g", INVALID)],
    ["in Observe", labelled("g", { a: "changed" }, { mode: "Observe" })],
  ])("a group that is %s", (_, frozen) => {
    it("keeps its keys, while other groups work on", () => {
      const after = plan(applied, [frozen, labelled("h", { a: "2", b: "2" }, { priority: 4 })]).node;
      expect(after.metadata.labels).toEqual({ a: "1", b: "2" });
    });

    it("loses them to a group above its recorded priority", () => {
      expect(plan(applied, [frozen, labelled("h", { a: "2" }, { priority: 6 })]).node.metadata.labels).toEqual({
        a: "2",
      });
    });

    it("writes nothing after someone's edit", () => {
      expect(plan(relabel(applied, { a: "theirs" }), [frozen]).patch).toEqual([]);
    });
  });

  it("reports what an Observe group would change", () => {
    const groups = [labelled("g", { a: "2" }, { mode: "Observe" })];
    const input = { policy: policyOf(...groups), now: NOW };
    expect(driftOf(planNode({ ...input, node: applied }), input).changes).toMatchObject([
      { key: "a", from: "1", to: "2" },
    ]);
  });

  it("keeps a deleted group's keys as orphans, until a live group wants them or they are released", () => {
    expect(plan(applied, [])).toMatchObject({
      patch: [],
      orphaned: ["g"],
      warnings: [expect.stringContaining("drover release g")],
    });
    expect(plan(applied, [labelled("h", { a: "2" }, { priority: -1 })]).node.metadata.labels).toEqual({ a: "2" });
    expect(plan(applied, [], { intent: { type: "release", groups: ["g"] } }).node).toEqual(node());
  });

  it.each([
    "{",
    "[]",
    '{"version":1,"labels":{"a":7}}',
    '{"version":1,"labels":{"a":{"value":"1","group":"g","priority":0,"was":"not valid!"}}}',
  ])("withdraws nothing by the unreadable record %s", (text) => {
    const result = plan(withRecord(text), [group("g")]);
    expect(result.node.metadata.labels).toEqual({ a: "1" });
    expect(result.warnings).toEqual([expect.stringContaining("unreadable")]);
  });

  it("changes nothing on a Node whose record has an unknown version", () => {
    const result = plan(withRecord('{"version":2,"uid":"uid-n1"}'), [labelled("g", { b: "2" })]);
    expect(result).toMatchObject({ patch: [], warnings: [expect.stringContaining("version 2; upgrade Drover")] });
  });

  it("takes a record that an update drops from the stored Node", () => {
    const result = plan(withoutRecord(applied), [group("g")], { facts: { previous: applied } });
    expect(result.node).toEqual(applied);
    expect(plan(result.node, [group("g")]).node).toEqual(node());
  });

  it("leaves a paused Node alone", () => {
    const paused = node({ annotations: { "drover.dev/paused": "true" }, taints: ["t"] });
    const result = plan(paused, [labelled("g", { a: "1" }, { removeTaints: [{ key: "*" }] })]);
    expect([result.patch, taintsOf(result.node), result.groups]).toEqual([[], ["t:NoSchedule"], ["g"]]);
  });

  it("counts the annotation limit in bytes", () => {
    const full = node({ annotations: { big: "€".repeat(87_370) } });
    expect(plan(full, [labelled("g", { a: "1" })])).toMatchObject({
      patch: [],
      skipped: expect.stringContaining("262144"),
    });
  });
});
