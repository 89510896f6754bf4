/** `removeLabels` and `removeAnnotations`. Cleanup is for good, so it spares every key on which the policy depends. */

import { isKubernetesKey, isReservedLabel, OWN_PREFIX } from "../../../api/keys.ts";
import { isGlob, matchesGlob } from "../../../api/syntax.ts";
import type { Policy } from "../../../policy/policy.ts";
import { findSparingRead, keysSetBy, labelsReadBy, roleLabels } from "../../../policy/reads.ts";
import type { KeyRemoval } from "../../../policy/schema/node-group.ts";
import { classRecordOf } from "../../inspect/taint-claims.ts";
import type { Draft, FieldKey, Membership, View } from "../../model/index.ts";
import type { CleanupScope, Removals } from "./scope.ts";

const LISTS = [
  ["labels", "removeLabels"],
  ["annotations", "removeAnnotations"],
] as const;

export function removeKeys(draft: Draft, { view, cleaners, judge }: CleanupScope): Removals {
  const result: Removals = { writes: [], pending: [] };
  for (const [field, list] of LISTS) {
    const removals = cleaners.flatMap(({ name: group, enforced }) =>
      (enforced?.spec[list] ?? []).map((removal, index) => ({ ...removal, group, index })),
    );
    for (const key of removals.length > 0 ? draft.fields[field].keys() : []) {
      const naming = removals.filter((removal) => names(removal, key) && !isSpared({ field, key }, removal, view));
      if (naming.length === 0 || draft.owned[field].has(key)) continue;
      const { group, index } = naming.find(({ when }) => !when || judge(when).is === "yes") ?? {};
      if (group)
        result.writes.push({ field, key, value: undefined, group, reason: `${list}[${index}] of group ${group}` });
      else result.pending.push(...naming.map((removal) => removal.group));
    }
  }
  return result;
}

function names({ key: pattern }: KeyRemoval, key: string): boolean {
  if (!isGlob(pattern)) return pattern === key;
  return matchesGlob(pattern, key) && !isKubernetesKey(key) && !key.startsWith("karpenter.sh/");
}

function isSpared({ field, key }: FieldKey, removal: KeyRemoval, view: View): boolean {
  const { policy, memberships, undecided, live } = view;
  const isReserved = field === "labels" ? isReservedLabel(key) : key.startsWith(OWN_PREFIX);
  // Taking a label off could also bring the Node into a group, so the selectors of every group count.
  if (isReserved || (field === "labels" && selectingLabels(policy).has(key))) return true;
  const isUsedBy = ({ name }: Membership): boolean => {
    const spec = policy.group(name)?.spec;
    if (spec) return keysSetBy(spec).has(key) || !!findSparingRead(spec, { field, key }, removal);
    return !!policy.invalid.find((invalid) => invalid.name === name)?.words?.has(key);
  };
  return [...memberships, ...undecided].some(isUsedBy) || !!classRecordOf(live)?.keys[field].has(key);
}

const labelsOfSelectors = new WeakMap<Policy["groups"], ReadonlySet<string>>();

function selectingLabels({ groups, invalid }: Policy): ReadonlySet<string> {
  if (!labelsOfSelectors.has(groups)) {
    const selectors = [...groups.map(({ spec }) => spec), ...invalid].flatMap(({ nodes, exclude = [] }) => [
      nodes,
      ...exclude,
    ]);
    labelsOfSelectors.set(groups, new Set(selectors.flatMap((one) => [...labelsReadBy(one), ...roleLabels(one)])));
  }
  return labelsOfSelectors.get(groups) as ReadonlySet<string>;
}
