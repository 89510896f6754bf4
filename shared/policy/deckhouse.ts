/** Deckhouse's record of the template that it last applied to a Node. */

import type { FieldMaps } from "../api/fields.ts";
import { DECKHOUSE, ROLE_PREFIX } from "../api/keys.ts";
import { canonicalJson } from "../base/json.ts";
import type { Predecessor } from "./predecessor.ts";
import type { Template } from "./schema/template.ts";

const SCALE_DOWN_DISABLED = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
const CONTROL_PLANE_LABEL = `${ROLE_PREFIX}control-plane`;
/** Deckhouse leaves a CloudEphemeral Node's template to its provisioner, unless that is Cluster API. */
export const CLUSTER_API_ANNOTATION = "cluster.x-k8s.io/machine";

/** What Deckhouse gives a group's Nodes beside their template and role. */
export function besideTemplate(group: unknown, nodeType: string): Required<Pick<Template, "labels" | "annotations">> {
  return {
    labels: { [DECKHOUSE.typeLabel]: nodeType, ...(group === "master" && { [CONTROL_PLANE_LABEL]: "" }) },
    annotations: nodeType === "CloudEphemeral" ? {} : { [SCALE_DOWN_DISABLED]: "true" },
  };
}

/** Deckhouse adds these beside a template, and records one as last applied only if the template lists it too. */
export const KEYS_BESIDE_TEMPLATE = [DECKHOUSE.typeLabel, CONTROL_PLANE_LABEL, SCALE_DOWN_DISABLED] as const;

/** `listed` are those of `KEYS_BESIDE_TEMPLATE` that the Deckhouse group's own template has. */
export function formatLastApplied(
  { labels = {}, annotations = {}, taints = [] }: Template = {},
  listed: readonly string[] = [],
): string {
  const unlessListed = (...keys: string[]): Record<string, undefined> =>
    Object.fromEntries(keys.filter((key) => !listed.includes(key)).map((key) => [key, undefined]));
  return canonicalJson({
    annotations: { ...annotations, ...unlessListed(SCALE_DOWN_DISABLED) },
    labels: { ...labels, ...unlessListed(DECKHOUSE.typeLabel, CONTROL_PLANE_LABEL) },
    taints: taints.map(({ key, value, effect }) => ({ key, value: value || undefined, effect })),
  });
}

/** `writes` are those of the group that takes Deckhouse's place. */
export function deckhousePredecessor(group: string, writes: FieldMaps<string>): Predecessor {
  const labels = [ROLE_PREFIX + group, DECKHOUSE.typeLabel, CONTROL_PLANE_LABEL];
  return {
    annotation: DECKHOUSE.lastApplied,
    unlisted: {
      labels: new Map([...writes.labels].filter(([key]) => labels.includes(key))),
      annotations: new Map([...writes.annotations].filter(([key]) => key === SCALE_DOWN_DISABLED)),
    },
    groupLabel: DECKHOUSE.groupLabel,
  };
}
