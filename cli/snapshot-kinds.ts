/** What a snapshot should hold for a review, and what one lacks. */

import { resourceOf, selectingKinds } from "../shared/api/resources.ts";
import type { Workloads } from "../shared/engine/index.ts";

/** Every cluster serves these. The manual has the command that adds the kinds which only some have. */
export const SNAPSHOT_COMMAND =
  "kubectl get nodes,pods,deploy,sts,ds,cronjobs,jobs,svc,runtimeclasses,pv,pvc,sc -A -o json";

const KINDS = [
  "Pod",
  "Deployment",
  "StatefulSet",
  "DaemonSet",
  "CronJob",
  "Job",
  "Service",
  "RuntimeClass",
  "PersistentVolume",
  "StorageClass",
];

/** A kind that a snapshot has none of may be absent from the cluster too, so this is no warning. */
export function describeLacking(workloads: Workloads | undefined): string[] {
  const { objects = [], pods = [], dependents } = workloads ?? {};
  const kinds = new Set(objects.map(({ kind }) => kind));
  const resources = new Set(
    objects.map((object) => (KINDS.includes(object.kind as string) ? undefined : resourceOf(object))),
  );
  const hasDevices = pods.some(({ spec }) => spec && "resourceClaims" in spec);
  const lacking = [...KINDS, ...(hasDevices ? ["ResourceClaim", "ResourceSlice"] : [])].filter(
    (kind) => !kinds.has(kind),
  );
  if (![...selectingKinds(dependents).keys()].some((resource) => resources.has(resource)))
    lacking.push("custom resource that selects Nodes");
  if (lacking.length === 0) return [];
  const list = lacking.length > 1 ? `${lacking.slice(0, -1).join(", ")} or ${lacking.at(-1)}` : lacking[0];
  return [`--nodes holds no ${list}, so none has been looked at; "${SNAPSHOT_COMMAND}" prints the built-in kinds`];
}
