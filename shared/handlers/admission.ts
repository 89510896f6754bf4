/**
 * The mutating webhook. It always allows: on any doubt it answers with no patch and a warning.
 * https://kubernetes.io/docs/reference/access-authn-authz/extensible-admission-controllers/#response
 */

import { fieldsOf } from "../api/fields.ts";
import { FIELD_MANAGER, PROBE_KEY, PROBES } from "../api/keys.ts";
import { isCordoned, type Node } from "../api/node.ts";
import { withTimeout } from "../base/async.ts";
import { DroverError, messageOf } from "../base/errors.ts";
import { dig, digList, digText, isObject, type JsonObject } from "../base/json.ts";
import { clip, printable } from "../base/text.ts";
import type { AcceptedPolicy } from "../engine/index.ts";
import { type Actor, type Change, type NodePlan, planNode, recordText } from "../engine/index.ts";
import { findNodeFaults } from "../files/node-check.ts";
import { formatPath } from "../files/place.ts";
import type { Pause } from "../policy/pause.ts";
import type { HostServices } from "../reconcile/context.ts";

/**
 * Lets a burst of joins share one read, and a create with the update that seals it. Any later update could undo a fresher
 * policy's work, so it never uses the cache.
 */
const CREATE_CACHE_MS = 1000;
const DEFAULT_TIME_LIMIT_MS = 2500;
const MAX_WARNING_LENGTH = 256;
const MAX_USER_LENGTH = 256;

export type AdmissionRequest = JsonObject & { uid: string };

export interface AdmissionResponse {
  uid: string;
  allowed: true;
  patchType?: "JSONPatch";
  /** Base64. */
  patch?: string;
  warnings?: string[];
}

/** `timeoutMs` is how long the API server waits; half of it is left for the way back. */
export type Admit = (request: AdmissionRequest, timeoutMs?: number) => Promise<AdmissionResponse>;

/** Each `deadline` is in epoch milliseconds. */
export interface PolicyReader {
  policy(deadline: number): Promise<AcceptedPolicy>;
  /** `undefined` where the webhook has no cluster to ask. */
  pause(deadline: number): Promise<{ pause?: Pause } | undefined>;
}

export function requestIn(review: unknown): AdmissionRequest | undefined {
  const request = dig(review, "request");
  const isReview = (dig(review, "kind") ?? "AdmissionReview") === "AdmissionReview";
  return isReview && isObject(request) && digText(request, "uid") ? (request as AdmissionRequest) : undefined;
}

function isRead(found: { pause?: Pause } | undefined): boolean {
  return found !== undefined && !found.pause?.unreadable;
}

