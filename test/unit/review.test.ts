/** What a reviewer reads: the plan as a comment, the fleet's status, and the table of Nodes. */
import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { formatMarkdown } from "../../cli/plan/markdown.ts";
import { layOut } from "../../cli/status/screen.ts";
import { plainText } from "../../cli/terminal.ts";
import { drover } from "../../sandbox/install.ts";
import { pod, running } from "../simulator/support.ts";
import { cordonWhenBad, group } from "../support/builders.ts";
import { scratch } from "../support/scratch.ts";

const { write } = scratch();
const asNode = (node) => ({ apiVersion: "v1", kind: "Node", ...node });
const offline = (args, groups, objects, env) =>
  drover([...args, "-f", write("policy.json", groups), "--nodes", write("fleet.json", objects)], { env });

describe("plan -o markdown", () => {
  const context = { knowsPods: true, isOwn: () => true };
  const label = (key, to) => ({ kind: "label", key, to, group: "g", reason: "template of group g" });
  const fleetOf = (size, entryOf) => ({
    unmanaged: [],
    nodes: Array.from({ length: size }, (_, index) => ({
      name: `n${index}`,
      groups: [],
      patch: [],
      changes: [],
      warnings: [],
      ...entryOf(index),
    })),
  });

  it("gives the verdict, then the workloads, then the changes, also those that wait", async () => {
    const cart = { apiVersion: "v1", kind: "Pod", ...pod("shop/cart", "n1") };
    const groups = [group("g", { template: { taints: [{ key: "x", effect: "NoSchedule" }] } })];
    const { stdout } = await offline(["plan", "-o", "markdown"], groups, [
      asNode(running("n1")),
      asNode(running("n2")),
      cart,
    ]);
    expect(stdout.match(/^#+ .*/gm)).toEqual([
      "## Drover: the edit would be held, since it leaves 1 workload with no Node",
      "### Stranded workloads",
      "### Displaced workloads",
      "### Changes",
      "### Warnings",
      "### Notes",
    ]);
    expect(stdout).toContain("**2 Nodes**: `n1, n2`\n\n```diff\n+ taint x:NoSchedule");
  });

  it("folds 5,000 Nodes together though a computed label differs on each", () => {
    const text = formatMarkdown(
      fleetOf(5000, (index) => ({ changes: [label("team", "ml"), label("rack", `r${index}`)] })),
      context,
    );
    expect(text).toContain(
      "**5000 Nodes**: `n0, n1, n2, n3, n4 and 4995 more`\n\n```diff\n+ label rack=(varies)   # group g\n+ label team=ml",
    );
  });

  it("fits a comment when nothing folds, and says what it left out", () => {
    const long = "x".repeat(3000);
    const entryOf = (index) => ({
      changes: Array.from({ length: 5 }, (_, key) => label(`${long}-${index}-${key}`, "v")),
      warnings: [`${index} ${long}`],
      error: long,
      displaced: [{ pod: `p${index}`, workload: `Pod a/${index}`, why: long }],
    });
    const text = formatMarkdown(fleetOf(5000, entryOf), context);
    expect([text.length <= 65_536, text.match(/more did not fit/g).length]).toEqual([true, 4]);
  });

  it.each([
    "@team #1 https://example.com",
    "[a](b) ![c](d) <img src=x>",
    "` `` ```\n````\n| a | b |\n|-|-|\n# h",
    "</details><!-- `",
  ])("keeps %j as text", (text) => {
    const report = {
      ...fleetOf(1, () => ({
        name: text,
        changes: [label(text, text)],
        warnings: [text],
        displaced: [{ pod: text, workload: text, why: text }],
      })),
      stranded: [{ group: text, namespace: text, kind: text, name: text, pods: 1, why: text }],
      errors: [text],
      notes: [text],
    };
    const html = new MarkdownIt({ html: true, linkify: true }).render(formatMarkdown(report, context));
    const outsideCode = html.replace(/<code.*?<\/code>/gs, "");
    expect([...new Set(outsideCode.match(/<\w+|<!/g))].sort()).toEqual([
      "<h2",
      "<h3",
      "<li",
      "<p",
      "<pre",
      "<strong",
      "<ul",
    ]);
    expect(outsideCode).not.toMatch(/[@#|`[]|example/);
  });
});

describe("status", () => {
  const zone = (name, states) => ({ name, nodes: states.map((state, index) => ({ name: `n${index}`, state })) });
  const screenOf = (groups, rows = 24, stuck = []) =>
    layOut({ nodes: 0, unmanaged: 0, requests: [], groups, stuck }, { columns: 80, rows }).map(plainText);

  it("has a sign for each state, a cell for each Node by zone, and the command that helps", async () => {
    const nodes = [
      running("n1", { zone: "a", v: "1" }),
      running("n2", { zone: "a" }),
      { ...running("n3", { zone: "b" }), spec: { unschedulable: true } },
    ];
    const groups = [
      group("g", { rollout: { topologyKey: "zone" }, template: { labels: { v: "1" } } }),
      group("bad", { nodes: { names: ["x"] }, role: 1 }),
    ];
    const { stdout } = await offline(["status"], groups, nodes.map(asNode));
    expect(stdout).toMatch(
      /\n\ng \[#{6}\.{7}_{7}\] 1 updated, 1 waiting, 1 out of service\n {2}a {2}#\.\n {2}b {2}_\n/,
    );
    expect(stdout).toMatch(/^3 Nodes, 1 group\n\nStuck:\n.*spec\.role.*\$ drover doctor\n\ng /s);
  });

  it("never hides one failed Node among 5,000", () => {
    const lines = screenOf([{ name: "g", zones: [zone("a", [...Array(4998).fill("updated"), "failed", "inFlight"])] }]);
    expect(lines.slice(2, 4)).toEqual([
      "g [##################>X] 4998 updated, 1 in flight, 1 failed",
      expect.stringMatching(/^ {2}a {2}#+>X {2}\d+ Nodes a cell$/),
    ]);
  });

  it("fits 80 by 24 with 50 groups of 200 zones, and puts the troubled one first", () => {
    const zones = (state) =>
      Array.from({ length: 200 }, (_, index) =>
        zone(`a-very-long-name-for-the-rack-${index}`, [index === 150 ? state : "updated"]),
      );
    const groups = Array.from({ length: 50 }, (_, index) => ({
      name: `group-${index}`.repeat(5),
      zones: zones(index === 42 ? "failed" : "updated"),
    }));
    const lines = screenOf(groups, 24, [{ problem: "long ".repeat(60), help: "drover doctor" }]);
    expect([lines.length < 24, Math.max(...lines.map(({ length }) => length)) <= 80]).toEqual([true, true]);
    const first = lines.findIndex((line) => line.startsWith("group-"));
    expect(lines.slice(first, first + 2)).toEqual([
      expect.stringMatching(/^group-42.*1 failed/),
      expect.stringMatching(/X$/),
    ]);
  });
});

it("nodes fits the terminal, and -o wide has all", async () => {
  const nodes = ["n1", "n2"].map((name) => asNode(running(name, { bad: "true" })));
  const table = async (...flags) =>
    (await offline(["nodes", ...flags], [group("g", cordonWhenBad())], nodes, { COLUMNS: "80" })).stdout;
  const [fitted, wide] = [await table(), await table("-o", "wide")];
  expect([Math.max(...fitted.split("\n").map(({ length }) => length)), fitted]).toEqual([
    80,
    expect.stringMatching(/waiting, rule bad.*\.\.\.\n/),
  ]);
  expect(wide).toMatch(/ORPHANED.*cordoned or not Ready: n1/s);
});

describe("a snapshot", () => {
  it("from kubectl cluster-info dump is named as that", async () => {
    const dump = `{\n  "kind": "NodeList",\n  "items": []\n}\n==== START logs for container a of pod b/c ====\nI0101: up\n`;
    expect((await offline(["plan"], [group("g")], dump)).stderr).toMatch(
      /is the output of "kubectl cluster-info dump".*kubectl get nodes/,
    );
  });

  it.each(
    [
      ["JSON", `{"kind":"List","items":[${"{},".repeat(10_000_000)}{}]}`, "more values than fit"],
      ["YAML", "- {}\n".repeat(6_000_000), "more values than fit"],
      ["smaller JSON", `[${"{},".repeat(900_000)}{}]`, "more than the limit of 500000 objects"],
    ].map(([format, text, words]) => ({ format, text, words })),
  )("of empty items in $format is refused, and does not crash a small heap", async ({ text, words }) => {
    const { code, stderr } = await offline(["plan"], [group("g")], text, { NODE_OPTIONS: "--max-old-space-size=256" });
    expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining(words)]]);
  });
});
