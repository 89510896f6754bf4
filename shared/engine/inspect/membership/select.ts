/** Decides, once for each plan, which groups bear on a Node. */

import type { NodeFields } from "../../../api/fields.ts";
import { roleOf } from "../../../api/keys.ts";
import type { Group, Policy } from "../../../policy/policy.ts";
import type { Selector } from "../../../policy/schema/selector.ts";
import type { NodeRecord, Selection, Verdict } from "../../model/index.ts";
import { ownerState } from "../owners.ts";
import { describePredicate } from "../predicate/describe.ts";
import { matchSelector, type Subject } from "../predicate/selector.ts";
import { outlasts } from "../rank.ts";
import { no, YES } from "../verdict.ts";
import { enforcedMembership, invalidMembership, observingMembership, undecidedMembership } from "./membership.ts";

export function selectGroups(policy: Policy, base: Subject, own: { live: NodeFields; record: NodeRecord }): Selection {
  const selection: Selection = { memberships: [], enforced: [], undecided: [], excluded: new Map() };
  const passOver = (group: Group, { is, why }: Verdict): void => {
    if (is === "unknown") selection.undecided.push(undecidedMembership(group));
    selection.excluded.set(group.name, why ?? "");
  };
  const forNode = (group: Group): Group =>
    group.variant && own.live.annotations.has(group.variant.annotation) ? group.variant.group : group;
  const matching = policy
    .candidates(base.labels)
    .map(forNode)
    .filter((group) => {
      const verdict = matchSelector(group.spec.nodes, base);
      if (verdict.is === "unknown") passOver(group, verdict);
      return verdict.is === "yes";
    });
  const escapesAs = (name: string, exclude: readonly Selector[] | undefined, more: string[] = []): Verdict => {
    if (!exclude?.length) return YES;
    const given = [...rolesFromGroups(name, matching, base), ...rolesFromRecord(name, matching, policy, own)];
    return escapes(exclude, { ...base, givenRoles: [...given, ...more] });
  };

  const invalid = policy.invalid.filter(
    ({ name, nodes, exclude }) => matchSelector(nodes, base).is !== "no" && escapesAs(name, exclude).is !== "no",
  );
  const possibleRoles = invalid.flatMap(({ observing, roles }) => (observing ? [] : roles));
  for (const group of matching) {
    const { name, spec } = group;
    const verdict = escapesAs(name, spec.exclude);
    if (verdict.is !== "yes") passOver(group, verdict);
    else if (spec.mode === "Observe") {
      selection.memberships.push(observingMembership(group, own.record.joined.includes(name)));
    } else {
      const maybeExcluded = possibleRoles.length > 0 && escapesAs(name, spec.exclude, possibleRoles).is !== "yes";
      selection.memberships.push(enforcedMembership(group, maybeExcluded));
      selection.enforced.push(group);
    }
  }
  selection.memberships.push(...invalid.map(invalidMembership));
  return selection;
}

/** The groups that are valid and match, Observe groups included. */
export function memberNames({ memberships }: Selection): string[] {
  return memberships.filter(({ group }) => group).map(({ name }) => name);
}

function rolesFromGroups(beside: string, matching: readonly Group[], base: Subject): string[] {
  return matching.flatMap(({ name, spec, roles }) =>
    name !== beside && spec.mode === "Enforce" && roles.length > 0 && escapes(spec.exclude ?? [], base).is === "yes"
      ? roles
      : [],
  );
}

/** A role from a frozen or deleted group counts for as long as its label stays. */
function rolesFromRecord(
  beside: string,
  matching: readonly Group[],
  policy: Policy,
  { live, record }: { live: NodeFields; record: NodeRecord },
): string[] {
  return [...record.keys.labels].flatMap(([key, entry]) => {
    const role = entry.group !== beside && live.labels.get(key) === entry.value ? roleOf(key, entry.value) : undefined;
    if (role === undefined) return [];
    const rival = matching.find(({ spec, writes }) => spec.mode === "Enforce" && writes.labels.has(key));
    return outlasts(entry, ownerState({ policy, record }, entry.group), rival) ? role : [];
  });
}

function escapes(exclude: readonly Selector[], subject: Subject): Verdict {
  const verdicts = exclude.map((selector) => matchSelector(selector, subject));
  const index = verdicts.findIndex(({ is }) => is === "yes");
  if (index >= 0) return no(`exclude[${index}] matches: ${describePredicate(exclude[index] as Selector)}`);
  return verdicts.find(({ is }) => is === "unknown") ?? YES;
}
