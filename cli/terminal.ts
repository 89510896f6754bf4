/** All that the command line prints. Results go to stdout and the rest to stderr, and outside text is made harmless. */
import { styleText } from "node:util";
import { DEFAULT_SCALAR_STYLE_RULES, dump, SCALAR_STYLE, type ScalarStyleRule, strTag } from "js-yaml";
import { printable } from "../shared/base/text.ts";
import { staysText } from "../shared/files/yaml-schema.ts";

export type Style = "bold" | "dim" | "red" | "green" | "yellow";

const CLEAR_LINE = "\r\u001b[K";
let barShowing = false;

function writeLine(stream: NodeJS.WriteStream, text: string, style?: Style): void {
  clearProgress();
  const safe = printable(text);
  // Node.js alone would let FORCE_COLOR win over NO_COLOR.
  stream.write(`${style && !process.env.NO_COLOR ? styleText(style, safe, { stream }) : safe}\n`);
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

function toYaml(value: unknown): string {
  const scalarStyleRules = [quoteUnprintable, ...Object.values(DEFAULT_SCALAR_STYLE_RULES), quoteMisread];
  return escapeQuoted(dump(value, { noRefs: true, skipInvalid: true, lineWidth: -1, scalarStyleRules }));
}

export function printTable(rows: readonly (readonly string[])[], indent = ""): void {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells)
    for (const [column, { length }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, length);
  for (const row of cells)
    print(
      indent +
        row
          .map((cell, column) => cell.padEnd(widths[column] ?? 0))
          .join("   ")
          .trimEnd(),
    );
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
