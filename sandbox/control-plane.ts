/** A real control plane on loopback, with Node and RBAC authorization and NodeRestriction. */

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { join } from "node:path";
import { exchange } from "../shared/base/http.ts";
import type { KeyPair } from "../shared/hosts/server/tls.ts";
import { createClient, type KubeClient } from "../shared/kube/client.ts";
import { GROUPS } from "../shared/manifests/rbac.ts";
import { createAuthority, IN_CLUSTER_ADDRESS, issue } from "./certificates.ts";
import { freePorts, openWorkspace, type Result, run, type Started, type Workspace, waitFor } from "./processes.ts";
import type { Programs } from "./programs.ts";

/** `serve` is every function at once; `nobody` has no rights. */
const IDENTITIES = {
  admin: "system:masters",
  nobody: "nobody",
  requester: "requesters",
  ...GROUPS,
  serve: Object.values(GROUPS).join(),
};
export type Identity = keyof typeof IDENTITIES;

export interface ControlPlaneOptions {
  scheduler?: boolean;
  /** For real kubelets, with every controller. Only inside `sandbox/kubelets/isolate.sh`, at the address that pods use. */
  forKubelets?: boolean;
  /** `false` for none. */
  controllerManagerFlags?: string[] | false;
  /** Called before the API server starts, so that it can write the files that its flags name. */
  apiServerFlags?(files: Pick<ControlPlane, "write" | "caFile">): string[];
}

export interface ControlPlane {
  url: string;
  ca: KeyPair;
  caFile: string;
  /** For 127.0.0.1. */
  serving: { certFile: string; keyFile: string } & KeyPair;
  workspace: Workspace;
  tokens: Record<Identity, string>;
  admin: KubeClient;
  /** An administrator whose writes `managedFields` puts down to that manager. */
  writer(fieldManager: string): KubeClient;
  /** A client that the API server takes for the kubelet of that Node. */
  kubelet(name: string): KubeClient;
  /** Writes a kubeconfig, for the API server itself or for a proxy in front of it. */
  kubeconfig(user: Identity | object, server?: string): string;
  kubectl(args: string[], input?: string): Promise<Result>;
  write: Workspace["write"];
  stop(): Promise<void>;
}

export async function startControlPlane(programs: Programs, options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  const workspace = openWorkspace();
  try {
    const [port = 0, ...etcdPorts] = await freePorts(3);
    const url = options.forKubelets ? `https://${IN_CLUSTER_ADDRESS}` : `https://127.0.0.1:${port}`;
    const plane = await prepare(programs, workspace, url);
    await launch(programs, plane, etcdPorts, options);
    return plane;
  } catch (error) {
    await workspace.close();
    throw error;
  }
}

async function prepare(programs: Programs, workspace: Workspace, url: string): Promise<ControlPlane> {
  const { write } = workspace;
  const ca = await createAuthority();
  const caFile = write("ca.crt", ca.cert);
  const pair = await issue(ca, "127.0.0.1");
  const tokens = Object.fromEntries(Object.keys(IDENTITIES).map((name) => [name, randomUUID()])) as Record<
    Identity,
    string
  >;
  const client = (fieldManager: string, more: object = {}): KubeClient => {
    const access = { server: url, tls: { ca: ca.cert }, headers: { authorization: `Bearer ${tokens.admin}`, ...more } };
    return createClient({ connect: async () => async () => access, fieldManager });
  };
  const kubeconfig: ControlPlane["kubeconfig"] = (user, server = url) => {
    const config = {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "sandbox", cluster: { server, "certificate-authority": caFile } }],
      users: [{ name: "sandbox", user: typeof user === "string" ? { token: tokens[user] } : user }],
      contexts: [{ name: "sandbox", context: { cluster: "sandbox", user: "sandbox" } }],
      "current-context": "sandbox",
    };
    return write(
      `${typeof user === "string" && server === url ? user : randomUUID()}.kubeconfig`,
      JSON.stringify(config),
    );
  };
  const kubectlFlags = ["--kubeconfig", kubeconfig("admin"), "--cache-dir", join(workspace.dir, "kubectl-cache")];
  const made = new Map<Identity, string>([["admin", kubectlFlags[1] as string]]);
  return {
    url,
    ca,
    caFile,
    serving: { ...pair, certFile: write("tls.crt", pair.cert), keyFile: write("tls.key", pair.key) },
    workspace,
    tokens,
    admin: client("sandbox"),
    writer: client,
    kubelet: (name) =>
      client("kubelet", { "impersonate-user": `system:node:${name}`, "impersonate-group": "system:nodes" }),
    kubeconfig(user, server) {
      if (typeof user !== "string" || server) return kubeconfig(user, server);
      // Written once, since a running program may be reading it.
      if (!made.has(user)) made.set(user, kubeconfig(user));
      return made.get(user) as string;
    },
    kubectl: (args, input) => run(programs.kubectl, [...kubectlFlags, ...args], { input }),
    write,
    stop: () => workspace.close(),
  };
}

