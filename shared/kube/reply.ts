/** Reads a reply to a request for the API server, which may instead come from a proxy or a login page on the way. */
import type { Reply } from "../base/http.ts";
import { digText, isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import { clip, quote } from "../base/text.ts";
import { ApiError } from "./api-error.ts";

/** In place of a stranger's own status: a proxy's 404 page must not pass for a Node that is gone. */
const BAD_GATEWAY = 502;
const LONGEST_RETRY_AFTER_S = 10;

/** An admission policy or webhook refuses with 403 too, and no right would help there. */
function remedyFor(status: number, message: string): string {
  if (status === 401) return "; check the credentials";
  const isFromAdmission = /admission webhook|AdmissionPolicy/.test(message);
  return status === 403 && !isFromAdmission ? '; grant it with the RBAC that "drover manifests" prints' : "";
}

/** `what` names the request in a failure's message. */
export function readReply(what: string, server: string, reply: Reply): JsonObject | ApiError {
  const { status, text } = reply;
  const body = tryParseJson(text);
  if (status < 300 && isObject(body)) return body;
  const retryAfterMs = Math.min(LONGEST_RETRY_AFTER_S, Number(reply.headers["retry-after"]) || 0) * 1000;
  // The API server never redirects these requests, and refuses in JSON or, for an unknown path, in plain text.
  if (status < 400 || isHtml(reply)) {
    return new ApiError(
      `${what}: ${server} answered ${status} with ${describeContent(reply)}, which is not from a Kubernetes API server; check the server's address, and any proxy or login page in front of it`,
      BAD_GATEWAY,
      undefined,
      retryAfterMs,
    );
  }
  const message = digText(body, "message") ?? clip(text.trim(), 200);
  return new ApiError(`${what}: ${status} ${message}${remedyFor(status, message)}`, status, body, retryAfterMs);
}

function isHtml({ text }: Reply): boolean {
  return /^\s*</.test(text);
}

function describeContent(reply: Reply): string {
  const { status, headers, text } = reply;
  // A login page's query may hold a secret.
  const target = String(headers.location ?? "").split(/[?#]/, 1)[0];
  if (status >= 300 && status < 400) return target ? `a redirect to ${quote(target)}` : "a redirect";
  if (!text.trim()) return "an empty body";
  if (isHtml(reply)) {
    const title = /<title>([^<]+)</i.exec(text)?.[1]?.trim();
    return title ? `an HTML page titled ${quote(title)}` : "an HTML page";
  }
  return `${tryParseJson(text) === undefined ? "text that is not JSON" : "JSON that is no object"} (${quote(text.trim())})`;
}
