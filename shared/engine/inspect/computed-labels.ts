/** `labelsFrom`: a label's value from a field of the Node. */

import { keyInPath } from "../../api/field-path.ts";
import type { NodeFields } from "../../api/fields.ts";
import { type Node, nameOf } from "../../api/node.ts";
import { captureGlob, isLabelValue } from "../../api/syntax.ts";
import { digText } from "../../base/json.ts";
import { quote } from "../../base/text.ts";
import type { LabelSource } from "../../policy/schema/group-template.ts";

/** A result that is no label value gives way to the default, and `problem` says so. */
export function computeLabel(source: LabelSource, node: Node, base: NodeFields): { value?: string; problem?: string } {
  const { fieldPath, map } = source;
  // The name is on its way, so the default would be wrong a moment later.
  if (fieldPath === "metadata.name" && !nameOf(node)) return {};
  const found = readField(fieldPath, node, base);
  const filled = found === undefined ? undefined : fill(source, found);
  const value = (map && filled !== undefined ? digText(map, filled) : filled) ?? source.default;
  if (value === undefined || isLabelValue(value)) return { value };
  return {
    value: source.default,
    problem: `${fieldPath} gives ${quote(value)}, which is no label value; cut it down with a pattern, or map it`,
  };
}

function readField(path: string, node: Node, base: NodeFields): string | undefined {
  const named = keyInPath(path);
  // The API server gives "" for a field that nobody has set.
  return named ? base[named.field].get(named.key) : digText(node, ...path.split(".")) || undefined;
}

function fill({ pattern, value }: LabelSource, found: string): string | undefined {
  const captures = pattern === undefined ? [] : captureGlob(pattern, found);
  if (!captures) return undefined;
  return value?.replace(/\$([1-9])/g, (_, digit) => captures[digit - 1] ?? "") ?? captures[0] ?? found;
}
