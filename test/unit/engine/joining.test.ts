import { describe, expect, it } from "vitest";
import { planNode } from "../../../shared/engine/plan.ts";
import { acceptedPolicy } from "../../../shared/engine/rollout/accepted.ts";
import { shapeIdOf } from "../../../shared/policy/revision.ts";
import {
  cordonWhenBad,
  group,
  JOIN,
  JOIN_TAINT,
  LAST_APPLIED,
  recordOf,
  STATE,
  taint,
  taintsOf,
} from "../../support/builders.ts";
import {
  ADMIN_CREATE,
  edit,
  KUBELET_CREATE,
  later,
  NOW,
  newNode,
  node,
  plan,
  policyOf,
  stored,
  sweep,
  withoutRecord,
} from "../../support/engine.ts";

const HELD = `${JOIN}:NoSchedule`;
const register = (input, groups) => plan(input, groups, { actor: KUBELET_CREATE });

describe("the join taint", () => {
  it.each([
    ["team", false],
    ["node.kubernetes.io/pool", false],
    ["a.kubelet.kubernetes.io/x", false],
    ["topology.kubernetes.io/zone", false],
    ["notkubernetes.io/x", false],
    ["node-role.kubernetes.io/x", true],
    ["kubernetes.io/role", true],
    ["a.node-restriction.kubernetes.io/x", true],
    ["a.k8s.io/x", true],
  ])("is added for a kubelet's label %s: %s", (key, waits) => {
    const result = register(newNode(), [
      group("g", { trustKubeletLabels: true, template: { labels: { [key]: "v" } } }),
    ]);
    expect(taintsOf(result.node)).toEqual(waits ? [HELD] : []);
    expect(result.deferred.map((change) => change.key)).toEqual(waits ? [key] : []);
  });

  it("stays on a Node that registered with it and matches no enforced group", () => {
    const result = plan(node({ taints: [JOIN_TAINT] }), [group("g", { mode: "Observe" })]);
    expect(result).toMatchObject({
      patch: [],
      pendingTaints: [{ taint: HELD, waitsFor: "an enforced group that matches the Node" }],
    });
  });

  it("waits for an invalid group only if that may match and would write", () => {
    const heldBy = (spec) => taintsOf(register(newNode(), [group("g", { role: "not valid", ...spec })]).node);
    expect(heldBy({})).toEqual([HELD]);
    expect(heldBy({ nodes: { matchLabel: { a: "1" } } })).toEqual([HELD]);
    expect(heldBy({ nodes: { matchLabels: { a: "1" } } })).toEqual([]);
    expect(heldBy({ mode: "Observe" })).toEqual([]);
  });

  it("is never added to a Node that is in service", () => {
    expect(plan(node(), [group("g", { role: "not valid" })]).patch).toEqual([]);
  });

  it("waits for a provisioner's taints, and writes no template", () => {
    const groups = [group("g", { appliedBy: "Provisioner", template: { labels: { a: "1" }, taints: [taint("t=v")] } })];
    const created = stored(register(newNode(), groups).node);
    expect(taintsOf(plan(created, groups).node)).toEqual([HELD]);
    const provisioned = edit(created, ({ spec }) => spec.taints.push(taint("t=v")));
    expect(plan(provisioned, groups).node).toEqual(node({ taints: ["t=v"] }));
  });

  it("holds a Node that has no name yet until a group by name can be judged", () => {
    const groups = [group("g", { nodes: { names: ["gpu-*"] }, template: { labels: { a: "1" } } })];
    const created = plan(newNode({ metadata: { name: undefined } }), groups, { actor: ADMIN_CREATE }).node;
    expect(taintsOf(created)).toEqual([HELD]);
    const named = (name) =>
      plan(stored(edit(created, ({ metadata }) => Object.assign(metadata, { name }))), groups).node;
    expect(withoutRecord(named("gpu-x"))).toEqual(node({ name: "gpu-x", labels: { a: "1" } }));
    expect(named("cpu-x")).toEqual(node({ name: "cpu-x" }));
  });
});

