/** What a Node's changes would do to the pods on it. */

import { editFields, fieldsOf } from "../../api/fields.ts";
import { splitTaintId, taintId } from "../../api/keys.ts";
import { keyOf, type Node, nameOf, type Taint } from "../../api/node.ts";
import { controllerOf, type DaemonSet, type Pod, toleratesForGood } from "../../api/pod.ts";
import { findDisplacement, mayDisplace, siteOf, whyUnfit } from "../fit/fit.ts";
import { placementOf, type VolumeTerms } from "../fit/placement.ts";
import { daemonSetOf, needsHome } from "../fit/pods.ts";
import type { NodePlan, Site } from "../model/index.ts";
import { fieldOf } from "../shape/change.ts";

/** A pod that fits its Node now, and would not afterwards. */
export interface Displacement {
  /** Such as `Deployment shop/cart`. */
  workload: string;
  pod: string;
  why: string;
}

export interface Harm {
  pod: string;
  /** `taint`: the controller deletes it. `eviction`: Drover evicts it first. `label`: its DaemonSet leaves the Node. */
  by: "taint" | "eviction" | "label";
  /** The taint, or the DaemonSet. */
  cause: string;
  /** The PodDisruptionBudgets that cover it. */
  budgets: string[];
}

/** What is to come of a Node once all that waits has landed. */
export interface Prospect {
  /** The NoExecute taints that are new, or get another value. */
  taints: (Taint & { isEvicted: boolean })[];
  before: Site;
  after: Site;
}

/** `undefined` if nothing in the plan can displace a pod. */
export function prospectOf(node: Node, { changes, waiting, record }: NodePlan): Prospect | undefined {
  const staged = (record.eviction?.taints ?? []).map(
    ({ key, value }) => ({ kind: "taint", key: taintId({ key, effect: "NoExecute" }), to: value, reason: "" }) as const,
  );
  const all = [...changes, ...waiting.flatMap((entry) => entry.changes ?? []), ...staged];
  if (!all.some(mayDisplace)) return undefined;
  // Drover evicts ahead of every such taint but one that lands with this very patch.
  const taints = all.flatMap(({ kind, key, to: value }) =>
    kind === "taint" && value !== undefined && key.endsWith(":NoExecute")
      ? { ...splitTaintId(key), value, isEvicted: !changes.some((change) => change.key === key) }
      : [],
  );
  // The NoSchedule taint that stands in during an eviction does not last.
  const isStandIn = (key: string): boolean => record.keys.taints.get(key)?.mark === "evicting";
  const edits = all.flatMap((change) => {
    const field = fieldOf(change);
    return field && !isStandIn(change.key) ? { field, key: change.key, value: change.to } : [];
  });
  const [name, fields] = [nameOf(node), fieldsOf(node)];
  return { taints, before: siteOf(name, fields), after: siteOf(name, editFields(fields, edits)) };
}

/** `daemonSet` is the pod's own, if it has one. */
export function whyDisplaced(
  pod: Pod,
  prospect: Prospect,
  volumes: VolumeTerms,
  daemonSet: DaemonSet | undefined,
): string | undefined {
  if (!needsHome(pod)) return undefined;
  const fixedTo = controllerOf(pod) ? undefined : pod.spec?.nodeName;
  return findDisplacement({ placement: placementOf(pod, volumes, daemonSet), fixedTo }, prospect)?.why;
}

export function harmTo(
  pod: Pod,
  { taints, before, after }: Prospect,
  daemonSet: DaemonSet | undefined,
): Omit<Harm, "budgets"> | undefined {
  if (!needsHome(pod)) return undefined;
  const owner = daemonSetOf(pod);
  const fits = (site: Site): boolean => !whyUnfit(placementOf(pod, new Map(), daemonSet), { ...site, taints: [] });
  if (owner && fits(before) && !fits(after)) return { pod: keyOf(pod), by: "label", cause: owner };
  const harmful = taints.filter((taint) => !toleratesForGood(pod, taint));
  const taint = harmful.find(({ isEvicted }) => !isEvicted) ?? harmful[0];
  return taint && { pod: keyOf(pod), by: taint.isEvicted && !owner ? "eviction" : "taint", cause: taintId(taint) };
}
