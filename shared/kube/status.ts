/** Writes a custom resource's status, and only when it has changed. */

import type { ObjectMeta } from "../api/node.ts";
import { canonicalJson, dig, digList, digText, type JsonObject } from "../base/json.ts";
import { clip, printable, timestamp } from "../base/text.ts";
import { ignoreStatus } from "./api-error.ts";
import type { KubeClient } from "./client.ts";
import { guarded } from "./nodes.ts";
import { pathOf } from "./paths.ts";

export interface StatusCondition {
  type: string;
  holds: boolean;
  reason: string;
  message: string;
}

export interface StatusUpdate {
  collection: string;
  object: { metadata: ObjectMeta; status?: unknown };
  fields: JsonObject;
  conditions: StatusCondition[];
}

/** Says whether it wrote. */
export async function updateStatus(
  kube: KubeClient,
  { collection, object, fields, conditions }: StatusUpdate,
): Promise<boolean> {
  const { name = "", generation } = object.metadata;
  const before = digList(object.status, "conditions");
  const value = {
    ...fields,
    observedGeneration: generation,
    conditions: conditions.map(({ type, holds, reason, message }) => {
      const status = holds ? "True" : "False";
      const same = before.find((old) => dig(old, "type") === type && dig(old, "status") === status);
      const lastTransitionTime = digText(same, "lastTransitionTime") ?? timestamp(Date.now());
      return {
        type,
        status,
        reason,
        message: clip(printable(message), 4096),
        observedGeneration: generation,
        lastTransitionTime,
      };
    }),
  };
  if (canonicalJson(value) === canonicalJson(object.status)) return false;
  const body = guarded(object, [{ op: "add", path: "/status", value }]);
  // Whoever came between has newer news, or the next sweep will.
  const written = await ignoreStatus(
    [404, 409],
    kube.request({ method: "PATCH", path: pathOf(collection, name, "status"), body, as: "jsonPatch" }),
  );
  return written !== undefined;
}
