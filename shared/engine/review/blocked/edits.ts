/** The edits that groups have had, and what a Node's labels were before one. */

import type { NodeFields } from "../../../api/fields.ts";
import type { Node } from "../../../api/node.ts";
import { nameOf } from "../../../api/node.ts";
import { matchesGlob } from "../../../api/syntax.ts";
import { dig } from "../../../base/json.ts";
import type { Group } from "../../../policy/policy.ts";
import { wouldSelect } from "../../inspect/predicate/selector.ts";
import type { NodeRecord, Placement } from "../../model/index.ts";

export interface PastEdit {
  name: string;
  /** These are absent for a group that is new, and for one that is deleted. */
  before?: Group;
  after?: Group;
  /** When it was accepted. */
  since?: string;
}

interface Subject {
  member: { node: Node; record: NodeRecord; groups: readonly string[] };
  /** Without Drover's keys. */
  base: NodeFields;
  placement: Placement;
}

/** The earlier value of each of these labels that the edit has changed on the Node. */
export function labelsBefore(
  { name, before, after }: PastEdit,
  keys: readonly string[],
  { member: { node, record, groups }, base, placement }: Subject,
): [key: string, value: string | undefined][] {
  const givenBy = (group: Group | undefined, key: string): string | undefined =>
    group?.writes.labels.get(key) ??
    (group?.spec.conditionalTemplates?.flatMap(({ template }) => dig(template.labels, key) ?? [])[0] as
      | string
      | undefined);
  const removedBy = (group: Group | undefined, key: string): boolean =>
    !!group?.spec.removeLabels?.some((removal) => matchesGlob(removal.key, key));
  return keys.flatMap((key): [string, string | undefined][] => {
    const [earlier, owned] = [givenBy(before, key), record.keys.labels.get(key)];
    const isMember = groups.includes(name);
    if (before && earlier !== undefined && wouldSelect(before.spec, { name: nameOf(node), labels: base.labels }))
      return isMember && earlier === givenBy(after, key) ? [] : [[key, earlier]];
    if (owned?.group === name) return [[key, owned.was]];
    // Nothing records a label that a cleanup has removed, so it is taken to have been what the pod asks for.
    const isRemoved = isMember && removedBy(after, key) && !removedBy(before, key) && !base.labels.has(key);
    return isRemoved ? [[key, askedFor(placement, key)]] : [];
  });
}

function askedFor({ selector, affinity = [] }: Placement, key: string): string {
  const required = affinity.flat().find((one) => one.key === key && one.operator === "In");
  return selector.find(([one]) => one === key)?.[1] ?? required?.values[0] ?? "";
}
