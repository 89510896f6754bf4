/** One action for each group that takes part in an edit. */

import { rolloutPlace } from "../../budget/places.ts";
import { hasFrozenPace, paceOf } from "../../inspect/owners.ts";
import type { Action, Edit, Turn, View } from "../../model/index.ts";

/** `turns` are those of the Node's turns that go on. A Node that is in flight needs no second place. */
export function proposeEdits(edits: readonly Edit[], turns: ReadonlyMap<string, Turn>, view: View): Action[] {
  return [...new Set(edits.flatMap(({ groups }) => groups))].sort().map((group) => {
    const pace = paceOf(view, group);
    const isInFlight = turns.has(group) && !turns.get(group)?.doubtful;
    return {
      kind: "edit",
      reason: `the ${view.stateOf(group) === "withdrawn" ? "withdrawal" : "edit"} of group ${group}`,
      group,
      places: pace && !isInFlight ? [rolloutPlace(view, group, pace, false)] : [],
      doubt: hasFrozenPace(view, group)
        ? `group ${group} is paced, and frozen while it is invalid or in Observe`
        : undefined,
      changes: edits.filter(({ groups }) => groups.includes(group)).map(({ change }) => change),
    };
  });
}
