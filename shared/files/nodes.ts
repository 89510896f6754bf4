/** Reads Nodes from a file, for planning without a cluster. */

import { type Node, nameOf } from "../api/node.ts";
import { DroverError } from "../base/errors.ts";
import { formatFault } from "../base/fault.ts";
import { digText, type JsonObject } from "../base/json.ts";
import { findGarbled, GARBLED_ADVICE } from "./garbled.ts";
import { findNodeFaults, type NodeFault } from "./node-check.ts";
import { formatPath } from "./place.ts";
import type { Resource } from "./resources.ts";

const MAX_FAULTS = 20;

/** Other kinds are passed over. Throws with every fault, up to a screenful. */
export function nodesAmong(resources: readonly Resource[]): Node[] {
  const nodes = new Map<string, Node>();
  const messages: string[] = [];
  for (const { value, source, locate } of resources) {
    if (!isMeantAsNode(value)) continue;
    const node = value as unknown as Node;
    const faults = findGarbledFields(value);
    if (faults.length === 0) faults.push(...findNodeFaults(value));
    if (faults.length === 0) faults.push(...findIdentityFaults(node, nodes));
    if (faults.length === 0) nodes.set(nameOf(node), node);
    for (const { path, describe } of faults) {
      const place = locate?.(path);
      messages.push(
        formatFault({ source, line: place?.line, field: formatPath(path), message: describe(place?.typed) }),
      );
    }
    if (messages.length >= MAX_FAULTS) break;
  }
  if (messages.length > 0) throw new AggregateError(messages.slice(0, MAX_FAULTS).map((text) => new DroverError(text)));
  return [...nodes.values()];
}

/** At the depth of a status in a document or in a List, which is less than that of any text in an annotation. */
const IMAGES = /^( {2}| {4})images:\r?\n(?= *- names:)(?:\1[ -][^\n]*\n?)+( *[#\r\n])?/gm;

/**
 * The images are most of a Node's YAML, and nothing reads them, so their lines are left empty. A list stays if it has an
 * anchor, or may go on after a comment or an empty line.
 */
export function withoutImages(text: string): string {
  return text.replace(IMAGES, (list: string, _, interruption?: string) =>
    interruption || list.includes("&") ? list : "\n".repeat(list.split("\n").length - 1),
  );
}

/** A slip in `kind` or `apiVersion` must not drop a Node from the plan. Other API groups have Nodes of their own. */
function isMeantAsNode(value: JsonObject): boolean {
  const kind = (digText(value, "kind") ?? "Node").normalize("NFKC");
  return /^\W*nodes?\W*$/i.test(kind) && !digText(value, "apiVersion")?.includes("/");
}

/** A condition's message is spared: it may quote a kernel's log, bad bytes and all. */
function findGarbledFields(node: JsonObject): NodeFault[] {
  return findGarbled(node)
    .filter((path) => !(path[0] === "status" && path.at(-1) === "message"))
    .map((path) => ({ path, describe: () => GARBLED_ADVICE }));
}

function findIdentityFaults(node: Node, earlier: ReadonlyMap<string, Node>): NodeFault[] {
  const path = ["metadata", "name"];
  if ((node.kind ?? "Node") !== "Node") return [{ path: ["kind"], describe: () => "write Node" }];
  if ((node.apiVersion ?? "v1") !== "v1") return [{ path: ["apiVersion"], describe: () => "write v1" }];
  if (!nameOf(node)) return [{ path, describe: () => "is required; add it" }];
  return earlier.has(nameOf(node)) ? [{ path, describe: () => `the Node ${nameOf(node)} is repeated; keep one` }] : [];
}
