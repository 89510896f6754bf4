/** What each group asks of one Node. */

import type { NodeFields } from "../../api/fields.ts";
import type { Node } from "../../api/node.ts";
import type { LabelSource } from "../../policy/schema/group-template.ts";
import type { Inspection, Layer } from "../model/index.ts";
import { computeLabel } from "./computed-labels.ts";

/** Highest rank first. `node` is as it will be stored. */
export function renderTemplates({ enforced, base }: Pick<Inspection, "enforced" | "base">, node: Node): Layer[] {
  return enforced.map(({ name, priority, writes, spec }) =>
    withComputed({ name, priority, writes, spec }, spec.template?.labelsFrom, node, base),
  );
}

export function withComputed(
  layer: Layer,
  labelsFrom: readonly LabelSource[] | undefined,
  node: Node,
  base: NodeFields,
): Layer {
  if (!labelsFrom) return layer;
  const labels = new Map(layer.writes.labels);
  const sources = new Map<string, string>();
  const problems: string[] = [];
  for (const source of labelsFrom) {
    const { value, problem } = computeLabel(source, node, base);
    if (problem)
      problems.push(
        `the label ${source.key} of group ${layer.name} ${value === undefined ? "is not set" : "has its default"}: ${problem}`,
      );
    if (value === undefined) continue;
    labels.set(source.key, value);
    sources.set(source.key, source.fieldPath);
  }
  // The fields are listed one by one, because V8 is slow to add fields to a copy.
  const {
    name,
    priority,
    spec,
    writes: { annotations, taints },
  } = layer;
  return { name, priority, spec, writes: { labels, annotations, taints }, sources, problems };
}
