/** Questions about a record, and undoing what it lists. */

import { editFields, emptyMaps, FIELDS, type Field, type FieldMaps, type NodeFields } from "../../../api/fields.ts";
import {
  isForeignRecord,
  isReservedAnnotation,
  isReservedLabel,
  isReservedTaint,
  PARSED_ANNOTATIONS,
  STATE_ANNOTATION,
  splitTaintId,
  taintId,
} from "../../../api/keys.ts";
import type { Node } from "../../../api/node.ts";
import { dig } from "../../../base/json.ts";
import { requestBehind } from "../../../policy/requests.ts";
import type {
  Cause,
  ConditionalState,
  DrainProgress,
  Eviction,
  GroupRecord,
  Mark,
  MarkKind,
  NodeRecord,
  Owned,
  StagedTaint,
  Write,
} from "../../model/index.ts";

/** The cause of taking off a key that someone brought, and that no group has written. */
export const NOT_THEIRS: Cause = { reason: "only Drover may write it" };

const MARK_TITLES: Record<MarkKind, string> = {
  cordoned: "whileCordoned",
  drained: "whileDrained",
  evicting: "eviction before a NoExecute taint",
  conditional: "conditional template",
};

export const MARK_KINDS: readonly string[] = Object.keys(MARK_TITLES);

export function emptyRecord(): NodeRecord {
  return { keys: emptyMaps(), joined: [], held: false, groups: new Map() };
}

export function recordText(node: Node | undefined): string | undefined {
  return node?.metadata.annotations?.[STATE_ANNOTATION];
}

/** The Node as everyone else made it. A key that no longer holds Drover's value is someone's edit, and stays. */
export function undo(live: NodeFields, owned: FieldMaps<Owned>): NodeFields {
  const writes: Omit<Write, keyof Cause>[] = [];
  for (const field of FIELDS) {
    for (const [key, { value, was }] of owned[field]) {
      if (live[field].get(key) === value) writes.push({ field, key, value: was });
    }
  }
  return editFields(live, writes);
}

/** Whether a record may claim this key. Undoing any other could do harm, whoever wrote the entry. */
export function isOwnable(field: Field, key: string): boolean {
  if (field === "labels") return !isReservedLabel(key);
  if (field === "taints") return !isReservedTaint(splitTaintId(key).key);
  return isForeignRecord(key) || !(isReservedAnnotation(key) || PARSED_ANNOTATIONS.includes(key));
}

/** Every group that the record names. */
export function groupsIn(record: NodeRecord): Set<string> {
  return new Set([...record.joined, ...ownersIn(record), ...record.groups.keys()]);
}

/** The groups that hold a key or a cordon reason. */
export function ownersIn({ keys, cordon }: Pick<NodeRecord, "keys" | "cordon">): Set<string> {
  const groups = new Set<string>();
  for (const field of FIELDS) {
    for (const top of keys[field].values())
      for (let entry: Owned | undefined = top; entry; entry = entry.under)
        if (!requestBehind(entry.group)) groups.add(entry.group);
  }
  for (const { group } of cordon?.reasons ?? []) if (group) groups.add(group);
  return groups;
}

/** Every mark that the record lists. Of those on one key, the uppermost comes first. */
export function marksIn(keys: FieldMaps<Owned>): Mark[] {
  const marks: Mark[] = [];
  for (const field of FIELDS) {
    for (const [key, top] of keys[field]) {
      for (let entry: Owned | undefined = top; entry?.mark; entry = entry.under)
        marks.push({ field, key, entry, reason: describeOwner(entry) });
    }
  }
  return marks;
}

/** The part of a group that a key comes from, such as `conditional template sick of group gpu`. */
export function describeOwner({ mark, part, group }: Owned): string {
  return `${mark ? MARK_TITLES[mark] : "template"}${part ? ` ${part}` : ""} of ${titleOfOwner(group)}`;
}

/** Such as `group gpu` or `NodeMaintenance bios`. */
export function titleOfOwner(owner: string): string {
  if (owner === CONTROL_PLANE) return owner;
  const request = requestBehind(owner);
  return request ? `NodeMaintenance ${request}` : `group ${owner}`;
}

/** Whether Drover has begun to evict the Node's pods for a taint. */
export function isEvictingForTaint({ eviction }: NodeRecord): boolean {
  return !!eviction && !eviction.progress.awaitsStart;
}

export function conditionalStateIn(entry: GroupRecord | undefined, name: string): ConditionalState {
  return (dig(entry?.conditions, name) as ConditionalState | undefined) ?? {};
}

/** Whether pods are being evicted for a taint that the group gives or takes back. */
export function evictsFor(eviction: Eviction | undefined, group: string): boolean {
  return !!eviction?.taints.some((taint) => taint.group === group || taint.from === group);
}

export function stagedTaintId({ key }: Pick<StagedTaint, "key">): string {
  return taintId({ key, effect: "NoExecute" });
}

/** Whether pods are being evicted already so that the group can give a taint this value. */
export function isStaged({ eviction }: NodeRecord, { field, key, value, group }: Omit<Write, "reason">): boolean {
  const staged = field === "taints" ? eviction?.taints.find((taint) => stagedTaintId(taint) === key) : undefined;
  return !!staged && staged.value === value && staged.group === group;
}

export function isStuck(progress: DrainProgress | undefined): boolean {
  return progress?.state === "Blocked" || progress?.state === "TimedOut";
}

/** The owner of the budget that control-plane Nodes have by default. No group's name has a space. */
export const CONTROL_PLANE = "the control plane";
