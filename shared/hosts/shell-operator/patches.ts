/** Turns the Nodes of a hook run into patch operations for shell-operator to apply. */

import { type Node, nameOf } from "../../api/node.ts";
import type { JsonObject } from "../../base/json.ts";
import { formatChange, needsFact } from "../../engine/index.ts";
import { findNodeFaults } from "../../files/node-check.ts";
import { guarded } from "../../kube/nodes.ts";
import { describeFaults } from "../../policy/policy.ts";
import type { ReconcileContext } from "../../reconcile/context.ts";
import { reconcileNodes } from "../../reconcile/reconcile.ts";
import { resultFor } from "../../reconcile/result.ts";
import { measureFleet } from "../../report/fleet-metrics.ts";
import { countResult, emptyFleetStatus } from "../../report/fleet-status.ts";
import type { HookInput } from "./context.ts";

/** https://flant.github.io/shell-operator/KUBERNETES.html#jsonpatch */
export async function patchOperations(
  context: ReconcileContext,
  { nodes, complete }: HookInput,
): Promise<JsonObject[]> {
  const { log, measure } = context;
  const policy = await context.readPolicy();
  for (const fault of describeFaults(policy)) log("error", "the policy has a fault", { error: fault });
  const readable = nodes.filter((value) => {
    const [fault] = findNodeFaults(value);
    if (fault) log("error", "skipped an unreadable Node", { field: fault.path.join("."), error: fault.describe() });
    return !fault;
  });
  const results = await reconcileNodes(
    context,
    readable.map((value) => resultFor(value as unknown as Node)),
    // A patch that is applied after the hook ends cannot hold a place in a budget, nor come before an eviction.
    {
      shouldWrite: ({ needs, drain, eviction }) =>
        needsFact({ needs }, "usage") ||
        eviction !== undefined ||
        (drain !== undefined && drain.progress.state !== "Drained"),
    },
  );

  const operations: JsonObject[] = [];
  const status = emptyFleetStatus();
  for (const result of results) {
    countResult(status, result);
    const { node, plan, patch } = result;
    if (patch.length > 0 || !plan?.patch.length) continue;
    const [name, jsonPatch] = [nameOf(node), guarded(node, plan.patch)];
    operations.push({
      operation: "JSONPatch",
      apiVersion: "v1",
      kind: "Node",
      name,
      jsonPatch,
      ignoreMissingObject: true,
    });
    for (const change of plan.changes) log("info", formatChange(change), { node: name, ...change });
  }
  measure("drover_patches_total", operations.length);
  measure("drover_invalid_groups", policy.invalid.length);
  const unmanaged = results.filter(({ plan }) => plan?.groups.length === 0).map(({ node }) => nameOf(node));
  if (complete) measureFleet(status, policy, context);
  else if (unmanaged.length > 0) log("info", "Nodes match no group", { nodes: unmanaged });
  return operations;
}
