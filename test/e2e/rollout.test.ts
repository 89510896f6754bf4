import { expect, it } from "vitest";
import { group, recordOf, taint, taintsOf } from "../support/builders.ts";
import { disruptionBudget, startKubeletCluster, workload } from "../support/kubelets.ts";

it("never takes an application below its budget with a paced NoExecute taint, and a deletion restores the fleet", async () => {
  const cluster = await startKubeletCluster();
  await Promise.all(["n1", "n2", "n3"].map((name) => cluster.boot(name)));
  await cluster.apply(workload("Deployment", "web", { replicas: 6 }), disruptionBudget("web", 5));
  await cluster.awaitPods("web", 6);
  const web = await cluster.auditPods("web");
  const taints = async () => (await cluster.nodes()).map((node) => taintsOf(node).join());

  // Without `allowStranding`, this edit would be held.
  const rollout = { soak: "1s", allowStranding: [{ matchLabels: { app: "web" } }] };
  const spec = { rollout, deletionPolicy: "Withdraw", template: { taints: [taint("oops:NoExecute")] } };
  await cluster.apply(group("wrong", spec));
  // The last Node gives up the one pod that the budget allows, which then has nowhere to go.
  await expect.poll(taints, { timeout: 180_000 }).toEqual(["oops:NoExecute", "oops:NoExecute", "oops:NoSchedule"]);
  await expect
    .poll(async () => (await cluster.drover(["rollout", "status"])).stdout)
    .toMatch(/n3 +in flight.*pods? left/);
  await expect.poll(async () => (await cluster.podsOf("web")).some(({ spec }) => !spec.nodeName)).toBe(true);

  await cluster.kubectl("delete", "nodegroups.drover.dev", "wrong");
  await expect
    .poll(async () => (await cluster.nodes()).map(recordOf), { timeout: 120_000 })
    .toEqual(Array(3).fill(undefined));
  await cluster.awaitPods("web", 6);
  expect([await taints(), web.fewest]).toEqual([["", "", ""], 5]);
}, 420_000);
