/**
 * An unsealed record may be a kubelet's forgery. It is believed only where the kubelet could have done the same by
 * itself, or where today's policy, or a revision of the last minutes, writes that same value.
 */

import { FIELDS, type Field, type FieldMaps, mapKeys, type NodeFields } from "../../../api/fields.ts";
import { isPrivilegedLabel, isReservedAnnotation } from "../../../api/keys.ts";
import { isCordoned, type Node, nameOf } from "../../../api/node.ts";
import { type Group, keysOf } from "../../../policy/policy.ts";
import { conditionalRevisionOf, pacedRevisionOf } from "../../../policy/revision.ts";
import type {
  AcceptedPolicy,
  ConditionalState,
  CordonReason,
  CordonState,
  GroupRecord,
  Layer,
  NodeRecord,
  Owned,
} from "../../model/index.ts";
import { wouldSelect } from "../predicate/selector.ts";
import { firstWriter } from "../rank.ts";
import { isActive } from "./reasons.ts";
import { conditionalStateIn, undo } from "./record.ts";

const LOWEST_PRIORITY = -(2 ** 31);

interface Sealing {
  node: Node;
  live: NodeFields;
  policy: AcceptedPolicy;
  /** The templates that apply to the Node if this record is believed. */
  enforcedUnder(record: NodeRecord): Layer[];
}

export function seal(claimed: NodeRecord, sealing: Sealing): { record: NodeRecord; warnings: string[] } {
  const { node, live, policy, enforcedUnder } = sealing;
  const { uid, joined, held } = claimed;
  // Sections that this release does not know are left out: it cannot tell what a forged one would gain.
  let record: NodeRecord = {
    uid,
    joined,
    held,
    keys: plausibleKeys(claimed, policy),
    cordon: sealCordon(claimed, node),
    groups: currentRevisions(claimed, policy),
  };
  // Dropping an entry changes the base, which can change the groups that vouch for the others.
  for (let before = Infinity; countKeys(record) < before; ) {
    before = countKeys(record);
    record = { ...record, keys: confirmedKeys(record, enforcedUnder(record), sealing) };
  }
  const disowned = (["labels", "taints"] as const).flatMap((field) =>
    [...claimed.keys[field]].filter(
      ([key, { value }]) => !record.keys[field].has(key) && live[field].get(key) === value,
    ),
  );
  const warnings = disowned.map(
    ([key]) => `${key} stays as someone else's: an unsealed record lists it, but today's policy does not write it`,
  );
  return { record, warnings };
}

function plausibleKeys({ keys }: NodeRecord, policy: AcceptedPolicy): FieldMaps<Owned> {
  return mapKeys(keys, (field, key, entry) => {
    const group = policy.group(entry.group);
    const isEnforced = policy.stateOf(entry.group) === "enforced";
    if (!isEnforced && shapesJoinedWith(policy, entry.group).length === 0 && isGuarded(field, key)) return undefined;
    const was = field !== "taints" && isGuarded(field, key) ? undefined : entry.was;
    // A frozen group's name must not be a way to keep a live group's key off the Node.
    const isVouched = isEnforced || group?.writes[field].get(key) === entry.value;
    return { ...entry, priority: group && isVouched ? group.priority : LOWEST_PRIORITY, was, under: undefined };
  });
}

function shapesJoinedWith({ rollouts }: AcceptedPolicy, group: string): readonly Group[] {
  return rollouts?.joinedWith.get(group) ?? [];
}

/**
 * A claim to have joined with today's revision gains a kubelet nothing: a join is never paced. A turn, or a template
 * that is on, would.
 */
export function currentRevisions({ groups }: NodeRecord, policy: AcceptedPolicy): NodeRecord["groups"] {
  const current = new Map<string, GroupRecord>();
  for (const [name, claimed] of groups) {
    const group = policy.group(name);
    // Joins may still get a deleted group, while the groups that take its place are untried.
    const [deleted] = policy.stateOf(name) === "deleted" ? shapesJoinedWith(policy, name) : [];
    const { deletionPolicy, rollout: pace } = deleted?.spec ?? {};
    if (deletionPolicy === "Withdraw") current.set(name, { withdraw: true, pace });
    const switches = (group?.spec.conditionalTemplates ?? []).flatMap(
      ({ name: part }): [string, ConditionalState][] => {
        const { revision } = conditionalStateIn(claimed, part);
        return revision === conditionalRevisionOf(group, part) ? [[part, { revision }]] : [];
      },
    );
    const revision = claimed.revision === pacedRevisionOf(group) ? claimed.revision : undefined;
    if (revision || switches.length > 0)
      current.set(name, { revision, conditions: switches.length > 0 ? Object.fromEntries(switches) : undefined });
  }
  return current;
}

function confirmedKeys(
  { keys }: NodeRecord,
  layers: readonly Layer[],
  { node, live, policy }: Sealing,
): FieldMaps<Owned> {
  // The group may have been edited since the Node was created, or may have given the Node an earlier revision.
  // Another group's edit may also have come to hide its key.
  const revisionsOf = (group: string): readonly Group[] =>
    policy.rollouts?.joinedWith.size ? [policy.group(group) ?? [], shapesJoinedWith(policy, group)].flat() : [];
  const wasWritten = (field: Field, key: string, { group, value }: Owned): boolean =>
    revisionsOf(group).some(
      ({ writes, spec }) =>
        writes[field].get(key) === value && wouldSelect(spec, { name: nameOf(node), labels: undo(live, keys).labels }),
    );
  return mapKeys(keys, (field, key, entry) => {
    if (!isGuarded(field, key)) return entry;
    const isWritten = firstWriter(layers, field, key)?.writes[field].get(key) === entry.value;
    return isWritten ||
      wasWritten(field, key, entry) ||
      (field === "taints" && isConditionalTaint(key, entry, layers, policy))
      ? entry
      : undefined;
  });
}

/** Only a conditional template without a budget can have applied at the create. */
function isConditionalTaint(
  id: string,
  { group, part, value }: Owned,
  layers: readonly Layer[],
  policy: AcceptedPolicy,
): boolean {
  const entry = policy.group(group)?.spec.conditionalTemplates?.find(({ name }) => name === part);
  return (
    !!entry &&
    entry.maxNodes === undefined &&
    layers.some(({ name }) => name === group) &&
    keysOf(entry.template).taints.get(id) === value
  );
}

/** A claim to have been overridden or drained would excuse the Node from its rules. */
function sealCordon({ cordon }: NodeRecord, node: Node): CordonState | undefined {
  if (!cordon || !isCordoned(node)) return undefined;
  // A request's reason says when the Node's work is done, and no request takes a Node as it is created.
  const isBelieved = ({ source }: CordonReason): boolean => source !== "unknown" && source !== "maintenance";
  const reasons = cordon.reasons.filter((reason) => isActive(reason) && isBelieved(reason));
  const owned = cordon.owned && cordon.reasons.every(isBelieved);
  return reasons.length > 0 ? { owned, via: cordon.via, reasons } : undefined;
}

export function hasGuardedKey({ keys }: NodeRecord): boolean {
  return FIELDS.some((field) => [...keys[field].keys()].some((key) => isGuarded(field, key)));
}

/** A key that a registered kubelet cannot change. */
function isGuarded(field: Field, key: string): boolean {
  return field === "taints" || (field === "labels" ? isPrivilegedLabel(key) : isReservedAnnotation(key));
}

function countKeys({ keys }: NodeRecord): number {
  return keys.labels.size + keys.annotations.size + keys.taints.size;
}
