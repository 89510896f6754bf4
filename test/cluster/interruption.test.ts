import { afterEach, beforeEach, expect, it, onTestFinished } from "vitest";
import { sweep } from "../../shared/handlers/sweep.ts";
import { handleInterruptions } from "../../shared/hosts/lambda/notices.ts";
import { startAutoScaling } from "../support/auto-scaling.ts";
import { fixture, group, recordOf, sqs } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";

const INSTANCE = "i-0aaaa1111bbbb2222";
const on = (instance) => ({ spec: { providerID: `aws:///us-east-1b/${instance}` } });
const NO_FORCE = { cordon: { drain: { force: false } } };
/** The samples' own times are older than any Node here. Without them, a notice is as old as its message. */
const aws = (name) =>
  JSON.parse(JSON.stringify(fixture(`aws/${name}.json`)).replace(/(\\?"[tT]ime\\?": ?\\?")[^"\\]+/g, "$1"));
const [SPOT, LIFECYCLE, STATE_CHANGE] = ["spot-interruption", "asg-terminate-lifecycle", "ec2-state-change"].map(aws);
const DAY_MS = 86_400_000;
const ago = (seconds, notice) => ({ ...notice, time: new Date(Date.now() - seconds * 1000) });
const state = (name) => ({ ...STATE_CHANGE, detail: { ...STATE_CHANGE.detail, state: name } });

function health(daysAhead, detail) {
  const event = aws("health-scheduled-change");
  const startTime = new Date(Date.now() + daysAhead * DAY_MS).toUTCString();
  return { ...event, detail: { ...event.detail, startTime, ...detail } };
}

