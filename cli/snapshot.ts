/** Reads Nodes, pods and other objects from files. */

import type { Node } from "../shared/api/node.ts";
import { DroverError } from "../shared/base/errors.ts";
import { formatFault } from "../shared/base/fault.ts";
import { isObject } from "../shared/base/json.ts";
import { plural, sample } from "../shared/base/text.ts";
import type { Workloads } from "../shared/engine/index.ts";
import { findFiles, readInput } from "../shared/files/files.ts";
import { guessKind } from "../shared/files/kindless.ts";
import { LIMITS } from "../shared/files/limits.ts";
import { checkMemory } from "../shared/files/memory.ts";
import { nodesAmong, withoutBulk } from "../shared/files/nodes.ts";
import { parseResources, type Resource } from "../shared/files/resources.ts";
import { workloadsAmong } from "../shared/files/workloads.ts";
import { tell, warn } from "./terminal.ts";

const MAX_FAULTS = 20;
const KUBECTL_ERROR =
  /^(Error from server|The connection to the server|Unable to connect to the server|error: (the server|You must))/;
const NO_KIND =
  "this object has no kind, and is neither a Node nor a pod by its fields, so it is left out; add its kind";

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
  const [passed, kindless] = [new Set<string>(), [] as string[]];
  const resources = findFiles(paths).flatMap(({ path }) => {
    const { text: whole, source } = readInput(path, LIMITS.jsonBytes);
    if (KUBECTL_ERROR.test(whole))
      throw new DroverError(`${source}: holds an error of kubectl's, and no objects; take it again, or remove it`);
    // A support bundle has other files among its objects. One that is named is meant to hold some.
    const isNamed = paths.includes(path);
    const objects = isNamed ? parse(whole, source) : parseUnlessForeign(whole, source);
    if (!objects) passed.add(path);
    return (objects ?? []).flatMap((resource) => {
      const { value, locate } = resource;
      const kind = value.kind || guessKind(value, { isNamed });
      if (kind) return value.kind ? resource : { ...resource, value: { ...value, kind } };
      if (isNamed && !isObject(value.metadata)) return resource;
      if (isObject(value.metadata) && (value.spec || value.status))
        kindless.push(formatFault({ source, line: locate?.([]).line, message: NO_KIND }));
      else passed.add(path);
      return [];
    });
  });
  if (passed.size > 0)
    tell(
      `note: passed over what is no Kubernetes object, in ${plural(passed.size, "file")} (${sample(passed, passed.size)})`,
    );
  const nodes = nodesAmong(resources);
  if (nodes.length === 0) warn(`${paths.join(", ")} holds no Node; "kubectl get nodes -o json" prints them`);
  const { workloads, faults: malformed } = workloadsAmong(resources);
  const faults = [...kindless, ...malformed];
  for (const fault of faults.slice(0, MAX_FAULTS)) onFault(fault);
  if (faults.length > MAX_FAULTS) onFault(`${faults.length - MAX_FAULTS} more objects are malformed, and left out`);
  return { nodes, workloads: resources.length > nodes.length ? { ...workloads, dependents } : undefined };
}

function parse(whole: string, source: string): Resource[] {
  const text = withoutBulk(whole);
  checkMemory(text, source);
  return parseResources(text, source);
}

/** A file that is cut off is not foreign, since a plan without its objects could pass in error. */
function parseUnlessForeign(text: string, source: string): Resource[] | undefined {
  if (!/\b(metadata|apiVersion)"?\s*:/.test(text)) return undefined;
  if (!/^[^"'\n]*\{\{/m.test(text) || /\b(resourceVersion|creationTimestamp)\b/.test(text)) return parse(text, source);
  checkMemory(text, source);
  // A Helm template is no YAML, where an annotation that holds a template is.
  try {
    return parseResources(text, source);
  } catch {
    return undefined;
  }
}
