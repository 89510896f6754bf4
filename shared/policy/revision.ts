/**
 * A Node's record notes which revision of a group it has taken. That tells an edit from drift, and from the Node's own
 * changes.
 */

import { digest } from "../base/digest.ts";
import { isObject } from "../base/json.ts";
import { oncePer } from "../base/once.ts";
import type { Group } from "./policy.ts";
import type { GroupTemplate } from "./schema/group-template.ts";
import type { NodeGroupSpec } from "./schema/node-group.ts";

/** A digest of what selects and shapes the group's Nodes. It is worked out on demand, since a cold start needs few. */
export function revisionOf(group: Group | undefined): string | undefined {
  return group && specRevision(group.declared ?? group.spec);
}

/** Every member of a paced group notes this. In any other group only a Node that takes a turn notes a revision. */
export function pacedRevisionOf(group: Group | undefined): string | undefined {
  return group?.spec.rollout && revisionOf(group);
}

/** A group's shape is all that a review has to accept: its revision, and its startup taints. */
export function shapeIdOf(spec: NodeGroupSpec): string {
  return specRevision(spec) + startupSuffixOf(spec);
}

/** No Node's record notes the startup taints, so they have a digest of their own. */
export const startupSuffixOf: (spec: NodeGroupSpec) => string = oncePer(({ startupTaints }) =>
  startupTaints?.length ? `-${digest(unordered(startupTaints))}` : "",
);

export function revisionOfShape(id: string): string {
  return id.replace(/-.*/, "");
}

/** The fields that are no part of a group's shape. They need no review, since an operator needs them in an incident. */
export type Terms = Pick<NodeGroupSpec, "mode" | "adopt" | "cordon" | "rollout" | "deletionPolicy">;

export function withTerms(shape: NodeGroupSpec, terms: Partial<Terms> = {}): NodeGroupSpec {
  const { mode = "Enforce", adopt, cordon, rollout, deletionPolicy } = terms;
  return { ...shape, mode, adopt, cordon, rollout, deletionPolicy };
}

/** Each entry has its own, so that one which is unedited can switch on a Node that waits for another edit. */
export function conditionalRevisionOf(group: Group | undefined, entry: string): string | undefined {
  return group && conditionalRevisions(group.spec).get(entry);
}

/** The same for every way of writing one group, and whatever its pace, cordon policy and startup taints. */
const specRevision = oncePer((spec: NodeGroupSpec): string => {
  const { nodes, exclude, priority, role, template, appliedBy = "Drover", compatibility } = spec;
  const { removeTaints, removeLabels, removeAnnotations } = spec;
  const conditionalTemplates = spec.conditionalTemplates && [...conditionalRevisions(spec)];
  const shape = {
    role,
    template,
    conditionalTemplates,
    appliedBy,
    compatibility,
    removeTaints,
    removeLabels,
    removeAnnotations,
  };
  return digest(unordered({ nodes, exclude, priority, ...shape }));
});

const conditionalRevisions = oncePer(({ conditionalTemplates: entries = [] }: NodeGroupSpec): Map<string, string> => {
  const keysOf = ({ labels = {}, annotations = {}, taints = [], labelsFrom = [] }: GroupTemplate): string[] => [
    ...Object.keys({ ...labels, ...annotations }),
    ...[...taints, ...labelsFrom].map(({ key }) => key),
  ];
  return new Map(
    entries.map(({ name, when, template }, index) => {
      const keys = keysOf(template);
      const over = entries
        .slice(0, index)
        .filter((earlier) => keysOf(earlier.template).some((key) => keys.includes(key)));
      return [name, digest(unordered({ when, template, over: over.map((earlier) => earlier.name) }))];
    }),
  );
});

function unordered(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(unordered).sort()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${unordered(item)}`).sort()}}`;
}
