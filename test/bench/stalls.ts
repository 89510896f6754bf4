/** The longest that an admission waits under `serve`, while the same process does the heaviest work within the limits. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { installDrover, startServe } from "../../sandbox/install.ts";
import { mapLimited, sleep } from "../../shared/base/async.ts";
import { exchange } from "../../shared/base/http.ts";
import { createAgentOptions } from "../../shared/base/proxy.ts";
import { actOn } from "../support/actions.ts";
import { group } from "../support/builders.ts";
import { CREATE, groups, nodeAt, reviewAt } from "./fleet.ts";
import { report, timed } from "./measure.ts";
import { withPlane } from "./rig.ts";
import { CHART_HEAP } from "./sweeps.ts";

const SIZE = 5000;
const times = (length, item) => Array.from({ length }, (_, index) => item(index));
const sweepsIn = (log) => log.split("sweep finished").length - 1;

export function stalls() {
  return withPlane({}, async (plane) => {
    const cluster = actOn(plane);
    await installDrover(plane);

    const named = groups().map(({ metadata, spec }, pool) =>
      group(metadata.name, {
        ...spec,
        nodes: { names: times(SIZE, (index) => nodeAt(index * 50 + pool).metadata.name) },
      }),
    );
    const paced = group("all", {
      template: { labels: { edited: "yes" } },
      rollout: { maxNodes: "1%", soak: "1s", topologyKey: "zone" },
    });
    const policy = plane.write("policy.json", JSON.stringify([...named, paced]));

    async function longestWait(what, flags, work) {
      const served = await startServe(plane, {
        identity: "reconcile",
        flags: ["-f", policy, ...flags],
        env: { NODE_OPTIONS: CHART_HEAP },
      });
      const agentOptions = await createAgentOptions(new URL(served.url), { ca: plane.ca.cert });
      const post = (url, body) => exchange(new URL(url), { method: "POST", ...agentOptions, body, timeoutMs: 60_000 });
      const review = JSON.stringify(reviewAt(7));
      await post(served.webhookUrl, review);
      let [isOver, longest] = [false, 0];
      const working = work({ ...served, event: (body) => post(`${served.url}/events`, body) }).finally(
        () => (isOver = true),
      );
      for (const ends = Date.now() + 240_000; !isOver && Date.now() < ends; await sleep(10))
        longest = Math.max(longest, await timed(() => post(served.webhookUrl, review)));
      await working;
      const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${served.child.pid}/status`, "utf8"))[1];
      await served.stop();
      const detail = `${sweepsIn(served.output())} sweeps, ${Math.round(peak / 1024)} MB`;
      report(`Longest admission in ms, during ${what}`, longest, { atMost: 250 }, detail);
    }

    const storm = (what, write) =>
      longestWait(`a storm of ${what}`, ["--sweep-interval", "1m"], () =>
        mapLimited(times(SIZE, nodeAt), { limit: 8 }, write),
      );
    await storm("joins", (node) => cluster.post("/api/v1/nodes", node));
    await storm("status updates", ({ metadata }) =>
      cluster.condition(metadata.name, { type: "Ready", status: "True" }),
    );

    await longestWait("three sweeps", ["--sweep-interval", "1s"], async ({ output }) => {
      for (let waited = 0; sweepsIn(output()) < 3 && waited < 240; waited++) await sleep(1000);
    });
    await longestWait("an edit of the policy file", [], async () => {
      plane.write("policy.json", JSON.stringify([paced, ...named]));
      await sleep(3000);
    });
    const logs = (text) => JSON.stringify({ awslogs: { data: gzipSync(text).toString("base64") } });
    const bodies = {
      "1,500 whole Nodes": [
        200,
        JSON.stringify(times(1500, () => ({ type: "MODIFIED", object: CREATE.request.object }))),
      ],
      "10,000 names": [
        200,
        JSON.stringify(times(10_000, (n) => ({ type: "ADDED", object: { metadata: { name: `x${n}` } } }))),
      ],
      "ten million records": [400, logs(`{"logEvents":[${"{},".repeat(1e7)}{}]}`)],
    };
    for (const [what, [status, body]] of Object.entries(bodies))
      await longestWait(what, [], async ({ event }) => assert.equal((await event(body)).status, status));
  });
}
