import { describe, expect, it } from "vitest";
import { formatFault } from "../../../shared/base/fault.ts";
import { parseResources } from "../../../shared/files/resources.ts";
import { adviseOn } from "../../../shared/policy/compile/advice.ts";
import { compileGroups, parsePolicy } from "../../../shared/policy/compile/groups.ts";
import { group } from "../../support/builders.ts";

const HEAD = "apiVersion: drover.dev/v1\nkind: NodeGroup\nmetadata: {name: g}\nspec:\n";
const faultsIn = (text) => parsePolicy(text, "p.yaml").invalid.flatMap(({ faults }) => faults.map(formatFault));
/** The field under test is on line 6. */
const faultsOf = (field) => faultsIn(`${HEAD}  nodes: {}\n  ${field}\n`);

it.each([
  ["when: {anyOf: [{anyOf: []}]}", "when.anyOf[0].anyOf: anyOf cannot stand here"],
  ["when: {not: {}}", "when.not: has no clause; add one"],
  ["when: {not: {matchLabels: }}", "when.not.matchLabels: has no value"],
  ["when: {capacity: {memory: {min: 64GB}}}", 'when.capacity.memory.min: "64GB" is not a quantity'],
  ["when: {capacity: {cpu: {min: 4, max: 2}}}", "when.capacity.cpu.max: no amount is at least 4 and below 2"],
  [
    "when: {annotations: [{key: drover.dev/drained}]}",
    'when.annotations[0].key: "drover.dev/drained" is Drover\'s own',
  ],
  ["when: {}, maxMatching: half", 'maxMatching: "half" is not a budget'],
  ["when: {}, whileDrained: {labels: {a: b}}", "whileDrained: never applies, since the rule does not drain"],
  [
    "when: {}, drain: true, whileDrained: {labels: {node-restriction.kubernetes.io/a: b}}",
    "whileDrained.labels.node-restriction.kubernetes.io/a: grants the label",
  ],
])("refuses the rule {%s}", (fields, message) => {
  expect(faultsOf(`cordon: {rules: [{name: r, ${fields}}]}`)).toEqual([
    expect.stringContaining(`p.yaml:6: spec.cordon.rules[0].${message}`),
  ]);
});

