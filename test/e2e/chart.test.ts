import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { isolated, ROOT } from "../../sandbox/install.ts";
import { kubeletNode } from "../../sandbox/kubelet.ts";
import { buildImage } from "../../sandbox/kubelets/image.ts";
import { must, run, waitFor } from "../../sandbox/processes.ts";
import { sleep } from "../../shared/base/async.ts";
import { certificatesIn } from "../../shared/base/pem.ts";
import { VERSION } from "../../shared/base/version.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { cordonWhenBad, group, JOIN, recordOf, resource, STATE, taint, taintsOf } from "../support/builders.ts";
import { disruptionBudget, kubeletTools, startKubeletCluster, workload } from "../support/kubelets.ts";
import { scratch } from "../support/scratch.ts";

const [FIRST_RELEASE, LAST_RELEASE] = ["c0ae9d0", "0506b45"];
const WORKERS = group("workers", {
  role: "worker",
  template: { labels: { team: "ml" }, taints: [taint("dedicated")] },
});
const { dir } = scratch();
let images;

beforeAll(async () => {
  images = [await buildImage(kubeletTools(), dir)];
}, 600_000);

async function start(...names) {
  const cluster = await startKubeletCluster({ install: false });
  await Promise.all(names.map((name) => cluster.boot(name, { images })));
  const env = isolated({ KUBECONFIG: cluster.plane.kubeconfig("admin"), HOME: cluster.plane.workspace.dir });
  const helm = (...args) => must(run(cluster.tools.helm, args, { env }));
  return {
    ...cluster,
    helm,
    install: (namespace, ...flags) =>
      helm(
        "upgrade",
        "--install",
        "drover",
        join(ROOT, "charts/drover"),
        "--namespace",
        namespace,
        "--create-namespace",
        "--wait",
        ...flags,
      ),
    async ailments() {
      const { checks } = JSON.parse((await cluster.drover(["doctor", "-o", "json"], { identity: "admin" })).stdout);
      return checks.filter(({ status }) => status !== "ok").map(({ check, message }) => `${check}: ${message}`);
    },
  };
}

it("shapes every join through the Service, through a restart and a renewal, and leaves cleanly", async () => {
  const cluster = await start("n1", "n2");
  await cluster.install(
    "platform",
    "--set=webhook.certificateLifetime=45s,webhook.sweepInterval=2s,nodeSets=true,guard=deny",
  );
  await cluster.apply(WORKERS, resource("NodeClass", "c", {}), resource("NodeSet", "s", { nodeClass: "c" }));
  await expect.poll(cluster.ailments).toEqual([]);
  await expect(cluster.apply(group("wrong", { template: { taints: [taint("x:NoExecute")] } }))).rejects.toThrow(
    "add spec.rollout",
  );

  const versions = [];
  await cluster.watchNodes((node) => node.metadata.name === "n3" && versions.push(node));
  await cluster.boot("n3", { images });
  expect([versions[0].metadata.labels.team, taintsOf(versions[0])]).toEqual([
    "ml",
    expect.arrayContaining(["dedicated:NoSchedule"]),
  ]);

  // Dry runs, since a stored Node with no kubelet would be given pods.
  const joins = { shaped: 0, unshaped: 0, over: false };
  const joining = (async () => {
    for (const ends = Date.now() + 240_000; !joins.over && Date.now() < ends; await sleep(20)) {
      const request = { method: "POST", path: "/api/v1/nodes", query: { dryRun: "All" }, body: kubeletNode("new") };
      joins[(await cluster.plane.kubelet("new").request(request)).metadata.labels.team ? "shaped" : "unshaped"]++;
    }
  })();
  await cluster.kubectl("-n", "platform", "rollout", "restart", "deployment/drover");
  await cluster.kubectl("-n", "platform", "rollout", "status", "deployment/drover");
  const bundle = async () =>
    certificatesIn(atob((await cluster.get(`${PATHS.webhooks}/drover`)).webhooks[0].clientConfig.caBundle));
  const first = await bundle();
  await expect
    .poll(async () => (await bundle()).filter((cert) => first.includes(cert)), { timeout: 120_000 })
    .toEqual([]);
  joins.over = true;
  await joining;
  expect([joins.shaped > 100, joins.unshaped]).toEqual([true, 0]);

  await cluster.drover(["pause"], { identity: "admin" });
  await expect
    .poll(async () => (await cluster.get("/api/v1/namespaces/platform/configmaps/drover-pause")).data)
    .toBeDefined();
  await cluster.drover(["resume"], { identity: "admin" });

  const before = (await cluster.nodes()).map(({ metadata }) => metadata.uid);
  await cluster.helm("uninstall", "drover", "--namespace", "platform", "--wait");
  const kinds =
    "clusterroles,clusterrolebindings,roles,mutatingwebhookconfigurations,validatingadmissionpolicies,deployments,services";
  expect(await cluster.kubectl("get", kinds, "--all-namespaces", "-o", "name")).not.toContain("drover");
  expect([before.length, (await cluster.nodes()).map(({ metadata }) => metadata.uid)]).toEqual([4, before]);
  expect(taintsOf(await cluster.register("after"))).not.toContain(`${JOIN}:NoSchedule`);
}, 600_000);

