/** A loopback proxy in front of the real API server, to watch Drover's requests and to inject faults. */
import { once } from "node:events";
import { createServer } from "node:http";
import { Agent, request as forward } from "node:https";
import { buffer } from "node:stream/consumers";

/**
 * `proxy.intercept({method, path, query, body})` runs before each request, and may return a fault:
 * a status code, "reset", "hang", or "lose", which lets the request through and drops its reply.
 * With `{ json }`, the proxy itself gives that reply.
 */
export async function startProxy(plane) {
  const agent = new Agent({ ca: plane.ca.cert, keepAlive: true });
  const proxy = { requests: [], intercept: () => undefined };
  const [hung, watches] = [[], new Set()];
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const { pathname, searchParams } = new URL(request.url, plane.url);
    const seen = {
      method: request.method,
      path: pathname,
      query: Object.fromEntries(searchParams),
      body: String(body),
      bytes: 0,
    };
    proxy.requests.push(seen);
    const fault = await proxy.intercept(seen);
    if (fault === "hang") return hung.push(request.socket);
    if (fault === "reset") return request.socket.destroy();
    if (typeof fault === "number") {
      return response.writeHead(fault).end(JSON.stringify({ kind: "Status", code: fault, message: "injected fault" }));
    }
    if (fault?.json)
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(fault.json));
    const { host: _, ...headers } = request.headers;
    forward(new URL(request.url, plane.url), { method: request.method, headers, agent }, (reply) => {
      if (seen.query.watch) {
        response.writeHead(reply.statusCode, reply.headers).flushHeaders();
        response.on("close", () => reply.destroy());
        watches.add(response);
        return reply
          .on("data", ({ length }) => Object.assign(seen, { bytes: seen.bytes + length }))
          .on("error", () => response.destroy())
          .pipe(response);
      }
      if (fault === "lose") reply.resume().on("end", () => request.socket.destroy());
      else
        reply
          .on("data", ({ length }) => Object.assign(seen, { bytes: seen.bytes + length }))
          .pipe(response.writeHead(reply.statusCode, reply.headers));
    })
      .on("error", () => request.socket.destroy())
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(proxy, {
    url: `http://127.0.0.1:${server.address().port}`,
    writes: () =>
      proxy.requests.filter(({ method }) => method !== "GET").map(({ method, path }) => `${method} ${path}`),
    /** The bytes that `work` reads about Nodes. */
    async nodeBytes(work) {
      const from = proxy.requests.length;
      await work();
      const reads = proxy.requests
        .slice(from)
        .filter(({ method, path }) => method === "GET" && path.startsWith("/api/v1/nodes"));
      return reads.reduce((sum, { bytes }) => sum + bytes, 0);
    },
    /** With `event`, each watch that is open ends with that. Without, its connection is cut. */
    endWatches(event) {
      for (const response of watches) {
        if (event && !response.writableEnded) response.write(`${JSON.stringify(event)}\n`);
        else response.destroy();
      }
      watches.clear();
    },
    hangUp() {
      for (const socket of hung.splice(0)) socket.destroy();
    },
    close() {
      server.close();
      server.closeAllConnections();
      agent.destroy();
    },
  });
}

/** Every sweep lists the pods that have no Node, which is not a read of these. */
export function readsPlacedPods({ path, query }) {
  return path.endsWith("/pods") && query.fieldSelector !== "spec.nodeName=,status.phase=Pending";
}
