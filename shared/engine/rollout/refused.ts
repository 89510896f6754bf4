/** A key that the API server refuses on a running Node would have a join refused, so joins go without it. */

import { ROLE_PREFIX, splitTaintId, taintId } from "../../api/keys.ts";
import type { Group } from "../../policy/policy.ts";
import { createGroup } from "../../policy/policy.ts";
import type { GroupTemplate } from "../../policy/schema/group-template.ts";

/** A taint is named without its effect, since a NoExecute one first lands as NoSchedule. */
export function refusedKey(kind: string, key: string): string {
  return `${kind} ${kind === "taint" ? splitTaintId(key).key : key}`;
}

export function withoutKeys(group: Group, refused: readonly string[] | undefined): Group {
  const { name, spec, isShapeOnly } = group;
  if (!refused || spec.mode !== "Enforce" || spec.appliedBy === "Provisioner") return group;
  const isAllowed = (kind: string, key: string): boolean => !refused.includes(refusedKey(kind, key));
  const allowedOf = (kind: string, values: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(values).filter(([key]) => isAllowed(kind, key)));
  const allowedIn = ({ labels, annotations, labelsFrom, taints }: GroupTemplate = {}): GroupTemplate => ({
    labels: allowedOf("label", labels),
    annotations: allowedOf("annotation", annotations),
    labelsFrom: labelsFrom?.filter(({ key }) => isAllowed("label", key)),
    taints: taints?.filter((taint) => isAllowed("taint", taintId(taint))),
  });
  const allowed = createGroup(name, {
    ...spec,
    role: isAllowed("label", ROLE_PREFIX + spec.role) ? spec.role : undefined,
    template: allowedIn(spec.template),
    conditionalTemplates: spec.conditionalTemplates?.map((one) => ({ ...one, template: allowedIn(one.template) })),
  });
  return { ...allowed, isShapeOnly };
}
