/** Node selector terms, as the scheduler reads them. An object from a file may hold anything, so nothing here trusts a type. */

import { isLabelValue } from "../../api/syntax.ts";
import { digList, digText, isObject } from "../../base/json.ts";
import { oncePer } from "../../base/once.ts";
import { clip, sample } from "../../base/text.ts";
import type { NodeRequirement, NodeTerms, Site } from "../model/index.ts";

const INTEGER = /^\d+$/;

/** YAML reads a bare `true` or `5` as no text. `String` would throw on an object with a key named `toString`. */
export function asText(value: unknown): string {
  return isObject(value) || Array.isArray(value) ? JSON.stringify(value) : String(value ?? "");
}

export function requirementOf(expression: unknown): NodeRequirement {
  return {
    key: digText(expression, "key") ?? "",
    operator: digText(expression, "operator") ?? "",
    values: digList(expression, "values").map(asText),
  };
}

/** Of an object that has `nodeSelectorTerms`. */
export function termsOf(selector: unknown): NodeTerms | undefined {
  if (!isObject(selector)) return undefined;
  return digList(selector, "nodeSelectorTerms").map((term) => [
    ...digList(term, "matchExpressions").map(requirementOf),
    ...digList(term, "matchFields").map((field) => ({ ...requirementOf(field), isField: true })),
  ]);
}

/** Of a StorageClass's `allowedTopologies`. */
export function topologyTermsOf(topologies: readonly unknown[]): NodeTerms {
  return topologies.map((term) =>
    digList(term, "matchLabelExpressions").map((expression) => ({ ...requirementOf(expression), operator: "In" })),
  );
}

/** The same terms, with those that each ask for one Node or one value made into one, however many Nodes there are. */
export function mergeTerms(terms: NodeTerms): NodeTerms {
  const merged = new Map<string, NodeRequirement>();
  const others = terms.filter(([first, ...rest]) => {
    if (first?.operator !== "In" || rest.length > 0) return true;
    const id = `${first.isField} ${first.key}`;
    if (!merged.has(id)) merged.set(id, { ...first, values: [] });
    merged.get(id)?.values.push(...first.values);
    return false;
  });
  return [...[...merged.values()].map((one) => [{ ...one, values: [...new Set(one.values)].sort() }]), ...others];
}

/** No Node meets a term that is empty, or that compares a label with what is no label value, such as -1. */
const canBeMet = oncePer(
  (term: NodeRequirement[]) =>
    term.length > 0 && term.every(({ isField, values }) => isField || values.every(isLabelValue)),
);

export function meetsTerms(terms: NodeTerms, { name, labels }: Site): boolean {
  const isMet = (requirement: NodeRequirement): boolean => {
    const { key, isField } = requirement;
    return meets(requirement, isField ? (key === "metadata.name" ? name : "") : labels.get(key));
  };
  return terms.some((term) => term.every(isMet) && canBeMet(term));
}

const asSet = oncePer((values: string[]) => new Set(values));

export function meets({ operator, values }: NodeRequirement, value: string | undefined): boolean {
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  if (operator === "In" || operator === "NotIn") return asSet(values).has(value) === (operator === "In");
  if (operator !== "Gt" && operator !== "Lt") return operator === "Exists";
  const [found, bound] = [asInteger(value), values.length === 1 ? asInteger(values[0] ?? "") : undefined];
  return found !== undefined && bound !== undefined && (operator === "Gt" ? found > bound : found < bound);
}

/** Kubernetes compares 64-bit integers, and takes anything else for no match. */
function asInteger(text: string): bigint | undefined {
  const integer = INTEGER.test(text) ? BigInt(text) : undefined;
  return integer !== undefined && BigInt.asIntN(64, integer) === integer ? integer : undefined;
}

export const describeTerms: (terms: NodeTerms) => string = oncePer((terms) => {
  const describe = ({ key, operator, values }: NodeRequirement): string =>
    `${key} ${operator}${values.length > 0 ? ` (${sample(values, values.length)})` : ""}`;
  const described = terms.map((term) => term.map(describe).join(" and ")).filter(Boolean);
  return clip(described.join(", or "), 200) || "an empty term, which no Node meets";
});
