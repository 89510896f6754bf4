/**
 * Whether a pod fits a Node, by the scheduler's rules for labels, taints, volumes and topology keys. Room, ports and
 * other pods are left to the scheduler.
 * https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/
 */

import type { NodeFields } from "../../api/fields.ts";
import { isAutoscalerTaint, isManagedTaint, JOIN_TAINT, splitTaintId, taintId } from "../../api/keys.ts";
import type { Taint } from "../../api/node.ts";
import { type Toleration, tolerates, toleratesForGood } from "../../api/pod.ts";
import { isLabelValue } from "../../api/syntax.ts";
import { oncePer } from "../../base/once.ts";
import { clip, sample } from "../../base/text.ts";
import type { Change, Demand, Misfit, Move, NodeRequirement, NodeTerms, Placement, Site } from "../model/index.ts";
import { formatTaint } from "../shape/change.ts";

const INTEGER = /^\d+$/;

/** Why the pod cannot be scheduled there, or `undefined` if it can. */
function findUnfit(placement: Placement, { name, labels, taints }: Site): Misfit | undefined {
  const { selector, affinity, volumes, topologyKeys, tolerations } = placement;
  const unmet = selector.find(([key, value]) => labels.get(key) !== value);
  if (unmet) return { code: "selector", why: `it selects the label ${unmet[0]}=${unmet[1]}` };
  if (affinity && !meetsTerms(affinity, name, labels))
    return { code: "affinity", why: `its node affinity requires ${describeTerms(affinity)}` };
  // The scheduler matches a volume against the labels alone, and passes over its fields.
  const volume = volumes.find(({ terms }) => !meetsTerms(terms, undefined, labels));
  if (volume) return { code: "volume", why: `its volume ${volume.claim} requires ${describeTerms(volume.terms)}` };
  const topologyKey = topologyKeys.find((key) => labels.get(key) === undefined);
  if (topologyKey) return { code: "topology", why: `it needs the topology label ${topologyKey}` };
  const taint = taints.find(
    (one) => one.effect !== "PreferNoSchedule" && !tolerations.some((toleration) => tolerates(toleration, one)),
  );
  return taint && { code: "taint", taint: taintId(taint), why: `it does not tolerate ${describeTaint(taint)}` };
}

export function whyUnfit(placement: Placement, site: Site): string | undefined {
  return findUnfit(placement, site)?.why;
}

/** Why the pod cannot stay there. A toleration with a time limit lets it be scheduled, only to be removed again. */
export function findMisfit(placement: Placement, site: Site): Misfit | undefined {
  const unfit = findUnfit(placement, site);
  const taint = unfit ? undefined : site.taints.find((one) => removes(one, placement.tolerations));
  if (!taint) return unfit;
  return { code: "taint", taint: taintId(taint), why: `it tolerates ${describeTaint(taint)} only for a time` };
}

/** Why a pod that runs on the Node would have to leave it, now or when it is next made. */
export function findDisplacement(
  { placement, fixedTo }: Pick<Demand, "placement" | "fixedTo">,
  { before, after }: Pick<Move, "before" | "after">,
): Misfit | undefined {
  if (!fixedTo && !findMisfit(placement, before)) return findMisfit(placement, after);
  return findRemoval(placement, { before, after });
}

/** A pod that no longer fits runs on all the same, until a NoExecute taint removes it. */
export function findRemoval(
  { tolerations }: Placement,
  { before, after }: Pick<Move, "before" | "after">,
): Misfit | undefined {
  const taints = addedTaints({ before, after }).filter(({ effect }) => effect === "NoExecute");
  return findMisfit({ selector: [], volumes: [], topologyKeys: [], tolerations }, { ...after, taints });
}

export function addedTaints({ before, after }: Pick<Move, "before" | "after">): Taint[] {
  const isSame = (a: Taint, b: Taint): boolean => a.key === b.key && a.effect === b.effect && a.value === b.value;
  return after.taints.filter((taint) => !before.taints.some((other) => isSame(taint, other)));
}

/** Whether the change could keep a pod off the Node. Taking a taint away never does, and a new label may. */
export function mayDisplace({ kind, key, to }: Change): boolean {
  return kind === "label" || (kind === "taint" && to !== undefined && !key.endsWith(":PreferNoSchedule"));
}

function describeTaint(taint: Taint): string {
  return formatTaint(taintId(taint), taint.value ?? "");
}

/** Whether the taint removes a running pod with these tolerations, at once or later. */
export function removes(taint: Taint, tolerations: Toleration[]): boolean {
  return taint.effect === "NoExecute" && !toleratesForGood({ spec: { tolerations } }, taint);
}

/** The Node without the taints that come and go with its state, which say nothing about where a workload belongs. */
export function siteOf(name: string, { labels, taints }: Pick<Site, "labels"> & Pick<NodeFields, "taints">): Site {
  const lasting = [...taints]
    .map(([id, value]) => ({ ...splitTaintId(id), value }))
    .filter(({ key }) => !isManagedTaint(key) && !isAutoscalerTaint(key) && key !== JOIN_TAINT);
  return { name, labels, taints: lasting };
}

/** No Node meets a term that is empty, or that compares a label with what is no label value, such as -1. */
const canBeMet = oncePer(
  (term: NodeRequirement[]) =>
    term.length > 0 && term.every(({ isField, values }) => isField || values.every(isLabelValue)),
);

function meetsTerms(terms: NodeTerms, name: string | undefined, labels: Site["labels"]): boolean {
  const isMet = (requirement: NodeRequirement): boolean => {
    const { key, isField } = requirement;
    if (!isField) return meets(requirement, labels.get(key));
    return name === undefined || meets(requirement, key === "metadata.name" ? name : "");
  };
  return terms.some((term) => term.every(isMet) && canBeMet(term));
}

function meets({ operator, values }: NodeRequirement, value: string | undefined): boolean {
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  if (operator === "In" || operator === "NotIn") return values.includes(value) === (operator === "In");
  if (operator !== "Gt" && operator !== "Lt") return operator === "Exists";
  const [found, bound] = [asInteger(value), values.length === 1 ? asInteger(values[0] ?? "") : undefined];
  return found !== undefined && bound !== undefined && (operator === "Gt" ? found > bound : found < bound);
}

/** Kubernetes compares 64-bit integers, and takes anything else for no match. */
function asInteger(text: string): bigint | undefined {
  const integer = INTEGER.test(text) ? BigInt(text) : undefined;
  return integer !== undefined && BigInt.asIntN(64, integer) === integer ? integer : undefined;
}

const describeTerms = oncePer((terms: NodeTerms): string => {
  const describe = ({ key, operator, values }: NodeRequirement): string =>
    `${key} ${operator}${values.length > 0 ? ` (${sample(values, values.length)})` : ""}`;
  const described = terms.map((term) => term.map(describe).join(" and ")).filter(Boolean);
  return clip(described.join(", or "), 200) || "an empty term, which no Node meets";
});
