/** Snapshots of Nodes and of what depends on them, and the review of one edit against such a snapshot. */
import { factsFrom, reviewInMemory } from "../../shared/engine/index.ts";
import { workloadsAmong } from "../../shared/files/workloads.ts";
import { group, taint } from "./builders.ts";
import { NOW, node, policyOf } from "./engine.ts";

export const ZONE = "topology.kubernetes.io/zone";
export const HOST = "kubernetes.io/hostname";
export const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

/** The edits below are for the Nodes whose names begin with `x`. */
export function machine(name, { zone, labels, allocatable, ...more } = {}) {
  const own = { [HOST]: name, pool: name[0], ...(zone && { [ZONE]: zone }), ...labels };
  const made = node({ name, labels: own, ...more });
  return {
    apiVersion: "v1",
    kind: "Node",
    ...made,
    status: { ...made.status, allocatable: { cpu: "4", ...allocatable } },
  };
}

export const edit = (spec) => group("x", { nodes: { matchLabels: { pool: "x" } }, ...spec });
export const TAINTING = edit({ template: { taints: [taint("dedicated=x")] } });
export const TOLERATING = { tolerations: [{ key: "dedicated", operator: "Exists" }] };

export const object = (apiVersion, kind, name, rest = {}) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, ...rest.metadata },
});
export const inShop = (apiVersion, kind, name, rest) =>
  object(apiVersion, kind, name, { ...rest, metadata: { namespace: "shop" } });
export const asking = (requests) => ({ containers: [{ resources: { requests } }] });

/** One pod of the workload on each of these Nodes. `undefined` stands for a pod that the scheduler has refused. */
export function pods(app, nodes, spec = {}, { kind = "ReplicaSet", status } = {}) {
  const ownerReferences = [{ apiVersion: kind === "Job" ? "batch/v1" : "apps/v1", kind, name: app, controller: true }];
  const refused = [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }];
  return nodes.map((nodeName, index) => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { namespace: "shop", name: `${app}-${index}`, labels: { app }, ownerReferences },
    spec: { nodeName, ...(typeof spec === "function" ? spec(index) : spec) },
    status: nodeName ? { phase: "Running", ...status } : { phase: "Pending", conditions: refused },
  }));
}

/** A workload that has no pod. */
export function asleep(name, spec, kind = "Deployment", more = {}) {
  return inShop("apps/v1", kind, name, {
    spec: { replicas: 0, template: { metadata: { labels: { app: name } }, spec }, ...more },
  });
}

/** What holds the edit, as `name: why`, and what the review only warns of. */
export function review(change, ...objects) {
  const all = objects.flat();
  const { workloads, faults } = workloadsAmong(all.map((value) => ({ value, source: "test" })));
  if (faults.length > 0) throw new Error(faults.join("\n"));
  const input = { nodes: all.filter(({ kind }) => kind === "Node"), policy: policyOf(change), now: NOW, workloads };
  const { found, warnings = [] } = reviewInMemory({ ...input, facts: factsFrom(input) });
  return { held: found.map(({ name, why }) => `${name}: ${why}`), warnings };
}

export const LANDS = { held: [], warnings: [] };
