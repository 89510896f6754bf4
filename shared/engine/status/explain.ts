/** Why a Node is as it is: each group's verdict, who owns which key, and what each taint and cordon waits for. */

import { FIELDS, type Field, fieldsOf } from "../../api/fields.ts";
import { isManagedTaint, splitTaintId } from "../../api/keys.ts";
import { isCordoned, type Node, nameOf } from "../../api/node.ts";
import type { DaemonSet } from "../../api/pod.ts";
import { formatFault } from "../../base/fault.ts";
import { describePause } from "../../policy/pause.ts";
import { requestBehind } from "../../policy/requests.ts";
import { inspectNode } from "../inspect/inspect.ts";
import { renderTemplates } from "../inspect/layers.ts";
import { ownerState } from "../inspect/owners.ts";
import { describeHolding, describePredicate } from "../inspect/predicate/describe.ts";
import { evaluate } from "../inspect/predicate/evaluate.ts";
import { baseEvidence, sparingStart } from "../inspect/predicate/evidence.ts";
import { matchSelector } from "../inspect/predicate/selector.ts";
import { describeReason, isActive } from "../inspect/record/reasons.ts";
import { conditionalStateIn, describeOwner, groupsIn } from "../inspect/record/record.ts";
import { templateOwner, whyProtected } from "../inspect/taint-claims.ts";
import { viewOf } from "../inspect/view.ts";
import type {
  AcceptedPolicy,
  Change,
  CordonReason,
  DrainProgress,
  GroupProgress,
  Inspection,
  NodePlan,
  OwnerState,
  PlanInput,
  Selection,
} from "../model/index.ts";
import { findBlockedCures } from "./cures.ts";
import { isCordon, nodeStatus } from "./node-status.ts";

export interface Explanation {
  name: string;
  /** `isRelevant`: it matches, or comes near enough for its verdict to matter. */
  groups: { name: string; matches: boolean; why: string; isRelevant: boolean }[];
  conditionalTemplates: { group: string; name: string; applies: boolean; why: string }[];
  /** Like the rest, as it will be once `changes` are made. */
  keys: { field: Field; key: string; value: string; group: string; was?: string; note?: string }[];
  taints: { taint: string; why: string }[];
  cordon: { cordoned: boolean; lines: string[]; drain?: DrainProgress };
  /** For each group that has an edit under way on the Node, or one that the Node has failed under. */
  rollouts: (GroupProgress & { changes: Change[] })[];
  pause?: string;
  changes: Change[];
}

const NOTES: Partial<Record<OwnerState, string>> = {
  frozen: "kept while the group is invalid, in Observe or not accepted",
  deleted: "orphaned",
  withdrawn: "to be withdrawn",
};

interface Known extends Partial<Pick<PlanInput, "now" | "facts">> {
  /** Those that the policy names, by `namespace/name`. */
  daemonSets?: ReadonlyMap<string, DaemonSet>;
}

export function explainNode(
  node: Node,
  policy: AcceptedPolicy,
  plan: NodePlan,
  { daemonSets = new Map(), ...known }: Known = {},
): Explanation {
  const inspection = inspectNode({ node, policy });
  const layers = renderTemplates(inspection, node);
  const recorded = groupsIn(inspection.record);
  const { base, memberships, excluded } = inspection;
  const subject = { name: nameOf(node), labels: base.labels };
  const groups = [
    ...policy.groups.map((group) => {
      const why = excluded.get(group.name) ?? matchSelector(group.spec.nodes, subject).why;
      const terms = `priority ${group.priority}, ${group.awaits ? "not accepted" : group.spec.mode}`;
      const isRelevant = why === undefined || excluded.has(group.name) || recorded.has(group.name);
      return { name: group.name, matches: why === undefined, why: why ?? `matches (${terms})`, isRelevant };
    }),
    ...policy.invalid.map((group) => ({
      name: group.name,
      matches: false,
      isRelevant: true,
      why: `is invalid${memberships.some(({ name }) => name === group.name) ? " and may match" : ""}: ${group.faults.map(formatFault).join("; ")}`,
    })),
  ];
  const keys = FIELDS.flatMap((field) =>
    [...plan.record.keys[field]].map(([key, entry]) => {
      const { value, group, was } = entry;
      const losers = layers.filter(({ name, writes }) => name !== group && (writes[field].get(key) ?? value) !== value);
      const source = field === "labels" ? layers.find(({ name }) => name === group)?.sources?.get(key) : undefined;
      const origin = entry.mark ? describeOwner(entry) : source && `from ${source}`;
      const contest =
        [origin, losers.length > 0 && `outranks ${losers.map(({ name }) => name).join(", ")}`]
          .filter(Boolean)
          .join("; ") || undefined;
      return {
        field,
        key,
        value,
        group,
        was,
        note: requestBehind(group) ? contest : (NOTES[ownerState({ policy, record: plan.record }, group)] ?? contest),
      };
    }),
  );
  const blocked = findBlockedCures(
    plan.groups.flatMap((name) => policy.group(name) ?? []),
    daemonSets,
  );
  const taints = [...fieldsOf(plan.node).taints.keys()].map((taint) => ({
    taint,
    why: [
      explainTaint(taint, plan, inspection),
      ...new Set(blocked.flatMap((one) => (one.taint === taint ? one.why : []))),
    ].join("; "),
  }));
  const cordon = {
    cordoned: isCordoned(plan.node),
    lines: explainCordon(plan, inspection),
    drain: plan.record.cordon?.drain,
  };
  const rollouts = nodeStatus({ plan, isWritten: true })
    .groups.filter(({ state, failure }) => state !== "updated" || failure)
    .map((progress) => ({
      ...progress,
      changes: plan.waiting.flatMap(({ group, changes = [] }) => (group === progress.group ? changes : [])),
    }));
  const pause = policy.pause && describePause(policy.pause);
  const conditionalTemplates = explainConditionals(plan, { ...known, node, policy });
  return {
    name: subject.name,
    groups,
    conditionalTemplates,
    keys,
    taints,
    cordon,
    rollouts,
    pause,
    changes: plan.changes,
  };
}

