/** What a slip in `apiVersion` or `kind` does to the valid group beside it. */
import { describe, expect, it } from "vitest";
import { drover } from "../../../sandbox/install.ts";
import { parsePolicy, planNode } from "../../../shared/index.ts";
import { describeFaults } from "../../../shared/policy/policy.ts";
import { group, JOIN, taintsOf } from "../../support/builders.ts";
import { NOW, node } from "../../support/engine.ts";
import { scratch } from "../../support/scratch.ts";

const { write } = scratch();
const VALID = group("all", { template: { labels: { team: "ml" } } });
const SET = { nodeClass: "small", replicas: 2 };
const beside = (apiVersion, kind, spec) =>
  [{ apiVersion, kind, metadata: { name: "other" }, spec }, VALID].map((item) => JSON.stringify(item)).join("\n");

function outcome(text) {
  const policy = parsePolicy(text, "p.json");
  const joining = node({ taints: [`${JOIN}:NoSchedule`] });
  const planned = planNode({ node: joining, policy, now: NOW }).node;
  return { held: taintsOf(planned).includes(`${JOIN}:NoSchedule`), faults: describeFaults(policy) };
}

it.each([
  ["docker.dev/v1", "Image", {}],
  ["docker.dev/v1", "NodeGroup", { nodes: {} }],
  ["driver.dev/v1", "Driver", { nodes: {} }],
  ["karpenter.sh/v1", "NodeClass", {}],
])("ignores %s %s", (...resource) => {
  expect(outcome(beside(...resource))).toEqual({ held: false, faults: [] });
});

it.each([
  ["Nodeset", SET, "write NodeSet"],
  ["NodeClas", { template: { labels: { a: "b" } } }, "write NodeClass"],
  ["Widget", { size: 1 }, "write one of NodeGroup, NodeClass, NodeSet, NodeMaintenance"],
])("reports the kind %s, and lets Nodes join", (kind, spec, remedy) => {
  expect(outcome(beside("drover.dev/v1", kind, spec))).toEqual({ held: false, faults: [`p.json:1: kind: ${remedy}`] });
});

it.each([
  ["drover.dev/v1", "Nodegroup", "kind: write NodeGroup"],
  ["drover.dev/v1", "NodePool", "kind: write NodeGroup"],
  ["drover.dev/v1", "Nodeset", "kind: write NodeGroup"],
  ["drover.dev/v1", undefined, "kind: write NodeGroup"],
  ["dorver.dev/v1", "NodeGroup", "apiVersion: write drover.dev/v1"],
  ["v1", "NodeGroup", "apiVersion: write drover.dev/v1"],
])("holds joins for %s %s with a group's fields", (apiVersion, kind, fault) => {
  expect(outcome(beside(apiVersion, kind, { nodes: {} }))).toEqual({ held: true, faults: [`p.json:1: ${fault}`] });
});

describe("a misspelt NodeSet", () => {
  const text = beside("drover.dev/v1", "Nodeset", SET);

  it("may share its name with a group", () => {
    expect(parsePolicy(text.replace('"other"', '"all"')).groups.map(({ name }) => name)).toEqual(["all"]);
  });

  it.each([[["validate"]], [["plan", "--nodes", write("nodes.json", node())]]])("fails %j", async (args) => {
    expect(await drover([...args, "-f", "-"], { input: text })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("stdin:1: kind: write NodeSet"),
    });
  });
});
