import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { messageOf } from "../../../shared/base/errors.ts";
import { readInput } from "../../../shared/files/files.ts";
import { nodesAmong } from "../../../shared/files/nodes.ts";
import { parseResources } from "../../../shared/files/resources.ts";
import { loadPolicy } from "../../../shared/policy/compile/files.ts";
import { compilePolicy } from "../../../shared/policy/compile/groups.ts";
import { describeFaults } from "../../../shared/policy/policy.ts";
import { filePolicy } from "../../../shared/reconcile/policy-source.ts";
import { group } from "../../support/builders.ts";
import { scratch } from "../../support/scratch.ts";

const { dir, write } = scratch();
const LABELS = { team: "ml", since: "2026-01-01", hash: "12e4567" };
const GROUP = group("g", { template: { labels: LABELS, annotations: { note: "é" } } });
const YAML = `apiVersion: drover.dev/v1
kind: NodeGroup
metadata:
  name: g
spec:
  nodes: {}
  template:
    annotations: {note: é}
    labels:
      team: ml
      since: 2026-01-01
      hash: 12e4567
`;
const JSON_TEXT = JSON.stringify(GROUP, null, "\t");
const utf16 = (text) => Buffer.from(text, "utf16le");
const SERVED = {
  ...GROUP,
  metadata: { name: "g", uid: "1", generation: 3, managedFields: [{}], creationTimestamp: null },
  status: { members: 1 },
};

describe("the same group", () => {
  it.each(
    Object.entries({
      YAML,
      JSON: JSON_TEXT,
      "with a BOM and CRLF": `\ufeff${YAML.replaceAll("\n", "\r\n")}`,
      "JSON with a BOM": `\ufeff${JSON_TEXT}`,
      "UTF-16 from PowerShell": utf16(`\ufeff${YAML.replaceAll("\n", "\r\n")}`),
      "UTF-16, big-endian": utf16(`\ufeff${JSON_TEXT}`).swap16(),
      "with Latin-1 in a comment": Buffer.concat([Buffer.from("# café\n", "latin1"), Buffer.from(YAML)]),
      "among empty documents": `---\n# nothing\n---\n${YAML}---\n...\n`,
      "among other kinds": `apiVersion: v1\nkind: ConfigMap\ndata: {9000: x, on: y}\n---\napiVersion: eks.aws/v1\nkind: NodeGroup\n---\n${YAML}`,
      "in kubectl's List": JSON.stringify({ apiVersion: "v1", kind: "List", items: [SERVED] }),
      "in a typed list": JSON.stringify({
        apiVersion: "drover.dev/v1",
        kind: "NodeGroupList",
        items: [{ metadata: GROUP.metadata, spec: GROUP.spec }],
      }),
      "in a List whose kind has a slip": JSON.stringify({ apiVersion: "v1", kind: "list. ", items: [GROUP] }),
      "in an array": JSON.stringify([GROUP]),
      "after another JSON value": `{"kind": "Secret"}\n${JSON.stringify(GROUP)}\n`,
      "with anchors and a merge": YAML.replace("  name: g", "  name: g\n  labels: &base {team: ml}").replace(
        "      team: ml",
        "      <<: *base",
      ),
      "with a merge that a later key overrides": YAML.replace(
        "      team: ml",
        "      <<: {team: web}\n      team: ml",
      ),
      "with a late merge of other keys": YAML.replace("      hash: 12e4567", "      <<: [{hash: 12e4567}, {hash: x}]"),
      "joined to a file with a BOM": `\ufeffkind: Secret\n---\n\ufeff${YAML}`,
      "joined, with a comment after the BOM": `kind: Secret\r\n---\r\n\ufeff# groups\r\n${YAML}`,
      "joined, in UTF-16": utf16(`\ufeffkind: Secret\n---\n\ufeff${YAML}`),
      "joined, as JSON": `\ufeff{"kind": "Secret"}\ufeff${JSON_TEXT}`,
      "with fields that have no value": `${YAML}    taints:\n  cordon:\n`,
    }),
  )("%s", (_, content) => {
    const { groups, invalid } = loadPolicy(write("policy", content));
    expect(invalid).toEqual([]);
    expect(groups.map(({ name, spec }) => [name, spec])).toEqual([
      ["g", { ...GROUP.spec, priority: 0, mode: "Enforce" }],
    ]);
  });
});

