import { nameOf } from "../../api/node.ts";
import { quote } from "../../base/text.ts";
import { budgetId, comesBefore } from "../budget/usage.ts";
import { allOf, no, YES } from "../inspect/verdict.ts";
import type { Action, Verdict, View } from "../model/index.ts";

/** A budget with a `topologyKey` gives turns in one domain at a time. The budget's own gate asks for the count. */
export function topology({ places }: Action, { node, facts: { usage } }: View): Verdict {
  return allOf(places, ({ budget, topology: own }) => {
    const count = usage?.get(budgetId(budget));
    if (!own || !count) return YES;
    const rule = `group ${budget.group} takes one ${own.key} at a time`;
    for (const [other, value] of count.domains) {
      if (other !== nameOf(node) && value !== own.value)
        return no(`${rule}, and ${other} has its turn in ${quote(value)}`);
    }
    const { first = own, domains, ahead } = count;
    if (ahead && ahead.value !== own.value)
      return no(`${rule}, and ${ahead.name} in ${quote(ahead.value)} has waited longer`);
    if (first.value === own.value || !comesBefore(first, own)) return YES;
    // A domain that has begun is finished, but Nodes that keep joining it must not keep it open for ever.
    const mayFinish = domains.size > 0 && (own.priority ?? 0) >= 0;
    return mayFinish ? YES : no(`${rule}, and ${quote(first.value)} comes first`);
  });
}
