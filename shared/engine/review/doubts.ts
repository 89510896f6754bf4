/** What a review could not look at, where that may matter to the edit. It holds nothing. */

import { append } from "../../base/lists.ts";
import { sample } from "../../base/text.ts";
import { describeWorkload } from "../fit/pods.ts";
import type { Dependents, Selectors } from "../model/index.ts";
import { whyDisplaced } from "./demands.ts";
import type { Trial } from "./survey.ts";

/** `isSettled` says of a dependent's id that it holds the edit anyway. */
export function doubtsAbout(
  { changed, takenLabels }: Trial,
  { dependents, selectors }: { dependents: Dependents; selectors?: Selectors },
  isSettled: (id: string) => boolean,
): string[] {
  const unseen = new Map<string, string>();
  for (const move of changed.today) {
    for (const demand of dependents.on(move.before.name) ?? []) {
      const { placement, dependent, fixedTo } = demand;
      if (placement.unseen && !fixedTo && dependent.kind !== "DaemonSet" && whyDisplaced(demand, move, dependents))
        unseen.set(describeWorkload(dependent), placement.unseen);
    }
  }
  const byCause = new Map<string, string[]>();
  for (const [id, what] of unseen) if (!isSettled(id)) append(byCause, what, id);
  return [
    ...[...byCause].map(
      ([what, ids]) => `the edit displaces ${sample(ids, ids.length)}, and Drover has not looked at ${what}`,
    ),
    ...(selectors?.unknown ?? []).flatMap(({ id, field, text }) => {
      const key = [...takenLabels].find((label) => text.includes(label));
      return key
        ? `the edit changes the label ${key}, and Drover cannot read the ${field} of ${id}, which names it`
        : [];
    }),
  ];
}
