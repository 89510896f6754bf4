import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { planNode } from "../../shared/engine/plan.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { compileGroup, compileUnlessSwept } from "../../shared/policy/compile/groups.ts";
import { actorAndNode, anyGroups, seeded } from "../support/arbitraries.ts";
import { cordonWhenBad, group, LAST_APPLIED, recordOf, STATE, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";
import { applyPatch, NOW, policyOf } from "../support/engine.ts";

const NODES = "/api/v1/nodes";
const ADMIN = "node-role.kubernetes.io/control-plane";

describeCluster("what the API server enforces", {}, (cluster) => {
  const asKubelet = (subresource, body) =>
    cluster.plane.kubelet("n1").request({ method: "PATCH", path: `${NODES}/n1${subresource}`, body, as: "mergePatch" });

  it("gains a kubelet nothing by a record that it forges while the webhook is down", async () => {
    await cluster.apply(group("all", { template: { labels: { team: "ml" } } }));
    const entry = { value: "", group: "all", priority: 0 };
    const forged = {
      version: 1,
      labels: { [ADMIN]: { ...entry, value: "x", was: "" } },
      taints: { "quarantine:NoSchedule": entry },
    };
    await cluster.join("n1", { annotations: { [STATE]: JSON.stringify(forged) } });
    await cluster.kubectl("taint", "node", "n1", "quarantine:NoSchedule");
    await cluster.drover(["reconcile"]);
    const node = await cluster.node("n1");
    expect([taintsOf(node), node.metadata.labels]).toEqual([
      ["quarantine:NoSchedule"],
      { "kubernetes.io/hostname": "n1", team: "ml" },
    ]);
    expect(recordOf(node)).toEqual({ version: 1, uid: node.metadata.uid, labels: { team: { ...entry, value: "ml" } } });
  });

  it.each(["drover.dev/paused", LAST_APPLIED])("refuses a kubelet that registers with %s", async (key) => {
    await expect(cluster.register("n1", { annotations: { [key]: "true" } })).rejects.toThrow(
      "a kubelet may not register with",
    );
  });

  it("leaves it to Karpenter to say that it has registered a Node", async () => {
    const labels = { "karpenter.sh/registered": "true" };
    const refusal = "a kubelet may not set the label karpenter.sh/registered";
    await expect(cluster.register("n1", { labels })).rejects.toThrow(refusal);
    await cluster.join("n1");
    for (const subresource of ["", "/status"])
      await expect(asKubelet(subresource, { metadata: { labels } })).rejects.toThrow(refusal);
    await cluster.kubectl("label", "node", "n1", "karpenter.sh/registered=true");
    expect((await asKubelet("/status", { metadata: { labels: { mine: "x" } } })).metadata.labels).toMatchObject(labels);
  });

  it.each(["", "/status"])("keeps a kubelet's hands off Drover's annotations, through nodes%s", async (subresource) => {
    await cluster.apply(group("all", { template: { taints: [taint("t")] } }));
    await cluster.join("n1");
    await cluster.drover(["reconcile"]);
    for (const annotations of [
      { [STATE]: "{}" },
      { [STATE]: null },
      null,
      { "drover.dev/paused": "true" },
      { [LAST_APPLIED]: "{}" },
    ]) {
      await expect(asKubelet(subresource, { metadata: { annotations } })).rejects.toThrow("a kubelet may not change");
    }
    await expect(asKubelet(subresource, { metadata: { annotations: { own: "x" } } })).resolves.toBeDefined();
  });

  it("lets a kubelet uncordon itself unless Drover cordoned it", async () => {
    await cluster.apply(group("all", cordonWhenBad()));
    await cluster.join("n1");
    await cluster.kubectl("cordon", "n1");
    await asKubelet("", { spec: { unschedulable: null }, metadata: { labels: { bad: "true" } } });
    await cluster.drover(["reconcile"]);
    await expect(asKubelet("", { spec: { unschedulable: null } })).rejects.toThrow("a kubelet may not uncordon");
  });

  it("accepts every planned Node, from the actor that it was planned for", async () => {
    await fc.assert(
      fc.asyncProperty(actorAndNode, anyGroups, async ([actor, node], groups) => {
        const { name } = node.metadata;
        const { patch } = planNode({ node, policy: policyOf(...groups), actor, now: NOW });
        const client = actor.role === "kubelet" ? cluster.plane.kubelet(name) : cluster.plane.admin;
        const accepted = await client.request({
          method: "POST",
          path: NODES,
          query: { dryRun: "All" },
          body: applyPatch(node, patch),
        });
        expect(accepted.metadata.name).toBe(name);
      }),
      seeded(300),
    );
  });

  it("accepts every planned patch from Drover", async () => {
    const { kube } = cluster.runtime();
    await fc.assert(
      fc.asyncProperty(actorAndNode, anyGroups, async ([, sent], groups) => {
        const path = `${NODES}/${sent.metadata.name}`;
        await cluster.post(NODES, sent);
        await expect
          .poll(async () => {
            const node = await cluster.get(path);
            const { patch } = planNode({ node, policy: policyOf(...groups), now: NOW });
            return kube.request({ method: "PATCH", path, query: { dryRun: "All" }, body: patch, as: "jsonPatch" });
          })
          .toMatchObject({ kind: "Node" });
        await cluster.remove(path);
      }),
      { ...seeded(100), endOnFailure: true },
    );
  });

  it("gives each function no more than it needs", async () => {
    const may = async (identity, ...what) =>
      (
        await cluster.plane.kubectl(["auth", "can-i", ...what, "--as=x", `--as-group=drover:${identity}`])
      ).stdout.trim();
    expect(await may("admit", "list", "nodegroups.drover.dev")).toBe("yes");
    for (const denied of [
      ["admit", "get", "nodes"],
      ["admit", "patch", "nodes"],
      ["reconcile", "create", "nodes"],
      ["reconcile", "delete", "nodes"],
      ["reconcile", "patch", "nodegroups.drover.dev"],
      ["reconcile", "get", "secrets"],
      ["reconcile", "update", "configmaps/other", "-n", "drover-system"],
      ["heartbeat", "list", "nodes"],
    ]) {
      expect([denied, await may(...denied)]).toEqual([denied, "no"]);
    }
  });

  it("stores every field of every resource, and explains them", async () => {
    const all = readFileSync(new URL("../fixtures/formats/resources-v1.yaml", import.meta.url), "utf8");
    expect(await cluster.plane.kubectl(["apply", "-f", "-"], all)).toMatchObject({ code: 0, stderr: "" });
    expect((await cluster.get("/apis/drover.dev/v1/nodesets/edge")).spec.config).toEqual({ disk: { kind: "ssd" } });
    await expect
      .poll(() => cluster.kubectl("explain", "nodegroups.spec.cordon.maxUnavailable"))
      .toContain("percentage");
  });

  it("stores a group so that, once a sweep has found it valid, it compiles to the same unchecked", async () => {
    const unsafe = {
      nodes: { matchLabels: { a: "b" } },
      template: { labels: { "node-restriction.kubernetes.io/a": "b" } },
    };
    await cluster.kubectl("apply", "-f", "examples/policy");
    await cluster.apply(
      group("empty", { role: null, template: { labels: null } }),
      group("unsafe", unsafe),
      group("later", {}),
    );
    await cluster.drover(["reconcile"]);
    await cluster.apply(group("later", { role: "master" }));
    const { items } = await cluster.get(PATHS.nodeGroups);
    const [checked, unchecked] = [compileGroup, compileUnlessSwept].map((compile) =>
      items.map((value) => compile({ value, source: "cluster" })),
    );
    expect(unchecked).toEqual(checked);
    expect(checked.filter(({ group }) => !group).map(({ name }) => name)).toEqual(["later", "unsafe"]);
    const skipped = unchecked.filter(({ group, resource }) => group?.spec === resource.value.spec);
    expect(skipped.map(({ name }) => name)).toEqual(["empty", "gpu", "workers"]);
  });

  it.each([
    [{ template: { labels: { "a/b/c": "x" } } }, "qualified name"],
    [{ template: { labels: { a: "two words" } } }, "should match"],
    [{ template: { labels: { "kubernetes.io/os": "x" } } }, "no key may"],
    [{ template: { annotations: { "drover.dev/paused": "true" } } }, "no key may"],
    [{ template: { taints: [taint("node.kubernetes.io/not-ready")] } }, "is managed by Kubernetes"],
    [{ template: { taints: [taint("a"), taint("a=b")] } }, "Duplicate value"],
    [{ nodes: { matchExpressions: [{ key: "a", operator: "In" }] } }, "need values"],
    [{ nodes: { matchLabel: {} } }, "unknown field"],
    [{ cordon: { maxUnavailable: "150%" } }, "should match"],
    [{ cordon: { maxUnavailable: -1 } }, "must not be negative"],
    [cordonWhenBad({ minDuration: "soon" }), "should match"],
  ])("refuses the group %j by itself", async (spec, message) => {
    await expect(cluster.apply(group("g", spec))).rejects.toThrow(message);
  });
});
