/** The chart on a real control plane that has the rules of the managed clusters. No kubelet runs its pods. */

import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, inject, it } from "vitest";
import { startControlPlane } from "../../sandbox/control-plane.ts";
import { isolated, ROOT } from "../../sandbox/install.ts";
import { installHelm } from "../../sandbox/kubelets/tools.ts";
import { must, run } from "../../sandbox/processes.ts";
import { listAll } from "../../shared/kube/list.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { actOn } from "../support/actions.ts";
import { taint } from "../support/builders.ts";
import { optional } from "./support/tools.ts";

const programs = inject("programs");
const helm = await optional("Helm", () => installHelm(process.env, console.error));
const PODS = "/api/v1/namespaces/drover-system/pods";
const LINUX = { "kubernetes.io/os": "linux" };

/** GKE's rule for the system priority classes. */
function quotaRule({ write }) {
  const values = ["system-cluster-critical", "system-node-critical"];
  const configuration = {
    apiVersion: "apiserver.config.k8s.io/v1",
    kind: "ResourceQuotaConfiguration",
    limitedResources: [{ resource: "pods", matchScopes: [{ scopeName: "PriorityClass", operator: "In", values }] }],
  };
  const plugins = [{ name: "ResourceQuota", configuration }];
  const file = { apiVersion: configuration.apiVersion, kind: "AdmissionConfiguration", plugins };
  return [`--admission-control-config-file=${write("admission.json", JSON.stringify(file))}`];
}

