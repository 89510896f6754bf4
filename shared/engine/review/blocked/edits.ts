/** The edits that groups have had, and what a Node's labels were before one. */

import type { NodeFields } from "../../../api/fields.ts";
import type { Node } from "../../../api/node.ts";
import { nameOf } from "../../../api/node.ts";
import { matchesGlob } from "../../../api/syntax.ts";
import { digText } from "../../../base/json.ts";
import { oncePer } from "../../../base/once.ts";
import type { Group } from "../../../policy/policy.ts";
import { labelsNeededBy } from "../../fit/placement.ts";
import { meetsTerms } from "../../fit/terms.ts";
import { wouldSelect } from "../../inspect/predicate/selector.ts";
import type { NodeRecord, NodeRequirement, Placement } from "../../model/index.ts";
import { requirementsOf } from "../uses.ts";

export interface PastEdit {
  name: string;
  /** These are absent for a group that is new, and for one that is deleted. */
  before?: Group;
  after?: Group;
  /** When it was accepted. */
  since?: string;
  /** The revision that it made. */
  revision?: string;
}

interface Subject {
  member: { node: Node; record: NodeRecord; groups: readonly string[] };
  /** Without Drover's keys. */
  base(): NodeFields;
  placement: Placement;
}

/** The earlier value of each of these labels that the edit has changed on the Node. */
export function labelsBefore(
  { name, before, after }: PastEdit,
  keys: readonly string[],
  { member: { node, record, groups }, base, placement }: Subject,
): [key: string, value: string | undefined][] {
  const wasMember = (): boolean => !!before && wouldSelect(before.spec, { name: nameOf(node), labels: base().labels });
  return keys.flatMap((key): [string, string | undefined][] => {
    const [earlier, owned] = [givenBy(before, key), record.keys.labels.get(key)];
    const isMember = groups.includes(name);
    // A group that selects by another group's role has members which its selector alone does not show.
    if (earlier !== undefined && (wasMember() || (isMember && before?.spec.nodes.roles)))
      return isMember && earlier === givenBy(after, key) ? [] : [[key, earlier]];
    if (owned?.group === name) return computes(before, key) && computes(after, key) ? [] : [[key, owned.was]];
    // Nothing records a label that was computed, or that a cleanup has removed, so it is taken to be what the pod asks for.
    const isGone = (removes(after, key) && !removes(before, key)) || (computes(before, key) && !computes(after, key));
    return isMember && isGone && !base().labels.has(key) ? [[key, askedFor(placement, key)]] : [];
  });
}

/** Returns the function that picks the edits which may have changed a label of a pod's. It is asked for every Node. */
export const editsFor = oncePer((edits: readonly PastEdit[]) =>
  oncePer((placement: Placement) => {
    const keys = [...labelsNeededBy(placement)];
    const touches = (group: Group | undefined): boolean =>
      keys.some((key) => givenBy(group, key) !== undefined || computes(group, key) || removes(group, key));
    return { keys, edits: edits.filter(({ before, after }) => touches(before) || touches(after)) };
  }),
);

function computes(group: Group | undefined, key: string): boolean {
  return !!group?.spec.template?.labelsFrom?.some((source) => source.key === key);
}

function removes(group: Group | undefined, key: string): boolean {
  return !!group?.spec.removeLabels?.some((removal) => matchesGlob(removal.key, key));
}

function givenBy(group: Group | undefined, key: string): string | undefined {
  const conditional = group?.spec.conditionalTemplates?.flatMap(({ template }) => digText(template.labels, key) ?? []);
  return group?.writes.labels.get(key) ?? conditional?.[0];
}

/** Whether the label's other value meets one of the pod's requirements that its present value fails. */
export function wouldHelp(
  placement: Placement,
  key: string,
  now: string | undefined,
  other: string | undefined,
): boolean {
  return requirementsOf(placement).some(([requirement]) => {
    const meets = (value: string | undefined): boolean =>
      meetsTerms([[requirement]], { name: "", labels: { get: () => value }, taints: [] });
    return requirement.key === key && meets(other) && !meets(now);
  });
}

function askedFor({ selector, affinity = [] }: Placement, key: string): string {
  const accepted = affinity.flat().flatMap((one) => (one.key === key ? valuesMeeting(one) : []));
  return selector.find(([one]) => one === key)?.[1] ?? accepted[0] ?? "";
}

/** For a comparison, that is the number next to its bound. */
function valuesMeeting({ operator, values }: NodeRequirement): string[] {
  if (operator === "In") return values;
  return operator === "Gt" || operator === "Lt" ? [String(Number(values[0]) + (operator === "Gt" ? 1 : -1))] : [];
}
