/** Writes what the groups' rollouts remember: as a sweep begins, as it ends, and for a command. */

import { setOrDelete } from "../api/fields.ts";
import { API_GROUP } from "../api/keys.ts";
import { canonicalJson, digText } from "../base/json.ts";
import { afterSweep, begun, emptyTally, type RolloutTally } from "../engine/index.ts";
import { hasStatus } from "../kube/api-error.ts";
import { textIn, updateConfigMap } from "../kube/config-map.ts";
import { ROLLOUTS_NAME } from "../kube/paths.ts";
import type { Policy } from "../policy/policy.ts";
import { type RolloutState, WITHDRAWN } from "../policy/rollout-state.ts";
import { stateAt } from "../policy/rollouts.ts";
import { postEvent } from "./announce.ts";
import { currentTime, type ReconcileContext } from "./context.ts";
import { parseRollouts, ROLLOUTS_VERSION } from "./facts/rollouts.ts";
import type { FleetStatus } from "./fleet-status.ts";
import { readHistory, writeHistory } from "./history.ts";
import { openLedger } from "./ledger.ts";
import type { PolicySnapshot } from "./policy-source.ts";

type States = Map<string, RolloutState>;

/** `change` edits the states as they are stored now. Returns them as they were before it, and as they are after. */
export async function updateRollouts(
  context: ReconcileContext,
  snapshot: PolicySnapshot,
  change: (states: States) => void,
): Promise<{ before: States; after: States }> {
  const update = (): Promise<{ before: States; after: States; write?: unknown }> =>
    updateConfigMap(context, ROLLOUTS_NAME, (stored) => {
      const before = parseRollouts(textIn(stored));
      const after = new Map(before);
      change(after);
      const write = isSame(before, after)
        ? undefined
        : { version: ROLLOUTS_VERSION, groups: Object.fromEntries(after) };
      return { before, after, write };
    });
  // With policy from files Drover need not be installed, and opening the ledger makes its namespace.
  const result = await update().catch((error) =>
    hasStatus(error, 404) ? openLedger(context).then(update) : Promise.reject(error),
  );
  if (result.write) await writeHistory(context.kube, snapshot, result.after);
  return result;
}

function isSame(a: ReadonlyMap<string, RolloutState>, b: ReadonlyMap<string, RolloutState>): boolean {
  return canonicalJson(Object.fromEntries(a)) === canonicalJson(Object.fromEntries(b));
}

/** Notes each new revision before any Node gets it. A state that has been lost comes back from the group's history. */
export async function beginRollouts(context: ReconcileContext, snapshot: PolicySnapshot): Promise<boolean> {
  const { policy } = snapshot;
  const unseen = [...(policy.rollouts?.states ?? [])].filter(
    ([name, { since }]) => !since && policy.stateOf(name) === "enforced",
  );
  if (unseen.length === 0) return false;
  const history = await readHistory(context.kube);
  await updateRollouts(context, snapshot, (states) => {
    for (const [name, { revision }] of unseen) {
      const stored = states.get(name) ?? history.get(name)?.at(-1)?.state;
      states.set(name, begun(stateAt(revision, stored), currentTime(context)));
    }
  });
  return true;
}

/** What a sweep must find unchanged at its end, for its count to say anything about a group's rollout. */
export function countedUnder({ rollouts }: Policy): Record<string, string> {
  return Object.fromEntries([...(rollouts?.states ?? [])].map(([name, state]) => [name, targetOf(state)]));
}

function targetOf({ revision, undone, finished }: RolloutState): string {
  return undone ? `${revision} ${finished}` : revision;
}

/** Returns the states after a whole sweep. */
export async function endRollouts(
  context: ReconcileContext,
  snapshot: PolicySnapshot,
  { groups, targets, orphans = [] }: FleetStatus,
): Promise<ReadonlyMap<string, RolloutState>> {
  const { policy } = snapshot;
  const now = currentTime(context);
  const advance = (states: States): void => {
    for (const [name, { revision }] of policy.rollouts?.states ?? []) {
      const [stored, tally = emptyTally()] = [states.get(name), groups.get(name)?.rollout];
      const state = stateAt(revision, stored);
      // Another function may have seen a later edit already.
      const isOvertaken = stored?.revision !== revision && revision !== WITHDRAWN;
      if (isOvertaken || policy.stateOf(name) === "frozen" || digText(targets, name) !== targetOf(state)) continue;
      const { onFailure } = policy.group(name)?.spec.rollout ?? {};
      // Files may be only a part of the policy, and a group may come back for as long as Nodes have its keys.
      const isStillNeeded = !!policy.elsewhere?.has(name) || orphans.includes(name) || !!policy.past?.has(name);
      const next = afterSweep(state, { tally, onFailure, isPaused: !!policy.pause, isStillNeeded, now });
      if (next !== state) setOrDelete(states, name, next);
    }
  };
  const known = policy.rollouts?.states ?? new Map();
  const expected = new Map(known);
  advance(expected);
  if (isSame(known, expected)) return known;
  const { before, after } = await updateRollouts(context, snapshot, advance);
  for (const [name, state] of after)
    await announceRollout(context, snapshot, {
      name,
      before: before.get(name),
      state,
      tally: groups.get(name)?.rollout,
    });
  return after;
}

async function announceRollout(
  context: ReconcileContext,
  { stored }: PolicySnapshot,
  { name, before, state, tally }: { name: string; before?: RolloutState; state: RolloutState; tally?: RolloutTally },
): Promise<void> {
  const isNews = state.undone ? !before?.undone : state.halted && state.halted !== before?.halted;
  const halt = isNews ? haltIn(name, state, tally) : undefined;
  if (!halt) return;
  context.log("warn", halt.message, { group: name, reason: halt.reason });
  const { uid } = stored.find(({ metadata }) => metadata.name === name)?.metadata ?? {};
  const object = { apiVersion: `${API_GROUP}/v1`, kind: "NodeGroup", name, uid };
  await postEvent(context, object, { ...halt, isWarning: true, id: String(context.clock.now()) });
}

/** Why the group's Nodes are not on their way to what the group says. */
export function haltIn(
  name: string,
  state: RolloutState | undefined,
  tally: RolloutTally | undefined,
): { reason: string; message: string } | undefined {
  if (state?.halted === "Deserted" && !tally?.halt)
    return {
      reason: "Deserted",
      message: `the edit had stopped, and the Nodes that it had yet to reach are gone. No join gets it until a running Node has taken it. Edit the group, or run "drover rollout continue ${name}"`,
    };
  if (!state?.undone) return tally?.halt;
  const back = tally?.halt ? `; the way back is held: ${tally.halt.message}` : "";
  return {
    reason: "Undone",
    message: `the edit is undone, since ${state.undone}. Edit the group, or run "drover rollout continue ${name}" to try it again${back}`,
  };
}
