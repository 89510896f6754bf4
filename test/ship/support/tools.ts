/** Programs that are too heavy to be dependencies. Each is installed into the cache on first use. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { run } from "../../../sandbox/processes.ts";
import { installFromConda } from "../../../sandbox/programs.ts";

const RUNTIME_CLIENT = "aws-lambda-ric@4.0.2";
/** Lambda's version of Node.js, and all that the runtime client's native part is built with. */
const RUNTIME_PACKAGES = ["nodejs=24", "c-compiler", "cxx-compiler", "binutils", "cmake", "make", "python", "xz"];
const AUTOTOOLS = ["autoconf", "automake", "libtool"];

/** `undefined`, so that the tests are skipped, if the tool cannot be had. In CI that is a failure. */
export async function optional(what, install) {
  try {
    return await install();
  } catch (error) {
    if (process.env.CI === "true") throw error;
    console.error(`\nThe tests that need ${what} are skipped: ${error.message}; they need Linux and micromamba\n`);
    return undefined;
  }
}

/** Returns a Python that can import cfnlint. A linter is pinned, so that a new rule fails no build by itself. */
export async function installCfnLint() {
  return join(await installFromConda("cfn-lint", ["cfn-lint=1.47"], process.env, console.error), "python");
}

/** Returns Node.js 24 and the script of AWS's runtime interface client. */
export async function installRuntimeClient() {
  if (process.platform !== "linux") throw new Error(`${RUNTIME_CLIENT} does not build on ${process.platform}`);
  const bin = await installFromConda("lambda-24", [...RUNTIME_PACKAGES, ...AUTOTOOLS], process.env, console.error);
  const folder = join(dirname(bin), RUNTIME_CLIENT);
  const client = join(folder, "node_modules", "aws-lambda-ric");
  if (!existsSync(join(client, "rapid-client.node"))) {
    console.error(`Compiling ${RUNTIME_CLIENT} in ${folder}, which takes a few minutes`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ allowScripts: { "aws-lambda-ric": true } }));
    // Left to search, CMake finds the compiler's libbfd, against which the client's source does not build.
    const toolchain = join(folder, "toolchain.cmake");
    writeFileSync(toolchain, `set(CMAKE_FIND_ROOT_PATH "${folder}")\nset(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)\n`);
    const env = {
      ...process.env,
      PATH: bin + delimiter + process.env.PATH,
      CMAKE_TOOLCHAIN_FILE: toolchain,
      // node-gyp then takes the headers that came with Node.js, and downloads none.
      npm_config_nodedir: dirname(bin),
    };
    const flags = ["--prefix", folder, "--ignore-scripts=false", "--no-audit", "--no-fund"];
    const { stderr } = await run(join(bin, "npm"), ["install", ...flags, RUNTIME_CLIENT], { env });
    if (!existsSync(join(client, "rapid-client.node")))
      throw new Error(`npm did not compile ${RUNTIME_CLIENT}:\n${stderr.slice(-3000)}`);
  }
  return { node: join(bin, "node"), script: join(client, "index.mjs") };
}
