/** `drover test`, as a user runs it. */

import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { loadAll } from "js-yaml";
import { SaxesParser } from "saxes";
import { beforeAll, describe, expect, it } from "vitest";
import { drover } from "../../sandbox/install.ts";
import { group, resource } from "../support/builders.ts";
import { asleep, machine, pods } from "../support/dependents.ts";
import { scratch } from "../support/scratch.ts";

const { dir, write } = scratch();
const JOIN = { join: { name: "n1" } };
const IS_ML = { expect: { nodes: {}, match: { matchLabels: { team: "ml" } } } };
const testOf = (name, steps, more) => resource("PolicyTest", name, { policy: ["policy.json"], steps, ...more });
const paced = (team, healthy) => group("g", { rollout: { soak: "2m", healthy }, template: { labels: { team } } });

beforeAll(() => {
  write("policy.json", paced("ml"));
  write("next.json", paced("web", { daemonSets: ["kube-system/cni"] }));
  write("invalid.json", group("g", { templat: {} }));
  write("fleet.json", [
    { apiVersion: "v1", kind: "Node", metadata: { name: "n0" } },
    { apiVersion: "apps/v1", kind: "DaemonSet", metadata: { name: "agent" } },
  ]);
  write("odd-pod.json", { apiVersion: "v1", kind: "Pod", metadata: { name: "p" }, spec: { tolerations: "all" } });
});

it("passes the examples' own tests, which also meet the editors' schema", async () => {
  expect(await drover(["test", "examples"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/\n4 passed, 0 failed\n$/),
  });
  const isValid = new Ajv({ strict: false, validateFormats: false }).compile(
    JSON.parse(readFileSync("dist/schema.json", "utf8")),
  );
  const [test] = loadAll(readFileSync("examples/tests/policy.yaml", "utf8"));
  expect([isValid(test), isValid(testOf("t", [{ expcet: {} }]))]).toEqual([true, false]);
});

it("plays an edit, which waits for a DaemonSet's pod on each Node", async () => {
  const edited = (count) => ({ expect: { nodes: {}, match: { matchLabels: { team: "web" } }, count } });
  const steps = [
    { join: { name: "n", count: 3 } },
    { wait: "1m" },
    { policy: ["next.json"] },
    edited(0),
    { wait: "30m" },
    edited(1),
    { set: { nodes: {}, daemonSets: { "kube-system/cni": true } } },
    { wait: "10m" },
    edited(3),
  ];
  expect((await drover(["test", write("edit.json", testOf("edit", steps))])).stdout).toBe(
    "ok    edit\n1 passed, 0 failed\n",
  );
});

it("shows the file and line of a failure, what was expected, and the Node's explanation", async () => {
  const text = [
    "apiVersion: drover.dev/v1",
    "kind: PolicyTest",
    "metadata: {name: wrong}",
    "spec:",
    "  policy: [policy.json]",
    "  steps:",
    "    - join: {name: n1}",
    "    - wait: 5m",
    "    - expect: {nodes: {}, match: {matchLabels: {team: web}}}",
  ];
  // As Notepad saves it.
  const file = write("wrong.yaml", Buffer.from(`\ufeff${text.join("\r\n")}`, "utf16le"));
  const { code, stdout } = await drover(["test", file]);
  expect([
    code,
    ...stdout
      .split("\n")
      .slice(0, 5)
      .map((line) => line.trim()),
  ]).toEqual([
    1,
    "FAIL  wrong",
    `${file}:9: spec.steps[2].expect: after 5m, expected of each of 1 Node that it has the label team=web, but that is so for 0`,
    "n1: matchLabels wants team=web, but the Node has team=ml",
    "",
    "Node n1",
  ]);
  expect(stdout).toMatch(/Owned keys:\n +label +team=ml +group g/);
});

