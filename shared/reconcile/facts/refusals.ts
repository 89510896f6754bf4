/** Finds out, by dry runs, which keys of a write another admission controller refuses. */

import { type Node, nameOf } from "../../api/node.ts";
import { messageOf } from "../../base/errors.ts";
import { digText } from "../../base/json.ts";
import { type Change, fieldOf, isOnSameKey, patchFor, type RefusedChange } from "../../engine/index.ts";
import { ApiError, hasStatus } from "../../kube/api-error.ts";
import type { KubeClient } from "../../kube/client.ts";
import { patchNode } from "../../kube/nodes.ts";
import type { FactSources } from "./fetcher.ts";

/** Writes these changes and no other, as a dry run. */
export type DryRun = (changes: readonly Change[]) => Promise<unknown>;

/** The request has had no effect, and the same one would fail again. */
export function isRefusal(cause: unknown): boolean {
  return hasStatus(cause, 400, 403, 422);
}

export function dryRunOn(kube: KubeClient, node: Node): DryRun {
  return (changes) => patchNode(kube, node, patchFor(node, changes), { dryRun: "All" });
}

/** Throws if even a write with no change is refused, since no key is then to blame. */
export async function findRefused(changes: readonly Change[], dryRun: DryRun): Promise<RefusedChange[]> {
  async function among(some: readonly Change[]): Promise<RefusedChange[]> {
    const why = await dryRun(some).then(
      () => undefined,
      (error) => (isRefusal(error) ? wordsOf(error) : Promise.reject(error)),
    );
    if (!why) return [];
    if (some.length === 1) return some.map((change) => ({ change, why }));
    const half = Math.floor(some.length / 2);
    return [...(await among(some.slice(0, half))), ...(await among(some.slice(half)))];
  }
  const ofKeys = changes.filter(fieldOf);
  if (ofKeys.length === 0) return [];
  await dryRun([]);
  return among(ofKeys);
}

/** Adds them to the facts, and says whether there is a new one, so that planning again could help. */
export async function learnRefusals(
  { kube, facts }: FactSources,
  node: Node,
  changes: readonly Change[],
): Promise<boolean> {
  const known = facts.refused.get(nameOf(node)) ?? [];
  const untried = changes.filter((change) => !known.some((one) => isOnSameKey(one.change, change)));
  // If the dry runs fail, the caller reports the refusal that it met.
  const found = await findRefused(untried, dryRunOn(kube, node)).catch(() => []);
  if (found.length > 0) facts.refused.set(nameOf(node), [...known, ...found]);
  return found.length > 0;
}

function wordsOf(error: unknown): string {
  return (error instanceof ApiError && digText(error.body, "message")) || messageOf(error);
}
