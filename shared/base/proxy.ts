/**
 * The way to a server: straight, or through a proxy, by the variables as Go reads them.
 * https://pkg.go.dev/golang.org/x/net/http/httpproxy
 */

import type { AgentOptions, RequestOptions } from "node:https";
import { DroverError } from "./errors.ts";
import { isLoopback } from "./http.ts";

export interface ProxySettings {
  https?: string;
  http?: string;
  /** `NO_PROXY`. */
  except?: string;
}

export type TlsOptions = Pick<
  AgentOptions,
  "ca" | "cert" | "key" | "servername" | "rejectUnauthorized" | "allowPartialTrustChain"
>;

/** Idle connections close before a load balancer would drop them unannounced. */
const POOL = { keepAlive: true, timeout: 25_000 };

export function proxyFor(url: URL, { https, http, except = "" }: ProxySettings): string | undefined {
  const proxy = url.protocol === "https:" ? https : http;
  if (!proxy || isLoopback(url.hostname)) return undefined;
  const entries = except.toLowerCase().split(",");
  return entries.some((entry) => isExcepted(url, entry.trim())) ? undefined : proxy;
}

function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/** By hand, since the libraries for this know neither ranges of addresses nor that a name covers its subdomains. */
function isExcepted(url: URL, entry: string): boolean {
  const { BlockList, isIP } = process.getBuiltinModule("node:net");
  const host = hostOf(url);
  const [address = "", bits] = entry.split("/");
  if (bits !== undefined && isIP(address)) {
    const family = isIP(address) === 4 ? "ipv4" : "ipv6";
    if (isIP(host) !== isIP(address) || !/^\d+$/.test(bits) || Number(bits) > (family === "ipv4" ? 32 : 128))
      return false;
    const range = new BlockList();
    range.addSubnet(address, Number(bits), family);
    return range.check(host, family);
  }
  const [, name = "", port] = (isIP(entry) ? undefined : /^\[?(.*?)\]?(?::(\d+))?$/.exec(entry)) ?? [entry, entry];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  const domain = name.replace(/^\*\./, ".");
  return (
    entry === "*" ||
    domain === host ||
    (!!domain && !isIP(host) && host.endsWith(domain.startsWith(".") ? domain : `.${domain}`))
  );
}

export async function createAgentOptions(
  url: URL,
  tls: TlsOptions,
  proxy: string | undefined,
): Promise<RequestOptions> {
  const isSecure = url.protocol === "https:";
  if (!proxy) {
    const { Agent } = process.getBuiltinModule(isSecure ? "node:https" : "node:http") as typeof import("node:https");
    return { agent: new Agent({ ...tls, ...POOL }) };
  }
  const text = proxy.includes("://") ? proxy : `http://${proxy}`;
  const via = URL.canParse(text) ? new URL(text) : undefined;
  // The message leaves the URL out, since it may hold a password.
  if (!via || !/^(https?|socks5h?):$/.test(via.protocol))
    throw new DroverError(
      "the proxy is no http://, https:// or socks5:// URL; check proxy-url, HTTPS_PROXY and HTTP_PROXY",
    );
  const { HttpProxyAgent, HttpsProxyAgent, SocksProxyAgent } = await import("./proxy-agents.ts");
  const { keepAlive } = POOL;
  const { checkServerIdentity, rootCertificates } = process.getBuiltinModule("node:tls");
  // As in kubectl, an https:// proxy is met with the cluster's CA and the user's certificate. Public CAs hold too.
  const ca = tls.ca && [tls.ca, rootCertificates].flat();
  const toProxy = via.protocol === "https:" ? { ...tls, ca, servername: undefined } : {};
  // As in Go, a SOCKS proxy resolves the name itself.
  const agent = via.protocol.startsWith("socks")
    ? new SocksProxyAgent(via.href.replace(/^socks5:/, "socks5h:"), { keepAlive })
    : new (isSecure ? HttpsProxyAgent : HttpProxyAgent)(via, { ...toProxy, keepAlive });
  // Through a tunnel, Node.js would check a server that is named by its address against "localhost".
  return {
    ...tls,
    agent,
    checkServerIdentity: (_, certificate) => checkServerIdentity(tls.servername ?? hostOf(url), certificate),
  };
}
