/** Work on one Node lists no fleet, and what that saves never gives a wrong answer. The shares are in the benchmarks. */

import { afterEach, beforeEach, expect, it } from "vitest";
import { must } from "../../sandbox/processes.ts";
import { sleep } from "../../shared/base/async.ts";
import { createAdmit } from "../../shared/handlers/admission.ts";
import { handleEvents } from "../../shared/handlers/events.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { handleInterruptions } from "../../shared/hosts/lambda/notices.ts";
import { policyReader } from "../../shared/hosts/runtime.ts";
import { cordonWhenBad, fixture, group, sqs } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { readsPlacedPods, startProxy } from "../support/proxy.ts";

const PAST_THE_SOAK_MS = 61 * 60_000;
const NAMES = ["a", "b", "c", "d"];

describeCluster("the cost of one Node", {}, (cluster) => {
  let proxy;
  let runtime;
  beforeEach(async () => {
    proxy = await startProxy(cluster.plane);
    runtime = cluster.runtime({ server: proxy.url });
    for (const name of NAMES)
      await cluster.join(name, { labels: { zone: name }, spec: { providerID: `aws:///z/i-0${name}` } });
  });
  afterEach(() => proxy.close());

  const isWholeList = ({ path, query }) => path === "/api/v1/nodes" && !query.includeObject && !query.labelSelector;

  /** How many times `work` lists all Nodes as objects. */
  async function lists(work) {
    const from = proxy.requests.length;
    await work();
    return proxy.requests.slice(from).filter(isWholeList).length;
  }

  /** Calls share a list only while one is under way, and a list of four Nodes is over before the next call asks. */
  function listAsSlowlyAsAFleet() {
    proxy.intercept = (request) => (isWholeList(request) ? sleep(300) : undefined);
  }

  function stopClock(lead = 0) {
    const now = Math.ceil(Date.now() / 1000) * 1000 + lead;
    runtime = { ...runtime, clock: { ...runtime.clock, now: () => now } };
  }
  const hint = (name) =>
    handleEvents(runtime, { envelope: { type: "MODIFIED", object: { metadata: { name } } }, deadline: Infinity });
  const drover = (...args) => must(cluster.drover(args, { server: proxy.url }));

  it.each(["reconcile", "explain", "cordon", "uncordon"])("%s reads only the Node that it names", async (command) => {
    await cluster.apply(group("g", { template: { labels: { team: "ml" } }, ...cordonWhenBad() }));
    await sweep(runtime);
    await cluster.label("b", { team: null });
    expect(await lists(() => drover(command, "node/b"))).toBe(0);
    expect((await cluster.drover([command, "bb"])).stderr).toContain('no Node matches "bb"');
  });

  it.each([
    ["a cordon", {}, {}],
    ["a cordon, in percent", { maxUnavailable: "25%" }, {}],
    ["a cordon, in a group with exclusions", { maxUnavailable: "25%" }, { exclude: [{ names: ["d"] }] }],
    ["its zone", { maxUnavailable: 3, topologyKey: "zone" }, {}],
  ])("a Node that waits for %s costs no list, and gets its turn once there is room", async (_, section, spec) => {
    await cluster.apply(group("g", { ...cordonWhenBad({}, section), ...spec }));
    await cluster.label("a", { bad: "true" });
    await hint("a");
    await cluster.label("b", { bad: "true" });
    expect(
      await lists(async () => expect((await hint("b")).warnings).toEqual([expect.stringMatching(/waits: .*\ba\b/)])),
    ).toBe(0);
    expect(await lists(async () => expect(await drover("explain", "b")).toMatch(/waits.*\ba\b/))).toBe(0);
    expect(await lists(() => sweep(runtime))).toBe(1);

    await cluster.label("a", { bad: null });
    await hint("a");
    expect([await lists(() => hint("b")), await cluster.cordoned()]).toEqual([1, ["b"]]);
  });

  it("a Node that is not Ready fills the budget, and one that is no member does not", async () => {
    await cluster.apply(group("g", { ...cordonWhenBad(), exclude: [{ names: ["d"] }] }));
    await sweep(runtime);
    await cluster.kubectl("cordon", "d");
    await cluster.condition("a", { type: "Ready", status: "False" });
    await cluster.label("b", { bad: "true" });
    expect([await lists(() => hint("b")), await cluster.cordoned()]).toEqual([0, ["d"]]);
    await cluster.condition("a", { type: "Ready", status: "True" });
    await hint("b");
    expect(await cluster.cordoned()).toEqual(["b", "d"]);
  });

  it("a Node that waits for a rollout costs no list, until the one in flight has gone and its soak is over", async () => {
    await cluster.apply(group("g", { template: { labels: { team: "ml" } }, rollout: { maxNodes: "25%", soak: "1h" } }));
    stopClock();
    await sweep(runtime);
    expect([await lists(() => hint("b")), await lists(() => sweep(runtime))]).toEqual([0, 1]);
    await cluster.remove("/api/v1/nodes/a");
    await hint("b");
    expect((await cluster.node("b")).metadata.labels.team).toBeUndefined();
    stopClock(PAST_THE_SOAK_MS);
    await hint("b");
    expect((await cluster.node("b")).metadata.labels.team).toBe("ml");
  });

  it("Nodes that leave a group count in its percentage", async () => {
    const paced = (nodes) => group("g", { nodes, template: { labels: { team: "ml" } }, rollout: { maxNodes: "50%" } });
    await cluster.apply(group("g", { template: { labels: { team: "ml" } } }));
    await sweep(runtime);
    await cluster.apply(paced({ matchLabels: { zone: "none" } }));
    await hint("a");
    expect((await cluster.node("a")).metadata.labels.team).toBeUndefined();
  });

  /** The bytes of pods that one sweep reads, beyond those that have no Node. */
  async function podBytes() {
    const from = proxy.requests.length;
    await sweep(runtime);
    const reads = proxy.requests.slice(from).filter(readsPlacedPods);
    return reads.reduce((sum, { bytes }) => sum + bytes, 0);
  }
  async function runPods() {
    for (const name of NAMES) for (const number of [1, 2, 3]) await cluster.pod(`web-${name}${number}`, name);
    stopClock();
  }

  it("an edit of annotations and a steady sweep read no pod", async () => {
    await runPods();
    const owned = (owner) => group("g", { template: { labels: { team: "ml" }, annotations: { owner } } });
    await cluster.apply(owned("ann"));
    expect(await podBytes()).toBeGreaterThan(0);
    await cluster.apply(owned("bob"));
    expect([await podBytes(), await podBytes()]).toEqual([0, 0]);
    expect((await cluster.node("d")).metadata.annotations.owner).toBe("bob");
  });

  it("a sweep reads one pod while an edit is held", async () => {
    await runPods();
    await cluster.apply(group("g", { template: { taints: [{ key: "new", effect: "NoSchedule" }] } }));
    const [first, second] = [await podBytes(), await podBytes()];
    expect(second / first).toBeCloseTo(1 / 12, 1);
    expect((await sweep(runtime)).stranded).toMatchObject([{ group: "g", pods: 12 }]);
  });

  it("a later step of a rollout reads only the pods of the Node whose turn it is", async () => {
    await runPods();
    await cluster.apply(group("g", { template: { labels: { team: "ml" } }, rollout: { maxNodes: 1, soak: "1h" } }));
    await sweep(runtime);
    await cluster.remove("/api/v1/nodes/a");
    stopClock(PAST_THE_SOAK_MS);
    const from = proxy.requests.length;
    await sweep(runtime);
    const reads = proxy.requests.slice(from).filter(({ path }) => path.endsWith("/pods"));
    const bound = reads.map(({ query }) => query.fieldSelector?.match(/spec\.nodeName=([^,]*)/)?.[1]);
    expect(new Set(bound.filter((name) => name !== ""))).toEqual(new Set(["b"]));
    expect((await cluster.node("b")).metadata.labels.team).toBe("ml");
  });

  it("events that come together share their lists, and still keep the budget", async () => {
    await cluster.apply(group("g", cordonWhenBad({}, { maxUnavailable: 2 })));
    for (const name of NAMES) await cluster.label(name, { bad: "true" });
    listAsSlowlyAsAFleet();
    expect(await lists(() => Promise.all(Array.from({ length: 40 }, (_, n) => hint(NAMES[n % 4]))))).toBeLessThan(20);
    expect(await cluster.cordoned()).toHaveLength(2);
  });

  it("events that come together after an edit share its check", async () => {
    await cluster.apply(group("g", { template: { labels: { team: "ml" } } }));
    listAsSlowlyAsAFleet();
    expect(await lists(() => Promise.all(NAMES.flatMap((name) => [hint(name), hint(name), hint(name)])))).toBeLessThan(
      6,
    );
    expect((await cluster.node("d")).metadata.labels.team).toBe("ml");
  });

  it("a warm function finds a notice's machine with no list, also under a name that another had", async () => {
    const spot = fixture("aws/spot-interruption.json");
    const notice = (id) =>
      handleInterruptions(
        runtime,
        sqs({ ...spot, time: new Date(), detail: { ...spot.detail, "instance-id": id } }),
        Date.now() + 20_000,
      );
    await sleep(3000);
    expect([
      await lists(() => notice("i-0f")),
      await lists(() => notice("i-0f")),
      await lists(() => notice("i-0a")),
    ]).toEqual([1, 0, 0]);
    await cluster.remove("/api/v1/nodes/c");
    await cluster.join("c", { spec: { providerID: "aws:///z/i-0f" } });
    await cluster.join("e");
    await notice("i-0f");
    await cluster.patch("/api/v1/nodes/e", { spec: { providerID: "aws:///z/i-0e" } });
    await notice("i-0e");
    expect(await cluster.cordoned()).toEqual(["a", "c", "e"]);
  });

  it("admissions that come together share a read, but none that began before they came", async () => {
    const withTeam = (team) =>
      cluster.apply(group("g", { nodes: { matchLabels: { zone: "a" } }, template: { labels: { team } } }));
    const admit = createAdmit(runtime, policyReader(runtime));
    const node = await cluster.node("a");
    const oldObject = { ...node, metadata: { ...node.metadata, labels: { ...node.metadata.labels, zone: "none" } } };
    const team = async () => {
      const { patch } = await admit({ uid: "u", operation: "UPDATE", object: node, oldObject });
      return JSON.parse(atob(patch)).find(({ path }) => path.endsWith("/team")).value;
    };
    await withTeam("old");
    const early = Promise.all(Array.from({ length: 100 }, team));
    expect(new Set(await early)).toEqual(new Set(["old"]));
    await withTeam("new");
    expect(await team()).toBe("new");
    expect(proxy.requests.filter(({ path }) => path.endsWith("/nodegroups"))).toHaveLength(2);
  });
});