describe("a file that cannot be read", () => {
  const bomb = `kind: X\na0: &a0 [x, x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n")}`;

  it.each([
    ["a repeated key", `${YAML}      team: web\n`, ":13: duplicated mapping key; a key is repeated"],
    ["a repeated key in JSON", JSON_TEXT.replace('"team"', '"hash": "x",\n"team"'), ":14: duplicated mapping key"],
    ["a merge after a key that it sets", `${YAML}      <<: {team: web}\n`, ":13: this merge key sets team again"],
    ["the same, from a list", `${YAML}      <<: [{a: b}, {<<: {team: web}}]\n`, "write one << first in the mapping"],
    ["the same, by an alias", `kind: X\na: &a {k: 1}\nb:\n  k: 2\n  <<: *a\n`, ":5: this merge key sets k again"],
    ["the same, by a tag", `kind: X\nb:\n  k: 2\n  !!merge "<<": {k: 1}\n`, ":4: this merge key sets k again"],
    ["two merges of one key", `kind: X\nb:\n  <<: {k: 1}\n  <<: {k: 2}\n`, ":4: this merge key sets k again"],
    ["a tab", YAML.replace("  nodes", "\tnodes"), "indent with spaces"],
    ["an unquoted glob", YAML.replace("nodes: {}", "nodes: {names: [*-gpu]}"), 'quote a glob that starts with "*"'],
    ["a stray separator", YAML.replace("  template:", "---\ntemplate:"), ":8: this document has no kind"],
    ["UTF-16 without a mark", utf16(YAML), ":1: holds a NUL character, as UTF-16 with no byte order mark"],
    ["the same, big-endian", utf16(JSON_TEXT).swap16(), "save the file as UTF-8"],
    ["Latin-1 in the syntax", Buffer.from(YAML.replace("apiVersion: ", "apiVersion:\u00a0"), "latin1"), "not UTF-8"],
    ["a no-break space", YAML.replace("apiVersion: ", "apiVersion:\u00a0"), "replace the no-break spaces"],
    ["a Markdown fence", `\`\`\`yaml\n${YAML}\`\`\``, "remove the Markdown fence"],
    ["a comment in JSON", `// policy\n${JSON_TEXT}`, "remove the comment"],
    ["prose", "just some words", ":1: this is no Kubernetes object"],
    ["cut-off JSON", JSON_TEXT.slice(0, 60), "check the indentation, brackets and quotes"],
    ["aliases that explode", bomb, "expand past 1000000 values"],
    ["an alias to itself", "kind: X\na: &a [*a]", "aliases loop"],
    ["deep nesting", "[".repeat(100_000), "less nesting"],
  ])("%s", (_, content, message) => {
    expect(() => loadPolicy(write("policy", content))).toThrow(message);
  });

  it("too large", () => {
    truncateSync(write("huge", ""), 17 * 1024 * 1024);
    expect(() => loadPolicy(join(dir, "huge"))).toThrow("is over the limit of 16 MiB");
  });
});

describe("a byte that is not UTF-8", () => {
  const ADVICE = "holds U+FFFD, which stands for a byte that is not UTF-8; save the file as UTF-8";
  const ASCII = YAML.replace("é", "e");

  it.each([
    ["an annotation", YAML, "8: spec.template.annotations.note"],
    ["a label, which has a syntax too", ASCII.replace("team: ml", "team: é"), "10: spec.template.labels.team"],
    ["a key", ASCII.replace("team", "téam"), "10: spec.template.labels.t\ufffdam"],
    ["a list", ASCII.replace("nodes: {}", "nodes: {names: [a, é]}"), "6: spec.nodes.names[1]"],
  ])("in %s makes the group invalid, with one fault", (_, text, place) => {
    const path = write("policy", Buffer.from(text, "latin1"));
    const policy = loadPolicy(path);
    expect([policy.groups, describeFaults(policy)]).toEqual([
      [],
      [expect.stringContaining(`${path}:${place}: ${ADVICE}`)],
    ]);
  });

  it("is no fault in a group that the cluster has stored", () => {
    const value = group("g", { template: { annotations: { note: "\ufffd" } } });
    expect(compilePolicy([{ value, source: "cluster" }]).groups).toHaveLength(1);
  });

  it("is refused in a Node, except in a condition's message", () => {
    const read = (more) => {
      const path = write("nodes", Buffer.from(`kind: Node\nmetadata:\n  name: a\n${more}\n`, "latin1"));
      try {
        return nodesAmong(parseResources(readInput(path, 1024).text, path)).length;
      } catch (error) {
        return messageOf(error);
      }
    };
    expect(read("  annotations: {note: é}")).toContain(`nodes:4: metadata.annotations.note: ${ADVICE}`);
    expect(read('status: {conditions: [{type: KernelDeadlock, status: "True", message: é}]}')).toBe(1);
  });
});

