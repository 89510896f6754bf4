/** Those who write to the cluster during a storm. Each returns one step, which the storm repeats. */

import { CLI, isolated, startServe } from "../../sandbox/install.ts";
import { must } from "../../sandbox/processes.ts";
import { sleep } from "../../shared/base/async.ts";
import { ignoreStatus } from "../../shared/kube/api-error.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { createCloud } from "../support/autoscalers/cloud.ts";
import { createClusterAutoscaler } from "../support/autoscalers/cluster-autoscaler.ts";
import { runInCluster } from "../support/autoscalers/in-cluster.ts";
import { cordonWhenBad, group, resource, taint } from "../support/builders.ts";
import { BY_PERSON, FOREIGN, REQUEST_LIMIT } from "./audit.ts";

const MAX_BY_PEOPLE = 6;

export function policyAt(revision, budget) {
  const template = {
    labels: { revision: `r${revision}`, [`only-${revision % 3}`]: "x" },
    taints: [taint(`ours-${revision % 2}`)],
  };
  return group("all", { role: "worker", template, ...cordonWhenBad({ drain: true }, { maxUnavailable: budget }) });
}

/** A second group, whose edits reach the fleet a few Nodes at a time. */
export function pacedAt(revision, maxNodes) {
  return group("paced", {
    rollout: { maxNodes, soak: "2s" },
    deletionPolicy: "Withdraw",
    template: { labels: { paced: `r${revision}` } },
  });
}

/** Pauses now and then. An edit is made only once the pause is there, and no running Node may get it before the resume. */
export function pauser({ cluster, audit, counts, maxNodes, random }) {
  const admin = (command) => must(cluster.drover([command], { identity: "admin" }));
  return async () => {
    await cluster.apply(pacedAt(++counts.rollouts, maxNodes));
    await sleep(3000 + random() * 6000);
    await admin("pause");

    counts.pauses++;
    audit.forbidden = `r${++counts.rollouts}`;
    await cluster.apply(pacedAt(counts.rollouts, maxNodes));
    await sleep(1000 + random() * 3000);
    audit.forbidden = undefined;
    await admin("resume");
  };
}

/** One request in six fails, each in one of the ways that a network or an API server can. */
export function faults({ pick, random }) {
  return ({ method, query }) => {
    if (random() > 1 / 6) return undefined;
    if (query.continue) return 410;
    return random() < 0.03 ? "hang" : pick([429, 500, "reset", method === "GET" ? 503 : "lose"]);
  };
}

/** A sweep, or a hook for a few Nodes, in a process that is killed at a random moment one time in three. */
export function drovers({ plane, proxy, names, pick, random, counts, budget }) {
  const env = isolated({ KUBECONFIG: plane.kubeconfig("reconcile", proxy.url) });
  return async () => {
    // Events come mostly for the Nodes that are in trouble. A sweep of a large fleet goes on where the last one stopped.
    const sickly = names.slice(0, budget * 2);
    const chosen = random() < 0.5 ? ["--timeout=15s"] : [pick(names), pick(sickly), pick(sickly), pick(sickly)];
    const started = plane.workspace.start("reconcile", process.execPath, [CLI, "reconcile", ...chosen], env);
    const killAt = Date.now() + (random() < 1 / 3 ? 300 + random() * 3000 : 20_000);
    while (started.child.exitCode === null && Date.now() < killAt) await sleep(20);
    counts[(await started.stop()) === null ? "killed" : "finished"]++;
  };
}

/** Keeps two requests open, each for a few Nodes. Half of them end by themselves, and the others are deleted in mid-way. */
export function requester({ cluster, names, pick, random, counts }) {
  return async () => {
    await sleep(500);
    const { items } = await cluster.get(PATHS.requests);
    const open = items.filter(({ status }) => !status.nodes?.every(({ phase }) => phase === "Done"));
    const [stale] = open.filter(({ spec }) => !spec.doneWhen && random() < 0.1);
    if (stale) await cluster.remove(`${PATHS.requests}/${stale.metadata.name}`);
    if (open.length >= 2) return;
    const nodes = { names: [...new Set(Array.from({ length: 12 }, () => pick(names)))] };
    const spec = { nodes, maxNodes: REQUEST_LIMIT, whileDrained: { labels: { flash: "now" } } };
    const doneWhen = counts.requests % 2 === 0 ? {} : undefined;
    await cluster.apply(resource("NodeMaintenance", `r${++counts.requests}`, { ...spec, doneWhen }));
  };
}

