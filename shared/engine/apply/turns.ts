/** Gives the Node its turns, and notes in each what the edit changes. */

import { isReady } from "../../api/node.ts";
import { timestamp } from "../../base/text.ts";
import { revisionOf } from "../../policy/revision.ts";
import { mayDisplace } from "../fit/fit.ts";
import { isLeavingService } from "../inspect/out-of-service.ts";
import { turnPaceOf } from "../inspect/owners.ts";
import { isStarting } from "../inspect/predicate/evidence.ts";
import { startOfWait } from "../inspect/time.ts";
import type { Admission, Change, Draft, Edit, Need, Turn, TurnStart, View } from "../model/index.ts";
import { healthOf, isReturn } from "../propose/health.ts";
import { fieldOf } from "../shape/change.ts";

export interface GivenTurns {
  turns: Map<string, Turn>;
  healthyBefore: Set<string>;
  needs: Need[];
}

interface Landing {
  admission: Admission;
  landing: readonly Edit[];
  /** The Node without any edit, and its turns that go on. */
  current: Draft;
  turns: ReadonlyMap<string, Turn>;
}

/** The health of a Node that waits is judged too, so that its facts have been fetched by the time that its turn comes. */
export function giveTurns(
  { admission: { admitted, waiting }, landing, current, turns: ongoing }: Landing,
  view: View,
): GivenTurns {
  const given: GivenTurns = { turns: new Map(ongoing), healthyBefore: new Set(), needs: [] };
  for (const action of [...admitted, ...waiting]) {
    const { group = "", places } = action;
    const [pace, prior] = [turnPaceOf(view, group), ongoing.get(group)];
    if (!pace || (places.length === 0 && !prior)) continue;
    const health = healthOf(pace, current, view);
    given.needs.push(...(health.needs ?? []));
    const changes = landing.flatMap(({ groups, change }) => (groups.includes(group) ? change : []));
    if (!admitted.includes(action) || changes.length === 0) continue;

    const revision = revisionOf(view.policy.group(group));
    // A Node that the bad revision has harmed must not hold up the way back.
    const isHarmed = health.is === "no" && isReturn(group, revision, view);
    // One that is still starting is not down. If it gets a turn, it has its soak in which to become healthy.
    const wasDown = !prior && ((!isReady(view.stored) && !isStarting(view)) || isLeavingService(view.stored));
    // The soak starts again only with another revision's edit, so that no Node can prolong its own.
    const goesOn = prior && places.length === 0 && prior.revision === revision;
    given.turns.set(group, {
      since: goesOn ? prior.since : startOfWait(view.now),
      revision,
      soakOnly: isHarmed || wasDown || (places.length === 0 && prior?.soakOnly) || undefined,
      before: startOf(changes, prior?.before, current, view),
    });
    if (!prior && health.is === "yes") given.healthyBefore.add(group);
  }
  return given;
}

function startOf(
  changes: readonly Change[],
  earlier: TurnStart | undefined,
  { fields }: Draft,
  { now }: View,
): TurnStart | undefined {
  if (!changes.some(mayDisplace)) return earlier;
  const valuesOf = (field: "labels" | "taints"): TurnStart["labels"] => ({
    ...Object.fromEntries(
      changes.filter((change) => fieldOf(change) === field).map(({ key }) => [key, fields[field].get(key) ?? null]),
    ),
    ...earlier?.[field],
  });
  return { at: earlier?.at ?? timestamp(now), labels: valuesOf("labels"), taints: valuesOf("taints") };
}
