/** The built `sweep` function over 5,000 Nodes: steady, and after a change to every template. */
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { installDrover, isolated } from "../../sandbox/install.ts";
import { mapLimited } from "../../shared/base/async.ts";
import { exchange } from "../../shared/base/http.ts";
import { planFleet } from "../../shared/engine/fleet/fleet.ts";
import { guarded, listNodes } from "../../shared/kube/nodes.ts";
import { parsePolicy } from "../../shared/policy/compile/groups.ts";
import { actOn } from "../support/actions.ts";
import { groups, HAS_FEATURES, nodeAt } from "./fleet.ts";
import { interleave, ms, report } from "./measure.ts";
import { withPlane } from "./rig.ts";

const SIZE = 5000;
/** A paced edit takes one write to begin a Node's turn, and one in the next sweep to end it. */
const WRITES = HAS_FEATURES ? 2 : 1;
/** Node.js takes half of a container's memory for its heap, and the chart gives 512 MiB. */
export const CHART_HEAP = "--max-old-space-size=256";

async function repeated(times, work) {
  let total = 0;
  for (let done = 0; done < times; done++) total += await work();
  return total;
}

export function startWorker(env, execArgv = []) {
  const child = fork(new URL("./sweep-worker.mjs", import.meta.url), {
    env: isolated(env),
    execArgv,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const ended = once(child, "exit");
  async function call(side, input) {
    child.send({ side, input });
    const [answer] = await Promise.race([once(child, "message"), ended]);
    assert.ok(answer?.ms, "the worker has ended; it may have run out of memory");
    return answer;
  }
  return { call, stop: () => child.connected && child.disconnect() };
}

/** By the API server's own count. */
async function nodePatches({ url, ca, tokens }) {
  const { text } = await exchange(new URL("/metrics", url), {
    ca: ca.cert,
    headers: { authorization: `Bearer ${tokens.admin}` },
    timeoutMs: 30_000,
  });
  return [...text.matchAll(/^apiserver_request_total\{.*resource="nodes".*verb="PATCH".* (\S+)$/gm)].reduce(
    (sum, [, count]) => sum + Number(count),
    0,
  );
}

export function sweeps() {
  return withPlane({}, async (plane, eks) => {
    const cluster = actOn(plane);
    await installDrover(plane);
    await cluster.apply(...groups());
    await mapLimited([...Array(SIZE).keys()], { limit: 8 }, (index) => cluster.post("/api/v1/nodes", nodeAt(index)));
    const env = { ...eks, SERVER: plane.url, CA: plane.ca.cert, TOKEN: plane.tokens.reconcile };
    const [changing, steady, bare] = [startWorker(env, [CHART_HEAP]), startWorker(env), startWorker(env)];
    let peak = 0;
    async function sweep(worker, writes) {
      const before = await nodePatches(plane);
      const { ms: time, result, megabytes } = await worker.call("sweep");
      assert.deepEqual([result, (await nodePatches(plane)) - before], [{}, writes]);
      peak = megabytes;
      return time;
    }
    async function list() {
      const { ms: time, result } = await bare.call("list");
      assert.equal(result, SIZE);
      return time;
    }
    await repeated(WRITES, () => changing.call("sweep"));
    const calm = await interleave({ sweep: () => sweep(steady, 0), list }, { rounds: 7 });
    report(
      "Steady sweep of 5,000 Nodes, over listing them",
      calm.ratio("sweep", "list"),
      { atMost: 1.1 },
      `${ms(calm, "sweep", "list")}, no Node write`,
    );
    report("  its peak memory in MB", peak, { atMost: 200 });

    let revision = 0;
    async function patches() {
      const policy = parsePolicy(JSON.stringify(groups(50, `r${++revision}`)));
      return repeated(WRITES, async () => {
        const nodes = await listNodes(plane.admin);
        const planned = planFleet({ nodes, policy, now: new Date() }).map(({ patch }, index) => {
          assert.notEqual(patch.length, 0);
          return { name: nodes[index].metadata.name, body: JSON.stringify(guarded(nodes[index], patch)) };
        });
        return (await bare.call("patch", planned)).ms;
      });
    }
    async function change() {
      await cluster.apply(...groups(50, `r${++revision}`));
      return repeated(WRITES, () => sweep(changing, SIZE));
    }
    const busy = await interleave({ change, patches }, { rounds: 3, warmUp: 0 });
    report(
      "Template change, rate over bare patches'",
      busy.ratio("patches", "change"),
      { atLeast: HAS_FEATURES ? 0.75 : 0.8 },
      `${ms(busy, "change", "patches")}, ${WRITES * SIZE} writes`,
    );
    report("  its peak memory in MB, with the chart's heap", peak, { atMost: 512 });
    for (const worker of [changing, steady, bare]) worker.stop();
  });
}
