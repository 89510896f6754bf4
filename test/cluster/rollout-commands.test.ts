import { expect, it } from "vitest";
import { revisionName } from "../../shared/kube/revisions.ts";
import { group, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { scratch } from "../support/scratch.ts";

const REVISIONS = "/apis/apps/v1/namespaces/drover-system/controllerrevisions";
const NAMES = ["n1", "n2", "n3"];
const { write } = scratch();

function config(name, value, more) {
  const { metadata, ...rest } = group(name, { template: { labels: { config: value } }, ...more });
  return { ...rest, metadata: { ...metadata, annotations: { "kubernetes.io/change-cause": `to ${value}` } } };
}

describeCluster("the commands around a rollout", {}, (cluster) => {
  const rollout = (...args) => cluster.drover(["rollout", ...args]);
  const json = async (...args) => JSON.parse((await cluster.drover([...args, "-o", "json"])).stdout);
  const values = async () => (await cluster.nodes()).map(({ metadata }) => metadata.labels.config).join();
  const outcomes = async (...args) =>
    (await json("rollout", "history", ...args)).revisions.map(({ number, outcome, changeCause }) =>
      [number, outcome, changeCause].join(" "),
    );
  const sweep = async (...flags) => expect(await cluster.drover(["reconcile", ...flags])).toMatchObject({ code: 0 });

  it("undoes an edit, lists it, and tries it again", async () => {
    await cluster.joinAll(NAMES);
    await cluster.apply(config("a", "v1"));
    await sweep();
    expect(await rollout("undo", "a")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("no earlier revision that reached every Node"),
    });
    await cluster.apply(config("a", "v2"));
    await sweep();
    expect(await values()).toBe("v2,v2,v2");

    expect(await rollout("undo", "a")).toMatchObject({ code: 0, stdout: expect.stringContaining("to revision 1") });
    expect(await rollout("undo", "a")).toMatchObject({ code: 0, stdout: expect.stringContaining("already undone") });
    await sweep();
    expect([await values(), await outcomes("a")]).toEqual(["v1,v1,v1", ["1 Finished to v1", "2 Undone to v2"]]);
    expect((await rollout("history", "a")).stdout).toMatch(/2 \(current\) .*Undone: \S*reconcile\S* ran/);
    expect(await rollout("status", "a", "--wait")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('run "drover rollout continue a"'),
    });

    expect((await rollout("continue", "a")).stdout).toContain("no longer undone");
    await sweep();
    expect([await values(), await outcomes("a")]).toEqual(["v2,v2,v2", ["1 Finished to v1", "2 Finished to v2"]]);
    expect(await rollout("status", "a", "--wait")).toMatchObject({ code: 0 });
  });

  it("undoes an edit from files that no sweep has seen, unless the earlier revision is lost", async () => {
    await cluster.joinAll(NAMES);
    const [v1, v2, v3] = ["v1", "v2", "v3"].map((value) => write(`${value}.json`, config("b", value)));
    await sweep("-f", v1);
    expect(await rollout("undo", "b", "-f", v2)).toMatchObject({ code: 0 });
    await sweep("-f", v2);
    expect(await values()).toBe("v1,v1,v1");

    const [{ revision }] = (await json("rollout", "history", "b", "-f", v2)).revisions;
    await cluster.remove(`${REVISIONS}/${revisionName({ group: "b", revision })}`);
    expect(await rollout("undo", "b", "-f", v3)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`drover-b-${revision} is lost`),
    });
  });

  it("shows failed Nodes, deleted ones too, and goes on once they are accepted", async () => {
    await cluster.joinAll(NAMES);
    const healthy = { not: { matchLabels: { config: "bad" } } };
    await cluster.apply(config("c", "bad", { rollout: { maxNodes: 1, soak: "0s", healthy } }));
    await sweep();
    await sweep();
    expect((await rollout("status", "c")).stdout).toMatch(/rollout continue c.*n1 +in flight, failed +it is not/s);
    await cluster.remove("/api/v1/nodes/n1");
    await sweep();
    expect((await rollout("status", "c")).stdout).toMatch(/rollout undo c.*n1 +failed, deleted/s);
    expect(await values()).toBe(",");

    expect((await rollout("continue", "c")).stdout).toContain("Node n1 (deleted)");
    await sweep();
    expect(await values()).toBe("bad,");
    expect((await rollout("continue", "c")).stdout).toContain("Node n2: it is not healthy");
    await sweep();
    await sweep();
    expect(await values()).toBe("bad,bad");
  });

  it("names a stranded workload in every command, and lands the edit once that is accepted", async () => {
    await cluster.joinAll(NAMES);
    await cluster.pod("cart-1", "n1", { owner: "cart" });
    await cluster.apply(group("d", { template: { taints: [taint("dedicated=web")] } }));
    await sweep();
    const held = /ReplicaSet default\/cart \(1 pod\) would fit no Node.*drover rollout continue d/;
    for (const args of [
      ["rollout", "status"],
      ["explain", "n2"],
    ])
      expect((await cluster.drover(args)).stdout).toMatch(held);
    expect(await outcomes("d")).toEqual(["1 Held "]);

    expect((await rollout("continue", "d")).stdout).toContain("ReplicaSet default/cart (1 pod)");
    await sweep();
    expect((await cluster.nodes()).flatMap(taintsOf)).toContain("dedicated=web:NoSchedule");
    expect((await rollout("continue", "d")).stdout).toContain("nothing to accept");
  });

  it.each(["history", "undo", "continue"])("%s names a group that does not exist", async (verb) => {
    await cluster.apply(group("workers"));
    expect(await rollout(verb, "workres")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("did you mean workers?"),
    });
  });
});
