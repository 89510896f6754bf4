/** What kubelets, the API server and people do to a Node. Each function returns a copy. */

import { taintId } from "../api/keys.ts";
import { type Condition, conditionOf, isCordoned, type Node, type Taint } from "../api/node.ts";
import { timestamp } from "../base/text.ts";

export type Resources = Pick<NonNullable<Node["status"]>, "capacity" | "allocatable">;

export interface Registration extends Resources {
  name: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  taints?: Taint[];
}

/** As in a merge patch, `null` removes a label or an annotation. */
export interface NodeEdit {
  labels?: Record<string, string | null>;
  annotations?: Record<string, string | null>;
  addTaints?: Taint[];
  /** Each is `key:effect`. */
  removeTaints?: string[];
  unschedulable?: boolean;
}

export function withResources(node: Node, { capacity, allocatable }: Resources): Node {
  const { status } = node;
  const more = {
    ...(capacity && { capacity: { ...status?.capacity, ...capacity } }),
    ...(allocatable && { allocatable: { ...status?.allocatable, ...allocatable } }),
  };
  return { ...node, status: { ...status, ...more } };
}

export function asRegistered({ name, labels, annotations, taints, ...resources }: Registration, now: Date): Node {
  const node = withEdit(
    withResources({ metadata: { name } }, resources),
    { labels, annotations, addTaints: taints },
    now,
  );
  return withConditions(node, [{ type: "Ready", status: "False", reason: "KubeletNotReady" }], now);
}

export function asCreated(node: Node, uid: string, now: Date): Node {
  return { ...node, metadata: { ...node.metadata, uid, creationTimestamp: timestamp(now) } };
}

/** A condition keeps its `lastTransitionTime` for as long as it keeps its status. */
export function withConditions(node: Node, reported: readonly Condition[], now: Date): Node {
  const conditions = new Map(node.status?.conditions?.map((condition) => [condition.type, condition]));
  for (const condition of reported) {
    const prior = conditionOf(node, condition.type);
    const lastTransitionTime = prior?.status === condition.status ? prior.lastTransitionTime : timestamp(now);
    conditions.set(condition.type, { lastTransitionTime, ...condition });
  }
  return { ...node, status: { ...node.status, conditions: [...conditions.values()] } };
}

export function withEdit(node: Node, edit: NodeEdit, now: Date): Node {
  const { addTaints = [], removeTaints = [], unschedulable = isCordoned(node) } = edit;
  const metadata = { ...node.metadata };
  for (const field of ["labels", "annotations"] as const) {
    if (edit[field]) metadata[field] = merged(metadata[field], edit[field]);
  }
  // Drover tells a person's cordon from its own by the manager of the field.
  if (unschedulable !== isCordoned(node)) {
    const fieldsV1 = { "f:spec": { "f:unschedulable": {} } };
    const entry = { manager: "kubectl", operation: "Update", time: timestamp(now), fieldsV1 };
    metadata.managedFields = unschedulable ? [entry] : [];
  }
  const dropped = [...removeTaints, ...addTaints.map(taintId)];
  const taints = [...(node.spec?.taints ?? []).filter((taint) => !dropped.includes(taintId(taint))), ...addTaints];
  const { taints: _taints, unschedulable: _unschedulable, ...rest } = node.spec ?? {};
  const spec = { ...rest, ...(taints.length > 0 && { taints }), ...(unschedulable && { unschedulable }) };
  return { ...node, metadata, spec };
}

function merged(
  current: Record<string, string> | undefined,
  patch: Record<string, string | null>,
): Record<string, string> {
  const entries = Object.entries({ ...current, ...patch });
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== null));
}
