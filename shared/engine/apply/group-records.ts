/** What the record is to say of each group, once the plan is known. */

import type { Group } from "../../policy/policy.ts";
import { revisionOf } from "../../policy/revision.ts";
import { isKept } from "../inspect/owners.ts";
import { conditionalStateIn, evictsFor, ownersIn } from "../inspect/record/record.ts";
import { startOfWait } from "../inspect/time.ts";
import type {
  Conditional,
  ConditionalState,
  GroupRecord,
  Mark,
  NodeRecord,
  Turn,
  View,
  Wanted,
} from "../model/index.ts";
import { isCleanupCurrent, isExempt } from "../propose/exemptions.ts";
import { withBelievedStart } from "../propose/turns.ts";
import type { Removals } from "../shape/cleanup/scope.ts";
import { isHeld } from "../shape/wanted.ts";
import type { Shaped } from "./edits.ts";

/** It matches no group's revision, so whatever differs is an edit. */
const OUTDATED = "outdated";

export interface GroupsOutcome {
  wanted: Wanted;
  shaped: Shaped;
  removals: Removals;
  record: Omit<NodeRecord, "groups">;
}

export function recordGroups(outcome: GroupsOutcome, view: View): NodeRecord["groups"] {
  const { wanted, shaped } = outcome;
  const names = new Set([...view.record.groups.keys(), ...shaped.turns.keys(), ...shaped.unfinished]);
  for (const { name, spec } of view.enforced) if (spec.rollout || spec.deletionPolicy === "Withdraw") names.add(name);
  for (const { group } of wanted.conditionals) names.add(group);

  const groups = new Map<string, GroupRecord>();
  for (const name of names) {
    const state = view.stateOf(name);
    if (state === "released") continue;
    const entry = isKept(state) ? keptEntry(name, outcome, view) : liveEntry(name, outcome, view);
    if (entry && Object.values(entry).some(Boolean)) groups.set(name, entry);
  }
  return groups;
}

/** For a group that is frozen, or deleted and orphaned. */
function keptEntry(name: string, { record }: GroupsOutcome, view: View): GroupRecord | undefined {
  const [prior, group] = [view.record.groups.get(name), view.policy.group(name)];
  if (!prior || (view.stateOf(name) === "deleted" && !ownersIn(record).has(name))) return undefined;
  const entry = { ...prior, turn: prior.turn && withBelievedStart(prior.turn, view.now) };
  if (prior.revision && uncoversComputedLabel(name, record, view)) entry.revision = OUTDATED;
  return group && group.spec.deletionPolicy !== "Withdraw" ? { ...entry, withdraw: undefined, pace: undefined } : entry;
}

/** Once the group is enforced again, that label would pass for one that follows the Node, and land everywhere at once. */
function uncoversComputedLabel(name: string, { keys }: GroupsOutcome["record"], { policy, record }: View): boolean {
  const computed = policy.group(name)?.spec.template?.labelsFrom?.map(({ key }) => key);
  const words = policy.invalid.find((group) => group.name === name)?.words;
  return [...(computed ?? words ?? [])].some((key) => record.keys.labels.has(key) && !keys.labels.has(key));
}

