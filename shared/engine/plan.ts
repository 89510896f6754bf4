/** From a Node and a policy to a JSON patch. */

import { fieldsOf } from "../api/fields.ts";
import { PAUSED_ANNOTATION, STATE_ANNOTATION } from "../api/keys.ts";
import { nameOf } from "../api/node.ts";
import { withBookkeeping } from "./apply/bookkeeping.ts";
import { BOOKKEEPING, carryRestore, keepRecord } from "./apply/carry.ts";
import type { Shaped } from "./apply/edits.ts";
import { failuresOf, witnessesOf } from "./apply/failures.ts";
import { flightsOf } from "./apply/flights.ts";
import { placesOf } from "./budget/places.ts";
import { relayOverride } from "./disrupt/cordon/describe.ts";
import { findOverdue } from "./due-before-update.ts";
import { memberNames } from "./inspect/membership/select.ts";
import { ownerState, rolloutOf, targetsFinishedRevision } from "./inspect/owners.ts";
import { ownersIn } from "./inspect/record/record.ts";
import { refusedOn } from "./inspect/refused.ts";
import { needsOf } from "./inspect/verdict.ts";
import { viewOf } from "./inspect/view.ts";
import { isWebhookUpdate } from "./inspect/webhook.ts";
import type {
  Action,
  Budget,
  Evacuation,
  Hold,
  NodePlan,
  NodeRecord,
  PlanInput,
  View,
  Waiting,
} from "./model/index.ts";
import { type Outcome, runPipeline } from "./pipeline.ts";
import { proposeEdits } from "./propose/edits/actions.ts";
import { dueEditsOf } from "./propose/edits/find.ts";
import { withUnaccepted } from "./rollout/unaccepted.ts";
import { describeAdoption } from "./shape/adopt.ts";
import { changesOf } from "./shape/draft.ts";
import { findFault, patchBetween, reshape } from "./shape/patch.ts";
import { findUnprovisioned } from "./status/provisioner.ts";
import { requestProgress } from "./status/request-progress.ts";
import { tellRequester } from "./status/requester.ts";

/** Most pods stop within seconds. A place in a budget comes free more slowly, and costs more to ask for. */
const RECHECK_MS = { drain: 1000, waiting: 3000 };

export function planNode(input: PlanInput): NodePlan {
  const view = viewOf(input);
  const plan = planView(view);
  const { previous } = view.facts;
  const overdue = previous
    ? findOverdue(plan, view, previous, () => planView(viewOf({ ...input, node: previous })))
    : [];
  if (overdue.length === 0) return plan;
  const left = overdue.map((change) => ({ change, why: "it was due before this update" }));
  return planView({ ...view, facts: { ...view.facts, refused: new Map([[nameOf(view.node), left]]) } });
}

/** For a caller that has the view already. */
export function planView(view: View): NodePlan {
  const handsOff = whyHandsOff(view);
  if (handsOff) return leaveAlone(view, handsOff);
  // A restore is no join. The next plan takes the Node for the running one that it is.
  if (view.creating && view.isRestored) return { ...unchangedPlan(view), ...carryRestore(view) };
  return toPlan(runPipeline(view), view);
}

function whyHandsOff({ newerVersion, live, disownsKeys, policy, facts }: View): string | undefined {
  // A seal is for good, so the webhook leaves a doubtful one to the reconciler, which knows the groups' earlier revisions.
  if (disownsKeys && isWebhookUpdate(facts) && policy.rollouts?.isPartlyRead)
    return "its record is sealed at the next event or sweep";
  if (newerVersion !== undefined) return `${STATE_ANNOTATION} has version ${newerVersion}; upgrade Drover`;
  return live.annotations.get(PAUSED_ANNOTATION) === "true" ? `${PAUSED_ANNOTATION} is "true"` : undefined;
}

