/** Another writer that wants a key otherwise. */
import { expect, it, onTestFinished } from "vitest";
import { handleEvents } from "../../shared/handlers/events.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { webhook } from "../../shared/manifests/admission.ts";
import { cordonWhenBad, group } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startFloor } from "../support/floor.ts";

const TEAM = { template: { labels: { team: "ml" } } };

describeCluster("fights", {}, (cluster) => {
  const reasons = async () => (await cluster.events("n1")).map(({ reason }) => reason);
  const inSync = async () => (await cluster.get(`${PATHS.nodeGroups}/g`)).status.inSync;
  const rival = (labels, client = cluster.plane.admin) =>
    client.request({
      method: "PATCH",
      path: "/api/v1/nodes/n1",
      body: { metadata: { labels } },
      as: "mergePatch",
    });
  function stopClock(runtime) {
    // Ahead of the real time, against which a request's deadline runs.
    const clock = { ...runtime.clock, time: Date.now() + 60_000, now: () => clock.time };
    const envelope = { type: "MODIFIED", object: { metadata: { name: "n1" } } };
    return { clock, hint: () => handleEvents({ ...runtime, clock }, { envelope, deadline: Infinity }) };
  }

  it("a key that another webhook overrides is reported, and its Node is not in sync", async () => {
    const { plane } = cluster;
    await cluster.join("n1");
    const url = await startFloor(plane.workspace, plane.serving, [
      { op: "add", path: "/metadata/labels/team", value: "theirs" },
    ]);
    const [own] = webhook({ url, caBundle: btoa(plane.ca.cert) }).webhooks;
    await cluster.apply(
      { ...webhook({}), metadata: { name: "rival" }, webhooks: [{ ...own, matchConditions: [] }] },
      group("g", TEAM),
    );
    onTestFinished(() => cluster.kubectl("delete", "mutatingwebhookconfiguration", "rival"));
    await expect.poll(async () => (await rival({ team: "any" })).metadata.labels.team).toBe("theirs");

    // Each sweep is a new process, as under a CronJob, and someone else writes to the Node between them.
    for (const round of ["1", "2"]) {
      const runtime = cluster.runtime();
      await rival({ round });
      expect((await sweep(runtime)).nodes).toMatchObject([
        { changes: [], warnings: [expect.stringContaining("the label team is contested: another mutating webhook")] },
      ]);
      expect([await inSync(), runtime.samples]).toEqual([0, expect.arrayContaining([["drover_contested_nodes", 1]])]);
    }
    expect(await reasons()).toEqual(["Contested"]);
  });

  it.each([
    ["sets a template's label", TEAM],
    ["puts back a label that is cleaned up", { removeLabels: [{ key: "team" }] }],
  ])(
    "a controller that %s is answered less and less often, and named",
    async (_, spec) => {
      await cluster.join("n1");
      await cluster.apply(group("g", { ...spec, ...cordonWhenBad() }));
      const runtime = cluster.runtime();
      const { clock, hint } = stopClock(runtime);
      await hint();
      const labeller = cluster.plane.writer("labeller");
      let [writes, report] = [0, undefined];
      for (let round = 0; round < 50; round++) {
        await rival({ team: "theirs" }, labeller);
        report = await hint();
        writes += report.nodes.length;
        clock.time += 200;
      }
      // Three at once, and then after one, two and four seconds.
      expect([writes, report.warnings]).toEqual([
        6,
        [expect.stringContaining("team is contested: labeller keeps changing it")],
      ]);
      expect((await reasons()).filter((reason) => reason === "Contested")).toHaveLength(1);

      await cluster.label("n1", { bad: "true" });
      await hint();
      expect(await cluster.cordoned()).toEqual(["n1"]);

      await rival({ team: "theirs" });
      await sweep({ ...runtime, clock });
      expect([(await cluster.node("n1")).metadata.labels.team, await inSync()]).toEqual([
        spec.template?.labels.team,
        0,
      ]);
      await sweep({ ...runtime, clock });
      expect(await inSync()).toBe(1);
    },
    60_000,
  );

  it("a conditional template that switches on and off is no fight", async () => {
    await cluster.join("n1");
    await cluster.apply(
      group("g", { conditionalTemplates: [{ name: "c", when: { matchLabels: { sick: "yes" } }, ...TEAM }] }),
    );
    const { hint } = stopClock(cluster.runtime());
    for (let round = 0; round < 10; round++) {
      await cluster.label("n1", { sick: round % 2 ? null : "yes" });
      expect((await hint()).nodes).toMatchObject([{ changes: [{ key: "team" }], warnings: [] }]);
    }
  });

  it("a replica whose files lack a rule leaves its cordon for its minDuration, and evicts nothing", async () => {
    await cluster.join("n1", { labels: { bad: "true" } });
    const replica = (name, spec) =>
      cluster.runtime({ env: { DROVER_POLICY: cluster.plane.write(name, JSON.stringify(group("g", spec))) } });
    const [fresh, stale] = [
      replica("new.json", cordonWhenBad({ drain: true, minDuration: "10m" })),
      replica("old.json", {}),
    ];
    await sweep(fresh);
    await cluster.pod("web", "n1");
    const { clock, hint } = stopClock(stale);
    await hint();
    expect([await cluster.cordoned(), await cluster.evicted()]).toEqual([["n1"], []]);
    clock.time += 10 * 60_000;
    await hint();
    expect(await cluster.cordoned()).toEqual([]);
  });
});
