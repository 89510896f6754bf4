/** After an edit, the real kube-scheduler must leave exactly those workloads short that `drover plan` named before it. */
import { describe, expect, inject, it } from "vitest";
import { kubeletNode } from "../../sandbox/kubelet.ts";
import { sweep } from "../../shared/handlers/sweep.ts";
import { seeded } from "../support/arbitraries.ts";
import { describeCluster } from "../support/cluster.ts";
import { editNodes, groupOf, inParallel, scale, storeSite, storeWorkloads } from "../support/sites/build.ts";
import { CONSTRAINTS } from "../support/sites/constraints.ts";
import { drawSite, WORKLOADS_PER_SITE } from "../support/sites/draw.ts";
import { CONTROL_PLANE, deletePods, schedule } from "../support/sites/schedule.ts";

const SITES_PER_CONTROL_PLANE = 60;

const { seed, numRuns } = seeded(300);
const allSites = Array.from({ length: Math.ceil(numRuns / WORKLOADS_PER_SITE) }, (_, number) => drawSite(seed, number));
const outcomes = [];

async function build(cluster, sites) {
  // No edit touches this Node, so a spread that counts every Node of the API server always has an empty one.
  await cluster.post("/api/v1/nodes", kubeletNode("bystander"));
  await inParallel(sites, (site) => storeSite(cluster, site));
  await sweep(cluster.runtime());
  const labels = new Map((await cluster.nodes()).map(({ metadata }) => [metadata.name, metadata.labels]));
  for (const node of sites.flatMap(({ nodes }) => nodes)) expect(labels.get(node.name)).toMatchObject(node.labels);
  await inParallel(sites, (site) => storeWorkloads(cluster, site));
}

async function scaleToZero(cluster, workloads) {
  await inParallel(workloads, (workload) => scale(cluster, workload, 0));
  const query = { labelSelector: `app in (none,${workloads.map(({ name }) => name)})` };
  // No kubelet is there to finish a pod that has been told to stop.
  await expect
    .poll(async () => {
      const { items } = await cluster.plane.admin.request({ path: "/api/v1/pods", query });
      const stopping = items.filter(({ metadata }) => metadata.deletionTimestamp);
      await inParallel(stopping, ({ metadata }) =>
        cluster.remove(`/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`),
      );
      return items.length;
    })
    .toBe(0);
}

async function askDrover(cluster, sites) {
  const input = JSON.stringify(sites.map((site) => groupOf(site, "after")));
  const { code, stdout, stderr } = await cluster.drover(["plan", "-f", "-", "-o", "json"], { input });
  expect(code, stderr).toBe(0);
  return new Map(JSON.parse(stdout).stranded.map(({ name, why }) => [name, why]));
}

function account({ site, workload, before, after, why }) {
  const { name, kind, replicas, isDormant, constraints, pod } = workload;
  const { nodes, edit } = site;
  const change = { ...edit, members: edit.members.map((node) => node.name) };
  const drawn = JSON.stringify({ kind, replicas, isDormant, pod, nodes, change });
  return `${name} (${constraints}): ${before.placed} placed, then ${after.placed} (${after.refusal}). Drover: ${why}. ${drawn}`;
}

for (let first = 0; first < allSites.length; first += SITES_PER_CONTROL_PLANE) {
  const sites = allSites.slice(first, first + SITES_PER_CONTROL_PLANE);
  const workloads = sites.flatMap((site) => site.workloads);
  const dormant = workloads.filter(({ isDormant }) => isDormant);

  describeCluster(`the sites ${sites[0].name} to ${sites.at(-1).name}`, CONTROL_PLANE, (cluster) => {
    it("have exactly those workloads left short that Drover named", { timeout: 600_000 }, async () => {
      await build(cluster, sites);
      const before = await schedule(cluster, workloads);
      await scaleToZero(cluster, dormant);
      const named = await askDrover(cluster, sites);

      await inParallel(sites, (site) => editNodes(cluster, site));
      await inParallel(sites, (site) => deletePods(cluster, site));
      await inParallel(dormant, (workload) => scale(cluster, workload, workload.replicas));
      const after = await schedule(cluster, workloads);

      const found = sites.flatMap((site) =>
        site.workloads.map((workload) => {
          const [was, is] = [before.get(workload.name), after.get(workload.name)];
          const why = named.get(workload.name);
          return { site, workload, before: was, after: is, isShort: is.placed < was.placed, why };
        }),
      );
      outcomes.push(...found);
      expect({
        misses: found.filter(({ isShort, why }) => isShort && !why).map(account),
        falseHolds: found.filter(({ isShort, why }) => !isShort && why).map(account),
      }).toEqual({ misses: [], falseHolds: [] });
      expect(named.size).toBe(found.filter(({ isShort }) => isShort).length);
    });
  });
}

describe.skipIf(!inject("programs"))("the drawn workloads", () => {
  /** A pod with no constraint could run on such a Node, so a workload that is short beside one is so by its constraints. */
  const keepsPlainNode = ({ nodes, edit }) =>
    nodes.some((node) => !node.taints.length && !(edit.after.taints && edit.members.includes(node)));

  it("are often left short and often spared, and each constraint is the only cause for some", () => {
    const short = outcomes.filter(({ isShort }) => isShort);
    const spared = outcomes.filter(({ isShort, before }) => !isShort && before.placed);
    const having = (list, name) => list.filter(({ workload }) => workload.constraints.includes(name));
    const alone = short.filter(({ site, workload }) => workload.constraints.length === 1 && keepsPlainNode(site));
    const rows = Object.keys(CONSTRAINTS).map((name) => ({
      name,
      short: having(short, name).length,
      onlyCause: having(alone, name).length,
      spared: having(spared, name).length,
    }));
    const partly = short.filter(({ after }) => after.placed).length;
    if (process.env.DROVER_RUNS) {
      console.log({ workloads: outcomes.length, short: short.length, partly, spared: spared.length });
      console.table(rows);
    }

    expect(Math.min(short.length, spared.length)).toBeGreaterThan(numRuns / 4);
    expect(partly).toBeGreaterThan(numRuns / 20);
    expect(rows.filter(({ onlyCause, spared }) => Math.min(onlyCause, spared) < numRuns / 600)).toEqual([]);
  });
});
