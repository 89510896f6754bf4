/** What each group asks of one Node. */

import type { NodeFields } from "../../api/fields.ts";
import { ROLE_PREFIX } from "../../api/keys.ts";
import type { Node } from "../../api/node.ts";
import type { Group } from "../../policy/policy.ts";
import type { LabelSource } from "../../policy/schema/group-template.ts";
import type { Inspection, Layer } from "../model/index.ts";
import { computeLabel } from "./computed-labels.ts";

/** Highest rank first. `node` is as it will be stored. */
export function renderTemplates(inspection: Pick<Inspection, "enforced" | "base" | "record">, node: Node): Layer[] {
  return inspection.enforced.map((group) => {
    const { name, priority, spec } = group;
    return withComputed(
      { name, priority, writes: withRoleAsFound(group, inspection), spec },
      spec.template?.labelsFrom,
      node,
      inspection.base,
    );
  });
}

/**
 * A role is a label's key, and its value is whatever the distribution likes: k3s writes "true". Pods select that value,
 * so it stays. A group from Deckhouse keeps to what Deckhouse writes.
 */
function withRoleAsFound(
  { name, spec, writes }: Group,
  { base, record }: Pick<Inspection, "base" | "record">,
): Group["writes"] {
  if (!spec.role || spec.compatibility) return writes;
  const key = ROLE_PREFIX + spec.role;
  const [found, listed] = [base.labels.get(key), record.keys.labels.get(key)];
  const own = listed?.group === name ? listed : undefined;
  const value = own && found === own.was ? own.value : (found ?? own?.value);
  return value && writes.labels.has(key) ? { ...writes, labels: new Map(writes.labels).set(key, value) } : writes;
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
