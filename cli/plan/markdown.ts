/**
 * A plan as a pull request's comment. All that comes from Nodes, pods and policies stands in code spans and fenced
 * blocks, where it can make no link, mention, tag or table cell.
 */

import { append } from "../../shared/base/lists.ts";
import { clip, plural, printable, sample } from "../../shared/base/text.ts";
import { type Change, describeWorkload, formatChange } from "../../shared/engine/index.ts";
import type { NodeReport, Report } from "../../shared/report/report.ts";
import { nodesIn } from "../../shared/report/report.ts";
import { besideDiff, changesDueOn, describeRollout, diffLine, fold, foldedWarnings } from "../report-view.ts";

/** GitHub's limit on a comment. */
const MAX_LENGTH = 65_536;
/** The other five sections get this much each, and the changes get the rest. */
const SECTION_LENGTH = 6000;
const LINE_LENGTH = 400;
const MAX_LINES_IN_BLOCK = 40;
/** A key with more values than this, such as a computed label, is shown without them, so that its Nodes fold together. */
const MAX_VALUES = 8;

export function formatMarkdown(report: Report, { knowsPods }: { knowsPods: boolean }): string {
  const { nodes, nodeSets = [], rollouts = [], stranded = [], notes = [] } = report;
  const errors = [...(report.errors ?? []), ...nodes.flatMap(({ name, error }) => (error ? `${name}: ${error}` : []))];
  const warnings = [...(report.warnings ?? []), ...foldedWarnings(nodes, besideDiff)];
  const displaced = [...displacedWorkloads(nodes), ...drains(nodes)];
  const before = [
    `## Drover: ${verdictOf(report, { errors: errors.length, stranded: stranded.length, knowsPods })}\n`,
    warnings.length > 0
      ? `There ${warnings.length === 1 ? "is" : "are"} ${plural(warnings.length, "warning")} below.\n`
      : "",
    section("Errors", errors.map(asItem)),
    section(
      "Stranded workloads",
      stranded.map(
        (one) =>
          `- ${code(describeWorkload(one))}, ${plural(one.pods, "pod")}, by the group ${code(one.group)}: ${code(one.why)}`,
      ),
    ),
    section("Displaced workloads", displaced),
  ];
  const after = [
    section("Warnings", warnings.map(asItem)),
    section("Notes", [...rollouts.map(describeRollout), ...notes].map(asItem)),
  ];
  const sets = nodeSets.map(({ name, created, updated, deleted }) =>
    asItem(`NodeSet ${name}: ${created.length} created, ${updated.length} updated, ${deleted.length} deleted`),
  );
  const room = MAX_LENGTH - [...before, ...after].join("\n").length - 100;
  return [...before, section("Changes", [...changeBlocks(nodes), ...sets], room), ...after].filter(Boolean).join("\n");
}

function verdictOf(
  { nodes, nodeSets = [] }: Report,
  found: { errors: number; stranded: number; knowsPods: boolean },
): string {
  if (found.errors > 0) return `the plan has ${plural(found.errors, "error")}`;
  if (found.stranded > 0)
    return `the edit would be held, since it leaves ${plural(found.stranded, "workload")} with no Node`;
  const changing = nodes.filter((node) => dueOn(node).some(({ kind }) => kind !== "record")).map(({ name }) => name);
  const { size } = new Set([...changing, ...nodeSets.flatMap(nodesIn)]);
  const pods = new Set([
    ...nodes.flatMap(({ displaced = [], harm = [] }) => [...displaced, ...harm].map(({ pod }) => pod)),
    ...nodes.flatMap(drainedFrom),
  ]);
  if (size === 0)
    return pods.size > 0
      ? `a drain would evict ${plural(pods.size, "pod")}`
      : "no label, annotation, taint or cordon would change";
  const harm = pods.size > 0 ? `${plural(pods.size, "pod")} would be displaced` : "no pod would be displaced";
  return `${plural(size, "Node")} would change, and ${found.knowsPods ? harm : "their pods were not checked"}`;
}

/** Now, or when the Node has its turn. */
function dueOn(node: NodeReport): Change[] {
  const all = changesDueOn(node);
  const visible = all.filter(({ kind }) => kind !== "record");
  // Of the writes to the record alone, only an adoption is worth a line.
  return visible.length > 0 ? visible : all.filter(({ group }) => group);
}

