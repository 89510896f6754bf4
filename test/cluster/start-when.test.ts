/** What a turn waits for, on a real API server: the rest of the cluster, and Nodes that cannot be written to. */

import { describe, expect, it, onTestFinished } from "vitest";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { createContext } from "../../shared/reconcile/context.ts";
import { reconcileNamed } from "../../shared/reconcile/reconcile.ts";
import { cordonWhenBad, group, recordOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";
import { scratch } from "../support/scratch.ts";
import { refuseNodes } from "../support/validator.ts";

const { write } = scratch();
const BAD = { labels: { bad: "true" } };
const GATE = "/api/v1/namespaces/default/configmaps/gate";
const OPEN = {
  apiVersion: "v1",
  kind: "ConfigMap",
  namespace: "default",
  name: "gate",
  fieldPath: "data.state",
  value: "open",
};

describeCluster("what a turn waits for", { manifests: ["--read-objects", "configmaps"] }, (cluster) => {
  const run = (runtime = cluster.runtime()) => sweep(runtime);
  const statusOf = async () => (await cluster.get(`${PATHS.nodeGroups}/g`)).status;
  const stall = async () => (await statusOf()).conditions.find(({ type }) => type === "Stalled");
  const setGate = (state) =>
    cluster.apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "gate" }, data: { state } });
  async function proxied() {
    const proxy = await startProxy(cluster.plane);
    onTestFinished(proxy.close);
    return proxy;
  }

  describe("startWhen", () => {
    it("reads an object not at all while nothing waits, once for all that do, and afresh before a turn", async () => {
      await cluster.joinAll(["n1", "n2", "n3"]);
      await setGate("shut");
      await cluster.apply(group("g", cordonWhenBad({}, { maxUnavailable: 3, startWhen: { objects: [OPEN] } })));
      const proxy = await proxied();
      const reads = async () => {
        proxy.requests.length = 0;
        await run(cluster.runtime({ server: proxy.url }));
        return proxy.requests.filter(({ path }) => path === GATE).length;
      };
      expect(await reads()).toBe(0);
      for (const name of ["n1", "n2", "n3"]) await cluster.label(name, BAD.labels);
      expect([await reads(), (await statusOf()).waitingNodes[0].reason]).toEqual([
        1,
        'rule bad of group g: cordon.startWhen of group g does not hold: objects wants data.state of ConfigMap default/gate to be "open", but it is "shut"',
      ]);

      // It shuts again between the sweep's first look and the grant.
      await setGate("open");
      proxy.intercept = ({ path }) =>
        path.endsWith("/drover-ledger") ? cluster.patch(GATE, { data: { state: "shut" } }).then(() => {}) : undefined;
      expect([await reads(), await cluster.cordoned()]).toEqual([2, []]);
      proxy.intercept = () => {};
      await setGate("open");
      expect([await reads(), await cluster.cordoned(), await reads()]).toEqual([2, ["n1", "n2", "n3"], 0]);
    });

    it.each([
      [
        { apiVersion: "apps/v1", kind: "Deployment", namespace: "shop", name: "cart" },
        "--read-objects deployments.apps",
      ],
      [
        { apiVersion: "v1", kind: "ConfigMap", namespace: "default", name: "absent" },
        "correct the entry, or create the object",
      ],
      [{ apiVersion: "v1", kind: "ConfigMap", name: "gate" }, "has a namespace; add it"],
      [{ apiVersion: "ceph.rook.io/v1", kind: "CephCluster", name: "main" }, "serves no CephCluster"],
    ])("holds for %j, and the group and doctor say why", async (object, words) => {
      await cluster.join("n1", BAD);
      await cluster.apply(
        group("g", cordonWhenBad({}, { startWhen: { objects: [{ ...object, condition: "Available" }] } })),
      );
      await run();
      expect([await cluster.cordoned(), await stall()]).toMatchObject([
        [],
        { reason: "CannotCheck", message: expect.stringContaining(words) },
      ]);
      const { checks } = JSON.parse((await cluster.drover(["doctor", "-o", "json"], { identity: "admin" })).stdout);
      expect(checks.find(({ check }) => check === "Objects")).toMatchObject({
        status: "failed",
        message: expect.stringContaining(words),
      });
    });

    it("is refused by the API server if it names a Secret", async () => {
      const objects = [{ ...OPEN, kind: "Secret" }];
      await expect(cluster.apply(group("g", { cordon: { startWhen: { objects } } }))).rejects.toThrow(
        "reads no Secret",
      );
    });

    it("waits for a storage pod, and for a pod that is Pending, in a cluster as in its snapshot", async () => {
      await cluster.joinAll(["n1", "n2"], (name) => (name === "n1" ? BAD : {}));
      await cluster.pod("osd", "n2", { owner: "osd", ready: false });
      const startWhen = { podsReady: [{ namespaces: ["default"], matchLabels: { app: "osd" } }], noPendingPods: {} };
      const policy = group("g", cordonWhenBad({}, { startWhen }));
      await cluster.apply(policy);
      async function whyItWaits() {
        const input = await cluster.kubectl("get", "nodes,pods", "-A", "-o", "json");
        const offline = await cluster.drover(
          ["plan", "-f", write("policy.json", policy), "--nodes", "-", "-o", "json"],
          { input },
        );
        await run();
        const [live, why] = [
          (await statusOf()).waitingNodes?.[0].reason,
          JSON.parse(offline.stdout).nodes[0].waiting?.[0].why,
        ];
        expect(live).toBe(why && `rule bad of group g: ${why}`);
        return why;
      }
      expect(await whyItWaits()).toContain("podsReady: 1 of 1 pod not Ready: default/osd");
      await cluster.patch("/api/v1/namespaces/default/pods/osd/status", {
        status: { conditions: [{ type: "Ready", status: "True" }] },
      });
      for (const [name, nodeSelector] of [
        ["web", {}],
        ["unrelated", { gpu: "true" }],
      ]) {
        await cluster.pod(name, undefined, { spec: { nodeSelector, schedulerName: "none" } });
        const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }];
        await cluster.patch(`/api/v1/namespaces/default/pods/${name}/status`, { status: { conditions } });
      }
      expect(await whyItWaits()).toContain("the pod default/web finds no Node");
      await cluster.remove("/api/v1/namespaces/default/pods/web");
      expect([await whyItWaits(), await cluster.cordoned()]).toEqual([undefined, ["n1"]]);
    });
  });

  describe("a Node that another admission policy keeps from being updated", () => {
    const freeze = (name) =>
      refuseNodes(cluster, { expression: `object.metadata.name != '${name}'`, message: "this Node is frozen" });

    it("keeps no other from its cordon, and its group is Stalled in the refuser's words", async () => {
      await cluster.joinAll(["n1", "n2", "n3"], () => BAD);
      const thaw = await freeze("n1");
      await cluster.apply(group("g", cordonWhenBad()));
      const { nodes } = await run();
      expect([await cluster.cordoned(), nodes[0].error]).toEqual([
        ["n2"],
        expect.stringMatching(/this Node is frozen$/),
      ]);
      await run();
      expect(await stall()).toMatchObject({
        reason: "UpdateRefused",
        message: expect.stringMatching(/^n1 cannot be updated.*frozen/),
      });
      await thaw();
      for (const name of ["n2", "n3"]) await cluster.label(name, { bad: null });
      await run();
      expect([await cluster.cordoned(), await stall()]).toEqual([["n1"], undefined]);
    });

    it("keeps no later zone from a rollout", async () => {
      await cluster.joinAll(["n1", "n2", "n3"], (name) => ({ labels: { zone: name === "n1" ? "a" : "b" } }));
      const thaw = await freeze("n1");
      await cluster.apply(
        group("g", { template: { annotations: { v: "2" } }, rollout: { soak: "0s", topologyKey: "zone" } }),
      );
      const updated = async () =>
        (await run()) && (await cluster.nodes()).map(({ metadata }) => metadata.annotations.v);
      await expect.poll(updated, { interval: 500 }).toEqual([undefined, "2", "2"]);
      expect((await stall()).reason).toBe("UpdateRefused");
      await thaw();
    });
  });

  it("leaves a free place to the Node that has waited longest, whichever Node's event comes first", async () => {
    await cluster.joinAll(["n1", "n2", "n3"], () => BAD);
    await cluster.apply(group("g", cordonWhenBad()));
    const event = (name) => reconcileNamed(createContext(cluster.runtime()), [name]);
    const order = [];
    for (const _ of [1, 2, 3]) {
      for (const name of ["n1", "n2", "n3"]) await event(name);
      const [out] = await cluster.cordoned();
      order.push(out);
      await cluster.label(out, { bad: null });
      await event(out);
      await cluster.label(out, BAD.labels);
    }
    expect(order).toEqual(["n1", "n2", "n3"]);
  });

  it("is Stalled by a pod that a drain may not evict, until Release frees the place", async () => {
    await cluster.joinAll(["n1", "n2"], () => BAD);
    await cluster.pod("cache", "n1", { spec: { volumes: [{ name: "tmp", emptyDir: {} }] } });
    await cluster.apply(group("g", cordonWhenBad({ drain: true })));
    await run();
    expect(await stall()).toMatchObject({
      reason: "DrainStuck",
      message: expect.stringMatching(/default\/cache has an emptyDir.*deleteEmptyDirData.*Release/),
    });
    await cluster.apply(group("g", cordonWhenBad({ drain: true }, { drain: { timeout: "1s", onTimeout: "Release" } })));
    await expect.poll(async () => (await run()) && cluster.cordoned(), { interval: 500 }).toEqual(["n2"]);
    expect((await cluster.events("n1")).find(({ reason }) => reason === "Uncordoned").message).toContain(
      "its drain timed out",
    );
  });

  it("drains a Node again for a pod that came during an uncordon which nobody saw, and for no later one", async () => {
    await cluster.join("n1", BAD);
    await cluster.apply(group("g", cordonWhenBad({ drain: true, whileDrained: { labels: { repair: "now" } } })));
    const runtime = cluster.runtime();
    await run(runtime);
    expect(runtime.samples.map(([name]) => name)).toContain("drover_longest_drained_seconds");
    await cluster.kubectl("uncordon", "n1");
    await cluster.pod("web", "n1");
    await cluster.kubectl("cordon", "n1");
    const state = async () => {
      await run();
      const node = await cluster.node("n1");
      return [recordOf(node).cordon.drain.state, node.metadata.labels.repair, await cluster.evicted()];
    };
    expect(await state()).toEqual(["Draining", undefined, ["web"]]);
    await cluster.reap();
    expect(await state()).toEqual(["Drained", "now", []]);
    await cluster.policyTakesEffect();
    await cluster.pod("repair", "n1", { owner: "repair" });
    expect(await state()).toEqual(["Drained", "now", []]);
  });
});
