/** Outcomes as JUnit XML, with a suite for each file. */

import { append } from "../../shared/base/lists.ts";
import { printable } from "../../shared/base/text.ts";
import type { Outcome } from "./run.ts";

export function formatJunit(outcomes: readonly Outcome[]): string {
  const suites = new Map<string, Outcome[]>();
  for (const outcome of outcomes) append(suites, outcome.source, outcome);
  const lines = [...suites].flatMap(([source, cases]) => [
    `  <testsuite ${attributes({ name: source, ...totalsOf(cases) })}>`,
    ...cases.map(formatCase),
    "  </testsuite>",
  ]);
  const root = attributes({ name: "drover test", ...totalsOf(outcomes) });
  return ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites ${root}>`, ...lines, "</testsuites>", ""].join("\n");
}

function totalsOf(outcomes: readonly Outcome[]): Record<string, string | number> {
  const count = (wanted: Outcome["result"]): number => outcomes.filter(({ result }) => result === wanted).length;
  const time = outcomes.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3);
  return { tests: outcomes.length, failures: count("failed"), errors: count("error"), time };
}

function formatCase({ name, source, result, lines, line, seconds }: Outcome): string {
  const opening = `    <testcase ${attributes({ name, classname: source, file: source, line, time: seconds.toFixed(3) })}`;
  if (result === "passed") return `${opening}/>`;
  const tag = result === "failed" ? "failure" : "error";
  return `${opening}>\n      <${tag} ${attributes({ message: lines[0] })}>${lines.map(asText).join("\n")}</${tag}>\n    </testcase>`;
}

function attributes(values: Record<string, string | number | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => `${name}="${asText(String(value))}"`).join(" ");
}

/** XML cannot hold a control character, U+FFFE or U+FFFF, even as a reference. */
function asText(text: string): string {
  const allowed = printable(text).replace(/[\ufffe\uffff]/g, "\ufffd");
  return allowed.replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
