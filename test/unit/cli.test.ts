import { load } from "js-yaml";
import { describe, expect, it } from "vitest";
import { parseLabelSelector } from "../../cli/label-selector.ts";
import manifest from "../../package.json" with { type: "json" };
import { drover } from "../../sandbox/install.ts";
import { parseYaml } from "../../shared/files/yaml.ts";
import { cordonWhenBad, deckhouseGroup, group, resource, taint } from "../support/builders.ts";
import { applyPatch, node } from "../support/engine.ts";
import { scratch } from "../support/scratch.ts";

const { write } = scratch();
const ESCAPE = "\u001b";
const NODES = [
  node({ name: "a", labels: { pool: "gpu" } }),
  node({ name: "b", labels: { pool: "gpu" } }),
  node({ name: "c", labels: { pool: "gpus" } }),
];
const GPU = group("gpu", {
  nodes: { matchLabels: { pool: "gpu" } },
  template: { labels: { team: "ml" }, taints: [taint("gpu:NoExecute")] },
});

function offline(args, { groups = [GPU], nodes = NODES, env } = {}) {
  return drover([...args, "-f", "-", "--nodes", write("nodes.json", nodes)], { input: JSON.stringify(groups), env });
}

describe("plan", () => {
  it("folds Nodes that get the same change, and says that it knows no pods", async () => {
    const { code, stdout, stderr } = await offline(["plan"]);
    expect([code, stdout]).toEqual([
      0,
      "a, b (2 Nodes)\n  + label team=ml   # template of group gpu\n  + taint gpu:NoExecute   # template of group gpu\n\n",
    ]);
    expect(stderr).toContain("--nodes holds no Pod, Deployment, StatefulSet");
    expect(stderr).toContain("2 Nodes would change; 1 unmanaged (c)");
  });

  it("prints an entry for every Node, with a patch that applies to it, as JSON and as YAML", async () => {
    const { code, stdout } = await offline(["plan", "-o", "json", "--exit-code"]);
    const report = JSON.parse(stdout);
    expect([code, report.unmanaged, report.nodes[2]]).toEqual([
      2,
      ["c"],
      { name: "c", groups: [], patch: [], changes: [], warnings: [] },
    ]);
    expect(applyPatch(NODES[0], report.nodes[0].patch).metadata.labels).toEqual({ pool: "gpu", team: "ml" });
    expect(load((await offline(["plan", "-o", "yaml"])).stdout)).toEqual(report);
  });

  it("does the rest and exits 1 with an invalid group", async () => {
    const { code, stdout } = await offline(["plan", "--exit-code"], { groups: [GPU, group("bad", { mode: "On" })] });
    expect([code, stdout]).toEqual([1, expect.stringContaining("team=ml")]);
  });

  it.each(["UTC", "Pacific/Auckland", "America/Los_Angeles"])(
    "shows cordons at --now, within the budget, on a host in %s",
    async (TZ) => {
      const groups = [
        group(
          "g",
          cordonWhenBad(
            { when: {} },
            { windows: [{ days: ["Sat"], start: "22:00", end: "04:00", timeZone: "Europe/Berlin" }] },
          ),
        ),
      ];
      const at = (now) => offline(["plan", "--now", now], { groups, env: { TZ } });
      expect(await at("2026-03-29T01:59:00Z")).toMatchObject({
        stdout: "a\n  + cordon   # rule bad of group g\n\n",
        stderr: expect.stringContaining("b, c: rule bad of group g waits: the budget of group g is 1"),
      });
      expect((await at("2026-03-29T04:00:00+02:00")).stdout).toBe("");
    },
  );

  it("uses colour only where it is wanted", async () => {
    expect((await offline(["plan"], { env: { FORCE_COLOR: "1" } })).stdout).toContain(`${ESCAPE}[32m  + label`);
    expect((await offline(["plan"], { env: { FORCE_COLOR: "1", NO_COLOR: "1" } })).stdout).not.toContain(ESCAPE);
  });
});

it("explains the clause that fails, and warns that the group matches no Node", async () => {
  expect((await offline(["explain", "c"])).stdout).toContain(
    "gpu   no: matchLabels wants pool=gpu, but the Node has pool=gpus",
  );
  expect((await offline(["plan"], { nodes: [NODES[2]] })).stderr).toContain("group gpu matches no Node");
});

