import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished, vi } from "vitest";
import { createClient } from "../../shared/kube/client.ts";
import { keepWatching } from "../../shared/kube/watch.ts";

it("gives up a watch that hangs in silence, says so the second time, and goes on from the same version", async () => {
  const versions = [];
  const server = createServer(({ url }, response) => {
    const query = new URL(url, "http://server").searchParams;
    response.writeHead(200, { "content-type": "application/json" }).flushHeaders();
    if (!query.has("watch")) return response.end(JSON.stringify({ metadata: { resourceVersion: "7" }, items: [] }));
    const event = { type: "ADDED", object: { metadata: { name: "n1", resourceVersion: "8" } } };
    if (versions.push(query.get("resourceVersion")) === 3) response.write(`${JSON.stringify(event)}\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = new AbortController();
  onTestFinished(() => {
    stop.abort();
    server.close().closeAllConnections();
  });
  const { setTimeout: wait } = globalThis;
  vi.spyOn(globalThis, "setTimeout").mockImplementation((work, ms) => wait(work, ms === 55_000 ? 500 : ms));

  const access = { server: `http://127.0.0.1:${server.address().port}`, tls: {}, headers: {} };
  const heard = [];
  const watcher = {
    path: "/api/v1/nodes",
    onChange: ({ metadata }) => heard.push(metadata.name) && stop.abort(),
    onGap() {},
    onFault: (fault) => heard.push(fault),
  };
  await keepWatching(createClient({ connect: async () => async () => access }), watcher, stop.signal);
  expect(heard).toEqual(["watch /api/v1/nodes: it hangs", undefined, "n1"]);
  expect(versions).toEqual(["7", "7", "7"]);
});
