/** Installs and runs the built Drover on a sandbox control plane, as a user would. */

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { PROBE_KEY } from "../shared/api/keys.ts";
import type { Node } from "../shared/api/node.ts";
import type { Environment } from "../shared/hosts/settings.ts";
import { hasStatus } from "../shared/kube/api-error.ts";
import { PATHS, pathOf } from "../shared/kube/paths.ts";
import { POLICY_NAME } from "../shared/manifests/admission.ts";
import type { ControlPlane, Identity } from "./control-plane.ts";
import { must, type Result, run, type Started, waitFor } from "./processes.ts";

/** The webhook may use a policy this old for a join. */
export const POLICY_CACHE_MS = 1000;

export const ROOT = join(import.meta.dirname, "..");
export const CLI = join(ROOT, "dist", "cli.mjs");

/** Nothing of the caller's own environment gets through, so no command can find a real cluster or account. */
export function isolated(env: Environment = {}): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: "true", ...env };
}

export function drover(args: string[], { env, input }: { env?: Environment; input?: string } = {}): Promise<Result> {
  return run(process.execPath, [CLI, ...args], { env: isolated(env), input });
}

/** Applies `drover manifests` with these flags, and waits until they have taken effect. */
export async function installDrover(plane: ControlPlane, flags: string[] = []): Promise<void> {
  await must(
    plane.kubectl(["apply", "-f", "-"], await must(drover(["manifests", "--ca-file", plane.caFile, ...flags]))),
  );
  for (const path of [PATHS.nodeGroups, PATHS.nodeClasses, PATHS.nodeSets, PATHS.requests])
    await waitFor(path, () => plane.admin.request({ path }));
  await waitFor("the admission policy", () => isPolicyEnforced(plane));
  if (flags.includes("--webhook-url")) await waitFor("the webhook", () => isWebhookAnswering(plane));
}

/** Tried with an update, because on a create the webhook would take the annotation off first. */
async function isPolicyEnforced(plane: ControlPlane): Promise<boolean> {
  const path = pathOf(PATHS.nodes, "probe");
  await plane.admin.request({ method: "POST", path: PATHS.nodes, body: { metadata: { name: "probe" } } });
  try {
    const body = { metadata: { annotations: { [PROBE_KEY]: "" } } };
    await plane.kubelet("probe").request({ method: "PATCH", path, body, as: "mergePatch" });
    return false;
  } catch (error) {
    return hasStatus(error, 403) && error.message.includes(POLICY_NAME);
  } finally {
    await plane.admin.request({ method: "DELETE", path });
  }
}

export async function isWebhookAnswering({ admin }: ControlPlane): Promise<boolean> {
  const body = { metadata: { name: "probe", annotations: { [PROBE_KEY]: "" } } };
  const node = await admin.request<Node>({ method: "POST", path: PATHS.nodes, query: { dryRun: "All" }, body });
  return !!node.metadata.annotations?.[PROBE_KEY];
}

export interface Served extends Started {
  url: string;
  webhookUrl: string;
}

export interface ServeOptions {
  /** Default: the read-only identity of the webhook. */
  identity?: Identity;
  flags?: string[];
  env?: Environment;
}

export async function startServe(
  plane: ControlPlane,
  { identity = "admit", flags = [], env }: ServeOptions = {},
): Promise<Served> {
  const settings = isolated({ KUBECONFIG: plane.kubeconfig(identity), DROVER_ADMIT_TOKEN: randomUUID(), ...env });
  const args = [
    CLI,
    "serve",
    "--port",
    "0",
    "--tls-cert",
    plane.serving.certFile,
    "--tls-key",
    plane.serving.keyFile,
    ...flags,
  ];
  const started = plane.workspace.start("drover", process.execPath, args, settings);
  const url = await waitFor("drover serve", () => /"url":"([^"]+)"/.exec(started.output())?.[1], started);
  return { ...started, url, webhookUrl: `${url}/admit/${settings.DROVER_ADMIT_TOKEN}` };
}
