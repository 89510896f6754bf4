/** Where a Node stands, from its plan. */

import { requestBehind } from "../../policy/requests.ts";
import type { Action, Drift, GroupProgress, HaltReason, NodePlan, NodeStatus, Waiting } from "../model/index.ts";
import { fieldOf } from "../shape/change.ts";

export interface PlannedNode {
  plan: NodePlan;
  drift?: Drift;
  /** The plan's patch is on the Node, as after a sweep. Otherwise the patch counts as pending. */
  isWritten?: boolean;
  /** Why the Node could not be reconciled. */
  error?: string;
}

export function nodeStatus(planned: PlannedNode): NodeStatus {
  const { plan, isWritten } = planned;
  const isPending = !isWritten && plan.patch.length > 0;
  const waits = plan.waiting.some(isPartOfEdit);
  return {
    sync: syncOf(planned, isPending),
    hasPendingChanges: isPending || waits || plan.record.eviction !== undefined,
    groups: progressOf(planned, isPending),
  };
}

/** Whether what waits is a cordon or its drain, as opposed to a change of keys. */
export function isCordon({ kind }: Action): boolean {
  return kind === "cordon" || kind === "drain";
}

function isPartOfEdit(entry: Waiting): boolean {
  const { kind, gate, isEdited } = entry;
  // An edited template that only the pause keeps off has yet to be checked against the pods.
  return kind === "edit" || kind === "handOver" || (gate === "pause" && !!isEdited) || !!haltOf(entry);
}

function syncOf({ plan, drift }: PlannedNode, isPending: boolean): NodeStatus["sync"] {
  if (plan.skipped) return "Skipped";
  if (isPending) return "Pending";
  if (plan.inFlight.length > 0) return "InFlight";
  if (!plan.waiting.every(isCordon) || plan.record.eviction) return "Waiting";
  if (drift?.changes.length) return "Drifted";
  if (plan.orphaned.length > 0) return "Orphaned";
  return plan.groups.length > 0 ? "InSync" : "Unmanaged";
}

function progressOf({ plan, error }: PlannedNode, isPending: boolean): GroupProgress[] {
  const { groups, places, inFlight, changes, turns, behind = [] } = plan;
  const edits = plan.waiting.filter(isPartOfEdit);
  const paced = places.flatMap(({ budget }) => (budget.kind === "rollout" ? budget.group : []));
  const changing = isPending ? changes.flatMap((change) => (fieldOf(change) && change.group) || []) : [];
  const named = [...edits, ...inFlight].map(({ group = "" }) => group);
  const stateIn = (group: string): GroupProgress => {
    const next = { group, state: "waiting", why: error ?? "the next sweep gives it the edit" } as const;
    if (isPending && turns.some((turn) => turn.kind === "rollout" && turn.group === group)) return next;
    const flight = inFlight.find((entry) => entry.group === group);
    if (flight) return { group, state: "inFlight", why: flight.why, isStalled: flight.isStalled };
    const own = edits.filter((entry) => entry.group === group);
    const waitingFor = (entry: Waiting): GroupProgress => ({
      group,
      state: "waiting",
      why: entry.why,
      ...(haltOf(entry) && { isStalled: true }),
    });
    const accepted = own.find((entry) => !isUnaccepted(entry));
    if (accepted) return waitingFor(accepted);
    if (behind.includes(group))
      return { ...next, why: error ?? edits[0]?.why ?? "it has joined with an earlier revision" };
    if (error || changing.includes(group)) return next;
    return own[0] ? { ...waitingFor(own[0]), isUnaccepted: true } : { group, state: "updated" };
  };
  return [...new Set([...groups, ...paced, ...named, ...changing])]
    .filter((owner) => !requestBehind(owner))
    .map((group) => {
      const failure = plan.failures.find((entry) => entry.group === group && entry.isOverdue && !entry.isUnknown);
      return failure ? { ...stateIn(group), failure: failure.why } : stateIn(group);
    });
}

/**
 * Why the Node's health holds the group's rollout up, which is what `rollout continue` can accept. The turn of a Node
 * that is stalled in flight may be from an earlier revision, and then it is no failure of this one.
 */
export function whyUnwell({ failures, inFlight, record, skipped }: NodePlan, group: string): string | undefined {
  const failure = failures.find((entry) => entry.group === group && !entry.needs?.length);
  const stalled =
    record.eviction || skipped ? undefined : inFlight.find((entry) => entry.group === group && entry.isStalled);
  return (failure ?? stalled)?.why;
}

/** Why the rollout has halted, if what holds this action will not pass by itself. */
export function haltOf({ code }: Waiting): HaltReason | undefined {
  return code === "CannotJudge" || code === "BudgetBlocked" ? undefined : code;
}

/** In the place of a gate's name, for an edit that is written and not accepted. */
export const UNACCEPTED = "acceptance";

export function isUnaccepted({ gate }: Waiting): boolean {
  return gate === UNACCEPTED;
}