describeCluster("cloud interruptions", {}, (cluster) => {
  let autoScaling;
  beforeEach(async () => {
    autoScaling = await startAutoScaling({ "demo-workers": ["kubernetes.io/cluster/demo"] });
  });
  afterEach(() => autoScaling.close());

  /** Returns the ids of the messages that go back to the queue. */
  async function deliver(event, clusterName = "demo", server = undefined) {
    const runtime = cluster.runtime({
      server,
      identity: "interruption",
      env: { ...autoScaling.env, DROVER_CLUSTER_NAME: clusterName },
    });
    const { batchItemFailures } = await handleInterruptions(runtime, event, Date.now() + 60_000);
    return batchItemFailures.map(({ itemIdentifier }) => itemIdentifier);
  }

  function aged(event, minutes = 4) {
    for (const record of event.Records) record.attributes.SentTimestamp = String(Date.now() - minutes * 60_000);
    return event;
  }

  it.each(["asg-terminate-lifecycle", "asg-via-sns", "asg-direct-to-sqs"])(
    "%s drains outside budget and windows, with heartbeats until the action can be completed",
    async (name) => {
      await cluster.apply(
        group("all", { cordon: { maxUnavailable: 0, windows: [{ start: "00:00", end: "00:01", days: ["Mon"] }] } }),
      );
      await cluster.join("n1", on(INSTANCE));
      await cluster.pod("web", "n1");
      expect(await deliver(sqs(aws(name)))).toEqual(["m0"]);
      expect([await cluster.evicted(), autoScaling.calls]).toEqual([["web"], ["RecordLifecycleActionHeartbeat"]]);
      await cluster.reap();
      expect([await deliver(sqs(aws(name))), [...autoScaling.completed]]).toEqual([[], [INSTANCE]]);
    },
  );

  it.each([
    [[[SPOT, LIFECYCLE, STATE_CHANGE, SPOT, LIFECYCLE, STATE_CHANGE]]],
    [[[STATE_CHANGE], [LIFECYCLE, LIFECYCLE], [SPOT], [STATE_CHANGE, SPOT]]],
    [[[LIFECYCLE], [SPOT, STATE_CHANGE], [STATE_CHANGE], [LIFECYCLE], [SPOT]]],
  ])("ends the same whatever the order and repetition (%#), and spares a namesake", async (batches) => {
    await cluster.join("n1", on(INSTANCE));
    for (const batch of batches) expect(await deliver(sqs(...batch))).toEqual([]);
    expect(recordOf(await cluster.node("n1")).cordon).toMatchObject({
      owned: true,
      reasons: [{ name: "interruption" }],
      drain: { state: "Drained" },
    });

    await cluster.remove("/api/v1/nodes/n1");
    await cluster.join("n1", on("i-0ffff9999eeee8888"));
    expect([await deliver(aged(sqs(...batches.flat()))), await cluster.cordoned()]).toEqual([[], []]);
  });

  it("cordons on a retry a Node that registers after its termination began", async () => {
    expect([await deliver(sqs(LIFECYCLE)), autoScaling.calls]).toEqual([["m0"], ["DescribeTags"]]);
    await cluster.join("n1", on(INSTANCE));
    expect([await deliver(sqs(ago(60, LIFECYCLE))), await cluster.cordoned()]).toEqual([[], ["n1"]]);
  });

  it("completes the action for a Node that never comes, in this cluster's groups only", async () => {
    expect([await deliver(aged(sqs(LIFECYCLE)), "another"), autoScaling.completed.size]).toEqual([[], 0]);
    expect([await deliver(aged(sqs(LIFECYCLE))), autoScaling.completed.size]).toEqual([[], 1]);
  });

  it("does not complete the action over a pod that has come since an earlier drain", async () => {
    await cluster.join("n1", on(INSTANCE));
    await deliver(sqs(SPOT));
    await cluster.pod("late", "n1");
    expect([await deliver(sqs(LIFECYCLE)), await cluster.evicted(), autoScaling.completed.size]).toEqual([
      ["m0"],
      ["late"],
      0,
    ]);
  });

  it("stops evicting, and leaves the action open, once the Node is only observed", async () => {
    await cluster.apply(group("all", NO_FORCE));
    await cluster.join("n1", on(INSTANCE));
    await cluster.pod("bare", "n1", { owner: null });
    expect(await deliver(sqs(LIFECYCLE))).toEqual(["m0"]);
    await cluster.apply(group("all", { mode: "Observe" }));
    await cluster.pod("web", "n1");
    expect([await deliver(sqs(LIFECYCLE)), await cluster.evicted(), autoScaling.completed.size]).toEqual([[], [], 0]);
  });

  it("is done with a stopped instance, whose pods no kubelet will finish", async () => {
    await cluster.join("n1", on(INSTANCE));
    await cluster.pod("web", "n1");
    const stopped = { ...STATE_CHANGE, detail: { ...STATE_CHANGE.detail, state: "stopped" } };
    expect([await deliver(sqs(stopped)), await cluster.evicted()]).toEqual([[], ["web"]]);
  });

  it("lets the other pods leave a dying instance past one that is protected", async () => {
    await cluster.apply(group("all", NO_FORCE));
    await cluster.join("n1", on(INSTANCE));
    await cluster.pod("web", "n1");
    await cluster.pod("bare", "n1", { owner: null });
    expect([await deliver(sqs(SPOT)), await cluster.evicted()]).toEqual([["m0"], ["web"]]);
  });

  it("evicts pods with an emptyDir or no controller, and completes the action", async () => {
    await cluster.join("n1", on(INSTANCE));
    await cluster.pod("bare", "n1", { owner: null });
    await cluster.pod("scratch", "n1", { spec: { volumes: [{ name: "tmp", emptyDir: {} }] } });
    expect([await deliver(sqs(LIFECYCLE)), await cluster.evicted()]).toEqual([["m0"], ["bare", "scratch"]]);
    await cluster.reap();
    expect([await deliver(sqs(LIFECYCLE)), autoScaling.completed.size]).toEqual([[], 1]);
  });

  it("completes the action past a pod that no kubelet will finish", async () => {
    await cluster.join("n1", on(INSTANCE));
    await cluster.pod("web", "n1", { spec: { terminationGracePeriodSeconds: 1 } });
    await cluster.condition("n1", { type: "Ready", status: "Unknown" });
    await expect.poll(() => deliver(sqs(LIFECYCLE))).toEqual([]);
    expect([await cluster.evicted(), autoScaling.completed.size]).toEqual([["web"], 1]);
  });

  it("completes the action once the drain has timed out", async () => {
    await cluster.apply(group("all", { cordon: { drain: { timeout: "2s" } } }));
    await cluster.join("n1", on(INSTANCE));
    await cluster.pod("web", "n1");
    await cluster.disruptionBudget("web-budget", "web", 1);
    await expect.poll(() => deliver(sqs(LIFECYCLE))).toEqual([]);
    expect([await cluster.evicted(), autoScaling.completed.size]).toEqual([[], 1]);
  });

  it("completes the action in the end, though the Node cannot be drained at all", async () => {
    await cluster.join("n1", on(INSTANCE));
    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    proxy.intercept = ({ path }) => (path.endsWith("/pods") ? 403 : undefined);
    const after = (minutes) => deliver(aged(sqs(LIFECYCLE), minutes), "demo", proxy.url);
    expect([await after(89), await after(91), autoScaling.completed.size]).toEqual([["m0"], [], 1]);
  });

  it("evicts every tier at once from an instance that is stopping, and is then done", async () => {
    await cluster.apply(
      group("all", { cordon: { drain: { delay: "1h", pods: [{ matchLabels: { app: "job" }, action: "Wait" }] } } }),
    );
    await cluster.join("n1", on(INSTANCE));
    await cluster.pod("job", "n1", { owner: "job" });
    await cluster.pod("storage", "n1", { spec: { priorityClassName: "system-node-critical" } });
    const stopping = { ...STATE_CHANGE, detail: { ...STATE_CHANGE.detail, state: "stopping" } };
    expect([await deliver(sqs(stopping)), await cluster.evicted()]).toEqual([[], ["job", "storage"]]);
  });

  it("lets a pod finish by itself while a Spot warning leaves time, and evicts it when it does not", async () => {
    await cluster.apply(group("all", { cordon: { drain: { pods: [{ action: "Wait" }] } } }));
    await cluster.join("n1", on(INSTANCE));
    await cluster.pod("job", "n1");
    expect([await deliver(sqs(SPOT)), await cluster.evicted()]).toEqual([["m0"], []]);
    expect([await deliver(aged(sqs(SPOT), 1)), await cluster.evicted()]).toEqual([["m0"], ["job"]]);
  });

  it.each([INSTANCE, `aws:////${INSTANCE}`, `us-east-1b/${INSTANCE}`, `aws://us-east-1b/${INSTANCE}/`])(
    "finds the Node whose providerID is %s",
    async (providerID) => {
      await cluster.join("n1", { spec: { providerID } });
      await cluster.join("other-cloud", { spec: { providerID: `gce://project/zone/${INSTANCE}` } });
      expect([await deliver(sqs(SPOT)), await cluster.cordoned()]).toEqual([[], ["n1"]]);
    },
  );

  it("evicts the other pods with no right to read DaemonSets", async () => {
    await cluster.join("n1", on(INSTANCE));
    await cluster.pod("agent", "n1", { owner: { daemonSet: "agent" } });
    await cluster.pod("web", "n1");
    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    proxy.intercept = ({ path }) => (path.includes("/daemonsets/") ? 403 : undefined);
    await deliver(sqs(SPOT), "demo", proxy.url);
    expect(await cluster.evicted()).toEqual(["web"]);
    expect((await cluster.drover(["reconcile"], { server: proxy.url })).stderr).toContain(
      "the DaemonSet default/agent, which cannot be read",
    );
  });

  it("leaves the action open where a person has paused Drover", async () => {
    await cluster.join("n1", on(INSTANCE));
    await cluster.kubectl("annotate", "node", "n1", "drover.dev/paused=true");
    expect([await deliver(sqs(LIFECYCLE)), await cluster.cordoned(), autoScaling.calls]).toEqual([[], [], []]);
  });

  it("keeps scheduled changes within the budget, and remembers the one that waits", async () => {
    await cluster.apply(group("all", { cordon: { maxUnavailable: 1 } }));
    await cluster.join("a", on(INSTANCE));
    await cluster.join("b", on("i-0cccc3333dddd4444"));
    expect([await deliver(sqs(aws("health-scheduled-change"))), await cluster.cordoned()]).toEqual([[], ["a"]]);
    await cluster.remove("/api/v1/nodes/a");
    await sweep(cluster.runtime());
    expect(await cluster.cordoned()).toEqual(["b"]);
  });

  it("drains at a Capacity Reservation's warning", async () => {
    await cluster.join("n1", on(INSTANCE));
    await cluster.pod("web", "n1");
    await deliver(sqs(aws("capacity-reservation-interruption")));
    expect([await cluster.cordoned(), await cluster.evicted()]).toEqual([["n1"], ["web"]]);
  });

  it("is done with another cluster's instance at once, or else as soon as no Node can register for it", async () => {
    const states = ["running", "stopping", "stopped", "shutting-down", "terminated"].map(state);
    expect(await deliver(sqs(SPOT, LIFECYCLE, ...states), "another")).toEqual(["m0"]);
    expect([await deliver(aged(sqs(SPOT), 2)), autoScaling.completed.size]).toEqual([[], 0]);
  });

  it("drops the notices of an instance's last run, but not a warning whose time is still to come", async () => {
    await cluster.apply(group("all", { cordon: { cloudEvents: { rebalance: "Drain" } } }));
    await cluster.join("n1", on(INSTANCE));
    autoScaling.completed.add(INSTANCE);
    const notices = [state("stopping"), state("stopped"), SPOT, LIFECYCLE, aws("rebalance-recommendation")];
    expect([await deliver(sqs(...notices.map((one) => ago(150, one)))), await cluster.cordoned()]).toEqual([[], []]);
    expect([await deliver(sqs(ago(60, SPOT))), await cluster.cordoned()]).toEqual([[], ["n1"]]);
  });

  it("drops a stop that its Node has outlasted, once that is Ready again", async () => {
    const { metadata } = await cluster.join("n1", on(INSTANCE));
    const stopping = { ...state("stopping"), time: metadata.creationTimestamp };
    const readyAt = Date.parse(stopping.time) + 1000;
    const ready = (time) =>
      cluster.condition("n1", { type: "Ready", status: "True", lastTransitionTime: new Date(time) });
    await ready(readyAt);
    await expect.poll(() => Date.now()).toBeGreaterThan(readyAt);
    expect([await deliver(sqs(stopping)), await cluster.cordoned()]).toEqual([[], []]);
    // A kubelet whose clock is ahead proves nothing.
    await ready(readyAt + DAY_MS);
    expect([await deliver(sqs(stopping)), await cluster.cordoned()]).toEqual([[], ["n1"]]);
  });

  it("ends an interruption when the instance runs again, but not at late word of an earlier start", async () => {
    await cluster.join("n1", on(INSTANCE));
    await deliver(sqs(state("stopping")));
    expect([await deliver(sqs(ago(60, state("running")))), await cluster.cordoned()]).toEqual([[], ["n1"]]);
    expect([await deliver(sqs(state("running"))), await cluster.cordoned()]).toEqual([[], []]);
  });

  it("remembers that the instance runs again while uncordonWhen keeps the cordon", async () => {
    await cluster.apply(group("all", { cordon: { uncordonWhen: { matchLabels: { checked: "yes" } } } }));
    await cluster.join("n1", on(INSTANCE));
    await deliver(sqs(state("stopping")));
    expect([await deliver(sqs(state("running"))), await cluster.cordoned()]).toEqual([[], ["n1"]]);
    await cluster.label("n1", { checked: "yes" });
    await sweep(cluster.runtime());
    expect(await cluster.cordoned()).toEqual([]);
  });

  it("cordons from a week before a scheduled change until a day after it, however far ahead that is", async () => {
    await cluster.apply(group("all"));
    await cluster.join("n1", on(INSTANCE));
    expect([await deliver(sqs(health(200))), await cluster.cordoned()]).toEqual([[], []]);
    const cordoned = [];
    for (const days of [192.9, 193.1, 200.9, 201.1]) {
      const runtime = cluster.runtime();
      await sweep({ ...runtime, clock: { ...runtime.clock, now: () => Date.now() + days * DAY_MS } });
      cordoned.push((await cluster.cordoned()).length);
    }
    expect(cordoned).toEqual([0, 1, 1, 0]);
  });

  it("follows a scheduled change that is moved, resolved or closed, and no other event's end", async () => {
    await cluster.apply(group("all"));
    await cluster.join("n1", on(INSTANCE));
    const resolved = { affectedEntities: [{ entityValue: INSTANCE, status: "RESOLVED" }] };
    const other = { eventTypeCode: "AWS_EC2_INSTANCE_RETIREMENT_SCHEDULED" };
    for (const [step, notice, cordoned] of [
      ["resolved from the start", health(2, resolved), []],
      ["another, far ahead", health(90, other), []],
      ["soon", health(2), ["n1"]],
      ["the other is closed", health(90, { ...other, statusCode: "closed" }), ["n1"]],
      ["put off", health(60), []],
      ["brought forward", health(3), ["n1"]],
      ["resolved", health(3, resolved), []],
      ["soon again", health(2), ["n1"]],
      ["closed", health(2, { statusCode: "closed" }), []],
    ])
      expect([await deliver(sqs(notice)), await cluster.cordoned()], step).toEqual([[], cordoned]);
  });

  it("does not prolong a scheduled change to another that is months later", async () => {
    await cluster.apply(group("all"));
    await cluster.join("n1", on(INSTANCE));
    await deliver(sqs(health(2), health(90, { eventTypeCode: "AWS_EC2_INSTANCE_RETIREMENT_SCHEDULED" })));
    const [{ until }] = recordOf(await cluster.node("n1")).cordon.reasons;
    expect((Date.parse(until) - Date.now()) / DAY_MS).toBeCloseTo(3);
  });

  it("acts on a rebalance only where a group asks, and fails an unreadable message alone", async () => {
    await cluster.apply(group("all"));
    await cluster.join("n1", on(INSTANCE));
    const batch = sqs("junk", aws("rebalance-recommendation"), aws("asg-test-notification"), {
      "detail-type": SPOT["detail-type"],
      detail: {},
    });
    expect([await deliver(batch), await cluster.cordoned()]).toEqual([["m0", "m3"], []]);
    await cluster.apply(group("all", { cordon: { cloudEvents: { rebalance: "Cordon" } } }));
    expect([await deliver(batch), await cluster.cordoned()]).toEqual([["m0", "m3"], ["n1"]]);
  });
});
