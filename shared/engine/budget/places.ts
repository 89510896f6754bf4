/** How a Node counts in each kind of budget. `record` is the Node's record at the moment that is counted. */

import { ROLE_PREFIX, taintId } from "../../api/keys.ts";
import { conditionOf, isCordoned, isReady, type Node, nameOf } from "../../api/node.ts";
import { digText } from "../../base/json.ts";
import { oncePer } from "../../base/once.ts";
import { DEFAULT_BUDGET, DEFAULT_PACE } from "../../policy/defaults.ts";
import type { Group } from "../../policy/policy.ts";
import type { Assignment } from "../../policy/requests.ts";
import { assignmentsOf, isDeclaredDone, isOut, isPast, ownerName } from "../../policy/requests.ts";
import { conditionalRevisionOf } from "../../policy/revision.ts";
import type { CordonRule } from "../../policy/schema/cordon.ts";
import type { ConditionalTemplate } from "../../policy/schema/group-template.ts";
import type { Rollout } from "../../policy/schema/rollout.ts";
import { whyRemoved } from "../inspect/out-of-service.ts";
import { turnPaceOf } from "../inspect/owners.ts";
import { firstWriter } from "../inspect/rank.ts";
import { isActive, isInterruption, reasonFor } from "../inspect/record/reasons.ts";
import {
  CONTROL_PLANE,
  conditionalStateIn,
  isEvictingForTaint,
  marksIn,
  ownersIn,
  stagedTaintId,
} from "../inspect/record/record.ts";
import type {
  Action,
  Budget,
  BudgetPlace,
  CordonReason,
  Failure,
  NodeRecord,
  RolloutStates,
  View,
} from "../model/index.ts";

/** What a plan has found out about a Node, beyond its record. */
export interface Findings {
  /** The cordon rules that hold, or only wait out a `for`. */
  matching?: readonly CordonRule[];
  /** The edits for which the Node needs only its turn. */
  queues?: readonly Action[];
  failures?: readonly Failure[];
}

export function placesOf(view: View, node: Node, record: NodeRecord, findings: Findings = {}): BudgetPlace[] {
  return [
    ...cordonPlaces(view, node, record),
    ...assignmentsOf(view.policy.requests, nameOf(node)).map((assignment) => requestPlace(assignment, node, record)),
    ...matchPlaces(view, findings.matching ?? []),
    ...rolloutPlaces(view, record, findings),
    ...conditionalPlaces(view, record),
  ];
}

/** The one count of the members that are out of service, whoever took them out and however. */
export function cordonPlaces({ memberships }: View, node: Node, record: NodeRecord): BudgetPlace[] {
  const isEvicting = isEvictingForTaint(record);
  const cause = isCordoned(node) ? undefined : isEvicting ? "its pods are evicted for a taint" : whyRemoved(node);
  const taken = isCordoned(node) || cause !== undefined;
  // Only Drover's own turns lock a zone, since a person's cordon or an autoscaler's mark may never end.
  const holds =
    isEvicting ||
    (isCordoned(node) && !!record.cordon?.reasons.some((reason) => tookRoom(reason) && !isInterruption(reason)));
  const [down, downSince] = [!isReady(node), notReadySince(node)];
  const places: BudgetPlace[] = [];
  for (const { name: group, cordon } of memberships) {
    if (!cordon) continue;
    const { maxUnavailable: limit, topologyKey: key } = cordon;
    const topology = key ? { key, value: digText(node.metadata.labels, key) ?? "", holds } : undefined;
    places.push({ budget: { kind: "cordon", group, limit }, taken, cause, down, downSince, topology });
  }
  const isControlPlane = ["control-plane", "master"].some(
    (role) => node.metadata.labels?.[ROLE_PREFIX + role] !== undefined,
  );
  if (isControlPlane) {
    // A Node whose group gives it another budget still counts against those that have none.
    const limit = places.length > 0 ? Number.MAX_SAFE_INTEGER : DEFAULT_BUDGET;
    places.push({ budget: { kind: "cordon", group: CONTROL_PLANE, limit }, taken, cause, down, downSince });
  }
  return places;
}

function notReadySince(node: Node): string | undefined {
  return isReady(node) ? undefined : conditionOf(node, "Ready")?.lastTransitionTime;
}

/** Whether the Node has its place in the cordon budgets already, for a cordon or for an eviction. */
export function holdsRoom({ node, facts, record, creating }: View): boolean {
  if (creating) return false;
  return isEvictingForTaint(record) || (isCordoned(facts.previous ?? node) && !!record.cordon?.reasons.some(tookRoom));
}

/** A Node that the request has drained counts until it is Ready again, so that bad work stops at `maxNodes`. */
export function requestPlace({ request, entry }: Assignment, node: Node, record: NodeRecord): BudgetPlace {
  const reason = reasonFor(record.cordon?.reasons, request);
  // A Node that has registered anew in mid-work has lost its reason.
  const taken = reason ? isActive(reason) : !!entry.drainedAt && !isPast(entry) && !isDeclaredDone(request, entry.name);
  return {
    budget: { kind: "maintenance", group: ownerName(request.name), limit: request.spec.maxNodes ?? DEFAULT_BUDGET },
    taken,
    down: !!entry.drainedAt && !isReady(node),
    downSince: entry.drainedAt ? notReadySince(node) : undefined,
    remembered: isOut(entry) ? entry.name : undefined,
  };
}

/** `drover cordon` never asked for room, nor did a cordon at the Node's create, so a drain of that Node still has to. */
function tookRoom(reason: CordonReason): boolean {
  const isBudgeted = ["rule", "cloud", "maintenance"].includes(reason.source) || reason.drain === true;
  return isActive(reason) && isBudgeted && !reason.provisional && !reason.restored;
}

