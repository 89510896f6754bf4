/** Signed calls to AWS. */

import aws4 from "aws4";
import { backoff, sleep } from "../base/async.ts";
import { DroverError, messageOf } from "../base/errors.ts";
import { exchange, type Reply } from "../base/http.ts";
import type { ProxySettings } from "../base/proxy.ts";
import { createAgentOptions, proxyFor } from "../base/proxy.ts";

const ATTEMPTS = 3;
const TIMEOUT_MS = 3000;

/** The partitions that are not under amazonaws.com, by how their regions' names begin. */
const DOMAINS = Object.entries({
  "cn-": "amazonaws.com.cn",
  "eusc-": "amazonaws.eu",
  "us-iso-": "c2s.ic.gov",
  "us-isob-": "sc2s.sgov.gov",
  "eu-isoe-": "cloud.adc-e.uk",
  "us-isof-": "csp.hci.ic.gov",
});

/** By signing name. */
type Service = "sts" | "eks" | "autoscaling";

/** What is missing is a fault only once a call needs it. */
export interface AwsSettings {
  region?: string;
  credentials?: { accessKeyId: string; secretAccessKey: string; sessionToken?: string };
  /** In place of the public ones. */
  endpoints: Partial<Record<Service, string>>;
  /** As the tag `kubernetes.io/cluster/<name>` gives it. */
  clusterName?: string;
  proxies?: ProxySettings;
}

export interface AwsRequest {
  service: Service;
  method?: "GET" | "POST";
  path: string;
  headers?: Record<string, string>;
  body?: string;
}

function regionOf({ region }: AwsSettings): string {
  if (!region) throw new DroverError("no AWS region is configured; set AWS_REGION");
  return region;
}

function credentialsOf({ credentials }: AwsSettings): aws4.Credentials {
  if (credentials) return credentials;
  throw new DroverError("no AWS credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or use a kubeconfig");
}

function publicEndpoint(service: Service, region: string): URL {
  const domain = DOMAINS.find(([start]) => region.startsWith(start))?.[1] ?? "amazonaws.com";
  return new URL(`https://${service}.${region}.${domain}`);
}

/** A URL that carries its own signature. It is for someone else to fetch, so it always names the public endpoint. */
export function presign({ service, path, headers }: AwsRequest, aws: AwsSettings, now: Date): string {
  const region = regionOf(aws);
  const { host, origin } = publicEndpoint(service, region);
  const dated = `${path}&X-Amz-Date=${now.toISOString().replace(/[-:]|\.\d+/g, "")}`;
  return origin + aws4.sign({ service, region, host, path: dated, headers, signQuery: true }, credentialsOf(aws)).path;
}

/** Tries again after throttling, a server's fault or silence. Any other answer is the caller's to read. */
export async function callAws(request: AwsRequest, aws: AwsSettings, deadline = Infinity): Promise<Reply> {
  const { service, method = "GET", body } = request;
  const region = regionOf(aws);
  const url = new URL(request.path, aws.endpoints[service] ?? publicEndpoint(service, region));
  const unsigned = { service, region, method, body, host: url.host, path: url.pathname + url.search };
  const proxy = proxyFor(url, aws.proxies ?? {});
  const agentOptions = proxy ? await createAgentOptions(url, {}, proxy) : {};
  for (let attempt = 1; ; attempt++) {
    const { headers } = aws4.sign({ ...unsigned, headers: { ...request.headers } }, credentialsOf(aws));
    const pause = backoff(attempt, 100, 1000);
    const isLast = (): boolean => attempt === ATTEMPTS || Date.now() + pause >= deadline;
    try {
      const reply = await exchange(url, {
        ...agentOptions,
        method,
        headers,
        body,
        timeoutMs: Math.min(TIMEOUT_MS, deadline - Date.now()),
      });
      const passing = reply.status >= 500 || reply.status === 429 || reply.text.includes("<Code>Throttling</Code>");
      if (!passing || isLast()) return reply;
    } catch (error) {
      if (isLast())
        throw new DroverError(`cannot reach ${url.origin}: ${messageOf(error)}; check the function's network`);
    }
    await sleep(pause);
  }
}
