/**
 * A predicate sees one of two Nodes. What feeds a template sees the Node without Drover's changes, so that nothing can
 * feed itself. What judges the Node sees it with its templates, conditional ones too. Neither sees hand-over keys.
 */

import { editFields, FIELDS, type NodeFields } from "../../../api/fields.ts";
import { conditionOf, type Node } from "../../../api/node.ts";
import type { Draft, Facts, View } from "../../model/index.ts";
import { ageOf } from "../time.ts";

/** A Node that is not Ready after this long has a fault. */
const START_MS = 5 * 60_000;
/** How far before and after its Node's creation a kubelet may have stamped the conditions that it registered with. */
const REGISTRATION_MS = { before: 60_000, after: 2000 };

export interface Evidence {
  /** For its name, age and status. */
  node: Node;
  /** For labels, annotations and taints. */
  fields: NodeFields;
  now: Date;
  facts: Facts;
  /** The conditions that a kubelet registers with are not yet a sign of anything. */
  isStarting?: boolean;
  /** Asks whether the predicate will hold once each `for` has been waited out. */
  ignoreFor?: boolean;
  /** For a `startWhen`, the group that has it. */
  group?: string;
  /** For a `doneWhen`, the Node's bootID when it was drained. */
  drainedBootID?: string;
}

export function baseEvidence({ stored, base, now, facts }: View): Evidence {
  return { node: stored, fields: base, now, facts };
}

/** A deferred label counts as set, because a verdict may be for good and the label follows at once. */
export function shapedEvidence({ fields, deferred }: Draft, { stored, now, facts }: View): Evidence {
  const labels = deferred.flatMap(({ kind, key, to = "" }) =>
    kind === "label" ? ({ field: "labels", key, value: to } as const) : [],
  );
  return { node: stored, fields: editFields(fields, labels), now, facts };
}

/** The Node with the templates that it has now, for a gate, which comes before any change. */
export function storedEvidence({ stored, live, record, now, facts }: View): Evidence {
  const handOver = FIELDS.flatMap((field) =>
    [...record.keys[field]]
      .filter(([key, { mark, value }]) => (mark === "cordoned" || mark === "drained") && live[field].get(key) === value)
      .map(([key, { under, was }]) => ({ field, key, value: under?.value ?? was })),
  );
  return { node: stored, fields: editFields(live, handOver), now, facts };
}

/** For a predicate that looks for a fault, which must not take a healthy start for one. */
export function sparingStart(evidence: Evidence, view: View): Evidence {
  return isStarting(view) ? { ...evidence, isStarting: true } : evidence;
}

/** Whether the Node is still as its kubelet has just registered it. */
export function isStarting({ stored: node, creating, now }: View): boolean {
  if (creating) return conditionOf(node, "Ready")?.status === "False";
  return hasNeverBeenReady(node) && ageOf(node.metadata.creationTimestamp, now) < START_MS;
}

export function hasNeverBeenReady(node: Node): boolean {
  const { status, reason, lastTransitionTime = "" } = conditionOf(node, "Ready") ?? {};
  const lag = Date.parse(lastTransitionTime) - Date.parse(node.metadata.creationTimestamp ?? "");
  const isFirst = reason === "KubeletNotReady" && lag >= -REGISTRATION_MS.before && lag <= REGISTRATION_MS.after;
  return status === "False" && isFirst;
}
