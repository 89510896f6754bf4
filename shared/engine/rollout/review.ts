/** The one step that comes before a sweep, an event about a group, a plan or a simulated minute. */

import type { Group, Policy } from "../../policy/policy.ts";
import { shapeIdOf } from "../../policy/revision.ts";
import { inspectNode } from "../inspect/inspect.ts";
import { ownersIn } from "../inspect/record/record.ts";
import type { AcceptedPolicy, FleetInput, RolloutState, RolloutStates, Steps, StoredRollouts } from "../model/index.ts";
import { finishSteps } from "../review/steps.ts";
import type { Reviewed, ReviewInput } from "./accept.ts";
import { acceptSet, reviewEdits } from "./accept.ts";
import { acceptedPolicy } from "./accepted.ts";
import { hasUnseenEdit, retreatsIn, withWritten } from "./due.ts";
import { IDLE, pendingOf, targetOf } from "./state.ts";
import { reviewRetreats, reviewStops } from "./stopped.ts";

export interface ReviewStep extends ReviewInput {
  /** Whether the holds are reviewed again. An edit that no review has seen always is, and the holds with it. */
  again?: boolean;
}

export function* reviewPolicy(step: ReviewStep): Steps<Reviewed> {
  const { written, again } = step;
  const noted = { ...step, states: withWritten(written, step.states) };
  const stops = again ? yield* reviewStops(noted) : { states: noted.states, found: [] };
  const isDue = again || hasUnseenEdit(written, stops.states);
  const edits: Reviewed = isDue ? yield* reviewEdits({ ...noted, states: stops.states }) : { ...stops, found: [] };
  const shapes = withWrittenShapes(written, step.shapes);
  const states = yield* reviewRetreats({ ...noted, states: edits.states, shapes });
  return { ...edits, states, found: [...stops.found, ...edits.found] };
}

/** The shapes with those that are written now, any of which a review may accept. */
export function withWrittenShapes({ groups }: Policy, shapes: StoredRollouts["shapes"]): StoredRollouts["shapes"] {
  return new Map([...shapes, ...groups.map(({ spec }) => [shapeIdOf(spec), spec] as const)]);
}

/** A review whose verdicts are not stored. */
export interface Previewed extends Omit<Reviewed, "states"> {
  policy: AcceptedPolicy;
}

/**
 * For a caller with no cluster. Nothing is known to be accepted, so the review starts from the Nodes as they stand. No Node
 * tells what a group gives to new Nodes, so the caller names those that are `deleted` now.
 */
export function reviewInMemory(
  { policy, now, facts }: Pick<FleetInput, "policy" | "now" | "facts">,
  deleted: readonly Group[] = [],
): Previewed {
  const pods = facts?.pods;
  if (!pods?.fleet || policy.rollouts) return { policy, found: [] };
  const known = new Map<string, RolloutState>();
  for (const { read } of pods.fleet) {
    const { record } = inspectNode({ node: read(), policy });
    // A group that observes and has keys on Nodes may have been enforced until now.
    for (const name of ownersIn(record)) if (policy.group(name)?.spec.mode === "Observe") known.set(name, {});
    for (const [name, { withdraw, pace: rollout }] of record.groups) {
      if (withdraw && policy.stateOf(name) === "deleted")
        known.set(name, { terms: { deletionPolicy: "Withdraw", rollout }, isFromFiles: policy.isFromFiles });
    }
  }
  const shapes = new Map<string, Group["spec"]>();
  for (const { name, spec } of deleted.filter((group) => group.spec.mode === "Enforce" && !known.has(group.name))) {
    const id = shapeIdOf(spec);
    shapes.set(id, spec);
    known.set(name, { accepted: id, joins: id, finished: id, isFromFiles: policy.isFromFiles });
  }
  const written = { ...policy, pause: undefined };
  const input = { written, states: known, shapes, facts: { ...facts, pods }, now, isThorough: true };
  const { states, found, warnings } = finishSteps(reviewPolicy(input));
  if (found.length === 0) return { policy, found, warnings };
  // No sweep has begun these rollouts, so no Node has come after one.
  const accepted = [...states].flatMap(([name, state]) =>
    policy.invalid.some((group) => group.name === name)
      ? []
      : [[name, { ...state, since: undefined, joins: targetOf(state) }] as const],
  );
  return { policy: acceptedPolicy(policy, { states: new Map(accepted), shapes }), found, warnings };
}

/** The states for a webhook that no sweep serves: an edit that no review has seen counts as accepted. */
export function presumeAccepted(
  written: AcceptedPolicy,
  stored: RolloutStates,
  now: Date,
): { states: RolloutStates; presumed: Set<string> } {
  const states = new Map(stored);
  const presumed = new Set<string>();
  for (const name of new Set([...written.groups.map((group) => group.name), ...stored.keys()])) {
    const edit = pendingOf(name, written, stored.get(name));
    if (!edit || stored.get(name)?.hold?.edit === edit) continue;
    acceptSet(states, new Map([[name, edit]]), { now });
    if (edit !== IDLE) presumed.add(name);
  }
  return { states, presumed };
}

/** Whether a review has anything to do, apart from looking at the holds again. */
export function isReviewDue(written: AcceptedPolicy, stored: RolloutStates): boolean {
  const states = withWritten(written, stored);
  return hasUnseenEdit(written, states) || retreatsIn(written, states).length > 0;
}
