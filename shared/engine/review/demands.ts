/** A workload is judged by the pods that it would make next, since those are the ones that have to find a Node. */

import { digest } from "../../base/digest.ts";
import { canonicalJson } from "../../base/json.ts";
import { findDisplacement, findRemoval } from "../fit/fit.ts";
import type { Demand, Dependent, Dependents, Move, Placement, PodTemplate } from "../model/index.ts";

/** What the dependent's next pods ask. A workload with no pod counts as one. */
export function nextDemandsOf(dependent: Dependent, dependents: Dependents): Demand[] {
  const { demands, template } = dependent;
  if (demands.length > 0 || !template) return demands.map((demand) => successorOf(demand, dependents));
  const { placement, labels, fixedTo } = template;
  return [{ dependent: answerableFor(dependent, dependents), placement, labels, fixedTo, pods: 0 }];
}

/** What the pods that replace these will ask. */
export function successorOf(demand: Demand, dependents: Dependents): Demand {
  const { dependent } = demand;
  const { template, kind } = dependent;
  if (!template) return demand;
  // A pod has what admission adds, such as its namespace's selector, where a template has not.
  const model = [demand, ...dependent.demands].find((one) => isMadeFrom(template, one)) ?? template;
  let { placement } = model;
  // A DaemonSet's pod is pinned to its Node, in the place of the affinity that its template has.
  if (kind === "DaemonSet") placement = { ...placement, affinity: template.placement.affinity };
  if (kind === "StatefulSet" && model !== demand) placement = { ...placement, volumes: demand.placement.volumes };
  return { ...demand, dependent: answerableFor(dependent, dependents), placement, fixedTo: template.fixedTo };
}

/**
 * A NoSchedule taint costs a running pod nothing once its workload has been mended. A label still does, since a kubelet
 * that restarts checks the pod's selector again.
 */
export function isDisplaced(demand: Demand, move: Move, dependents: Dependents): boolean {
  if (!findDisplacement(demand, move)) return false;
  const byLabels = { ...move, after: { ...move.after, taints: move.before.taints } };
  const isAtRisk = findRemoval(demand.placement, move) ?? findDisplacement(demand, byLabels);
  return !!(isAtRisk ?? findDisplacement(successorOf(demand, dependents), move));
}

function isMadeFrom({ marks, placement: wanted }: PodTemplate, { labels, placement }: Demand): boolean {
  if (!marks || Object.entries(marks).some(([key, value]) => labels?.[key] !== value)) return false;
  const hasAll = (field: "selector" | "tolerations"): boolean => {
    const own = placement[field].map(canonicalJson);
    return wanted[field].every((entry) => own.includes(canonicalJson(entry)));
  };
  return hasAll("selector") && hasAll("tolerations");
}

/** A CronJob answers for a Job that asks the same, so that a hold or a waiver outlasts one run. */
function answerableFor(dependent: Dependent, dependents: Dependents): Dependent {
  const cronJob = dependents.get(dependent.template?.cronJob ?? "");
  return cronJob && cronJob.template?.placement === dependent.template?.placement ? cronJob : dependent;
}

export function digestOf(placement: Placement): string {
  return digest(JSON.stringify(placement));
}

/** It changes when someone mends the dependent, and not when that scales. It needs no volume to be read. */
export function versionOf({
  dependent: { template, isCritical },
  placement,
}: Pick<Demand, "dependent" | "placement">): string {
  return digest(JSON.stringify([{ ...(template?.placement ?? placement), volumes: [] }, !!isCritical]));
}
