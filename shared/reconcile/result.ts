/** What became of one Node. Each step of the reconciler takes a result and returns the next. */

import { type Node, nameOf } from "../api/node.ts";
import type { PatchOperation } from "../api/patch.ts";
import { messageOf } from "../base/errors.ts";
import {
  type Change,
  type Drift,
  NO_DRIFT,
  type NodePlan,
  type NodeStatus,
  needsFact,
  nodeStatus,
  type SortedPod,
} from "../engine/index.ts";
import type { ReconcileContext } from "./context.ts";
import { isRefusal } from "./facts/refusals.ts";

export interface NodeResult {
  /** As last read or written. */
  readonly node: Node;
  /** The latest plan. Its patch is written unless there is an `error`. */
  readonly plan?: NodePlan;
  /** Everything written so far, in order. */
  readonly patch: readonly PatchOperation[];
  readonly changes: readonly Change[];
  readonly drift: Drift;
  /** The pods on the Node at the last step of its drain. */
  readonly pods?: readonly SortedPod[];
  /** What could not be looked up, and was done without. */
  readonly doubts?: readonly string[];
  /** An account of each key that another writer keeps undoing. */
  readonly contested?: readonly string[];
  readonly error?: string;
  /** What the API server said when it refused a request for the Node, in this call or at its last turn. */
  readonly refusal?: string;
  /** The Node was deleted meanwhile, which is no error. */
  readonly gone?: boolean;
}

/** A plan that has not been written. */
export type Preview = NodeResult & { plan: NodePlan };

/** It has the fields that every plan fills in, because V8 is slow to add a field to a copy. */
export function resultFor(node: Node): NodeResult {
  return { node, plan: undefined, patch: [], changes: [], drift: NO_DRIFT, contested: undefined };
}

export function asGone(result: NodeResult): NodeResult {
  return { ...result, gone: true, plan: undefined };
}

/** A failure goes on the result, so that it never stops the other Nodes. */
export function asFailed({ measure, log }: ReconcileContext, result: NodeResult, cause: unknown): NodeResult {
  const error = messageOf(cause);
  measure("drover_node_errors_total", 1);
  log("error", "cannot reconcile the Node", { node: nameOf(result.node), error });
  return { ...result, error, refusal: isRefusal(cause) ? error : result.refusal };
}

export function isOpenForWork({ error, gone }: NodeResult): boolean {
  return !error && !gone;
}

export function needsUsage({ plan, error }: NodeResult): boolean {
  return !error && !!plan && needsFact(plan, "usage");
}

/** Where a plan has an order to evict pods. */
export type OrderKind = "drain" | "eviction";

export function isEvicting(result: NodeResult): boolean {
  return isDraining(result) || (!result.error && result.plan?.eviction !== undefined);
}

export function isDraining({ plan, error }: NodeResult): boolean {
  return !error && plan?.drain !== undefined && plan.drain.progress.state !== "Drained";
}

/** `results`, in their order, with each one replaced by the later result for its Node. */
export function updated(results: readonly NodeResult[], later: readonly NodeResult[]): NodeResult[] {
  const byName = new Map(later.map((result) => [nameOf(result.node), result]));
  return results.map((result) => byName.get(nameOf(result.node)) ?? result);
}

/** Where the Node stands once the reconciler is done with it. `plan` is the result's. */
export function statusOf({ drift, error }: NodeResult, plan: NodePlan): NodeStatus {
  return nodeStatus({ plan, drift, error, isWritten: true });
}
