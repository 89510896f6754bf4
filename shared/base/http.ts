/** One HTTP exchange, with a time-out that covers all of it. `fetch` would double a cold start. */
import type { RequestOptions } from "node:https";
import { timerMs } from "./async.ts";

export interface Reply {
  status: number;
  headers: NodeJS.Dict<string | string[]>;
  text: string;
}

export interface Exchange extends RequestOptions {
  body?: string;
  timeoutMs: number;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/.test(host);
}

export function exchange(url: URL, { body, timeoutMs, ...options }: Exchange): Promise<Reply> {
  const transport = process.getBuiltinModule(
    url.protocol === "http:" ? "node:http" : "node:https",
  ) as typeof import("node:https");
  let timer: NodeJS.Timeout;
  return new Promise<Reply>((resolve, reject) => {
    const request = transport.request(url, options, (response) => {
      const chunks: Buffer[] = [];
      const zipped = response.headers["content-encoding"] === "gzip";
      const stream = zipped ? response.pipe(process.getBuiltinModule("node:zlib").createGunzip()) : response;
      response.on("error", reject);
      stream.on("error", reject).on("data", (chunk: Buffer) => chunks.push(chunk));
      stream.on("end", () => {
        resolve({
          status: response.statusCode ?? 0,
          headers: response.headers,
          text: Buffer.concat(chunks.splice(0)).toString(),
        });
      });
    });
    timer = setTimeout(() => {
      reject(new Error(`no answer within ${Math.round(timeoutMs)} ms`));
      request.destroy();
    }, timerMs(timeoutMs));
    request.on("error", reject);
    // A proxy's refusal would otherwise be read as the server's own answer.
    request.on("proxyConnect", ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) reject(new Error(`the proxy answered ${statusCode}`));
    });
    if (body !== undefined) request.setHeader("content-length", Buffer.byteLength(body));
    request.end(body);
  }).finally(() => clearTimeout(timer));
}
