/** Finds where the API server serves a kind. */

import { CATALOG, SERVICES, splitResource } from "../api/resources.ts";
import { DroverError } from "../base/errors.ts";
import { dig, digList, digText } from "../base/json.ts";
import { oncePerKey } from "../base/once.ts";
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

export interface Collection {
  /** It lists the objects of every namespace. */
  path: string;
  kind: string;
}

/** Every cluster serves these, so they need no discovery. */
const BUILT_IN: Record<string, Collection> = {
  [SERVICES]: { path: "/api/v1/services", kind: "Service" },
  [CATALOG.volumes]: { path: "/api/v1/persistentvolumes", kind: "PersistentVolume" },
  [CATALOG.claims]: { path: "/api/v1/persistentvolumeclaims", kind: "PersistentVolumeClaim" },
  [CATALOG.storageClasses]: { path: "/apis/storage.k8s.io/v1/storageclasses", kind: "StorageClass" },
  [CATALOG.runtimeClasses]: { path: "/apis/node.k8s.io/v1/runtimeclasses", kind: "RuntimeClass" },
};

/** Finds a kind by its `resource.group`, or `undefined` if it is not installed. */
export type Discovery = (name: string) => Promise<Collection | undefined>;

/** All the groups that are not installed cost one request together. */
export function createDiscovery(kube: KubeClient): Discovery {
  const read = oncePerKey((path) => ignoreNotFound(kube.request({ path })));
  return async (name) => {
    if (Object.hasOwn(BUILT_IN, name)) return BUILT_IN[name];
    const { resource, group } = splitResource(name);
    const served = digList(await read("/apis"), "groups").find((one) => dig(one, "name") === group);
    // The preferred version comes first, and need not have every kind of its group.
    for (const version of digList(served, "versions")) {
      const root = `/apis/${digText(version, "groupVersion")}`;
      const kind = digText(
        digList(await read(root), "resources").find((one) => dig(one, "name") === resource),
        "kind",
      );
      if (kind) return { path: `${root}/${resource}`, kind };
    }
    return undefined;
  };
}