describe("startup taints", () => {
  const gated = (until) => [group("g", { startupTaints: [{ ...taint("gate"), until }] })];

  it("are added at a join only, and once", () => {
    const groups = [...gated(undefined), group("h", { role: "not valid" })];
    expect(plan(node(), groups).patch).toEqual([]);
    const joined = plan(node({ taints: [JOIN_TAINT] }), groups).node;
    expect(taintsOf(joined)).toEqual([HELD, "gate:NoSchedule"]);
    expect(
      plan(
        edit(joined, ({ spec }) => spec.taints.pop()),
        groups,
      ).patch,
    ).toEqual([]);
  });

  it("are added by a group that is mended while the Node is still held", () => {
    const created = stored(register(newNode(), [group("g", { role: "not valid" })]).node);
    expect(taintsOf(plan(created, gated(undefined)).node)).toEqual(["gate:NoSchedule"]);
  });

  const since = (minutes) => later(-minutes).toISOString();
  const subject = node({
    taints: ["gate", "other=v:NoExecute"],
    conditions: [{ type: "Checked", status: "True", lastTransitionTime: since(5) }],
    metadata: { creationTimestamp: since(10) },
    status: { allocatable: { "nvidia.com/gpu": "1", "example.com/none": "0", cpu: "500m" } },
  });

  it.each([
    [{ conditions: [{ type: "Checked" }] }, true],
    [{ conditions: [{ type: "Checked", for: "5m" }] }, true],
    [{ conditions: [{ type: "Checked", for: "5m1s" }] }, false],
    [{ conditions: [{ type: "Absent", status: "False" }] }, false],
    [{ taints: [{ key: "other", value: "v", effect: "NoExecute" }] }, true],
    [{ taints: [{ key: "other", effect: "NoSchedule" }] }, false],
    [{ allocatable: ["nvidia.com/gpu", "cpu"] }, true],
    [{ allocatable: ["example.com/none"] }, false],
    [{ allocatable: ["constructor"] }, false],
    [{ olderThan: "10m" }, true],
    [{ olderThan: "0.2h" }, false],
    [{ window: { days: ["Wed"] } }, true],
    [{ window: { days: ["Thu"] } }, false],
    [{ daemonSets: ["ns/ready"] }, true],
    [{ daemonSets: ["ns/ready", "ns/elsewhere"] }, false],
    [{ olderThan: "1m", names: ["other"] }, false],
  ])("until %j lifts one, whoever added it: %s", (until, lifts) => {
    const readyPods = new Map([
      ["ns/ready", new Set(["n1"])],
      ["ns/elsewhere", new Set(["n2"])],
    ]);
    const after = plan(subject, gated(until), { facts: { readyPods } }).node;
    expect(taintsOf(after).includes("gate:NoSchedule")).toBe(!lifts);
  });

  it("stay while pods are unknown, and ask for them only if they would decide", () => {
    expect(plan(subject, gated({ daemonSets: ["ns/a"] }))).toMatchObject({
      patch: [],
      needs: [{ kind: "readyPods", daemonSet: "ns/a" }],
    });
    expect(plan(subject, gated({ daemonSets: ["ns/a"], olderThan: "1d" })).needs).toEqual([]);
  });

  it("stay until every group that names them is satisfied", () => {
    const second = group("h", { startupTaints: [{ ...taint("gate"), until: { olderThan: "1d" } }] });
    expect(plan(subject, [...gated({}), second]).patch).toEqual([]);
  });
});

describe("cleanup", () => {
  it("spares template taints, the join taint and, from globs, what Kubernetes manages", () => {
    const managed = [
      "node.kubernetes.io/not-ready:NoSchedule",
      "node.cloudprovider.kubernetes.io/uninitialized:NoSchedule",
    ];
    const groups = [
      group("g", { template: { taints: [taint("kept")] }, removeTaints: [{ key: "*" }] }),
      group("h", { role: "not valid" }),
    ];
    const after = plan(node({ taints: ["old/x", "kept", HELD, ...managed] }), groups).node;
    expect(taintsOf(after)).toEqual(["kept:NoSchedule", HELD, ...managed]);
  });

  it("goes by effect and by when, and is never undone", () => {
    const before = node({ taints: ["a", "a:NoExecute", "b"], metadata: { creationTimestamp: NOW.toISOString() } });
    const groups = [
      group("g", {
        removeTaints: [
          { key: "a", effect: "NoExecute" },
          { key: "b", when: { olderThan: "10m" } },
        ],
      }),
    ];
    expect(taintsOf(plan(before, groups).node)).toEqual(["a:NoSchedule", "b:NoSchedule"]);
    const cleaned = plan(before, groups, { now: later(10) }).node;
    expect(taintsOf(plan(cleaned, [group("g")]).node)).toEqual(["a:NoSchedule"]);
  });
});

