import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { run } from "../../sandbox/processes.ts";
import { findPrograms } from "../../sandbox/programs.ts";
import { ETCD_VERSION } from "../../sandbox/releases.ts";
import { scratch } from "../support/scratch.ts";

const { dir, write } = scratch();
const PROGRAMS = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"];
const sha256 = (content) => createHash("sha256").update(content).digest("hex");
const folder = (name) => mkdirSync(join(dir, name), { recursive: true }) ?? join(dir, name);
const find = (env) => findPrograms(env, () => {});
const start = (env) => run(process.execPath, ["--import", "tsx", "sandbox/demo.ts"], { env });

/** Serves releases in their projects' layout. Under /tampered one program differs, and under /gone there is nothing. */
let mirrors;
const server = createServer((request, response) => {
  const name = request.url.split("/").at(-1);
  const archive = `etcd-v${ETCD_VERSION}-linux-${process.arch === "x64" ? "amd64" : process.arch}`;
  if (!existsSync(join(dir, archive))) {
    folder(archive);
    write(`${archive}/etcd`, "the etcd program", { mode: 0o755 });
    execFileSync("tar", ["-czf", "etcd.tgz", archive], { cwd: dir });
  }
  const tarball = readFileSync(join(dir, "etcd.tgz"));
  if (request.url.startsWith("/gone")) response.writeHead(404).end();
  else if (name === "SHA256SUMS") response.end(`${sha256("")}  other.zip\n${sha256(tarball)}  ${archive}.tar.gz\n`);
  else if (name.endsWith(".tar.gz")) response.end(tarball);
  else if (name.endsWith(".sha256")) response.end(sha256(`the ${name.slice(0, -7)} program`));
  else
    response.end(request.url.startsWith("/tampered") && name === "kube-scheduler" ? "malware" : `the ${name} program`);
});
beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  mirrors = (path) => {
    const url = `http://127.0.0.1:${server.address().port}/${path}`;
    return { DROVER_KUBERNETES_MIRROR: url, DROVER_ETCD_MIRROR: url, DROVER_CACHE: folder(`cache-${path}`) };
  };
});
afterAll(() => server.close());

describe("finding the control plane's programs", () => {
  it("prefers KUBEBUILDER_ASSETS to PATH", async () => {
    const env = { ...mirrors("gone"), KUBEBUILDER_ASSETS: folder("assets"), PATH: folder("bin") };
    for (const name of [...PROGRAMS.map((program) => `bin/${program}`), "assets/etcd"])
      write(name, "", { mode: 0o755 });
    expect(await find(env)).toMatchObject({ etcd: join(dir, "assets/etcd"), kubectl: join(dir, "bin/kubectl") });
  });

  it("installs from conda-forge alone, once", async () => {
    const calls = write("conda-calls", "");
    const script = `#!/bin/sh\necho "$@" >> ${calls}\nPATH=/usr/bin:/bin\nmkdir -p "$5/bin" && cd "$5/bin" && touch ${PROGRAMS.join(" ")} && chmod +x *\n`;
    const env = { ...mirrors("gone"), DROVER_CACHE: folder("cache-conda"), PATH: folder("conda") };
    write("conda/mamba", script, { mode: 0o755 });
    expect(await find(env)).toEqual(await find(env));
    expect(readFileSync(calls, "utf8")).toMatch(
      /^create .* --override-channels --channel conda-forge kubernetes-server=\S+ \S+ etcd\n$/,
    );
  });

  it.runIf(process.platform === "linux")("downloads the releases, and keeps none that fails its checksum", async () => {
    const found = await find(mirrors("good"));
    expect(PROGRAMS.map((name) => readFileSync(found[name], "utf8"))).toEqual(
      PROGRAMS.map((name) => `the ${name} program`),
    );
    await expect(find(mirrors("tampered"))).rejects.toThrow("kube-scheduler does not match its published checksum");
    expect(readdirSync(join(dir, "cache-tampered"))).toEqual([]);
  });
});

describe("npm start", () => {
  it("replays recorded admissions where there is no control plane, and says so", async () => {
    const { code, stdout, stderr } = await start(mirrors("gone"));
    expect([code, stderr]).toEqual([0, expect.stringContaining("install micromamba")]);
    expect(stdout).toContain("This is a replay");
    expect(stdout).toContain("+ label team=platform");
  });
});
