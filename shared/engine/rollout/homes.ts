/** What a sweep notices on its way that a later review needs: the shapes of the pools, and a new home for what is held. */

import { fieldsOf } from "../../api/fields.ts";
import { isReady, nameOf } from "../../api/node.ts";
import { findMisfit, siteOf } from "../fit/fit.ts";
import { isLeavingService } from "../inspect/out-of-service.ts";
import { groupsIn } from "../inspect/record/record.ts";
import { ageOf } from "../inspect/time.ts";
import type { AcceptedPolicy, NodePlan, PoolShape } from "../model/index.ts";
import { addShape } from "../review/pools.ts";
import { withChanges } from "../shape/refused.ts";
import { holdsIn } from "./due.ts";

/** A Node that is this young may be gone again before a sweep looks at every Node. */
const NEW_MS = 10 * 60_000;

export interface HomeWatch {
  add(plan: NodePlan, isChanged: boolean): void;
  /** By group. */
  shapes: Map<string, PoolShape[]>;
  /** The groups whose first dependent some Node would house, even with their edit. */
  sawHome: Set<string>;
}

export function createHomeWatch(
  { rollouts }: AcceptedPolicy,
  { looksAtAll, now }: { looksAtAll: boolean; now: Date },
): HomeWatch {
  const holds = rollouts && !rollouts.written.pause ? holdsIn(rollouts.written, rollouts.states) : [];
  const watched = holds.flatMap(({ name, hold: { sawHome, stranded } }) => {
    const { placement, kind, comparison } = stranded[0] ?? {};
    return placement && !sawHome && kind !== "DaemonSet" ? { name, placement, comparison } : [];
  });
  const watch: HomeWatch = {
    shapes: new Map(),
    sawHome: new Set(),
    add(plan, isChanged) {
      const { node, waiting, record, groups, pendingTaints } = plan;
      if (looksAtAll || isChanged || ageOf(node.metadata.creationTimestamp, now) < NEW_MS)
        addShape(watch.shapes, plan, now);
      if (watched.length === 0 || !isReady(node) || isLeavingService(node) || pendingTaints.length > 0) return;
      const changes = waiting.flatMap((entry) => entry.changes ?? []);
      const site = siteOf(nameOf(node), fieldsOf(changes.length > 0 ? withChanges(node, changes) : node));
      for (const { name, placement, comparison } of watched) {
        // Such an edit changes nothing on a member, and yet takes the home from its replacement.
        const isReplacedWithout = comparison === "tomorrow" && (groups.includes(name) || groupsIn(record).has(name));
        if (!isReplacedWithout && !findMisfit(placement, site)) watch.sawHome.add(name);
      }
    },
  };
  return watch;
}
