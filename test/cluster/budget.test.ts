import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterEach, expect, inject, it, onTestFinished, vi } from "vitest";
import { startControlPlane } from "../../sandbox/control-plane.ts";
import { CLI, isolated } from "../../sandbox/install.ts";
import { handleEvents } from "../../shared/handlers/events.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { RESERVATION_MS } from "../../shared/store/ledger.ts";
import { actOn, LEDGER } from "../support/actions.ts";
import { cordonWhenBad, group, recordOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const BAD = { labels: { bad: "true" } };

describeCluster("the cordon budget", {}, (cluster) => {
  afterEach(() => vi.restoreAllMocks());
  const reservations = async () =>
    JSON.parse((await cluster.get(LEDGER)).data?.["state.json"] ?? "{}").reservations ?? [];
  const run = () => sweep(cluster.runtime());

  function outliveReservations() {
    const now = Date.now;
    return vi.spyOn(Date, "now").mockImplementation(() => now() + RESERVATION_MS + 1000);
  }

  async function eightyOfHundredGoBad() {
    await cluster.apply(group("all", cordonWhenBad({}, { maxUnavailable: 5 })));
    const names = Array.from({ length: 100 }, (_, index) => `n${String(index).padStart(2, "0")}`);
    await cluster.joinAll(names, (name) => (name < "n80" ? BAD : {}));
    return names.slice(0, 80);
  }

  it("holds against 80 functions side by side, and the others say why they wait", async () => {
    const bad = await eightyOfHundredGoBad();
    const runtime = cluster.runtime();
    const hook = (name) =>
      handleEvents(runtime, { envelope: { type: "MODIFIED", object: { metadata: { name } } }, deadline: Infinity });
    const reports = await Promise.all(bad.map(hook));
    expect((await cluster.cordoned()).length).toBeLessThanOrEqual(5);
    for (const { nodes, warnings } of reports.filter((report) => report.nodes.length === 0)) {
      expect([nodes, warnings]).toEqual([[], [expect.stringContaining("rule bad of group all waits: ")]]);
    }
    await run();
    expect(await cluster.cordoned()).toHaveLength(5);
    const { status } = await cluster.get("/apis/drover.dev/v1/nodegroups/all");
    expect(status).toMatchObject({ members: 100, cordoned: 5, waiting: 75 });
    expect(status.waitingNodes[0].reason).toContain("the budget of group all is 5, with 5 other Nodes");
    expect(await reservations()).toEqual([]);
  });

  it("holds against separate processes that all read the ledger before any writes it", async () => {
    const bad = await eightyOfHundredGoBad();
    const proxy = await startProxy(cluster.plane);
    const gate = {};
    gate.promise = new Promise((resolve) => Object.assign(gate, { resolve }));
    let swaps = 0;
    proxy.intercept = ({ method }) => {
      if (method !== "PUT") return undefined;
      if (++swaps === 8) gate.resolve();
      return gate.promise;
    };
    const shares = Array.from({ length: 8 }, (_, index) => bad.slice(index * 10, index * 10 + 10));
    const results = await Promise.all(
      shares.map((names) => cluster.drover(["reconcile", ...names], { server: proxy.url })),
    );
    proxy.close();
    expect(results.map(({ code }) => code)).toEqual(Array(8).fill(0));
    expect(await cluster.cordoned()).toHaveLength(5);
  });

  it.each([1, 2, 3, 4, 5])(
    "loses no cordon and no room for good when a process is killed after write %i",
    async (count) => {
      await cluster.apply(group("all", cordonWhenBad({ drain: true })));
      await run();
      for (const name of ["a", "b"]) await cluster.join(name, BAD);
      const proxy = await startProxy(cluster.plane);
      const child = spawn(process.execPath, [CLI, "reconcile", "b"], {
        env: isolated({ KUBECONFIG: cluster.plane.kubeconfig("reconcile", proxy.url) }),
      });
      proxy.intercept = () => (proxy.writes().length > count && child.kill("SIGKILL") ? "hang" : undefined);
      expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
      proxy.close();

      await run();
      expect(await cluster.cordoned()).toEqual(["b"]);
      expect(recordOf(await cluster.node("b")).cordon).toMatchObject({ owned: true, drain: { state: "Drained" } });
      await cluster.label("b", { bad: null });
      await run();
      expect(await cluster.cordoned()).not.toContain("b");
      outliveReservations();
      await run();
      expect(await cluster.cordoned()).toEqual(["a"]);
    },
  );

  it("keeps the reservation of a patch that may yet land", async () => {
    await cluster.apply(group("all", cordonWhenBad()));
    for (const name of ["a", "b"]) await cluster.join(name, BAD);
    const proxy = await startProxy(cluster.plane);
    proxy.intercept = ({ method, path }) => (method === "PATCH" && path.includes("/nodes/") ? "reset" : undefined);
    await sweep(cluster.runtime({ server: proxy.url }));
    proxy.close();
    expect(await reservations()).toMatchObject([{ node: "a" }]);
    await cluster.drover(["reconcile", "b"]);
    expect(await cluster.cordoned()).toEqual([]);
  });

  it.each([
    ["damaged", () => cluster.patch(LEDGER, { data: { "state.json": "{oops" } })],
    ["deleted", () => cluster.remove(LEDGER)],
  ])("grants nothing from a %s ledger until any lost reservation has expired", async (_, damage) => {
    await cluster.apply(group("all", cordonWhenBad()));
    for (const name of ["a", "b"]) await cluster.join(name, BAD);
    await damage();
    await run();
    expect((await run()).warnings[0]).toContain("was damaged or missing, and grants nothing until");
    expect(await cluster.cordoned()).toEqual([]);
    outliveReservations();
    await run();
    expect(await cluster.cordoned()).toEqual(["a"]);
  });

  it("does not lift a person's cordon that replaced its own between two sweeps", async () => {
    await cluster.apply(group("all", cordonWhenBad()));
    await cluster.join("a", BAD);
    await run();
    await cluster.kubectl("uncordon", "a");
    await cluster.kubectl("cordon", "a");
    await cluster.label("a", { bad: null });
    await run();
    expect([await cluster.cordoned(), recordOf(await cluster.node("a"))]).toEqual([["a"], undefined]);
  });
});

it.skipIf(!inject("programs"))(
  "keeps the budget for an administrator with policy files and nothing installed",
  async () => {
    const plane = await startControlPlane(inject("programs"), { controllerManagerFlags: false });
    onTestFinished(plane.stop);
    const cluster = actOn(plane);
    for (const name of ["a", "b", "c"]) await cluster.register(name, BAD);
    const input = JSON.stringify(group("all", cordonWhenBad({}, { maxUnavailable: 2 })));
    const results = await Promise.all(
      [1, 2, 3].map(() => cluster.drover(["reconcile", "-f", "-"], { identity: "admin", input })),
    );
    expect([results.map(({ code }) => code), await cluster.cordoned()]).toEqual([
      [0, 0, 0],
      ["a", "b"],
    ]);
  },
);
