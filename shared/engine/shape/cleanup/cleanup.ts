/** What is never undone: the end of startup taints, and the cleanup of taints, labels and annotations. */

import type { Group } from "../../../policy/policy.ts";
import type { Predicate } from "../../../policy/schema/predicate.ts";
import { memberNames } from "../../inspect/membership/select.ts";
import { evaluate } from "../../inspect/predicate/evaluate.ts";
import { shapedEvidence } from "../../inspect/predicate/evidence.ts";
import { needsOf } from "../../inspect/verdict.ts";
import type { Draft, Need, PendingTaint, Verdict, View } from "../../model/index.ts";
import { withWrites } from "../draft.ts";
import { membershipsSinceJoin, removalsJoinedUnder } from "./joined-under.ts";
import { removeKeys } from "./keys.ts";
import { type CleanupScope, cleans, type Removals } from "./scope.ts";
import { liftTaints } from "./taints.ts";

export interface Cleanup {
  draft: Draft;
  removals: Removals;
  pendingTaints: PendingTaint[];
  needs: Need[];
}

/** The cleanup of the `heldGroups` waits, but for their startup taints and what ends a join. */
export function cleanUp(draft: Draft, view: View, heldGroups: ReadonlySet<string>): Cleanup {
  const memberships = membershipsSinceJoin(view);
  const hasCleanup = (group: Group): boolean =>
    !!group.spec.startupTaints ||
    cleans(group.spec) ||
    (heldGroups.has(group.name) && !!removalsJoinedUnder(view, group));
  if (memberships === view.memberships && !view.enforced.some(hasCleanup))
    return { draft, removals: { writes: [], pending: [] }, pendingTaints: [], needs: [] };

  const evidence = shapedEvidence(draft, view);
  const verdicts = new Map<Predicate, Verdict>();
  const scope: CleanupScope = {
    view,
    memberships,
    cleaners: view.memberships.filter(({ name, doubt }) => !doubt && !heldGroups.has(name)),
    judge(predicate) {
      const verdict = verdicts.get(predicate) ?? evaluate(predicate, evidence);
      verdicts.set(predicate, verdict);
      return verdict;
    },
  };
  const taints = liftTaints(draft, scope);
  const keys = removeKeys(draft, scope);
  const doubted = view.memberships.filter(({ doubt, enforced }) => doubt && enforced && cleans(enforced.spec));
  const removals = {
    writes: [...taints.removals.writes, ...keys.writes],
    pending: [...taints.removals.pending, ...keys.pending, ...doubted.map(({ name }) => name)],
  };
  return {
    draft: withWrites(draft, [...taints.lifted, ...removals.writes]),
    removals,
    pendingTaints: taints.pendingTaints,
    needs: needsOf(verdicts.values()),
  };
}

/** What goes on even if the cleanup of every group waits. */
export function cleanUpWhileHeld(draft: Draft, view: View): Cleanup {
  return cleanUp(draft, view, new Set(memberNames(view)));
}
