/** When Drover must not go on: a pod that has not left, a pause that begins under way, and one that cannot be read. */
import { expect, it, onTestFinished } from "vitest";
import { handleInterruptions } from "../../shared/hosts/lambda/notices.ts";
import { ApiError } from "../../shared/kube/api-error.ts";
import { createContext } from "../../shared/reconcile/context.ts";
import { deletePod, evictPod } from "../../shared/reconcile/drain/evict.ts";
import { reconcileNodes } from "../../shared/reconcile/reconcile.ts";
import { resultFor } from "../../shared/reconcile/result.ts";
import { startAutoScaling } from "../support/auto-scaling.ts";
import { fixture, group, recordOf, sqs } from "../support/builders.ts";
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
});
