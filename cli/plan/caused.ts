/** Tells what a plan's files cause from what would be so without them, by comparing the plans with and without. */

import { canonicalJson } from "../../shared/base/json.ts";
import { plural, sample } from "../../shared/base/text.ts";
import type { Change, NodePlan } from "../../shared/engine/index.ts";
import { describeWorkload, isUnaccepted } from "../../shared/engine/index.ts";
import type { NodeReport, Report } from "../../shared/report/report.ts";
import { changesDueOn, foldedWarnings } from "../report-view.ts";
import type { Overlay } from "./overlay.ts";
import type { Planned } from "./planned.ts";

const MAX_NOTES = 20;

export interface Told {
  /** What the files cause. The rest is summed up in its notes. */
  caused: Report;
  /** Every change, with only the warnings and errors that the files cause. */
  whole: Report;
}

/** Both plans have the same Nodes in the same order. */
export function tellApart(after: Planned, before: Planned, { changes }: Pick<Overlay, "changes">): Told {
  const { report } = after;
  const nodes = report.nodes.map((entry, at) => {
    const [earlier, plan] = [before.report.nodes[at] as NodeReport, before.previews[at]?.plan as NodePlan];
    return causedOn(entry, earlier, dueIn(plan, after.previews[at]?.plan as NodePlan), changes);
  });
  const changed = nodes.filter((node) => visibleOn(node).length > 0);
  const [changedNames, changing] = [new Set(changed.map(({ name }) => name)), groupsChanging(changed)];
  const caused: Report = {
    ...report,
    nodes,
    nodeSets: without(report.nodeSets, before.report.nodeSets),
    rollouts: report.rollouts?.filter(({ group }) => changes(group) || changing.has(group)),
    stranded: without(report.stranded, before.report.stranded, (one) => one.group + describeWorkload(one)),
    warnings: without(report.warnings, before.report.warnings),
    errors: without(report.errors, before.report.errors),
  };
  const rest = report.nodes.map((entry, at) => {
    const { warnings, error } = nodes[at] as NodeReport;
    return {
      ...entry,
      warnings: without([...entry.warnings, entry.error ?? ""], [...warnings, error ?? "", ""]) ?? [],
    };
  });
  const already = [
    ...(without(report.errors, caused.errors) ?? []),
    ...(without(report.warnings, caused.warnings) ?? []),
    ...foldedWarnings(rest, ({ warnings }) => warnings),
  ];
  const more =
    already.length > MAX_NOTES ? [`${already.length - MAX_NOTES} more; "drover plan" with no -f shows all`] : [];
  const notes = [
    ...(report.notes ?? []),
    ...describeOtherNodes(report.nodes.filter((entry) => !changedNames.has(entry.name) && visibleOn(entry).length > 0)),
    ...[...already.slice(0, MAX_NOTES), ...more].map((message) => `so already, without these files: ${message}`),
  ];
  caused.notes = notes.length > 0 ? notes : undefined;
  const whole = {
    ...report,
    nodes: report.nodes.map((entry, at) => ({
      ...entry,
      warnings: nodes[at]?.warnings ?? [],
      error: nodes[at]?.error,
    })),
    caused: { nodes: [...changedNames], stranded: caused.stranded },
    warnings: caused.warnings,
    errors: caused.errors,
    notes: caused.notes,
  };
  return { caused, whole };
}

const idOf = ({ kind, key, to }: Change): string => JSON.stringify([kind, key, kind === "record" || to]);

/** The changes that the Node would get without the files, now or at its turn. One whose hold the files end is theirs. */
function dueIn(before: NodePlan, after: NodePlan): Set<string> {
  const heldIn = ({ waiting }: NodePlan): string[] =>
    waiting
      .filter((entry) => isUnaccepted(entry) || entry.gate === "review")
      .flatMap(({ changes = [] }) => changes.map(idOf));
  const [wasHeld, isHeld] = [heldIn(before), heldIn(after)];
  const due = changesDueOn(before).map(idOf);
  return new Set(due.filter((id) => wasHeld.includes(id) === isHeld.includes(id)));
}

function causedOn(
  entry: NodeReport,
  earlier: NodeReport,
  due: ReadonlySet<string>,
  changes: Overlay["changes"],
): NodeReport {
  const isCaused = (change: Change): boolean => changes(change.group) || !due.has(idOf(change));
  const own = entry.changes.filter(isCaused);
  const waiting = entry.waiting
    ?.map((one) => ({ ...one, changes: one.changes?.filter(isCaused) }))
    .filter((one) => one.changes?.length);
  // Pods come and go between the two plans, so those of a Node that the files leave alone are not compared.
  const isOwn = [...entry.groups, ...earlier.groups].some(changes);
  const isNews = !earlier.drain || (isOwn && !!without(entry.drain?.evict, earlier.drain.evict));
  const drain = isNews ? entry.drain : undefined;
  const mayMovePods = changesDueOn({ changes: own, waiting }).some(({ kind }) => kind === "label" || kind === "taint");
  // A change that the files repeat, as in a further edit of a held group, is still theirs.
  const isRepeated = visibleOn(earlier).some(({ group }) => changes(group));
  function ofFiles<T extends { pod: string }>(found?: T[], known?: T[]): T[] | undefined {
    if (!mayMovePods) return undefined;
    return isRepeated ? found : without(found, known, ({ pod }) => pod);
  }
  const known = [...earlier.warnings, ...((!drain && entry.drain?.warnings) || [])];
  return {
    ...entry,
    patch: own.length > 0 ? entry.patch : [],
    changes: own,
    waiting,
    drain,
    ifEnforced: without(entry.ifEnforced, earlier.ifEnforced, idOf),
    harm: ofFiles(entry.harm, earlier.harm),
    displaced: ofFiles(entry.displaced, earlier.displaced),
    warnings: without(entry.warnings, known) ?? [],
    error: entry.error === earlier.error ? undefined : entry.error,
  };
}

/** The changes that a person would see on the Node, now or at its turn. */
function visibleOn(node: NodeReport): Change[] {
  return changesDueOn(node).filter(({ kind }) => kind !== "record");
}

function groupsChanging(nodes: readonly NodeReport[]): Set<string> {
  return new Set(nodes.flatMap(visibleOn).flatMap(({ group }) => group ?? []));
}

function describeOtherNodes(nodes: readonly NodeReport[]): string[] {
  if (nodes.length === 0) return [];
  const groups = groupsChanging(nodes);
  const by = groups.size > 0 ? `, by ${sample(groups, groups.size)}` : "";
  return [`${plural(nodes.length, "other Node")} would change without these files too${by}; -o yaml shows how`];
}

/** It is `undefined` if nothing is left, as a report's lists are. */
function without<T>(
  items: readonly T[] = [],
  known: readonly T[] = [],
  identify: (item: T) => string = canonicalJson,
): T[] | undefined {
  const ids = new Set(known.map((item) => identify(item)));
  const left = items.filter((item) => !ids.has(identify(item)));
  return left.length > 0 ? left : undefined;
}