describe("a fault names file, line, field and remedy", () => {
  it.each([
    [
      "template: {labels: {cuda: 12.40}}",
      'template.labels.cuda: 12.40 is a number; this field is text, so write "12.40"',
    ],
    ["template: {labels: {a: no}}", 'template.labels.a: no is a boolean; this field is text, so write "no"'],
    ["template: {labels: {a: 0x1F}}", 'template.labels.a: 0x1F is a number; this field is text, so write "0x1F"'],
    ["template: {labels: {a: }}", 'template.labels.a: has no value; write text, or "" for none'],
    ["template: {labels: {on: x}}", "template.labels.true: YAML reads this key as true, not as text; put it in quotes"],
    ["template: {labels: {a: two words}}", 'template.labels.a: "two words" is not a valid value; use at most 63'],
    ["template: {labels: {a/b/c: x}}", 'template.labels.a/b/c: "a/b/c" is not a valid key; write [prefix/]name'],
    ["template: {labels: {__proto__: x}}", 'template.labels.__proto__: "__proto__" is not a valid key'],
    ["template: {annotations: {__proto__: x}}", 'template.annotations.__proto__: "__proto__" is not a valid'],
    ["exclude: [{matchLabels: {__proto__: x}}]", 'exclude[0].matchLabels.__proto__: "__proto__" is not a valid key'],
    [
      "template: {labelsFrom: [{key: a, fieldPath: metadata.name, map: {__proto__: x}}]}",
      'template.labelsFrom[0].map.__proto__: "__proto__" cannot be looked up; remove the entry',
    ],
    ["template: {labels: [a=b]}", "template.labels: is a list; write a mapping"],
    [
      "template: {labels: {kubernetes.io/hostname: x}}",
      'template.labels.kubernetes.io/hostname: "kubernetes.io/hostname" is managed by',
    ],
    [
      "template: {annotations: {drover.dev/paused: x}}",
      'template.annotations.drover.dev/paused: "drover.dev/paused" is managed by',
    ],
    [
      "template: {taints: [{key: node.kubernetes.io/not-ready, effect: NoExecute}]}",
      'template.taints[0].key: "node.kubernetes.io/not-ready" is managed',
    ],
    [
      'template: {taints: ["a=b:NoExecute"]}',
      `template.taints[0]: "a=b:NoExecute" is kubectl's short form of a taint; write {key: a, value: "b", effect: NoExecute}`,
    ],
    [
      "template: {taints: [{key: a, effect: noschedule}]}",
      'template.taints[0].effect: "noschedule" is not one of NoSchedule, PreferNoSchedule, NoExecute; write NoSchedule',
    ],
    ["template: {taints: [{key: a}]}", "template.taints[0].effect: is required; write one of"],
    [
      "template: {taints: [{key: a, effect: NoExecute}, {key: a, effect: NoExecute}]}",
      "template.taints[1]: the taint a:NoExecute is repeated",
    ],
    ["tempalte: {}", "tempalte: unknown field; did you mean template?"],
    ["template: {colour: x}", "template.colour: unknown field; the fields here are labels, annotations, taints"],
    ['priority: "5"', 'priority: "5" is text; write a whole number, without quotes'],
    ["priority: 1.5", "priority: 1.5 is a number; write a whole number"],
    ["exclude: [{matchLabels: }]", "exclude[0].matchLabels: has no value"],
    ["exclude: [{names: []}]", "exclude[0].names: is an empty list"],
    [
      "exclude: [{matchExpressions: [{key: a, operator: In}]}]",
      "exclude[0].matchExpressions[0].values: In needs at least one value",
    ],
    ["removeTaints: [{key: a, when: }]", "removeTaints[0].when: has no value"],
    [
      "removeTaints: [{key: a, when: {olderThan: 10 min}}]",
      'removeTaints[0].when.olderThan: "10 min" is not a duration',
    ],
    ["removeTaints: [{key: a, when: {olderThan: 600}}]", "removeTaints[0].when.olderThan: 600 is not a duration"],
    [
      "removeTaints: [{key: a, when: {conditions: [{type: X, status: True}]}}]",
      'removeTaints[0].when.conditions[0].status: True is a boolean; this field is text, so write "True"',
    ],
    ["cordon: {maxUnavailable: 150%}", 'cordon.maxUnavailable: "150%" is not a budget'],
    ["cordon: {maxUnavailable: -1}", "cordon.maxUnavailable: -1 is too small; the least is 0"],
    [
      "cordon: {windows: [{timeZone: Europe/Berlim}]}",
      'cordon.windows[0].timeZone: "Europe/Berlim" is not a known time zone',
    ],
    ['cordon: {windows: [{start: "25:00"}]}', 'cordon.windows[0].start: "25:00" is not a time of day'],
    [
      "cordon: {windows: [{days: [Saturday]}]}",
      'cordon.windows[0].days[0]: "Saturday" is not one of Mon, Tue, Wed, Thu, Fri, Sat, Sun; write Sat',
    ],
    ["cordon: {rules: [{name: a, when: {}}, {name: a, when: {}}]}", "cordon.rules[1]: the rule name a is repeated"],
  ])("%s", (field, message) => {
    expect(faultsOf(field)).toEqual([expect.stringContaining(`p.yaml:6: spec.${message}`)]);
  });

  it("gives every fault of a group, in the order of the file", () => {
    const text = `${HEAD}  nodes:\n    matchLabel: {}\n  mode: enforce\n  template:\n    labels:\n      a: 1\n`;
    expect(faultsIn(text).map((fault) => fault.split(": ").slice(0, 2).join(" "))).toEqual([
      "p.yaml:6 spec.nodes.matchLabel",
      "p.yaml:7 spec.mode",
      "p.yaml:10 spec.template.labels.a",
    ]);
  });

  it("finds the line through an anchor, and in JSON", () => {
    expect(
      faultsIn(
        `${HEAD}  nodes:\n    matchLabels: &shared\n      a: 1.10\n  template:\n    labels:\n      <<: *shared\n`,
      ),
    ).toEqual([
      expect.stringContaining("p.yaml:7: spec.nodes.matchLabels.a: 1.10"),
      expect.stringContaining("p.yaml:7: spec.template.labels.a: 1.10"),
    ]);
    const json = JSON.stringify(
      { apiVersion: "drover.dev/v1", kind: "NodeGroup", metadata: { name: "g" }, spec: { nodes: 7 } },
      null,
      "\t",
    );
    expect(faultsIn(`{"kind":"Secret"}\n${json}`)).toEqual([
      expect.stringContaining("p.yaml:9: spec.nodes: 7 is a number"),
    ]);
  });

  it.each([
    ["kind: NodeGroup", "kind: Nodegroup", "p.yaml:2: kind: write NodeGroup"],
    ["drover.dev/v1", "drover.dev/v2", "p.yaml:1: apiVersion: write drover.dev/v1"],
    ["drover.dev/v1", "drover.io/v1", "p.yaml:1: apiVersion: write drover.dev/v1"],
  ])("takes a slip in %s for an invalid group, not for another kind", (right, wrong, message) => {
    expect(faultsIn(`${HEAD.replace(right, wrong)}  nodes: {}\n`)).toEqual([message]);
  });

  it("lets neither of two groups with one name win", () => {
    const policy = parsePolicy(`${HEAD}  nodes: {}\n---\n${HEAD}  nodes: {}\n`);
    expect([policy.groups, policy.invalid.map(({ faults }) => faults[0].line)]).toEqual([[], [3, 9]]);
  });
});

