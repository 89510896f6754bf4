/** Tells Drover's resources from the others in a file, allowing for slips in `apiVersion` and `kind`. */
import { distance } from "fastest-levenshtein";
import { API_GROUP, API_VERSION } from "../../api/keys.ts";
import { DroverError } from "../../base/errors.ts";
import { type Fault, formatFault } from "../../base/fault.ts";
import { dig, digText, type JsonObject } from "../../base/json.ts";
import { nearest } from "../../base/spelling.ts";
import type { Resource } from "../../files/resources.ts";
import { nodeGroupSpec } from "../schema/node-group.ts";
import { faultAt } from "./check.ts";
import { isDeckhouseGroup } from "./deckhouse.ts";

const KINDS = ["NodeGroup", "NodeClass", "NodeSet", "NodeMaintenance"];
const TEST_KIND = "PolicyTest";

/**
 * - `group`: a NodeGroup, or what may be one. A slip must make a group invalid, not delete it and undo its writes.
 * - `classOrSet`: a NodeClass or a NodeSet.
 * - `request`: a NodeMaintenance. Other projects have a kind of that name too.
 * - `test`: a PolicyTest, which only `drover test` reads.
 * - `unknown`: in Drover's API group, but of no kind that it has, and no NodeGroup by its fields.
 * - `foreign`: none of Drover's business.
 */
export type Category = "group" | "classOrSet" | "request" | "test" | "unknown" | "foreign";

export function categorize(resource: Resource): Category {
  const { value } = resource;
  const apiGroup = digText(value, "apiVersion")?.split("/")[0] ?? "";
  if (isDeckhouseGroup(value)) return "group";
  if (value.kind === "NodeClass" || value.kind === "NodeSet")
    return apiGroup.startsWith(API_GROUP) ? "classOrSet" : "foreign";
  if (value.kind === TEST_KIND) return resemblesApiGroup(apiGroup) || !apiGroup.includes(".") ? "test" : "foreign";
  if (value.kind === "NodeMaintenance") return resemblesApiGroup(apiGroup) ? "request" : "foreign";
  if (apiGroup === API_GROUP && nearest(digText(value, "kind") ?? "", KINDS) === "NodeMaintenance") return "unknown";
  if (apiGroup === API_GROUP) return resemblesGroupKind(value) || hasGroupFields(value) ? "group" : "unknown";
  if (resemblesApiGroup(apiGroup)) return resemblesGroupKind(value) ? "group" : "foreign";
  if (value.kind === "NodeGroup" && !apiGroup.includes(".")) return "group";
  if (value.kind) return "foreign";
  const stray = faultAt(resource, [], "this document has no kind; add apiVersion and kind, or remove a stray '---'");
  throw new DroverError(formatFault(stray));
}

/** drover.io and dorver.dev do. docker.dev, three edits away, is someone else's. */
function resemblesApiGroup(apiGroup: string): boolean {
  const typed = apiGroup.slice(0, 253).toLowerCase();
  return /^drover\.\w+$/.test(typed) || distance(typed, API_GROUP) <= 2;
}

function resemblesGroupKind(value: JsonObject): boolean {
  const kind = digText(value, "kind");
  return !kind || nearest(kind, KINDS) === "NodeGroup";
}

/** A NodeClass has a `template` too, so that field alone proves nothing. */
function hasGroupFields({ spec }: JsonObject): boolean {
  return Object.keys(nodeGroupSpec.shape).some((field) => field !== "template" && dig(spec, field) !== undefined);
}

export function checkType(resource: Resource): Fault[] {
  const { value } = resource;
  const kind = digText(value, "kind") ?? "";
  const faults: Fault[] = [];
  if (value.apiVersion !== API_VERSION) faults.push(faultAt(resource, ["apiVersion"], `write ${API_VERSION}`));
  if (!KINDS.includes(kind) && kind !== TEST_KIND) {
    const meant =
      categorize(resource) === "group" && hasGroupFields(value) ? "NodeGroup" : nearest(kind, [...KINDS, TEST_KIND]);
    faults.push(faultAt(resource, ["kind"], `write ${meant ?? `one of ${KINDS.join(", ")}`}`));
  }
  return faults;
}
