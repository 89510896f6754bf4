/** The one shape in which `plan`, `reconcile` and the hooks tell what they found. */

import { nameOf } from "../api/node.ts";
import type { PatchOperation } from "../api/patch.ts";
import { compareText } from "../base/text.ts";
import type { AcceptedPolicy, Finding, NodePlan } from "../engine/index.ts";
import {
  type Change,
  type Displacement,
  type DrainPreview,
  type DrainProgress,
  describeChange,
  describeRefused,
  describeWorkload,
  type Facts,
  formatChange,
  type Harm,
  holdsIn,
  isStuck,
  type RolloutSummary,
  type Stranded,
  type Waiting,
} from "../engine/index.ts";
import { formatPath, type Path } from "../files/place.ts";
import { describePause } from "../policy/pause.ts";
import { describeFaults, type Policy } from "../policy/policy.ts";
import { daemonSetsIn, predicatesOf } from "../policy/reads.ts";
import type { NodeResult } from "../reconcile/result.ts";

export interface NodeReport {
  name: string;
  groups: string[];
  patch: readonly PatchOperation[];
  changes: readonly Change[];
  warnings: string[];
  /** What its observing groups would change if they were enforced. `warnings` tells of each too. */
  ifEnforced?: Change[];
  /** The edits and cordons that are due but do not start yet. */
  waiting?: Pick<Waiting, "reason" | "group" | "why" | "changes">[];
  error?: string;
  /** These three only in a plan that knows the pods. */
  drain?: DrainPreview;
  harm?: Harm[];
  displaced?: Displacement[];
}

/** A NodeSet's work, by the names of its Nodes. */
export interface SetReport {
  name: string;
  created: string[];
  updated: string[];
  deleted: string[];
  /** What its class changes on the updated Nodes, each change once. */
  changes: Change[];
}

export interface Report {
  nodes: NodeReport[];
  unmanaged: string[];
  nodeSets?: SetReport[];
  /** Those that are not finished, as they stand after the patches. */
  rollouts?: RolloutSummary[];
  /** The workloads that an edit would leave with no Node. They hold the edit. */
  stranded?: Stranded[];
  /** In a plan of files that knows the cluster's groups: the Nodes that the files change, and what they strand. */
  caused?: { nodes: string[]; stranded?: Stranded[] };
  /** About the policy, and about Nodes that are not under `nodes`. */
  warnings?: string[];
  /** What is worth knowing, and no cause to fail `--strict`. */
  notes?: string[];
  /** Faults of the policy, and failures that belong to no one Node. */
  errors?: string[];
  /** The deadline came first. The next call carries on. */
  incomplete?: true;
  /** Entries were left out, to fit a function's memory or Lambda's limit on a result. The log has every change. */
  truncated?: true;
}

export function emptyReport(): Report {
  return { nodes: [], unmanaged: [] };
}

export function emptySetReport(name: string): SetReport {
  return { name, created: [], updated: [], deleted: [], changes: [] };
}

export function nodesIn({ created, updated, deleted }: SetReport): string[] {
  return [...created, ...updated, ...deleted];
}

export function addSet(report: Report, set: SetReport): void {
  if (nodesIn(set).length === 0) return;
  for (const names of [set.created, set.updated, set.deleted]) names.sort(compareText);
  set.changes.sort((a, b) => compareText(formatChange(a), formatChange(b)));
  report.nodeSets = [...(report.nodeSets ?? []), set];
}

export function note(report: Report, list: "notes" | "warnings" | "errors", ...messages: string[]): void {
  if (messages.length === 0) return;
  report[list] ??= [];
  for (const message of messages) report[list].push(message);
}

export function noteInvalidGroups(report: Report, policy: Policy): void {
  note(report, "errors", ...describeFaults(policy));
}

export function noteProgress(
  report: Report,
  { pause }: AcceptedPolicy,
  rollouts: RolloutSummary[],
  pauseIn: "notes" | "warnings" = "warnings",
): void {
  if (rollouts.length > 0) report.rollouts = rollouts;
  if (pause) note(report, pauseIn, `${describePause(pause)}; "drover resume" ends that`);
}

/** What the review before a turn has found on the Node. */
export function findingsIn(plan: NodePlan | undefined): Finding[] {
  return plan?.waiting.flatMap(({ review }) => review?.found ?? []) ?? [];
}

/** All that holds an edit: what this call has found, and what the holds remember. Each is listed once. */
export function holdersIn({ rollouts }: AcceptedPolicy, found: readonly Finding[]): Finding[] {
  const holds = rollouts ? holdsIn(rollouts.written, rollouts.states) : [];
  const remembered = holds.flatMap(({ hold }) => (hold.reason === "WorkloadStranded" ? hold.stranded : []));
  const byId = new Map<string, Finding>();
  for (const one of [...found, ...remembered]) {
    const id = `${one.group} ${describeWorkload(one)}`;
    if (!byId.has(id)) byId.set(id, one);
  }
  return [...byId.values()];
}

/** Without what only the engine needs to know of it. */
export function asStranded({ group, namespace, kind, name, pods, why }: Finding): Stranded {
  return { group, namespace, kind, name, pods, why };
}

