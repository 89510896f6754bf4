/** The ControllerRevisions in Drover's namespace. */

import type { ObjectMeta } from "../api/node.ts";
import { isObjectName } from "../api/syntax.ts";
import { digest } from "../base/digest.ts";
import { hasStatus, ignoreNotFound, ignoreStatus } from "./api-error.ts";
import type { KubeClient } from "./client.ts";
import { inNamespace, pathOf } from "./paths.ts";

/** The answer then leaves out each revision's data. */
const ONLY_METADATA = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

export interface Revision {
  metadata: ObjectMeta;
  data: unknown;
  revision: number;
}

/** The name of an object about this group. */
export function revisionName(group: string, suffix: string): string {
  const stem = isObjectName(group) && group.length <= 200 ? group : digest(group);
  return `drover-${stem}-${suffix}`;
}

async function collectionOf(kube: KubeClient): Promise<string> {
  return inNamespace(await kube.home(), "controllerrevisions");
}

export async function getRevision(kube: KubeClient, name: string): Promise<Revision | undefined> {
  return ignoreNotFound(kube.request<Revision>({ path: pathOf(await collectionOf(kube), name) }));
}

export async function listRevisions(kube: KubeClient, labelSelector: string): Promise<ObjectMeta[]> {
  const request = { path: await collectionOf(kube), query: { labelSelector }, accept: ONLY_METADATA };
  const { items } = await kube.request<{ items: { metadata: ObjectMeta }[] | null }>(request);
  return (items ?? []).map(({ metadata }) => metadata);
}

/** False if it exists already. */
export async function createRevision(kube: KubeClient, body: Revision): Promise<boolean> {
  const request = { method: "POST", path: await collectionOf(kube), body, isHtmlEscaped: true } as const;
  return !!(await ignoreStatus([409], kube.request(request)));
}

/**
 * The API server compares the data, which may not change, as bytes, and escapes `&`, `<` and `>` in it on a patch. So a
 * revision that was stored with those unescaped can only be made anew.
 */
export async function annotateRevision(
  kube: KubeClient,
  name: string,
  { annotations, revision }: { annotations: Record<string, string>; revision: number },
): Promise<void> {
  const path = pathOf(await collectionOf(kube), name);
  try {
    await ignoreNotFound(
      kube.request({ method: "PATCH", path, body: { metadata: { annotations }, revision }, as: "mergePatch" }),
    );
  } catch (error) {
    const stored = hasStatus(error, 422) && (await getRevision(kube, name));
    if (!stored) throw error;
    await deleteRevision(kube, name);
    await createRevision(kube, {
      metadata: { name, labels: stored.metadata.labels, annotations },
      data: stored.data,
      revision,
    });
  }
}

export async function deleteRevision(kube: KubeClient, name: string): Promise<void> {
  await ignoreNotFound(kube.request({ method: "DELETE", path: pathOf(await collectionOf(kube), name) }));
}