/** For a group that is enforced, or is being withdrawn. */
function liveEntry(name: string, outcome: GroupsOutcome, view: View): GroupRecord | undefined {
  const [prior, group] = [view.record.groups.get(name), view.policy.group(name)];
  const isMember = view.enforced.some((member) => member.name === name);
  const turn = turnAfter(name, outcome, view);
  if (!isMember && !turn && !ownersIn(outcome.record).has(name)) return undefined;
  const conditions = conditionalStates(name, outcome, view);
  if (!group) return { withdraw: true, pace: prior?.pace, turn, conditions };
  // A deleted group asks anew only of a Node that joins it, since a restored Node waits to see its group again.
  const isSettled = group.isShapeOnly && view.record.uid && ownersIn(view.record).has(name);
  const withdraw = isSettled ? prior?.withdraw : group.spec.deletionPolicy === "Withdraw" || undefined;
  const { revision, uncleaned } = isMember ? takenOf(group, turn, outcome, view) : {};
  const isUnchanged = !outcome.shaped.edited.has(name) && !isExempt(view, name);
  const isExcused = turn ? turn.soakOnly : revision === prior?.revision ? prior?.excused : isUnchanged;
  const lastGood = outcome.shaped.healthyBefore.has(name) ? (prior?.revision ?? prior?.lastGood) : prior?.lastGood;
  return {
    revision,
    excused: (!!revision && isExcused) || undefined,
    lastGood: (revision ?? turn) && lastGood !== revision ? lastGood : undefined,
    uncleaned,
    withdraw,
    pace: withdraw && group.spec.rollout,
    turn,
    conditions,
  };
}

/** How much of the group the Node has taken. */
function takenOf(
  group: Group,
  turn: Turn | undefined,
  { shaped, removals, record }: GroupsOutcome,
  view: View,
): GroupRecord {
  const { name } = group;
  const [prior, current] = [view.record.groups.get(name), revisionOf(group)];
  if (!group.spec.rollout) {
    // Only a turn notes a revision here. It stays for as long as the Node's health may tell of it.
    const isUntouched = shaped.unfinished.has(name) && !shaped.edited.has(name);
    const isKnown = turn ? turn.revision === current : prior?.revision === current || isUntouched;
    return isKnown ? { revision: turn ? current : prior?.revision } : {};
  }
  const isDue = shaped.unfinished.has(name) || (evictsFor(record.eviction, name) && prior?.revision !== current);
  if (isDue && shaped.edited.has(name)) return {};
  if (isDue && prior?.revision !== current) return prior?.revision ? prior : {};
  // Cleanup that waits for its `when` has not been taken, since it would otherwise fire on every Node at once.
  const isPending = isDue || (removals.pending.includes(name) && !isExempt(view, name));
  return { revision: current, uncleaned: (isPending && !isCleanupCurrent(view, name)) || undefined };
}

/** The soak begins when a taint's eviction ends. */
function turnAfter(name: string, { shaped, record }: GroupsOutcome, view: View): Turn | undefined {
  const turn = shaped.turns.get(name);
  const hasEvicted = evictsFor(view.record.eviction, name) && !evictsFor(record.eviction, name);
  return turn && hasEvicted
    ? { ...turn, since: startOfWait(view.now), revision: revisionOf(view.policy.group(name)) }
    : turn;
}

function conditionalStates(group: string, { wanted, shaped }: GroupsOutcome, view: View): GroupRecord["conditions"] {
  let states: GroupRecord["conditions"];
  for (const conditional of wanted.conditionals) {
    if (conditional.group !== group) continue;
    // One that stays on while its key waits must still count down its `holdFor`, or it would never switch off.
    const staysOn = !conditional.isEdited && conditional.wasOn && conditional.state?.on;
    const state =
      isHeld(conditional, shaped.waitingEdits) && !staysOn
        ? conditionalStateIn(view.record.groups.get(group), conditional.name)
        : withRevision(conditional, view);
    if (state && Object.values(state).some(Boolean)) states = { ...states, [conditional.name]: state };
  }
  return states;
}

/** A revision counts as taken only once it is known what it does here. Until then, switching it on is still an edit. */
function withRevision(conditional: Conditional, view: View): ConditionalState | undefined {
  const { group, state, revision, isSettled, marks, recorded } = conditional;
  const valuesOf = (list: readonly Mark[]): string =>
    JSON.stringify(list.map(({ field, key, entry }) => [field, key, entry.value]).sort());
  const isTaken = isSettled || isExempt(view, group) || (!state?.falseSince && valuesOf(marks) !== valuesOf(recorded));
  return state && (isTaken ? { ...state, revision } : state);
}