it("explains who owns each key and what each taint waits for", async () => {
  const groups = [
    GPU,
    group("all", {
      priority: -1,
      template: { labels: { team: "x" } },
      removeTaints: [{ key: "gate", when: { allocatable: ["gpu"] } }],
    }),
  ];
  const nodes = [
    node({ name: "a", labels: { pool: "gpu", team: "old" }, taints: ["gate", "theirs"], unschedulable: true }),
  ];
  expect(JSON.parse((await offline(["explain", "a", "-o", "json"], { groups, nodes })).stdout)).toMatchObject({
    keys: [{ key: "team", group: "gpu", was: "old", note: "outranks all" }, { key: "gpu:NoExecute" }],
    taints: [
      { why: "waits for: allocatable wants gpu above zero (group all)" },
      { why: "stays: it is someone else's" },
      { why: "stays: template of group gpu" },
    ],
    cordon: { lines: ["someone else cordoned the Node, so Drover will not uncordon it"] },
  });
});

it.each([["plan"], ["plan", "-o", "json"], ["plan", "-o", "yaml"], ["nodes"], ["explain", "a*"]])(
  "lets no escape from a Node reach the terminal in %s %s %s",
  async (...args) => {
    const hostile = `${ESCAPE}[2J\u009b\u202e\nerror: forged`;
    const groups = [group("g", { template: { annotations: { note: hostile, other: "\u202e" } } })];
    const { stdout, stderr } = await offline(args, {
      groups,
      nodes: [node({ name: `a${hostile}`, annotations: { note: `old${hostile}` } })],
    });
    expect(stdout).toContain("forged");
    for (const harmful of [ESCAPE, "\u009b", "\u202e", "\nerror: forged"])
      expect(stdout + stderr).not.toContain(harmful);
  },
);

