/** A predicate in words. */

import type { Node } from "../../../api/node.ts";
import { clip, quote, sample } from "../../../base/text.ts";
import type { Predicate } from "../../../policy/schema/predicate.ts";
import type { Selector } from "../../../policy/schema/selector.ts";
import { describeWindow } from "../../../policy/window.ts";
import { quoteConditions } from "./conditions.ts";

export function describePredicate(predicate: Predicate): string {
  const {
    matchLabels = {},
    matchExpressions = [],
    names,
    roles,
    conditions = [],
    taints = [],
    allocatable = [],
  } = predicate;
  const { annotations = [], capacity = {}, daemonSets = [], olderThan, window, anyOf, not } = predicate;
  const pair = (key: string, value: string | undefined): string => (value === undefined ? key : `${key}=${value}`);
  const clauses = [
    ...Object.entries(matchLabels).map(([key, value]) => `it has the label ${key}=${value}`),
    ...matchExpressions.map(describeExpression),
    names && `its name matches ${sample(names, names.length)}`,
    roles && `it has the role ${roles.join(" or ")}`,
    ...conditions.map(describeCondition),
    ...taints.map(({ key, value, effect }) => `it has the taint ${pair(key, value)}${effect ? `:${effect}` : ""}`),
    ...annotations.map(({ key, value }) => `it has the annotation ${pair(key, value && clip(value, 60))}`),
    ...allocatable.map((name) => `it offers ${name}`),
    ...Object.entries(capacity).map(([name, { min, max }]) => {
      const bounds = [min !== undefined && `at least ${min}`, max !== undefined && `below ${max}`];
      return `its ${name} is ${bounds.filter(Boolean).join(" and ")}`;
    }),
    ...daemonSets.map((id) => `${id} has a Ready pod on it`),
    predicate.rebooted !== undefined && `it has ${predicate.rebooted ? "" : "not "}rebooted`,
    olderThan && `it is ${olderThan} old`,
    window && `the window ${describeWindow(window)} is open`,
    anyOf && `(${anyOf.map(describePredicate).join(", or ")})`,
    not && `it is not so that ${Object.keys(not).length > 1 ? `(${describePredicate(not)})` : describePredicate(not)}`,
  ];
  // Sorted, so that the order of a file's keys never shows.
  return clauses.filter(Boolean).sort().join(" and ") || "it is any Node";
}

function describeCondition(clause: NonNullable<Predicate["conditions"]>[number]): string {
  const { type, status = "True", reason, message, heartbeatWithin, for: span } = clause;
  const parts = [
    `${type} is ${status}`,
    reason && `with the reason ${reason}`,
    message !== undefined && `with the message ${quote(message)}`,
    heartbeatWithin && `with a heartbeat within ${heartbeatWithin}`,
    span && `for ${span}`,
  ];
  return parts.filter(Boolean).join(" ");
}

function describeExpression({ key, operator, values = [] }: NonNullable<Selector["matchExpressions"]>[number]): string {
  if (operator === "Exists" || operator === "DoesNotExist")
    return `it ${operator === "Exists" ? "has the" : "has no"} label ${key}`;
  return `its label ${key} is ${operator === "In" ? "one" : "none"} of ${sample(values, values.length, 5)}`;
}

/** Describes a predicate that holds, along with what the Node's conditions say of themselves. */
export function describeHolding(predicate: Predicate, node: Node): string {
  const quoted = quoteConditions([predicate, ...(predicate.anyOf ?? [])], node);
  return describePredicate(predicate) + (quoted ? `: ${quoted}` : "");
}
