/** A workload is judged by the pods that it would make next, since those are the ones that have to find a Node. */

import { digest } from "../../base/digest.ts";
import { canonicalJson } from "../../base/json.ts";
import { oncePer } from "../../base/once.ts";
import { findDisplacement, findRemoval } from "../fit/fit.ts";
import type { Demand, Dependent, Dependents, Misfit, Move, Placement, PodTemplate } from "../model/index.ts";

/** What the dependent's next pods ask. A workload with no pod counts as one. */
export function nextDemandsOf(dependent: Dependent, dependents: Dependents): Demand[] {
  const { demands, template } = dependent;
  if (demands.length > 0 || !template) return demands.map((demand) => successorOf(demand, dependents));
  const { placement, labels, fixedTo } = template;
  return [{ dependent: answerableFor(dependent, dependents), placement, labels, fixedTo, pods: 0, placed: 0 }];
}

/** What the pods that replace these will ask. */
export function successorOf(demand: Demand, dependents: Dependents): Demand {
  const { dependent } = demand;
  const { template, kind } = dependent;
  if (!template) return demand;
  // A pod has what admission adds, such as its namespace's selector, where a template has not.
  const model = isMadeFrom(template, demand) ? demand : (firstMadeFrom(template, dependent.demands) ?? template);
  let { placement } = model;
  // A DaemonSet's pod is pinned to its Node, in the place of the affinity that its template has.
  if (kind === "DaemonSet") placement = { ...placement, affinity: template.placement.affinity };
  if (kind === "StatefulSet" && model !== demand) placement = { ...placement, ties: demand.placement.ties };
  return { ...demand, dependent: answerableFor(dependent, dependents), placement, fixedTo: template.fixedTo };
}

/**
 * Why the pod has to leave its Node, now or when it is next made. A NoSchedule taint costs a running pod nothing once its
 * workload has been mended. A label still does, since a kubelet that restarts checks the pod's selector again.
 */
export function whyDisplaced(
  demand: Demand,
  move: Pick<Move, "before" | "after">,
  dependents: Dependents,
): Misfit | undefined {
  const next = successorOf(demand, dependents);
  // Its controller takes a DaemonSet's pod off a Node that the template no longer fits.
  const running = demand.dependent.kind === "DaemonSet" ? next : demand;
  if (!findDisplacement(running, move)) return undefined;
  const byLabels = { ...move, after: { ...move.after, taints: move.before.taints } };
  return findRemoval(demand.placement, move) ?? findDisplacement(running, byLabels) ?? findDisplacement(next, move);
}

const searchFor = oncePer((_: PodTemplate) => ({ at: 0 }));

/** Each pod of a StatefulSet asks this, and more pods may be read in between, so the search goes on where it stopped. */
function firstMadeFrom(template: PodTemplate, demands: readonly Demand[]): Demand | undefined {
  const search = searchFor(template);
  while (search.at < demands.length && !isMadeFrom(template, demands[search.at] as Demand)) search.at++;
  return demands[search.at];
}

function isMadeFrom({ marks, placement: wanted }: PodTemplate, { labels, placement }: Demand): boolean {
  if (!marks || Object.entries(marks).some(([key, value]) => labels?.[key] !== value)) return false;
  const hasAll = (field: "selector" | "tolerations"): boolean => {
    const own = new Set(placement[field].map(canonicalJson));
    return wanted[field].every((entry) => own.has(canonicalJson(entry)));
  };
  return hasAll("selector") && hasAll("tolerations");
}

/** A CronJob answers for a Job that asks the same, so that a hold or a waiver outlasts one run. */
function answerableFor(dependent: Dependent, dependents: Dependents): Dependent {
  const cronJob = dependents.get(dependent.template?.cronJob ?? "");
  return cronJob && cronJob.template?.placement === dependent.template?.placement ? cronJob : dependent;
}

/** Volumes and devices come and go while a workload stays the same, and so may the Nodes that list a device. */
export const digestOf: (placement: Placement) => string = oncePer((placement) => {
  const { selector, affinity, ties, topologyKeys, tolerations } = placement;
  const tied = ties.map(({ code, name, terms }) => (code === "selector" ? terms : name));
  return digest(canonicalJson([selector, affinity, tied, topologyKeys, tolerations]));
});

/** It changes when someone mends the dependent, and not when that scales. It needs no other object to be read. */
export function versionOf({ dependent, placement }: Pick<Demand, "dependent" | "placement">): string {
  const { template, isCritical, resource } = dependent;
  const { selector, affinity, ties, tolerations } = placement;
  return digest(
    JSON.stringify([template?.version ?? [selector, affinity, tolerations, resource && ties], !!isCritical]),
  );
}
