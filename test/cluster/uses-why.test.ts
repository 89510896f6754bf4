/** `drover uses` and `drover why` against a cluster, under Drover's own RBAC. */

import { expect, it } from "vitest";
import { must } from "../../sandbox/processes.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { group, taint } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";

const PODS = "/api/v1/namespaces/default/pods";
const CLASSES = "/apis/node.k8s.io/v1/runtimeclasses";
const KATA = { metadata: { name: "kata" }, handler: "kata", scheduling: { nodeSelector: { tier: "front" } } };

describeCluster("uses and why", { scheduler: true }, (cluster) => {
  const textOf = (...args) => must(cluster.drover(args));
  const dataOf = async (...args) => JSON.parse(await textOf(...args, "-o", "json"));

  /** Returns the revision that the edit makes. */
  async function edit(template, more) {
    await cluster.apply(group("web", { template, ...more }));
    for (let round = 0; round < 2; round++) await sweep(cluster.runtime());
    return (await cluster.get(`${PATHS.nodeGroups}/web`)).status.acceptedRevision;
  }
  async function pending(name, spec) {
    await cluster.pod(name, undefined, { owner: null, spec });
    await expect.poll(async () => (await cluster.get(`${PODS}/${name}`)).status.conditions?.[0].status).toBe("False");
  }

  it("lists the pods and the objects that depend on a label", async () => {
    await cluster.joinAll(["n1", "n2"]);
    await edit({ labels: { tier: "front" } });
    await cluster.pod("web-a", "n1", { spec: { nodeSelector: { tier: "front" } } });
    await cluster.pod("other", "n1", { owner: null });
    await cluster.post(CLASSES, KATA);
    const report = await dataOf("uses", "tier=front");
    await cluster.remove(CLASSES);
    expect(report).toMatchObject({
      nodes: 2,
      setBy: [{ group: "web", as: "label", nodes: 2 }],
      dependents: [
        { kind: "ReplicaSet", namespace: "default", name: "web", effect: "stranded" },
        { kind: "RuntimeClass", namespace: "", name: "kata", effect: "stranded" },
      ],
      warnings: [],
    });
    expect(await textOf("uses", "nothing")).toBe(
      "No Node has nothing, no group sets it, and nothing reads or tolerates it.\n",
    );
  });

  it.each([
    ["with no rollout", {}],
    ["with a rollout", { rollout: { maxNodes: 2, soak: "0s" } }],
  ])("finds the older revisions that took a label and added a taint, in a group %s", async (_, more) => {
    await cluster.joinAll(["n1", "n2"]);
    await edit({ labels: { tier: "front" } }, more);
    // This class holds the next edit, so no Node ever has tier=back.
    await cluster.post(CLASSES, KATA);
    await edit({ labels: { tier: "back" } }, more);
    await cluster.remove(CLASSES);
    const dropped = await edit({ labels: { v: "2", tier: "middle" } }, more);
    const tainted = await edit({ labels: { v: "3" }, taints: [taint("x")] }, more);
    const last = await edit({ labels: { v: "4" }, taints: [taint("x")] }, more);
    expect(new Set([dropped, tainted, last]).size).toBe(3);
    const tolerations = [{ key: "x" }];
    await pending("plain");
    await pending("front", { nodeSelector: { tier: "front" }, tolerations });
    await pending("both", { nodeSelector: { tier: "front", v: "4" } });
    await pending("back", { nodeSelector: { tier: "back" }, tolerations });
    const causesOf = async (pod) =>
      (await dataOf("why", `default/${pod}`)).causes
        .map(({ group, revision, what }) => `${group} ${revision} ${what}`)
        .sort();
    const [byTaint, byLabel] = [
      `web ${tainted} the taint x:NoSchedule`,
      `web ${dropped} the loss of the label tier=front`,
    ];
    expect([await causesOf("plain"), await causesOf("front"), await causesOf("both")]).toEqual([
      [byTaint],
      [byLabel],
      [byTaint, byLabel].sort(),
    ]);
    expect(await textOf("why", "default/back")).toMatch(
      /^default\/back fits no Node. Drover had no part in that.\n.*it selects the label tier=back.*The scheduler says: 0\/2/s,
    );
  });

  it("says so of a pod that runs, is gated, waits for room or is absent", async () => {
    await cluster.joinAll(["n1"]);
    const containers = [{ name: "main", image: "example.invalid/pause", resources: { requests: { cpu: "3" } } }];
    await cluster.pod("running", "n1", { spec: { containers } });
    await pending("queued", { containers });
    await pending("gated", { schedulingGates: [{ name: "example.com/quota" }] });
    const answers = [];
    for (const pod of ["running", "queued", "gated", "absent"]) {
      const { code, stdout, stderr } = await cluster.drover(["why", `default/${pod}`]);
      answers.push(`${code} ${(stdout + stderr).split(/[\n;]/)[0]}`);
    }
    expect(answers).toEqual([
      "0 default/running has a Node: it is Running on n1.",
      "0 default/queued fits 1 Node (n1), and waits for room there, for other pods or for a volume. Drover had no part in that.",
      "0 default/gated waits for the scheduling gate example.com/quota, and would then fit 1 Node (n1). Drover had no part in that.",
      "1 error: there is no pod default/absent",
    ]);
  });
});
