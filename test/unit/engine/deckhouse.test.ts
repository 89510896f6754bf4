import { expect, it } from "vitest";
import { formatFault } from "../../../shared/base/fault.ts";
import { compileGroup } from "../../../shared/policy/compile/groups.ts";
import { revisionOf } from "../../../shared/policy/revision.ts";
import { deckhouseGroup, group, JOIN, LAST_APPLIED, STATE, taint, taintsOf } from "../../support/builders.ts";
import { KUBELET_CREATE, newNode, node, plan, policyOf, relabel, withoutRecord } from "../../support/engine.ts";

const MEMBER = { "node.deckhouse.io/group": "edge" };
const SHAPED = { ...MEMBER, "node-role.kubernetes.io/edge": "", "node.deckhouse.io/type": "Static" };
const NO_SCALE_DOWN = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
const UNINITIALIZED = "node.deckhouse.io/uninitialized";
const edge = (nodeTemplate, nodeType = "Static") =>
  deckhouseGroup("edge", { nodeType, nodeTemplate, kubelet: { maxPods: 110 } });

it("applies role, type and template, keeps foreign taints and lifts every uninitialized taint", () => {
  const before = node({ labels: MEMBER, taints: [UNINITIALIZED, "theirs", `${UNINITIALIZED}:NoExecute`] });
  const after = withoutRecord(
    plan(before, [edge({ labels: { tier: "1" }, taints: [taint("d"), taint("d:NoExecute")] })]).node,
  );
  expect(after.metadata.labels).toEqual({ ...SHAPED, tier: "1" });
  expect(taintsOf(after)).toEqual(["theirs:NoSchedule", "d:NoExecute", "d:NoSchedule"]);
  expect(JSON.parse(after.metadata.annotations[LAST_APPLIED])).toEqual({
    labels: { tier: "1" },
    annotations: {},
    taints: [taint("d"), taint("d:NoExecute")],
  });
});

it("adopts what Deckhouse last applied, except the group label and what someone has edited since", () => {
  const lastApplied = {
    labels: { ...MEMBER, stale: "1", edited: "1" },
    annotations: { note: "1" },
    taints: [taint("stale")],
  };
  const before = node({
    labels: { ...SHAPED, stale: "1", edited: "2" },
    annotations: { note: "1", [LAST_APPLIED]: JSON.stringify(lastApplied) },
    taints: ["stale", "theirs"],
  });
  const after = withoutRecord(plan(before, [edge()]).node);
  const annotations = { [LAST_APPLIED]: '{"annotations":{},"labels":{},"taints":[]}', [NO_SCALE_DOWN]: "true" };
  expect(after).toEqual(node({ labels: { ...SHAPED, edited: "2" }, annotations, taints: ["theirs"] }));
});

it("adopts once its group is mended, though another group has begun the record meanwhile", () => {
  const other = group("other", { template: { labels: { team: "ml" } } });
  const annotations = { [LAST_APPLIED]: JSON.stringify({ labels: { stale: "1" }, taints: [taint("stale")] }) };
  const before = node({ labels: { ...SHAPED, stale: "1" }, annotations, taints: ["stale"] });
  const after = plan(plan(before, [edge({}, "Statik"), other]).node, [edge(), other]).node;
  expect([after.metadata.labels, taintsOf(after)]).toEqual([{ ...SHAPED, team: "ml" }, []]);
});

it("adopts nothing in place of a record that is unreadable", () => {
  const shaped = plan(node({ labels: MEMBER, taints: ["mine"] }), [edge({ taints: [taint("mine")] })]).node;
  shaped.metadata.annotations[STATE] = "{";
  expect(taintsOf(plan(shaped, [edge()]).node)).toEqual(["mine:NoSchedule"]);
});

it("takes the old role away when the Node changes groups", () => {
  const groups = [edge(), deckhouseGroup("core", { nodeType: "Static" })];
  const adopted = plan(node({ labels: SHAPED, annotations: { [LAST_APPLIED]: "{}" } }), groups).node;
  const moved = plan(relabel(adopted, { "node.deckhouse.io/group": "core" }), groups).node;
  expect(Object.keys(moved.metadata.labels).filter((key) => key.startsWith("node-role."))).toEqual([
    "node-role.kubernetes.io/core",
  ]);
});

