/** An explanation as lines of text, for `explain` and for a test that has failed. */

import { clip, sample } from "../shared/base/text.ts";
import type { Change, Explanation } from "../shared/engine/index.ts";
import { formatTaint } from "../shared/engine/index.ts";
import { diffLine, styleOfDiff } from "./report-view.ts";
import type { Line, Style } from "./terminal.ts";
import { tableRows } from "./terminal.ts";

/** With more groups than this that do not match, they share one line. */
const MAX_STRANGERS = 5;

export function explanationLines({
  name,
  groups,
  conditionalTemplates,
  keys,
  taints,
  cordon,
  rollouts,
  pause,
  changes,
  undone,
  warnings,
}: Explanation & { undone: { group: string; message: string }[]; warnings: string[] }): Line[] {
  const lines: Line[] = [];
  const add = (text: string, style?: Style): void => void lines.push([{ text, style }]);
  const addChange = (change: Change): void => add(`  ${diffLine(change)}`, styleOfDiff(diffLine(change)));
  function section(title: string, rows: string[][]): void {
    add(`${title}:`, "bold");
    for (const row of tableRows(rows.length > 0 ? rows : [["<none>"]])) add(`  ${row}`);
  }

  add(`Node ${name}`, "bold");
  if (pause) add(pause, "yellow");
  const strangers = groups.filter(({ isRelevant }) => !isRelevant).map((group) => group.name);
  const isFolded = strangers.length > MAX_STRANGERS;
  section(
    "Groups",
    groups
      .filter(({ isRelevant }) => isRelevant || !isFolded)
      .map(({ name: group, matches, why }) => [group, matches ? why : `no: ${why}`]),
  );
  if (isFolded)
    add(`  ${strangers.length} other groups do not match (${sample(strangers, strangers.length)}); -o yaml says why`);
  if (conditionalTemplates.length > 0)
    section(
      "Conditional templates",
      conditionalTemplates.map(({ group, name: part, applies, why }) => [
        `${group}/${part}`,
        applies ? "applies" : "off",
        why,
      ]),
    );
  if (changes.length > 0) add("Pending changes (the sections below show the Node after them):", "bold");
  for (const change of changes) addChange(change);
  section(
    "Owned keys",
    keys.map(({ field, key, value, group, was, note = "" }) => [
      field.slice(0, -1),
      field === "taints" ? formatTaint(key, value) : `${key}=${clip(value, 60)}`,
      `group ${group}`,
      was === undefined ? "was absent" : `was ${JSON.stringify(clip(was, 60))}`,
      note,
    ]),
  );
  section(
    "Taints",
    taints.map(({ taint, why }) => [taint, why]),
  );
  if (rollouts.length + undone.length > 0) add("Rollouts:", "bold");
  for (const { group, message } of undone) add(`  group ${group}: ${message}`, "yellow");
  for (const { group, state, why, failure, changes: due } of rollouts) {
    if (state !== "updated") add(`  group ${group}: ${state === "inFlight" ? "in flight" : "waits"}, since ${why}`);
    if (failure)
      add(
        `  group ${group}: the Node has failed under this revision${failure === why ? "" : `, since ${failure}`}. Mend that, revert the edit, or run "drover rollout undo ${group}" or "drover rollout continue ${group}"`,
        "yellow",
      );
    for (const change of due) addChange(change);
  }
  const drain = cordon.drain
    ? [`drain: ${cordon.drain.state} since ${cordon.drain.since} ${cordon.drain.detail ?? ""}`]
    : [];
  section(
    "Cordon",
    [cordon.cordoned ? "cordoned" : "schedulable", ...cordon.lines, ...drain].map((line) => [line]),
  );
  if (warnings.length > 0)
    section(
      "Warnings",
      warnings.map((line) => [line]),
    );
  return lines;
}
