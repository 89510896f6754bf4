/** `plan -f`: the files lie over the cluster's groups, as after `kubectl apply`. */

import { canonicalJson } from "../../shared/base/json.ts";
import { sample } from "../../shared/base/text.ts";
import type { AcceptedPolicy } from "../../shared/engine/index.ts";
import { assemblePolicy, type CompiledGroup } from "../../shared/policy/compile/groups.ts";
import type { Group, Policy } from "../../shared/policy/policy.ts";
import type { PolicySnapshot } from "../../shared/reconcile/policy-source.ts";

export interface Overlay {
  /** The policy once the files are applied. */
  after: PolicySnapshot;
  /** The groups that the cluster has now. It is absent if they are not known. */
  deployed?: Policy;
  /** The policy without the files, given the states of the groups. */
  before?(planned: AcceptedPolicy): PolicySnapshot;
  /** Whether the files add, edit or delete the group. */
  changes(group: string | undefined): boolean;
  /** Whether they change which Nodes the group selects. */
  reselects(group: string): boolean;
  notes: string[];
}

export function overlayOf(
  own: readonly CompiledGroup[],
  found: readonly CompiledGroup[] | undefined,
  { prune }: { prune: boolean },
): Overlay {
  const names = new Set(own.map(({ name }) => name));
  const others = found?.filter(({ name }) => !names.has(name)) ?? [];
  const kept = prune ? [] : others;
  const compiled = [...own, ...kept];
  // Every group of the cluster is now in the policy, or is to be deleted.
  const whole = kept.length === 0 && { isFromFiles: true, elsewhere: found && new Set<string>() };
  const after = { policy: { ...assemblePolicy(compiled), ...whole }, compiled, stored: [] };
  if (!found) return { after, changes: () => true, reselects: () => true, notes: [] };

  const deployed = assemblePolicy(found);
  const differs = (name: string, read: (group: Group) => unknown): boolean => {
    const [was, is] = [deployed, after.policy].map((policy) => policy.group(name));
    return was && is ? canonicalJson(read(was)) !== canonicalJson(read(is)) : true;
  };
  const changed = new Set(
    [...names, ...(prune ? others.map(({ name }) => name) : [])].filter((name) => differs(name, ({ spec }) => spec)),
  );
  // What is said of a group names its place, so a group that the files repeat is taken from them both times.
  const present = [
    ...own.filter(({ name }) => !changed.has(name)),
    ...found.filter(({ name }) => changed.has(name)),
    ...kept,
  ];
  return {
    after,
    deployed,
    before({ rollouts }) {
      // Where Drover itself reads files, nothing tells what those hold now. Such groups are left as they are.
      const elsewhere = [...(rollouts?.states ?? [])].flatMap(([name, { isFromFiles }]) =>
        isFromFiles && deployed.stateOf(name) === "deleted" ? name : [],
      );
      return { policy: { ...assemblePolicy(present), elsewhere: new Set(elsewhere) }, compiled: present, stored: [] };
    },
    changes: (group) => changed.has(group ?? ""),
    reselects: (group) => changed.has(group) && differs(group, ({ spec }) => [spec.nodes, spec.exclude]),
    notes:
      others.length > 0
        ? [
            describeOthers(
              others.map(({ name }) => name),
              prune,
            ),
          ]
        : [],
  };
}

function describeOthers(others: readonly string[], isPruning: boolean): string {
  const names = sample(others, others.length, 20);
  const [groups, them] = others.length === 1 ? [`group ${names} is`, "it"] : [`the groups ${names} are`, "them"];
  const fate = isPruning
    ? `so this plan deletes ${them}`
    : `and this plan keeps ${them}; --prune shows what a deletion would do`;
  return `${groups} in the cluster but not in these files, ${fate}`;
}