function displacedWorkloads(nodes: readonly NodeReport[]): string[] {
  const byWorkload = new Map<string, { node: string; why: string }[]>();
  for (const { name, displaced = [] } of nodes)
    for (const { workload, why } of displaced) append(byWorkload, workload, { node: name, why });
  return [...byWorkload]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([workload, pods]) => {
      const { size } = new Set(pods.map(({ node }) => node));
      return `- ${code(workload)}, ${plural(pods.length, "pod")} on ${plural(size, "Node")}: ${code(pods[0]?.why ?? "")}`;
    });
}

/** Each blocker begins with the name of its pod. */
function drainedFrom({ drain }: NodeReport): string[] {
  return [...(drain?.evict ?? []), ...(drain?.blockers ?? []).flatMap((blocker) => blocker.split(" ", 1))];
}

function drains(nodes: readonly NodeReport[]): string[] {
  return nodes.flatMap((node) => {
    const pods = [...new Set(drainedFrom(node))];
    return pods.length > 0
      ? `- ${plural(pods.length, "pod")}, by the drain of ${code(node.name)}: ${code(sample(pods, pods.length))}`
      : [];
  });
}

/** One for each set of Nodes that change alike, the largest first. */
function changeBlocks(nodes: readonly NodeReport[]): string[] {
  const shown = (node: NodeReport): Change[] => [
    ...dueOn(node),
    ...(node.ifEnforced ?? []).map((change) => ({ ...change, reason: `if enforced: ${change.reason}` })),
  ];
  const values = new Map<string, Set<string>>();
  const idOf = ({ kind, key }: Change): string => `${kind} ${key}`;
  for (const change of nodes.flatMap(shown))
    values.set(idOf(change), (values.get(idOf(change)) ?? new Set()).add(diffLine(change)));
  const lineOf = (change: Change): string => {
    if ((values.get(idOf(change))?.size ?? 0) <= MAX_VALUES) return diffLine(change);
    const { from, to } = change;
    const general = formatChange({
      ...change,
      from: from === undefined ? from : "(its value)",
      to: to === undefined ? to : "(varies)",
    });
    return change.group ? `${general}   # group ${change.group}` : general;
  };
  const linesOf = (node: NodeReport): string[] => [...new Set(shown(node).map(lineOf))].sort();
  const folded = fold(nodes, (node) =>
    [linesOf(node)].flatMap((lines) => (lines.length > 0 ? JSON.stringify(lines) : [])),
  );
  return [...folded]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(
      ([lines, names]) =>
        `**${plural(names.length, "Node")}**: ${code(sample(names, names.length, 5))}\n\n${block(JSON.parse(lines))}\n`,
    );
}

function section(title: string, items: readonly string[], room = SECTION_LENGTH): string {
  if (items.length === 0) return "";
  let left = room - title.length - 100;
  const kept = items.filter(({ length }) => {
    left -= length + 1;
    return left >= 0;
  });
  const rest =
    kept.length < items.length ? [`\n${items.length - kept.length} more did not fit; \`drover plan\` shows all.`] : [];
  return `### ${title}\n\n${[...kept, ...rest].join("\n").trimEnd()}\n`;
}

function asItem(text: string): string {
  return `- ${code(text)}`;
}

function oneLine(text: string): string {
  return clip(printable(text), LINE_LENGTH);
}

/** A run of backticks that is longer than any in the text, which therefore cannot close it. */
function fenceFor(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
}

function code(text: string): string {
  const line = oneLine(text) || " ";
  const [fence, pad] = [fenceFor(line, 1), line.includes("`") ? " " : ""];
  return `${fence}${pad}${line}${pad}${fence}`;
}

function block(lines: readonly string[]): string {
  const more = lines.length > MAX_LINES_IN_BLOCK ? [`# and ${lines.length - MAX_LINES_IN_BLOCK} more`] : [];
  const text = [...lines.slice(0, MAX_LINES_IN_BLOCK).map(oneLine), ...more].join("\n");
  const fence = fenceFor(text, 3);
  return `${fence}diff\n${text}\n${fence}`;
}
