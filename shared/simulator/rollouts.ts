/** What Drover stores of the groups, with memory in the place of the cluster. Every transition is the engine's own. */

import { canonicalJson } from "../base/json.ts";
import { quote } from "../base/text.ts";
import type {
  AcceptedPolicy,
  Finding,
  Intent,
  NodePlan,
  Obstacles,
  Pools,
  ReviewInput,
  RolloutState,
  RolloutStates,
  StoredRollouts,
} from "../engine/index.ts";
import {
  acceptedPolicy,
  acceptRelease,
  advanceRollouts,
  continueRollout,
  countedUnder,
  createHomeWatch,
  finishSteps,
  haltIn,
  holdsIn,
  isReviewDue,
  presumeAccepted,
  releases,
  rememberShapes,
  retreatsIn,
  reviewPolicy,
  setOf,
  stageOf,
  talliesOf,
  undoRollout,
  WITHDRAWN,
  withWritten,
  withWrittenShapes,
} from "../engine/index.ts";
import { createPolicy } from "../policy/policy.ts";
import type { RolloutEvent } from "./events.ts";

/** As in a cluster, the webhook expects no review after this long without a sweep. */
const NO_SWEEP_MS = 15 * 60_000;

/** Gives every fact about the fleet and its pods. */
export type FactsUnder = (policy: AcceptedPolicy, pools: Pools) => ReviewInput["facts"];

export class Rollouts {
  /** The reason of each group that the last sweep left `Stalled`. */
  readonly stalled = new Map<string, string>();
  #states: RolloutStates = new Map();
  #shapes: StoredRollouts["shapes"] = new Map();
  #pools: Pools = new Map();
  /** The states as the history last told of them. */
  #told: RolloutStates = new Map();
  #sweptAt = -Infinity;
  #written: AcceptedPolicy = createPolicy([]);
  #policy: AcceptedPolicy | undefined;

  /** The policy as people wrote it, with the pause. */
  get written(): AcceptedPolicy {
    return this.#written;
  }

  set written(policy: AcceptedPolicy) {
    this.#written = policy;
    this.#shapes = withWrittenShapes(policy, this.#shapes);
    this.#policy = undefined;
  }

  /** The policy that plans are made with. */
  get policy(): AcceptedPolicy {
    this.#policy ??= acceptedPolicy(this.#written, { states: this.#states, shapes: this.#shapes });
    return this.#policy;
  }

