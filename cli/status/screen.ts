/** Lays an overview out on one screen. Every state has a sign of its own, so colour only adds to it. */

import { clip, plural, printable, sample } from "../../shared/base/text.ts";
import { type Line, type Style, wrap } from "../terminal.ts";
import { type GroupOverview, type Overview, STATES, type State } from "./overview.ts";

const LOOKS: Record<State, { sign: string; word: string; style: Style }> = {
  updated: { sign: "#", word: "updated", style: "green" },
  inFlight: { sign: ">", word: "in flight", style: "cyan" },
  failed: { sign: "X", word: "failed", style: "red" },
  waiting: { sign: ".", word: "waiting", style: "dim" },
  outOfService: { sign: "_", word: "out of service", style: "magenta" },
};
const BAR_WIDTH = 20;
const MAX_ZONES = 6;
const MAX_REQUESTS = 4;
/** Any more groups at rest are only named, even where the screen has room for them. */
const MAX_RESTING = 8;
const MAX_FOLDED_LINES = 3;
const LEAST_GROUP_LINES = 8;

export interface Size {
  columns: number;
  rows: number;
}

export function layOut(overview: Overview, { columns, rows }: Size): Line[] {
  const { nodes, unmanaged, groups, requests } = overview;
  const strays = unmanaged > 0 ? `; ${unmanaged} in no group` : "";
  const head: Line[] = [
    [{ text: `${plural(nodes, "Node")}, ${plural(groups.length, "group")}${strays}`, style: "bold" }],
    [],
  ];
  const legend = STATES.flatMap((state) => [
    { text: LOOKS[state].sign, style: LOOKS[state].style },
    { text: ` ${LOOKS[state].word}  ` },
  ]);
  const underWay = requests.slice(0, MAX_REQUESTS).flatMap((text) => wrapped(text, { columns, indent: 0 }));
  const more =
    requests.length > MAX_REQUESTS ? [[{ text: `and ${plural(requests.length - MAX_REQUESTS, "more request")}` }]] : [];
  const [stuck, foot] = [stuckLines(overview, columns), [[], legend, ...underWay, ...more]];
  // What is stuck is never cut. If it fills the screen, the rest scrolls.
  const room = Math.max(LEAST_GROUP_LINES, rows - head.length - stuck.length - foot.length - 1);
  return [...head, ...stuck, ...groupLines(groups, { columns, rows: room }), ...foot].map((line) => cut(line, columns));
}

/** If the screen is too small, the groups at rest are folded first. Then the others lose their zones, and last their lines. */
function groupLines(groups: readonly GroupOverview[], { columns, rows }: Size): Line[] {
  const urgencyOf = (group: GroupOverview): number => {
    const states = new Set(statesIn(group));
    return (["failed", "inFlight", "waiting", "outOfService"] as const).findIndex((state) => states.has(state));
  };
  const busy = groups.filter((group) => urgencyOf(group) >= 0).sort((a, b) => urgencyOf(a) - urgencyOf(b));
  const resting = groups.filter((group) => urgencyOf(group) < 0);
  const zones = new Map(groups.map((group) => [group, zoneLines(group, columns)]));
  const wanted = busy.reduce((sum, group) => sum + 1 + (zones.get(group)?.length ?? 0), 0);
  const isFolded = resting.length > MAX_RESTING || (resting.length > 1 && wanted + resting.length > rows);
  const [all, folded] = isFolded ? [busy, restingLines(resting, columns)] : [[...busy, ...resting], []];
  const nameWidth = Math.min(20, Math.max(0, ...all.map(({ name }) => name.length)));

  const room = rows - folded.length;
  const listed = all.length <= room ? all : all.slice(0, room - 1);
  const hidden = all.slice(listed.length);
  let spare = room - listed.length - Math.min(1, hidden.length);
  const lines = listed.flatMap((group) => {
    const own = zones.get(group) ?? [];
    spare -= own.length;
    return [headline(group, nameWidth, columns), ...(spare >= 0 ? own : [])];
  });
  const more = `and ${plural(hidden.length, "more group")}: ${describeCounts(hidden.flatMap(statesIn))}`;
  return [...lines, ...(hidden.length > 0 ? [[{ text: more }]] : []), ...folded];
}

/** As many of their names as fit. */
function restingLines(groups: readonly GroupOverview[], columns: number): Line[] {
  const names = groups.map(({ name, remark }) => (remark ? `${name} (${remark})` : name));
  const linesWith = (most: number): Line[] =>
    wrapped(`${groups.length} groups are at rest: ${sample(names, names.length, most)}`, {
      columns,
      indent: 0,
      style: "dim",
    });
  let most = Math.min(names.length, columns);
  while (most > 1 && linesWith(most).length > MAX_FOLDED_LINES) most--;
  return linesWith(most);
}