it("validates every file, and every kind", async () => {
  const files = [
    write("a.yaml", "a: ["),
    write("b.json", group("g", { mode: "On" })),
    write("c.json", resource("NodeSet", "s", { nodeClass: "c", replicas: 5001 })),
  ];
  const { code, stdout, stderr } = await drover(["validate", "-f", ...files]);
  expect([code, stdout, stderr.trim().split("\n")]).toEqual([
    1,
    "",
    [/a.yaml:\d+: /, /b.json:1: spec.mode: "On" is not one of/, /c.json:1: spec.replicas: 5001 is too large/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  ]);
  expect(await drover(["validate", "-f", "examples/policy"])).toEqual({
    code: 0,
    stdout: "valid: 2 NodeGroups\n",
    stderr: "",
  });
});

it("imports Deckhouse groups as native ones that give the same Nodes", async () => {
  const nodeTemplate = { labels: { v: "1.10", ok: "no" }, taints: [taint("t")] };
  const groups = ["Static", "CloudEphemeral"].map((nodeType) =>
    deckhouseGroup(nodeType.toLowerCase(), { nodeType, nodeTemplate }),
  );
  const nodes = groups.map(({ metadata: { name } }) =>
    node({ name, labels: { "node.deckhouse.io/group": name }, taints: ["t", "node.deckhouse.io/uninitialized"] }),
  );
  const imported = (await drover(["import", "-f", write("deckhouse.json", groups)])).stdout;
  expect(imported).not.toContain("deckhouse.io/v1");
  const native = await drover(["plan", "-o", "json", "-f", "-", "--nodes", write("nodes.json", nodes)], {
    input: imported,
  });
  expect(JSON.parse(native.stdout).nodes.map(({ patch }) => patch.length > 0)).toEqual([true, true]);
  expect(native.stdout).toBe((await offline(["plan", "-o", "json"], { groups, nodes })).stdout);
});

it.each([
  [["plan", "--now", "2026-02-30T00:00:00Z"], "RFC 3339"],
  [["plan", "--now", "2026-06-03T12:00:00"], "with a T and an offset"],
  [["plan", "-f", "-", "--nodes", "-"], "not both"],
  [["plan"], "no cluster is configured"],
  [["plan", "--kubeconfig", "nowhere"], "nowhere: no such file"],
  [["plna"], "Did you mean plan?"],
  [["release"], "name the groups"],
  [["hook"], "BINDING_CONTEXT_PATH is not set"],
  [["manifests", "--webhook-url", "http://127.0.0.1/admit"], "only https://"],
  [["manifests", "--webhook-url", "https://127.0.0.1/admit?token=x"], "put the token in the path"],
  [["manifests", "--webhook-url", "https://127.0.0.1/admit", "--ca-file", "package.json"], "holds no PEM certificate"],
])("meets the mistake %j with a remedy and no stack", async (args, message) => {
  const { code, stdout, stderr } = await drover(args);
  expect([code, stdout, stderr]).toEqual([1, "", expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

it.each([
  ["https://127.0.0.1:1/admit/", "has an empty token"],
  ["https://drover.example.com/admit/", "has an empty token"],
  ["https://drover.example.com/admit", "has no token"],
  ["https://drover.example.com/admit//", "does not end in /admit/TOKEN"],
  ["https://drover.example.com/", "does not end in /admit/TOKEN"],
  ["https://drover.example.com/admit/t", undefined],
  ["https://127.0.0.1:1/admit", undefined],
])("prints manifests for %s with the warning %s", async (url, warning) => {
  const { code, stderr } = await drover(["manifests", "--webhook-url", url]);
  expect([code, stderr]).toEqual([0, warning ? expect.stringContaining(warning) : ""]);
});

it("quotes all text that kubectl would read as something else", async () => {
  const words = ["0X1F", "0B1", "0O7", "0x_1", "1_0", "1e3", "1_e3", "1.", "y", "No", "NULL", "010", "plain"];
  const labels = Object.fromEntries(words.filter((word) => word !== "1.").map((word) => [word, word]));
  const annotations = Object.fromEntries(
    [...words, "-0X1", "+.5", ".NaN", "~", "<<", ""].map((word, at) => [`a${at}`, word]),
  );
  const input = JSON.stringify(
    deckhouseGroup("g", { nodeType: "CloudEphemeral", nodeTemplate: { labels, annotations } }),
  );
  const { stdout } = await drover(["import", "-f", "-"], { input });
  const { spec } = parseYaml(stdout, "stdout")[0];
  expect([spec.template, spec.trustKubeletLabels]).toEqual([{ labels, annotations }, true]);
  expect(stdout).toContain("plain: plain\n");
});

it("can name the webhook by a Service", async () => {
  const { stdout } = await drover([
    "manifests",
    "--webhook-service",
    "--webhook-url",
    "https://drover.ns.svc/admit/t",
    "-o",
    "json",
  ]);
  expect(JSON.parse(stdout).items.at(-1).webhooks[0].clientConfig).toEqual({
    service: { namespace: "ns", name: "drover", port: 443, path: "/admit/t" },
  });
});

it("has a version, and examples in the help of every command", async () => {
  expect((await drover(["--version"])).stdout).toBe(`${manifest.version}\n`);
  const commands = [...(await drover(["--help"])).stdout.matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);
  expect(commands).toHaveLength(19);
  for (const name of [...commands, "resume", "rollout status"])
    expect((await drover([...name.split(" "), "--help"])).stdout).toContain("Examples:");
});

describe("-l", () => {
  const labels = new Map(Object.entries({ a: "1", empty: "", "example.com/in": "in" }));

  it.each(
    Object.entries({
      "a=1": true,
      "a == 1": true,
      "a!=1": false,
      "b!=1": true,
      a: true,
      "!a": false,
      "!b": true,
      "empty=": true,
      "b=": false,
      "a in (1, 2)": true,
      "a notin (1)": false,
      "b notin (1)": true,
      "empty in (x,)": true,
      "example.com/in in (in)": true,
      "a>0": true,
      "a<1": false,
      "empty<1": false,
      "a=1,!b,empty": true,
      "a=1,b": false,
    }),
  )("%s is %s", (text, expected) => {
    expect(parseLabelSelector(text)(labels)).toBe(expected);
  });

  it.each(["", "a=1,", "a in 1", "a in (1", "a=1 b", "!a=1", "a>x", "=1", "a=b=c", "a=-"])("refuses %j", (text) => {
    expect(() => parseLabelSelector(text)).toThrow("did not expect");
  });
});

it("plans Nodes in the order of their file, and lists the unmanaged by name", async () => {
  const { stdout } = await offline(["plan", "-o", "json"], { nodes: [node({ name: "z" }), node({ name: "a" })] });
  expect(JSON.parse(stdout)).toMatchObject({ nodes: [{ name: "z" }, { name: "a" }], unmanaged: ["a", "z"] });
});
