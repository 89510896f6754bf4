/** The pipeline. Proposers say what is due, the gates say what may start, and the rest carries that out. */

import type { CordonRule } from "../policy/schema/cordon.ts";
import { applyEdits, type Shaped } from "./apply/edits.ts";
import { recordGroups } from "./apply/group-records.ts";
import { applyCordons, type Cordon } from "./disrupt/cordon/apply.ts";
import { handOver } from "./disrupt/hand-over.ts";
import { type Staged, stagedMarks, stageTaints } from "./disrupt/taints.ts";
import { admit } from "./gates/admit.ts";
import { releasesAll } from "./inspect/owners.ts";
import { needsOf } from "./inspect/verdict.ts";
import type { Action, Draft, Need, NodeRecord, PendingTaint, View, Waiting, Wanted } from "./model/index.ts";
import { proposeConditionals, withoutWaiting } from "./propose/conditionals.ts";
import { proposeCordons } from "./propose/cordon/propose.ts";
import type { RequestState } from "./propose/cordon/requests.ts";
import { proposeEdits } from "./propose/edits/actions.ts";
import { findEdits } from "./propose/edits/find.ts";
import { ongoingTurns } from "./propose/turns.ts";
import { reviewTurn } from "./review/turn.ts";
import { cleanUp } from "./shape/cleanup/cleanup.ts";
import { joinNode } from "./shape/join.ts";
import { layMarks } from "./shape/marks.ts";
import { withoutRefused } from "./shape/refused.ts";
import { isHeld, shapeWanted, shapeWithout } from "./shape/wanted.ts";

/** What the steps come to, before it is made into a patch. */
export interface Outcome {
  draft: Draft;
  record: NodeRecord;
  wanted: Wanted;
  shaped: Shaped;
  staged: Staged;
  cordon?: Cordon;
  /** The cordon rules that hold, or only wait out a `for`. */
  matching: CordonRule[];
  requests: readonly RequestState[];
  admitted: Action[];
  waiting: Waiting[];
  pendingTaints: PendingTaint[];
  needs: Need[];
}

export function runPipeline(view: View): Outcome {
  const conditionals = proposeConditionals(view);
  const switches = admit(
    conditionals.flatMap(({ action }) => action ?? []),
    view,
  );
  const wanted = shapeWanted(withoutWaiting(conditionals, switches), view);

  const found = findEdits(wanted, view);
  const current = shapeWithout(found.edits, wanted, view);
  const turns = ongoingTurns(current, switches, view);
  const due = { wanted, edits: found.edits, current, turns };
  const shaped = applyEdits(
    due,
    admit(
      proposeEdits(due, view, (group) => reviewTurn(group, due, view)),
      view,
    ),
    view,
  );

  const staged = stageTaints(shaped.draft, view);
  const join = joinNode(staged.draft, view);
  const cleanup = cleanUp(join.draft, view, shaped.uncleaned);

  const proposal = proposeCordons(cleanup.draft, shaped.admission.waiting, view);
  const cordons = admit(proposal?.actions ?? [], view);
  const cordon = proposal && applyCordons(proposal, cordons);

  // These marks go on last, so that no predicate sees them.
  const marked = layMarks(cleanup.draft, stagedMarks(staged.eviction, cleanup.draft), view);
  const handed = proposal ? handOver(marked, proposal, cordon?.state) : { draft: marked, waiting: [] };
  const draft = withoutRefused(handed.draft, view);

  const record = {
    uid: view.creating ? undefined : view.stored.metadata.uid,
    keys: draft.owned,
    joined: join.joined.filter((group) => !["released", "withdrawn"].includes(view.stateOf(group))),
    held: join.addedJoinTaint,
    cordon: cordon?.state,
    eviction: staged.eviction,
    unknown: releasesAll(view.intent) ? undefined : view.record.unknown,
    groups: view.record.groups,
  };
  record.groups = recordGroups({ wanted, shaped, removals: cleanup.removals, record }, view);
  // A conditional template whose edit waits stays off, and so takes no place.
  const switched = wanted.conditionals.flatMap((one) =>
    one.action && !isHeld(one, shaped.waitingEdits) ? one.action : [],
  );
  return {
    draft,
    record,
    wanted,
    shaped,
    staged,
    cordon,
    matching: proposal?.rules.flatMap(({ rule, isMatching }) => (isMatching ? rule : [])) ?? [],
    requests: proposal?.requests ?? [],
    admitted: [...cordons.admitted, ...shaped.admission.admitted, ...switched, ...(staged.admitted ?? [])],
    waiting: [
      ...(cordon?.waiting ?? []),
      ...switches.waiting,
      ...shaped.admission.waiting,
      ...staged.waiting,
      ...handed.waiting,
    ],
    pendingTaints: [...join.pendingTaints, ...cleanup.pendingTaints],
    needs: needsOf([cleanup, cordon ?? {}, found, shaped, staged, ...conditionals]),
  };
}