describe("a forged record", () => {
  const entry = (value, more) => ({ value, group: "g", priority: 0, ...more });
  const forged = (record, options) =>
    node({ ...options, annotations: { [STATE]: JSON.stringify({ version: 1, ...record }) } });
  const ADMIN = "node-role.kubernetes.io/control-plane";

  it.each([undefined, "a-guess"])("with the uid %s strips no taint and restores no privileged label", (uid) => {
    const record = { uid, taints: { "quarantine:NoExecute": entry("") }, labels: { [ADMIN]: entry("x", { was: "" }) } };
    const after = plan(forged(record, { taints: ["quarantine:NoExecute"], labels: { [ADMIN]: "x" } }), [
      group("g"),
    ]).node;
    expect(after).toEqual(node({ taints: ["quarantine:NoExecute"], labels: { [ADMIN]: "x" } }));
  });

  it("leaves no earlier value behind on a privileged label that the policy does write", () => {
    const record = { labels: { "kubernetes.io/role": entry("agent", { was: "master", priority: 999 }) } };
    const groups = [group("g", { template: { labels: { "kubernetes.io/role": "agent" } } })];
    const sealed = plan(forged(record, { labels: { "kubernetes.io/role": "agent" } }), groups).node;
    expect(recordOf(sealed)).toEqual({ version: 1, uid: "uid-n1", labels: { "kubernetes.io/role": entry("agent") } });
  });

  it("cannot be told from a true one whose group dropped a taint before the seal, so that taint stays, with a warning", () => {
    const created = stored(register(newNode(), [group("g", { template: { taints: [taint("t")] } })]).node);
    expect(plan(created, [group("g")])).toMatchObject({
      node: node({ taints: ["t"] }),
      warnings: [expect.stringContaining("t:NoSchedule stays as someone else's")],
    });
  });

  it("cannot switch Drover off by an unknown version", () => {
    const after = plan(forged({ version: 99 }), [group("g", { template: { taints: [taint("t")] } })]).node;
    expect(taintsOf(after)).toEqual(["t:NoSchedule"]);
  });

  it("cannot pause Drover or plant Deckhouse's annotation", () => {
    const annotations = { "drover.dev/paused": entry("x", { was: "true" }), [LAST_APPLIED]: entry("x", { was: "{}" }) };
    expect(plan(forged({ annotations }), [group("g")]).node).toEqual(node());
  });

  it("cannot excuse the Node from a cordon rule", () => {
    const reasons = [{ source: "rule", group: "g", name: "bad", since: NOW.toISOString(), state: "yielded" }];
    const [{ node: after }] = sweep(
      [forged({ cordon: { owned: false, reasons } }, { labels: { bad: "true" } })],
      [group("g", cordonWhenBad())],
    );
    expect(after.spec.unschedulable).toBe(true);
  });

  it("is not risked by overwriting a privileged label at a create", () => {
    const groups = [group("g", { template: { labels: { "kubernetes.io/role": "agent" } } })];
    const created = plan(newNode({ labels: { "kubernetes.io/role": "old" } }), groups, { actor: ADMIN_CREATE }).node;
    const shaped = plan(stored(created), groups).node;
    expect(plan(shaped, [group("g")]).node.metadata.labels).toEqual({ "kubernetes.io/role": "old" });
  });
});

it("leaves the seal of a taint that the group has just dropped to a caller that knows the earlier revision", () => {
  const [before, after] = [policyOf(group("g", { template: { taints: [taint("old")] } })), policyOf(group("g"))];
  const created = stored(planNode({ node: newNode(), policy: before, now: NOW, actor: KUBELET_CREATE }).node);
  const inWebhook = { node: created, now: NOW, facts: { previous: created } };
  const [was, is] = [before, after].map(({ groups }) => shapeIdOf(groups[0].spec));
  const states = new Map([["g", { accepted: is, joins: is, recent: [{ shape: was, until: NOW.toISOString() }] }]]);
  const hurried = acceptedPolicy(after, { states, shapes: new Map(), isPartlyRead: true });
  expect(planNode({ ...inWebhook, policy: hurried }).patch).toEqual([]);
  const knowing = acceptedPolicy(after, { states, shapes: new Map([[was, before.groups[0].spec]]) });
  expect([after, knowing].map((policy) => taintsOf(planNode({ node: created, policy, now: NOW }).node))).toEqual([
    ["old:NoSchedule"],
    [],
  ]);
});
