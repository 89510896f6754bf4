/** One Node's write: plan, patch with a precondition, and on a conflict read and plan again. */

import { type Node, nameOf } from "../api/node.ts";
import type { PatchOperation } from "../api/patch.ts";
import { backoff, mapLimited } from "../base/async.ts";
import { messageOf } from "../base/errors.ts";
import { driftOf, type Intent, type NodePlan, planNode, repairsAmong, undoneAmong } from "../engine/index.ts";
import { hasStatus } from "../kube/api-error.ts";
import { getNode, patchNode, STALE } from "../kube/nodes.ts";
import type { Policy } from "../policy/policy.ts";
import { announce, announceFights } from "./announce.ts";
import { CONCURRENCY, currentTime, type ReconcileContext } from "./context.ts";
import { isRefusal, learnRefusals } from "./facts/refusals.ts";
import { accountsOf, countRound, findRivals, isResting } from "./fights.ts";
import { asFailed, asGone, type NodeResult } from "./result.ts";

const ATTEMPTS = 8;

export interface UpdateOptions {
  intent?: Intent;
  /** Whether a Node that has been made anew counts as gone. Default: with an intent, which is for one machine. */
  sameMachine?: boolean;
  /** Answer a fight over a key less and less often. For events, which each write would otherwise bring again. */
  damp?: boolean;
  /** A plan that it turns down is left on the result, for the caller to have written. */
  shouldWrite?(plan: NodePlan): boolean;
}

/** Writes all that needs no turn. `policy` was read after the Node. */
export async function updateNode(
  context: ReconcileContext,
  start: NodeResult,
  policy: Policy,
  options: UpdateOptions,
): Promise<NodeResult> {
  const { intent, sameMachine = intent !== undefined, shouldWrite, damp } = options;
  let result = start;
  try {
    const written = await patchWithRetry(context, { node: start.node, policy, sameMachine }, async (node, current) => {
      const { plan, podError } = await planWithFacts(context, node, current, intent);
      const drift = driftOf(plan, {
        policy: current,
        now: currentTime(context),
        facts: context.lookup.facts,
      });
      const repairs = repairsAmong(plan.changes, node);
      result = { ...start, node, plan, drift, contested: accountsOf(context, node, repairs) };
      const rests =
        damp && plan.changes.every((change) => repairs.includes(change) && isResting(context, node, change));
      const patch = !rests && (shouldWrite?.(plan) ?? true) ? plan.patch : [];
      return {
        patch,
        plan,
        podError,
        repairs,
        rivals: await findRivals(context, node, patch.length > 0 ? repairs : []),
      };
    });
    if (!written) return asGone(result);
    const { patch, plan, podError, repairs, rivals } = written.decision;
    if (patch.length > 0) {
      const { node } = written;
      const undone = undoneAmong(plan.changes, node);
      await announceFights(context, node, countRound(context, node, { repairs, undone, rivals }));
      const landed = { ...plan, changes: plan.changes.filter((change) => !undone.includes(change)) };
      const contested = accountsOf(context, node, plan.changes);
      result = await noteWrite(context, { ...result, contested }, node, landed);
    }
    return podError ? asFailed(context, result, podError) : result;
  } catch (error) {
    if (!(await canDoWithout(context, result, error))) return asFailed(context, result, error);
    return context.readPolicy().then(
      (current) => updateNode(context, { ...start, node: result.node }, current, options),
      (cause) => asFailed(context, result, cause),
    );
  }
}

/** Whether the plan was refused for the sake of some of its keys, which the next plan then leaves as they are. */
export async function canDoWithout(
  context: ReconcileContext,
  { node, plan }: NodeResult,
  error: unknown,
): Promise<boolean> {
  if (!plan || !isRefusal(error) || !(await learnRefusals(context.lookup, node, plan.changes))) return false;
  context.measure("drover_node_errors_total", 1);
  context.log("error", "a key is refused, so the Node is planned without it", {
    node: nameOf(node),
    error: messageOf(error),
  });
  return true;
}

/** The one loop over conflicts. Returns the Node as stored and what was decided for it, or `undefined` if it is gone. */
export async function patchWithRetry<T extends { patch: readonly PatchOperation[] }>(
  context: ReconcileContext,
  first: { node: Node; policy: Policy; sameMachine: boolean },
  decide: (node: Node, policy: Policy) => T | Promise<T>,
): Promise<{ node: Node; decision: T } | undefined> {
  let { node, policy } = first;
  for (let tries = 1; ; tries++) {
    let decision = await decide(node, policy);
    const paused = decision.patch.length > 0 && (await context.ifPausedSince(policy));
    if (paused) decision = await decide(node, paused);
    try {
      return { decision, node: decision.patch.length > 0 ? await patchNode(context.kube, node, decision.patch) : node };
    } catch (error) {
      if (!hasStatus(error, ...STALE) || tries === ATTEMPTS) throw error;
      if (tries > 1) await context.clock.sleep(backoff(tries, 5, 250));
      const fresh = await reread(context, node, first);
      if (!fresh) return undefined;
      // Nobody came between, so the patch itself was refused.
      if (fresh.metadata.resourceVersion === node.metadata.resourceVersion) throw error;
      context.measure("drover_conflicts_total", 1);
      [node, policy] = [fresh, await context.readPolicy()];
    }
  }
}

export async function reread(
  { kube }: ReconcileContext,
  node: Node,
  { sameMachine }: { sameMachine: boolean },
): Promise<Node | undefined> {
  const fresh = await getNode(kube, nameOf(node));
  return sameMachine && fresh?.metadata.uid !== node.metadata.uid ? undefined : fresh;
}

export function rereadAll(
  context: ReconcileContext,
  results: readonly NodeResult[],
  options: { sameMachine: boolean },
): Promise<NodeResult[]> {
  return mapLimited(results, { limit: CONCURRENCY }, (result) =>
    reread(context, result.node, options).then(
      (node) => (node ? { ...result, node } : asGone(result)),
      (error) => asFailed(context, result, error),
    ),
  );
}

export async function planWithFacts(
  context: ReconcileContext,
  node: Node,
  policy: Policy,
  intent?: Intent,
): Promise<{ plan: NodePlan; podError?: string }> {
  const { facts, planWith } = context.lookup;
  const { plans, failures } = await planWith(
    () => [planNode({ node, policy, now: currentTime(context), facts, intent })],
    policy,
  );
  return { plan: plans[0] as NodePlan, podError: failures.join("; ") || undefined };
}

/** Tells of a plan that has been written, and adds it to the result. */
export async function noteWrite(
  context: ReconcileContext,
  result: NodeResult,
  node: Node,
  plan: NodePlan,
): Promise<NodeResult> {
  context.onWrite?.(node);
  context.measure("drover_patches_total", 1);
  for (const warning of plan.warnings) context.log("warn", warning, { node: nameOf(node) });
  await announce(context, node, plan.changes);
  return {
    ...result,
    node,
    plan,
    patch: [...result.patch, ...plan.patch],
    changes: [...result.changes, ...plan.changes],
  };
}
