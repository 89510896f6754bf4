/** Writers that send a whole Node, which may be old or incomplete, and other mutating webhooks. */

import { expect, it } from "vitest";
import { must } from "../../sandbox/processes.ts";
import { webhook } from "../../shared/manifests/admission.ts";
import { cordonWhenBad, group, recordOf, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startFloor } from "../support/floor.ts";

const BAD = { labels: { bad: "true" } };

/** What is left of a Node in a file that someone has tidied. */
function manifestOf({ metadata: { name, labels, annotations }, spec }) {
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, labels: { ...labels, edited: "yes" }, annotations },
    spec,
  };
}

const send = (cluster, args, node) => must(cluster.plane.kubectl([...args, "-f", "-"], JSON.stringify(node)));

describeCluster("with the webhook up", { webhook: true }, (cluster) => {
  // kubectl reads the Node and then sends it, and does not try again if a controller comes between.
  async function replace(node, triesLeft = 5) {
    try {
      await send(cluster, ["replace"], manifestOf(node));
    } catch (error) {
      if (triesLeft === 0 || !error.message.includes("Error from server (Conflict)")) throw error;
      await replace(node, triesLeft - 1);
    }
  }

  it("a replace with no uid keeps the record sealed, and with it a person's uncordon", async () => {
    await cluster.join("n1", BAD);
    await cluster.apply(group("all", cordonWhenBad()));
    await cluster.drover(["reconcile"]);
    await cluster.kubectl("uncordon", "n1");
    const before = await cluster.node("n1");
    await replace(before);
    await cluster.drover(["reconcile"]);
    expect([await cluster.cordoned(), recordOf(await cluster.node("n1"))]).toEqual([[], recordOf(before)]);
  });

  it("a replace with no status or age ends no rule that reads them", async () => {
    await cluster.join("n1");
    const when = { conditions: [{ type: "Ready" }], olderThan: "1ms" };
    await cluster.apply(group("all", cordonWhenBad({ when })));
    await cluster.drover(["reconcile"]);
    await replace(await cluster.node("n1"));
    expect(await cluster.cordoned()).toEqual(["n1"]);
  });

  it.each([
    ["drover cordon", () => cluster.drover(["cordon", "n1"])],
    [
      "kubectl cordon",
      async () => {
        await cluster.label("n1", { bad: null });
        await cluster.kubectl("cordon", "n1");
      },
    ],
  ])("a replace with an old record does not undo a later %s", async (_, cordon) => {
    await cluster.join("n1", BAD);
    await cluster.apply(group("all", cordonWhenBad()));
    await cluster.drover(["reconcile"]);
    const exported = await cluster.node("n1");
    await cordon();
    await replace(exported);
    await cluster.label("n1", { bad: null });
    expect(await cluster.cordoned()).toEqual(["n1"]);
  });

  it("a Node that a later webhook puts in a group still gets its startup taints", async () => {
    const { plane } = cluster;
    const url = await startFloor(plane.workspace, plane.serving, [
      { op: "add", path: "/metadata/labels/pool", value: "gpu" },
    ]);
    const [own] = webhook({ url, caBundle: btoa(plane.ca.cert) }).webhooks;
    const later = { ...webhook({}), metadata: { name: "later" }, webhooks: [{ ...own, reinvocationPolicy: "Never" }] };
    await cluster.apply(
      later,
      group("gpu", { nodes: { matchLabels: { pool: "gpu" } }, startupTaints: [taint("gate")] }),
    );
    const body = { metadata: { name: "n1", labels: { any: "x" } } };
    const create = () => plane.admin.request({ method: "POST", path: "/api/v1/nodes", query: { dryRun: "All" }, body });
    await expect.poll(async () => taintsOf(await create())).toContain("gate:NoSchedule");
    await cluster.kubectl("delete", "mutatingwebhookconfiguration", "later");
  });
});

describeCluster("with the webhook down", {}, (cluster) => {
  it("a cordon by server-side apply is the person's, though they apply the record too", async () => {
    await cluster.apply(group("all", cordonWhenBad()));
    await cluster.join("n1", BAD);
    await cluster.drover(["reconcile"]);
    await cluster.kubectl("uncordon", "n1");
    const node = manifestOf(await cluster.node("n1"));
    await send(cluster, ["apply", "--server-side"], { ...node, spec: { unschedulable: true } });
    await cluster.label("n1", { bad: null });
    await cluster.drover(["reconcile"]);
    expect(await cluster.cordoned()).toEqual(["n1"]);
  });
});
