/**
 * Which policy the Nodes of a page are planned with. Whatever is done to a Node follows from one that was read after it.
 * Leaving a Node alone needs no such read, so a steady sweep makes only one.
 */
import type { Node } from "../api/node.ts";
import type { Policy } from "../policy/policy.ts";
import type { ReconcileContext } from "./context.ts";
import type { NodeResult } from "./result.ts";
import { isEvicting, needsUsage } from "./result.ts";
import type { UpdateOptions } from "./update.ts";
import { updateNode } from "./update.ts";

export interface PageOptions extends UpdateOptions {
  concerns?(node: Node, policy: Policy): boolean;
}

/** Call the result once for each page, after it has been read. */
export function createUpdaters(
  context: ReconcileContext,
  options: PageOptions,
): () => (item: NodeResult) => Promise<NodeResult | undefined> {
  const { concerns } = options;
  const onlyLooking = { ...options, shouldWrite: () => false };
  let latest: Policy | undefined;
  return () => {
    let fresh: Promise<Policy> | undefined;
    return async (item) => {
      if (latest && !fresh && !concerns) {
        const result = await updateNode(context, item, latest, onlyLooking);
        if (result.plan?.patch.length === 0 && !needsUsage(result) && !isEvicting(result)) return result;
      }
      fresh ??= context.readPolicy();
      latest = await fresh;
      return (concerns?.(item.node, latest) ?? true) ? updateNode(context, item, latest, options) : undefined;
    };
  };
}
