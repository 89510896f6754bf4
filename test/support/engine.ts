/** Drives the engine without a cluster. */
import jsonPatch from "fast-json-patch";
import { expect } from "vitest";
import { planFleet, planNode } from "../../shared/index.ts";
import { compilePolicy } from "../../shared/policy/compile/groups.ts";
import { STATE, taint } from "./builders.ts";

export const NOW = new Date("2026-06-03T12:00:00Z"); // a Wednesday
export const KUBELET_CREATE = { role: "kubelet", operation: "CREATE" };
export const ADMIN_CREATE = { role: "privileged", operation: "CREATE" };

export function later(minutes) {
  return new Date(NOW.getTime() + minutes * 60_000);
}

export function policyOf(...groups) {
  return compilePolicy(groups.map((value) => ({ value, source: "test" })));
}

const compiled = new WeakMap();

/** Compiling costs as much as planning, so a list of groups is compiled again only if it has changed. */
export function policyFor(groups) {
  const text = JSON.stringify(groups);
  if (compiled.get(groups)?.text !== text) compiled.set(groups, { text, policy: policyOf(...groups) });
  return compiled.get(groups).policy;
}

/** A stored, Ready Node. Taints are in kubectl's short form. */
export function node({
  name = "n1",
  labels,
  annotations,
  taints,
  unschedulable,
  ready = true,
  conditions = [],
  ...more
} = {}) {
  const built = {
    metadata: { name, uid: `uid-${name}`, labels, annotations, ...more.metadata },
    spec: { taints: taints?.map((item) => (typeof item === "string" ? taint(item) : item)), unschedulable },
    status: { conditions: [{ type: "Ready", status: ready ? "True" : "False" }, ...conditions], ...more.status },
  };
  return JSON.parse(JSON.stringify(built));
}

/** As a create has it, before it has a uid. */
export function newNode(options) {
  return node({ ...options, metadata: { uid: undefined, ...options?.metadata } });
}

export function stored(created) {
  return edit(created, ({ metadata }) => Object.assign(metadata, { uid: `uid-${metadata.name}` }));
}

export function edit(original, change) {
  const copy = structuredClone(original);
  change(copy);
  return copy;
}

export function relabel(original, labels) {
  return edit(original, ({ metadata }) => {
    metadata.labels = JSON.parse(JSON.stringify({ ...metadata.labels, ...labels }));
  });
}

export function withoutRecord(original) {
  return edit(original, ({ metadata }) => {
    delete metadata.annotations?.[STATE];
    delete metadata.annotations?.["drover.dev/seal"];
    if (Object.keys(metadata.annotations ?? {}).length === 0) delete metadata.annotations;
  });
}

export function applyPatch(original, patch) {
  return jsonPatch.applyPatch(structuredClone(original), structuredClone(patch), true).newDocument;
}

/** Every plan in these tests is also checked against its own patch. */
export function plan(input, groups, more = {}) {
  const result = planNode({ node: input, policy: policyFor(groups), now: NOW, ...more });
  expect(applyPatch(input, result.patch)).toEqual(result.node);
  return result;
}

/** Plans with budgets, as a sweep of these Nodes would. */
export function sweep(nodes, groups, more = {}) {
  return planFleet({ nodes, policy: policyFor(groups), now: NOW, ...more });
}
