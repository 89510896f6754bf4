/** The `conditions` clause. */

import { conditionOf, type Node } from "../../../api/node.ts";
import { durationMs, matchesGlob, roughDuration } from "../../../api/syntax.ts";
import { digText } from "../../../base/json.ts";
import { clip, quote } from "../../../base/text.ts";
import type { Predicate } from "../../../policy/schema/predicate.ts";
import type { Verdict } from "../../model/index.ts";
import { ageOf } from "../time.ts";
import { allOf, no, unknown, YES } from "../verdict.ts";
import type { Evidence } from "./evidence.ts";

/** A healthy machine registers with these saying that it is not fit for work. */
const UNSETTLED_AT_START = ["Ready", "NetworkUnavailable"];

/** The API's own limit on a condition's message. A Node's is not held to it, and must not be able to stall a sweep. */
const MAX_MESSAGE_LENGTH = 32 * 1024;

type Wanted = NonNullable<Predicate["conditions"]>[number];

export function conditions({ conditions = [] }: Predicate, evidence: Evidence): Verdict {
  return allOf(conditions, (wanted) => condition(wanted, evidence));
}

function condition(clause: Wanted, evidence: Evidence): Verdict {
  const { type, status = "True", reason, message, for: span, heartbeatWithin } = clause;
  const { node, now, isStarting, ignoreFor } = evidence;
  if (isStarting && UNSETTLED_AT_START.includes(type))
    return unknown(`conditions: ${type} says nothing yet, since the Node is still starting`);
  const found = conditionOf(node, type);
  const wanted = `conditions wants ${type}=${status}`;
  // The agent that reports the condition has as long for its first heartbeat as for any other.
  if (!found && heartbeatWithin && ageOf(node.metadata.creationTimestamp, now) < durationMs(heartbeatWithin))
    return unknown(`conditions: the Node is new, and has had no heartbeat of ${type} yet`);
  if (found?.status !== status) return no(`${wanted}, but it is ${found?.status ?? "absent"}`);
  const given = digText(found, "reason") ?? "";
  if (reason && !matchesGlob(reason, given))
    return no(`${wanted} with the reason ${reason}, but that is ${quote(given)}`);
  const said = digText(found, "message") ?? "";
  if (message !== undefined && !matchesGlob(message, said.slice(0, MAX_MESSAGE_LENGTH)))
    return no(`${wanted} with the message ${quote(message)}, but that is ${quote(said)}`);
  if (heartbeatWithin) {
    const silence = now.getTime() - Date.parse(digText(found, "lastHeartbeatTime") ?? "");
    const last = Number.isNaN(silence) ? "it has none" : `the last was ${roughDuration(silence)} ago`;
    if (!(silence <= durationMs(heartbeatWithin)))
      return no(`${wanted} with a heartbeat within ${heartbeatWithin}, but ${last}`);
  }
  const age = ageOf(found.lastTransitionTime, now);
  // Without a time, the wait would never end.
  if (!span || (ignoreFor && found.lastTransitionTime) || age >= durationMs(span)) return YES;
  return no(`${wanted} for ${span}, but it has been for ${roughDuration(age)}`);
}

/** When the last of the conditions that these clauses read came to be as it is. */
export function lastTransitionOf(holding: readonly Predicate[], node: Node): string | undefined {
  const times = holding.flatMap(({ conditions = [] }) =>
    conditions.flatMap(({ type }) => digText(conditionOf(node, type), "lastTransitionTime") ?? []),
  );
  return times.sort().at(-1);
}

/** What the conditions that these clauses read say of themselves, such as `KernelDeadlock=True (DockerHung: ...)`. */
export function quoteConditions(holding: readonly Predicate[], node: Node): string | undefined {
  const types = holding
    .flatMap(({ conditions = [], not }) => [...conditions, ...(not?.conditions ?? [])])
    .map(({ type }) => type);
  const quoted = [...new Set(types)].flatMap((type) => {
    const found = conditionOf(node, type);
    const words = [digText(found, "reason"), digText(found, "message")].filter(Boolean).join(": ");
    return words ? `${type}=${found?.status} (${clip(words, 200)})` : [];
  });
  return clip(quoted.join(", "), 400) || undefined;
}