export function matchPlace(group: string, rule: CordonRule, taken: boolean): BudgetPlace[] {
  const { name, maxMatching: limit } = rule;
  return limit === undefined ? [] : [{ budget: { kind: "match", group, rule: name, limit }, taken, down: false }];
}

/** A rule that was not evaluated, as on a paused Node, does not match. */
function matchPlaces({ enforced }: View, matching: readonly CordonRule[]): BudgetPlace[] {
  const places: BudgetPlace[] = [];
  for (const { name, spec } of enforced)
    for (const rule of spec.cordon?.rules ?? []) places.push(...matchPlace(name, rule, matching.includes(rule)));
  return places;
}

export function rolloutPlace(
  { layers, live }: View,
  group: string,
  pace: Rollout,
  taken: boolean,
  priority?: number,
): BudgetPlace {
  const budget: Budget = { kind: "rollout", group, limit: pace.maxNodes ?? DEFAULT_BUDGET };
  const key = pace.topologyKey;
  if (key === undefined) return { budget, taken, down: false };
  // The edit that waits may be the one that brings the label, so a template's value counts before it has landed.
  const value = (firstWriter(layers, "labels", key)?.writes ?? live).labels.get(key) ?? "";
  return { budget, taken, down: false, topology: { key, value, holds: taken, priority } };
}

/** One for each group that the Node is in, has still to leave, or has failed in. */
function rolloutPlaces(view: View, record: NodeRecord, { queues = [], failures = [] }: Findings): BudgetPlace[] {
  if (view.creating) return [];
  const groups = new Set([
    ...view.enforced.map(({ name }) => name),
    ...ownersIn(record),
    ...record.groups.keys(),
    ...groupsFailedIn(view),
  ]);
  return [...groups].flatMap((group) => {
    const pace = judgedPaceOf(view, group);
    if (!pace) return [];
    const queued = queues.find((action) => action.group === group);
    const place = rolloutPlace(view, group, pace, record.groups.get(group)?.turn !== undefined, queued?.priority);
    if (queued && place.topology) place.topology.queues = true;
    const failure = failures.find((one) => one.group === group && one.isOverdue);
    if (failure) place[failure.mayBeReplaced ? "down" : "failed"] = true;
    if (isRememberedAsFailed(view, group)) place.remembered = view.stored.metadata.uid;
    return place;
  });
}

const failuresByUid = oncePer((states: RolloutStates): Map<string, string[]> => {
  const byUid = new Map<string, string[]>();
  for (const [group, { failed = [] }] of states)
    for (const { uid } of failed) byUid.set(uid, [...(byUid.get(uid) ?? []), group]);
  return byUid;
});

/** The groups whose rollouts remember the Node as failed. It is cleared by being healthy, and not by leaving the group. */
export function groupsFailedIn({ policy: { rollouts }, stored }: View): readonly string[] {
  return (rollouts && failuresByUid(rollouts.states).get(stored.metadata.uid ?? "")) || [];
}

export function isRememberedAsFailed(view: View, group: string): boolean {
  return groupsFailedIn(view).includes(group);
}

/** A Node from which a deleted group has been withdrawn no longer has that group's pace, but may still be on its list. */
export function judgedPaceOf(view: View, group: string): Rollout | undefined {
  const isLeft = view.policy.stateOf(group) === "deleted" && isRememberedAsFailed(view, group);
  return turnPaceOf(view, group) ?? (isLeft ? DEFAULT_PACE : undefined);
}

export function conditionalPlace(group: string, entry: ConditionalTemplate, taken: boolean): BudgetPlace[] {
  const { name: rule, maxNodes: limit } = entry;
  return limit === undefined ? [] : [{ budget: { kind: "conditional", group, rule, limit }, taken, down: false }];
}

/** A Node that has still to leave a group keeps its place. */
function conditionalPlaces({ policy, enforced }: View, record: NodeRecord): BudgetPlace[] {
  const members = enforced.filter(({ spec }) => spec.conditionalTemplates).map(({ name }) => name);
  if (members.length + record.groups.size === 0) return [];
  const groups = [...new Set([...members, ...record.groups.keys()])].flatMap((name) => policy.group(name) ?? []);
  return groups.flatMap((group) =>
    (group.spec.conditionalTemplates ?? []).flatMap((entry) =>
      entry.maxNodes === undefined ? [] : conditionalPlace(group.name, entry, holdsPlace(record, group, entry)),
    ),
  );
}

/**
 * The budget of an entry with a NoExecute taint limits that taint. So an entry that gains one by an edit has to ask for
 * a place, and an entry that is renamed keeps the place that it had.
 */
export function holdsPlace(record: NodeRecord, group: Group, { name, template }: ConditionalTemplate): boolean {
  const { conditions = {} } = record.groups.get(group.name) ?? {};
  const { on, revision } = conditionalStateIn({ conditions }, name);
  if (on && revision === conditionalRevisionOf(group, name)) return true;
  const marks = marksIn(record.keys).filter(({ entry }) => entry.group === group.name && entry.mark === "conditional");
  const evicting = (template.taints ?? []).filter(({ effect }) => effect === "NoExecute").map(taintId);
  if (evicting.length === 0) return !!on || marks.some(({ entry }) => entry.part === name);

  const isOwn = (part = ""): boolean => part === name || conditionalRevisionOf(group, part) === undefined;
  const isOn = Object.entries(conditions).some(([part, state]) => state.on && isOwn(part));
  const staged = record.eviction?.taints.filter((taint) => isOn && taint.group === group.name).map(stagedTaintId);
  return evicting.some((id) => staged?.includes(id) || marks.some(({ key, entry }) => key === id && isOwn(entry.part)));
}
