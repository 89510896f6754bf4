/** The backstop, with the real scheduler. Drover's clock runs ahead of the cluster's, so that no test waits for minutes. */

import { beforeEach, expect, it } from "vitest";
import { must } from "../../sandbox/processes.ts";
import { sleep } from "../../shared/base/async.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { emptyFleetStatus } from "../../shared/report/fleet-status.ts";
import { CONFIG_MAPS } from "../support/actions.ts";
import { cordonWhenBad, group, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";

const PODS = "/api/v1/namespaces/default/pods";
const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
const BATCH = "/apis/batch/v1/namespaces/default";
const CONTAINERS = [{ name: "main", image: "example.invalid/pause" }];
const BAD = { labels: { bad: "true" } };
const tainting = (when, more) =>
  group("g", { conditionalTemplates: [{ name: "sick", when, template: { taints: [taint("sick")] } }], ...more });
const WHEN_BAD = tainting({ matchLabels: BAD.labels });
const DRIVER = group("g", { startupTaints: [{ ...taint("driver"), until: { matchLabels: { driver: "ready" } } }] });

describeCluster("pods that Drover keeps from every Node", { webhook: true, scheduler: true }, (cluster) => {
  let samples;
  beforeEach(async () => {
    for (const path of [DEPLOYMENTS, `${BATCH}/cronjobs`, `${BATCH}/jobs`]) await cluster.remove(path);
  });

  /** Sweeps so many minutes from now, and returns the group's Stalled condition if that is true. */
  async function stallAt(minutes, options) {
    const runtime = cluster.runtime();
    samples = runtime.samples;
    const clock = { ...runtime.clock, now: () => Date.now() + minutes * 60_000 };
    const { errors = [], warnings = [] } = await sweep({ ...runtime, clock }, options);
    expect([...errors, ...warnings.filter((warning) => warning.includes("cannot"))]).toEqual([]);
    const { conditions } = (await cluster.get(`${PATHS.nodeGroups}/g`)).status;
    return conditions.find(({ type, status }) => type === "Stalled" && status === "True");
  }
  const reasonAt = async (...args) => (await stallAt(...args))?.reason;
  const measured = () => samples.find(([name]) => name === "drover_blocked_pods")[1];

  async function start(policy, names, registration) {
    await cluster.apply(policy);
    await stallAt(0);
    await cluster.policyTakesEffect();
    await cluster.joinAll(names, () => registration);
    await stallAt(0);
  }
  const refusal = (name) =>
    expect.poll(async () => (await cluster.get(`${PODS}/${name}`)).status.conditions?.[0].reason).toBe("Unschedulable");
  async function pending(name, options) {
    await cluster.pod(name, undefined, { owner: null, ...options });
    await refusal(name);
  }

  it("reports a conditional taint on every Node after five minutes, stops nothing, and clears", async () => {
    await start(WHEN_BAD, ["n1", "n2"], BAD);
    for (const name of ["web-a", "web-b"]) await pending(name, { owner: "web" });
    expect([await stallAt(4), measured()]).toEqual([undefined, 0]);
    const { reason, message } = await stallAt(6);
    expect([reason, message, measured()]).toEqual([
      "PodsBlocked",
      'ReplicaSet default/web (2 pods) fits no Node, and would but for this group: the taint sick:NoSchedule of its conditional template sick keeps it off n1. Run "drover why default/web-a"',
      2,
    ]);
    const now = new Date(Date.now() + 6 * 60_000).toISOString();
    expect([
      (await cluster.drover(["status", "--now", now])).stdout.replace(/\s+/g, " "),
      (await cluster.drover(["doctor"], { identity: "admin" })).stdout,
    ]).toEqual(Array(2).fill(expect.stringContaining(message)));

    await cluster.apply(group("g", { ...WHEN_BAD.spec, template: { labels: { v: "2" } } }));
    expect([await reasonAt(7), (await cluster.node("n2")).metadata.labels.v]).toEqual(["PodsBlocked", "2"]);
    expect((await cluster.events("g")).map((event) => [event.reason, event.message])).toEqual([[reason, message]]);
    await cluster.label("n2", { bad: null });
    expect([await stallAt(8), measured()]).toEqual([undefined, 0]);
  });

  it("reports a cordon on every join, and remembers it between one Node and the next", async () => {
    await start(group("g", cordonWhenBad({}, { maxUnavailable: "100%" })), []);
    await pending("web");
    const reasons = [];
    for (const minute of [0, 1, 2, 3, 4, 5, 6]) {
      await cluster.join(`n${minute}`, BAD);
      reasons.push(await reasonAt(minute + 0.5));
      await cluster.remove(PATHS.nodes);
    }
    expect(reasons).toEqual([...Array(5).fill(undefined), "PodsBlocked", "PodsBlocked"]);
    expect([await reasonAt(7), await reasonAt(13)]).toEqual(["PodsBlocked", undefined]);
  });

  it("gives a startup taint fifteen minutes, also in a sweep of several calls", async () => {
    await start(DRIVER, ["n1", "n2"]);
    await pending("train", { spec: { nodeSelector: { "kubernetes.io/hostname": "n1" } } });
    expect([await stallAt(8), await stallAt(14)]).toEqual([undefined, undefined]);
    const resume = { after: "n1", tally: { ...emptyFleetStatus(), groups: [], targets: {} } };
    await cluster.patch(`${CONFIG_MAPS}/drover-sweep`, {
      data: { "state.json": JSON.stringify({ version: 1, resume }) },
    });
    expect(await stallAt(16, { deadline: Date.now() + 20 * 60_000 })).toMatchObject({
      message: expect.stringContaining("the startup taint driver:NoSchedule keeps it off n1"),
    });
  });

  it("reports the last edit for the workloads that are older, and for no newer one", async () => {
    const { post } = cluster;
    const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => [
      { apiVersion, kind, name, uid, controller: true },
    ];
    const template = { metadata: { labels: { app: "a" } }, spec: { containers: CONTAINERS, restartPolicy: "Never" } };
    const cronJob = (name) =>
      post(`${BATCH}/cronjobs`, {
        metadata: { name },
        spec: { schedule: "@daily", jobTemplate: { spec: { template } } },
      });
    async function runOf(owner) {
      const name = `${owner.metadata.name}-1`;
      const job = await post(`${BATCH}/jobs`, {
        metadata: { name, ownerReferences: ownedBy(owner) },
        spec: { template },
      });
      await post(PODS, { metadata: { name, ownerReferences: ownedBy(job) }, spec: template.spec });
      await refusal(name);
    }
    await start(group("g"), ["n1"]);
    const older = await cronJob("older");
    await cluster.apply(group("g", { template: { taints: [taint("x")] } }));
    expect(await reasonAt(0)).toBe("WorkloadStranded");
    await must(cluster.drover(["rollout", "continue", "g"], { identity: "admin" }));
    await stallAt(0);
    expect(taintsOf(await cluster.node("n1"))).toEqual(["x:NoSchedule"]);
    // The cluster counts in whole seconds.
    await sleep(1100);
    await runOf(await cronJob("newer"));
    await pending("bare");
    expect(await stallAt(6)).toBeUndefined();
    await runOf(older);
    await stallAt(6);
    expect([(await stallAt(12)).message, measured()]).toEqual([
      expect.stringMatching(/^Job default\/older-1 .* the taint x:NoSchedule, from its last edit, keeps it off n1/),
      1,
    ]);
  });

  it("raises no alarm for a queue on a full Node of no group, nor for a pod that fits no Node anyway", async () => {
    await start(tainting({ matchLabels: BAD.labels }, { nodes: { names: ["n1"] } }), ["n1", "n2"], BAD);
    const asking = (cpu) => ({ spec: { containers: [{ ...CONTAINERS[0], resources: { requests: { cpu } } }] } });
    await cluster.pod("running", "n2", { owner: null, ...asking("3") });
    await pending("queued", asking("3"));
    await pending("huge", asking("64"));
    await pending("lost", { spec: { nodeSelector: { pool: "none" } } });
    expect(await stallAt(30)).toBeUndefined();
    await cluster.remove(`${PATHS.nodes}/n2`);
    await stallAt(31);
    expect([(await stallAt(37)).message, measured()]).toEqual([expect.stringMatching(/^Pod default\/queued /), 1]);
  });

  it.each([
    ["a window's taint", tainting({ window: { timeZone: "UTC" } }), () => {}],
    [
      "what allowStranding names",
      tainting({ matchLabels: BAD.labels }, { rollout: { allowStranding: [{ namespaces: ["default"] }] } }),
      () => {},
    ],
    [
      "a person's cordon",
      group("g"),
      () => must(cluster.drover(["cordon", "n1", "--reason", "disk"], { identity: "admin" })),
    ],
    ["kubectl's cordon beside a conditional taint", WHEN_BAD, () => cluster.kubectl("cordon", "n1")],
  ])("raises no alarm for %s", async (_, policy, act) => {
    await start(policy, ["n1"], BAD);
    await act();
    await pending("web");
    expect([await stallAt(1), await stallAt(30)]).toEqual([undefined, undefined]);
  });
});
