/** `adopt: true`: a key that a Node had by itself becomes Drover's, by being recorded as one that Drover added. */

import { FIELDS } from "../../api/fields.ts";
import { oncePer } from "../../base/once.ts";
import { sample } from "../../base/text.ts";
import type { Group, Policy } from "../../policy/policy.ts";
import { readsOf } from "../../policy/reads.ts";
import type { Cause, FieldKey, Layer, NodeRecord, View } from "../model/index.ts";

const keysReadFromBase = oncePer((groups: readonly Group[]) => {
  const reads = groups
    .flatMap(({ spec }) => readsOf(spec))
    .filter(({ purpose }) => purpose === "selects" || purpose === "feeds");
  return new Set(reads.map(({ field, key }) => `${field} ${key}`));
});

/** Selectors do not see Drover's keys. So a key that one reads stays the Node's own, or the Node would leave that group. */
export function adopts({ spec }: Layer, { field, key }: FieldKey, policy: Policy | undefined): boolean {
  if (!spec?.adopt || !policy) return false;
  return (
    !keysReadFromBase(policy.groups).has(`${field} ${key}`) && !policy.invalid.some(({ words }) => words?.has(key))
  );
}

/** Names the keys that `next` adopts, for a write that changes only the record. */
export function describeAdoption(next: NodeRecord, { record, enforced }: View): Cause | undefined {
  if (!enforced.some(({ spec }) => spec.adopt)) return undefined;
  const adopted = FIELDS.flatMap((field) =>
    [...next.keys[field]].flatMap(([key, { group, value, was, mark }]) => {
      const prior = record.keys[field].get(key);
      return !mark && was === undefined && (!prior || prior.was === value) ? { group, key } : [];
    }),
  );
  const group = adopted[0]?.group;
  const keys = adopted.filter((entry) => entry.group === group).map(({ key }) => key);
  return group ? { group, reason: `group ${group} adopts ${sample(keys.sort(), keys.length, 10)}` } : undefined;
}
