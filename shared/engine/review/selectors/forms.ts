/** The forms in which objects select Nodes. A field's value shows its form. */

import { digList, isObject, type JsonObject } from "../../../base/json.ts";
import { asText, requirementOf, termsOf, topologyTermsOf } from "../../fit/terms.ts";
import type { NodeRequirement, NodeTerms } from "../../model/index.ts";
import { namedInText } from "./text.ts";

const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];

/** Each entry must keep a Node. There is none for a value that selects every Node, and `undefined` for an unknown form. */
export function selectorsIn(value: unknown): NodeTerms[] | undefined {
  if (typeof value === "string") return namedInText(value)?.map((requirement) => [[requirement]]);
  const alternatives = (Array.isArray(value) ? value : [value]).map((one) =>
    isObject(one) ? termsIn(one) : undefined,
  );
  if (alternatives.includes(undefined)) return undefined;
  const terms = (alternatives as NodeTerms[]).flat();
  if (terms.flat().some(({ key, operator }) => !key || !OPERATORS.includes(operator))) return undefined;
  return terms.length === 0 || terms.some(({ length }) => length === 0) ? [] : [terms];
}

function termsIn(selector: JsonObject): NodeTerms | undefined {
  const hasOnly = (...fields: string[]): boolean => Object.keys(selector).every((field) => fields.includes(field));
  if (hasOnly("matchLabels", "matchExpressions")) {
    const [labels, expressions] = [selector.matchLabels ?? {}, selector.matchExpressions ?? []];
    const wanted = isObject(labels) && Array.isArray(expressions) ? labelsIn(labels) : undefined;
    return wanted && [[...wanted, ...digList(expressions).map(requirementOf)].map(withoutSource)];
  }
  if (hasOnly("nodeSelectorTerms")) return termsOf(selector);
  if (hasOnly("matchLabelExpressions")) return topologyTermsOf([selector]);
  const wanted = labelsIn(selector);
  return wanted && [wanted];
}

function labelsIn(map: JsonObject): NodeRequirement[] | undefined {
  const entries = Object.entries(map);
  if (entries.some(([, value]) => typeof value === "object" && value !== null)) return undefined;
  return entries.map(([key, value]) => ({ key, operator: "In", values: [asText(value)] }));
}

/** Cilium lets a key say where its label comes from. No label's own key has a colon. */
function withoutSource(requirement: NodeRequirement): NodeRequirement {
  return { ...requirement, key: requirement.key.replace(/^(k8s|any|node):/, "") };
}