async function launch(
  programs: Programs,
  plane: ControlPlane,
  etcdPorts: number[],
  options: ControlPlaneOptions,
): Promise<void> {
  const { workspace, write, url, tokens, serving } = plane;
  const start = (name: keyof Programs, flags: Record<string, string>, more: string[] = []): Started =>
    workspace.start(name, programs[name], [
      ...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`),
      ...more,
    ]);

  const [etcd = "", peer = ""] = etcdPorts.map((port) => `http://127.0.0.1:${port}`);
  start("etcd", {
    "data-dir": "etcd",
    "unsafe-no-fsync": "true",
    "listen-client-urls": etcd,
    "advertise-client-urls": etcd,
    "listen-peer-urls": peer,
    "initial-advertise-peer-urls": peer,
    "initial-cluster": `default=${peer}`,
  });
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const signingKey = write("service-account.key", privateKey.export({ type: "sec1", format: "pem" }).toString());
  const users = Object.entries(IDENTITIES).map(
    ([name, groups]) => `${tokens[name as Identity]},${name},${name},"${groups}"\n`,
  );
  const apiServer = start(
    "kube-apiserver",
    {
      "etcd-servers": etcd,
      "bind-address": new URL(url).hostname,
      "advertise-address": new URL(url).hostname,
      "endpoint-reconciler-type": "none",
      "secure-port": new URL(url).port || "443",
      "tls-cert-file": serving.certFile,
      "tls-private-key-file": serving.keyFile,
      "client-ca-file": plane.caFile,
      "token-auth-file": write("tokens.csv", users.join("")),
      "authorization-mode": "Node,RBAC",
      "enable-admission-plugins": "NodeRestriction",
      ...(options.forKubelets
        ? // No kube-proxy runs, so the API server goes straight to a Service's endpoints, as on managed clusters.
          { "enable-aggregator-routing": "true", "kubelet-preferred-address-types": "InternalIP" }
        : { "disable-admission-plugins": "ServiceAccount" }),
      "service-account-key-file": signingKey,
      "service-account-signing-key-file": signingKey,
      "service-account-issuer": url,
      "service-cluster-ip-range": "10.96.0.0/24",
    },
    options.apiServerFlags?.(plane),
  );
  const probe = {
    ca: plane.ca.cert,
    headers: { authorization: `Bearer ${tokens.admin}` },
    agent: false,
    timeoutMs: 2000,
  };
  await waitFor(
    "kube-apiserver",
    async () => (await exchange(new URL("/readyz", url), probe)).status === 200,
    apiServer,
  );
  await waitFor("the default namespace", () => plane.admin.request({ path: "/api/v1/namespaces/default" }));

  const component = { kubeconfig: plane.kubeconfig("admin"), "secure-port": "0", "leader-elect": "false" };
  if (options.scheduler || options.forKubelets) start("kube-scheduler", component);
  if (options.controllerManagerFlags === false) return;
  const controllers: Record<string, string> = options.forKubelets
    ? { "service-account-private-key-file": signingKey, "root-ca-file": plane.caFile, "flex-volume-plugin-dir": "flex" }
    : // No kubelet renews a Lease, so Nodes get an hour before they count as lost.
      { controllers: "nodelifecycle,disruption,garbagecollector,ttl", "node-monitor-grace-period": "1h" };
  const flags = { ...component, ...controllers, "kube-api-qps": "500", "kube-api-burst": "1000" };
  const manager = start("kube-controller-manager", flags, options.controllerManagerFlags);
  await waitFor("kube-controller-manager", () => manager.output().includes("Caches are synced"), manager);
}