export function createAdmit({ log, measure }: HostServices, reader: PolicyReader): Admit {
  let cache: { policy: AcceptedPolicy | Promise<AcceptedPolicy>; until: number } | undefined;

  function readPolicy(isJoin: boolean, limitMs: number): AcceptedPolicy | Promise<AcceptedPolicy> {
    const now = Date.now();
    if (isJoin && cache && now < cache.until) {
      return cache.policy instanceof Promise ? withTimeout(cache.policy, limitMs, "reading the policy") : cache.policy;
    }
    const reading = reader.policy(now + limitMs);
    const entry: typeof cache = { policy: reading, until: now + CREATE_CACHE_MS };
    reading.then(
      (policy) => Object.assign(entry, { policy }),
      () => Object.assign(entry, { until: 0 }),
    );
    cache = entry;
    return withTimeout(reading, limitMs, "reading the policy");
  }

  async function plan(
    request: AdmissionRequest,
    limitMs: number,
  ): Promise<{ plan: NodePlan; warnings: string[] } | undefined> {
    const actor = actorOf(request);
    if (!actor) return undefined;
    const node = checked(request.object, "object");
    const previous =
      actor.operation === "UPDATE" && request.oldObject ? checked(request.oldObject, "oldObject") : undefined;
    const deadline = Date.now() + limitMs;
    const readPause = (): ReturnType<PolicyReader["pause"]> =>
      withTimeout(reader.pause(deadline), deadline - Date.now(), "reading the pause");
    const [policy, now] = [await readPolicy(actor.operation === "CREATE" || isUnsealed(previous), limitMs), new Date()];
    let planned = planNode({ node, policy, actor, now, facts: { previous, isPauseUnread: true } });
    // What also waits for a count of the budgets will not start here anyway.
    if (planned.waiting.some(({ needs }) => needs.length === 1 && needs[0]?.kind === "pause")) {
      // A pause that cannot be read may be there. Joins and repairs go on all the same, and the sweep lands the rest.
      const found = await readPause().catch((error) => ({ pause: { unreadable: messageOf(error) } }));
      planned = planNode({ node, policy: { ...policy, pause: found?.pause }, actor, now, facts: { previous } });
    }
    const probe =
      request.dryRun === true && actor.role === "privileged" ? node.metadata.annotations?.[PROBE_KEY] : undefined;
    if (probe === PROBES.webhook || (probe === PROBES.pause && isRead(await readPause()))) {
      planned.patch.push({
        op: "add",
        path: `/metadata/annotations/${PROBE_KEY.replace("/", "~1")}`,
        value: PROBES.answer,
      });
    }
    return {
      plan: planned,
      warnings: [...(previous ? overruled(planned.changes, previous) : []), ...planned.warnings],
    };
  }

  return async (request, timeoutMs = Infinity) => {
    const started = process.uptime();
    const response: AdmissionResponse = { uid: request.uid, allowed: true };
    let outcome = "unchanged";
    try {
      const result = await plan(request, Math.min(DEFAULT_TIME_LIMIT_MS, timeoutMs / 2));
      if (result?.warnings.length) response.warnings = result.warnings.map(asWarning);
      if (result?.plan.patch.length) {
        const { patch, changes } = result.plan;
        const { name: node, operation, dryRun } = request;
        log("info", "admitted with a patch", {
          node,
          operation,
          dryRun,
          changes,
          warnings: response.warnings,
        });
        Object.assign(response, {
          patchType: "JSONPatch",
          patch: Buffer.from(JSON.stringify(patch)).toString("base64"),
        });
        outcome = "patched";
      }
    } catch (error) {
      outcome = "error";
      log("error", "admitted unchanged", { node: digText(request, "name"), error: messageOf(error) });
      response.warnings = [asWarning(`the Node is left as it is until the next sweep: ${messageOf(error)}`)];
    }
    measure("drover_admissions_total", 1, { outcome });
    measure("drover_admission_duration_seconds", process.uptime() - started);
    return response;
  };
}

/** `undefined` for a request that Drover has no business with, should a host send it past the match conditions. */
function actorOf(request: AdmissionRequest): Actor | undefined {
  const { operation, subResource, userInfo, options } = request;
  if ((digText(request, "kind", "kind") ?? "Node") !== "Node" || digText(request, "kind", "group") || subResource)
    return undefined;
  const isKubelet =
    digList(userInfo, "groups").includes("system:nodes") && !!digText(userInfo, "username")?.startsWith("system:node:");
  if (operation === "CREATE") return { role: isKubelet ? "kubelet" : "privileged", operation };
  if (operation !== "UPDATE" || isKubelet || dig(options, "fieldManager") === FIELD_MANAGER) return undefined;
  return {
    role: "privileged",
    operation,
    user: clip(digText(userInfo, "username") ?? "", MAX_USER_LENGTH) || undefined,
  };
}

function checked(value: unknown, field: string): Node {
  const [fault] = findNodeFaults(value);
  if (fault) throw new DroverError(`request.${field}.${formatPath(fault.path)}: ${fault.describe()}`);
  return value as Node;
}

/** Changes that put back what this very request took away. Its author should hear of those. */
function overruled(changes: readonly Change[], previous: Node): string[] {
  const { labels, annotations, taints } = fieldsOf(previous);
  const stored = { label: labels, annotation: annotations, taint: taints };
  return changes.flatMap(({ kind, key, to, reason }) => {
    if (kind === "cordon") return to === "true" && isCordoned(previous) ? `the Node stays cordoned by ${reason}` : [];
    if (kind !== "label" && kind !== "annotation" && kind !== "taint") return [];
    return stored[kind].get(key) === to ? `your change to the ${kind} ${key} is undone: ${reason}` : [];
  });
}

function asWarning(text: string): string {
  return clip(printable(`drover: ${text}`), MAX_WARNING_LENGTH);
}

/** Whether the Node has a record from its create, and nothing has written to that since. */
function isUnsealed(stored: Node | undefined): boolean {
  const record = recordText(stored);
  return record !== undefined && !record.includes(`"uid":`);
}
