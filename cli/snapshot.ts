/** Reads Nodes, pods and other objects from files. */

import type { Node } from "../shared/api/node.ts";
import type { Workloads } from "../shared/engine/index.ts";
import { findFiles, readInput } from "../shared/files/files.ts";
import { LIMITS } from "../shared/files/limits.ts";
import { checkMemory } from "../shared/files/memory.ts";
import { nodesAmong, withoutBulk } from "../shared/files/nodes.ts";
import { parseResources } from "../shared/files/resources.ts";
import { workloadsAmong } from "../shared/files/workloads.ts";
import { warn } from "./terminal.ts";

const MAX_FAULTS = 20;

export interface FleetSnapshot {
  nodes: Node[];
  /** It is absent if the files hold nothing but Nodes. */
  workloads?: Workloads;
}

/** `onFault` is told of the objects that are malformed, and so are left out. */
export function readSnapshotFiles(
  paths: readonly string[],
  { onFault = warn, dependents }: { onFault?(fault: string): void; dependents?: string[] } = {},
): FleetSnapshot {
  const resources = findFiles(paths).flatMap(({ path }) => {
    const { text: whole, source } = readInput(path, LIMITS.jsonBytes);
    const text = withoutBulk(whole);
    checkMemory(text, source);
    return parseResources(text, source);
  });
  const nodes = nodesAmong(resources);
  if (nodes.length === 0) warn(`${paths.join(", ")} holds no Node; "kubectl get nodes -o json" prints them`);
  const { workloads, faults } = workloadsAmong(resources);
  for (const fault of faults.slice(0, MAX_FAULTS)) onFault(fault);
  if (faults.length > MAX_FAULTS) onFault(`${faults.length - MAX_FAULTS} more objects are malformed, and left out`);
  return { nodes, workloads: resources.length > nodes.length ? { ...workloads, dependents } : undefined };
}