it("reads a mounted ConfigMap once, and again when it changes, but never as it last was", async () => {
  mkdirSync(join(dir, "mount/..data"), { recursive: true });
  symlinkSync(write("mount/..data/g.yaml", YAML), join(dir, "mount/g.yaml"));
  write("mount/notes.txt", "not: [policy");
  const source = filePolicy([join(dir, "mount"), join(dir, "mount/g.yaml")]);
  const teams = async () => (await source()).policy.groups.map(({ spec }) => spec.template.labels.team);
  expect(await teams()).toEqual(["ml"]);
  write("mount/..data/g.yaml", YAML.replace("ml", "web"));
  expect(await teams()).toEqual(["web"]);
  write("mount/..data/g.yaml", "[");
  await expect(teams()).rejects.toThrow("g.yaml:");
});

it("takes a quoted << for an ordinary key", () => {
  expect(parseResources('kind: X\n"<<": {kind: Z}\n', "x")[0].value).toEqual({ kind: "X", "<<": { kind: "Z" } });
});

it("passes over a dangling link in a folder, unless it is named as policy or as a folder", () => {
  const folder = join(dir, "links");
  mkdirSync(folder);
  write("links/g.yaml", YAML);
  for (const [name, target] of Object.entries({ "a.md": "nowhere", "b.md": "b.md", "c.md": "g.yaml/x" }))
    symlinkSync(target, join(folder, name));
  expect(loadPolicy(folder).groups.map(({ name }) => name)).toEqual(["g"]);
  symlinkSync("nowhere", join(folder, "lost.yaml"));
  expect(() => loadPolicy(folder)).toThrow("lost.yaml: no such file");
  symlinkSync("nowhere", join(folder, "groups"));
  expect(() => loadPolicy(folder)).toThrow("groups: no such file or folder");
});

it("never takes a pipe for empty after it has failed", async () => {
  const pipe = join(dir, "pipe");
  execFileSync("mkfifo", [pipe]);
  spawn("sh", ["-c", `echo 'a: [' > ${pipe}`]);
  const source = filePolicy([pipe]);
  await expect(source()).rejects.toThrow("pipe:");
  await expect(source()).rejects.toThrow("pipe:");
});

describe("a file of Nodes", () => {
  const read = (text) => {
    try {
      return nodesAmong(parseResources(text, "n.yaml")).map(({ metadata }) => metadata.name);
    } catch (error) {
      return messageOf(error);
    }
  };
  const NODE = "apiVersion: v1\nkind: Node\nmetadata:\n  name: a\n";

  it.each([
    ['{"kind":"NodeList","apiVersion":"v1","items":[{"metadata":{"name":"a"}}]}', ["a"]],
    [`${NODE}---\napiVersion: v1\nkind: Pod\nmetadata: {name: b}\n`, ["a"]],
    [
      `${NODE}  labels: {v: 1.10}\n`,
      'n.yaml:5: metadata.labels.v: 1.10 is a number; this field is text, so write "1.10"',
    ],
    [
      `${NODE}spec: {taints: ["a:NoSchedule"]}\n`,
      expect.stringContaining('n.yaml:5: spec.taints[0]: "a:NoSchedule" is kubectl\'s short form'),
    ],
    [`${NODE}spec: {unschedulable: "false"}\n`, expect.stringContaining("n.yaml:5: spec.unschedulable")],
    [`${NODE}status: {conditions: [{type: Ready, status: True}]}\n`, expect.stringContaining('so write "True"')],
    [NODE.replace("Node", "node."), "n.yaml:2: kind: write Node"],
    [NODE.replace("v1", "V1"), "n.yaml:1: apiVersion: write v1"],
    [`${NODE}---\n${NODE}`, "n.yaml:9: metadata.name: the Node a is repeated; keep one"],
  ])("%j", (text, expected) => {
    expect(read(text)).toEqual(expected);
  });
});
