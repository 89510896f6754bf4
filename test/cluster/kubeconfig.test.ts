/** What kubectl accepts, Drover accepts. Each case runs both, and asks the API server who came. */

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { generate } from "selfsigned";
import { expect, inject, it, onTestFinished } from "vitest";
import { createAuthority, issue } from "../../sandbox/certificates.ts";
import { drover, isolated } from "../../sandbox/install.ts";
import { must, run } from "../../sandbox/processes.ts";
import { callAws } from "../../shared/aws/signing.ts";
import { createRuntime } from "../../shared/hosts/runtime.ts";
import { readSettings } from "../../shared/hosts/settings.ts";
import { getNode } from "../../shared/kube/nodes.ts";
import { describeCluster } from "../support/cluster.ts";
import { listen } from "../support/loopback.ts";
import { startTunnel } from "../support/tunnels.ts";

const EXEC_API = "client.authentication.k8s.io/v1";
const REVIEW = { method: "POST", path: "/apis/authentication.k8s.io/v1/selfsubjectreviews", body: {} };

describeCluster("a kubeconfig", { controllerManagerFlags: false }, (cluster) => {
  function kubeconfig(server = {}, user = {}) {
    const config = JSON.parse(readFileSync(cluster.plane.kubeconfig("admin"), "utf8"));
    Object.assign(config.clusters[0].cluster, server);
    Object.assign(config.users[0].user, user);
    return cluster.plane.write(randomUUID(), JSON.stringify(config));
  }
  const kubectl = (KUBECONFIG, env) =>
    run(inject("programs").kubectl, ["auth", "whoami", "-o", "json"], {
      env: isolated({ KUBECONFIG, HOME: cluster.plane.workspace.dir, ...env }),
    });
  const nodes = (KUBECONFIG, env) => drover(["nodes"], { env: { KUBECONFIG, ...env } });
  async function identities(KUBECONFIG) {
    const { kube } = createRuntime({ settings: readSettings({ KUBECONFIG }) });
    return [(await kube.request(REVIEW)).status.userInfo, JSON.parse(await must(kubectl(KUBECONFIG))).status.userInfo];
  }
  const codes = async (...args) => [(await kubectl(...args)).code, await nodes(...args)];
  const WORKS = [0, { code: 0 }];
  const port = () => new URL(cluster.plane.url).port;

  it("may name an intermediate CA", async () => {
    const extensions = [
      { name: "basicConstraints", cA: true, critical: true },
      { name: "keyUsage", keyCertSign: true },
    ];
    const { cert, private: key } = await generate([{ name: "commonName", value: "intermediate" }], {
      keyType: "ec",
      algorithm: "sha256",
      ca: await createAuthority(),
      extensions,
    });
    const answer = ({ url }) => ({
      body: url.includes("selfsubject")
        ? { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" }
        : url.includes("configmaps")
          ? ""
          : { items: [] },
      status: url.includes("configmaps") ? 404 : 200,
    });
    const server = await listen(answer, await issue({ cert, key }, "api"));
    onTestFinished(server.close);
    expect(
      await codes(
        kubeconfig({ server: server.url, "certificate-authority": cluster.plane.write("intermediate", cert) }),
      ),
    ).toMatchObject(WORKS);
  });

  it.each(["http", "socks5"])("may name a %s proxy, to a server that is named by its address", async (scheme) => {
    const { url, asked } = await startTunnel(scheme);
    expect(await codes(kubeconfig({ "proxy-url": url }))).toMatchObject(WORKS);
    expect([asked.length > 1, new Set(asked)]).toEqual([true, new Set([`127.0.0.1:${port()}`])]);
    const wrongName = await codes(kubeconfig({ "proxy-url": url, "tls-server-name": "other.invalid" }));
    expect(wrongName).toMatchObject([1, { code: 1, stderr: expect.stringContaining("other.invalid") }]);
  });

  it("may name an https proxy whose certificate is from the cluster's CA, but not from an unknown one", async () => {
    const through = async (keyPair) =>
      codes(kubeconfig({ "proxy-url": (await startTunnel("https", undefined, keyPair)).url }));
    expect(await through(cluster.plane.serving)).toMatchObject(WORKS);
    expect(await through(await issue(await createAuthority(), "127.0.0.1"))).toMatchObject([1, { code: 1 }]);
  });

  it.each(["HTTPS_PROXY", "https_proxy"])("goes by %s, but not to loopback", async (variable) => {
    const { url, asked } = await startTunnel("http");
    expect([await codes(kubeconfig(), { [variable]: url }), [...asked]]).toMatchObject([WORKS, []]);
    const named = kubeconfig({ server: `https://api.invalid:${port()}`, "tls-server-name": "127.0.0.1" });
    expect(await codes(named, { [variable]: url.replace("http://", ""), NO_PROXY: "other.invalid" })).toMatchObject(
      WORKS,
    );
  });

  it("does not take a proxy's refusal for the API server's", async () => {
    const { kube } = createRuntime({
      settings: readSettings({ KUBECONFIG: kubeconfig({ "proxy-url": (await startTunnel("http", 404)).url }) }),
    });
    await expect(getNode(kube, "n1")).rejects.toThrow("the proxy answered 404");
  });

  it("sends AWS's calls through the proxy too", async () => {
    const { url, asked } = await startTunnel("http", 403);
    const { aws } = readSettings({
      HTTPS_PROXY: url,
      AWS_REGION: "eu-west-1",
      AWS_ACCESS_KEY_ID: "dummy",
      AWS_SECRET_ACCESS_KEY: "dummy",
      AWS_ENDPOINT_URL: "https://eks.invalid",
    });
    await expect(callAws({ service: "eks", path: "/" }, aws)).rejects.toThrow("the proxy answered 403");
    expect(asked[0]).toBe("eks.invalid:443");
  });

  it("may impersonate in every way", async () => {
    const user = {
      as: "alice",
      "as-uid": "7",
      "as-groups": ["a", "b"],
      "as-user-extra": { "example.com/why": ["x", "y"] },
    };
    const [ours, theirs] = await identities(kubeconfig({}, user));
    expect([ours, theirs.extra]).toEqual([theirs, { "example.com/why": ["x", "y"] }]);
  });

  it("tells a plugin of the cluster what kubectl tells it", async () => {
    const told = cluster.plane.write("told", "");
    const script = `fs.appendFileSync("${told}", process.env.KUBERNETES_EXEC_INFO.trim() + "\\n"); console.log(JSON.stringify({ apiVersion: "${EXEC_API}", kind: "ExecCredential", status: { token: "${cluster.plane.tokens.admit}" } }))`;
    const exec = {
      apiVersion: EXEC_API,
      command: process.execPath,
      args: ["-e", script],
      interactiveMode: "Never",
      provideClusterInfo: true,
    };
    const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { audience: "prod" } }];
    await identities(kubeconfig({ extensions, "tls-server-name": "127.0.0.1" }, { token: undefined, exec }));
    const [ours, theirs] = readFileSync(told, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).spec.cluster);
    expect([ours, theirs.config]).toEqual([theirs, { audience: "prod" }]);
  });

  it.each([
    [{ "insecure-skip-tls-verify": true }, {}, "both a certificate authority and insecure-skip-tls-verify"],
    [{}, { token: undefined, "auth-provider": { name: "gcp" } }, "use its exec plugin"],
    [
      {},
      { token: undefined, "auth-provider": { name: "oidc", config: { "id-token": `e30.${btoa('{"exp":1}')}.x` } } },
      "has expired; run any kubectl command",
    ],
  ])("is refused with %j and %j, as by kubectl", async (server, user, words) => {
    expect(await codes(kubeconfig(server, user))).toMatchObject([
      1,
      { code: 1, stderr: expect.stringContaining(words) },
    ]);
  });
});