it("only lifts the join taint for CloudEphemeral, once the template's taints are there", () => {
  const groups = [edge({ labels: { tier: "1" }, taints: [taint("d")] }, "CloudEphemeral")];
  expect(plan(node({ labels: MEMBER, taints: [UNINITIALIZED] }), groups).patch).toEqual([]);
  expect(plan(node({ labels: MEMBER, taints: [UNINITIALIZED, "d"] }), groups).node).toEqual(
    node({ labels: MEMBER, taints: ["d"] }),
  );
});

it("believes no last-applied from a kubelet, and defers its own", () => {
  const forged = { [LAST_APPLIED]: JSON.stringify({ taints: [taint("theirs")] }) };
  const created = plan(newNode({ labels: MEMBER, annotations: forged, taints: ["theirs", UNINITIALIZED] }), [edge()], {
    actor: KUBELET_CREATE,
  });
  expect(withoutRecord(created.node).metadata.annotations).toEqual({ [NO_SCALE_DOWN]: "true" });
  expect(taintsOf(created.node)).toEqual(["theirs:NoSchedule", `${UNINITIALIZED}:NoSchedule`, `${JOIN}:NoSchedule`]);
});

it("gives way to a native group of the same name", () => {
  const after = plan(node({ labels: MEMBER }), [edge(), group("edge", { template: { labels: { native: "1" } } })]).node;
  expect(after.metadata.labels).toEqual({ ...MEMBER, native: "1" });
});

it("names a fault's field as Deckhouse does", () => {
  const [{ faults }] = policyOf(edge({ labels: { a: 1 } }, "Cloud")).invalid;
  expect(faults.map(formatFault)).toEqual([
    "test: spec.nodeType: must be one of CloudEphemeral, CloudPermanent, CloudStatic, Static",
    'test: spec.nodeTemplate.labels.a: 1 is a number; this field is text, so write "1"',
  ]);
});

it("gives a CloudEphemeral Node of Cluster API its template, role and type, and lets it scale down", () => {
  const groups = [edge({ labels: { tier: "1" }, taints: [taint("d")] }, "CloudEphemeral")];
  const after = plan(
    node({ labels: MEMBER, annotations: { "cluster.x-k8s.io/machine": "m" }, taints: [UNINITIALIZED] }),
    groups,
  ).node;
  expect([
    after.metadata.labels,
    taintsOf(after),
    after.metadata.annotations[NO_SCALE_DOWN],
    plan(after, groups).patch,
  ]).toEqual([{ ...SHAPED, "node.deckhouse.io/type": "CloudEphemeral", tier: "1" }, ["d:NoSchedule"], undefined, []]);
});

it("makes the group master a control plane", () => {
  const { labels } = plan(node({ labels: { "node.deckhouse.io/group": "master" } }), [
    deckhouseGroup("master", { nodeType: "CloudPermanent" }),
  ]).node.metadata;
  expect(labels).toMatchObject({ "node-role.kubernetes.io/master": "", "node-role.kubernetes.io/control-plane": "" });
});

const CONTROL_PLANE = "node-role.kubernetes.io/control-plane";
const imported = (value) => compileGroup({ value, source: "test" }).resource.value;

it.each([
  ["master", { labels: { [CONTROL_PLANE]: "" } }],
  ["master", { labels: { tier: "1" } }],
  ["edge", { labels: { [CONTROL_PLANE]: "", "node.deckhouse.io/type": "Static" } }],
  ["edge", { annotations: { [NO_SCALE_DOWN]: "true" } }],
])("records as last applied exactly the own template of %s, also once imported: %j", (name, nodeTemplate) => {
  const original = deckhouseGroup(name, { nodeType: "Static", nodeTemplate });
  const after = plan(node({ labels: { "node.deckhouse.io/group": name } }), [original]).node;
  const recorded = JSON.parse(after.metadata.annotations[LAST_APPLIED]);
  expect(recorded).toEqual({ labels: {}, annotations: {}, taints: [], ...nodeTemplate });
  expect(plan(after, [imported(original)]).patch).toEqual([]);
});

it("gives a paced group the same revision with and without lastAppliedKeys", () => {
  const nodeTemplate = { labels: { [CONTROL_PLANE]: "" } };
  const { lastAppliedKeys, ...spec } = imported(deckhouseGroup("master", { nodeType: "Static", nodeTemplate })).spec;
  const revision = (more) => revisionOf(policyOf(group("master", { ...spec, rollout: {}, ...more })).group("master"));
  expect([lastAppliedKeys, revision({ lastAppliedKeys })]).toEqual([[CONTROL_PLANE], revision()]);
  expect(revision()).toBeTypeOf("string");
});
