import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { mapLimited } from "../../shared/base/async.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { LEDGER } from "../support/actions.ts";
import { cordonWhenBad, group } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const paced = (maxNodes) => group("g", { rollout: { maxNodes, soak: "0s" }, template: { labels: { v: "2" } } });
const reservationsIn = (ledger) => JSON.parse(ledger.data["state.json"]).reservations;
const errorsIn = ({ errors = [], nodes }) => [...errors, ...nodes.flatMap(({ error }) => error ?? [])];

describeCluster("more turns than one grant can give", { controllerManagerFlags: false }, (cluster) => {
  afterEach(() => vi.restoreAllMocks());
  const edited = async () => (await cluster.nodes()).filter(({ metadata }) => metadata.labels.v === "2");

  async function prepare(count, policy, prefix = "n") {
    const names = Array.from({ length: count }, (_, index) => `${prefix}${index}`);
    const labels = { bad: "true", "kubernetes.io/hostname": "any" };
    await mapLimited(names, { limit: 8 }, (name) => cluster.register(name, { labels }));
    await cluster.apply(policy);
    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    return { proxy, runtime: cluster.runtime({ server: proxy.url }) };
  }

  /** Each patch of a Node moves the clock on by a quarter of a second, so that 80 fill a grant's 20 s. */
  function slowDown(proxy, onPatch) {
    const now = Date.now;
    let patches = 0;
    vi.spyOn(Date, "now").mockImplementation(() => now() + patches * 250);
    proxy.intercept = async ({ method, path }) => {
      if (method !== "PATCH" || !path.includes("/nodes/")) return;
      patches++;
      await onPatch?.(patches);
    };
  }

  it.each([
    ["rollout", paced(110), edited],
    ["cordon", group("g", cordonWhenBad({}, { maxUnavailable: 110 })), () => cluster.cordoned()],
  ])("fills a %s budget in one sweep of a slow cluster, with no error", async (_, policy, served) => {
    const { proxy, runtime } = await prepare(120, policy);
    slowDown(proxy);
    const errors = errorsIn(await sweep(runtime));
    expect([errors, (await served()).length, reservationsIn(await cluster.get(LEDGER))]).toEqual([[], 110, []]);
  });

  it("leaves the rest to the next sweep when its time runs out, and keeps no place for them", async () => {
    const { proxy, runtime } = await prepare(120, paced("100%"));
    slowDown(proxy);
    const report = await sweep(runtime, { deadline: Date.now() + 20_000 });
    const { length } = await edited();
    expect([errorsIn(report), reservationsIn(await cluster.get(LEDGER))]).toEqual([[], []]);
    expect([length > 0 && length < 120, report.rollouts]).toMatchObject([
      true,
      [{ inFlight: length, waiting: 120 - length }],
    ]);
    await sweep(runtime);
    expect(await edited()).toHaveLength(120);
  });

  it("sees a pause between two grants", async () => {
    const { proxy, runtime } = await prepare(120, paced("100%"));
    slowDown(proxy, (patches) => patches === 1 && cluster.drover(["pause"], { identity: "admin" }));
    const errors = errorsIn(await sweep(runtime));
    const { length } = await edited();
    expect([errors, length > 0 && length < 120]).toEqual([[], true]);
  });

  it("keeps the reservations to about a third of what a ConfigMap holds, with the longest names", async () => {
    const { proxy, runtime } = await prepare(1020, paced(1010), "n".repeat(249));
    const errors = errorsIn(await sweep(runtime));
    const swaps = proxy.requests.filter(({ method, path }) => method === "PUT" && path === LEDGER);
    const most = Math.max(...swaps.map(({ body }) => JSON.stringify(reservationsIn(JSON.parse(body))).length));
    expect([errors, Math.round(most / 10_000), (await edited()).length]).toEqual([[], 36, 1010]);
  });
});
