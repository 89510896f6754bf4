/** Nodes see only accepted policy, and the review is repeated on each Node's pods before its turn. */

import { describeStranding, NOT_REVIEWED } from "../fit/stranded.ts";
import { rolloutOf } from "../inspect/owners.ts";
import { cannotCheck, no, unknown, YES } from "../inspect/verdict.ts";
import type { Action, Verdict, View } from "../model/index.ts";

export function review({ kind, group = "", places, review: turn }: Action, view: View): Verdict {
  if (kind !== "edit") return YES;
  const { rollouts } = view.policy;
  if (rollouts?.unreadable) return cannotCheck(`the rollouts' state is not available: ${rollouts.unreadable}`);
  if (rollouts?.unreviewed.has(group)) return no(NOT_REVIEWED);
  const stop = rolloutOf(view, group)?.stop;
  if (stop) return no(describeStranding(group, stop.stranded, stop.total), "WorkloadStranded");
  if (turn?.found.length) return no(describeStranding(group, turn.found), "WorkloadStranded");
  if (turn?.unreadable) return cannotCheck(`it cannot be checked against what selects the Node: ${turn.unreadable}`);
  // The budget's own gate asks for the count. Until then, the Node may be thousands of turns away from its own.
  if (!turn?.needs.length || (places.length > 0 && !view.facts.usage)) return YES;
  const unreadable = view.facts.pods?.unreadable;
  if (unreadable) return cannotCheck(`it cannot be checked against the pods: ${unreadable}`);
  return unknown("the edit has not been checked against the pods", ...turn.needs);
}
