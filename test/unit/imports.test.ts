/** Files and folders import in one direction. The linter's rule against cycles sees neither types nor folders. */
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, it } from "vitest";

/** Matches `from "./x.ts"`, `import "./x.ts"` and `import("./x.ts")`, for values and types alike. */
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*"(\.\.?\/[^"]+)"/g;

function importsIn(sources) {
  return Object.entries(sources).flatMap(([file, text]) =>
    [...text.matchAll(RELATIVE_IMPORT)].map(([, target]) => [file, posix.join(posix.dirname(file), target)]),
  );
}

/** The two entries of the deepest folder that holds both files. A cycle of files is always a cycle of such entries. */
function siblingsOf(files) {
  const [from, to] = files.map((file) => file.split("/"));
  const depth = from.findIndex((part, index) => part !== to[index]);
  return [from, to].map((parts) => parts.slice(0, depth + 1).join("/"));
}

/** Each cycle is given as the imports that make it up. */
function cyclesAmong(imports) {
  const edges = new Map();
  for (const files of imports) {
    const [from, to] = siblingsOf(files);
    edges.set(from, (edges.get(from) ?? new Map()).set(to, files.join(" -> ")));
  }
  const cycles = [];
  const finished = new Set();
  function visit(entry, trail) {
    const start = trail.findIndex(({ from }) => from === entry);
    if (start >= 0) cycles.push(trail.slice(start).map(({ cause }) => cause));
    if (start >= 0 || finished.has(entry)) return;
    for (const [next, cause] of edges.get(entry) ?? []) visit(next, [...trail, { from: entry, cause }]);
    finished.add(entry);
  }
  for (const entry of edges.keys()) visit(entry, []);
  return cycles;
}

it("has no cycle between the files or the folders of shared/", () => {
  const files = readdirSync("shared", { recursive: true })
    .filter((path) => path.endsWith(".ts"))
    .map((path) => `shared/${path}`);
  const imports = importsIn(Object.fromEntries(files.map((file) => [file, readFileSync(file, "utf8")])));
  expect(imports).toContainEqual(["shared/handlers/sweep.ts", "shared/reconcile/reconcile.ts"]);
  expect(cyclesAmong(imports)).toEqual([]);
});

it.each([
  'import type { A } from "./a.ts";',
  'import {\n  type A,\n} from "./a.ts";',
  'export type { A } from "./a.ts";',
  'type B = import("./a.ts").A;',
])("finds a cycle that only a type closes: %j", (text) => {
  const sources = { "x/a.ts": 'import type { B } from "./b.ts";', "x/b.ts": text };
  expect(cyclesAmong(importsIn(sources))).toEqual([["x/a.ts -> x/b.ts", "x/b.ts -> x/a.ts"]]);
});

it("takes a folder as a whole", () => {
  const through = [
    ["x/top.ts", "x/sub/a.ts"],
    ["x/sub/b.ts", "x/bottom.ts"],
  ];
  expect(cyclesAmong(through)).toEqual([]);
  expect(cyclesAmong([...through, ["x/bottom.ts", "x/sub/c.ts"]])).toEqual([
    ["x/sub/b.ts -> x/bottom.ts", "x/bottom.ts -> x/sub/c.ts"],
  ]);
});
