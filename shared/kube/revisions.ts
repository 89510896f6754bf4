/** The ControllerRevisions in Drover's namespace, each of which holds one revision of a group. */

import type { ObjectMeta } from "../api/node.ts";
import { isObjectName } from "../api/syntax.ts";
import { digest } from "../base/digest.ts";
import { dig } from "../base/json.ts";
import { ignoreNotFound, ignoreStatus } from "./api-error.ts";
import type { KubeClient } from "./client.ts";
import { inNamespace, pathOf } from "./paths.ts";

const SELECTOR_LABEL = "drover.dev/revision-of";
/** The answer then leaves out each revision's data. */
const ONLY_METADATA = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

export interface RevisionId {
  group: string;
  revision: string;
}

export function revisionName({ group, revision }: RevisionId): string {
  const stem = isObjectName(group) && group.length <= 200 ? group : digest(group);
  return `drover-${stem}-${revision}`;
}

async function collectionOf(kube: KubeClient): Promise<string> {
  return inNamespace(await kube.home(), "controllerrevisions");
}

export async function getRevisionData(kube: KubeClient, id: RevisionId): Promise<unknown> {
  return dig(await ignoreNotFound(kube.request({ path: pathOf(await collectionOf(kube), revisionName(id)) })), "data");
}

export async function listRevisions(kube: KubeClient): Promise<ObjectMeta[]> {
  const request = { path: await collectionOf(kube), query: { labelSelector: SELECTOR_LABEL }, accept: ONLY_METADATA };
  const { items } = await kube.request<{ items: { metadata: ObjectMeta }[] | null }>(request);
  return (items ?? []).map(({ metadata }) => metadata);
}

export interface RevisionNotes {
  /** It counts a group's revisions from 1, and rises when an old one is used again. */
  number: number;
  annotations: Record<string, string>;
}

/** False if it exists already. */
export async function createRevision(
  kube: KubeClient,
  id: RevisionId,
  data: unknown,
  notes: RevisionNotes,
): Promise<boolean> {
  const metadata = {
    name: revisionName(id),
    labels: { [SELECTOR_LABEL]: "NodeGroup" },
    annotations: notes.annotations,
  };
  const body = { metadata, data, revision: notes.number };
  return !!(await ignoreStatus([409], kube.request({ method: "POST", path: await collectionOf(kube), body })));
}

export async function updateRevision(
  kube: KubeClient,
  id: RevisionId,
  { number, annotations }: RevisionNotes,
): Promise<void> {
  const path = pathOf(await collectionOf(kube), revisionName(id));
  const body = { metadata: { annotations }, revision: number };
  await ignoreNotFound(kube.request({ method: "PATCH", path, body, as: "mergePatch" }));
}

export async function deleteRevision(kube: KubeClient, id: RevisionId): Promise<void> {
  await ignoreNotFound(kube.request({ method: "DELETE", path: pathOf(await collectionOf(kube), revisionName(id)) }));
}
