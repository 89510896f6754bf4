/** An HTTP, an HTTPS and a SOCKS5 proxy on loopback. Whatever host they are asked for, they connect to loopback. */

import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

function splice(client, port, greeting) {
  const upstream = connect(port, "127.0.0.1", () => {
    client.write(greeting);
    client.pipe(upstream).pipe(client);
  });
  for (const socket of [client, upstream])
    socket.on("error", () => {}).on("close", () => [client.destroy(), upstream.destroy()]);
}

/** `asked` fills with each `host:port`. With `refusal`, the HTTP proxy answers with that status. */
export async function startTunnel(scheme, refusal, keyPair) {
  const asked = [];
  const http = () =>
    (keyPair ? createHttpsServer(keyPair) : createHttpServer()).on("connect", ({ url }, client) => {
      asked.push(url);
      if (refusal) client.end(`HTTP/1.1 ${refusal} No\r\n\r\n`);
      else splice(client, url.split(":").at(-1), "HTTP/1.1 200 OK\r\n\r\n");
    });
  const socks = () =>
    createServer(async (client) => {
      await once(client, "data");
      client.write(Buffer.from([5, 0]));
      const [request] = await once(client, "data");
      const port = request.readUInt16BE(request.length - 2);
      asked.push(`${request[3] === 1 ? request.subarray(4, 8).join(".") : request.subarray(5, -2)}:${port}`);
      splice(client, port, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    });
  const server = scheme === "socks5" ? socks() : http();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `${scheme}://127.0.0.1:${server.address().port}`, asked };
}
