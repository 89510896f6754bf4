/** When Drover must not go on: a pod that has not left, a pause that begins under way, and one that cannot be read. */
import { expect, it, onTestFinished } from "vitest";
import { installDrover } from "../../sandbox/install.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { handleInterruptions } from "../../shared/hosts/lambda/notices.ts";
import { ApiError } from "../../shared/kube/api-error.ts";
import { CONCURRENCY, createContext } from "../../shared/reconcile/context.ts";
import { deletePod, evictPod } from "../../shared/reconcile/drain/evict.ts";
import { reconcileNodes } from "../../shared/reconcile/reconcile.ts";
import { resultFor } from "../../shared/reconcile/result.ts";
import { CONFIG_MAPS, LEDGER } from "../support/actions.ts";
import { startAutoScaling } from "../support/auto-scaling.ts";
import { cordonWhenBad, fixture, group, JOIN_TAINT, recordOf, resource, sqs, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";

const PODS = "/api/v1/namespaces/default/pods";
const INSTANCE = { spec: { providerID: "aws:///us-east-1b/i-0aaaa1111bbbb2222" } };
const MODIFIED = "Operation cannot be fulfilled: the object has been modified";
const PASSING_FAULTS = [
  ["a conflict over the budget", 409, { message: MODIFIED, details: { kind: "poddisruptionbudgets" } }],
  ["a conflict over the pod", 409, { message: MODIFIED, details: { kind: "pods" } }],
  ["a budget that has just been deleted", 404, { message: "not found", details: { kind: "poddisruptionbudgets" } }],
  ["a rate limit", 429, undefined],
];

/** A runtime whose clock moves only by `clock.time`, and in which `around(request, send)` stands in for each request. */
function intercepted(runtime, around) {
  const wrap = (kube) => ({
    ...kube,
    request: (request) => around(request, () => kube.request(request)),
    until: (deadline) => wrap(kube.until(deadline)),
    share: (key, read, patience) => kube.share(key, (reader) => read(wrap(reader)), patience),
  });
  const clock = {
    time: Date.now(),
    now: () => clock.time,
    sleep: async (ms) => void Object.assign(clock, { time: clock.time + ms }),
  };
  return { ...runtime, clock, kube: wrap(runtime.kube) };
}

describeCluster("stopping", { manifests: ["--node-sets"] }, (cluster) => {
  /** Delivers the notice that the instance is being terminated, and returns whether Drover let it go. */
  async function terminate(around = (_, send) => send()) {
    const autoScaling = await startAutoScaling({ "demo-workers": ["kubernetes.io/cluster/demo"] });
    onTestFinished(() => autoScaling.close());
    const env = { ...autoScaling.env, DROVER_CLUSTER_NAME: "demo" };
    const runtime = intercepted(cluster.runtime({ identity: "interruption", env }), around);
    await handleInterruptions(runtime, sqs(fixture("aws/asg-terminate-lifecycle.json")), Date.now() + 60_000);
    return autoScaling.completed.size > 0;
  }

  function failingEvictions(status, body, times) {
    let left = times;
    return ({ path }, send) =>
      path.endsWith("/eviction") && left-- > 0 ? Promise.reject(new ApiError("injected", status, body)) : send();
  }

  it.each(PASSING_FAULTS)("keeps the instance while %s holds up an eviction, and tries again", async (_, ...fault) => {
    await cluster.join("n1", INSTANCE);
    await cluster.pod("web", "n1");
    expect([await terminate(failingEvictions(...fault, Infinity)), await cluster.evicted()]).toEqual([false, []]);
    expect(recordOf(await cluster.node("n1")).cordon.drain.state).toBe("Blocked");
    await terminate(failingEvictions(...fault, 2));
    expect(await cluster.evicted()).toEqual(["web"]);
  });

  it.each(PASSING_FAULTS)("deletes no pod over %s when a drain times out", async (_, ...fault) => {
    await cluster.apply(group("all", { cordon: { drain: { timeout: "1m", onTimeout: "Delete" } } }));
    await cluster.join("n1");
    await cluster.pod("web", "n1");
    const runtime = intercepted(cluster.runtime(), failingEvictions(...fault, Infinity));
    const drain = async () =>
      reconcileNodes(createContext(runtime), [resultFor(await cluster.node("n1"))], { intent: { type: "drain" } });
    await drain();
    runtime.clock.time += 90_000;
    const [{ plan }] = await drain();
    expect([plan.drain.progress.state, await cluster.evicted()]).toEqual(["TimedOut", []]);
  });

  it("takes a pod for gone if it is missing, or a namesake has taken its name", async () => {
    await cluster.join("n1");
    await cluster.pod("web", "n1");
    const pod = await cluster.get(`${PODS}/web`);
    const context = createContext(cluster.runtime());
    const outcomes = () => Promise.all([evictPod, deletePod].map((remove) => remove(context, pod, "n1")));
    await cluster.remove(`${PODS}/web`);
    expect(await outcomes()).toEqual(["gone", "gone"]);
    await cluster.pod("web", "n1");
    expect([await outcomes(), await cluster.evicted()]).toEqual([["gone", "gone"], []]);
  });

  const FLEET = 24;
  const template = (v) => ({ template: { labels: { v } } });
  const nodeSet = (replicas) => resource("NodeSet", "edge", { nodeClass: "remote", replicas });
  const virtual = (cpu) => resource("NodeClass", "remote", { virtual: { provider: "sim", capacity: { cpu } } });
  const isNodeWrite = ({ method = "GET", path }) => method !== "GET" && path.startsWith("/api/v1/nodes/");
  const isDeletion = (request) => isNodeWrite(request) && request.method === "DELETE";
  const edited = async () => (await cluster.nodes()).filter(({ metadata }) => metadata.labels.v === "2").length;
  const joinFleet = () =>
    Promise.all(Array.from({ length: FLEET }, (_, index) => cluster.join(`n${index}`, { labels: { bad: "true" } })));

  /** Drover is paused at the sweep's first such write, which takes a second. Returns how many of them it sent. */
  async function sweepIntoPause(isCounted) {
    let [sent, pausing] = [0, undefined];
    const runtime = intercepted(cluster.runtime(), async (request, send) => {
      if (!isCounted(request)) return send();
      sent++;
      pausing ??= cluster
        .post(CONFIG_MAPS, { metadata: { name: "drover-pause" } })
        .then(() => runtime.clock.sleep(1000));
      await pausing;
      return send();
    });
    expect((await sweep(runtime)).errors ?? []).toEqual([]);
    return sent;
  }

  const paced = { rollout: { maxNodes: "100%" } };
  const cordons = async () => (await cluster.cordoned()).length;
  it.each([
    ["edits", group("g", template("1")), group("g", template("2")), edited],
    ["paced edits", group("g", { ...template("1"), ...paced }), group("g", { ...template("2"), ...paced }), edited],
    ["cordons", group("g"), group("g", cordonWhenBad({}, { maxUnavailable: "100%" })), cordons],
  ])("stops %s when a pause begins under way, and does the rest after it", async (_, before, after, count) => {
    await joinFleet();
    await cluster.apply(before);
    await sweep(cluster.runtime());
    await cluster.apply(after);
    await sweepIntoPause(isNodeWrite);
    expect(await count()).toSatisfy((landed) => landed > 0 && landed <= CONCURRENCY);
    expect(JSON.parse((await cluster.get(LEDGER)).data?.["state.json"] ?? "{}").reservations ?? []).toEqual([]);
    await cluster.remove(`${CONFIG_MAPS}/drover-pause`);
    await sweep(cluster.runtime());
    expect(await count()).toBe(FLEET);
  });

  it.each([
    ["a NodeClass's labels", resource("NodeClass", "remote", { ...virtual("1").spec, ...template("2") }), isNodeWrite],
    ["a NodeClass's capacity", virtual("2"), isNodeWrite],
    ["a scale-down", nodeSet(0), isDeletion],
  ])("stops %s when a pause begins under way", async (_, edit, isCounted) => {
    await cluster.apply(virtual("1"), nodeSet(FLEET), group("g", { cordon: { maxUnavailable: "100%" } }));
    await sweep(cluster.runtime());
    await cluster.apply(edit);
    expect(await sweepIntoPause(isCounted)).toSatisfy((sent) => sent > 0 && sent <= CONCURRENCY);
  });

  it("reads the pause no more often in a slow sweep that writes nothing than in a quick one", async () => {
    await joinFleet();
    await cluster.apply(group("g", template("1")));
    await sweep(cluster.runtime());
    async function readsWhenEachRequestTakes(ms) {
      let reads = 0;
      const runtime = intercepted(cluster.runtime(), async ({ path }, send) => {
        if (path.endsWith("/drover-pause")) reads++;
        return send().finally(() => setImmediate(() => runtime.clock.sleep(ms)));
      });
      await sweep(runtime);
      return reads;
    }
    expect([await readsWhenEachRequestTakes(0), await readsWhenEachRequestTakes(1000)]).toEqual([3, 3]);
  });

  it.each([
    [
      "the pause",
      ["role", "drover-pause", "-n", "drover-system"],
      0,
      /drover-pause.* cannot get resource "configmaps"/,
      "1",
    ],
    // Without its namespace Drover cannot know what is accepted, so a join waits, and then gets what is written.
    ["its namespace", ["clusterrole", "drover-policy"], 1, /drover-policy.* cannot get resource "clusterroles"/, "2"],
  ])(
    "holds only voluntary change while it may not read %s, and names the right",
    async (_, role, rule, right, atJoin) => {
      await cluster.join("n1", INSTANCE);
      await cluster.join("n2", { labels: { bad: "true" } });
      await cluster.pod("web", "n1");
      await cluster.apply(group("g", { template: { labels: { v: "1", team: "ml" } } }));
      await sweep(cluster.runtime());
      onTestFinished(() => installDrover(cluster.plane, ["--node-sets"]));
      await cluster.kubectl("patch", ...role, "--type=json", `-p=[{"op":"remove","path":"/rules/${rule}"}]`);
      await expect.poll(async () => (await sweep(cluster.runtime())).warnings.join()).toMatch(right);

      await cluster.apply(group("g", { template: { labels: { v: "2", team: "ml" } }, ...cordonWhenBad() }));
      await cluster.label("n2", { team: null });
      await cluster.join("n3", { spec: { taints: [JOIN_TAINT] } });
      await sweep(cluster.runtime());
      if (atJoin === "2") {
        expect(taintsOf(await cluster.node("n3"))).toEqual([`${JOIN_TAINT.key}:NoSchedule`]);
        const runtime = cluster.runtime();
        await sweep({ ...runtime, clock: { ...runtime.clock, now: () => Date.now() + 11 * 60_000 } });
      }
      const [drifted, joined] = [await cluster.node("n2"), await cluster.node("n3")];
      expect([drifted.metadata.labels, await cluster.cordoned()]).toMatchObject([{ v: "1", team: "ml" }, []]);
      expect([joined.metadata.labels.v, taintsOf(joined)]).toEqual([atJoin, []]);
      await terminate();
      expect(await cluster.evicted()).toEqual(["web"]);
    },
  );
});
