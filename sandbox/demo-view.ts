/** Shows a Node's labels, annotations and taints, marking what differs from the step before. */
import { print } from "../cli/terminal.ts";
import { fieldsOf } from "../shared/api/fields.ts";
import { STATE_ANNOTATION } from "../shared/api/keys.ts";
import type { Node } from "../shared/api/node.ts";
import { formatTaint } from "../shared/engine/index.ts";

function linesOf(node: Node): string[] {
  const { labels, annotations, taints } = fieldsOf(node);
  annotations.delete(STATE_ANNOTATION);
  return [
    ...[...labels].map(([key, value]) => `label ${key}=${value}`),
    ...[...annotations].map(([key, value]) => `annotation ${key}=${value}`),
    ...[...taints].map(([id, value]) => `taint ${formatTaint(id, value)}`),
  ];
}

export function heading(text: string): void {
  print();
  print(text, "bold");
}

/** With `before`, only the difference. */
export function showStep(title: string, node: Node, before?: Node): void {
  const [lines, earlier] = [linesOf(node), before ? linesOf(before) : []];
  print(`  ${title}`);
  for (const line of lines.filter((text) => !earlier.includes(text)))
    print(`    ${before ? "+" : " "} ${line}`, before && "green");
  for (const line of earlier.filter((text) => !lines.includes(text))) print(`    - ${line}`, "red");
}
