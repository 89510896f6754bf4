/** The library: the pure engine, and the loader for its policy. */
export type { Node, Taint } from "./api/node.ts";
export type { PatchOperation } from "./api/patch.ts";
export { DroverError } from "./base/errors.ts";
export { type Fault, formatFault } from "./base/fault.ts";
export {
  type Actor,
  type Change,
  describeChange,
  type Facts,
  type FleetInput,
  type NodePlan,
  type PlanInput,
  planFleet,
  planNode,
  type Workloads,
} from "./engine/index.ts";
export { loadPolicy } from "./policy/compile/files.ts";
export { parsePolicy } from "./policy/compile/groups.ts";
export type { Policy } from "./policy/policy.ts";
export type { NodeGroupSpec } from "./policy/schema/node-group.ts";
