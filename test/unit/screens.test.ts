/** What the views for a person look like. */

import { expect, it } from "vitest";
import { diffShapes } from "../../cli/shape-diff.ts";
import { layOut } from "../../cli/status/screen.ts";
import { plainText } from "../../cli/terminal.ts";
import { usesLines } from "../../cli/uses/view.ts";
import { taint } from "../support/builders.ts";

it("has all that is stuck come first and whole on a small screen, and folds the groups at rest", () => {
  const groups = Array.from({ length: 30 }, (_, index) => ({
    name: `pool-${index}`,
    zones: [{ name: "a", nodes: [{ name: `n${index}`, state: index >= 28 ? "waiting" : "updated" }] }],
  }));
  const stuck = Array.from({ length: 6 }, (_, index) => ({
    problem: `problem ${index}: ${"a long story ".repeat(20)}and its remedy`,
    help: `drover explain n${index}`,
  }));
  const lines = layOut({ nodes: 30, unmanaged: 0, groups, requests: [], stuck }, { columns: 80, rows: 24 }).map(
    plainText,
  );
  const text = lines.join(" ").replace(/ +/g, " ");
  expect([lines[2], Math.max(...lines.map(({ length }) => length)) <= 80]).toEqual(["Stuck:", true]);
  for (const { problem, help } of stuck) expect(text).toContain(`${problem} $ ${help}`);
  expect(text).toMatch(/pool-28 \[\.+\] 1 waiting.*pool-29 \[.*28 groups are at rest: pool-0, pool-1, /);
});

it("compares two revisions by the names of their entries, and leaves out the terms", () => {
  const entry = (name, tier) => ({ name, when: {}, template: { labels: { tier } } });
  const base = { nodes: {}, priority: 0, mode: "Enforce" };
  const before = {
    ...base,
    template: { taints: [taint("a=1"), taint("b"), taint("c")] },
    conditionalTemplates: [entry("hot", "1")],
    rollout: { soak: "1m" },
  };
  const after = {
    ...base,
    priority: 5,
    template: { taints: [taint("c"), taint("a=2"), taint("b:NoExecute")] },
    conditionalTemplates: [entry("hot", "2")],
  };
  expect(diffShapes(before, after)).toEqual([
    { path: "conditionalTemplates[hot].template.labels[tier]", from: "1", to: "2" },
    { path: "priority", to: 5 },
    { path: "template.taints[a:NoSchedule].value", from: "1", to: "2" },
    { path: "template.taints", to: taint("b:NoExecute") },
    { path: "template.taints", from: taint("b") },
  ]);
});

it("has the many groups that set one value share a line of `uses`", () => {
  const setter = (value, index) => ({ as: "label", group: `g${index}`, nodes: 2, values: [value] });
  const setBy = ["front", ...Array(29).fill("back")].map(setter);
  const report = { key: "tier", nodes: 60, allNodes: 60, setBy, readBy: [], dependents: [], warnings: [], notes: [] };
  expect(usesLines(report).slice(3).map(plainText)).toEqual([
    "  group g0: a label on 2 Nodes (front)",
    "  29 groups (g1, g2, g3 and 26 more): a label on 58 Nodes (back)",
  ]);
});
