/** Everything that Drover needs in a cluster, in the order in which to apply it. */

import { NAMESPACE, SERVICE_ACCOUNT } from "../api/keys.ts";
import type { JsonObject } from "../base/json.ts";
import { LEDGER_NAME } from "../kube/paths.ts";
import { type ClientConfig, kubeletPolicy, webhook } from "./admission.ts";
import { crds } from "./crds.ts";
import type { GuardAction } from "./guard.ts";
import { guardPolicy } from "./guard.ts";
import { type Features, rbac, requesterRole } from "./rbac.ts";
import { timeZonePolicy } from "./time-zones.ts";

export interface InstallOptions extends Features {
  /** Without it there is no webhook, and Nodes wait for the next event or sweep. */
  clientConfig?: ClientConfig;
  guard?: GuardAction;
}

export function installManifests({ clientConfig, guard = "warn", ...features }: InstallOptions): JsonObject[] {
  const { namespace = NAMESPACE } = features;
  const objects: JsonObject[] = [
    ...crds(),
    { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: SERVICE_ACCOUNT, namespace } },
    // It has no data here, so that applying the manifests again leaves its reservations alone.
    { apiVersion: "v1", kind: "ConfigMap", metadata: { name: LEDGER_NAME, namespace } },
    requesterRole(),
    ...rbac(features),
    ...kubeletPolicy(),
    ...guardPolicy(guard),
    ...timeZonePolicy(),
    ...(clientConfig ? [webhook(clientConfig)] : []),
  ];
  const labels = { "app.kubernetes.io/name": "drover" };
  return objects.map((object) => ({ ...object, metadata: { ...(object.metadata as JsonObject), labels } }));
}
