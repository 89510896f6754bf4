/** A cluster that is built again from Git: groups and workloads come first, with no Node and none of Drover's state. */

import { beforeEach, expect, it } from "vitest";
import { sweep } from "../../shared/handlers/sweep.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { CONFIG_MAPS, REVISIONS } from "../support/actions.ts";
import { group, JOIN_TAINT, taint, taintsOf } from "../support/builders.ts";
import { describeCluster } from "../support/cluster.ts";

const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
const inPool = (pool, spec) => group(pool, { nodes: { matchLabels: { pool } }, ...spec });
const GROUPS = [
  group("all", { template: { labels: { site: "eu" } } }),
  inPool("db", {
    template: { labels: { tier: "db" } },
    startupTaints: [{ ...taint("disks"), until: { daemonSets: ["default/disks"] } }],
  }),
  inPool("gpu", { template: { labels: { tier: "ml" }, taints: [taint("dedicated=ml")] } }),
  inPool("web", { template: { labels: { tier: "web" } }, rollout: { maxNodes: 1, soak: "1h" } }),
];
const WORKLOADS = {
  cart: { nodeSelector: { tier: "web", site: "eu" } },
  orders: { nodeSelector: { tier: "db" } },
  train: { nodeSelector: { tier: "ml" }, tolerations: [{ key: "dedicated", value: "ml" }] },
  // It fits a Node of the pool gpu until that has its taint.
  dns: {},
};
const DISKS = { nodeSelector: { tier: "db" }, tolerations: [{ key: "disks", operator: "Exists" }] };

describeCluster("a cluster that is restored from nothing", { webhook: true }, (cluster) => {
  const run = () => sweep(cluster.runtime());
  const shapes = async () =>
    (await cluster.nodes()).map((node) => {
      const { name, labels } = node.metadata;
      return [`${name}:`, labels.site, labels.tier, ...taintsOf(node)].join(" ");
    });
  const trueConditions = async () =>
    (await cluster.get(PATHS.nodeGroups)).items.map(({ metadata, status }) => {
      const types = status.conditions.filter(({ status }) => status === "True").map(({ type }) => type);
      return [`${metadata.name}:`, ...types.sort()].join(" ");
    });

  /** No controller or scheduler runs here, so each Deployment's Pending pod is made by the test. */
  beforeEach(async () => {
    await cluster.remove(DEPLOYMENTS);
    await cluster.apply(...GROUPS);
    for (const [name, spec] of Object.entries(WORKLOADS)) {
      const labels = { app: name };
      const containers = [{ name, image: "example.invalid/pause" }];
      const template = { metadata: { labels }, spec: { containers, ...spec } };
      await cluster.post(DEPLOYMENTS, { metadata: { name }, spec: { selector: { matchLabels: labels }, template } });
      await cluster.pod(`${name}-a-0`, undefined, { owner: `${name}-a`, labels: { "pod-template-hash": "a" }, spec });
    }
    await cluster.daemonSet("disks");
    await cluster.patch("/apis/apps/v1/namespaces/default/daemonsets/disks", { spec: { template: { spec: DISKS } } });
  });

  async function register(pools) {
    await cluster.policyTakesEffect();
    await cluster.joinAll(
      pools.flatMap((pool) => [`${pool}-1`, `${pool}-2`]),
      (name) => ({ labels: { pool: name.split("-")[0] }, spec: { taints: [JOIN_TAINT] } }),
    );
  }

  /** A sweep follows each wave of pools. */
  it.each([
    ["a sweep comes before any Node", [[], ["db", "gpu", "web"]]],
    ["every Node comes before the first sweep", [["db", "gpu", "web"]]],
    ["the tainted pool comes first, before any sweep", [["gpu"], ["db"], ["web"]]],
    ["the tainted pool comes first, after a sweep", [[], ["gpu"], ["web"], ["db"]]],
    ["the tainted pool comes last", [["web"], ["db"], ["gpu"]]],
  ])("shapes every Node and holds no group if %s", async (_, waves) => {
    const stored = [...(await cluster.get(CONFIG_MAPS)).items, ...(await cluster.get(REVISIONS)).items];
    expect(stored.map(({ metadata }) => metadata.name)).toEqual(["drover-ledger"]);

    for (const pools of waves) {
      await register(pools);
      await run();
      expect((await trueConditions()).filter((line) => line.includes("Stalled"))).toEqual([]);
    }
    await run();
    const others = [
      "gpu-1: eu ml dedicated=ml:NoSchedule",
      "gpu-2: eu ml dedicated=ml:NoSchedule",
      "web-1: eu web",
      "web-2: eu web",
    ];
    expect(await shapes()).toEqual(["db-1: eu db disks:NoSchedule", "db-2: eu db disks:NoSchedule", ...others]);

    for (const name of ["db-1", "db-2"])
      await cluster.pod(`disks-${name}`, name, { owner: { daemonSet: "disks" }, spec: DISKS });
    await run();
    expect(await shapes()).toEqual(["db-1: eu db", "db-2: eu db", ...others]);
    expect(await trueConditions()).toEqual(["all", "db", "gpu", "web"].map((name) => `${name}: Ready Valid`));
  });
});
