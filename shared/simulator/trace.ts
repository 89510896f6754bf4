/** A simulation's history for people to read: one line for each event, with the time since the start. */

import { keyOf } from "../api/node.ts";
import { inline } from "../base/json.ts";
import { formatChange, keyChange } from "../engine/index.ts";
import type { Policy } from "../policy/policy.ts";
import type { Moment, SimulatedEvent } from "./events.ts";

const ACTORS: Record<Moment["by"], string> = { reconciler: "drover", webhook: "webhook", others: "-" };

export function formatTrace({ start, history }: { start: Date; history: readonly Moment[] }): string {
  const lines = history.flatMap(({ at, by, events }) =>
    events.flatMap((event) => {
      const place = "node" in event && event.node ? `${event.node}: ` : "";
      const lead = `${formatElapsed(at - start.getTime())}  ${ACTORS[by].padEnd(7)}  ${place}`;
      return [describeEvent(event)].flat().map((text) => `${lead}${text}\n`);
    }),
  );
  return lines.join("");
}

/** As `hours:minutes:seconds`. */
function formatElapsed(ms: number): string {
  return `${Math.floor(ms / 3_600_000)}${new Date(ms).toISOString().slice(13, 19)}`;
}

function describeEvent(event: SimulatedEvent): string | string[] {
  switch (event.type) {
    case "policy-changed":
      return describePolicyEdit(event.from, event.to);
    case "paused":
    case "resumed":
    case "registered":
    case "cordoned":
    case "uncordoned":
    case "rebooted":
      return event.type;
    case "webhook-down":
      return "the webhook goes down";
    case "webhook-slow":
      return "the webhook's reads are slow";
    case "webhook-up":
      return "the webhook is back";
    case "daemon-set-deleted":
      return `DaemonSet ${event.daemonSet} is deleted`;
    case "rollout-finished":
      return `rollout of ${event.group} is finished`;
    case "rollout-goes-on":
      return `rollout of ${event.group} is no longer halted`;
    case "rollout-halted":
      return `rollout of ${event.group} is ${event.halted}${event.why ? `: ${event.why}` : ""}`;
    case "rollout-undone":
      return `rollout of ${event.group} is undone, since ${event.why}`;
    case "rollout-continued":
      return `rollout of ${event.group} is continued, accepting ${inline([...event.nodes, ...event.workloads])}`;
    case "request-made":
      return `NodeMaintenance ${event.request} is made`;
    case "request-deleted":
      return `NodeMaintenance ${event.request} is deleted`;
    case "request-phase":
      return `is ${event.phase} in ${event.request}`;
    case "request-ended":
      return `NodeMaintenance ${event.request} is ${event.how}: ${event.message}`;
    case "node-failed":
      return `has failed in ${event.group}${event.why ? `: ${event.why}` : ""}`;
    case "node-deleted":
      return "deleted";
    case "key-changed":
      return formatChange(keyChange(event.field, event.key, event.from, event.to, { reason: "" }));
    case "condition-changed":
      return `${event.condition.type}=${event.condition.status}`;
    case "turn-began":
      return `turn in ${event.group} begins${event.soakOnly ? ", for the soak only" : ""}`;
    case "soak-restarted":
      return `soak in ${event.group} starts again`;
    case "turn-ended":
      return `turn in ${event.group} ends`;
    case "conditional-on":
      return `conditional template ${event.group}/${event.name} is on`;
    case "conditional-off":
      return `conditional template ${event.group}/${event.name} is off`;
    case "reason-changed":
      return `cordon reason ${event.reason} is ${event.to ?? "over"}`;
    case "drain-changed":
      return `drain is ${event.to ?? "over"}`;
    case "eviction-changed":
      return `eviction before a taint is ${event.to ?? "over"}`;
    case "asked":
      return `Drover is asked for ${inline(event.intent)}`;
    case "pod-started":
      return `pod ${keyOf(event.pod)} starts`;
    case "pod-pending":
      return `pod ${keyOf(event.pod)} is Pending`;
    case "pod-unselected":
      return `pod ${keyOf(event.pod)} goes, since its DaemonSet no longer selects the Node`;
    case "pod-finished":
      return `pod ${keyOf(event.pod)} finishes`;
    case "pod-ready":
      return `pod ${keyOf(event.pod)} is Ready`;
    case "pod-not-ready":
      return `pod ${keyOf(event.pod)} is not Ready`;
    case "pod-held":
      return `pod ${keyOf(event.pod)} is held by its disruption budget for ${formatElapsed(event.forMs)}`;
    case "pod-evicted":
      return `pod ${keyOf(event.pod)} is evicted`;
    case "pod-deleted":
      return `pod ${keyOf(event.pod)} is deleted, past its disruption budget`;
    case "pod-removed-by-taint":
      return `pod ${keyOf(event.pod)} is removed by the taint ${event.taint}, past eviction`;
  }
}

/** One line for each field of a group that has changed. */
function describePolicyEdit(from: Policy, to: Policy): string[] {
  const names = [from, to].flatMap(({ groups, invalid }) => [...groups, ...invalid].map(({ name }) => name));
  return [...new Set(names)].sort().flatMap((name) => {
    if (to.stateOf(name) === "deleted") return `group ${name} is deleted`;
    if (!to.group(name)) return `group ${name} is invalid`;
    const [was, is] = [writtenFields(from, name), writtenFields(to, name)];
    const changed = [...new Set([...is.keys(), ...was.keys()])].filter((field) => was.get(field) !== is.get(field));
    const lines = changed.sort().map((field) => `group ${name}: ${field}: ${is.get(field) ?? "(default)"}`);
    return from.group(name) ? lines : [`group ${name} is applied`, ...lines];
  });
}

/** What every group has unless it says otherwise would only lengthen the trace. */
const UNREMARKABLE = ["nodes {}", "priority 0", "mode Enforce", "appliedBy Drover", "trustKubeletLabels false"];

function writtenFields(policy: Policy, group: string): Map<string, string> {
  const fields = Object.entries(policy.group(group)?.spec ?? {})
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => [field, inline(value)] as const);
  return new Map(fields.filter(([field, text]) => !UNREMARKABLE.includes(`${field} ${text}`)));
}
