/** The ConfigMap with the shapes that each group's Nodes have had. Only a review reads it. */

import * as z from "zod/mini";
import { setOrDelete } from "../api/fields.ts";
import { canonicalJson, dig, isObject, tryParseJson } from "../base/json.ts";
import { append } from "../base/lists.ts";
import type { PoolShape, Pools } from "../engine/index.ts";
import type { KubeClient } from "../kube/client.ts";
import type { Connection } from "../kube/config-map.ts";
import { getConfigMap, textIn, updateConfigMap } from "../kube/config-map.ts";
import { POOLS_NAME } from "../kube/paths.ts";

const VERSION = 1;
/** A ConfigMap holds 1 MiB. */
const MAX_BYTES = 1_000_000;

const text = z.string();
const shapesSchema = z.lazy(() =>
  z.array(
    z.object({
      name: text,
      labels: z.record(text, text),
      taints: z.optional(z.array(z.object({ key: text, value: z.optional(text), effect: text }))),
      allocatable: z.optional(z.record(text, z.number())),
      seen: text,
    }),
  ),
);

/** A group whose entry is damaged has no shapes, and is judged by its selector until it has a Node. */
export function parsePools(stored: string | undefined): Pools {
  const groups = dig(tryParseJson(stored), "groups");
  const pools = new Map<string, PoolShape[]>();
  for (const [name, shapes] of Object.entries(isObject(groups) ? groups : {}))
    setOrDelete(pools, name, shapesSchema.safeParse(shapes).data);
  return pools;
}

export async function readPools(kube: KubeClient): Promise<Pools> {
  return parsePools(textIn(await getConfigMap(kube, POOLS_NAME)));
}

export async function updatePools(connection: Connection, change: (known: Pools) => Pools): Promise<void> {
  await updateConfigMap(connection, POOLS_NAME, (stored) => {
    const known = parsePools(textIn(stored));
    const groups = fitted(change(known));
    return canonicalJson(groups) === canonicalJson(Object.fromEntries(known))
      ? {}
      : { write: { version: VERSION, groups } };
  });
}

/** The groups take turns to add a shape, so that each has one before any has two. */
function fitted(pools: Pools): Record<string, PoolShape[]> {
  const kept = new Map<string, PoolShape[]>();
  const ranked = [...pools].flatMap(([group, shapes]) => shapes.map((shape, rank) => ({ group, shape, rank })));
  let room = MAX_BYTES;
  for (const { group, shape } of ranked.sort((a, b) => a.rank - b.rank)) {
    const bytes = Buffer.byteLength(JSON.stringify([group, shape]));
    if (bytes <= room) append(kept, group, shape);
    if (bytes <= room) room -= bytes;
  }
  return Object.fromEntries(kept);
}