function toPlan(outcome: Outcome, view: View): NodePlan {
  const { node, actor, creating, discarded } = view;
  const { draft, record, wanted, shaped, staged, cordon, waiting } = outcome;
  const override = relayOverride(view, cordon?.changes ?? []);
  const sent = discarded.length > 0 ? fieldsOf(node) : view.live;
  const changes = changesOf(sent, discarded.concat(draft.writes));
  changes.push(...staged.changes, ...(cordon?.changes ?? []), ...override.told);
  const hasChanges = changes.length > 0;
  const fields = withBookkeeping(draft.fields, view, { record, override: override.left, hasChanges });
  if (!hasChanges && fields !== draft.fields) changes.push({ ...BOOKKEEPING, ...describeAdoption(record, view) });

  const fault = changes.length > 0 && findFault(fields, changes);
  if (fault) return leaveAlone(view, fault);
  // A registered kubelet may not touch the record, and without the record no change could be undone.
  if (actor.role === "kubelet" && !creating) return { ...unchangedPlan(view), deferred: changes };

  const planned = changes.length > 0 ? reshape(node, fields, cordon?.unschedulable) : node;
  const skippedLabels = [...view.layers, ...wanted.conditionals].flatMap(({ problems = [] }) => problems);
  const orphaned = orphansIn(record, view);
  const inFlight = flightsOf(record, shaped.draft, view);
  const failures = failuresOf(record, shaped, view);

  return {
    node: planned,
    patch: planned === node ? [] : patchBetween(node, planned),
    changes,
    deferred: draft.deferred,
    refused: refusedOn(view),
    behind: behindOf(shaped, waiting, view),
    warnings: [
      ...warningsAbout(orphaned, view),
      ...tellRequester(outcome, view),
      ...skippedLabels,
      ...(cordon?.warnings ?? []),
    ],
    skippedLabels: skippedLabels.length,
    groups: memberNames(view),
    record,
    orphaned,
    pendingTaints: outcome.pendingTaints,
    waiting: withUnaccepted(waiting, planned, view),
    inFlight,
    failures,
    witnesses: witnessesOf(record, shaped, view),
    unprovisioned: findUnprovisioned(view),
    drain: cordon?.drain,
    eviction: staged.evacuation,
    requests: outcome.requests.map((state) =>
      requestProgress(state, { node, record, waiting, returning: cordon?.returning }),
    ),
    returning: cordon?.returning,
    places: placesOf(view, planned, record, { matching: outcome.matching, queues: shaped.queues, failures }),
    turns: creating ? [] : budgetsTakenBy(outcome.admitted),
    needs: needsOf([outcome, ...waiting, ...inFlight, ...failures]),
    recheckAfterMs: recheckAfter(waiting, cordon?.drain, staged.evacuation),
  };
}

/** A group whose key passes to or from one that waits, or lies under its key, has an edit that waits with it. */
function behindOf({ unfinished }: Shaped, waiting: readonly Waiting[], view: View): readonly string[] {
  if (view.isJoining || waiting.length === 0) return view.behind;
  const isRollingOut = (group: string): boolean =>
    !!rolloutOf(view, group) && !targetsFinishedRevision(rolloutOf(view, group));
  const partners = [...unfinished].filter(
    (group) => isRollingOut(group) && !waiting.some((one) => one.group === group),
  );
  return [...view.behind, ...partners];
}

function budgetsTakenBy(admitted: readonly Action[]): Budget[] {
  const budgets = admitted.flatMap(({ places }) => places.map(({ budget }) => budget));
  return [...new Set(budgets)].filter(({ kind }) => kind !== "match");
}

function recheckAfter(waiting: readonly Waiting[], ...evacuations: (Evacuation | undefined)[]): number | undefined {
  if (evacuations.some((evacuation) => evacuation && evacuation.progress.state !== "Drained")) return RECHECK_MS.drain;
  return waiting.length > 0 ? RECHECK_MS.waiting : undefined;
}

function unchangedPlan(view: View): NodePlan {
  const { node, record } = view;
  const orphaned = orphansIn(record, view);
  return {
    node,
    patch: [],
    changes: [],
    deferred: [],
    refused: [],
    warnings: warningsAbout(orphaned, view),
    groups: memberNames(view),
    record,
    orphaned,
    pendingTaints: [],
    waiting: [],
    inFlight: [...record.groups].flatMap(([group, { turn }]) =>
      turn ? { group, why: "the Node is left alone", isStalled: true } : [],
    ),
    failures: [],
    places: placesOf(view, node, record),
    turns: [],
    needs: [],
  };
}

/** The edits that are due still show as waiting, and a failure still counts, so that no view takes the Node for done. */
function leaveAlone(view: View, why: string): NodePlan {
  const plan = unchangedPlan(view);
  const hold: Hold = { gate: "skipped", why: `the Node is left alone: ${why}`, needs: [] };
  const due = dueEditsOf(view);
  const { edits, current } = due;
  const waiting = proposeEdits(due, view).map((action) => ({ ...action, ...hold }));
  const unfinished = new Set(edits.flatMap(({ groups }) => groups));
  const failures = failuresOf(view.record, { draft: current, unfinished }, view);
  return {
    ...plan,
    ...keepRecord(view),
    waiting,
    failures,
    places: placesOf(view, view.node, view.record, { failures }),
    needs: needsOf(failures),
    skipped: why,
    warnings: [...plan.warnings, hold.why],
  };
}

function orphansIn(record: NodeRecord, view: View): string[] {
  return [...ownersIn(record)].filter((group) => ownerState(view, group) === "deleted").sort();
}

function warningsAbout(orphaned: readonly string[], { warnings, memberships, policy }: View): string[] {
  const describeOrphan = (group: string): string =>
    policy.isFromFiles
      ? `group ${group} is not in these files, so what it wrote stays as it is`
      : `group ${group} is deleted, so what it wrote is orphaned; "drover release ${group}" withdraws it`;
  return [...warnings, ...memberships.flatMap(({ warning }) => warning ?? []), ...orphaned.map(describeOrphan)];
}
