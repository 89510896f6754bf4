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

const MANAGED_FIELDS = /^( {2}| {4})managedFields:\r?\n(?:\1[ -][^\n]*\n?)+( *[#\r\n])?/gm;
const STATUS_FIELDS = /(?<=^( +)f:status:)\r?\n(?:\1 [^\n]*\n?)+( *[#\r\n])?/gm;

/**
 * The images, and who manages each field of the status, are most of an object's YAML. Nothing reads them, so their lines are
 * left empty. A block stays if it has an anchor, or may go on after a comment or an empty line.
 */
export function withoutBulk(text: string): string {
  const blank = (block: string, _: string, interruption?: string): string =>
    interruption || block.includes("&") ? block : "\n".repeat(block.split("\n").length - 1);
  return text.replace(IMAGES, blank).replace(MANAGED_FIELDS, (list) => list.replace(STATUS_FIELDS, blank));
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
