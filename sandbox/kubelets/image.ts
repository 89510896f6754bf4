/** Builds the project's Dockerfile with no network: on a stand-in for its base image, and from npm's cache. */

import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { VERSION } from "../../shared/base/version.ts";
import { ROOT } from "../install.ts";
import { must, run } from "../processes.ts";
import { openFileLimit } from "./machine.ts";
import type { Tools } from "./tools.ts";
import { busyboxIn } from "./tools.ts";

const BASE_IMAGE = "docker.io/library/node:24-slim";

/** Returns an archive for machines to import. `npm ci` must have filled npm's cache. */
export async function buildImage(tools: Tools, work: string, { checkout = ROOT, tag = VERSION } = {}): Promise<string> {
  const image = `registry.example.com/drover:${tag}`;
  const file = (name: string, content: string): string => {
    writeFileSync(join(work, name), content);
    return join(work, name);
  };
  const trust = ["--signature-policy", file("policy.json", '{"default": [{"type": "insecureAcceptAnything"}]}')];
  const env = {
    PATH: [dirname(tools.buildah), process.env.PATH].join(delimiter),
    TMPDIR: work,
    CONTAINERS_CONF: file(
      "containers.conf",
      [
        "containers.default_ulimits = []",
        `network.network_config_dir = "${join(work, "cni")}"`,
        `engine.helper_binaries_dir = ["${join(tools.root, "usr/lib/podman")}"]`,
      ].join("\n"),
    ),
  };
  // Some of buildah's paths are fixed, so it gets a /var/lib of its own.
  const privately = ["--mount", "--net", "sh", "-ec", 'mount -t tmpfs tmpfs /var/lib; exec "$@"', "sh"];
  const storage = ["--root", join(work, "storage"), "--runroot", join(work, "run"), "--storage-driver", "vfs"];
  const buildah = (...args: string[]): Promise<string> =>
    must(run("unshare", [...privately, tools.buildah, ...storage, ...args], { env }));

  const base = (await buildah("from", ...trust, "scratch")).trim();
  await buildah("copy", "--quiet", base, await assembleBase(tools, join(work, "base")), "/");
  await buildah("config", "--env", "PATH=/usr/local/bin:/usr/bin:/bin", base);
  await buildah("commit", "--quiet", "--rm", ...trust, base, BASE_IMAGE);

  const setting = async (name: string): Promise<string> => (await must(run("npm", ["config", "get", name]))).trim();
  const npmrc = file(
    "npmrc",
    `offline=true\naudit=false\nupdate-notifier=false\ncache=/npm\nregistry=${await setting("registry")}\n`,
  );
  const mounts = [`${join(await setting("cache"), "_cacache")}:/npm/_cacache`, `${npmrc}:/usr/local/etc/npmrc:ro`];
  await buildah(
    ...["build", ...trust, "--pull-never", "--isolation", "chroot", "--network", "host", "--tag", image],
    // By default it asks for higher limits than a machine may have.
    ...["--ulimit", `nofile=${openFileLimit()}:${openFileLimit()}`, "--ulimit", "nproc=4096:4096"],
    ...mounts.flatMap((mount) => ["--volume", mount]),
    checkout,
  );
  const archive = join(work, "drover.tar");
  await buildah("push", "--quiet", ...trust, image, `docker-archive:${archive}:${image}`);
  return archive;
}

/** Node.js and npm, the libraries that they load, and a shell. */
async function assembleBase({ node, root }: Tools, folder: string): Promise<string> {
  const copy = (from: string, to: string, dereference = true): void =>
    cpSync(from, join(folder, to), { recursive: true, dereference, verbatimSymlinks: !dereference });
  for (const path of ["bin/node", "bin/npm", "lib/node_modules"]) copy(join(node, path), `usr/local/${path}`, false);
  for (const library of (await must(run("ldd", [join(node, "bin/node")]))).match(/\/\S+/g) ?? [])
    copy(library, library.startsWith(node) ? `usr/local/lib/${library.split("/").at(-1)}` : library);
  for (const applet of ["bin/sh", "usr/bin/env"]) copy(busyboxIn(root), applet);
  mkdirSync(join(folder, "tmp"), { mode: 0o1777 });
  return folder;
}