export function noteFindings(report: Report, policy: AcceptedPolicy, found: readonly Finding[]): void {
  const stranded = holdersIn(policy, found).map(asStranded);
  if (stranded.length > 0) report.stranded = stranded;
}

/** What could not be read, or is not there, and bears on the policy as a whole. */
export function noteGaps(report: Report, policy: AcceptedPolicy, facts: Facts | undefined): void {
  const { unreadable } = facts?.pods ?? {};
  if (unreadable)
    note(report, "errors", `edits are held, since they cannot be checked against the pods: ${unreadable}`);
  if (policy.rollouts?.unreadable)
    note(
      report,
      "warnings",
      `edits are held, since the rollouts' state is not available: ${policy.rollouts.unreadable}`,
    );
  note(report, "warnings", ...describeMissingDaemonSets(policy, facts?.missingDaemonSets));
}

export function describeMissingDaemonSets({ groups }: Policy, missing: ReadonlySet<string> | undefined): string[] {
  return groups.flatMap(({ name, spec }) =>
    predicatesOf(spec).flatMap(({ path, predicate }) =>
      daemonSetsIn(predicate)
        .filter((id) => missing?.has(id))
        .map(
          (id) =>
            `group ${name}: spec.${formatPath(path as Path)} names the DaemonSet ${id}, which does not exist, so it is unknown on every Node; correct the name, or create it`,
        ),
    ),
  );
}

function describeStuck(what: string, progress: DrainProgress | undefined): string[] {
  return isStuck(progress)
    ? [`the ${what} ${progress?.state === "Blocked" ? "is blocked" : "has timed out"}: ${progress?.detail}`]
    : [];
}

export function describeResult({
  node,
  plan,
  patch,
  changes,
  drift,
  doubts = [],
  contested = [],
  error,
}: NodeResult): NodeReport {
  const { waiting: all = [], inFlight = [] } = plan ?? {};
  const waiting =
    all.length > 0 ? all.map(({ reason, group, why, changes }) => ({ reason, group, why, changes })) : undefined;
  const warnings = [
    ...(plan?.warnings ?? []),
    // An edit that waits for its turn is the plan at work, and no cause for a warning.
    ...all
      .filter(({ kind, gate }) => kind !== "edit" && gate !== "refusal")
      .map(({ reason, why }) => `${reason} waits: ${why}`),
    ...describeStuck("drain", plan?.drain?.progress),
    ...(inFlight.some(({ isStalled }) => isStalled) ? [] : describeStuck("eviction", plan?.eviction?.progress)),
    ...inFlight
      .filter(({ isStalled }) => isStalled)
      .map(({ group, why }) => `holds up the rollout of group ${group}, since ${why}`),
    ...doubts,
    ...contested,
    ...drift.changes.map(describeDrift),
    ...drift.waiting.map(({ reason, why }) => `${reason} would wait if enforced: ${why}`),
  ];
  const refused = plan?.refused.map((one) => describeRefused(one, node)).join("; ") || undefined;
  const ifEnforced = drift.changes.length > 0 ? drift.changes : undefined;
  return {
    name: nameOf(node),
    groups: plan?.groups ?? [],
    patch,
    changes,
    waiting,
    warnings,
    ifEnforced,
    error: error ?? refused,
  };
}

export function describeDrift(change: Change): string {
  return `would change if enforced: ${describeChange(change)}`;
}

/** A Node that is unchanged gets no entry, but still has its say. */
export function addResult(report: Report, result: NodeResult): void {
  if (result.gone && result.patch.length === 0) return;
  const entry = describeResult(result);
  if (result.plan?.groups.length === 0) report.unmanaged.push(entry.name);
  if (entry.patch.length > 0 || entry.error) report.nodes.push(entry);
  else note(report, "warnings", ...entry.warnings.map((warning) => `${entry.name}: ${warning}`));
}

/** For a Node that is reconciled a second time in one call, and may have an entry already. */
export function addLaterResult(report: Report, result: NodeResult): void {
  const index = report.nodes.findIndex(({ name }) => name === nameOf(result.node));
  const [{ patch = [], changes = [] } = {}] = index < 0 ? [] : report.nodes.splice(index, 1);
  const entry = describeResult({
    ...result,
    patch: [...patch, ...result.patch],
    changes: [...changes, ...result.changes],
  });
  if (entry.patch.length > 0 || entry.error) report.nodes.push(entry);
}

/** This many changes and their patches take about 40 MB. */
const MAX_KEPT_CHANGES = 100_000;

/** `addResult` for a function with a small heap. Past the limit, only the Nodes with an error get an entry. */
export function boundedAdder(report: Report): (result: NodeResult) => void {
  let changes = 0;
  return (result) => {
    changes += result.changes.length;
    if (changes <= MAX_KEPT_CHANGES || result.patch.length === 0 || result.error) addResult(report, result);
    else report.truncated = true;
  };
}

/** Nodes are listed by name, whichever step of a call finished with them. */
export function sortReport(report: Report): Report {
  report.nodes.sort((a, b) => compareText(a.name, b.name));
  report.unmanaged.sort(compareText);
  return report;
}

export function reportOn(results: readonly NodeResult[]): Report {
  const report = emptyReport();
  for (const result of results) addResult(report, result);
  return sortReport(report);
}
