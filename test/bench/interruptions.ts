/** A hundred Spot Nodes are reclaimed at once. The messages come as SQS gives them to the built function. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { installDrover, isolated, ROOT } from "../../sandbox/install.ts";
import { must, run } from "../../sandbox/processes.ts";
import { mapLimited } from "../../shared/base/async.ts";
import { actOn } from "../support/actions.ts";
import { fixture, sqs } from "../support/builders.ts";
import { startProxy } from "../support/proxy.ts";
import { groups, instanceAt, nodeAt } from "./fleet.ts";
import { report } from "./measure.ts";
import { withPlane } from "./rig.ts";

const [FLEET, RECLAIMED, PODS_EACH] = [1500, 100, 20];
const [BATCH, SIDE_BY_SIDE] = [10, 5];
const range = (length) => [...Array(length).keys()];

const INVOKE = `
const { handler } = await import(process.argv[1]);
for (const event of JSON.parse(process.env.BATCHES)) await handler(event, { getRemainingTimeInMillis: () => 25_000 });
process.exit();`;

export function interruptions() {
  return withPlane({}, async (plane) => {
    const cluster = actOn(plane);
    await installDrover(plane);
    await cluster.apply(...groups());
    const nodes = range(FLEET).map((index) => nodeAt(index));
    await mapLimited(nodes, { limit: 8 }, (node) => cluster.post("/api/v1/nodes", node));
    await mapLimited(range(RECLAIMED * PODS_EACH), { limit: 8 }, (index) =>
      cluster.pod(`p-${index}`, nodes[index % RECLAIMED].metadata.name),
    );
    await must(cluster.drover(["reconcile"]));

    const spot = fixture("aws/spot-interruption.json");
    const batches = range(RECLAIMED / BATCH).map((batch) =>
      sqs(
        ...range(BATCH).map((index) => ({
          ...spot,
          time: new Date(),
          detail: { ...spot.detail, "instance-id": instanceAt(batch * BATCH + index) },
        })),
      ),
    );
    const proxy = await startProxy(plane);
    const [cordoned, evicted] = [new Set(), new Set()];
    const started = performance.now();
    let [last, early] = [0, 0];
    proxy.intercept = ({ path, body }) => {
      if (body.includes("/spec/unschedulable")) cordoned.add(path.split("/").at(-1));
      const pod = /p-(\d+)\/eviction$/.exec(path)?.[1];
      if (!pod) return;
      const first = Math.floor((pod % RECLAIMED) / BATCH) * BATCH;
      if (!nodes.slice(first, first + BATCH).every(({ metadata }) => cordoned.has(metadata.name))) early++;
      evicted.add(pod);
      last = performance.now() - started;
    };
    const KUBECONFIG = plane.kubeconfig("interruption", proxy.url);
    await Promise.all(
      range(SIDE_BY_SIDE).map((lane) => {
        const BATCHES = JSON.stringify(batches.filter((_, index) => index % SIDE_BY_SIDE === lane));
        const args = ["--input-type=module", "-e", INVOKE, join(ROOT, "dist/functions/interruption.mjs")];
        return must(run(process.execPath, args, { env: isolated({ KUBECONFIG, BATCHES }) }));
      }),
    );
    proxy.close();
    assert.equal((await cluster.evicted()).length, RECLAIMED * PODS_EACH);
    report("Evictions before their batch was all cordoned", early, { atMost: 0 });
    report("Seconds to the last of 2,000 evictions", last / 1000, { atMost: 60 });
    report("Requests for each pod", proxy.requests.length / evicted.size, { atMost: 1.5 });
  });
}
