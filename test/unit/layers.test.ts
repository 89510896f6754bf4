import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, it } from "vitest";
import { scratch } from "../support/scratch.ts";

const { dir, write } = scratch();

it("has the linter refuse an import that skips the engine's index, points upwards or closes a cycle", () => {
  const imports = {
    "cli/skips.ts": "../shared/engine/plan.ts",
    "shared/reconcile/skips.ts": "../engine/plan.ts",
    "shared/handlers/cloud.ts": "../aws/notices.ts",
    "shared/kube/up.ts": "../engine/index.ts",
    "shared/engine/gates/impure.ts": "../../kube/nodes.ts",
    "shared/api/up.ts": "../base/text.ts",
    "shared/hosts/a.ts": "./b.ts",
    "shared/hosts/b.ts": "./a.ts",
    "shared/reconcile/fine.ts": "../engine/index.ts",
  };
  for (const [path, target] of Object.entries(imports)) {
    mkdirSync(join(dir, dirname(path)), { recursive: true });
    write(path, `import { x } from "${target}";\nexport const y = x;\n`);
  }
  cpSync("scripts/purity.grit", join(dir, "scripts/purity.grit"));
  write("biome.json", { ...JSON.parse(readFileSync("biome.json", "utf8")), vcs: undefined, $schema: undefined });
  let output = "";
  try {
    execFileSync(resolve("node_modules/.bin/biome"), ["lint", "--reporter=github"], { cwd: dir, stdio: "pipe" });
  } catch (error) {
    output = String(error.stdout);
  }
  expect(Object.keys(imports).filter((path) => !output.includes(path))).toEqual(["shared/reconcile/fine.ts"]);
});
