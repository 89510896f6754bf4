/** How much of the fleet each piece of work reads: the bytes about Nodes, over those of one list of them all. */
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { installDrover, isolated, startServe } from "../../sandbox/install.ts";
import { must } from "../../sandbox/processes.ts";
import { mapLimited } from "../../shared/base/async.ts";
import { exchange } from "../../shared/base/http.ts";
import { listNodes } from "../../shared/kube/nodes.ts";
import { actOn } from "../support/actions.ts";
import { cordonWhenBad, fixture, group, sqs } from "../support/builders.ts";
import { startProxy } from "../support/proxy.ts";
import { groups, instanceAt, nodeAt } from "./fleet.ts";
import { report } from "./measure.ts";
import { withPlane } from "./rig.ts";

const range = (length) => [...Array(length).keys()];
const nameAt = (index) => nodeAt(index).metadata.name;

export async function costs() {
  for (const size of [500, 5000]) await withPlane({}, (plane) => costsAt(plane, size));
}

async function costsAt(plane, size) {
  const cluster = actOn(plane);
  await installDrover(plane);
  // One budget over the whole fleet, which no label narrows.
  await cluster.apply(...groups(), group("all", cordonWhenBad({}, { maxUnavailable: "1%" })));
  await mapLimited(range(size), { limit: 8 }, (index) => cluster.post("/api/v1/nodes", nodeAt(index)));
  const waiting = range(40).map((index) => nameAt(size / 100 + index));
  for (const index of range(size / 100 + 40)) await cluster.label(nameAt(index), { bad: "true" });
  await must(cluster.drover(["reconcile"]));

  const proxy = await startProxy(plane);
  const whole = await proxy.nodeBytes(() => listNodes(cluster.runtime({ server: proxy.url }).kube));
  const share = async (what, atMost, work) =>
    report(`${size}: ${what}`, (await proxy.nodeBytes(work)) / whole, { atMost });
  const drover = (...args) => must(cluster.drover(args, { server: proxy.url }));
  for (const command of ["reconcile", "explain", "cordon", "uncordon"])
    await share(`${command} of a named Node`, 0.05, () => drover(command, nameAt(size - 1)));
  await share("explain of a Node that waits", 0.05, () => drover("explain", waiting[0]));
  await share("a sweep in which Nodes wait", 1.25, () => drover("reconcile"));

  const KUBECONFIG = plane.kubeconfig("reconcile", proxy.url);
  const served = await startServe(plane, { env: { KUBECONFIG } });
  const post = async (url, body) =>
    JSON.parse(
      (
        await exchange(new URL(url), {
          method: "POST",
          ca: plane.ca.cert,
          body: JSON.stringify(body),
          timeoutMs: 30_000,
        })
      ).text,
    );
  const event = async (name) =>
    assert.match(
      String((await post(`${served.url}/events`, { type: "MODIFIED", object: { metadata: { name } } })).warnings),
      /waits: the budget/,
    );
  await share("an event for a Node that waits", 0.1, () => event(waiting[0]));
  await share("forty such events at once", 1.5, () => Promise.all(waiting.map(event)));
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${served.child.pid}/status`, "utf8"))[1] / 1024;
  report("  the server's peak memory in MB", peak, { atMost: 200 });

  const object = await cluster.node(nameAt(size - 2));
  const request = { uid: "u", operation: "UPDATE", object, oldObject: object };
  const from = proxy.requests.length;
  const answers = await Promise.all(range(100).map(() => post(served.webhookUrl, { request })));
  const policyLists = proxy.requests.slice(from).filter(({ path }) => path.endsWith("/nodegroups"));
  report(`${size}: policy lists for 100 updates at once`, policyLists.length, { atMost: 10 });
  report("  those that were late", answers.filter(({ response }) => response.warnings).length, { atMost: 0 });

  const warm = fork(new URL("./sweep-worker.mjs", import.meta.url), {
    env: isolated({ KUBECONFIG }),
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const spot = fixture("aws/spot-interruption.json");
  const notice = (index) => {
    warm.send({
      side: "notice",
      input: sqs({ ...spot, time: new Date(), detail: { ...spot.detail, "instance-id": instanceAt(index) } }),
    });
    return once(warm, "message");
  };
  await notice(size);
  await share("a notice of a foreign instance, warm", 0.1, () => notice(size + 1));
  await share("a notice for a Node here, warm", 0.1, () => notice(size - 3));
  assert.equal((await cluster.node(nameAt(size - 3))).spec.unschedulable, true);
  warm.disconnect();

  await cluster.apply(
    group("all", { template: { labels: { edited: "yes" } }, rollout: { maxNodes: "1%", soak: "1h" } }),
  );
  await drover("reconcile");
  await share("an event for a Node that waits for a rollout", 0.1, () =>
    post(`${served.url}/events`, { type: "MODIFIED", object: { metadata: { name: nameAt(size - 1) } } }),
  );
  proxy.close();
}
