/** A bounded storm on the real control plane. The seed fixes the choices; the machine's timing still varies. */

import { startControlPlane } from "../../sandbox/control-plane.ts";
import { installDrover, startServe } from "../../sandbox/install.ts";
import { waitFor } from "../../sandbox/processes.ts";
import { sleep } from "../../shared/base/async.ts";
import { PATHS } from "../../shared/kube/paths.ts";
import { actOn } from "../support/actions.ts";
import { JOIN, recordOf, taintsOf } from "../support/builders.ts";
import { startProxy } from "../support/proxy.ts";
import { drovers, editor, faults, others, pacedAt, pauser, policyAt, replicas, requester, scaler } from "./actors.ts";
import { BY_PERSON, startAudit } from "./audit.ts";
import { blunderer, GUARDED, preparePool } from "./mistakes.ts";

/** People's cordons and the open requests can take this many places, so a large fleet has more for its rules. */
const LEAST_BUDGET = 12;
/** A storm goes on past its time until it has given enough cordons, but no longer than this. */
const OVERTIME_MS = 10 * 60_000;

/** The minimal standard generator of Park and Miller. */
function dice(seed) {
  let state = (seed * 7919 + 104_729) % 2_147_483_647;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return { random, pick: (items) => items[Math.floor(random() * items.length)] };
}

/** Returns what happened, and `breaches`, which is empty if every promise held. */
export async function storm(programs, { seed, nodes, seconds, cordons }) {
  const plane = await startControlPlane(programs);
  const proxy = await startProxy(plane);
  try {
    const cluster = actOn(plane);
    const served = await startServe(plane, { env: { KUBECONFIG: plane.kubeconfig("admit", proxy.url) } });
    await installDrover(plane, ["--webhook-url", served.webhookUrl]);
    const budget = Math.max(LEAST_BUDGET, Math.ceil(nodes / 10));
    await cluster.apply(policyAt(0, budget));
    const maxNodes = Math.ceil(nodes / 10);
    await cluster.apply(pacedAt(0, maxNodes));
    const audit = await startAudit(plane, budget, maxNodes);
    await preparePool(cluster);
    const names = Array.from({ length: nodes }, (_, index) => `n${String(index).padStart(4, "0")}`);
    const counts = {
      edits: 0,
      rollouts: 0,
      pauses: 0,
      writes: 0,
      people: 0,
      killed: 0,
      finished: 0,
      faults: 0,
      holds: 0,
      stalls: 0,
      undos: 0,
      requests: 0,
      launches: 0,
      terms: 0,
    };
    const world = (stream) => ({
      plane,
      proxy,
      cluster,
      audit,
      maxNodes,
      names,
      counts,
      budget,
      ...dice(seed * 10 + stream),
    });

    const fault = faults(world(0));
    proxy.intercept = (request) => {
      const injected = fault(request);
      if (injected) counts.faults++;
      return injected;
    };
    const ends = Date.now() + seconds * 1000;
    const repeat = async (step) => {
      while (Date.now() < ends + (audit.cordons < cordons || audit.requested === 0 ? OVERTIME_MS : 0)) await step();
    };
    const joins = names.map((name) => cluster.register(name).catch((error) => noteRefusal(audit, name, error)));
    // Its last round outlasts the storm, and the sweeps that end the other rollout carry it on.
    let isBlundering = true;
    repeat(blunderer(world(7)))
      .catch((error) => audit.breaches.push(error.message))
      .finally(() => (isBlundering = false));
    const scaling = scaler(world(9));
    await Promise.all([
      ...joins,
      ...[
        drovers(world(1)),
        drovers(world(2)),
        drovers(world(3)),
        editor(world(4)),
        others(world(5)),
        pauser(world(6)),
        requester(world(8)),
        scaling.step,
        replicas(world(10)),
        replicas(world(11)),
      ].map(repeat),
    ]);

    proxy.intercept = () => undefined;
    await cluster.remove(PATHS.requests);
    await scaling.leave();
    if (audit.cordons < cordons) audit.breaches.push(`only ${audit.cordons} of ${cordons} cordons were given`);
    await checkConvergence(cluster, audit, { nodes, revision: counts.edits });
    await checkRollout(cluster, audit, `r${counts.rollouts}`, () => isBlundering);
    audit.stop();
    return {
      ...counts,
      versions: audit.versions,
      cordons: audit.cordons,
      requested: audit.requested,
      turns: audit.turns,
      disowned: audit.disowned.size,
      breaches: audit.breaches,
    };
  } finally {
    proxy.close();
    await plane.stop();
  }
}

/** A 409 is the answer to a repeat of a create that did go through. */
function noteRefusal({ breaches }, name, error) {
  if (error.status !== 409) breaches.push(`${name} could not join: ${error.message}`);
}

/** What a killed function reserved lasts two minutes, and may hold the whole budget for that long. */
async function checkRollout(cluster, { breaches }, value, isBusy) {
  const isDone = async () => {
    // Each try is a process and a whole sweep, and without a rest they would take up a core for as long as they wait.
    await sleep(3000);
    await cluster.drover(["reconcile"]);
    return !isBusy() && (await cluster.nodes()).every(({ metadata }) => metadata.labels.paced === value);
  };
  await waitFor("the rollout to end", isDone, undefined, 600_000).catch((error) => breaches.push(error.message));
}

async function checkConvergence(cluster, { breaches, latest, disowned }, { nodes, revision }) {
  const isStarting = (node) => taintsOf(node).includes("node.kubernetes.io/not-ready:NoSchedule");
  await waitFor(
    "the controller manager to catch up",
    async () => !(await cluster.nodes()).some(isStarting),
    undefined,
    300_000,
  );
  for (const sweep of [1, 2]) {
    const { code, stderr } = await cluster.drover(["reconcile"]);
    if (code !== 0) breaches.push(`sweep ${sweep} after the storm failed: ${stderr}`);
  }
  // One of the guarded pool may be being replaced just now.
  const fleet = (await cluster.nodes()).filter(({ metadata }) => !GUARDED.includes(metadata.name));
  if (fleet.length !== nodes) breaches.push(`${fleet.length} of ${nodes} Nodes joined`);
  const current = `ours-${revision % 2}:NoSchedule`;
  for (const node of fleet) {
    const { name, labels } = node.metadata;
    const own = [
      labels.revision,
      ...Object.keys(labels).filter((key) => /^(only-|node-role)/.test(key)),
      ...taintsOf(node).filter(
        (id) => id === current || (id.startsWith("ours-") && !disowned.has(`${name} ${id}`)) || id.startsWith(JOIN),
      ),
    ];
    const expected = [`r${revision}`, "node-role.kubernetes.io/worker", `only-${revision % 3}`, current];
    if (own.join() !== expected.join()) breaches.push(`${name} ends with ${own}, not ${expected}`);
    const { cordon } = recordOf(node) ?? {};
    if (cordon && (!labels.bad || cordon.drain?.state !== "Drained"))
      breaches.push(`${name} ends with ${JSON.stringify(cordon)}`);
    if (node.spec.unschedulable && !cordon && !(BY_PERSON in labels))
      breaches.push(`${name} is cordoned for no reason`);
  }
  const isSeen = ({ metadata }) =>
    Number(latest.get(metadata.name)?.metadata.resourceVersion) >= Number(metadata.resourceVersion);
  await waitFor("the audit to catch up", () => fleet.every(isSeen));
}
