/** Matches a selector against a Node, and says why not. */

import { LEGACY_ROLE_LABEL, ROLE_PREFIX } from "../../../api/keys.ts";
import { isGlob, matchesGlob } from "../../../api/syntax.ts";
import { oncePer } from "../../../base/once.ts";
import { sample } from "../../../base/text.ts";
import type { NodeGroupSpec } from "../../../policy/schema/node-group.ts";
import type { Selector } from "../../../policy/schema/selector.ts";
import type { Verdict } from "../../model/index.ts";
import { no, unknown, YES } from "../verdict.ts";

export interface Subject {
  name: string;
  labels: ReadonlyMap<string, string>;
  /** Roles that count although the labels do not show them. */
  givenRoles?: readonly string[];
}

/** For an earlier revision of a group, which is judged alone, without the roles that other groups give. */
export function wouldSelect({ nodes, exclude = [] }: NodeGroupSpec, subject: Subject): boolean {
  const selects = (selector: Selector): boolean => matchSelector(selector, subject).is === "yes";
  return selects(nodes) && !exclude.some(selects);
}

export function matchSelector(selector: Selector, { name, labels, givenRoles }: Subject): Verdict {
  const { matchLabels, matchExpressions = [], names, roles } = selector;
  for (const key in matchLabels) {
    const wanted = matchLabels[key];
    if (labels.get(key) !== wanted) return no(`matchLabels wants ${key}=${wanted}, but ${describe(labels, key)}`);
  }
  for (const { key, operator, values = [] } of matchExpressions) {
    const value = labels.get(key);
    const found = value !== undefined && (values.length === 0 || values.includes(value));
    if (found !== (operator === "In" || operator === "Exists")) {
      const among = values.length > 0 ? ` (${sample(values, values.length, 5)})` : "";
      return no(`matchExpressions wants ${key} ${operator}${among}, but ${describe(labels, key)}`);
    }
  }
  const hasRole = (role: string): boolean =>
    labels.has(ROLE_PREFIX + role) || labels.get(LEGACY_ROLE_LABEL) === role || !!givenRoles?.includes(role);
  if (roles && !roles.some(hasRole)) return no(`roles wants ${roles.join(" or ")}, which the Node lacks`);
  if (names && !name) return unknown("names cannot be judged before the Node has a name");
  if (names && !isAmong(names, name)) {
    return no(`names wants ${sample(names, names.length)}, but the Node is ${name}`);
  }
  return YES;
}

const indexOf = oncePer((names: readonly string[]) => ({ literals: new Set(names), globs: names.filter(isGlob) }));

/** An inventory of 5,000 names costs a Node no more than one of five. */
function isAmong(names: readonly string[], name: string): boolean {
  const index = indexOf(names);
  return index.literals.has(name) || index.globs.some((glob) => matchesGlob(glob, name));
}

function describe(labels: ReadonlyMap<string, string>, key: string): string {
  return labels.has(key) ? `the Node has ${key}=${labels.get(key)}` : `the Node has no ${key}`;
}
