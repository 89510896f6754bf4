/** Answers what a `startWhen` asks about the cluster, from the objects that the caller has read. */

import type { Node } from "../../api/node.ts";
import { isReady, keyOf } from "../../api/node.ts";
import type { Pod } from "../../api/pod.ts";
import { isFinished } from "../../api/pod.ts";
import { stepsOf } from "../../api/syntax.ts";
import { canonicalJson, dig, digList, digText } from "../../base/json.ts";
import { clip, plural, quote, sample } from "../../base/text.ts";
import type { Policy } from "../../policy/policy.ts";
import type { ObjectClause } from "../../policy/schema/cluster-clauses.ts";
import type { PodSelector } from "../../policy/schema/pods.ts";
import { inspectNode } from "../inspect/inspect.ts";
import { memberNames } from "../inspect/membership/select.ts";
import { groupsIn } from "../inspect/record/record.ts";
import { no, unknown, YES } from "../inspect/verdict.ts";
import type { PendingPod, Verdict } from "../model/index.ts";
import { findUnfit, siteOfNode } from "./fit.ts";
import { matchesPod } from "./pods.ts";

export function describeObject({ kind, namespace, name }: ObjectClause): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
}

/** `object` is `undefined` if there is none. */
export function judgeObject(clause: ObjectClause, object: unknown): Verdict {
  const { fieldPath = "", value, condition: type } = clause;
  const title = describeObject(clause);
  if (object === undefined) return unknown(`objects: ${title} is not found; correct the entry, or create the object`);
  if (type === undefined) {
    const found = dig(object, ...stepsOf(fieldPath)) ?? undefined;
    const text = typeof found === "object" || found === undefined ? undefined : String(found);
    if (text === value) return YES;
    const shown = text !== undefined ? quote(text) : found === undefined ? "absent" : "no single value";
    return no(`objects wants ${fieldPath} of ${title} to be ${quote(value ?? "")}, but it is ${shown}`);
  }
  const condition = digList(object, "status", "conditions").find((entry) => dig(entry, "type") === type);
  const wanted = `objects wants ${title} to be ${type}`;
  const status = digText(condition, "status");
  if (status !== "True") return no(`${wanted}, but that is ${status === undefined ? "absent" : quote(status)}`);
  // As for kubectl wait, a condition about an earlier spec says nothing of this one.
  const observed = dig(condition, "observedGeneration") ?? dig(object, "status", "observedGeneration");
  const isStale = typeof observed === "number" && observed < Number(dig(object, "metadata", "generation"));
  return isStale ? no(`${wanted}, but its controller has not seen its last edit yet`) : YES;
}

/** What a list of pods shows, so far, for one entry of `podsReady`. */
export interface Readiness {
  matched: number;
  unready: string[];
}

/** A pod that is being deleted may still say that it is Ready, but is as good as down. */
export function addReadiness(readiness: Readiness, selector: PodSelector, pods: readonly Pod[]): Readiness {
  for (const pod of pods) {
    if (isFinished(pod) || !matchesPod(selector, pod)) continue;
    readiness.matched++;
    if (!isReady(pod) || pod.metadata.deletionTimestamp) readiness.unready.push(keyOf(pod));
  }
  return readiness;
}

export function judgeReadiness(selector: PodSelector, { matched, unready }: Readiness): Verdict {
  if (matched === 0) return no(`podsReady: no pod matches ${clip(canonicalJson(selector), 200)}`, "CannotJudge");
  if (unready.length === 0) return YES;
  const names = sample(unready.toSorted(), unready.length);
  return no(`podsReady: ${unready.length} of ${plural(matched, "pod")} not Ready: ${names}`);
}

/** Whether none of these pods would fit a member among these Nodes, if that were in service and had room. */
export function judgePending(
  pending: readonly PendingPod[],
  { group, nodes, policy }: { group: string; nodes: readonly Node[]; policy: Policy },
): Verdict {
  for (const node of pending.length > 0 ? nodes : []) {
    const inspection = inspectNode({ node, policy });
    if (!memberNames(inspection).includes(group) && !groupsIn(inspection.record).has(group)) continue;
    const site = siteOfNode(node, inspection.live);
    const pod = pending.find(({ placement }) => !findUnfit(placement, site));
    if (pod) return no(`noPendingPods: the pod ${keyOf(pod)} finds no Node, and would fit the member ${site.name}`);
  }
  return YES;
}