describe.skipIf(!programs || !helm)("the chart on a managed cluster", () => {
  let plane;
  let cluster;
  const runHelm = (...args) =>
    must(
      run(helm, [...args, "--namespace=drover-system"], {
        env: isolated({ KUBECONFIG: plane.kubeconfig("admin"), HOME: plane.workspace.dir }),
      }),
    );
  const install = (...flags) =>
    runHelm(
      "upgrade",
      "--install",
      "drover",
      join(ROOT, "charts/drover"),
      "--create-namespace",
      "--set=crds=false",
      ...flags,
    );
  const pods = async () => (await listAll(plane.admin, PODS)).filter(({ metadata }) => !metadata.deletionTimestamp);
  const placed = async () => (await pods()).flatMap(({ spec }) => spec.nodeName ?? []).sort();
  const asPod = (...args) => plane.kubectl(["--as=system:serviceaccount:drover-system:drover", ...args]);
  const patchAsPod = (op, path, value) =>
    asPod(
      "patch",
      "mutatingwebhookconfiguration/drover",
      "--field-manager=drover",
      "--type=json",
      "-p",
      JSON.stringify([{ op, path, value }]),
    );
  const CA_BUNDLE = "/webhooks/0/clientConfig/caBundle";

  beforeAll(async () => {
    const controllers = "nodelifecycle,garbagecollector,ttl,deployment,replicaset,resourcequota";
    plane = await startControlPlane(programs, {
      scheduler: true,
      apiServerFlags: quotaRule,
      controllerManagerFlags: [`--controllers=${controllers}`],
    });
    cluster = actOn(plane);
  });
  afterEach(async () => {
    await runHelm("uninstall", "drover");
    await cluster.kubectl("delete", "replicasets,pods", "--all", "-n", "drover-system", "--force");
    await cluster.remove(PATHS.nodes);
  });
  afterAll(() => plane?.stop());

  it("gets its pods under GKE's quota rule, and doctor quotes the refusal if the quota goes", async () => {
    await install();
    await expect.poll(async () => (await pods()).length).toBe(2);
    await cluster.kubectl("delete", "resourcequota,pods", "--all", "-n", "drover-system");
    await cluster.kubectl("rollout", "restart", "deployment/drover", "-n", "drover-system");
    const finding = async () =>
      JSON.parse((await cluster.drover(["doctor", "-o", "json"], { identity: "admin" })).stdout).checks.find(
        ({ check }) => check === "Workload",
      ).message;
    await expect.poll(finding).toMatch(/cannot make its pods: .*insufficient quota to match these scopes/);
  });

  it("lets its pods change the webhook's caBundle, and nothing else", async () => {
    await install();
    const takeOver = () => patchAsPod("replace", "/webhooks/0/timeoutSeconds", 1 + Math.floor(Math.random() * 30));
    await expect.poll(async () => (await takeOver()).stderr).toContain("may change only the caBundle");
    for (const [op, value] of [
      ["add", btoa("one")],
      ["replace", btoa("two")],
      ["replace", ""],
    ])
      expect(await patchAsPod(op, CA_BUNDLE, value)).toMatchObject({ code: 0 });
    const [hook] = (await cluster.get(`${PATHS.webhooks}/drover`)).webhooks;
    for (const change of [
      ["replace", "/webhooks/0/rules/0/resources", ["secrets"]],
      ["replace", "/webhooks/0/failurePolicy", "Fail"],
      ["replace", "/webhooks/0/clientConfig", { url: "https://127.0.0.1:1/admit" }],
      ["replace", "/webhooks/0/clientConfig/service/name", "other"],
      ["remove", "/webhooks/0/matchConditions"],
      ["add", "/webhooks/-", { ...hook, name: "more.drover.dev" }],
      ["remove", "/webhooks"],
      ["add", "/metadata/finalizers", ["example.com/stay"]],
      ["add", "/metadata/labels/a", "b"],
    ])
      expect((await patchAsPod(...change)).stderr, change[1]).toContain("may change only the caBundle");
    await cluster.kubectl("label", "mutatingwebhookconfiguration/drover", "by=admin");
  });

  it.each([
    ["a public CA", [], undefined],
    ["a CA of its own", ["--set=external.caBundle=-----BEGIN CERTIFICATE-----"], btoa("-----BEGIN CERTIFICATE-----")],
  ])("leaves the pods' caBundle behind in a move to an external webhook with %s", async (_, flags, caBundle) => {
    const url = "https://127.0.0.1:1/admit/token";
    const clients = async () =>
      (await listAll(plane.admin, PATHS.webhooks)).map(({ webhooks }) => webhooks[0].clientConfig);
    await install();
    await must(patchAsPod("add", CA_BUNDLE, btoa("the pods'")));
    await install(`--set=mode=external,external.webhookUrl=${url}`, ...flags);
    expect(await clients()).toEqual([{ url, caBundle }]);
    await install("--reset-values");
    expect(await clients()).toEqual([{ service: expect.objectContaining({ name: "drover" }) }]);
  });

  /** The other Nodes are nearly full, so the scheduler would rather return to the one that is being emptied. */
  async function startFleet(names) {
    await cluster.joinAll(names, () => ({ labels: LINUX }));
    await install("--set=mode=webhook");
    await expect.poll(async () => new Set(await placed()).size).toBe(2);
    const [{ metadata, spec }] = await pods();
    const containers = [
      { name: "main", image: "example.invalid/pause", resources: { requests: { cpu: "3500m", memory: "14Gi" } } },
    ];
    for (const nodeName of names.filter((name) => name !== spec.nodeName))
      await cluster.post(PODS.replace("drover-system", "default"), {
        metadata: { generateName: "big-" },
        spec: { nodeName, containers },
      });
    await cluster.kubectl("cordon", spec.nodeName);
    return { node: spec.nodeName, pod: metadata.name };
  }

  it.each([
    ["while another Node has none", ["n1", "n2", "n3"], {}],
    [
      "that is labelled for removal",
      ["m1", "m2"],
      { "node.kubernetes.io/exclude-from-external-load-balancers": "true" },
    ],
  ])("does not return a pod to a draining Node %s", async (_, names, labels) => {
    const { node, pod } = await startFleet(names);
    await cluster.label(node, labels);
    await cluster.post(`${PODS}/${pod}/eviction`, {
      apiVersion: "policy/v1",
      kind: "Eviction",
      metadata: { name: pod },
    });
    await expect.poll(async () => (await placed()).length).toBe(2);
    expect(await placed()).not.toContain(node);
  });

  it("starts on a fleet that is all cordoned and tainted", async () => {
    const spec = { unschedulable: true, taints: [taint("a"), taint("b:NoExecute")] };
    await cluster.joinAll(["n1"], () => ({ labels: LINUX, spec }));
    await install();
    await expect.poll(placed).toEqual(["n1", "n1"]);
  });
});
