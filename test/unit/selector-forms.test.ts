import { expect, it } from "vitest";
import { describeTerms } from "../../shared/engine/fit/terms.ts";
import { selectorsIn } from "../../shared/engine/review/selectors/forms.ts";

it.each([
  ["has(rr) && zone == 'a'", ["rr Exists", "zone In (a)"]],
  ['!has(a.io/b) || (rack in {"1", "2"})', ["a.io/b Exists", "rack In (1)", "rack In (2)"]],
  ["role != 'edge' && name starts with 'rr'", ["role In (edge)", "name Exists"]],
  ["hash not in {'x'}", ["hash In (x)"]],
  [{ matchLabels: { "k8s:edge": "true" } }, ["edge In (true)"]],
  [[{ matchLabels: { a: "1" } }, { matchExpressions: [{ key: "b", operator: "Exists" }] }], ["a In (1), or b Exists"]],
  [[{ matchLabelExpressions: [{ key: "zone", values: ["a", "b"] }] }], ["zone In (a, b)"]],
  [{ a: "1", b: true }, ["a In (1) and b In (true)"]],
])("reads %j as selectors that must each keep a Node", (value, expected) => {
  expect(selectorsIn(value).map(describeTerms)).toEqual(expected);
});

it.each([["all()"], ["!all()"], [""], [{}], [[]], [[{ matchLabels: { a: "1" } }, {}]]])(
  "finds no label to keep for %j",
  (value) => {
    expect(selectorsIn(value)).toEqual([]);
  },
);

it.each([
  ["a=b"],
  ["has(a"],
  [["ssd"]],
  [7],
  [{ matchLabels: "a" }],
  [{ matchExpressions: [{ key: "a", operator: "Like" }] }],
])("does not know the form %j", (value) => {
  expect(selectorsIn(value)).toBeUndefined();
});
