/** Evaluates a predicate, clause by clause. */

import { matchesTaint } from "../../../api/keys.ts";
import { bootIDOf, nameOf } from "../../../api/node.ts";
import { parseQuantity } from "../../../api/quantity.ts";
import { durationMs, roughDuration } from "../../../api/syntax.ts";
import { dig } from "../../../base/json.ts";
import { quote } from "../../../base/text.ts";
import type { Predicate } from "../../../policy/schema/predicate.ts";
import { describeWindow, isOpen } from "../../../policy/window.ts";
import type { Verdict } from "../../model/index.ts";
import { ageOf } from "../time.ts";
import { allOf, needsOf, no, unknown, YES } from "../verdict.ts";
import { cluster } from "./cluster.ts";
import { conditions } from "./conditions.ts";
import { daemonSets } from "./daemon-pods.ts";
import type { Evidence } from "./evidence.ts";
import { matchSelector } from "./selector.ts";

type Clause = (predicate: Predicate, evidence: Evidence) => Verdict;

const CLAUSES: readonly Clause[] = [
  selector,
  annotations,
  taints,
  conditions,
  allocatable,
  capacity,
  olderThan,
  window,
  daemonSets,
  rebooted,
  cluster,
  anyOf,
  not,
];

export function evaluate(predicate: Predicate, evidence: Evidence): Verdict {
  return allOf(CLAUSES, (clause) => clause(predicate, evidence));
}

function anyOf({ anyOf }: Predicate, evidence: Evidence): Verdict {
  const verdicts = anyOf?.map((clauses) => evaluate(clauses, evidence));
  if (!verdicts || verdicts.some(({ is }) => is === "yes")) return YES;
  const why = `anyOf has no entry that holds: ${verdicts.map((verdict) => verdict.why).join("; ")}`;
  return verdicts.every(({ is }) => is === "no") ? no(why) : unknown(why, ...needsOf(verdicts));
}

function not({ not }: Predicate, evidence: Evidence): Verdict {
  if (!not) return YES;
  // Inside a `not`, a `for` that runs out makes the predicate false, so it is no wait for it to hold.
  const verdict = evaluate(not, { ...evidence, ignoreFor: false });
  if (verdict.is === "unknown") return verdict;
  return verdict.is === "yes" ? no(`not: its ${Object.keys(not).join(" and ")} hold`) : YES;
}

function annotations({ annotations = [] }: Predicate, { fields }: Evidence): Verdict {
  return allOf(annotations, ({ key, value }) => {
    const found = fields.annotations.get(key);
    if (found === undefined) return no(`annotations wants ${key}, which the Node lacks`);
    return (value ?? found) === found
      ? YES
      : no(`annotations wants ${key}=${quote(value ?? "")}, but it is ${quote(found)}`);
  });
}

function capacity({ capacity = {} }: Predicate, { node }: Evidence): Verdict {
  return allOf(Object.entries(capacity), ([name, { min, max }]) => {
    if (!node.status?.capacity) return unknown("capacity: the Node has reported none yet");
    const found = dig(node.status.capacity, name) ?? 0;
    const amount = parseQuantity(found);
    if (Number.isNaN(amount)) return unknown(`capacity: the Node's ${name} is no quantity`);
    if (amount < parseQuantity(min)) return no(`capacity wants ${name} of at least ${min}, but it is ${found}`);
    return amount >= parseQuantity(max) ? no(`capacity wants ${name} below ${max}, but it is ${found}`) : YES;
  });
}

function selector(predicate: Predicate, { node, fields }: Evidence): Verdict {
  return matchSelector(predicate, { name: nameOf(node), labels: fields.labels });
}

function taints({ taints = [] }: Predicate, { fields }: Evidence): Verdict {
  const absent = taints.find(
    (wanted) =>
      ![...fields.taints].some(([id, value]) => matchesTaint(wanted, id) && (wanted.value ?? value) === value),
  );
  return absent ? no(`taints wants ${absent.key}, which the Node lacks`) : YES;
}

function allocatable({ allocatable = [] }: Predicate, { node }: Evidence): Verdict {
  // A quantity's suffix scales it, and so never decides whether it is above zero.
  const isAboveZero = (amount: unknown): boolean => typeof amount !== "object" && Number.parseFloat(`${amount}`) > 0;
  const lacking = allocatable.find((name) => !isAboveZero(dig(node.status?.allocatable, name)));
  return lacking ? no(`allocatable wants ${lacking} above zero`) : YES;
}

function olderThan({ olderThan }: Predicate, { node, now }: Evidence): Verdict {
  if (!olderThan) return YES;
  const age = ageOf(node.metadata.creationTimestamp, now);
  if (age >= durationMs(olderThan)) return YES;
  return no(`olderThan wants ${olderThan}, but the Node is ${roughDuration(age)} old`);
}

function rebooted({ rebooted }: Predicate, { node, drainedBootID = "" }: Evidence): Verdict {
  if (rebooted === undefined) return YES;
  const bootID = bootIDOf(node);
  if (!bootID) return unknown("rebooted: the Node reports no bootID");
  if ((bootID !== drainedBootID) === rebooted) return YES;
  return no(`rebooted: the Node has ${rebooted ? "not " : ""}rebooted since it was drained`);
}

function window({ window }: Predicate, { now }: Evidence): Verdict {
  return window && !isOpen(window, now) ? no(`window ${describeWindow(window)} is closed`) : YES;
}
