/** Which group `drover why` blames for a label that a pod misses. */
import { describe, expect, it } from "vitest";
import { explainPending, memberOf } from "../../../shared/engine/index.ts";
import { cordonWhenBad, group } from "../../support/builders.ts";
import { node, policyFor } from "../../support/engine.ts";
import { rollOut } from "../../support/rollouts.ts";

/** The group has had each of these specs in turn. */
function blamed(specs, asks, labels = {}) {
  const history = specs.map((spec) => [group("g", spec)]);
  const nodes = history.reduce((fleet, groups) => rollOut(fleet, groups), [node({ labels })]);
  const policies = history.map(policyFor);
  const edits = policies
    .map((one, at) => ({ name: "g", revision: `r${at}`, before: policies[at - 1]?.group("g"), after: one.group("g") }))
    .reverse();
  const policy = policies.at(-1);
  const placement = { selector: [], ties: [], topologyKeys: [], tolerations: [], ...asks };
  return explainPending(placement, [memberOf(nodes[0], policy)], { policy, edits }).obstacles;
}
const selecting = (labels) => ({ selector: Object.entries(labels) });
const byEdit = (what) => [{ group: "g", cause: "edit", what, revision: "r1", nodes: ["n1"] }];
const OTHER = { template: { labels: { other: "1" } } };
const LATER = { template: { labels: { other: "2" } } };

describe("a computed label", () => {
  const COMPUTING = { template: { labelsFrom: [{ key: "size", fieldPath: "metadata.labels['cores']" }] } };
  const CORES = { cores: "16" };

  it("is blamed on the revision that dropped it", () => {
    expect(blamed([COMPUTING, OTHER, LATER], selecting({ size: "16" }), CORES)).toEqual(
      byEdit("the loss of the label size=16"),
    );
  });

  it.each([
    ["Gt", "8", "9"],
    ["Lt", "32", "31"],
  ])("is blamed for a pod that compares it by %s", (operator, bound, value) => {
    const affinity = [[{ key: "size", operator, values: [bound] }]];
    expect(blamed([COMPUTING, OTHER], { affinity }, CORES)).toEqual(byEdit(`the loss of the label size=${value}`));
  });

  it("is not blamed while the group still computes it, with another value", () => {
    const edited = { template: { ...COMPUTING.template, ...OTHER.template } };
    expect(blamed([COMPUTING, edited], selecting({ size: "64" }), CORES)).toEqual([]);
  });
});

describe("a role", () => {
  const ROLE = "node-role.kubernetes.io/edge";
  const EDGE = { role: "edge" };

  it("is blamed on the revision that dropped it", () => {
    expect(blamed([EDGE, OTHER, LATER], selecting({ [ROLE]: "" }))).toEqual(byEdit(`the loss of the label ${ROLE}=`));
  });

  it("is not blamed if the pod would not have fitted with it", () => {
    expect(blamed([EDGE, OTHER], selecting({ [ROLE]: "", disk: "ssd" }))).toEqual([]);
  });
});

describe("what a Node has while it is cordoned", () => {
  const marking = (whileCordoned) => [cordonWhenBad({}, { maxUnavailable: "100%", whileCordoned })];
  const LABELS = { bad: "true", lb: "in" };
  const BY_RULE = [{ group: "g", cause: "cordon", what: "the cordon of its rule bad", nodes: ["n1"] }];

  it("is blamed on the rule, for a pod that tolerates the cordon", () => {
    const asks = { ...selecting({ lb: "in" }), tolerations: [{ operator: "Exists" }] };
    expect(blamed(marking({ labels: { lb: "out" } }), asks, LABELS)).toEqual(BY_RULE);
  });

  it("counts the Node once, for a pod that the cordon keeps off too", () => {
    expect(blamed(marking({ labels: { lb: "out" } }), selecting({ lb: "in" }), LABELS)).toEqual(BY_RULE);
  });
});
