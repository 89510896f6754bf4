/** Reads and writes of Nodes. */
import { type Node, nameOf, type ObjectMeta, projectNode } from "../api/node.ts";
import type { PatchOperation } from "../api/patch.ts";
import { ignoreNotFound } from "./api-error.ts";
import type { KubeClient, Query } from "./client.ts";
import { type Cursor, listPages, type Page } from "./list.ts";
import { PATHS, pathOf } from "./paths.ts";

/** `undefined` if there is no such Node. */
export async function getNode(kube: KubeClient, name: string): Promise<Node | undefined> {
  const node = await ignoreNotFound(kube.request<Node>({ path: pathOf(PATHS.nodes, name) }));
  return node && projectNode(node);
}

export function listNodePages(
  kube: KubeClient,
  { query, from }: { query?: Query; from?: Cursor },
): AsyncGenerator<Page<Node>> {
  return listPages(kube, PATHS.nodes, { query, from, project: projectNode });
}

export async function listNodes(kube: KubeClient, query?: Query): Promise<Node[]> {
  const nodes: Node[] = [];
  for await (const { items } of listNodePages(kube, { query })) nodes.push(...items);
  return nodes;
}

/** A stale `replace` of the version gives 409, where a `test` gives only a generic 422. */
export function guarded({ metadata }: { metadata: ObjectMeta }, patch: readonly PatchOperation[]): PatchOperation[] {
  return [{ op: "replace", path: "/metadata/resourceVersion", value: metadata.resourceVersion }, ...patch];
}

/** How a patch fails when its Node has changed or gone. It is 422, as for an invalid one, if a path no longer exists. */
export const STALE = [404, 409, 422];

/** Fails if anyone has written to the Node since it was read. */
export async function patchNode(
  kube: KubeClient,
  node: Node,
  patch: readonly PatchOperation[],
  query?: Query,
): Promise<Node> {
  const path = pathOf(PATHS.nodes, nameOf(node));
  return projectNode(
    await kube.request<Node>({ method: "PATCH", path, query, body: guarded(node, patch), as: "jsonPatch" }),
  );
}

/** Beyond this many Nodes, one list is quicker than a read of each. */
export const MAX_NAMED = 100;
