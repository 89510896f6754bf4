/** The package as a user gets it, installed outside the checkout. */

import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Ajv } from "ajv";
import { load } from "js-yaml";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { isolated, ROOT } from "../../sandbox/install.ts";
import { must, openWorkspace, waitFor } from "../../sandbox/processes.ts";
import { fixture } from "../support/builders.ts";
import { runIn, scratchFolders } from "./support/folders.ts";
import { packageService } from "./support/serverless.ts";

const scratch = scratchFolders();
/** Packing builds anew, which must not happen under the other tests' feet. */
const copyOfProject = () =>
  scratch(...readdirSync(ROOT).filter((name) => !/^(node_modules|dist|\.git|\.serverless)$/.test(name)));

const SOURCES = {
  async "npm pack"() {
    const folder = copyOfProject();
    symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
    await must(runIn(folder, "npm", ["pack", "--ignore-scripts=false"]));
    return join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(".tgz")),
    );
  },
  async "a git URL"() {
    const folder = copyOfProject();
    const git = (...args) => must(runIn(folder, "git", args, isolated({ HOME: folder })));
    await git("init");
    await git("add", ".");
    await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message", "test");
    return `git+${pathToFileURL(folder)}`;
  },
};

const NODE = { apiVersion: "v1", kind: "Node", metadata: { name: "n1", labels: { "example.com/group": "gpu" } } };
const CONSUMER = `
import { loadPolicy, type Node, type NodeGroupSpec, planNode } from "kube-drover";

const node: Node = ${JSON.stringify(NODE)};
const policy = loadPolicy("node_modules/kube-drover/examples/policy");
const plan = planNode({ node, policy, actor: { role: "privileged", operation: "UPDATE" }, now: new Date(0) });
// @ts-expect-error: the types must not have decayed to any.
export const spec: NodeGroupSpec = { nodes: {}, priority: "high" };
console.log(plan.node.metadata.labels?.team);
`;

describe.each(Object.keys(SOURCES))("installed from %s", (source) => {
  const home = scratch();
  const installed = join(home, "node_modules", "kube-drover");
  const policy = join(installed, "examples", "policy");
  const bin = (name) => join(home, "node_modules", ".bin", name);

  beforeAll(async () => {
    writeFileSync(join(home, "package.json"), '{"type": "module"}');
    await must(runIn(home, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", await SOURCES[source]()]));
  }, 600_000);

  it("brings no source, no tests, and no dependency but the one that its types name", () => {
    const visible = (folder) => readdirSync(folder).filter((name) => !/^(\.|README)/.test(name));
    expect(visible(join(home, "node_modules"))).toEqual(["kube-drover", "zod"]);
    expect(visible(installed)).toEqual([
      "CHANGELOG.md",
      "LICENSE",
      "dist",
      "docs",
      "examples",
      "package.json",
      "scripts",
      "serverless.yml",
    ]);
  });

  it.each(["drover", "kubectl-drover"])("plans and serves as %s", async (name) => {
    writeFileSync(join(home, "node.json"), JSON.stringify(NODE));
    const plan = await must(
      runIn(home, bin(name), ["plan", "-f", policy, "--nodes", "node.json", "-o", "json"], isolated()),
    );
    expect(JSON.parse(plan).nodes).toMatchObject([{ name: "n1", groups: ["gpu", "workers"] }]);

    const workspace = openWorkspace();
    onTestFinished(workspace.close);
    const served = workspace.start(name, bin(name), ["serve", "-f", policy, "--port", "0"], isolated());
    const url = await waitFor(name, () => /"url":"([^"]+)"/.exec(served.output())?.[1], served);
    const review = fixture("examples/admissions/1-kubelet-create.json");
    review.request.object = NODE;
    const { response } = await (await fetch(`${url}/admit`, { method: "POST", body: JSON.stringify(review) })).json();
    expect(JSON.parse(atob(response.patch))).toContainEqual({ op: "add", path: "/metadata/labels/team", value: "ml" });
  });

  it("type-checks and runs as a library", async () => {
    writeFileSync(join(home, "consumer.ts"), CONSUMER);
    const compilerOptions = {
      strict: true,
      module: "nodenext",
      target: "es2023",
      skipLibCheck: false,
      types: [],
    };
    writeFileSync(join(home, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["consumer.ts"] }));
    await must(runIn(home, process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc")]));
    expect(await must(runIn(home, process.execPath, ["consumer.js"], isolated()))).toBe("ml\n");
  });

  it("exports a schema that accepts the example policy and rejects a typo", () => {
    const isValid = new Ajv({ strict: false }).compile(createRequire(join(home, "any.js"))("kube-drover/schema.json"));
    const texts = readdirSync(policy).map((file) => readFileSync(join(policy, file), "utf8"));
    expect(texts.length).toBeGreaterThan(1);
    for (const text of texts) {
      expect(isValid(load(text))).toBe(true);
      expect(isValid(load(text.replace("\n  nodes:", "\n  priorty: 1\n  nodes:")))).toBe(false);
    }
  });

  it("carries what is needed to deploy", async () => {
    const stack = await packageService(installed, { cluster: "prod", policy });
    expect(stack.all("Lambda::Function")).toHaveLength(5);
    expect(Object.keys(await stack.zip("admit"))).toEqual([".serverless/policy.json", "dist/bundled/admit.mjs"]);
  });
});
