/** Finds the keys that a template drops, and that stay because the Node had them before the group. */

import { FIELDS, type Field, fieldsOf } from "../../shared/api/fields.ts";
import type { Node } from "../../shared/api/node.ts";
import { nameOf } from "../../shared/api/node.ts";
import { append } from "../../shared/base/lists.ts";
import { plural, sample } from "../../shared/base/text.ts";
import type { AcceptedPolicy } from "../../shared/engine/index.ts";
import { inspectNode, recordText, shapedAs } from "../../shared/engine/index.ts";
import type { Group, Policy } from "../../shared/policy/policy.ts";
import type { Preview } from "../../shared/reconcile/result.ts";

interface Dropped {
  group: string;
  field: Field;
  key: string;
  value: string;
}

/** `deployed` is the policy as the cluster has it, for a plan of files. */
export function describeKeptKeys(previews: readonly Preview[], policy: Policy, deployed: Policy | undefined): string[] {
  const byEdits = policy.groups.flatMap((group) =>
    droppedBy(group, deployed?.group(group.name) ?? lastFinished(group, policy)),
  );
  const kept = new Map<string, string[]>();
  for (const { node, plan } of previews) {
    const dropped = [
      ...byEdits.filter(({ group }) => plan.groups.includes(group)),
      ...(plan.patch.length > 0 && recordText(node) ? listedAsFound(node, policy) : []),
    ];
    const planned = dropped.length > 0 ? fieldsOf(plan.node) : undefined;
    const stays = ({ field, key, value }: Dropped): boolean =>
      planned?.[field].get(key) === value &&
      !plan.record.keys[field].has(key) &&
      !plan.waiting.some(({ changes }) => changes?.some((change) => change.key === key)) &&
      !plan.groups.some((name) => policy.group(name)?.writes[field].has(key));
    for (const text of new Set(dropped.filter(stays).map(describeDropped))) append(kept, text, nameOf(node));
  }
  return [...kept].map(
    ([text, names]) =>
      `${text}, but it stays on ${plural(names.length, "Node")} (${sample(names, names.length)}) that had it before the group. To have it removed, apply adopt: true first, and drop the key afterwards`,
  );
}

function describeDropped({ group, field, key }: Dropped): string {
  return `group ${group} no longer sets the ${field.slice(0, -1)} ${key}`;
}

function lastFinished({ name }: Group, { rollouts }: AcceptedPolicy): Group | undefined {
  return rollouts && shapedAs(name, rollouts.states.get(name)?.finished, rollouts.written, rollouts);
}

function droppedBy({ name: group, writes }: Group, earlier: Group | undefined): Dropped[] {
  return FIELDS.flatMap((field) =>
    [...(earlier?.writes[field] ?? [])].flatMap(([key, value]) =>
      writes[field].has(key) ? [] : { group, field, key, value },
    ),
  );
}

/** The keys that the Node's record lists as having had the template's value all along. */
function listedAsFound(node: Node, policy: Policy): Dropped[] {
  const { keys } = inspectNode({ node, policy }).record;
  return FIELDS.flatMap((field) =>
    [...keys[field]].flatMap(([key, { group, value, was }]) =>
      was === value && policy.group(group) ? { group, field, key, value } : [],
    ),
  );
}