it("answers on the ports that a managed control plane can reach, and lets a drain of its Node end", async () => {
  const cluster = await start("n1", "n2", "n3");
  const pods = async () => (await cluster.get("/api/v1/namespaces/platform/pods")).items;
  const endpoints = async () => {
    const { items } = await cluster.get("/apis/discovery.k8s.io/v1/namespaces/platform/endpointslices");
    return items
      .flatMap(({ ports, endpoints }) => (endpoints ?? []).map(({ addresses }) => `${addresses[0]}:${ports[0].port}`))
      .sort();
  };
  for (const [port, address, more] of [
    [10250, "podIP", ""],
    [443, "podIP", ""],
    [9443, "hostIP", ",webhook.hostNetwork=true"],
  ]) {
    await cluster.install("platform", `--set=webhook.sweepInterval=2s,webhook.port=${port}${more}`);
    await expect.poll(async () => (await pods()).length).toBe(2);
    await expect.poll(endpoints).toEqual((await pods()).map(({ status }) => `${status[address]}:${port}`).sort());
    await expect.poll(cluster.ailments).toEqual([]);
  }
  await cluster.install("platform", "--set=webhook.sweepInterval=2s");
  await expect.poll(async () => (await pods()).length).toBe(2);
  const { nodeName } = (await pods())[0].spec;
  await cluster.kubectl("drain", nodeName, "--timeout=90s");
  expect((await pods()).map(({ spec }) => spec.nodeName).sort()).toEqual(
    ["n1", "n2", "n3"].filter((name) => name !== nodeName),
  );
}, 600_000);

it("sweeps from a CronJob alone, also on a fleet that is all tainted and cordoned", async () => {
  const cluster = await start("n1");
  // It takes over from this release's manifests, as the docs say.
  await must(cluster.plane.kubectl(["apply", "-f", "-"], await must(cluster.drover(["manifests"]))));
  await cluster.kubectl("delete", "validatingadmissionpolicybinding/drover-no-execute");
  await cluster.install("drover-system", "--set=mode=cronjob", "--take-ownership", "--force-conflicts");
  await cluster.apply(WORKERS);
  await cluster.kubectl("taint", "node", "n1", "oops:NoExecute");
  await must(cluster.drover(["cordon", "n1", "--for", "1s"]));
  await expect.poll(cluster.cordoned, { timeout: 150_000 }).toEqual([]);
  await expect.poll(cluster.ailments).toEqual([]);
  await cluster.kubectl("-n", "drover-system", "patch", "cronjob/drover-sweep", "-p", '{"spec": {"suspend": true}}');
  expect(await cluster.ailments()).toEqual([expect.stringContaining("drover-sweep is suspended")]);
}, 420_000);

const hasHistory = (await run("git", ["cat-file", "-e", FIRST_RELEASE])).code === 0;

function checkOut(release) {
  const folder = join(dir, release);
  mkdirSync(folder);
  execFileSync("sh", ["-ec", `git archive ${release} | tar -x -C "$0"`, folder]);
  return folder;
}

