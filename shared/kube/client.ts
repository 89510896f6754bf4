/** Raw JSON to the API server over kept-alive connections, with time-outs, backoff and a deadline. */

import type { RequestOptions } from "node:https";
import { FIELD_MANAGER, NAMESPACE } from "../api/keys.ts";
import { backoff, lazily, sleep, withTimeout } from "../base/async.ts";
import { DroverError, messageOf } from "../base/errors.ts";
import { exchange, isLoopback, type Reply } from "../base/http.ts";
import type { ProxySettings } from "../base/proxy.ts";
import { createAgentOptions, proxyFor } from "../base/proxy.ts";
import { createShare } from "../base/sharing.ts";
import { VERSION } from "../base/version.ts";
import type { Access, Credentials } from "./access.ts";
import { ApiError } from "./api-error.ts";
import { readReply } from "./reply.ts";

const ATTEMPTS = 5;
const LIST_TIMEOUT_MS = 20_000;
const REQUEST_TIMEOUT_MS = 10_000;
/** Trying again cannot mend a certificate or a host name. */
const PERMANENT = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|ERR_TLS|ERR_SSL|ERR_OSSL|EPROTO|ENOTFOUND/;

const CONTENT_TYPES = {
  json: "application/json",
  jsonPatch: "application/json-patch+json",
  mergePatch: "application/merge-patch+json",
  strategicPatch: "application/strategic-merge-patch+json",
} as const;

export type Query = Record<string, string | undefined>;

export interface KubeRequest {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: Query;
  body?: unknown;
  /** Writes `&`, `<` and `>` in the body as the API server itself does, for a field that it stores as bytes. */
  isHtmlEscaped?: boolean;
  as?: keyof typeof CONTENT_TYPES;
  /** For another form of the answer than the objects themselves. */
  accept?: string;
  /** Statuses that are an answer to this request, not a reason to try again. */
  final?: readonly number[];
  /** For a request that may rightly take longer than most. */
  timeoutMs?: number;
}

export interface KubeClient {
  /** Every write that Drover sends has a precondition or is idempotent, so any request may be repeated. */
  request<T = unknown>(request: KubeRequest): Promise<T>;
  /** Where a request goes and with what, for a caller that reads the answer as a stream. */
  locate(request: KubeRequest, renew: boolean): Promise<{ url: URL; options: RequestOptions }>;
  /** The same connections, for requests that must be over by this time. */
  until(deadline: number): KubeClient;
  /** Calls with the same key share one `read`, which begins after each of them was made. Do not change its result. */
  share<T>(key: unknown, read: (kube: KubeClient) => Promise<T>, patienceMs?: number): Promise<T>;
  /** The namespace of Drover's own objects in this cluster. */
  home(): Promise<string>;
  /** By how many milliseconds the API server's clock was ahead of this machine's at its last answer, to within a second. */
  clockOffset(): number;
}

export interface ClientOptions {
  connect(): Promise<Credentials>;
  /** Default: `drover-system`. */
  findHome?(kube: KubeClient): Promise<string>;
  proxies?: ProxySettings;
  timeoutMs?: number;
  /** The webhook and the event hook know Drover's own writes by the default. */
  fieldManager?: string;
}