/** Each edit rewrites the whole fleet, so a larger one gets fewer, or no sweep would ever reach its end. */
export function editor({ cluster, names, budget, counts, random }) {
  return async () => {
    await sleep((1000 + random() * 4000) * Math.max(1, names.length / 40));
    await cluster.apply(policyAt(++counts.edits, budget));
  };
}

/** Controllers and people: foreign labels and taints, Nodes going bad and recovering, and a few cordons. */
export function others({ cluster, names, pick, random, counts, budget }) {
  // Trouble comes and goes on a few Nodes, so that cordons both start and end.
  const sickly = names.slice(0, budget * 2);
  return async () => {
    await sleep(random() * 60);
    const deed = random();
    const node = await cluster.node(pick(deed < 0.4 ? sickly : names));
    if (!node) return;
    const key = `${FOREIGN}k${counts.writes++}`;
    const { name, resourceVersion, labels } = node.metadata;
    let change = { metadata: { labels: { [key]: "x" } } };
    if (deed < 0.4) change = { metadata: { labels: { bad: labels.bad ? null : "true" } } };
    else if (deed < 0.7) change = { spec: { taints: [...(node.spec.taints ?? []), taint(key)] } };
    else if (deed < 0.75 && !node.spec.unschedulable && counts.people < MAX_BY_PEOPLE) {
      counts.people++;
      change = { metadata: { labels: { [BY_PERSON]: "x", bad: "true" } }, spec: { unschedulable: true } };
    }
    await ignoreStatus(
      [409],
      cluster.patch(`/api/v1/nodes/${name}`, { ...change, metadata: { ...change.metadata, resourceVersion } }),
    );
  };
}

/** cluster-autoscaler with a pool of its own. It gives up half of its scale-downs, and a fifth of its Nodes never get Ready. */
export function scaler({ cluster, counts, random }) {
  const cloud = createCloud({
    prefix: "scaled-",
    podsPerNode: 1,
    bootsIn: 1,
    neverReady: 0.2,
    spotLife: 30,
    deletesAfter: 2,
  });
  const timers = { givesUp: 0.5, startsWithin: 4, unneededFor: 2, unreadyFor: 3, drainsAfter: 1 };
  const autoscaler = createClusterAutoscaler(cloud, { labels: { scaled: "yes" }, maxSize: 3 }, timers);
  // The storm has no scheduler, so only the stand-in sees the pod for which it launches.
  const pod = {
    metadata: { name: "demand" },
    spec: { nodeSelector: { scaled: "yes" }, tolerations: [{ operator: "Exists" }] },
    status: { conditions: [{ reason: "Unschedulable" }] },
  };
  let demand = [pod];
  const run = runInCluster({ ...cluster, pods: async () => demand }, autoscaler);
  return {
    async step() {
      await sleep(700);
      await run.step();
      counts.launches = run.launches().length;
      if (random() < 0.2) demand = demand.length > 0 ? [] : [pod];
    },
    async leave() {
      for (const { node } of run.launches()) await cluster.remove(`${PATHS.nodes}/${node}`);
    },
  };
}

/** A replica of `serve` that sweeps and watches until it is killed, with its watches cut in mid-life. */
export function replicas({ plane, proxy, random, counts }) {
  const env = { KUBECONFIG: plane.kubeconfig("reconcile", proxy.url) };
  return async () => {
    const served = await startServe(plane, { flags: ["--sweep-interval", "20s"], env });
    const lifeMs = 4000 + random() * 20_000;
    await sleep(lifeMs / 2);
    proxy.endWatches();
    await sleep(lifeMs / 2);
    served.child.kill(random() < 0.5 ? "SIGKILL" : "SIGTERM");
    await sleep(1000);
    await served.stop();
    if (served.output().includes("this replica sweeps")) counts.terms++;
  };
}