it.skipIf(!hasHistory)(
  "upgrades the last release with an edit held and another in mid-rollout, and keeps to maxNodes and the pods' budget throughout",
  async () => {
    const [checkout, work] = [checkOut(LAST_RELEASE), join(dir, "old-image")];
    mkdirSync(work);
    // The build has no network, and npm's cache holds today's packages.
    for (const file of ["package.json", "package-lock.json"]) cpSync(join(ROOT, file), join(checkout, file));
    const both = [...images, await buildImage(kubeletTools(), work, { checkout, tag: "old" })];
    const cluster = await start();
    const names = ["n1", "n2", "n3"];
    await Promise.all([...names, "spare"].map((name) => cluster.boot(name, { images: both })));
    await cluster.apply(workload("Deployment", "web", { replicas: 8 }), disruptionBudget("web", 7));
    await cluster.awaitPods("web", 8);
    const values = "--set=image.tag=old,webhook.sweepInterval=1s";
    await cluster.helm(
      "install",
      "drover",
      join(checkout, "charts/drover"),
      "-n",
      "platform",
      "--create-namespace",
      "--wait",
      values,
    );

    const tier = (labels) =>
      group("tier", { nodes: { names: ["spare"] }, rollout: { soak: "2s" }, template: { labels } });
    const stateOfTier = async () => [
      (await cluster.node("spare")).metadata.labels.tier,
      (await cluster.get(`${PATHS.nodeGroups}/tier`)).status?.conditions?.find(({ type }) => type === "Ready").reason,
    ];
    await cluster.apply(
      tier({ tier: "front" }),
      workload("Deployment", "cart", { pod: { nodeSelector: { tier: "front" } } }),
    );
    await cluster.awaitPods("cart", 1);
    await cluster.apply(tier({}));
    await expect.poll(stateOfTier).toEqual(["front", "WorkloadStranded"]);
    const tiers = new Set();
    await cluster.watchNodes(({ metadata }) => metadata.name === "spare" && tiers.add(metadata.labels.tier));

    const web = await cluster.auditPods("web");
    const [inFlight, turns] = [new Set(), []];
    let most = 0;
    await cluster.watchNodes((node) => {
      const { name } = node.metadata;
      if (!recordOf(node)?.groups?.g?.turn) inFlight.delete(name);
      else if (!inFlight.has(name)) turns.push(name) && inFlight.add(name);
      most = Math.max(most, inFlight.size);
    });
    // The first Node stays in flight until the test lets it go, so the upgrade is sure to come in mid-rollout.
    const rollout = { soak: "2s", healthy: { not: { matchLabels: { busy: "true" } } } };
    await cluster.apply(group("g", { nodes: { names }, rollout, template: { taints: [taint("db:NoExecute")] } }));
    await expect.poll(() => turns).toEqual(["n1"]);
    await cluster.label("n1", { busy: "true" });
    const taints = async () => (await cluster.nodes()).map((node) => taintsOf(node).join());
    await expect.poll(taints, { timeout: 120_000 }).toEqual(["db:NoExecute", "", "", ""]);

    await cluster.install("platform", "--reuse-values", `--set=image.tag=${VERSION}`);
    await expect.poll(async () => (await cluster.get("/api/v1/namespaces/platform/pods")).items.length).toBe(2);
    expect(turns).toEqual(["n1"]);
    await cluster.label("n1", { busy: null });
    await cluster.kubectl("wait", "--for=condition=Ready", "--timeout=4m", "nodegroups.drover.dev/g");
    expect([await stateOfTier(), tiers.has(undefined)]).toEqual([["front", "WorkloadStranded"], false]);
    await cluster.kubectl("patch", "deployment", "cart", "-p", '{"spec":{"template":{"spec":{"nodeSelector":null}}}}');
    await expect.poll(stateOfTier, { timeout: 120_000 }).toEqual([undefined, "RolledOut"]);
    await expect.poll(cluster.ailments).toEqual([]);
    expect([await taints(), turns, most]).toEqual([["db:NoExecute", "db:NoExecute", "db:NoExecute", ""], names, 1]);
    expect([web.fewest, web.stopped]).toEqual([7, web.evicted]);
  },
  900_000,
);

it.skipIf(!hasHistory)(
  "takes over an install of the first release, with no write to a Node",
  async () => {
    const old = checkOut(FIRST_RELEASE);
    symlinkSync(join(ROOT, "node_modules"), join(old, "node_modules"));
    await must(run(process.execPath, ["--import", "tsx", "scripts/build.ts"], { cwd: old }));

    const cluster = await start("n1", "n2", "n3");
    const release = (...args) =>
      must(
        run(process.execPath, [join(old, "dist/cli.mjs"), ...args], {
          env: isolated({ KUBECONFIG: cluster.plane.kubeconfig("admin") }),
        }),
      );
    await must(cluster.plane.kubectl(["apply", "-f", "-"], await release("manifests")));
    await waitFor("the CRD", () => cluster.get(PATHS.nodeGroups));
    await cluster.apply(group("workers", { ...WORKERS.spec, ...cordonWhenBad({ drain: true }) }));
    await cluster.label("n1", { bad: "true" });
    await release("reconcile");
    await release("cordon", "n2", "--reason", "fan");
    const records = async () => (await cluster.nodes()).map(({ metadata }) => metadata.annotations[STATE]);
    const before = await records();
    expect(before).toEqual([
      expect.stringContaining("Drained"),
      expect.stringContaining("fan"),
      expect.stringContaining("team"),
    ]);
    const seen = new Set();
    await cluster.watchNodes(({ metadata }) =>
      seen.add(
        JSON.stringify([
          metadata.name,
          metadata.labels,
          metadata.annotations,
          metadata.managedFields.find(({ manager }) => manager === "drover"),
        ]),
      ),
    );
    for (const name of ["n1", "n2", "n3"])
      await cluster.patch(`/api/v1/nodes/${name}/status`, { status: { phase: "Running" } });

    await cluster.install("drover-system", "--take-ownership", "--force-conflicts", "--set=webhook.sweepInterval=1s");
    await expect.poll(async () => (await cluster.get(`${PATHS.nodeGroups}/workers`)).status.updated).toBe(3);
    await expect.poll(cluster.ailments).toEqual([]);
    expect([await records(), seen.size, await cluster.cordoned()]).toEqual([before, 3, ["n1", "n2"]]);
    expect(await release("plan", "--exit-code")).toBe("");
  },
  600_000,
);
