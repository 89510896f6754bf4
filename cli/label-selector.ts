/** `-l`, as kubectl reads it. https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/#label-selectors */

import { isLabelKey, isLabelValue } from "../shared/api/syntax.ts";
import { DroverError } from "../shared/base/errors.ts";
import { quote } from "../shared/base/text.ts";

type Labels = ReadonlyMap<string, string>;
export type LabelTest = (labels: Labels) => boolean;

const ADVICE =
  "write key=value, key!=value, key, !key, key in (a,b), key notin (a,b), key>1 or key<1, joined by commas";
const INTEGER = /^-?\d+$/;

/** As in a selector's `matchExpressions`, with the two operators that only `-l` has. */
export interface Requirement {
  key: string;
  operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
  values?: string[];
}

export function parseLabelSelector(text: string): LabelTest {
  const requirements = parseRequirements(text);
  return (labels) => requirements.every((requirement) => meets(requirement, labels.get(requirement.key)));
}

function meets({ operator, values = [] }: Requirement, value: string | undefined): boolean {
  if (operator === "Exists" || operator === "DoesNotExist") return (value !== undefined) === (operator === "Exists");
  if (operator === "In" || operator === "NotIn")
    return (value !== undefined && values.includes(value)) === (operator === "In");
  return INTEGER.test(value ?? "") && Math.sign(Number(value) - Number(values[0])) === (operator === "Lt" ? -1 : 1);
}

export function parseRequirements(text: string): Requirement[] {
  const tokens = text.match(/[!=]=|[!=<>(),]|[^\s!=<>(),]+/g) ?? [];
  let at = 0;
  const fail = (): never => {
    const found = at < tokens.length ? quote(tokens[at] ?? "") : "the end";
    throw new DroverError(`-l ${quote(text)}: did not expect ${found}; ${ADVICE}`);
  };
  const accept = (...symbols: string[]): string | undefined =>
    symbols.includes(tokens[at] ?? "") ? tokens[at++] : undefined;
  const take = (isValid: (word: string) => boolean): string =>
    isValid(tokens[at] ?? "") ? (tokens[at++] ?? "") : fail();
  const value = (): string =>
    at === tokens.length || tokens[at] === "," || tokens[at] === ")" ? "" : take(isLabelValue);

  function requirement(): Requirement {
    const negated = accept("!");
    const key = take(isLabelKey);
    const operator = negated ? undefined : accept("=", "==", "!=", "in", "notin", "<", ">");
    if (!operator) return { key, operator: negated ? "DoesNotExist" : "Exists" };
    if (operator === "<" || operator === ">")
      return { key, operator: operator === "<" ? "Lt" : "Gt", values: [take((word) => INTEGER.test(word))] };
    const values = operator.endsWith("in") ? valueList() : [value()];
    return { key, operator: operator === "!=" || operator === "notin" ? "NotIn" : "In", values };
  }

  function valueList(): string[] {
    if (!accept("(")) fail();
    const values = [value()];
    while (accept(",")) values.push(value());
    return accept(")") ? values : fail();
  }

  const requirements = [requirement()];
  while (accept(",")) requirements.push(requirement());
  return at < tokens.length ? fail() : requirements;
}