function explainConditionals(
  { node, record, waiting }: NodePlan,
  { now, ...input }: Omit<PlanInput, "now"> & { now?: Date },
): Explanation["conditionalTemplates"] {
  const view = now && viewOf({ ...input, now });
  return (view ?? inspectNode(input)).enforced.flatMap(({ name: group, spec }) =>
    (spec.conditionalTemplates ?? []).map(({ name, when, holdFor }) => {
      const { on, falseSince } = conditionalStateIn(record.groups.get(group), name);
      const verdict = view && evaluate(when, sparingStart(baseEvidence(view), view));
      const wait = waiting.find(
        (entry) => entry.group === group && !isCordon(entry) && (entry.rule ?? name) === name,
      )?.why;
      const states = [
        falseSince && `its when has been false since ${falseSince}, and it is held for ${holdFor}`,
        verdict?.is === "yes" && !on && `its when holds, but ${wait ?? "it is not switched on yet"}`,
        verdict?.is === "no" && `it applies only while ${describePredicate(when)}`,
        (verdict?.is ?? "unknown") === "unknown" && `it stays as it is, since ${verdict?.why ?? "nothing is known"}`,
      ];
      return { group, name, applies: !!on, why: states.find(Boolean) || describeHolding(when, node) };
    }),
  );
}

function explainTaint(id: string, { pendingTaints, record }: NodePlan, inspection: Inspection): string {
  const waits = pendingTaints.filter(({ taint }) => taint === id);
  if (waits.length > 0)
    return waits.map(({ waitsFor, group }) => `waits for: ${waitsFor}${group ? ` (group ${group})` : ""}`).join("; ");
  const entry = record.keys.taints.get(id);
  if (entry?.mark === "evicting") return "becomes NoExecute once the pods that do not tolerate that have been evicted";
  const setter = entry ? entry.group : templateOwner(inspection, id);
  const isProvisioned =
    !entry && inspection.enforced.some(({ name, spec }) => name === setter && spec.appliedBy === "Provisioner");
  if (setter && !isProvisioned && (!entry || entry.was === entry.value))
    return `stays: group ${setter} has it too, but it was there before, and will stay if the template drops it`;
  const claim = entry ? describeOwner(entry) : setter ? `template of group ${setter}` : whyProtected(inspection, id);
  if (claim) return `stays: ${claim}`;
  return isManagedTaint(splitTaintId(id).key) ? "stays: Kubernetes manages it" : "stays: it is someone else's";
}

function explainCordon({ node, record, waiting, returning }: NodePlan, selection: Selection): string[] {
  const reasons = record.cordon?.reasons.filter(({ state }) => state !== "waiting") ?? [];
  return [
    ...(isCordoned(node) && !record.cordon?.owned
      ? ["someone else cordoned the Node, so Drover will not uncordon it"]
      : []),
    ...reasons.map((reason) => {
      if (returning && isActive(reason))
        return `${describeReason(reason)}: is over, but the Node stays cordoned, since ${returning}`;
      const by = isActive(reason) ? reason.user : reason.overriddenBy;
      const state = isActive(reason) ? `holds since ${reason.since}` : "was overridden by an uncordon";
      return `${describeReason(reason)}: ${state}${by ? `, by ${by}` : ""}; it ends ${describeEnd(reason, selection)}`;
    }),
    ...waiting.filter(isCordon).map(({ reason, why }) => `${reason}: waits, since ${why}`),
  ];
}

function describeEnd(reason: CordonReason, selection: Selection): string {
  if (reason.until) return `at ${reason.until}`;
  if (reason.source === "manual") return 'with "drover uncordon"';
  if (reason.source === "controller") return "when that is done or called off";
  if (reason.source === "maintenance") return `once the Node is done, as by "drover maintenance done ${reason.name}"`;
  if (reason.source !== "rule") return 'with "kubectl uncordon"';
  const group = selection.enforced.find(({ name }) => name === reason.group);
  const rule = group?.isShapeOnly ? undefined : group?.spec.cordon?.rules?.find(({ name }) => name === reason.name);
  if (!rule) return `with "drover release ${reason.group}", or once that group is enforced again`;
  return `once it is no longer so that ${describePredicate(rule.when)}${rule.minDuration ? `, but not before ${rule.minDuration} have passed` : ""}`;
}
