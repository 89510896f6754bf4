import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { expect, it, onTestFinished } from "vitest";
import { sweep } from "../../shared/handlers/sweep.ts";
import { cordonWhenBad, group, recordOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const PODS = "/api/v1/namespaces/default/pods";
const CRITICAL = { spec: { priorityClassName: "system-node-critical" } };
const TOLERANT = { spec: { tolerations: [{ operator: "Exists" }] } };

describeCluster("a drain's terms", { scheduler: true }, (cluster) => {
  const run = (server) => sweep(cluster.runtime({ server }));
  /** With too little time to stay for another round. */
  const step = () => sweep(cluster.runtime(), { deadline: Date.now() + 3300 });
  const stepUntil = (probe) => expect.poll(async () => (await step()) && probe());
  const progress = async () => recordOf(await cluster.node("n1"))?.cordon.drain;

  async function badNode(drain) {
    await cluster.apply(group("all", cordonWhenBad({ drain: true }, { drain })));
    await cluster.join("n1", { labels: { bad: "true" } });
  }

  /** Plays the kubelet and the controller after each eviction that the API server takes. */
  async function onEviction(react) {
    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    const rounds = [];
    proxy.intercept = async ({ method, path }) => {
      const evicted = method === "GET" && path.endsWith("/pods") ? await cluster.evicted() : [];
      if (evicted.length === 0) return;
      rounds.push(evicted);
      await cluster.reap();
      await react?.(rounds.length);
    };
    return { url: proxy.url, rounds };
  }

  it("evicts by order, critical pods last, and a tier only once the one before is gone", async () => {
    await badNode({
      pods: [
        { matchLabels: { app: "cache" }, order: 5 },
        { matchLabels: { app: "agent" }, action: "Skip" },
      ],
    });
    await cluster.pod("storage", "n1", CRITICAL);
    await cluster.pod("cache", "n1", { owner: "cache" });
    await cluster.pod("agent", "n1", { owner: "agent" });
    await cluster.pod("web", "n1");
    expect((await cluster.drover(["plan"])).stdout).toContain(
      [
        "- pod default/web   # evicted by the drain, in tier 1 (order 0)",
        "- pod default/cache   # evicted by the drain, in tier 2 (order 5)",
        "- pod default/storage   # evicted by the drain, in tier 3 (critical pods)",
      ].join("\n  "),
    );
    await stepUntil(cluster.evicted).toEqual(["web"]);
    await stepUntil(cluster.evicted).toEqual(["web"]);
    const { url, rounds } = await onEviction();
    await run(url);
    expect([rounds, (await progress()).state]).toEqual([[["web"], ["cache"], ["storage"]], "Drained"]);
  });

  it.each([
    ["Wait", { pods: [{ namespaces: ["def*"], matchLabels: { app: "job" }, action: "Wait" }] }],
    ["doNotEvict", { doNotEvict: "Wait" }],
  ])("lets a pod finish by itself under %s, past a time-out that deletes", async (_, terms) => {
    await badNode({ ...terms, timeout: "1ms", onTimeout: "Delete" });
    await cluster.pod("job", "n1", { owner: "job", annotations: { "karpenter.sh/do-not-disrupt": "true" } });
    await run();
    await run();
    expect([await cluster.evicted(), (await progress()).detail]).toEqual([
      [],
      "1 pod left: default/job (to finish by itself)",
    ]);
    await cluster.patch(`${PODS}/job/status`, { status: { phase: "Succeeded" } });
    await run();
    expect([(await cluster.pods()).length, (await progress()).state]).toEqual([1, "Drained"]);
  });

  it("warns in a dry run of a pod that asks not to be evicted, and of budgets that it may not read", async () => {
    await cluster.join("n1");
    await cluster.pod("job", "n1", { annotations: { "cluster-autoscaler.kubernetes.io/safe-to-evict": "false" } });
    expect(await cluster.drover(["drain", "n1", "--dry-run"], { identity: "interruption" })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("- pod default/job"),
      stderr: expect.stringMatching(
        /default\/job asks not to be evicted.*\n.*has nowhere else to go.*\n.*PodDisruptionBudgets of default are left out/,
      ),
    });
  });

  it("evicts nothing before the delay is over", async () => {
    await badNode({ delay: "1h" });
    await cluster.pod("web", "n1");
    await run();
    expect([await cluster.evicted(), (await progress()).detail]).toEqual([[], expect.stringContaining("waits until")]);
    await cluster.apply(group("all", cordonWhenBad({ drain: true }, { drain: { delay: "1s" } })));
    await run();
    expect(await cluster.evicted()).toEqual(["web"]);
  });

  it("evicts once a pod that comes back, names it, and ends", async () => {
    await badNode();
    await cluster.pod("web-0", "n1", TOLERANT);
    const { url, rounds } = await onEviction((round) => cluster.pod(`web-${round}`, "n1", TOLERANT));
    await run(url);
    await run(url);
    expect([rounds, await progress()]).toMatchObject([
      [["web-0"]],
      { state: "Drained", detail: expect.stringContaining("default/web-1") },
    ]);
  });

  it("goes on evicting in one call as a budget lets pods go, and overrules none that does", async () => {
    await badNode({ timeout: "1m", onTimeout: "Delete" });
    for (const name of ["a", "b", "c", "d"]) await cluster.pod(name, "n1");
    await cluster.disruptionBudget("web-budget", "web", 3);
    const { url, rounds } = await onEviction((round) => cluster.pod(`new-${round}`, "n2"));
    await run(url);
    expect([rounds.map(({ length }) => length), (await progress()).state]).toEqual([[1, 1, 1, 1], "Drained"]);
    expect((await cluster.events("n1")).map(({ reason }) => reason)).not.toContain("DrainBlocked");
  });

  it("takes another project's DaemonSet for an ordinary controller", async () => {
    await badNode();
    await cluster.pod("kruise", "n1", { owner: null });
    const owner = {
      apiVersion: "apps.kruise.io/v1alpha1",
      kind: "DaemonSet",
      name: "agent",
      uid: "1",
      controller: true,
    };
    await cluster.patch(`${PODS}/kruise`, { metadata: { ownerReferences: [owner] } });
    await cluster.pod("web", "n1");
    await run();
    expect(await cluster.evicted()).toEqual(["kruise", "web"]);
  });

  it.each([
    ["it has", async () => cluster.patch("/api/v1/nodes/n1/status", { status: { volumesAttached: null } }), undefined],
    [
      "the time is up",
      () => cluster.apply(group("all", cordonWhenBad({ drain: true }, { drain: { detachTimeout: "0s" } }))),
      "1 volume did not detach in time",
    ],
  ])("waits for a volume to detach, until %s", async (_, release, detail) => {
    await badNode();
    await cluster.patch("/api/v1/nodes/n1/status", {
      status: { volumesAttached: [{ name: "csi/v", devicePath: "" }] },
    });
    await run();
    expect(await progress()).toMatchObject({ state: "Draining", detail: "waiting for 1 volume to detach" });
    await release();
    await run();
    expect([(await progress()).state, (await progress()).detail]).toEqual(["Drained", detail]);
  });

  it("has its sweep's pod scheduled on a fleet that is all cordoned, and drains past its own pods", async () => {
    const OWN = "/api/v1/namespaces/drover-system/pods";
    onTestFinished(() => cluster.remove(OWN));
    const { template } = load(readFileSync("examples/kubernetes/cronjob.yaml", "utf8")).spec.jobTemplate.spec;
    await cluster.join("n1");
    await cluster.drover(["cordon", "--all"]);
    await cluster.post(OWN, { metadata: { ...template.metadata, name: "sweep" }, spec: template.spec });
    await expect.poll(async () => (await cluster.get(`${OWN}/sweep`)).spec.nodeName).toBe("n1");
    expect(await cluster.drover(["drain", "n1"])).toMatchObject({ code: 0, stdout: "node/n1 drained\n" });
  });
});
