/** What the groups' rollouts remember. It follows `reconcile/rollouts.ts`, with memory in the place of the cluster. */

import { canonicalJson } from "../base/json.ts";
import { quote } from "../base/text.ts";
import {
  addToTally,
  afterSweep,
  begun,
  emptyTally,
  type NodePlan,
  nodeStatus,
  type RolloutTally,
  withAccepted,
  withUndo,
} from "../engine/index.ts";
import { createPolicy, type Policy } from "../policy/policy.ts";
import { revisionOf } from "../policy/revision.ts";
import type { RolloutState } from "../policy/rollout-state.ts";
import { withRollouts } from "../policy/rollouts.ts";
import type { NodeGroupSpec } from "../policy/schema/node-group.ts";
import type { RolloutEvent } from "./events.ts";

export class Rollouts {
  readonly stalled = new Map<string, string>();
  readonly #states = new Map<string, RolloutState>();
  readonly #specs = new Map<string, NodeGroupSpec>();
  #written = createPolicy([]);
  #policy: Policy | undefined;

  /** The policy as people wrote it, with the pause. */
  get written(): Policy {
    return this.#written;
  }

  set written(policy: Policy) {
    this.#written = policy;
    this.#policy = undefined;
  }

  /** The policy that plans are made with. */
  get policy(): Policy {
    this.#policy ??= withRollouts(this.#written, { states: this.#states, specs: this.#specs });
    return this.#policy;
  }

  stateOf(group: string): RolloutState {
    const state = this.policy.rollouts?.states.get(group);
    if (!state) throw new Error(`the simulation has no group ${quote(group)}; set a policy with it first`);
    return state;
  }

  /** Notes each new revision before any Node gets it. */
  begin(now: Date): void {
    for (const [name, state] of this.policy.rollouts?.states ?? [])
      if (!state.since && this.#written.stateOf(name) === "enforced") this.#store(name, begun(state, now));
  }

  /** `plans` are the last of each Node in a whole sweep. */
  end(plans: readonly NodePlan[], now: Date): RolloutEvent[] {
    const { policy } = this;
    const tallies = talliesOf(plans);
    const events: RolloutEvent[] = [];
    for (const [name, state] of policy.rollouts?.states ?? []) {
      if (policy.stateOf(name) === "frozen") continue;
      const tally = tallies.get(name) ?? emptyTally();
      const { onFailure } = policy.group(name)?.spec.rollout ?? {};
      const isStillNeeded = !!policy.past?.has(name) || plans.some(({ orphaned }) => orphaned.includes(name));
      const next = afterSweep(state, { tally, onFailure, isPaused: !!policy.pause, isStillNeeded, now });
      if (!next) {
        this.#states.delete(name);
        this.#policy = undefined;
      } else if (next !== state) {
        this.#store(name, next);
        events.push(...rolloutEvents(name, state, next, tally));
      }
    }
    this.stalled.clear();
    for (const [name, { undone, halted }] of this.#states) {
      const reason = undone ? "Undone" : (tallies.get(name)?.halt?.reason ?? (halted === "Deserted" && halted));
      if (reason) this.stalled.set(name, reason);
    }
    return events;
  }

  /** Returns `false` if the group is undone already, or has no revision to go back to. */
  undo(group: string, why: string): boolean {
    const state = this.stateOf(group);
    const undone = state.undone ? undefined : withUndo(state, why);
    if (undone) this.#store(group, undone);
    return !!undone;
  }

  /** The edit begins anew. */
  endUndo(group: string, now: Date): void {
    const fresh = { undone: undefined, halted: undefined, accepted: undefined, since: undefined };
    this.#store(group, begun({ ...this.stateOf(group), ...fresh }, now));
  }

  accept(group: string, accepted: NonNullable<RolloutState["accepted"]>): void {
    this.#store(group, withAccepted(this.stateOf(group), accepted));
  }

  #store(name: string, state: RolloutState): void {
    if (canonicalJson(this.#states.get(name)) === canonicalJson(state)) return;
    const group = this.#written.group(name);
    if (group && revisionOf(group) === state.revision) this.#specs.set(state.revision, group.spec);
    this.#states.set(name, state);
    this.#policy = undefined;
  }
}

function talliesOf(plans: readonly NodePlan[]): Map<string, RolloutTally> {
  const tallies = new Map<string, RolloutTally>();
  for (const plan of plans) {
    for (const progress of nodeStatus({ plan, isWritten: true }).groups) {
      const tally = tallies.get(progress.group) ?? emptyTally();
      tallies.set(progress.group, tally);
      addToTally(tally, plan, progress);
    }
  }
  return tallies;
}

function rolloutEvents(group: string, was: RolloutState, is: RolloutState, tally: RolloutTally): RolloutEvent[] {
  const events: RolloutEvent[] = (is.failed ?? [])
    .filter(({ uid }) => !was.failed?.some((known) => known.uid === uid))
    .map(({ name, why }) => ({ type: "node-failed", group, node: name, why }));
  if (is.undone && !was.undone) events.push({ type: "rollout-undone", group, why: is.undone });
  else if (is.halted && is.halted !== was.halted)
    events.push({ type: "rollout-halted", group, halted: is.halted, why: tally.halt?.message });
  else if (is.finished !== was.finished) events.push({ type: "rollout-finished", group });
  else if (was.halted && !is.halted) events.push({ type: "rollout-goes-on", group });
  return events;
}
