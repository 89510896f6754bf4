/** Reads what pods name: volumes, devices and RuntimeClasses. A kind is listed once, and only when some pod needs it. */

import type { Pod } from "../../api/pod.ts";
import { CATALOG } from "../../api/resources.ts";
import { oncePerKey } from "../../base/once.ts";
import type { Catalog, CatalogKind } from "../../engine/index.ts";
import { addToCatalog, createCatalog, kindsLackingFor } from "../../engine/index.ts";
import type { KubeClient } from "../../kube/client.ts";
import type { Discovery } from "../../kube/discovery.ts";
import { listPages } from "../../kube/list.ts";

export type CatalogReader = (pods: readonly Pod[]) => Promise<Catalog>;

export function createCatalogReader(kube: KubeClient, discover: Discovery): CatalogReader {
  const catalog = createCatalog();
  const read = oncePerKey(async (name) => {
    const kind = name as CatalogKind;
    const collection = await discover(CATALOG[kind]);
    for await (const { items } of collection ? listPages(kube, collection.path) : [])
      for (const object of items) addToCatalog(catalog, kind, object);
    catalog.known.add(kind);
  });
  return async (pods) => {
    for (;;) {
      const kinds = new Set(pods.flatMap((pod) => kindsLackingFor(pod, catalog)));
      if (kinds.size === 0) return catalog;
      for (const kind of kinds) await read(kind);
    }
  };
}
