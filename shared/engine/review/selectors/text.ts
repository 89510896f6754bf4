/**
 * Reads the labels that a selector in Calico's language names. Whatever the selector does with a label, it changes its
 * meaning when that leaves its last Node. https://docs.tigera.io/calico/latest/reference/resources/bgppeer#selector
 */

import type { NodeRequirement } from "../../model/index.ts";

const KEY = "[\\w./-]+";
const VALUE = `"[^"]*"|'[^']*'`;
const CLAUSES = [
  "(?:all|global)\\s*\\(\\s*\\)",
  `has\\s*\\(\\s*(?<has>${KEY})\\s*\\)`,
  `(?<equal>${KEY})\\s*[=!]=\\s*(?<value>${VALUE})`,
  `(?<among>${KEY})\\s+(?:not\\s*)?in\\s*\\{(?<values>(?:[\\s,]|${VALUE})*)\\}`,
  `(?<partly>${KEY})\\s+(?:contains|starts\\s*with|ends\\s*with)\\s*(?:${VALUE})`,
  "[\\s!()]|&&|\\|\\|",
].join("|");

/** `undefined` if the text is in another language. */
export function namedInText(text: string): NodeRequirement[] | undefined {
  const named: NodeRequirement[] = [];
  let end = 0;
  for (const { 0: clause, groups = {} } of text.matchAll(new RegExp(CLAUSES, "gy"))) {
    end += clause.length;
    const { has, equal, value, among, values, partly } = groups;
    const key = has ?? partly;
    if (key) named.push({ key, operator: "Exists", values: [] });
    for (const [quoted] of (value ?? values)?.matchAll(new RegExp(VALUE, "g")) ?? [])
      named.push({ key: equal ?? among ?? "", operator: "In", values: [quoted.slice(1, -1)] });
  }
  return end === text.length ? named : undefined;
}
