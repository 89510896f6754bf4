/** What a Node's changes would do to the pods on it. */

import { editFields, fieldsOf } from "../../api/fields.ts";
import { splitTaintId, taintId } from "../../api/keys.ts";
import { keyOf, type Node, type Taint } from "../../api/node.ts";
import { type Pod, toleratesForGood } from "../../api/pod.ts";
import { findShapeMisfit, mayDisplace, siteOfNode } from "../fit/fit.ts";
import { daemonSetOf, describeWorkload } from "../fit/pods.ts";
import { bySelector } from "../fit/rules/selector.ts";
import type { Demand, Dependents, NodePlan, Site } from "../model/index.ts";
import { nextDemandsOf, successorOf } from "../review/demands.ts";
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
  mayDisplace: boolean;
}

/** `undefined` if no label or taint changes. */
export function prospectOf(node: Node, { changes, waiting, record }: NodePlan): Prospect | undefined {
  const staged = (record.eviction?.taints ?? []).map(
    ({ key, value }) => ({ kind: "taint", key: taintId({ key, effect: "NoExecute" }), to: value, reason: "" }) as const,
  );
  const all = [...changes, ...waiting.flatMap((entry) => entry.changes ?? []), ...staged];
  if (!all.some(({ kind }) => kind === "label" || kind === "taint")) return undefined;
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
  const [before, after] = [siteOfNode(node), siteOfNode(node, editFields(fieldsOf(node), edits))];
  return { taints, before, after, mayDisplace: all.some(mayDisplace) };
}

/** By DaemonSet, the Nodes on which it has no pod now, and would have one. */
export function findStarts(prospects: readonly Prospect[], dependents: Dependents): Map<string, string[]> {
  const starts = new Map<string, string[]>();
  for (const dependent of dependents.all()) {
    const [{ placement } = {}] = dependent.kind === "DaemonSet" ? nextDemandsOf(dependent, dependents) : [];
    const gained = prospects.filter(
      ({ before, after }) => placement && findShapeMisfit(placement, before) && !findShapeMisfit(placement, after),
    );
    if (gained.length > 0)
      starts.set(
        describeWorkload(dependent),
        gained.map(({ after }) => after.name),
      );
  }
  return starts;
}

export function harmTo(
  pod: Pod,
  demand: Demand,
  { taints, before, after }: Prospect,
  dependents: Dependents,
): Omit<Harm, "budgets"> | undefined {
  const owner = daemonSetOf(pod);
  const fits = (site: Site): boolean => !bySelector(successorOf(demand, dependents).placement, site);
  if (owner && fits(before) && !fits(after)) return { pod: keyOf(pod), by: "label", cause: owner };
  // A DaemonSet among a plan's files has replaced its pods by the time that the taint comes.
  const { laidOver, template } = demand.dependent;
  const next = laidOver?.isRolled && template ? { ...pod, spec: { tolerations: template.placement.tolerations } } : pod;
  const harmful = taints.filter((taint) => !toleratesForGood(next, taint));
  const taint = harmful.find(({ isEvicted }) => !isEvicted) ?? harmful[0];
  return taint && { pod: keyOf(pod), by: taint.isEvicted && !owner ? "eviction" : "taint", cause: taintId(taint) };
}
