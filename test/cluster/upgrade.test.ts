/**
 * The fixture is what the last release without a review left in a real cluster. Each group has a pool of its name, and
 * sets the label `v` to the number of its revision:
 * - `held`: revision 2 adds a taint that the pod web-0 does not tolerate.
 * - `undone`: revision 2 finished, and was undone.
 * - `failed`: revision 2 is paced, and its first Node failed and was deleted.
 * - `steady`: three revisions, all finished.
 */
import { beforeEach, expect, it } from "vitest";
import { must } from "../../sandbox/processes.ts";
import { FIELD_MANAGER } from "../../shared/api/keys.ts";
import { timestamp } from "../../shared/base/text.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { CONFIG_MAPS, REVISIONS } from "../support/actions.ts";
import { fixture, STATE, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";

const STORED = fixture("formats/cluster-before-review.json");
const POOLS = ["failed", "held", "steady", "undone"];
const ACCEPTED = { failed: ["1"], held: ["1"], steady: ["3"], undone: ["1"] };
const REASONS = { failed: "NodesFailed", held: "WorkloadStranded", steady: "RolledOut", undone: "Undone" };

describeCluster("an upgrade from a release that has no review", { webhook: true }, (cluster) => {
  const drover = (...args) => must(cluster.drover(args));
  const byPool = async (read) =>
    Object.fromEntries(await Promise.all(POOLS.map(async (one) => [one, await read(one)])));
  const status = async (name) => (await cluster.get(`${PATHS.nodeGroups}/${name}`)).status;
  const reasons = () =>
    byPool(async (name) => (await status(name)).conditions.find(({ type }) => type === "Ready").reason);
  const versions = async () => (await cluster.nodes()).map(({ metadata }) => metadata.resourceVersion);

  /** The distinct shapes in each pool. */
  async function shapes() {
    const nodes = await cluster.nodes();
    const shapeOf = (node) => [node.metadata.labels.v ?? "-", ...taintsOf(node)].join(" ");
    return byPool((pool) => [...new Set(nodes.filter(({ metadata }) => metadata.labels.pool === pool).map(shapeOf))]);
  }

  async function joinEachPool(suffix) {
    await cluster.policyTakesEffect();
    await Promise.all(POOLS.map((pool) => cluster.join(`${pool}-${suffix}`, { labels: { pool } })));
  }

  /** Loads the fixture as if it had been stored a minute ago, with the uids that this API server gives the Nodes. */
  beforeEach(async () => {
    const age = Date.now() - 60_000 - Date.parse(STORED.storedAt);
    let text = JSON.stringify(STORED).replace(/\d{4}-\d\d-\d\dT[\d:]{8}Z/g, (time) =>
      timestamp(Date.parse(time) + age),
    );
    await cluster.policyTakesEffect();
    await cluster.joinAll(STORED.nodes.map(({ metadata }) => metadata.name));
    for (const { metadata } of STORED.nodes)
      text = text.replaceAll(metadata.uid, (await cluster.node(metadata.name)).metadata.uid);
    const { nodes, groups, configMaps, revisions } = JSON.parse(text);

    // The webhook does not see Drover's own writes.
    const writer = cluster.plane.writer(FIELD_MANAGER);
    for (const body of nodes)
      await writer.request({ method: "PATCH", path: `${PATHS.nodes}/${body.metadata.name}`, body, as: "mergePatch" });
    await cluster.pod("web-0", "held-0", { spec: { nodeSelector: { pool: "held" } } });
    for (const { status, ...group } of groups) {
      await cluster.apply(group);
      await cluster.patch(`${PATHS.nodeGroups}/${group.metadata.name}/status`, { status });
    }
    for (const configMap of configMaps) {
      await cluster.remove(`${CONFIG_MAPS}/${configMap.metadata.name}`);
      await cluster.post(CONFIG_MAPS, configMap);
    }
    for (const revision of revisions) await cluster.post(REVISIONS, revision);
  });

  it("writes to no Node, and keeps a hold, an undo, the failed Nodes and the history", async () => {
    const before = await versions();
    for (let sweeps = 0; sweeps < 2; sweeps++) {
      await drover("reconcile");
      expect([await versions(), await reasons()]).toEqual([before, REASONS]);
    }
    expect(await drover("rollout", "status", "failed")).toMatch(/failed-0 +failed, deleted/);
    const history = await byPool(async (name) =>
      JSON.parse(await drover("rollout", "history", name, "-o", "json")).revisions.map(
        ({ number, outcome, changeCause }) => `${number} ${outcome} ${changeCause}`,
      ),
    );
    expect(history).toEqual({
      failed: ["1 Finished to 1", "2 Stalled to 2"],
      held: ["1 Finished to 1", "2 Held to 2"],
      steady: ["1 Finished to 1", "2 Finished to 2", "3 Finished to 3"],
      undone: ["1 Finished to 1", "2 Undone to 2"],
    });
  });

  it("gives joins no held, undone or failed revision, before the first sweep or after it", async () => {
    await joinEachPool("early");
    expect(await shapes()).toEqual(ACCEPTED);
    await drover("reconcile");
    await joinEachPool("late");
    await drover("reconcile");
    expect([await shapes(), await reasons()]).toEqual([ACCEPTED, REASONS]);
  });

  it("lets each stopped rollout be continued, and a finished one be undone to a revision from before", async () => {
    for (const name of ["failed", "held", "undone"]) await drover("rollout", "continue", name);
    await drover("rollout", "undo", "steady");
    await drover("reconcile");
    const { failed, ...others } = await shapes();
    expect(others).toEqual({ held: ["2 x:NoSchedule"], steady: ["2"], undone: ["2"] });
    expect(failed.toSorted()).toEqual(["1", "2"]);
    // These Nodes are younger than the stored rollout, so they draw lots for its one turn.
    const paced = (await cluster.nodes()).filter(({ metadata }) => metadata.labels.pool === "failed");
    expect(paced.map(({ metadata }) => metadata.labels.v).sort()).toEqual([...Array(paced.length - 1).fill("1"), "2"]);
  });

  it("leaves an older release the revisions to keep to, and a hold as an undo", async () => {
    const summaries = async () => JSON.parse((await cluster.get(`${CONFIG_MAPS}/drover-rollouts`)).data["state.json"]);
    const { version, groups } = await summaries();
    await drover("reconcile");
    const kept = (name, more) => ({ revision: groups[name].revision, finished: groups[name].finished, ...more });
    expect(await summaries()).toMatchObject({
      version,
      groups: {
        failed: kept("failed", { halted: "Stalled", failed: groups.failed.failed }),
        held: kept("held", { undone: expect.any(String) }),
        steady: kept("steady", { earlier: groups.steady.earlier }),
        undone: kept("undone", { undone: groups.undone.undone }),
      },
    });
    expect((await cluster.get(REVISIONS)).items.map(({ metadata }) => metadata.name)).toEqual(
      expect.arrayContaining(STORED.revisions.map(({ metadata }) => metadata.name)),
    );
  });

  it("can be uninstalled as documented, though the deletion of a group is held", async () => {
    await cluster.pod("db-0", "steady-0", { owner: "db", spec: { nodeSelector: { v: "3" } } });
    await drover("reconcile");
    await cluster.kubectl("delete", "nodemaintenances.drover.dev,nodegroups.drover.dev", "--all");
    await drover("reconcile");
    const release = (...flags) => cluster.drover(["release", "--all", "--yes", ...flags], { identity: "admin" });
    expect(await release()).toMatchObject({ code: 1, stderr: expect.stringContaining("ReplicaSet default/db") });
    expect(await shapes()).toEqual(ACCEPTED);

    expect(await release("--force")).toMatchObject({ code: 0 });
    await joinEachPool("late");
    await drover("reconcile");
    expect(await shapes()).toEqual(await byPool(() => ["-"]));
    expect((await cluster.nodes()).flatMap(({ metadata }) => metadata.annotations[STATE] ?? [])).toEqual([]);
  });
});
