/** The one way in which the groups' states are written: read, decide, and store in one compare-and-swap. */

import { backoff, mapLimited } from "../base/async.ts";
import { DroverError, messageOf } from "../base/errors.ts";
import { timestamp } from "../base/text.ts";
import type { AcceptedPolicy, RolloutState, RolloutStates, RolloutTally, StoredRollouts } from "../engine/index.ts";
import { acceptedOf, acceptedPolicy, advanceRollouts, haltIn, stageOf, writtenOf } from "../engine/index.ts";
import { hasStatus } from "../kube/api-error.ts";
import { ACCEPTED_NAME } from "../kube/paths.ts";
import type { FleetStatus } from "../store/fleet-count.ts";
import { writeHistory } from "../store/history.ts";
import { openLedger } from "../store/ledger.ts";
import { withPause } from "../store/pause.ts";
import { recoverStates } from "../store/recover.ts";
import { fitStates, isSameStates, swapAccepted } from "../store/rollouts.ts";
import { readShapes, storeNewShapes, tidyShapes } from "../store/shapes.ts";
import { writeSummaries } from "../store/summaries.ts";
import type { AcceptedSnapshot } from "./accepted.ts";
import { STAMP_INTERVAL_MS } from "./accepted.ts";
import { announceStall } from "./announce.ts";
import type { ReconcileContext } from "./context.ts";
import { CONCURRENCY, currentTime, readSnapshot } from "./context.ts";

const ATTEMPTS = 8;

/** What a decision starts from. The states have no gap that can be filled. */
export interface Opened extends StoredRollouts {
  written: AcceptedPolicy;
  snapshot: AcceptedSnapshot;
}

export interface Changed<T> {
  decision: T;
  before: RolloutStates;
  /** With the states as they are now. */
  snapshot: AcceptedSnapshot;
  /** What could not be brought up to date once the states were stored. The next sweep makes up for it. */
  warnings: string[];
}

interface ChangeOptions {
  /** What the caller has just read. */
  first?: AcceptedSnapshot;
  /** Notes now and then that sweeps run, and puts back what someone has deleted. */
  isSweep?: boolean;
}

export async function changeRollouts<T extends { states: RolloutStates }>(
  context: ReconcileContext,
  decide: (opened: Opened) => T | Promise<T>,
  { first, isSweep }: ChangeOptions = {},
): Promise<Changed<T>> {
  const { kube, clock } = context;
  for (let tries = 0; tries < ATTEMPTS; tries++) {
    if (tries > 0) await clock.sleep(backoff(tries, 5, 250));
    const snapshot = (tries === 0 && first) || (await readSnapshot(context));
    const { written, found, policy } = snapshot;
    if (!found)
      throw new DroverError(
        policy.rollouts?.unreadable ?? "a rollout's state is kept in the cluster, and none is set; pass --kubeconfig",
      );
    const before = await recoverStates(kube, written, found.stored);
    const shapes = await readShapes(kube, written, before);
    const decision = await decide({ written, states: before, shapes, snapshot });
    const states = isSameStates(decision.states, before) ? before : fitStates(decision.states);
    const { sweptAt = "" } = found.stored ?? {};
    const isStamped = !!isSweep && !(Math.abs(clock.now() - Date.parse(sweptAt)) < STAMP_INTERVAL_MS);
    const isChanged = !isSameStates(states, found.stored?.states ?? new Map());
    if (!isChanged && !isStamped) return { decision, before, snapshot, warnings: [] };

    if (await isOvertaken(context, written, before, states)) continue;
    const next = { states, sweptAt: isStamped ? timestamp(clock.now()) : found.stored?.sweptAt };
    const store = async (): Promise<boolean> => {
      await storeNewShapes(kube, found.stored?.states ?? new Map(), { states, shapes });
      return swapAccepted(kube, found.configMap, next);
    };
    // With policy from files Drover need not be installed, and opening the ledger makes its namespace.
    if (
      !(await store().catch((error) =>
        hasStatus(error, 404) ? openLedger(context).then(store) : Promise.reject(error),
      ))
    ) {
      // A repeat of a swap whose answer was lost seems to fail.
      const { stored } = (await readSnapshot(context)).found ?? {};
      if (!stored || !isSameStates(stored.states, states)) continue;
    }
    const upkeep = await Promise.allSettled([
      writeSummaries(context, states),
      writeHistory(kube, snapshot, states),
      isStamped && tidyShapes(context, written, { states, shapes }),
    ]);
    const warnings = upkeep.flatMap((one) =>
      one.status === "rejected" ? `cannot write the groups' history: ${messageOf(one.reason)}` : [],
    );
    const after = { ...snapshot, policy: acceptedPolicy(written, { states, shapes }), found: undefined };
    return { decision, before, snapshot: after, warnings };
  }
  throw new DroverError(`others keep writing to the ConfigMap ${ACCEPTED_NAME}; try again`);
}

/** Another function may have accepted a later edit before this one read the state, or someone may have paused Drover since. */
async function isOvertaken(
  context: ReconcileContext,
  written: AcceptedPolicy,
  before: RolloutStates,
  states: RolloutStates,
): Promise<boolean> {
  const accepted = [...states].filter(([name, state]) => acceptedOf(state) !== acceptedOf(before.get(name)));
  if (accepted.length === 0) return false;
  const fresh = await withPause((await context.policySource(context.kube)).policy, context);
  const isEdited = ([name, state]: [string, RolloutState]): boolean =>
    writtenOf(name, fresh, state) !== writtenOf(name, written, state);
  return (!!fresh.pause && !written.pause) || accepted.some(isEdited);
}

/** Posts an Event for each group that has just been held, or has stalled. */
export async function announceHalts(
  context: ReconcileContext,
  { before, snapshot: { policy, stored } }: Changed<unknown>,
  tallies?: ReadonlyMap<string, RolloutTally>,
): Promise<void> {
  await mapLimited([...(policy.rollouts?.states ?? [])], { limit: CONCURRENCY }, async ([name, state]) => {
    const earlier = before.get(name);
    const isNews =
      stageOf(state) &&
      (stageOf(state) !== stageOf(earlier) || state.hold?.edit !== (earlier?.hold ?? state.hold)?.edit);
    const halt = isNews ? haltIn(name, policy, tallies?.get(name)) : undefined;
    if (halt) await announceStall(context, stored, name, halt);
  });
}

/** Notes what a whole sweep has counted. It returns `undefined` if that changes nothing. */
export async function endRollouts(
  context: ReconcileContext,
  first: AcceptedSnapshot,
  { groups, targets: counted, orphans = [] }: FleetStatus,
): Promise<Changed<unknown> | undefined> {
  const tallies = new Map([...groups].flatMap(([name, { rollout }]) => (rollout ? [[name, rollout] as const] : [])));
  const advance = (states: RolloutStates, policy: AcceptedPolicy): RolloutStates =>
    advanceRollouts(states, { policy, tallies, counted, orphans, now: currentTime(context) });
  const { rollouts } = first.policy;
  if (!rollouts || rollouts.unreadable || isSameStates(rollouts.states, advance(rollouts.states, first.policy)))
    return undefined;
  const changed = await changeRollouts(
    context,
    ({ states, snapshot }) => ({ states: advance(states, snapshot.policy) }),
    { first },
  );
  await announceHalts(context, changed, tallies);
  return changed;
}