  forWebhook(now: Date, isSlow: boolean): AcceptedPolicy {
    const [written, shapes] = [this.#written, this.#shapes];
    if (isSlow)
      return acceptedPolicy(written, {
        states: new Map(),
        shapes,
        unreadable: "a read took too long",
        isPartlyRead: true,
      });
    if (now.getTime() - this.#sweptAt < NO_SWEEP_MS) return this.policy;
    return acceptedPolicy(written, { ...presumeAccepted(written, this.#states, now), shapes });
  }

  stateOf(group: string): RolloutState {
    const state = this.#states.get(group) ?? (this.#written.group(group) && {});
    if (!state) throw new Error(`the simulation has no group ${quote(group)}; set a policy with it first`);
    return state;
  }

  /** With `again`, the holds are reviewed too. */
  review(factsUnder: FactsUnder, now: Date, again: boolean): void {
    const [written, states] = [this.#written, withWritten(this.#written, this.#states)];
    const isHeld = again && !written.pause && holdsIn(written, states).length > 0;
    const isDue = isHeld || isReviewDue(written, states);
    this.#store(
      isDue ? finishSteps(reviewPolicy({ ...this.#inputOf(factsUnder, now), again: isHeld })).states : states,
    );
  }

  /** `plans` are the last of each Node in a whole sweep. */
  end(plans: readonly NodePlan[], factsUnder: FactsUnder, now: Date): RolloutEvent[] {
    const { policy } = this;
    const homes = createHomeWatch(policy, {
      looksAtAll: this.#sweptAt === -Infinity || now.getUTCMinutes() % 5 === 0,
      now,
    });
    for (const plan of plans) homes.add(plan, plan.patch.length > 0);
    if (homes.shapes.size > 0) this.#pools = rememberShapes(this.#pools, homes.shapes, this.#states, now);
    this.#sweptAt = now.getTime();

    const tallies = talliesOf(plans.map((plan) => ({ plan, isWritten: true })));
    const orphans = plans.flatMap(({ orphaned }) => orphaned);
    this.#store(advanceRollouts(this.#states, { policy, tallies, counted: countedUnder(this.#states), orphans, now }));
    if (retreatsIn(this.#written, this.#states).length > 0) this.review(factsUnder, now, false);

    this.stalled.clear();
    for (const { name } of this.#written.invalid) this.stalled.set(name, "Invalid");
    const events = [...this.#states].flatMap(([name, state]) => {
      const halt = haltIn(name, this.policy, tallies.get(name));
      if (halt && !this.stalled.has(name)) this.stalled.set(name, halt.reason);
      return rolloutEvents(name, this.#told.get(name) ?? {}, state, halt?.message);
    });
    this.#told = this.#states;
    return events;
  }

  /** Returns the groups that go back. */
  undo(group: string, why: string, now: Date): string[] {
    this.stateOf(group);
    const states = withWritten(this.#written, this.#states);
    const names = undoRollout(states, group, { written: this.#written, why, now });
    this.#steer(states, names);
    return names;
  }

  /** Returns the dependents that a held edit may now strand. */
  continue(group: string, obstacles: Obstacles, factsUnder: FactsUnder, now: Date): Finding[] {
    const { states, found } = finishSteps(continueRollout(group, this.#inputOf(factsUnder, now), obstacles));
    this.#steer(
      states,
      setOf(group, states).filter((name) => !states.get(name)?.hold),
    );
    return found;
  }

  release(intent: Intent, now: Date): void {
    this.#store(acceptRelease(this.#states, (group) => releases(intent, group), { written: this.#written, now }));
  }

  #inputOf(factsUnder: FactsUnder, now: Date): ReviewInput {
    const facts = factsUnder(this.policy, this.#pools);
    return { written: this.#written, states: this.#states, shapes: this.#shapes, facts, now };
  }

  /** A command's own event tells what it has done to these groups. */
  #steer(states: RolloutStates, names: readonly string[]): void {
    this.#store(states);
    this.#told = new Map([...this.#told, ...[...states].filter(([name]) => names.includes(name))]);
  }

  #store(states: RolloutStates): void {
    if (canonicalJson([...states]) === canonicalJson([...this.#states])) return;
    this.#states = states;
    this.#policy = undefined;
  }
}

function rolloutEvents(group: string, was: RolloutState, is: RolloutState, why: string | undefined): RolloutEvent[] {
  const events: RolloutEvent[] = (is.failed ?? [])
    .filter(({ uid }) => !was.failed?.some((known) => known.uid === uid))
    .map(({ name, why }) => ({ type: "node-failed", group, node: name, why }));
  const [before, stage] = [stageOf(was), stageOf(is)];
  const isNews = stage !== before || (is.hold && is.hold.edit !== was.hold?.edit);
  if (stage === "Undone" && isNews) events.push({ type: "rollout-undone", group, why: is.undone?.why ?? "" });
  else if (stage && stage !== "Undone" && isNews) events.push({ type: "rollout-halted", group, halted: stage, why });
  else if (is.finished !== was.finished && is.finished !== WITHDRAWN) events.push({ type: "rollout-finished", group });
  else if (
    before &&
    before !== "Undone" &&
    !stage &&
    (was.hold ? was.hold.edit === is.accepted : was.accepted === is.accepted)
  )
    events.push({ type: "rollout-goes-on", group });
  return events;
}
