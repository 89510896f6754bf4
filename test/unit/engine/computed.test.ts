import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { captureGlob } from "../../../shared/api/syntax.ts";
import { describeFaults } from "../../../shared/policy/policy.ts";
import { seeded } from "../../support/arbitraries.ts";
import { group, JOIN, JOIN_TAINT, taint, taintsOf } from "../../support/builders.ts";
import { edit, KUBELET_CREATE, newNode, node, plan, policyOf, relabel, stored } from "../../support/engine.ts";
import { pool, rollOut, sweepAt } from "../../support/rollouts.ts";

const TYPE = "node.kubernetes.io/instance-type";
const BY_TYPE = `metadata.labels['${TYPE}']`;
const computing = (source, more) => [
  group("g", { template: { labels: { team: "ml" }, labelsFrom: [{ key: "out", ...source }] }, ...more }),
];
const MACHINE = edit(
  node({
    name: "w-1.eu",
    labels: { [TYPE]: "m5.2x.large" },
    annotations: { note: "a b" },
    status: { nodeInfo: { kubeletVersion: "v1.34.3-eks+1", bootID: "" } },
  }),
  ({ spec }) => Object.assign(spec, { providerID: "aws:///eu-1a/i-0abc" }),
);
const faultsOf = (spec) => describeFaults(policyOf(group("g", spec))).join("\n");

describe("labelsFrom", () => {
  it.each([
    [{ fieldPath: "metadata.name" }, "w-1.eu"],
    [{ fieldPath: BY_TYPE, pattern: "*.*", value: "$1" }, "m5"],
    [{ fieldPath: BY_TYPE, pattern: "*.*", value: "$2-$1" }, "2x.large-m5"],
    [{ fieldPath: BY_TYPE, pattern: "m?.*e" }, "2x.larg"],
    [{ fieldPath: BY_TYPE, pattern: "c*" }, undefined],
    [{ fieldPath: BY_TYPE, pattern: "c*", default: "other" }, "other"],
    [{ fieldPath: BY_TYPE, pattern: "*.*", map: { m5: "general" } }, "general"],
    [{ fieldPath: "spec.providerID", pattern: "aws:///*/*", value: "$2" }, "i-0abc"],
    [{ fieldPath: "status.nodeInfo.kubeletVersion", pattern: "v*.*.*", value: "$1.$2" }, "1.34"],
    [{ fieldPath: "status.nodeInfo.bootID", default: "none" }, "none"],
    [{ fieldPath: 'metadata.annotations["note"]', map: { "a b": "" } }, ""],
    [{ fieldPath: "metadata.name", value: "constructor", map: { "w-2": "r9" }, default: "unknown" }, "unknown"],
    [{ fieldPath: "metadata.labels['team']" }, undefined],
  ])("gives %j the value %j", (source, expected) => {
    const { node: planned } = plan(MACHINE, computing(source));
    expect([planned.metadata.labels.out, planned.metadata.labels.team, plan(planned, computing(source)).patch]).toEqual(
      [expected, "ml", []],
    );
  });

  it("follows its source, also under a rollout, and gives the earlier value back when that goes", () => {
    const groups = computing({ fieldPath: "metadata.labels['in']" }, { rollout: { maxNodes: 0 } });
    const joined = plan(node({ labels: { in: "a", out: "mine" }, taints: [JOIN_TAINT] }), groups).node;
    expect(
      ["b", undefined].map((value) => plan(relabel(joined, { in: value }), groups).node.metadata.labels.out),
    ).toEqual(["b", "mine"]);
  });

  it("follows its source while the group's cleanup waits", () => {
    const groups = computing(
      { fieldPath: "metadata.labels['in']" },
      { rollout: {}, removeLabels: [{ key: "old", when: { olderThan: "1h" } }] },
    );
    const nodes = rollOut(
      pool(3, () => ({ labels: { in: "a", old: "1" } })),
      groups,
    ).map((item) => relabel(item, { in: "b" }));
    expect(sweepAt(9000, nodes, groups).map(({ metadata }) => metadata.labels.out)).toEqual(["b", "b", "b"]);
  });

  it("gives the default, with the warning, for a result that is no label value", () => {
    const node = { ...newNode(), status: { nodeInfo: { kernelVersion: "6.1.21-v8+" } } };
    const source = { fieldPath: "status.nodeInfo.kernelVersion", default: "other" };
    const created = plan(node, computing(source), { actor: KUBELET_CREATE });
    expect([Object.values(created.node.metadata.labels), created.warnings]).toEqual([
      expect.arrayContaining(["other"]),
      [expect.stringContaining('has its default: status.nodeInfo.kernelVersion gives "6.1.21-v8+"')],
    ]);
  });

  it("loses only that key to a result that is no label value, and not the join", () => {
    const created = plan(
      newNode({ annotations: { note: "a b" } }),
      computing({ fieldPath: "metadata.annotations['note']" }),
      { actor: KUBELET_CREATE },
    );
    expect([created.node.metadata.labels, taintsOf(created.node), created.warnings]).toEqual([
      { team: "ml" },
      [],
      [expect.stringContaining('gives "a b", which is no label value')],
    ]);
  });

  it("defers at a kubelet's create what a kubelet may not set", () => {
    const key = "node-restriction.kubernetes.io/rack";
    const groups = computing({ key, fieldPath: "metadata.name", map: { n1: "r7" } });
    const created = plan(newNode(), groups, { actor: KUBELET_CREATE }).node;
    const { metadata, spec } = plan(stored(created), groups).node;
    expect([created.metadata.labels[key], taintsOf(created), metadata.labels[key], spec.taints]).toEqual([
      undefined,
      [`${JOIN}:NoSchedule`],
      "r7",
      undefined,
    ]);
  });

  it("captures as a lazy regular expression does", () => {
    const words = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    fc.assert(
      fc.property(words("a", "b", "*", "*", "?"), words("a", "b"), (pattern, text) => {
        const lazy = new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", "(.*?)")}$`);
        expect(captureGlob(pattern, text)).toEqual(lazy.exec(text)?.slice(1));
      }),
      seeded(3000),
    );
  });

  it.each([
    [{ fieldPath: "status.capacity" }, 'labelsFrom[0].fieldPath: "status.capacity" is no field'],
    [{ fieldPath: "metadata.annotations['drover.dev/state']" }, "Drover's own"],
    [{ fieldPath: BY_TYPE, value: "$1" }, "labelsFrom[0].value: $1 has no * to fill it"],
    [{ fieldPath: BY_TYPE, pattern: "*", value: "$2" }, "$2 has no * to fill it"],
    [{ fieldPath: BY_TYPE, pattern: "*", value: "a $1" }, "can give no label value"],
    [{ fieldPath: BY_TYPE, map: { a: "rack 7" } }, 'map.a: "rack 7" is not a valid value'],
    [{ fieldPath: BY_TYPE, key: "team" }, "is under labels too"],
    [{ fieldPath: BY_TYPE, key: "kubernetes.io/hostname" }, "is managed by Kubernetes"],
    [{ fieldPath: BY_TYPE, key: "node-restriction.kubernetes.io/x" }, "a kubelet sets"],
    [{ fieldPath: "spec.providerID", key: "kubernetes.io/role" }, "a kubelet sets"],
  ])("refuses %j", (source, message) => {
    expect(faultsOf(computing(source)[0].spec)).toContain(message);
  });
});

