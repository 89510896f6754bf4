/** Startup taints are no part of a home. But one whose `until` can never hold would keep every new Node out of service. */

import { taintId } from "../../api/keys.ts";
import { canonicalJson } from "../../base/json.ts";
import { clauseSets, daemonSetsIn } from "../../policy/reads.ts";
import type { StartupTaint } from "../../policy/schema/node-group.ts";
import { findShapeMisfit } from "../fit/fit.ts";
import { mayStrand } from "../fit/leave.ts";
import { describeWorkload } from "../fit/pods.ts";
import { STARTUP_TAINT } from "../fit/stranded.ts";
import { evaluate } from "../inspect/predicate/evaluate.ts";
import type { Dependent, Facts, Finding, GroupEdit, Need, Site, Steps, Workload } from "../model/index.ts";
import type { Outlook } from "./outlook.ts";
import { standingOf } from "./outlook.ts";

/** The group's startup taints whose `until` the edit brings. */
export function changedStartupTaints({ before, served, after }: GroupEdit): StartupTaint[] {
  if (after?.spec.mode !== "Enforce") return [];
  const known = [before, served]
    .flatMap((group) => (group?.spec.mode === "Enforce" ? (group.spec.startupTaints ?? []) : []))
    .map(canonicalJson);
  return after.spec.startupTaints?.filter((taint) => taint.until && !known.includes(canonicalJson(taint))) ?? [];
}

/** What the group's members have shown of one such taint. */
export interface StartupTrial {
  group: string;
  taint: StartupTaint;
  /** A Ready member meets the `until`, or may once the edit has landed. */
  isMet?: boolean;
  /** Why the first that does not, does not. */
  unmet?: string;
  /** The Nodes that would join with the taint. */
  sites: Site[];
  /** Nothing tells what the group was before. A member that has the taint then shows that it is no edit. */
  isUnknownBefore?: boolean;
  isInForce?: boolean;
}

/** `outlook` is a member's under the edit. One that is still starting may meet the `until` yet. */
export function tryOn(trial: StartupTrial, outlook: Outlook, addsLabel: boolean): readonly Need[] {
  const { view, fields } = outlook;
  const { until = {} } = trial.taint;
  if (trial.isUnknownBefore && view.live.taints.has(taintId(trial.taint))) trial.isInForce = true;
  if (trial.isMet || standingOf(outlook) !== "working") return [];
  const verdict = evaluate(until, { node: view.stored, fields, now: view.now, facts: view.facts, ignoreFor: true });
  const waitsForTime = clauseSets(until).some(({ window, olderThan }) => window ?? olderThan);
  if (verdict.needs?.length) return verdict.needs;
  if (verdict.is !== "no" || addsLabel || waitsForTime) trial.isMet = true;
  else trial.unmet ??= `no Ready member meets its until: ${verdict.why}`;
  return [];
}

export function* judgeStartupTaints(
  { startup, edits }: { startup: readonly StartupTrial[]; edits: readonly GroupEdit[] },
  facts: Facts,
): Steps<Finding[]> {
  const needs = startup.flatMap(daemonSetsOf).flatMap((of): Need[] => [
    { kind: "controllers", of },
    { kind: "readyPods", daemonSet: `${of.namespace}/${of.name}` },
  ]);
  if (needs.length > 0) yield needs;
  const isWaived = (finding: Finding): boolean =>
    mayStrand(finding, undefined, { waived: edits.find(({ name }) => name === finding.group)?.leave.waived });
  return startup.flatMap((one) => judgeTrial(one, facts) ?? []).filter((finding) => !isWaived(finding));
}

/** The DaemonSets that the `until` names. */
function daemonSetsOf({ taint: { until = {} } }: StartupTrial): Workload[] {
  return daemonSetsIn(until).map(asDaemonSet);
}

function asDaemonSet(id: string): Workload {
  const [namespace = "", name = ""] = id.split("/");
  return { namespace, kind: "DaemonSet", name };
}

function judgeTrial(trial: StartupTrial, facts: Facts): Finding | undefined {
  const { group, taint, sites, isMet, unmet } = trial;
  const find = (workload: Workload): Dependent | undefined => facts.pods?.dependents.get(describeWorkload(workload));
  const ofDaemonSets = (taint.until?.daemonSets ?? []).map((id) => {
    if (facts.missingDaemonSets?.has(id)) return `it waits for the DaemonSet ${id}, which does not exist`;
    const placement = find(asDaemonSet(id))?.template?.placement;
    const misfits = sites.map(
      (site) => placement && findShapeMisfit(placement, { ...site, taints: [...site.taints, taint] }),
    );
    return misfits.every(Boolean) && misfits[0] && `it waits for the DaemonSet ${id}, and ${misfits[0].why}`;
  });
  // A snapshot that lacks a DaemonSet lacks its pods too, and so cannot show that no member has one.
  // Neither has one that a plan's files are about to bring.
  const isOnlyClause = Object.keys(taint.until ?? {}).length === 1;
  const isRunning = (workload: Workload): boolean => !!find(workload) && !(isOnlyClause && find(workload)?.laidOver);
  const why = ofDaemonSets.find(Boolean) || (!isMet && daemonSetsOf(trial).every(isRunning) && unmet);
  if (!why || trial.isInForce) return undefined;
  const name = taintId(taint);
  return {
    group,
    namespace: "",
    kind: STARTUP_TAINT,
    name,
    pods: 0,
    why,
    code: "until",
    comparison: "tomorrow",
    demands: "",
  };
}
