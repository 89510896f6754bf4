/** A warm function for the sweep benchmarks. Each message runs one side once. */
import { buffer } from "node:stream/consumers";

const { SERVER, CA, TOKEN } = process.env;
const { Agent, request } = await import(SERVER?.startsWith("http:") ? "node:http" : "node:https");
const agent = new Agent({ ca: CA, keepAlive: true });

function send(method, path, body) {
  const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json-patch+json" };
  return new Promise((resolve, reject) => {
    const answered = async (response) =>
      response.statusCode === 200 ? resolve(JSON.parse(await buffer(response))) : reject(response.statusCode);
    request(SERVER + path, { method, agent, headers }, answered)
      .on("error", reject)
      .end(body);
  });
}

async function countItems(path) {
  let count = 0;
  for (let token = ""; token !== undefined; ) {
    const { items, metadata } = await send("GET", `${path}?limit=500&continue=${token}`);
    count += items.length;
    token = metadata.continue;
  }
  return count;
}

/** How many groups the last sweep held for a stranded workload. */
let heldGroups;

const SIDES = {
  async sweep() {
    const { handler } = await import("../../dist/functions/sweep.mjs");
    const { incomplete, errors, nodes, stranded = [] } = await handler({}, { getRemainingTimeInMillis: () => 900_000 });
    heldGroups = new Set(stranded.map(({ group }) => group)).size;
    return { incomplete, errors, failed: nodes.find(({ error }) => error)?.error };
  },
  async admit(review) {
    const { handler } = await import("../../dist/functions/admit.mjs");
    return JSON.parse((await handler({ rawPath: "/admit/t", body: JSON.stringify(review) })).body).response;
  },
  async notice(event) {
    const { handler } = await import("../../dist/functions/interruption.mjs");
    return handler(event, { getRemainingTimeInMillis: () => 25_000 });
  },
  list: () => countItems("/api/v1/nodes"),
  async lists(paths) {
    let count = 0;
    for (const path of paths) count += await countItems(path);
    return count;
  },
  async patch(patches) {
    const next = async () => {
      for (let item = patches.pop(); item; item = patches.pop())
        await send("PATCH", `/api/v1/nodes/${item.name}?fieldManager=drover`, item.body);
    };
    await Promise.all(Array.from({ length: 8 }, next));
  },
};

process.on("message", async ({ side, input }) => {
  const [started, used] = [performance.now(), process.cpuUsage()];
  const result = await SIDES[side](input);
  const { user, system } = process.cpuUsage(used);
  process.send({
    ms: performance.now() - started,
    cpu: (user + system) / 1000,
    result,
    heldGroups,
    megabytes: process.resourceUsage().maxRSS / 1024,
  });
});
process.on("disconnect", () => process.exit());
