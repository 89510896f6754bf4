/** Nodes that come back from an export, with a new uid and an old record. */

import { expect, it } from "vitest";
import { must } from "../../sandbox/processes.ts";
import { sleep } from "../../shared/base/async.ts";
import { cordonWhenBad, group, JOIN_TAINT, recordOf, STATE, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";

const PCI = "node-restriction.kubernetes.io/pci";
const SEAL = "drover.dev/seal";
const SPEC = {
  nodes: { names: ["n*"] },
  template: { labels: { [PCI]: "yes" }, taints: [taint("dedicated")] },
  startupTaints: [{ ...taint("gate"), until: { matchLabels: { warm: "true" } } }],
  deletionPolicy: "Withdraw",
};

function scenarios(cluster) {
  const sweep = () => must(cluster.drover(["reconcile"]));
  const shapes = async () =>
    (await cluster.nodes()).map((node) => {
      const { uid: _, ...record } = recordOf(node) ?? {};
      const taints = taintsOf(node).filter((id) => !id.startsWith("node.kubernetes.io/"));
      return { labels: node.metadata.labels, taints, cordoned: node.spec.unschedulable, record };
    });
  async function restore(exported, between) {
    await cluster.remove("/api/v1/nodes");
    await between?.();
    await cluster.policyTakesEffect();
    await must(cluster.plane.kubectl(["create", "-f", "-"], exported));
    await sleep(300);
    await sweep();
  }
  const exportNodes = () => cluster.kubectl("get", "nodes", "-o", "json");

  it.each(["before", "after"])(
    "a Node that is restored %s its group is as it was, and is given back whole",
    async (when) => {
      await cluster.join("n1", {
        labels: { bad: "true" },
        spec: { taints: [JOIN_TAINT] },
      });
      await cluster.label("n1", { [PCI]: "earlier" });
      const policy = group("g", { ...SPEC, ...cordonWhenBad() });
      await cluster.apply(policy);
      await sweep();
      await cluster.label("n1", { warm: "true" });
      await sweep();
      await cluster.label("n1", { warm: null });
      await cluster.kubectl("uncordon", "n1");
      await sweep();
      const before = await shapes();
      expect(before).toMatchObject([
        { taints: ["dedicated:NoSchedule"], record: { joined: ["g"], cordon: { reasons: [{ state: "yielded" }] } } },
      ]);

      await restore(
        await exportNodes(),
        () => when === "before" && cluster.kubectl("delete", "nodegroups.drover.dev", "g"),
      );
      expect(await shapes()).toMatchObject([{ labels: { [PCI]: "yes" }, taints: before[0].taints }]);
      await cluster.apply(policy);
      await sweep();
      expect(await shapes()).toEqual(before);

      await cluster.kubectl("delete", "nodegroups.drover.dev", "g");
      await sweep();
      expect(await shapes()).toMatchObject([{ labels: { [PCI]: "earlier" }, taints: [] }]);
    },
  );

  it("a restore in mid-rollout lets no further Node through", async () => {
    const paced = (team) => group("g", { template: { labels: { team } }, rollout: { soak: "1h" } });
    for (const name of ["n1", "n2", "n3"]) await cluster.join(name);
    await cluster.apply(group("g", { template: { labels: { team: "old" } } }));
    await sweep();
    await cluster.apply(paced("old"));
    await sweep();
    await cluster.apply(paced("new"));
    await sweep();
    const before = await shapes();
    await restore(await exportNodes());
    expect([await shapes(), before.map(({ labels }) => labels.team)]).toEqual([before, ["new", "old", "old"]]);
  });

  /** Exports n1, and takes it out of the cluster until the result is called. */
  async function setAside() {
    const exported = await cluster.kubectl("get", "node", "n1", "-o", "json");
    await cluster.remove("/api/v1/nodes/n1");
    return () => must(cluster.plane.kubectl(["create", "-f", "-"], exported));
  }

  it("a held edit stays held, though the pods that hold it have no Node yet", async () => {
    const at = (tier) => group("g", { template: { labels: { tier } } });
    const selecting = { spec: { nodeSelector: { tier: "old" } } };
    await cluster.apply(at("old"));
    await cluster.policyTakesEffect();
    await cluster.joinAll(["n1", "n2"]);
    await sweep();
    await cluster.pod("cart", "n1", selecting);
    await cluster.apply(at("new"));
    await sweep();
    await restore(await exportNodes(), async () => {
      await cluster.remove("/api/v1/namespaces/default/pods");
      await cluster.pod("cart-again", undefined, selecting);
    });
    const { conditions } = (await cluster.get("/apis/drover.dev/v1/nodegroups/g")).status;
    expect([(await shapes()).map(({ labels }) => labels.tier), conditions.at(-1).reason]).toEqual([
      ["old", "old"],
      "WorkloadStranded",
    ]);
  });

  it("a turn in an old export takes no later edit", async () => {
    const paced = (team) => group("g", { template: { labels: { team } }, rollout: { soak: "1h" } });
    for (const name of ["n1", "n2"]) await cluster.join(name);
    await cluster.apply(paced("good"));
    await sweep();
    const putBack = await setAside();
    await cluster.apply(paced("bad"));
    await sweep();
    await putBack();
    await sweep();
    expect((await shapes()).map(({ labels }) => labels.team)).toEqual(["good", "bad"]);
  });

  it("a drain in an old export keeps its cordon, and evicts only once it has room again", async () => {
    for (const name of ["n1", "n2"]) await cluster.join(name, { labels: { bad: "true" } });
    await cluster.apply(group("g", cordonWhenBad({ drain: true, whileDrained: { labels: { reboot: "now" } } })));
    await sweep();
    const putBack = await setAside();
    await sweep();
    await cluster.pod("web", "n1");
    await putBack();
    await sweep();
    expect([
      await cluster.cordoned(),
      await cluster.evicted(),
      (await shapes()).map(({ labels }) => labels.reboot),
    ]).toEqual([["n1", "n2"], [], [undefined, "now"]]);
    await cluster.label("n2", { bad: null });
    await sweep();
    expect([await cluster.cordoned(), await cluster.evicted()]).toEqual([["n1"], ["web"]]);
  });

  it("another machine that is made from a copy has to join", async () => {
    await cluster.apply(group("g", SPEC));
    await cluster.policyTakesEffect();
    await cluster.join("n1", { labels: { warm: "true" }, spec: { taints: [JOIN_TAINT] } });
    await sweep();
    const { metadata, status } = await cluster.node("n1");
    expect([recordOf({ metadata }).joined, metadata.annotations[SEAL]]).toEqual([["g"], `${metadata.uid} n1`]);
    const copy = await cluster.post("/api/v1/nodes", {
      metadata: { name: "n2", annotations: metadata.annotations },
      status,
    });
    expect(taintsOf(copy).includes("gate:NoSchedule")).toBe(!!cluster.webhook);
    await sweep();
    const { annotations, uid } = (await cluster.node("n2")).metadata;
    expect(annotations[SEAL]).toBe(`${uid} n2`);
  });

  it("a kubelet that poses as a restore gains nothing", async () => {
    await cluster.apply(group("g", SPEC));
    await cluster.policyTakesEffect();
    const entry = { value: "", group: "g", priority: 0 };
    const forged = JSON.stringify({ version: 1, uid: "old", taints: { "theirs:NoSchedule": entry }, joined: ["g"] });
    const spec = { taints: [taint("theirs")] };
    // The webhook takes the annotation off. Without it, the admission policy refuses the Node.
    await cluster.join("n1", { annotations: { [STATE]: forged, [SEAL]: "old n1" }, spec }).catch((error) => {
      expect([cluster.webhook, error.message]).toEqual([undefined, expect.stringContaining("may not register")]);
      return cluster.join("n1", { annotations: { [STATE]: forged }, spec });
    });
    await sweep();
    expect(taintsOf(await cluster.node("n1"))).toContain("theirs:NoSchedule");
  });

  return { sweep, shapes, restore, exportNodes };
}

describeCluster("with the webhook down", {}, scenarios);

describeCluster("with the webhook up", { webhook: true }, (cluster) => {
  const { sweep, shapes, restore, exportNodes } = scenarios(cluster);

  it("an export with no seal annotation, as earlier releases left Nodes, is believed too", async () => {
    await cluster.join("n1");
    await cluster.label("n1", { [PCI]: "earlier" });
    await cluster.apply(group("g", SPEC));
    await sweep();
    const before = await shapes();
    await restore((await exportNodes()).replace(SEAL, "example.com/other"));
    expect(await shapes()).toEqual(before);
  });
});
