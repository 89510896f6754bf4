/** A machine: a real kubelet and its own containerd, with an address, mounts and processes of their own. */

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { DroverError } from "../../shared/base/errors.ts";
import { issue } from "../certificates.ts";
import type { ControlPlane } from "../control-plane.ts";
import type { Started } from "../processes.ts";
import { must, run, waitFor } from "../processes.ts";
import type { Tools } from "./tools.ts";
import { TEST_IMAGE } from "./tools.ts";

/**
 * Kubelets remove pods that they do not know, and some of their paths are fixed, so no two may see the same ones.
 * The machine's own /proc keeps the sandbox's /proc/sys, in which the real machine's settings are read-only.
 */
const BOOT = `
mount --rbind /proc/sys "$1/sys"
mount -t proc proc /proc
mount --move "$1/sys" /proc/sys
mount --bind "$1/boot_id" /proc/sys/kernel/random/boot_id
for path in lib log; do mount --bind "$1/$path" /var/$path; done
mount -t tmpfs tmpfs /run
mount --make-rshared /
containerd --config "$1/containerd.toml" & wait`;

export interface MachineOptions {
  labels?: Record<string, string>;
  /** More flags for the kubelet. */
  flags?: string[];
  /** More archives to import. */
  images?: string[];
}

export interface Machine {
  address: string;
  /** What its pods see as the host path /var/lib. */
  lib: string;
  restartKubelet(): Promise<void>;
  /** A stand-in: the kubelet starts again and reports a new bootID, but the pods run on. */
  reboot(): Promise<void>;
  /** As by a power cut: the kubelet and the pods end, and their objects stay. */
  stop(): Promise<void>;
}

let machines = 0;

/** Resolves once the kubelet has been started, which is before it registers. */
export async function startMachine(
  plane: ControlPlane,
  tools: Tools,
  name: string,
  { labels = {}, flags = [], images = [] }: MachineOptions = {},
): Promise<Machine> {
  const number = ++machines;
  const address = `10.200.0.${number}`;
  await addAddress(address);
  const dir = join(plane.workspace.dir, `m${number}`);
  writeConfiguration(dir, tools, { number, address });
  const newBoot = (): void => writeFileSync(join(dir, "boot_id"), `${crypto.randomUUID()}\n`);
  newBoot();
  const env = { PATH: [join(tools.root, "usr/bin"), join(tools.root, "usr/sbin"), process.env.PATH].join(delimiter) };

  const namespaces = ["--fork", "--kill-child", "--pid", "--mount"];
  const runtime = plane.workspace.start("containerd", "unshare", [...namespaces, "sh", "-ec", BOOT, "boot", dir], env);
  await waitFor("containerd", () => existsSync(join(dir, "cri.sock")), runtime);
  const ctr = ["--address", join(dir, "cri.sock"), "--namespace", "k8s.io", "images", "import"];
  for (const image of [...tools.images, ...images]) await must(run("ctr", [...ctr, image], { env }));

  const { cert, key } = await issue(plane.ca, `system:node:${name}`, "system:nodes");
  const { pid } = runtime.child;
  const args = [
    ...[`--mount=/proc/${pid}/ns/mnt`, `--pid=/proc/${pid}/ns/pid_for_children`],
    ...["setpriv", "--pdeathsig", "KILL", tools.kubelet],
    `--config=${join(dir, "kubelet.json")}`,
    `--kubeconfig=${plane.kubeconfig({ "client-certificate-data": btoa(cert), "client-key-data": btoa(key) })}`,
    `--hostname-override=${name}`,
    `--node-ip=${address}`,
    `--node-labels=${Object.entries(labels).map((pair) => pair.join("="))}`,
    ...flags,
  ];
  const startKubelet = (): Started => plane.workspace.start(`kubelet-${name}`, "nsenter", args, env);
  let kubelet = startKubelet();
  async function restartKubelet(): Promise<void> {
    await kubelet.stop();
    kubelet = startKubelet();
  }
  return {
    address,
    lib: join(dir, "lib"),
    restartKubelet,
    reboot() {
      newBoot();
      return restartKubelet();
    },
    async stop() {
      await Promise.all([kubelet.stop(), runtime.stop()]);
    },
  };
}

/** Refuses outside the sandbox, where it would change the real machine's network. */
export async function addAddress(address: string): Promise<void> {
  if (process.env.DROVER_ISOLATION !== "inside") throw new DroverError('kubelets run only under "npm run test:e2e"');
  await must(run("ip", ["address", "replace", `${address}/32`, "dev", "machines"]));
}

/**
 * The cgroup has no controllers, so pods' limits are not enforced. Nothing asks for a privilege that a container
 * lacks.
 */
function writeConfiguration(
  dir: string,
  { root }: Tools,
  { number, address }: { number: number; address: string },
): void {
  for (const folder of ["lib", "log", "sys", "cni"]) mkdirSync(join(dir, folder), { recursive: true });
  // Each machine of each control plane has a range of its own, since an ended one's routes go only by and by.
  const ipam = { type: "host-local", subnet: `10.244.${number}.0/24`, routes: [{ dst: "10.0.0.0/8" }] };
  const network = { cniVersion: "1.0.0", name: "pods", plugins: [{ type: "ptp", ipam }] };
  writeFileSync(join(dir, "cni/pods.conflist"), JSON.stringify(network));

  const cri = 'plugins."io.containerd.grpc.v1.cri"';
  const runtime = {
    version: 2,
    // It would make a folder in the real /opt.
    disabled_plugins: ["io.containerd.internal.v1.opt"],
    "grpc.address": join(dir, "cri.sock"),
    [`${cri}.sandbox_image`]: TEST_IMAGE,
    [`${cri}.disable_cgroup`]: true,
    [`${cri}.disable_apparmor`]: true,
    [`${cri}.restrict_oom_score_adj`]: true,
    [`${cri}.cni.bin_dir`]: join(root, "usr/lib/cni"),
    [`${cri}.cni.conf_dir`]: join(dir, "cni"),
  };
  // These two would try to load a kernel module, or probe a file system.
  runtime.disabled_plugins.push("io.containerd.snapshotter.v1.aufs", "io.containerd.snapshotter.v1.btrfs");
  const lines = Object.entries(runtime).map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`);
  writeFileSync(join(dir, "containerd.toml"), lines.join(""));

  const kubelet = {
    apiVersion: "kubelet.config.k8s.io/v1beta1",
    kind: "KubeletConfiguration",
    address,
    healthzPort: 0,
    authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
    authorization: { mode: "AlwaysAllow" },
    containerRuntimeEndpoint: `unix://${join(dir, "cri.sock")}`,
    volumePluginDir: join(dir, "volume-plugins"),
    resolvConf: "",
    cgroupsPerQOS: false,
    enforceNodeAllocatable: [],
    protectKernelDefaults: true,
    makeIPTablesUtilChains: false,
    oomScoreAdj: 0,
    maxOpenFiles: openFileLimit(),
    failSwapOn: false,
    // The disk is the real machine's, and may be nearly full.
    evictionHard: { "memory.available": "1Mi" },
    imageGCHighThresholdPercent: 100,
    // So that a changed Secret reaches its pod in seconds.
    syncFrequency: "3s",
  };
  writeFileSync(join(dir, "kubelet.json"), JSON.stringify(kubelet));
}

/** The hard limit, which no program inside may try to raise. */
export function openFileLimit(): number {
  return Number(/^Max open files +\S+ +(\d+)/m.exec(readFileSync("/proc/self/limits", "utf8"))?.[1]);
}
