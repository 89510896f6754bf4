/** All that the command line prints. Results go to stdout and the rest to stderr, and outside text is made harmless. */

import { styleText } from "node:util";
import { DEFAULT_SCALAR_STYLE_RULES, dump, SCALAR_STYLE, type ScalarStyleRule, strTag } from "js-yaml";
import { clip, printable } from "../shared/base/text.ts";
import { staysText } from "../shared/files/yaml-schema.ts";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan" | "magenta";

/** A line in pieces, each with a style of its own. */
export type Line = readonly { text: string; style?: Style }[];

const CLEAR_LINE = "\r\u001b[K";
let barShowing = false;

function styled(stream: NodeJS.WriteStream, line: Line): string {
  // Node.js alone would let FORCE_COLOR win over NO_COLOR.
  const paint = (safe: string, style?: Style): string =>
    style && !process.env.NO_COLOR ? styleText(style, safe, { stream }) : safe;
  return line.map(({ text, style }) => paint(printable(text), style)).join("");
}

function writeLine(stream: NodeJS.WriteStream, text: string, style?: Style): void {
  clearProgress();
  stream.write(`${styled(stream, [{ text, style }])}\n`);
}

export function plainText(line: Line): string {
  return printable(line.map(({ text }) => text).join(""));
}

export function printLines(lines: readonly Line[]): void {
  clearProgress();
  process.stdout.write(lines.map((line) => `${styled(process.stdout, line)}\n`).join(""));
}

export function canRedraw(): boolean {
  return process.stdout.isTTY && process.env.TERM !== "dumb";
}

/** Draws over what the terminal shows, from its top. Nothing is cleared first, so nothing flickers. */
export function redraw(lines: readonly Line[]): void {
  const rows = lines.map((line) => `${CLEAR_LINE}${styled(process.stdout, line)}\n`);
  process.stdout.write(`\u001b[H${rows.join("")}\u001b[J`);
}

/** The size of the terminal, or what `COLUMNS` and `LINES` say. A pipe has none. */
export function screenSize(): { columns?: number; rows?: number } {
  const { columns, rows } = process.stdout;
  return {
    columns: columns || Number(process.env.COLUMNS) || undefined,
    rows: rows || Number(process.env.LINES) || undefined,
  };
}

/** Breaks the text at spaces, and inside a word only if that is longer than a line. */
export function wrap(text: string, width: number): string[] {
  const pattern = new RegExp(`\\S.{0,${Math.max(0, width - 1)}}(?= |$)|\\S{1,${Math.max(1, width)}}`, "g");
  return (printable(text).match(pattern) ?? []).map((line) => line.trimEnd());
}

/** The text as lines that fit the terminal. Into a pipe it stays one line, for `grep`. */
export function paragraph(text: string, { indent = 0, style }: { indent?: number; style?: Style } = {}): Line[] {
  const { columns } = screenSize();
  const lines = columns ? wrap(printable(text), Math.max(20, columns - 2 * indent)) : [text];
  return lines.map((line, index) => [{ text: " ".repeat(index > 0 ? 2 * indent : indent) + line, style }]);
}

export function print(text = "", style?: Style): void {
  writeLine(process.stdout, text, style);
}

export function tell(text: string, style?: Style): void {
  writeLine(process.stderr, text, style);
}

let warnings = 0;

/** For `--strict`, at the end of a command. */
export function failOnWarnings(): void {
  if (warnings > 0) complain(`--strict: there ${warnings === 1 ? "is 1 warning" : `are ${warnings} warnings`}`);
}

export function warn(text: string): void {
  warnings++;
  tell(`warning: ${text}`, "yellow");
}

export function complain(text: string): void {
  tell(`error: ${text}`, "red");
  process.exitCode = 1;
}

export type DataFormat = "json" | "yaml";

export function printData(value: unknown, format: DataFormat): void {
  clearProgress();
  if (format === "yaml") process.stdout.write(toYaml(value));
  else process.stdout.write(`${escapeQuoted(JSON.stringify(value, null, 2))}\n`);
}

export function printDocuments(documents: readonly unknown[], format: DataFormat): void {
  if (format === "json") printData({ apiVersion: "v1", kind: "List", items: documents }, format);
  else process.stdout.write(documents.map(toYaml).join("---\n"));
}

/** For JSON or YAML in which all that is unprintable stands between double quotes, where an escape means the same. */
function escapeQuoted(text: string): string {
  return text.replace(/[^\n -~]+/g, printable);
}

const quoteUnprintable: ScalarStyleRule = (layout) => {
  if (printable(layout.node.value) !== layout.node.value) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
};

/** kubectl reads more spellings as numbers than YAML does, such as 0X1F. */
const quoteMisread: ScalarStyleRule = (layout) => {
  const { tag, value } = layout.node;
  if (layout.style === SCALAR_STYLE.PLAIN && tag === strTag.tagName && !staysText(value))
    layout.style = SCALAR_STYLE.SINGLE_QUOTED;
};

export function toYaml(value: unknown): string {
  const scalarStyleRules = [quoteUnprintable, ...Object.values(DEFAULT_SCALAR_STYLE_RULES), quoteMisread];
  return escapeQuoted(dump(value, { noRefs: true, skipInvalid: true, lineWidth: -1, scalarStyleRules }));
}

export function printTable(rows: readonly (readonly string[])[], indent = "", width = Infinity): void {
  for (const row of tableRows(rows, width - indent.length)) print(indent + row);
}

const GAP = "   ";
const NARROWEST_COLUMN = 8;

/** To fit `width`, the widest columns are cut. The first is never cut, since it names the row. */
export function tableRows(rows: readonly (readonly string[])[], width = Infinity): string[] {
  const cells = rows.map((row) => row.map(printable));
  const natural: number[] = [];
  for (const row of cells)
    for (const [column, { length }] of row.entries()) natural[column] = Math.max(natural[column] ?? 0, length);
  const cutTo = (most: number): number[] =>
    natural.map((length, column) => (column === 0 ? length : Math.min(length, most)));
  const total = (most: number): number => cutTo(most).reduce((sum, length) => sum + length + GAP.length, -GAP.length);
  let most = Math.min(width, Math.max(0, ...natural));
  while (most > NARROWEST_COLUMN && total(most) > width) most--;
  const widths = cutTo(most);
  const fit = (cell: string, column: number): string => clip(cell, widths[column] ?? 0).padEnd(widths[column] ?? 0);
  return cells.map((row) => row.map(fit).join(GAP).trimEnd());
}

/** Draws a bar on a terminal, once the work has gone on long enough to need one. */
export function progressBar(label: string): (done: number, total: number, detail?: string) => void {
  let nextDraw = Date.now() + 300;
  return (done, total, detail = "") => {
    if (!process.stderr.isTTY || process.env.TERM === "dumb" || Date.now() < nextDraw) return;
    nextDraw = Date.now() + 100;
    const filled = "#".repeat(Math.round((24 * Math.min(done, total)) / (total || 1)));
    const line = printable(`${label} [${filled.padEnd(24, "-")}] ${done}/${total} ${detail}`);
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    barShowing = true;
  };
}

export function clearProgress(): void {
  if (barShowing) process.stderr.write(CLEAR_LINE);
  barShowing = false;
}
