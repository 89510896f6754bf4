/** Reads what has been accepted, and lays it over the groups as they are written. */

import { withTimeout } from "../base/async.ts";
import { DroverError, messageOf } from "../base/errors.ts";
import { dig } from "../base/json.ts";
import type { AcceptedPolicy, RolloutStates, StoredRollouts } from "../engine/index.ts";
import { acceptedPolicy, presumeAccepted } from "../engine/index.ts";
import { NoClusterError } from "../kube/access.ts";
import type { KubeClient } from "../kube/client.ts";
import type { ConfigMap, Connection } from "../kube/config-map.ts";
import { getConfigMap, textIn } from "../kube/config-map.ts";
import { ACCEPTED_NAME } from "../kube/paths.ts";
import { withPause } from "../store/pause.ts";
import type { AcceptedState } from "../store/rollouts.ts";
import { parseAccepted } from "../store/rollouts.ts";
import { readShapes } from "../store/shapes.ts";
import { readSummaries, statesFrom } from "../store/summaries.ts";
import { readRequests } from "./facts/requests.ts";
import type { PolicySnapshot, PolicySource } from "./policy-source.ts";

/** Sweeps say this often that they run, so that a steady fleet sees next to no writes. */
export const STAMP_INTERVAL_MS = 5 * 60_000;
/** After this long without a sweep, no review is to be expected. */
const NO_SWEEP_MS = 15 * 60_000;
/** So that one request which hangs does not cost every admission behind it. */
export const ADMISSION_PATIENCE_MS = 500;
/** The webhook gives up on the state this much before its deadline, so that it can still answer with the join taint. */
const ANSWER_MS = 100;

interface Found {
  configMap?: ConfigMap;
  /** It is absent if the ConfigMap is, or is damaged as a whole. */
  stored?: AcceptedState;
}

async function readState(kube: KubeClient): Promise<Found> {
  const configMap = await getConfigMap(kube, ACCEPTED_NAME);
  return { configMap, stored: parseAccepted(textIn(configMap)) };
}

/** Until a sweep has stored the states, the summaries tell what is held or undone. */
async function statesIn({ stored }: Found, kube: KubeClient, written: AcceptedPolicy): Promise<RolloutStates> {
  return stored?.states ?? statesFrom(kube, written, await readSummaries(kube));
}

function without(written: AcceptedPolicy, error: unknown): AcceptedPolicy {
  if (error instanceof NoClusterError) return written;
  return acceptedPolicy(written, {
    states: new Map(),
    shapes: new Map(),
    unreadable: messageOf(error),
    isPartlyRead: true,
  });
}

export interface AcceptedSnapshot extends PolicySnapshot {
  /** The groups as they are written, with the pause and the requests. */
  written: AcceptedPolicy;
  found?: Found;
}

/** The state is read after the groups, and the pause after those, so an edit made in a pause is never seen without it. */
export async function readAccepted(source: PolicySource, connection: Connection): Promise<AcceptedSnapshot> {
  const { kube } = connection;
  const snapshot = await source(kube);
  const read = async (): Promise<{ found: Found; rollouts: StoredRollouts }> => {
    const found = await readState(kube);
    const states = await statesIn(found, kube, snapshot.policy);
    return { found, rollouts: { states, shapes: await readShapes(kube, snapshot.policy, states) } };
  };
  const [paused, requests, state] = await Promise.all([
    withPause(snapshot.policy, connection),
    readRequests(kube),
    read().catch((error: unknown) => ({ error })),
  ]);
  const written = { ...paused, requests };
  if ("error" in state) return { ...snapshot, written, policy: without(written, state.error) };
  return { ...snapshot, written, policy: acceptedPolicy(written, state.rollouts), found: state.found };
}

/** Returns the function that reads the policy for an admission. A warm one sends its two requests side by side. */
export function createJoinReader(
  client: KubeClient,
  source: PolicySource,
): (deadline: number) => Promise<AcceptedPolicy> {
  let last: { groups: unknown; stored: AcceptedState; isServed: boolean; policy: AcceptedPolicy } | undefined;

  async function combine(snapshot: PolicySnapshot, found: Found, kube: KubeClient): Promise<AcceptedPolicy> {
    const { policy: written } = snapshot;
    const { stored, configMap } = found;
    const now = new Date();
    // A damaged entry may have been a hold, so its group's edit cannot be presumed unseen.
    const isLate = !stored?.isDamaged && !(Math.abs(now.getTime() - Date.parse(stored?.sweptAt ?? "")) < NO_SWEEP_MS);
    if (stored && last?.groups === written.groups && last.stored === stored && last.isServed === !isLate)
      return last.policy;
    const states = await statesIn(found, kube, written);
    // A group in the cluster shows by its status that a sweep has seen it. Of one in a file, only this process knows.
    const hasBeenSwept =
      (!!last && written.isFromFiles) ||
      textIn(configMap) !== undefined ||
      snapshot.stored.some((group) => dig(group, "status", "conditions"));
    if (!stored && states.size === 0 && hasBeenSwept)
      throw new DroverError(`the ConfigMap ${ACCEPTED_NAME} is lost or damaged`);
    const isServed = stored ? !isLate : states.size > 0;
    const known = isServed ? { states } : presumeAccepted(written, states, now);
    const shapes = await readShapes(kube, written, known.states, { onlyInForce: true });
    const policy = acceptedPolicy(written, { ...known, shapes, isPartlyRead: true });
    if (stored) last = { groups: written.groups, stored, isServed, policy };
    return policy;
  }

  return async (deadline) => {
    const hurried = client.until(deadline - ANSWER_MS);
    const state = hurried.share("accepted", readState, ADMISSION_PATIENCE_MS);
    // It may fail while the groups are still being read.
    state.catch(() => {});
    const snapshot = await client.until(deadline).share("groups", source, ADMISSION_PATIENCE_MS);
    try {
      const combined = state.then((found) => combine(snapshot, found, hurried));
      return await withTimeout(
        combined,
        Math.max(1, deadline - ANSWER_MS / 2 - Date.now()),
        "reading what is accepted",
      );
    } catch (error) {
      return without(snapshot.policy, error);
    }
  };
}
