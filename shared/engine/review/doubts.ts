/** What a review could not look at, where that may matter to the edit. It holds nothing. */

import { append } from "../../base/lists.ts";
import { oncePer } from "../../base/once.ts";
import { sample } from "../../base/text.ts";
import { AVOIDS_OTHERS } from "../fit/placement.ts";
import { describeWorkload } from "../fit/pods.ts";
import type { Demand, Dependents, Selectors } from "../model/index.ts";
import { whyDisplaced } from "./demands.ts";
import type { Trial } from "./survey.ts";

const peersIdOf = ({ dependent, peers }: Demand): string => `${dependent.namespace} ${peers}`;

/** An operator may make a workload for each replica, and give all the same anti-affinity. Each then selects the others too. */
const sharedPeersIn = oncePer((dependents: Dependents) => {
  const [seen, shared] = [new Set<string>(), new Set<string>()];
  for (const { demands } of dependents.all()) {
    const ids = new Set(demands.filter(({ placement }) => placement.apart).map(peersIdOf));
    for (const id of ids) (seen.has(id) ? shared : seen).add(id);
  }
  return shared;
});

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
      const isShared = placement.apart?.antiAffinity.length && sharedPeersIn(dependents).has(peersIdOf(demand));
      const what = placement.unseen ?? (isShared && AVOIDS_OTHERS);
      if (what && !fixedTo && dependent.kind !== "DaemonSet" && whyDisplaced(demand, move, dependents))
        unseen.set(describeWorkload(dependent), what);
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
