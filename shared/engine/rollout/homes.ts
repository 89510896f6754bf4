import { isReady } from "../../api/node.ts";
import { findMisfit, siteOfNode } from "../fit/fit.ts";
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
  /** By group, how many Nodes would house its first dependent even with its edit, if the hold knows of fewer. */
  sawHomes: Map<string, number>;
}

export function createHomeWatch(
  { rollouts }: AcceptedPolicy,
  { looksAtAll, now }: { looksAtAll: boolean; now: Date },
): HomeWatch {
  const holds = rollouts && !rollouts.written.pause ? holdsIn(rollouts.written, rollouts.states) : [];
  const watched = holds.flatMap(({ name, hold: { sawHomes, stranded } }) => {
    const { placement, kind, comparison, homes = 0 } = stranded[0] ?? {};
    return placement && kind !== "DaemonSet" ? { name, placement, comparison, known: sawHomes ?? homes, seen: 0 } : [];
  });
  const watch: HomeWatch = {
    shapes: new Map(),
    sawHomes: new Map(),
    add(plan, isChanged) {
      const { node, waiting, record, groups, pendingTaints } = plan;
      if (looksAtAll || isChanged || ageOf(node.metadata.creationTimestamp, now) < NEW_MS)
        addShape(watch.shapes, plan, now);
      if (watched.length === 0 || !isReady(node) || isLeavingService(node) || pendingTaints.length > 0) return;
      const changes = waiting.flatMap((entry) => entry.changes ?? []);
      const site = siteOfNode(changes.length > 0 ? withChanges(node, changes) : node);
      for (const hold of watched) {
        const { name, placement, comparison, known } = hold;
        // Such an edit changes nothing on a member, and yet takes the home from its replacement.
        const isReplacedWithout = comparison === "tomorrow" && (groups.includes(name) || groupsIn(record).has(name));
        if (!isReplacedWithout && !findMisfit(placement, site) && ++hold.seen > known)
          watch.sawHomes.set(name, hold.seen);
      }
    },
  };
  return watch;
}
