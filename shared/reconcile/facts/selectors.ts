/** Reads the load balancers, and the objects that select Nodes. */

import { selectingKinds } from "../../api/resources.ts";
import { messageOf } from "../../base/errors.ts";
import type { Selectors, Workload } from "../../engine/index.ts";
import { addSelectors } from "../../engine/index.ts";
import { readMoreDependents } from "../../kube/home.ts";
import { listPages } from "../../kube/list.ts";
import type { FactSources } from "./fetcher.ts";

type Sources = Pick<FactSources, "kube" | "discover">;

/** A kind that cannot be read costs no other kind its review. */
export async function fetchSelectors(_: unknown, sources: FactSources): Promise<void> {
  const selectors: Selectors = { dependents: [], unknown: [] };
  const failed = (what: string) => (error: unknown) => {
    selectors.unreadable ??= `${what} cannot be read: ${messageOf(error)}`;
    return undefined;
  };
  const more = await readMoreDependents(sources.kube).catch(failed("the install's list of dependents"));
  for (const [resource, fields] of selectingKinds(more))
    await readKind(sources, selectors, resource, fields).catch(failed(resource));
  sources.facts.pods.selectors ??= selectors;
}

/** The one object, if it is still there and selects Nodes. */
export async function readSelector(sources: Sources, resource: string, only: Workload): Promise<Selectors> {
  const selectors: Selectors = { dependents: [], unknown: [] };
  await readKind(sources, selectors, resource, selectingKinds([resource]).get(resource) ?? [], only);
  return selectors;
}

async function readKind(
  { kube, discover }: Sources,
  selectors: Selectors,
  resource: string,
  fields: readonly string[],
  only?: Workload,
): Promise<void> {
  const collection = await discover(resource);
  if (!collection) return;
  const inNamespace = only?.namespace ? `,metadata.namespace=${only.namespace}` : "";
  const query = only && { fieldSelector: `metadata.name=${only.name}${inNamespace}` };
  for await (const { items } of listPages(kube, collection.path, { query }))
    for (const object of items) addSelectors(selectors, { resource, kind: collection.kind, fields }, object);
}
