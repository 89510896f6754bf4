/** What sweeps leave for each other: where an unfinished one stopped, when the last one finished, and the pods that wait. */
import * as z from "zod/mini";
import { tryParseJson } from "../base/json.ts";
import type { KubeClient } from "../kube/client.ts";
import { type ConfigMap, getConfigMap, swapConfigMap, textIn } from "../kube/config-map.ts";
import { BOOKMARK_NAME } from "../kube/paths.ts";
import { storedFleetStatus } from "./fleet-count.ts";

const blockedSchema = z.object({
  group: z.string(),
  workload: z.string(),
  pod: z.string(),
  pods: z.int(),
  why: z.string(),
  dueAt: z.string(),
  absentSince: z.optional(z.string()),
  isDue: z.optional(z.boolean()),
});

const schema = z.object({
  version: z.literal(1),
  finishedAt: z.optional(z.string()),
  blocked: z.optional(z.array(blockedSchema)),
  resume: z.optional(
    z.object({ token: z.optional(z.string()), after: z.optional(z.string()), tally: storedFleetStatus }),
  ),
});

export type BookmarkState = Omit<z.infer<typeof schema>, "version">;

export interface SweepBookmark extends BookmarkState {
  stored?: ConfigMap;
}

/** A damaged bookmark costs only a start from the top. */
export function parseBookmark(text: string | undefined): BookmarkState {
  const { finishedAt, resume, blocked } = schema.safeParse(tryParseJson(text)).data ?? {};
  return { finishedAt, resume, blocked };
}

export async function readBookmark(kube: KubeClient): Promise<SweepBookmark> {
  const stored = await getConfigMap(kube, BOOKMARK_NAME);
  // A place that can never move on would keep every sweep from the Nodes before it.
  return { ...parseBookmark(stored?.immutable ? undefined : textIn(stored)), stored };
}

/** Of sweeps that overlap, the first to end has its say; the other has only repeated some of its work. */
export async function writeBookmark(kube: KubeClient, { stored }: SweepBookmark, state: BookmarkState): Promise<void> {
  await swapConfigMap(kube, BOOKMARK_NAME, stored, { version: 1, ...state });
}
