/** What a Node's changes would do to the pods on it. */

import { fieldsOf, setOrDelete } from "../../api/fields.ts";
import { splitTaintId, taintId } from "../../api/keys.ts";
import { keyOf, type Node, type Taint } from "../../api/node.ts";
import { type DaemonSet, isFinished, isMirror, type Pod, toleratesForGood } from "../../api/pod.ts";
import type { Policy } from "../../policy/policy.ts";
import { whyUnfit } from "../fit/fit.ts";
import { placementOf } from "../fit/placement.ts";
import type { NodePlan, Site } from "../model/index.ts";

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
  /** Absent if none changes. */
  labels?: { before: ReadonlyMap<string, string>; after: ReadonlyMap<string, string> };
}

/** `undefined` if nothing in the plan can remove a pod. */
export function prospectOf(node: Node, { changes, waiting, record }: NodePlan, policy: Policy): Prospect | undefined {
  const all = [...changes, ...waiting.flatMap((entry) => entry.changes ?? [])];
  const taints = all.flatMap(({ kind, key, to: value, group = "" }) => {
    if (kind !== "taint" || value === undefined || !key.endsWith(":NoExecute")) return [];
    const { rollout, conditionalTemplates } = policy.group(group)?.spec ?? {};
    const isEvicted = !!(rollout || conditionalTemplates) && !changes.some((change) => change.key === key);
    return { ...splitTaintId(key), value, isEvicted };
  });
  for (const { key, value } of record.eviction?.taints ?? [])
    taints.push({ key, value, effect: "NoExecute", isEvicted: true });
  const relabelled = all.filter(({ kind }) => kind === "label");
  if (relabelled.length === 0) return taints.length > 0 ? { taints } : undefined;
  const before = fieldsOf(node).labels;
  const after = new Map(before);
  for (const { key, to } of relabelled) setOrDelete(after, key, to);
  return { taints, labels: { before, after } };
}

/** `daemonSet` is the pod's own, if it has one. */
export function harmTo(
  pod: Pod,
  { taints, labels }: Prospect,
  daemonSet: DaemonSet | undefined,
): Omit<Harm, "budgets"> | undefined {
  if (isFinished(pod) || isMirror(pod) || pod.metadata.deletionTimestamp) return undefined;
  const placement = daemonSet && placementOf(pod, new Map(), daemonSet);
  const fits = (on: Site["labels"]): boolean =>
    !!placement && !whyUnfit(placement, { name: pod.spec?.nodeName ?? "", labels: on, taints: [] });
  if (daemonSet && labels && fits(labels.before) && !fits(labels.after))
    return { pod: keyOf(pod), by: "label", cause: keyOf(daemonSet) };
  const harmful = taints.filter((taint) => !toleratesForGood(pod, taint));
  const taint = harmful.find(({ isEvicted }) => !isEvicted) ?? harmful[0];
  return taint && { pod: keyOf(pod), by: taint.isEvicted && !daemonSet ? "eviction" : "taint", cause: taintId(taint) };
}
