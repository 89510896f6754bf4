import { isKept, turnPaceOf } from "../inspect/owners.ts";
import type { Draft, Flight, NodeRecord, View } from "../model/index.ts";
import { evictionFlight, flightOf } from "../propose/turns.ts";

/** Why the Node is in flight, for each group that has given it a turn or is evicting its pods for a taint. */
export function flightsOf({ groups, eviction }: NodeRecord, draft: Draft, view: View): Flight[] {
  const flights: Flight[] = [];
  for (const [group, { turn }] of groups) {
    if (!turn) continue;
    const why = turnPaceOf(view, group) ? "the next sweep looks at its health" : `group ${group} is not enforced`;
    flights.push(flightOf(group, { turn, eviction, draft }, view) ?? { group, why, isStalled: false });
  }
  for (const { group } of eviction?.taints ?? []) {
    if (eviction && !isKept(view.stateOf(group)) && !flights.some((flight) => flight.group === group))
      flights.push(evictionFlight(group, eviction));
  }
  return flights;
}
