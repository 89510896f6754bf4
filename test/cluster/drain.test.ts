import { expect, it, vi } from "vitest";
import { sleep } from "../../shared/base/async.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { cordonWhenBad, group, recordOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const SCRATCH = { spec: { volumes: [{ name: "scratch", emptyDir: {} }] } };

describeCluster("draining", {}, (cluster) => {
  const run = (server) => sweep(cluster.runtime({ server }));
  const progress = async () => recordOf(await cluster.node("n1")).cordon.drain;
  const podNames = async () => (await cluster.pods()).map(({ metadata }) => metadata.name);

  async function badNode(drain) {
    await cluster.apply(group("all", cordonWhenBad({ drain: true }, { drain })));
    await cluster.join("n1", { labels: { bad: "true" } });
  }

  it("evicts by kubectl's rules, and marks the Node drained only when the pods are gone", async () => {
    await badNode();
    await cluster.pod("web", "n1");
    await cluster.pod("finished", "n1", { owner: null, phase: "Succeeded", ...SCRATCH });
    await cluster.pod("daemon", "n1", { owner: { daemonSet: "agent" }, ...SCRATCH });
    await cluster.pod("mirror", "n1", { owner: null, annotations: { "kubernetes.io/config.mirror": "x" } });
    await cluster.pod("elsewhere", "n2");
    await run();
    expect([await cluster.evicted(), await progress()]).toMatchObject([
      ["web"],
      { state: "Draining", detail: "1 pod left: default/web" },
    ]);

    await cluster.reap();
    await run();
    expect(await podNames()).toEqual(["daemon", "elsewhere", "mirror"]);
    expect((await cluster.node("n1")).metadata.annotations).toHaveProperty(["drover.dev/drained"]);
    expect((await cluster.events("n1")).map(({ reason }) => reason).sort()).toEqual([
      "Cordoned",
      "Drained",
      "Draining",
    ]);
  });

  it.each([
    ["an emptyDir", SCRATCH, "deleteEmptyDirData"],
    ["no controller", { owner: null }, "force"],
  ])("evicts nothing while a pod with %s is not allowed to go", async (_, options, allowance) => {
    await badNode();
    await cluster.pod("web", "n1");
    await cluster.pod("special", "n1", options);
    await run();
    expect([await cluster.evicted(), await progress()]).toMatchObject([
      [],
      { state: "Blocked", detail: expect.stringContaining(allowance) },
    ]);
    await cluster.apply(group("all", cordonWhenBad({ drain: true }, { drain: { [allowance]: true } })));
    await run();
    expect(await cluster.evicted()).toEqual(["special", "web"]);
  });

  it("names the pod and the budget that block it, deletes nothing after its time-out, and resumes later", async () => {
    await badNode({ timeout: "3s" });
    await cluster.pod("web", "n1");
    await cluster.disruptionBudget("web-budget", "web", 1);
    const { stdout } = await cluster.drover(["plan"]);
    expect(stdout).toContain("- pod default/web");
    expect(stdout).not.toContain("evicted by the drain");
    expect(stdout).toContain("default/web is held by the PodDisruptionBudget default/web-budget");

    expect((await run()).nodes[0].warnings).toEqual([expect.stringMatching(/default\/web: .*web-budget/)]);
    await sleep(3000);
    await run();
    expect([await cluster.evicted(), (await progress()).state]).toEqual([[], "TimedOut"]);

    await cluster.removeDisruptionBudget("web-budget");
    await run();
    expect([await cluster.evicted(), (await progress()).state]).toEqual([["web"], "TimedOut"]);
    await cluster.reap();
    await run();
    expect((await progress()).state).toBe("Drained");
  });

  it("deletes a held pod after the time-out under onTimeout: Delete", async () => {
    await badNode({ timeout: "1h", onTimeout: "Delete" });
    await cluster.pod("web", "n1");
    await cluster.disruptionBudget("web-budget", "web", 1);
    await run();
    expect(await cluster.evicted()).toEqual([]);
    await cluster.apply(
      group("all", cordonWhenBad({ drain: true }, { drain: { timeout: "1ms", onTimeout: "Delete" } })),
    );
    await run();
    expect([await cluster.evicted(), (await progress()).state]).toEqual([["web"], "TimedOut"]);
  });

  it("evicts nothing more once an admin uncordons the Node, and reports the override", async () => {
    await badNode();
    for (const name of ["web-1", "web-2"]) await cluster.pod(name, "n1");
    const proxy = await startProxy(cluster.plane);
    proxy.intercept = async ({ path }) => {
      if (path.endsWith("/eviction")) await cluster.patch("/api/v1/nodes/n1", { spec: { unschedulable: null } });
    };
    await run(proxy.url);
    proxy.close();
    const { warnings } = await run();
    expect([await cluster.evicted(), await cluster.cordoned()]).toEqual([["web-1"], []]);
    expect(warnings).toEqual([
      expect.stringContaining("someone uncordoned the Node, overriding rule bad of group all"),
    ]);
    expect(await cluster.events("n1")).toContainEqual(
      expect.objectContaining({ reason: "CordonOverridden", type: "Warning" }),
    );
  });

  it("evicts the other pods past one whose eviction hangs, and names it", async () => {
    await badNode();
    for (const name of ["a", "b", "c"]) await cluster.pod(name, "n1");
    const proxy = await startProxy(cluster.plane);
    proxy.intercept = ({ path }) => (path.endsWith("/a/eviction") ? "hang" : undefined);
    const swept = run(proxy.url);
    await expect.poll(cluster.evicted).toEqual(["b", "c"]);
    proxy.intercept = ({ path }) => (path.endsWith("/eviction") ? "reset" : undefined);
    proxy.hangUp();
    await swept;
    proxy.close();
    expect(await progress()).toMatchObject({
      state: "Blocked",
      detail: expect.stringMatching(/^default\/a: .*no answer/),
    });
  });

  it("does not always start with the pods that are held", async () => {
    await badNode();
    for (const name of ["a", "b", "c"]) await cluster.pod(name, "n1");
    await cluster.disruptionBudget("web-budget", "web", 3);
    await run();
    const proxy = await startProxy(cluster.plane);
    const random = vi.spyOn(Math, "random").mockReturnValue(0.9);
    await run(proxy.url);
    random.mockRestore();
    proxy.close();
    expect(proxy.writes().flatMap((write) => /(\w+)\/eviction$/.exec(write)?.[1] ?? [])).toEqual(["c", "a", "b"]);
  });

  it("spares a pod that has taken the name of the one that it meant", async () => {
    await badNode();
    await cluster.pod("db-0", "n1");
    const proxy = await startProxy(cluster.plane);
    proxy.intercept = async ({ path }) => {
      if (!path.endsWith("/eviction")) return;
      await cluster.remove("/api/v1/namespaces/default/pods/db-0");
      await cluster.pod("db-0", "n2");
    };
    await run(proxy.url);
    proxy.close();
    expect([await cluster.evicted(), (await progress()).state]).toEqual([[], "Drained"]);
  });
});
