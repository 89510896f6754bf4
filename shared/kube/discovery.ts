/** Finds where the API server serves a kind. */

import { DroverError } from "../base/errors.ts";
import { dig, digList, digText } from "../base/json.ts";
import { ignoreNotFound } from "./api-error.ts";
import type { KubeClient } from "./client.ts";
import { pathOf } from "./paths.ts";

export interface ObjectName {
  apiVersion: string;
  kind: string;
  namespace?: string;
  name: string;
}

export interface ObjectAddress {
  path: string;
  /** As RBAC names them. */
  group: string;
  resource: string;
}

/** Throws, with the remedy, if the cluster has no such kind or the name does not suit its scope. */
export async function addressOf(
  kube: KubeClient,
  { apiVersion, kind, namespace, name }: ObjectName,
): Promise<ObjectAddress> {
  const group = apiVersion.includes("/") ? (apiVersion.split("/")[0] ?? "") : "";
  const root = `/${group ? "apis" : "api"}/${apiVersion}`;
  const served = await kube.share(`discovery ${root}`, (reader) => ignoreNotFound(reader.request({ path: root })));
  const found = digList(served, "resources").find(
    (entry) => dig(entry, "kind") === kind && !digText(entry, "name")?.includes("/"),
  );
  const resource = digText(found, "name");
  if (!resource)
    throw new DroverError(`the cluster serves no ${kind} in ${apiVersion}; correct the kind or the apiVersion`);
  if (dig(found, "namespaced") && !namespace) throw new DroverError(`a ${kind} has a namespace; add it`);
  if (!dig(found, "namespaced") && namespace) throw new DroverError(`a ${kind} has no namespace; remove it`);
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : "";
  return { path: pathOf(`${root}${scope}/${resource}`, name), group, resource };
}
