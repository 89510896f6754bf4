/** Builds `dist/`: one self-contained bundle for each function, the command line, the library and the editor schema. */

import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import * as yaml from "js-yaml";
import { editorSchema } from "../shared/manifests/json-schema.ts";

/**
 * `KubeConfig` imports undici and the generated API only for `makeApiClient` and its requests. Drover sends its own,
 * so these names are left undefined. If a later release imports another name from either, the build fails.
 */
const withoutApiClient: Plugin = {
  name: "without-api-client",
  setup(bundler) {
    bundler.onResolve({ filter: /^(undici|\.\/gen\/index\.js)$/ }, ({ importer }) =>
      /client-node.dist.config\.js$/.test(importer) ? { path: "api-client", namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: "unused" }, () => ({
      contents: "export let Agent, ProxyAgent, createConfiguration, ServerConfiguration;",
    }));
  },
};

/** Libraries that are larger than a function, and that few runs need. Each is a bundle of its own, loaded on demand. */
const VENDOR = [
  {
    name: "kube-config",
    filter: /^@kubernetes\/client-node$/,
    source: 'export { KubeConfig } from "@kubernetes/client-node/dist/config.js";',
    plugins: [withoutApiClient],
  },
  { name: "proxy", filter: /\/proxy-agents\.ts$/, source: 'export * from "./shared/base/proxy-agents.ts";' },
  { name: "certificate", filter: /^selfsigned$/, source: 'export { generate } from "selfsigned";' },
];

const COMMON: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  format: "esm",
  minify: true,
  // Bundled CommonJS calls require(). The loader that serves it is made only when one does.
  banner: {
    js: 'const require=(id)=>process.getBuiltinModule(id)??process.getBuiltinModule("module").createRequire(import.meta.url)(id);',
  },
  logLevel: "warning",
};

function loadVendorLazily(outfile: string): Plugin {
  return {
    name: "lazy-vendor",
    setup(bundler) {
      for (const { name, filter } of VENDOR) {
        const path = `./${relative(dirname(outfile), `dist/vendor/${name}.mjs`).replaceAll("\\", "/")}`;
        bundler.onResolve({ filter }, () => ({ path, external: true }));
      }
    },
  };
}

const TEXT_LIBRARIES = { "js-yaml": Object.keys(yaml), "@exodus/bytes/encoding-lite.js": ["legacyHookDecode"] };

/**
 * A function seldom reads a file, and does so synchronously. So each export of these libraries is a getter, which loads
 * them at its first use.
 */
const loadTextLibrariesLazily: Plugin = {
  name: "lazy-text",
  setup(bundler) {
    bundler.onResolve({ filter: /^/, namespace: "lazy" }, ({ path }) => ({ path, external: true }));
    bundler.onResolve({ filter: /^[@j]/ }, ({ path }) =>
      path in TEXT_LIBRARIES ? { path: "text", namespace: "lazy", sideEffects: false } : undefined,
    );
    const getters = Object.values(TEXT_LIBRARIES)
      .flat()
      .map((name) => `get ${name}() { return load().${name}; }`);
    bundler.onLoad({ filter: /^/, namespace: "lazy" }, () => ({
      contents: `let all; const load = () => (all ??= require("../vendor/text.cjs")); module.exports = { ${getters} };`,
    }));
  },
};

function bundle(entry: string, outfile: string, ...plugins: Plugin[]): Promise<unknown> {
  return build({ ...COMMON, entryPoints: [entry], outfile, plugins: [loadVendorLazily(outfile), ...plugins] });
}

process.chdir(join(import.meta.dirname, ".."));
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
writeFileSync("dist/schema.json", `${JSON.stringify(editorSchema(), null, 2)}\n`);
await Promise.all([
  ...readdirSync("functions")
    .filter((file) => file.endsWith(".ts"))
    .map((file) =>
      bundle(`functions/${file}`, `dist/functions/${file.replace(/\.ts$/, ".mjs")}`, loadTextLibrariesLazily),
    ),
  build({
    ...COMMON,
    format: "cjs",
    banner: {},
    stdin: {
      contents: Object.entries(TEXT_LIBRARIES)
        .map(([path, names]) => `export { ${names} } from "${path}";`)
        .join(""),
      resolveDir: ".",
    },
    outfile: "dist/vendor/text.cjs",
  }),
  bundle("functions/bundled/admit.ts", "dist/bundled/admit.mjs"),
  bundle("cli/main.ts", "dist/cli.mjs"),
  build({ ...COMMON, minify: false, entryPoints: ["shared/index.ts"], outfile: "dist/index.mjs" }),
  ...VENDOR.map(({ name, source, plugins }) =>
    build({ ...COMMON, plugins, stdin: { contents: source, resolveDir: "." }, outfile: `dist/vendor/${name}.mjs` }),
  ),
]);
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.types.json"], {
  stdio: "inherit",
});