export function createClient({
  connect,
  findHome,
  proxies = {},
  timeoutMs,
  fieldManager = FIELD_MANAGER,
}: ClientOptions): KubeClient {
  const credentials = lazily(connect);
  const share = createShare();
  let home: string | undefined;
  let answered: { date: unknown; at: number } | undefined;
  let pool: { options: Promise<RequestOptions>; cert: unknown } | undefined;

  function agentOptionsFor({ server, tls, proxy }: Access): Promise<RequestOptions> {
    if (!pool || String(pool.cert) !== String(tls.cert)) {
      const url = new URL(server);
      // Like kubectl, trust the kubeconfig's CA even if it is an intermediate one.
      pool = {
        options: createAgentOptions(url, { ...tls, allowPartialTrustChain: true }, proxy ?? proxyFor(url, proxies)),
        cert: tls.cert,
      };
    }
    return pool.options;
  }

  async function sendOnce(request: KubeRequest, access: Access, remainingMs: number): Promise<Reply> {
    const { method = "GET", query, body, as = "json" } = request;
    const [url, headers] = [urlOf(request, access), headersOf(request, access)];
    const limit = Math.min(
      remainingMs,
      timeoutMs ?? request.timeoutMs ?? (query?.limit ? LIST_TIMEOUT_MS : REQUEST_TIMEOUT_MS),
    );
    if (method !== "GET" && method !== "DELETE") url.searchParams.set("fieldManager", fieldManager);
    // The server then gives up on a write when Drover does, which the ledger's expiry relies on.
    if (method !== "GET") url.searchParams.set("timeout", `${Math.ceil(limit / 1000)}s`);

    if (body !== undefined) headers["content-type"] = CONTENT_TYPES[as];
    if (!isLoopback(url.hostname)) headers["accept-encoding"] = "gzip";
    const json = body === undefined ? undefined : JSON.stringify(body);
    const text = request.isHtmlEscaped ? json?.replace(/[&<>\u2028\u2029]/g, asEscape) : json;
    return exchange(url, { method, headers, body: text, ...(await agentOptionsFor(access)), timeoutMs: limit });
  }

  async function send<T>(request: KubeRequest, deadline: number): Promise<T> {
    const what = `${request.method ?? "GET"} ${request.path}`;
    let refresh: "unused" | "now" | "used" = "unused";
    for (let attempt = 0; ; attempt++) {
      if (Date.now() >= deadline) throw new ApiError(`${what}: out of time; the next call carries on`, 0);
      const renew: boolean = refresh === "now";
      const obtaining = credentials().then((source) => source(renew));
      const access = await (deadline < Infinity
        ? withTimeout(obtaining, deadline - Date.now(), "getting credentials")
        : obtaining);
      if (renew) refresh = "used";
      let failure: ApiError;
      let status = 0;
      let pause = backoff(attempt, 100, 2000);
      try {
        const reply = await sendOnce(request, access, deadline - Date.now());
        answered = { date: reply.headers.date, at: Date.now() };
        const answer = readReply(what, access.server, reply);
        if (!(answer instanceof ApiError)) return answer as T;
        failure = answer;
        status = reply.status;
        pause = Math.max(pause, answer.retryAfterMs);
      } catch (error) {
        failure = new ApiError(
          `${what}: cannot reach ${access.server}: ${messageOf(error)}; check the cluster and the kubeconfig`,
          0,
        );
        if (error instanceof DroverError || PERMANENT.test(String((error as NodeJS.ErrnoException).code)))
          throw failure;
      }
      if (status === 401 && refresh === "unused") {
        refresh = "now";
        continue;
      }
      const passing = (status === 0 || status === 429 || status >= 500) && !request.final?.includes(status);
      if (!passing || attempt + 1 >= ATTEMPTS || Date.now() + pause >= deadline) throw failure;
      await sleep(pause);
    }
  }

  const bounded = (deadline: number): KubeClient => ({
    request: (request) => send(request, deadline),
    async locate(request, renew) {
      const access = await (await credentials())(renew);
      return {
        url: urlOf(request, access),
        options: { headers: headersOf(request, access), ...(await agentOptionsFor(access)) },
      };
    },
    until: (sooner) => bounded(Math.min(deadline, sooner)),
    share: (key, read, patienceMs) => share(key, { deadline, patienceMs }, (latest) => read(bounded(latest))),
    home: async () => (home ??= (await findHome?.(bounded(deadline))) ?? NAMESPACE),
    clockOffset: () => (answered && Date.parse(String(answered.date)) - answered.at) || 0,
  });
  return bounded(Infinity);
}

function urlOf({ path, query = {} }: KubeRequest, { server }: Access): URL {
  const url = new URL(server.replace(/\/$/, "") + path);
  for (const [key, value] of Object.entries(query)) if (value) url.searchParams.set(key, value);
  return url;
}

function headersOf({ accept = CONTENT_TYPES.json }: KubeRequest, { headers }: Access): Access["headers"] {
  return { accept, "user-agent": `drover/${VERSION}`, ...headers };
}

function asEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