/** The lines after the first are indented further. */
function wrapped(text: string, { columns, indent, style }: { columns: number; indent: number; style?: Style }): Line[] {
  return wrap(text, columns - indent - 2).map((line, at) => [
    { text: " ".repeat(at > 0 ? indent + 2 : indent) + line, style },
  ]);
}

function statesIn({ zones }: GroupOverview): State[] {
  return zones.flatMap(({ nodes }) => nodes.map(({ state }) => state));
}

function countOf(states: readonly State[], wanted: State): number {
  return states.filter((state) => state === wanted).length;
}

function describeCounts(states: readonly State[], isShort = false): string {
  const present = STATES.filter((state) => states.includes(state));
  const counts = present.map((state) => `${countOf(states, state)} ${LOOKS[state][isShort ? "sign" : "word"]}`);
  return counts.join(isShort ? "  " : ", ") || "no Node";
}

function headline(group: GroupOverview, nameWidth: number, columns: number): Line {
  const states = statesIn(group);
  const remark = group.remark ? ` (${group.remark})` : "";
  const room = columns - nameWidth - BAR_WIDTH - 4 - remark.length;
  const counts = describeCounts(states, describeCounts(states).length > room);
  const bar = states.length > 0 ? scaled(states, BAR_WIDTH) : [{ text: " ".repeat(BAR_WIDTH) }];
  return [
    { text: clip(group.name, nameWidth).padEnd(nameWidth), style: "bold" },
    { text: " [" },
    ...bar,
    { text: `] ${counts}${remark}` },
  ];
}

/** So many cells, shared out among the states. A state that any Node has gets at least one. */
function scaled(states: readonly State[], width: number): Line {
  const present = STATES.filter((state) => states.includes(state));
  const cells = present.map((state) => Math.max(1, Math.round((countOf(states, state) * width) / states.length)));
  const largest = cells.indexOf(Math.max(...cells));
  const excess = cells.reduce((sum, count) => sum + count, -width);
  return present.map((state, index) =>
    cellsOf(state, Math.max(1, (cells[index] ?? 0) - (index === largest ? excess : 0))),
  );
}

function cellsOf(state: State, count: number): Line[number] {
  return { text: LOOKS[state].sign.repeat(count), style: LOOKS[state].style };
}

/** A cell for each Node, in the order of their names. Where a zone has too many for a line, a cell stands for several. */
function zoneLines({ zones }: GroupOverview, columns: number): Line[] {
  const isResting = ({ nodes }: GroupOverview["zones"][number]): number =>
    Number(nodes.every(({ state }) => state === "updated"));
  const shown =
    zones.length > MAX_ZONES ? zones.toSorted((a, b) => isResting(a) - isResting(b)).slice(0, MAX_ZONES - 1) : zones;
  const titles = shown.map(({ name }) => clip(printable(name) || "no zone", 20));
  const titleWidth = Math.max(0, ...titles.map(({ length }) => length));
  const largest = Math.max(0, ...shown.map(({ nodes }) => nodes.length));
  const width = Math.max(10, columns - titleWidth - 4);
  const nodesInCell = largest <= width ? 1 : Math.ceil(largest / Math.max(5, width - 22));
  const lines = shown.map(({ nodes }, index): Line => {
    const states = nodes.map(({ state }) => state);
    const title = { text: `  ${titles[index]?.padEnd(titleWidth)}  ` };
    if (nodesInCell === 1) return [title, ...states.map((state) => cellsOf(state, 1))];
    const scale = index === 0 ? [{ text: `  ${nodesInCell} Nodes a cell`, style: "dim" } as const] : [];
    return [title, ...scaled(states, Math.ceil(states.length / nodesInCell)), ...scale];
  });
  const rest = zones.filter((zone) => !shown.includes(zone));
  const counts = describeCounts(statesIn({ name: "", zones: rest }));
  return rest.length > 0 ? [...lines, [{ text: `  and ${rest.length} more: ${counts}` }]] : lines;
}

function stuckLines({ stuck }: Overview, columns: number): Line[] {
  if (stuck.length === 0) return [];
  const lines = stuck.flatMap(({ problem, help }) => [
    ...wrapped(problem, { columns, indent: 2, style: "yellow" }),
    ...(help ? wrapped(`$ ${help}`, { columns, indent: 4 }) : []),
  ]);
  return [[{ text: "Stuck:", style: "bold" }], ...lines, []];
}

function cut(line: Line, columns: number): Line {
  let left = columns;
  const pieces = line.map(({ text, style }) => {
    const kept = printable(text).slice(0, Math.max(0, left));
    left -= kept.length;
    return { text: kept, style };
  });
  return pieces.map((piece, index) => (index === pieces.length - 1 ? { ...piece, text: piece.text.trimEnd() } : piece));
}