it("fails each test that checks nothing or has a mistake, and still runs the others", async () => {
  const cases = {
    "no-expect": [[JOIN], "the test checks nothing"],
    "empty-expect": [[JOIN, { expect: { nodes: {}, match: { matchLabels: {} } } }], "checks nothing; add match"],
    "empty-choice": [[JOIN, { expect: { nodes: {}, match: { anyOf: [{ matchLabels: {} }] } } }], "checks nothing"],
    "no-group": [[JOIN, { expect: { nodes: {}, cordoned: false } }], "hold no NodeGroup", { policy: ["fleet.json"] }],
    "odd-pod": [[JOIN, IS_ML], "tolerations: must be a list", { fleet: ["fleet.json", "odd-pod.json"] }],
    unknown: [
      [{ expect: { nodes: {}, match: { daemonSets: ["shop/typo"] }, count: 0 } }],
      "match cannot be judged on n0: daemonSets: the DaemonSet shop/typo does not exist",
      { fleet: ["fleet.json"] },
    ],
    "null-match": [[JOIN, { expect: { nodes: {}, match: null, cordoned: false } }], "match"],
    "no-node": [
      [JOIN, { expect: { nodes: { names: ["n2"] }, cordoned: true, count: 0 } }],
      "nodes matches no Node; on n1",
    ],
    "no-node-to-set": [[{ set: { nodes: {}, cordoned: true } }, IS_ML], "let one join first"],
    "too-many": [
      [{ join: { name: "n", count: 2 } }, { expect: { ...IS_ML.expect, count: 1 } }],
      "but that is so for 2 (n-1, n-2)",
    ],
    "two-in-one": [[{ ...JOIN, ...IS_ML }], "has both join and expect"],
    misspelt: [[JOIN, { expcet: {} }], "did you mean expect?"],
    "too-long": [
      [JOIN, { wait: "6d" }, { wait: "25h" }, IS_ML],
      "steps[2].wait: takes the test past its limit of 7 days",
    ],
    "too-large": [
      [{ join: { name: "n", count: 1000 } }, { wait: "1d" }, IS_ML],
      "over the limit of 1000000 Node-minutes",
    ],
    "invalid-edit": [[JOIN, { policy: ["invalid.json"] }, IS_ML], "did you mean template?"],
    "missing-file": [[{ policy: ["nowhere"] }, IS_ML], "steps[0].policy: "],
  };
  const tests = Object.entries(cases).map(([name, [steps, , more]]) => testOf(name, steps, more));
  const all = [...tests, { ...testOf("kind", [JOIN, IS_ML]), kind: "Policytest" }, testOf("fine", [JOIN, IS_ML])];
  const { code, stdout } = await drover(["test", write("all.json", all)]);
  const reports = stdout.split(/^(?:FAIL |ERROR|ok {3}) /m).slice(1);
  expect(reports).toEqual([
    ...Object.values(cases).map(([, words]) => expect.stringContaining(words)),
    expect.stringContaining("write PolicyTest"),
    "fine\n1 passed, 17 failed\n",
  ]);
  expect(code).toBe(1);
});

it("fails where it finds no test, and is skipped by -f", async () => {
  mkdirSync(join(dir, "mixed"));
  write("mixed/policy.json", paced("ml"));
  expect(await drover(["test", join(dir, "mixed")])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("holds no PolicyTest"),
  });
  write("mixed/test.json", testOf("t", [JOIN, IS_ML]));
  expect(await drover(["validate", "--strict", "-f", join(dir, "mixed")])).toMatchObject({
    code: 0,
    stdout: "valid: 1 NodeGroup\n",
  });
});

it("writes JUnit in which a Node's text stays text", async () => {
  const value = '</failure><x a="&">]]>\u0001\uffff';
  const steps = [
    { join: { name: "n1", annotations: { note: value } } },
    { expect: { nodes: {}, match: { annotations: [{ key: "note", value: "other" }] } } },
  ];
  const { code, stdout } = await drover([
    "test",
    "-o",
    "junit",
    write("j&unit.json", [testOf("a", steps), testOf("b", [JOIN, IS_ML]), testOf("c", [JOIN])]),
  ]);
  const [parser, tags, texts] = [new SaxesParser(), [], []];
  parser.on("opentag", (tag) => tags.push(tag));
  parser.on("text", (text) => texts.push(text));
  parser.write(stdout).close();
  expect([code, tags.map(({ name }) => name)]).toEqual([
    1,
    ["testsuites", "testsuite", "testcase", "failure", "testcase", "testcase", "error"],
  ]);
  expect([tags[0].attributes, texts.join()]).toMatchObject([
    { tests: "3", failures: "1", errors: "1" },
    expect.stringContaining("</failure><x a="),
  ]);
});

describe("a held edit", () => {
  const run = (steps) =>
    drover(["test", write("held.json", testOf("held", [{ wait: "1m" }, ...steps], { fleet: ["cart.json"] }))]);
  const EDIT = { policy: ["dropped.json"] };
  beforeAll(() => {
    write("dropped.json", group("g"));
    write("cart.json", [machine("n0"), asleep("cart", { nodeSelector: { team: "ml" } }), ...pods("other", ["n0"])]);
  });

  it("fails a test at the step that it begins at, unless a step expects it", async () => {
    expect(await run([EDIT, IS_ML])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /spec.steps\[1\].policy: group g is held, and no step expects that.*Deployment shop\/cart/s,
      ),
    });
    expect((await run([EDIT, { policy: ["policy.json"] }, { expect: { held: [] } }])).code).toBe(1);
    expect((await run([EDIT, { expect: { held: ["g"] } }, { policy: ["policy.json"] }, EDIT])).code).toBe(1);
    expect((await run([EDIT, { expect: { held: ["g"] } }, { wait: "5m" }, IS_ML])).code).toBe(0);
  });

  it.each([
    [[{ expect: { held: ["g"] } }], "expected a hold of g, but group g is not held"],
    [[{ expect: { held: ["h"] } }], "there is no group h"],
    [[EDIT, { expect: { held: [] } }], "expected no hold, but group g is held"],
    [[{ expect: { held: [], count: 1 } }], "nodes: is required"],
  ])("fails %j", async (steps, message) => {
    expect(await run(steps)).toMatchObject({ code: 1, stdout: expect.stringContaining(message) });
  });

  it("stays off a Node that replaces a deleted one", async () => {
    const steps = [EDIT, { delete: { nodes: { names: ["n0"] } } }, JOIN, { wait: "2m" }];
    const after = [{ expect: { held: ["g"], nodes: {}, count: 1 } }, IS_ML];
    expect(await run([...steps, ...after])).toMatchObject({ code: 0 });
  });
});
