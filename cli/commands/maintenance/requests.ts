/** Reads NodeMaintenances for a person, who may have no other right in the cluster. */

import type { Condition, ObjectMeta } from "../../../shared/api/node.ts";
import { DroverError } from "../../../shared/base/errors.ts";
import { nearest } from "../../../shared/base/spelling.ts";
import { sample } from "../../../shared/base/text.ts";
import { hasStatus } from "../../../shared/kube/api-error.ts";
import type { KubeClient } from "../../../shared/kube/client.ts";
import { listAll } from "../../../shared/kube/list.ts";
import { PATHS } from "../../../shared/kube/paths.ts";
import { REQUESTER_ROLE } from "../../../shared/manifests/rbac.ts";
import type { RequestEntry } from "../../../shared/policy/requests.ts";
import type { MaintenanceSpec } from "../../../shared/policy/schema/maintenance.ts";

/** As the API server has it, and so in the shape of the CRD. */
export interface ShownRequest {
  metadata: ObjectMeta;
  spec: MaintenanceSpec;
  status?: { observedGeneration?: number; nodes?: RequestEntry[]; unmatched?: string[]; conditions?: Condition[] };
}

export async function listRequests(kube: KubeClient): Promise<ShownRequest[]> {
  try {
    return await listAll<ShownRequest>(kube, PATHS.requests);
  } catch (error) {
    throw inRequestTerms(error);
  }
}

export function inRequestTerms(error: unknown): unknown {
  if (hasStatus(error, 404))
    return new DroverError(
      'the cluster has no NodeMaintenance resource; install it with the chart, or "drover manifests"',
    );
  return hasStatus(error, 403) && !/admission/i.test(error.message)
    ? new DroverError(`you may not do that; ask an administrator to bind you to the ClusterRole ${REQUESTER_ROLE}`)
    : error;
}

export function noSuchRequest(name: string, requests: readonly ShownRequest[]): DroverError {
  const names = requests.map(({ metadata }) => metadata.name ?? "");
  const guess = nearest(name, names);
  const others = names.length > 0 ? `there are ${sample(names, names.length, 10)}` : "there is none";
  return new DroverError(`there is no NodeMaintenance ${name}; ${guess ? `did you mean ${guess}?` : others}`);
}