describe("metadata", () => {
  const faultsWith = (fields) => faultsIn(`${HEAD.replace("name: g", `name: g, ${fields}`)}  nodes: {}\n`);

  it.each([
    ["lables: {a: b}", "lables: unknown field; did you mean labels?"],
    ["labels: {a: 1.10}", 'labels.a: 1.10 is a number; this field is text, so write "1.10"'],
    ["annotations: {a: yes}", 'annotations.a: yes is a boolean; this field is text, so write "yes"'],
    ["labels: {a: two words}", 'labels.a: "two words" is not a valid value'],
    ["annotations: {a/b/c: x}", 'annotations.a/b/c: "a/b/c" is not a valid key'],
    ["labels: [a]", "labels: is a list; write a mapping"],
    ["finalizers: a", 'finalizers: "a" is text; write a list'],
    ["resourceVersion: 7", 'resourceVersion: 7 is a number; this field is text, so write "7"'],
  ])("%s is a fault", (fields, message) => {
    expect(faultsWith(fields)).toEqual([expect.stringContaining(`p.yaml:3: metadata.${message}`)]);
  });

  it("may have fields with no value", () => {
    expect(faultsWith("labels: null, creationTimestamp: null")).toEqual([]);
  });

  it("is taken as it is from the cluster, which may know newer fields", () => {
    const value = { ...group("g"), metadata: { name: "g", newer: true } };
    expect(compileGroups([{ value, source: "cluster" }])[0].faults).toEqual([]);
  });
});

describe("a group that grants a privilege", () => {
  const RESTRICTED = "node-restriction.kubernetes.io/pci";

  it.each([
    ["{matchLabels: {pool: a}}", "", false],
    ["{matchLabels: {pool: a}}", "trustKubeletLabels: true", true],
    ['{names: ["cp-*"]}', "", true],
    ['{names: ["cp-*", "*-cp"]}', "", false],
    ["{roles: [infra]}", "", true],
    [`{matchLabels: {${RESTRICTED}: a, pool: a}}`, "", true],
    [`{matchExpressions: [{key: ${RESTRICTED}, operator: Exists}]}`, "", true],
    [`{matchExpressions: [{key: ${RESTRICTED}, operator: DoesNotExist}]}`, "", false],
    ["{matchLabels: {node.kubernetes.io/pool: a}}", "", false],
    ['{names: ["cp-*"]}', "exclude: [{matchLabels: {pool: b}}]", false],
    ['{names: ["cp-*"]}', "exclude: [{roles: [edge]}]", true],
  ])("with nodes %s and %s is valid: %s", (nodes, more, valid) => {
    for (const grant of [
      "role: master",
      "template: {labels: {kubernetes.io/role: control-plane}}",
      `template: {labels: {${RESTRICTED}: x}}`,
    ]) {
      const faults = faultsIn(`${HEAD}  nodes: ${nodes}\n  ${grant}\n  ${more}\n`);
      expect(faults).toEqual(valid ? [] : [expect.stringContaining("or set trustKubeletLabels: true")]);
    }
  });
});

it("warns when a selector reads a label that a group writes", () => {
  const text = `${HEAD}  nodes: {}\n  role: worker\n---\n${HEAD.replace("name: g", "name: h")}  nodes: {roles: [worker]}\n`;
  expect(adviseOn(compileGroups(parseResources(text, "p.yaml"))).map(formatFault)).toEqual([
    expect.stringContaining("p.yaml:12: spec.nodes: reads node-role.kubernetes.io/worker, which group g writes"),
  ]);
});
