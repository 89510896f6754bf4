/** Reads the cluster's NodeMaintenances. */

import { messageOf } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { NoClusterError } from "../../kube/access.ts";
import { hasStatus } from "../../kube/api-error.ts";
import type { KubeClient } from "../../kube/client.ts";
import { listAll } from "../../kube/list.ts";
import { PATHS } from "../../kube/paths.ts";
import { compileRequests } from "../../policy/compile/requests.ts";
import type { Requests, StoredRequest } from "../../policy/requests.ts";

const NO_REQUESTS: Requests = { valid: [], invalid: [] };

/** With policy from files the cluster need not have the resource, and then it has no request. */
export async function readRequests(kube: KubeClient): Promise<Requests | undefined> {
  try {
    const stored = await listAll<JsonObject & StoredRequest>(kube, PATHS.requests);
    return compileRequests(stored.map((value) => ({ value, source: `nodemaintenances/${value.metadata.name}` })));
  } catch (error) {
    if (error instanceof NoClusterError) return undefined;
    return hasStatus(error, 404) ? NO_REQUESTS : { ...NO_REQUESTS, unreadable: messageOf(error) };
  }
}