describe("cleanup of labels and annotations", () => {
  const keys = {
    old: "1",
    "legacy.example.com/a": "1",
    "topology.kubernetes.io/zone": "a",
    "kubernetes.io/hostname": "n1",
  };
  const left = (groups, input = node({ labels: keys })) => Object.keys(plan(input, groups).node.metadata.labels);
  const all = { removeLabels: [{ key: "*" }] };
  const SPARED = ["topology.kubernetes.io/zone", "kubernetes.io/hostname"];

  it("takes what it names for good, when its `when` holds", () => {
    const groups = [
      group("g", {
        removeLabels: [{ key: "legacy.*" }, { key: "old", when: { olderThan: "1h" } }],
        removeAnnotations: [{ key: "*" }],
      }),
    ];
    const { metadata } = plan(
      node({ labels: keys, annotations: { a: "1", "drover.dev/x": "1", "x.k8s.io/y": "1" } }),
      groups,
    ).node;
    expect([Object.keys(metadata.labels), Object.keys(metadata.annotations)]).toEqual([
      ["old", ...SPARED],
      ["drover.dev/x", "x.k8s.io/y"],
    ]);
  });

  it("takes one of Kubernetes' only by its exact key, and never the hostname", () => {
    expect([
      left([group("g", all)]),
      left([group("g", { removeLabels: SPARED.map((key) => ({ key })) })]).at(-2),
    ]).toEqual([SPARED, "legacy.example.com/a"]);
  });

  it.each([
    { template: { labels: { old: "1" } } },
    { template: { labels: { old: "1" } }, appliedBy: "Provisioner" },
    { template: { labels: { old: "2" } }, mode: "Observe" },
    { template: { labels: { old: 2 } } },
    { nodes: { matchLabels: { old: "other" } } },
    { nodes: { matchLabels: { old: 7 } } },
    { startupTaints: [{ ...taint("gate"), until: { matchLabels: { old: "1" } } }] },
    { exclude: [{ matchExpressions: [{ key: "old", operator: "Exists" }] }] },
    { template: { labelsFrom: [{ key: "new", fieldPath: "metadata.labels['old']", map: {} }] } },
    { conditionalTemplates: [{ name: "c", when: { not: { matchLabels: { old: "1" } } }, template: {} }] },
  ])("spares a label for %j", (spec) => {
    expect(left([group("g", all), group("h", spec)])).toEqual(["old", ...SPARED]);
  });

  it("is paced like any edit", () => {
    const nodes = sweepAt(
      0,
      pool(3, () => ({ labels: { old: "1" } })),
      [group("g", { ...all, rollout: {} })],
    );
    expect(nodes.map(({ metadata }) => metadata.labels?.old)).toEqual([undefined, "1", "1"]);
  });
});
