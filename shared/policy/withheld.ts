/** A group less the keys for whose sake its edit is held. A joining Node gets this if no finished revision selects it. */

import { ROLE_PREFIX, splitTaintId, taintId } from "../api/keys.ts";
import { matchesGlob } from "../api/syntax.ts";
import type { GroupTemplate } from "./schema/group-template.ts";
import type { NodeGroupSpec } from "./schema/node-group.ts";

/** A taint is named without its effect, since a NoExecute one first lands as NoSchedule. */
export function withheldKey(kind: string, key: string): string {
  return `${kind} ${kind === "taint" ? splitTaintId(key).key : key}`;
}

export function withoutKeys(spec: NodeGroupSpec, withheld: readonly string[]): NodeGroupSpec {
  const isAllowed = (kind: string, key: string): boolean => !withheld.includes(withheldKey(kind, key));
  const allowedOf = (kind: string, values: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(values).filter(([key]) => isAllowed(kind, key)));
  const allowedIn = ({ labels, annotations, labelsFrom, taints }: GroupTemplate = {}): GroupTemplate => ({
    labels: allowedOf("label", labels),
    annotations: allowedOf("annotation", annotations),
    labelsFrom: labelsFrom?.filter(({ key }) => isAllowed("label", key)),
    taints: taints?.filter((taint) => isAllowed("taint", taintId(taint))),
  });
  return {
    ...spec,
    role: isAllowed("label", ROLE_PREFIX + spec.role) ? spec.role : undefined,
    template: allowedIn(spec.template),
    conditionalTemplates: spec.conditionalTemplates?.map((one) => ({ ...one, template: allowedIn(one.template) })),
    removeLabels: spec.removeLabels?.filter(
      ({ key: pattern }) => !withheld.some((key) => matchesGlob(withheldKey("label", pattern), key)),
    ),
  };
}
