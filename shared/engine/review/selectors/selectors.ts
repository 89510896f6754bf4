/** The dependents that are no pods: load balancers, and objects that select Nodes. */

import { NO_LOAD_BALANCER_LABEL } from "../../../api/keys.ts";
import { SERVICES } from "../../../api/resources.ts";
import { dig, digText, isObject } from "../../../base/json.ts";
import { describeWorkload } from "../../fit/pods.ts";
import type { Dependent, NodeTerms, Selectors } from "../../model/index.ts";
import { selectorsIn } from "./forms.ts";

const MAX_DEPTH = 32;
const NOT_EXCLUDED: NodeTerms = [[{ key: NO_LOAD_BALANCER_LABEL, operator: "DoesNotExist", values: [] }]];

export interface SelectingKind {
  resource: string;
  kind: string;
  /** The names of the fields that select Nodes. */
  fields: readonly string[];
}

export function addSelectors(selectors: Selectors, { resource, kind, fields }: SelectingKind, object: unknown): void {
  const [name, namespace = ""] = ["name", "namespace"].map((field) => digText(object, "metadata", field));
  if (!name || !isObject(object) || dig(object, "metadata", "deletionTimestamp")) return;
  const dependent: Dependent = { namespace, kind, name, resource, demands: [] };
  const labels = dig(object, "metadata", "labels");
  const add = (title: string, terms: NodeTerms): void => {
    const ties = [{ code: "selector" as const, name: title, terms }];
    const placement = { selector: [], ties, topologyKeys: [], tolerations: [{ operator: "Exists" }] };
    dependent.demands.push({ dependent, placement, labels: labels as Record<string, string>, pods: 0, placed: 0 });
  };
  if (resource === SERVICES && dig(object, "spec", "type") === "LoadBalancer") add("its load balancer", NOT_EXCLUDED);
  const { status: _, metadata: __, ...body } = object;
  for (const [field, value] of fields.length > 0 ? fieldsIn(body, fields, MAX_DEPTH) : []) {
    // The API server stores values that are too deep for JSON.stringify, and no selector is like that.
    if (isDeeper(value, MAX_DEPTH)) continue;
    const found = selectorsIn(value);
    if (!found) selectors.unknown.push({ id: describeWorkload(dependent), field, text: JSON.stringify(value) });
    for (const terms of found ?? []) add(`its ${field}`, terms);
  }
  if (dependent.demands.length > 0) selectors.dependents.push(dependent);
}

function isDeeper(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeper(inner, depth - 1));
}

function* fieldsIn(value: unknown, names: readonly string[], depth: number): Generator<[string, unknown]> {
  if (typeof value !== "object" || value === null || depth === 0) return;
  for (const [name, inner] of Object.entries(value)) {
    if (!names.includes(name)) yield* fieldsIn(inner, names, depth - 1);
    else if (inner !== null) yield [name, inner];
  }
}
