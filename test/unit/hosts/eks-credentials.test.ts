import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { eksToken } from "../../../shared/aws/eks.ts";
import { createRuntime } from "../../../shared/hosts/runtime.ts";
import { readSettings } from "../../../shared/hosts/settings.ts";
import { listen } from "../../support/loopback.ts";
import { callerOf, environmentOf, signerOf, urlIn } from "../../support/sts.ts";

const ROLE = { accessKeyId: "ASIADUMMY", secretAccessKey: "dummy/secret+key", sessionToken: "a+b/c==" };
const USER = { accessKeyId: "AKIADUMMY", secretAccessKey: "dummy" };
const ACCOUNT = { cluster: "prod", region: "eu-west-1", keys: [ROLE, USER] };
const envOf = (key, region = "eu-west-1") => ({ ...environmentOf(key), AWS_REGION: region });
const awsOf = (env) => readSettings(env).aws;

afterEach(() => vi.useRealTimers());

describe("an EKS token", () => {
  it.each([ROLE, USER])("is the URL that an independent signer makes for $accessKeyId", async (key) => {
    expect(await signerOf(eksToken("prod", awsOf(envOf(key)), new Date()), ACCOUNT)).toBe(key);
  });

  it("is worth nothing to another cluster, with another secret, or after 15 minutes", async () => {
    const tokens = [
      eksToken("staging", awsOf(envOf(ROLE)), new Date()),
      eksToken("prod", awsOf(envOf({ ...ROLE, secretAccessKey: "other" })), new Date()),
      eksToken("prod", awsOf(envOf(ROLE)), new Date(Date.now() - 16 * 60_000)),
    ];
    for (const token of tokens) expect(await signerOf(token, ACCOUNT)).toBeUndefined();
  });

  it.each([
    ["eu-west-1", "amazonaws.com"],
    ["us-gov-west-1", "amazonaws.com"],
    ["cn-north-1", "amazonaws.com.cn"],
    ["eusc-de-east-1", "amazonaws.eu"],
    ["us-iso-east-1", "c2s.ic.gov"],
    ["us-isob-east-1", "sc2s.sgov.gov"],
    ["eu-isoe-west-1", "cloud.adc-e.uk"],
    ["us-isof-south-1", "csp.hci.ic.gov"],
  ])("names the public STS of %s, under %s, whatever endpoint is configured", (region, domain) => {
    const env = { ...envOf(ROLE, region), AWS_ENDPOINT_URL: "http://127.0.0.1" };
    expect(urlIn(eksToken("prod", awsOf(env), new Date())).origin).toBe(`https://sts.${region}.${domain}`);
  });
});

describe("a warm function", () => {
  /** `refusals` is how many requests the API server refuses even with a good token. */
  async function start({ refusals = 0, describe, env } = {}) {
    const api = await listen(async ({ headers }) => {
      const known = await signerOf(headers.authorization.replace("Bearer ", ""), ACCOUNT);
      if (known && refusals-- <= 0) return { body: { ok: true } };
      // Time passes, so that a token signed anew differs from the one before.
      vi.setSystemTime(Date.now() + 1000);
      return { status: 401, body: { message: "Unauthorized" } };
    });
    const cluster = { endpoint: api.url, certificateAuthority: { data: "Y2E=" } };
    const eks = await listen(async (request) =>
      (await callerOf(request, { ...ACCOUNT, service: "eks" }))
        ? (describe?.() ?? { body: { cluster } })
        : { status: 403 },
    );
    onTestFinished(() => [api, eks].forEach((server) => void server.close()));
    vi.useFakeTimers({ toFake: ["Date"] });
    const settings = { ...envOf(ROLE), DROVER_EKS_CLUSTER: "prod", AWS_ENDPOINT_URL: eks.url, ...env?.(api) };
    const { kube } = createRuntime({ settings: readSettings(settings), log() {}, measure() {} });
    const tokens = () => api.requests.map(({ headers }) => headers.authorization);
    return { call: () => kube.request({ path: "/version" }), tokens, eks };
  }

  it("keeps its token for a while, and signs a new one before a call that comes after 16 minutes", async () => {
    const { call, tokens, eks } = await start();
    for (const minutes of [0, 1, 16]) {
      vi.setSystemTime(Date.now() + minutes * 60_000);
      expect(await call()).toEqual({ ok: true });
    }
    const [first, second, third, ...rest] = tokens();
    expect(second).toBe(first);
    expect(third).not.toBe(first);
    expect(rest).toEqual([]);
    expect(eks.requests.map(({ url }) => url)).toEqual(["/clusters/prod"]);
  });

  it("answers a 401 with a new token and one retry", async () => {
    const { call, tokens } = await start({ refusals: 1 });
    expect(await call()).toEqual({ ok: true });
    expect([tokens().length, new Set(tokens()).size]).toEqual([2, 2]);
  });

  it("gives up at the second 401", async () => {
    const { call, tokens } = await start({ refusals: Infinity });
    await expect(call()).rejects.toThrow("401 Unauthorized");
    expect(tokens()).toHaveLength(2);
  });

  it("asks AWS nothing when it is told the endpoint and the CA", async () => {
    const { call, eks } = await start({ env: (api) => ({ DROVER_EKS_ENDPOINT: api.url, DROVER_EKS_CA: "Y2E=" }) });
    expect(await call()).toEqual({ ok: true });
    expect(eks.requests).toEqual([]);
  });

  it("says why DescribeCluster was refused, and asks again on the next call, past throttling", async () => {
    const replies = [{ status: 403, body: { message: "not yet allowed" } }, { status: 429 }];
    const { call, eks } = await start({ describe: () => replies.shift() });
    await expect(call()).rejects.toThrow("eks:DescribeCluster prod: 403 not yet allowed");
    expect(await call()).toEqual({ ok: true });
    expect(eks.requests).toHaveLength(3);
  });
});
