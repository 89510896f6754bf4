/** What `drover uses` prints. The answer comes first. */

import { append } from "../../shared/base/lists.ts";
import { plural, sample } from "../../shared/base/text.ts";
import type { UseEffect, Uses } from "../../shared/engine/index.ts";
import { describeWorkload } from "../../shared/engine/index.ts";
import type { Line, Style } from "../terminal.ts";
import { paragraph } from "../terminal.ts";
import type { Key, Setter, Setters } from "./setters.ts";

export interface UsesReport extends Key, Setters, Pick<Uses, "dependents"> {
  /** What could not be looked at. */
  warnings: string[];
  notes: string[];
}

const MAX_SETTERS = 6;

const HEADINGS: Record<UseEffect, [text: string, style?: Style]> = {
  stranded: ["Would have no Node without the label", "red"],
  short: ["Would be short of Nodes", "red"],
  waiting: ["Need the label, and have no Node now", "red"],
  running: ["Have running pods that select the label, which a kubelet's restart would end", "yellow"],
  narrowed: ["Would lose some Nodes, and keep others", "yellow"],
  widened: ["Would gain the Nodes that the label keeps them off", "yellow"],
  unaffected: ["Read the label, and would keep their Nodes"],
  tolerates: ["Tolerate the taint"],
};

export function usesLines(report: UsesReport): Line[] {
  const { setBy, readBy, dependents, warnings, notes } = report;
  const section = (heading: string, items: readonly string[], style?: Style): Line[] =>
    items.length > 0
      ? [
          [],
          ...paragraph(`${heading}:`, { style: style ?? "bold" }),
          ...items.flatMap((item) => paragraph(item, { indent: 2 })),
        ]
      : [];
  const [answer, style] = answerTo(report);
  return [
    ...paragraph(answer, { style }),
    ...section("Set by", describeSetters(setBy)),
    ...Object.entries(HEADINGS).flatMap(([effect, [heading, style]]) => {
      const own = dependents.filter((use) => use.effect === effect);
      const items = own.map(
        (use) =>
          `${describeWorkload(use)}${use.pods > 0 && use.kind !== "Pod" ? ` (${plural(use.pods, "pod")})` : ""}: ${use.why}`,
      );
      return section(heading, items, style);
    }),
    ...section(
      "Groups that read it",
      readBy.map(({ group, field }) => `group ${group}, in ${field}`),
      "yellow",
    ),
    ...section("Not looked at", [...warnings, ...notes], warnings.length > 0 ? "yellow" : "dim"),
  ];
}

function answerTo({ key, value, nodes, allNodes, setBy, readBy, dependents, warnings }: UsesReport): [string, Style] {
  const asked = value === undefined ? key : `${key}=${value}`;
  const count = (...effects: UseEffect[]): number => dependents.filter(({ effect }) => effects.includes(effect)).length;
  const [needing, touched] = [count("stranded", "short", "waiting"), count("running", "narrowed", "widened")];
  const groups = new Set(readBy.map(({ group }) => group)).size;
  const have = nodes === 0 ? `No Node has ${asked}` : `${asked} is on ${nodes} of ${plural(allNodes, "Node")}`;
  const needs = `is needed by ${plural(needing, "dependent")}`;
  if (needing > 0)
    return [nodes === 0 ? `${have}, though it ${needs}.` : `${have}. Do not drop it: it ${needs}.`, "red"];
  // What a group would then take from its Nodes has dependents of its own.
  if (groups > 0)
    return [`${have}. It is read by ${plural(groups, "group")}, so dropping it may change other keys too.`, "yellow"];
  if (touched > 0 && warnings.length === 0)
    return [`${have}. Dropping it strands nothing, and affects ${plural(touched, "dependent")}.`, "yellow"];
  if (warnings.length > 0) return [`${have}. Drover cannot tell whether anything needs it.`, "yellow"];
  if (setBy.length + dependents.length === 0)
    return [`${have}, no group sets it, and nothing reads or tolerates it.`, "green"];
  if (setBy.length > 0 && setBy.every(({ as }) => as === "taint")) {
    const tolerated = `It is tolerated by ${plural(count("tolerates"), "dependent")}`;
    if (nodes === 0) return [`${have}, though a group sets it as a taint. ${tolerated}.`, "bold"];
    return [`${have}, as a taint. ${tolerated}, and keeps all others off.`, "bold"];
  }
  return [`${have}. Nothing that Drover can see needs it.`, "green"];
}

/** Of many groups, those that set the same share a line, so that the answer stays on the screen. */
function describeSetters(setters: readonly Setter[]): string[] {
  const alike = new Map<string, Setter[]>();
  for (const [index, setter] of setters.entries()) {
    const { as, values, group } = setter;
    append(alike, group && setters.length > MAX_SETTERS ? JSON.stringify([as, values]) : String(index), setter);
  }
  return [...alike.values()].map((same) => {
    const [{ as, group, values }, names] = [same[0] as Setter, same.flatMap((one) => one.group ?? [])];
    const who =
      same.length > 1
        ? `${same.length} groups (${sample(names, names.length)})`
        : group
          ? `group ${group}`
          : "no group";
    const shown = values.map((value) => value || '""');
    const which = values.length > 0 ? ` (${sample(shown, shown.length, 5)})` : "";
    const nodes = same.reduce((sum, one) => sum + one.nodes, 0);
    return `${who}: a ${as} on ${plural(nodes, "Node")}${which}`;
  });
}
