/** Some archives, such as OpenShift's Insights, leave the kind off their objects. */

import { HOSTNAME_LABEL } from "../api/keys.ts";
import { dig, isObject, type JsonObject } from "../base/json.ts";

const NODE_FIELDS = {
  spec: ["configSource", "externalID", "podCIDR", "podCIDRs", "providerID", "taints", "unschedulable"],
  status: ["addresses", "capacity", "conditions", "daemonEndpoints", "images", "volumesAttached", "volumesInUse"],
};

/** Only a pod and a Node can be told by their fields. In a file that `isNamed`, a Node may have been typed with next to none. */
export function guessKind(object: JsonObject, { isNamed }: { isNamed: boolean }): "Pod" | "Node" | undefined {
  const { apiVersion = "v1", kind: _, metadata, spec, status, ...rest } = object;
  if (!isObject(metadata) || String(apiVersion).includes("/")) return undefined;
  if (Array.isArray(dig(spec, "containers"))) return "Pod";
  if (dig(status, "nodeInfo") || dig(status, "allocatable")) return "Node";
  const hasOnly = (value: unknown, fields: readonly string[]): boolean =>
    !isObject(value) || Object.keys(value).every((field) => fields.includes(field));
  const isPlain = hasOnly(rest, []) && hasOnly(spec, NODE_FIELDS.spec) && hasOnly(status, NODE_FIELDS.status);
  return isPlain && !metadata.namespace && (isNamed || dig(metadata, "labels", HOSTNAME_LABEL)) ? "Node" : undefined;
}
