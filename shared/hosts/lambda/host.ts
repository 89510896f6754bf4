/** The AWS Lambda host. */
import type { APIGatewayProxyStructuredResultV2, Context, LambdaFunctionURLEvent } from "aws-lambda";
import { dig } from "../../base/json.ts";
import type { Report } from "../../report/report.ts";
import { formatEmf } from "../../telemetry/emf.ts";
import { jsonLog } from "../../telemetry/log.ts";
import { createSampleBuffer } from "../../telemetry/metrics.ts";
import type { App } from "../app.ts";
import type { Host } from "../runtime.ts";
import { readSettings, type Settings } from "../settings.ts";

/** Left for the answer and the metrics, before Lambda kills the call. */
const MARGIN_MS = 1000;
const DEFAULT_TIME_MS = 60_000;
/** Lambda fails a call whose result is over 6 MB. */
const MAX_RESULT_CHARACTERS = 2_000_000;

export type LambdaHandler<Result> = (
  event: unknown,
  context?: Pick<Context, "getRemainingTimeInMillis">,
) => Promise<Result>;

export type Invoke<Result> = (event: unknown, deadline: number) => Promise<Result>;
export type UrlResult = APIGatewayProxyStructuredResultV2;

/** `setUp` runs once, on the first call, and what it returns handles every call of the warm function. */
export function lambda<Result>(setUp: (host: Host) => Invoke<Result>): LambdaHandler<Result> {
  const samples = createSampleBuffer();
  let settings: Settings | undefined;
  let handle: Invoke<Result> | undefined;
  return async (event, context) => {
    const remaining = context?.getRemainingTimeInMillis?.() ?? DEFAULT_TIME_MS;
    settings ??= readSettings(process.env);
    handle ??= setUp({ settings, log: jsonLog(writeLog, settings.logLevel), measure: samples.measure });
    try {
      return await handle(event, Date.now() + remaining - Math.min(MARGIN_MS, remaining / 5));
    } finally {
      writeLog(formatEmf(samples.take(), settings.clusterName ?? "default", new Date()));
    }
  };
}

/**
 * Straight to the descriptor, before Lambda freezes the process. `console` would add a prefix that breaks EMF, and
 * `process.stderr` a tenth to a cold start, so that is only for what a full pipe does not take.
 */
function writeLog(text: string): void {
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    written = process.getBuiltinModule("node:fs").writeSync(2, bytes);
  } catch {
    // The stream below waits for room.
  }
  if (written < bytes.length) process.stderr.write(bytes.subarray(written));
}

export function isUrlEvent(event: unknown): event is LambdaFunctionURLEvent {
  return typeof dig(event, "rawPath") === "string";
}

export async function serveUrl(app: App, event: LambdaFunctionURLEvent, deadline: number): Promise<UrlResult> {
  const { rawPath, rawQueryString = "", headers = {}, requestContext, body = "", isBase64Encoded } = event;
  const response = await app({
    method: requestContext?.http?.method ?? "POST",
    path: rawPath,
    query: rawQueryString,
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    deadline,
    async readBody(maxBytes) {
      if (Buffer.byteLength(body, isBase64Encoded ? "base64" : "utf8") > maxBytes) return undefined;
      return isBase64Encoded ? Buffer.from(body, "base64").toString() : body;
    },
  });
  return { statusCode: response.status, headers: { "content-type": response.contentType }, body: response.body };
}

/** Shortens a report that Lambda would refuse. The log has every change. */
export function fitReport<R extends Report>(report: R): R {
  let fitted = report;
  const half = <T>(list: T[]): T[] => list.slice(0, list.length / 2);
  for (let cuts = 0; cuts < 16 && JSON.stringify(fitted).length > MAX_RESULT_CHARACTERS; cuts++) {
    const { nodes, unmanaged, nodeSets, warnings, errors } = fitted;
    const shortened = {
      nodes: half(nodes),
      unmanaged: half(unmanaged),
      nodeSets: nodeSets && half(nodeSets),
      warnings: warnings && half(warnings),
      errors: errors?.slice(0, 100),
    };
    fitted = { ...fitted, ...shortened, truncated: true };
  }
  return fitted;
}
