import { beforeEach, expect, it, onTestFinished } from "vitest";
import { installDrover } from "../../sandbox/install.ts";
import { sleep } from "../../shared/base/async.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { createContext } from "../../shared/reconcile/context.ts";
import { reconcileNamed } from "../../shared/reconcile/reconcile.ts";
import { CONFIG_MAPS, LEDGER } from "../support/actions.ts";
import { cordonWhenBad, group, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const GROUP = "/apis/drover.dev/v1/nodegroups/g";
const paced = (v, rollout, more) =>
  group("g", { rollout: { maxNodes: 2, soak: "1h", ...rollout }, template: { labels: { v } }, ...more });
const EVICTING = { template: { taints: [taint("x:NoExecute")] } };

describeCluster("rollouts and the pause", { webhook: true }, (cluster) => {
  const run = (runtime = cluster.runtime()) => sweep(runtime);
  const admin = (...args) => cluster.drover(args, { identity: "admin" });
  const values = async () => (await cluster.nodes()).map(({ metadata }) => metadata.labels.v ?? "-").join("");
  const conditions = async () =>
    Object.fromEntries((await cluster.get(GROUP)).status.conditions.map(({ type, status }) => [type, status]));
  const finding = async (name) =>
    JSON.parse((await admin("doctor", "-o", "json")).stdout).checks.find(({ check }) => check === name);
  beforeEach(() => cluster.policyTakesEffect());

  async function joinAll(count) {
    const names = Array.from({ length: count }, (_, index) => `n${index}`);
    await Promise.all(names.map((name) => cluster.join(name)));
    return names;
  }

  it("keeps to maxNodes under functions that run side by side, and past a damaged ledger", async () => {
    const names = await joinAll(8);
    await cluster.apply(paced("2"));
    await cluster.patch(LEDGER, { data: { "state.json": "{" } });
    await run();
    expect(await values()).toBe("--------");
    await cluster.patch(LEDGER, { data: null });
    await Promise.all(names.map((name) => reconcileNamed(createContext(cluster.runtime()), [name])));
    await run();
    expect((await values()).replaceAll("-", "")).toBe("22");
  });

  it("tells its progress in the status, the columns, the commands and the metrics, and then writes no more", async () => {
    await joinAll(5);
    await cluster.apply(paced("2"));
    expect((await cluster.get(GROUP)).status).toEqual({ observedGeneration: -1 });
    expect((await admin("rollout", "status")).stdout).toContain(
      "group g: 0 updated, 0 in flight, 5 waiting; 3 more steps",
    );
    const runtime = cluster.runtime();
    expect((await run(runtime)).rollouts).toEqual([{ group: "g", updated: 0, inFlight: 2, waiting: 3, stepsLeft: 2 }]);
    expect(runtime.samples).toEqual(
      expect.arrayContaining([
        ["drover_rollout_in_flight_nodes", 2],
        ["drover_rollout_waiting_nodes", 3],
        ["drover_waiting_nodes", 0],
      ]),
    );
    expect(await cluster.kubectl("get", "nodegroups.drover.dev")).toMatch(
      /WAITING +VALID +UPDATED +IN-FLIGHT.*\ng .* 3 +True +0 +2 +RollingOut/,
    );
    expect(await conditions()).toEqual({ Valid: "True", Ready: "False", Reconciling: "True" });
    expect((await admin("nodes")).stdout).toMatch(/n1 +g +InFlight.*\nn2 +g +Waiting/);
    expect((await admin("explain", "n2")).stdout).toMatch(/group g: waits, since the budget.*\n +\+ label v=2/);
    expect((await run()).nodes).toEqual([]);
    expect(await admin("rollout", "status", "g", "--wait", "--timeout=1s")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/n0 +in flight +it soaks until/),
    });

    await cluster.condition("n0", { type: "Ready", status: "False" });
    await cluster.apply(paced("2", { soak: "0s" }));
    await expect.poll(() => run().then(values)).toBe("22222");
    expect(await conditions()).toMatchObject({ Ready: "False", Stalled: "True" });
    const waiting = admin("rollout", "status", "--wait");
    await cluster.condition("n0", { type: "Ready", status: "True" });
    await expect.poll(() => run().then(conditions)).toEqual({ Valid: "True", Ready: "True" });
    await cluster.kubectl("wait", "--for=condition=Ready", "--timeout=0", "nodegroups.drover.dev/g");
    expect(await waiting).toMatchObject({ code: 0, stdout: "group g: 5 updated, 0 in flight, 0 waiting\n" });
    expect((await run()).nodes).toEqual([]);
  });

  it("does not call a group Ready that was edited while the sweep counted", async () => {
    await joinAll(1);
    await cluster.apply(group("g", { rollout: {} }));
    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    proxy.intercept = async ({ method }) => void (method === "PATCH" && (await cluster.apply(paced("2"))));
    await run(cluster.runtime({ server: proxy.url }));
    expect((await cluster.get(GROUP)).status).toEqual({ observedGeneration: -1 });
  });

  it("evicts within the PodDisruptionBudget before a NoExecute taint lands, and deletes nothing", async () => {
    await joinAll(1);
    const toleration = { key: "x", operator: "Exists", effect: "NoExecute" };
    await cluster.pod("web", "n0");
    await cluster.pod("tolerant", "n0", { owner: "other", spec: { tolerations: [toleration] } });
    await cluster.pod("for-a-while", "n0", {
      owner: "other",
      spec: { tolerations: [{ ...toleration, tolerationSeconds: 60 }] },
    });
    await cluster.disruptionBudget("web", "web", 1);
    const allowStranding = [{ namespaces: ["default"] }];
    await cluster.apply(
      paced("2", { allowStranding }, { ...EVICTING, cordon: { drain: { timeout: "1ms", onTimeout: "Delete" } } }),
    );
    expect((await admin("plan")).stdout).toContain(
      "- pod default/web   # evicted before the taint x:NoExecute, within the PodDisruptionBudget default/web",
    );
    const step = async () => {
      await sweep(cluster.runtime(), { deadline: Date.now() + 3000 });
      return [await cluster.evicted(), taintsOf(await cluster.node("n0"))];
    };
    await expect.poll(step).toEqual([["for-a-while"], ["x:NoSchedule"]]);
    // The drain's timeout has passed by the next whole second, and still nothing is deleted.
    await sleep(1000);
    await expect.poll(step).toEqual([["for-a-while"], ["x:NoSchedule"]]);
    await cluster.removeDisruptionBudget("web");
    await expect.poll(step).toEqual([["for-a-while", "web"], ["x:NoSchedule"]]);
    await cluster.reap();
    await expect.poll(step).toEqual([[], ["x:NoExecute"]]);
  });

  it("keeps a conditional template to its maxNodes under functions that run side by side, and tells of it", async () => {
    const names = await joinAll(6);
    const conditional = {
      name: "c",
      when: { conditions: [{ type: "Ready" }] },
      maxNodes: 2,
      template: { labels: { v: "c" }, ...EVICTING.template },
    };
    await cluster.apply(group("g", { conditionalTemplates: [conditional] }));
    await Promise.all(names.map((name) => reconcileNamed(createContext(cluster.runtime()), [name])));
    const runtime = cluster.runtime();
    await run(runtime);
    const on = (await cluster.nodes()).filter(({ metadata }) => metadata.labels.v);
    expect([on.map(taintsOf), (await cluster.get(GROUP)).status]).toMatchObject([
      [["x:NoExecute"], ["x:NoExecute"]],
      { conditional: 2, waiting: 4 },
    ]);
    expect(runtime.samples).toContainEqual(["drover_conditional_nodes", 2]);
    expect((await cluster.events(on[0].metadata.name)).map(({ message }) => message).join()).toContain(
      "conditional template c of group g, since Ready is True",
    );
  });

  it("shows the harm of an unpaced edit in pods", async () => {
    await joinAll(1);
    await cluster.apply(group("g", { template: { labels: { v: "1" } } }));
    await run();
    await cluster.pod("web", "n0");
    await cluster.pod("agent", "n0", { owner: { daemonSet: "agent" } });
    await cluster.patch("/apis/apps/v1/namespaces/default/daemonsets/agent", {
      spec: { template: { spec: { nodeSelector: { v: "1" } } } },
    });
    await cluster.disruptionBudget("web", "web", 1);
    const { code, stdout, stderr } = await cluster.drover(["plan", "--strict", "-f", "-", "-o", "json"], {
      input: JSON.stringify(group("g", EVICTING)),
    });
    expect([code, JSON.parse(stdout).nodes[0].harm]).toEqual([
      1,
      [
        { pod: "default/agent", by: "label", cause: "default/agent", budgets: [] },
        { pod: "default/web", by: "eviction", cause: "x:NoExecute", budgets: ["default/web"] },
      ],
    ]);
    expect(stderr).toMatch(/DaemonSet default\/agent \(1 pod\) would lose its Nodes/);
  });

  it("withdraws a deleted group, but not one that is only missing from the files at hand", async () => {
    await joinAll(3);
    await cluster.apply(paced("2", { maxNodes: 3 }, { deletionPolicy: "Withdraw" }));
    await run();
    const { stderr } = await cluster.drover(["reconcile", "-f", "-"], { input: JSON.stringify(group("other")) });
    expect([await values(), stderr.includes("group g is not in these files"), stderr.includes("release")]).toEqual([
      "222",
      true,
      false,
    ]);
    await cluster.remove(GROUP);
    await run();
    expect([await values(), (await finding("Orphans")).status]).toEqual(["---", "ok"]);
  });

  it("shows orphans in doctor and a metric, and releases them when even the CRDs are gone", async () => {
    await joinAll(1);
    await cluster.apply(group("g", { template: { labels: { v: "1" } } }));
    await run();
    await cluster.remove(GROUP);
    const runtime = cluster.runtime();
    await run(runtime);
    expect(runtime.samples).toContainEqual(["drover_orphaned_nodes", 1]);
    expect(await finding("Orphans")).toMatchObject({
      status: "failed",
      message: expect.stringContaining('g on 1 Node (n0); "drover release g"'),
    });
    onTestFinished(() => installDrover(cluster.plane, ["--webhook-url", cluster.webhook.webhookUrl]));
    await cluster.kubectl("delete", "crd", "nodegroups.drover.dev");
    await expect.poll(async () => (await admin("reconcile")).stderr).toContain("no NodeGroup resource");
    expect([(await admin("release", "--all", "--yes")).code, await values()]).toEqual([0, "-"]);
  });

  it("pauses sweeps and the webhook, through a sync from Git, and shows it everywhere", async () => {
    await joinAll(1);
    expect((await admin("pause", "--reason", "incident")).stdout).toMatch(
      /^Drover is paused by admin since \S+: incident\n$/,
    );
    expect((await admin("pause", "--for", "1s")).stderr).toContain("an earlier pause lasts longer");
    await installDrover(cluster.plane, ["--webhook-url", cluster.webhook.webhookUrl]);
    await cluster.apply(group("g", { template: { labels: { v: "1" } } }));
    await cluster.policyTakesEffect();
    await cluster.label("n0", { touched: "yes" });
    await cluster.join("new");
    const runtime = cluster.runtime();
    await run(runtime);
    expect([await values(), runtime.samples]).toEqual(["-1", expect.arrayContaining([["drover_paused", 1]])]);
    for (const args of [["nodes"], ["explain", "n0"], ["doctor"]])
      expect((await admin(...args)).stdout).toMatch(/paused by admin.*incident/);
    expect(await admin("drain", "n0")).toMatchObject({ code: 1, stderr: expect.stringContaining("drover resume") });
    await admin("resume");
    await run();
    expect([await values(), await finding("Pause")]).toEqual([
      "11",
      { check: "Pause", status: "ok", message: "not paused" },
    ]);
  });

  it("stops a drain between two pods", async () => {
    await cluster.join("n0", { labels: { bad: "true" } });
    for (const name of ["a", "b"]) await cluster.pod(name, "n0");
    await cluster.apply(group("g", cordonWhenBad({ drain: true })));
    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    // Not by the command, whose start may take longer than Drover waits for an eviction's answer.
    const pause = () => cluster.post(CONFIG_MAPS, { metadata: { name: "drover-pause" } });
    proxy.intercept = async ({ path }) => void (path.endsWith("/eviction") && (await pause()));
    await run(cluster.runtime({ server: proxy.url }));
    await run();
    expect([await cluster.evicted(), await cluster.cordoned()]).toEqual([["a"], ["n0"]]);
    await admin("resume");
    await run();
    expect(await cluster.evicted()).toEqual(["a", "b"]);
  });

  it("holds an edit while the pause may not be read, and doctor names the missing right", async () => {
    await joinAll(1);
    await cluster.apply(group("g", { template: { labels: { v: "1" } } }));
    await run();
    onTestFinished(() => installDrover(cluster.plane, ["--webhook-url", cluster.webhook.webhookUrl]));
    await cluster.kubectl("delete", "rolebinding", "drover-pause", "-n", "drover-system");
    await expect.poll(async () => (await finding("RBAC")).message).toContain("may not get configmaps drover-pause");
    await cluster.apply(group("g", { template: { labels: { v: "2" } } }));
    await run();
    await cluster.label("n0", { touched: "yes" });
    expect([await values(), (await finding("Pause")).message]).toEqual([
      "1",
      expect.stringContaining("the webhook cannot see a pause"),
    ]);
  });
});
