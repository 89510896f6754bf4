/** Prints a report: a diff for each Node, with Nodes that get the same change folded together. */

import { append } from "../shared/base/lists.ts";
import { plural, sample } from "../shared/base/text.ts";
import {
  type Change,
  type DrainPreview,
  formatChange,
  type Harm,
  type RolloutSummary,
} from "../shared/engine/index.ts";
import { describeDrift, type NodeReport, nodesIn, type Report, type SetReport } from "../shared/report/report.ts";
import { complain, type DataFormat, print, printData, type Style, tell, warn } from "./terminal.ts";

const MAX_NAMES = 12;
const SIGN_STYLES: Record<string, Style> = { "+": "green", "-": "red", "~": "yellow" };

export type ReportFormat = "diff" | DataFormat;

/** Sets the exit code if the report holds a failure. `verb` is "would change" or "changed". */
export function showReport(report: Report, format: ReportFormat, verb: string): void {
  const { nodeSets = [] } = report;
  if (format === "diff") {
    showDiff(report.nodes);
    for (const set of nodeSets) showSet(set);
    for (const rollout of report.rollouts ?? []) print(describeRollout(rollout), "bold");
  } else printData(report, format);
  tellFindings(report, format === "diff" ? besideDiff : undefined);
  if (format === "diff") tellSummary(report, verb);
}

/** What the report has to say beside the changes, on stderr. It sets the exit code for a failure. */
export function tellFindings(report: Report, warningsOf = ({ warnings }: NodeReport): string[] => warnings): void {
  for (const text of report.notes ?? []) tell(`note: ${text}`);
  for (const warning of foldedWarnings(report.nodes, warningsOf)) warn(warning);
  for (const warning of report.warnings ?? []) warn(warning);
  for (const { name, error } of report.nodes) if (error) complain(`${name}: ${error}`);
  for (const error of report.errors ?? []) complain(error);
  if (report.incomplete) warn("the time ran out before the last Node; the next sweep with --timeout carries on");
}

export function foldedWarnings(nodes: readonly NodeReport[], warningsOf: (node: NodeReport) => string[]): string[] {
  return [...fold(nodes, warningsOf)].map(([warning, names]) => `${sample(names, names.length)}: ${warning}`);
}

function tellSummary(report: Report, verb: string): void {
  const { nodeSets = [] } = report;
  const patched = report.nodes.filter(({ patch }) => patch.length > 0).map(({ name }) => name);
  const changed = new Set([...patched, ...nodeSets.flatMap(nodesIn)]).size;
  const { unmanaged } = report;
  const strays = unmanaged.length > 0 ? `; ${unmanaged.length} unmanaged (${sample(unmanaged, unmanaged.length)})` : "";
  const later = report.nodes.filter(
    ({ patch, waiting }) => patch.length === 0 && waiting?.some(({ changes }) => changes),
  ).length;
  tell(`${plural(changed, "Node")} ${verb}${later > 0 ? `, and on ${later} more an edit waits` : ""}${strays}`);
}

/** The warnings that the diff does not show already. */
export function besideDiff({ warnings, ifEnforced = [] }: NodeReport): string[] {
  const shown = ifEnforced.map(describeDrift);
  return warnings.filter((warning) => !shown.includes(warning));
}

function showDiff(nodes: readonly NodeReport[]): void {
  const linesOf = ({
    changes,
    waiting = [],
    ifEnforced = [],
    drain,
    harm = [],
    displaced = [],
  }: NodeReport): string[] => [
    ...changes.map(diffLine),
    ...waiting.flatMap(({ changes = [], why }) => changes.map((change) => `${formatChange(change)}   # waits: ${why}`)),
    ...harm.map(harmLine),
    ...displaced
      .filter(({ pod }) => !harm.some((entry) => entry.pod === pod))
      .map(({ pod, why }) => `~ pod ${pod}   # runs on, but could not start here again: ${why}`),
    ...ifEnforced.map((change) => `${formatChange(change)}   # if enforced: ${change.reason}`),
    ...(drain ? tierLines(drain) : []),
    ...(drain?.blockers.map(
      (blocker) => `- pod ${blocker.split(" ", 1)}   # not yet, since the drain would be blocked: ${blocker}`,
    ) ?? []),
  ];
  const folded = fold(nodes, (node) =>
    [linesOf(node)].filter(({ length }) => length > 0).map((lines) => JSON.stringify(lines)),
  );
  for (const [lines, names] of folded) {
    print(
      sample(names, names.length, MAX_NAMES) + (names.length > 1 ? ` (${plural(names.length, "Node")})` : ""),
      "bold",
    );
    for (const line of JSON.parse(lines) as string[]) printDiffLine(line);
    print();
  }
}

export function describeRollout({ group, updated, inFlight, waiting, stepsLeft }: RolloutSummary): string {
  const steps = stepsLeft ? `; ${plural(stepsLeft, "more step")}` : "";
  return `group ${group}: ${updated} updated, ${inFlight} in flight, ${waiting} waiting${steps}`;
}

function harmLine({ pod, by, cause, budgets }: Harm): string {
  const budget = (word: string): string =>
    budgets.length > 0 ? `, ${word} the PodDisruptionBudget ${budgets.join(", ")}` : "";
  const why = {
    taint: `removed by the taint ${cause}${budget("past")}`,
    eviction: `evicted before the taint ${cause}${budget("within")}`,
    label: `the DaemonSet ${cause} no longer selects the Node`,
  };
  return `- pod ${pod}   # ${why[by]}`;
}

function tierLines({ tiers }: DrainPreview): string[] {
  return tiers.flatMap(({ order, evict, wait }, index) => {
    const tier =
      tiers.length > 1 ? `, in tier ${index + 1} (${order === undefined ? "critical pods" : `order ${order}`})` : "";
    return [
      ...evict.map((pod) => `- pod ${pod}   # evicted by the drain${tier}`),
      ...wait.map((pod) => `~ pod ${pod}   # left to finish by itself${tier}`),
    ];
  });
}

function showSet({ name, created, updated, deleted, changes }: SetReport): void {
  print(`NodeSet ${name}`, "bold");
  for (const [sign, names] of Object.entries({ "+": created, "-": deleted, "~": updated })) {
    if (names.length > 0) printDiffLine(`${sign} node ${sample(names, names.length, MAX_NAMES)}`);
  }
  for (const change of changes) printDiffLine(diffLine(change));
  print();
}

/** What a Node gets now, and what it gets at its turn. */
export function changesDueOn({
  changes,
  waiting = [],
}: {
  changes: readonly Change[];
  waiting?: readonly { changes?: readonly Change[] }[];
}): Change[] {
  return [...changes, ...waiting.flatMap((entry) => entry.changes ?? [])];
}

export function diffLine(change: Change): string {
  return `${formatChange(change)}   # ${change.reason}`;
}

export function printDiffLine(line: string): void {
  print(`  ${line}`, styleOfDiff(line));
}

export function styleOfDiff(line: string): Style {
  return SIGN_STYLES[line.charAt(0)] ?? "yellow";
}

/** The names of the Nodes that share each text. */
export function fold(nodes: readonly NodeReport[], textsOf: (node: NodeReport) => string[]): Map<string, string[]> {
  const folded = new Map<string, string[]>();
  for (const node of nodes) {
    for (const text of textsOf(node)) append(folded, text, node.name);
  }
  return folded;
}
