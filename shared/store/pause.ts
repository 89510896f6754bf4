/** The pause, as it is stored: reading it, starting it and ending it. */

import { digText, tryParseJson } from "../base/json.ts";
import { timestamp } from "../base/text.ts";
import type { AcceptedPolicy } from "../engine/index.ts";
import { NoClusterError } from "../kube/access.ts";
import { hasStatus } from "../kube/api-error.ts";
import type { KubeClient } from "../kube/client.ts";
import type { Connection } from "../kube/config-map.ts";
import { type ConfigMap, deleteConfigMap, getConfigMap, textIn, updateConfigMap } from "../kube/config-map.ts";
import { PAUSE_NAME } from "../kube/paths.ts";
import { type Pause, pauseAt } from "../policy/pause.ts";

const VERSION = 1;

/** No write is sent on a look at the pause that is older than this. */
const LOOK_LASTS_MS = 300;

/** `undefined` if there is no cluster. A pause that Drover may not read, or may not find, counts as one in force. */
export async function lookForPause(kube: KubeClient): Promise<{ pause?: Pause } | undefined> {
  try {
    const stored = await getConfigMap(kube, PAUSE_NAME);
    return { pause: stored && pauseIn(stored) };
  } catch (error) {
    if (error instanceof NoClusterError) return undefined;
    if (hasStatus(error, 403)) return { pause: { unreadable: error.message } };
    throw error;
  }
}

export function pauseIn(stored: ConfigMap): Pause {
  const pause = parsePause(textIn(stored));
  return { ...pause, since: pause.since ?? stored.metadata.creationTimestamp };
}

/** Whatever else it holds, or if it holds nothing, it is a pause. */
export function parsePause(text: string | undefined): Pause {
  const json = tryParseJson(text);
  const [since, until, user, reason] = ["since", "until", "user", "reason"].map((field) => digText(json, field));
  return { since, until, user, reason };
}

/** The pause is read after the policy, so an edit that was made during a pause is never seen without it. */
export async function withPause(read: AcceptedPolicy, { kube, clock }: Connection): Promise<AcceptedPolicy> {
  const found = await lookForPause(kube);
  const pause = pauseAt(found ?? {}, new Date(clock.now()));
  return pause || read.pause ? { ...read, pause } : read;
}

/** The latest look at the pause, which the writers of one call share. */
export interface PauseWatch {
  /** Takes the pause of a policy that has just been read for the latest look. */
  note(policy: AcceptedPolicy): void;
  /**
   * Ask just before a write that a pause may hold. Returns `policy` with the pause, if one has begun since it was read.
   * A pause that has ended stays on its policy, which may hold an edit that was taken back before the end.
   */
  ifPausedSince(policy: AcceptedPolicy): Promise<AcceptedPolicy | undefined>;
}

export function createPauseWatch({ kube, clock }: Connection): PauseWatch {
  let look: { at: number; found: Promise<{ pause?: Pause } | undefined> } | undefined;
  return {
    note({ pause }) {
      look = { at: clock.now(), found: Promise.resolve({ pause }) };
    },
    async ifPausedSince(policy) {
      if (pauseAt(policy, new Date(clock.now()))) return undefined;
      if (!look || clock.now() - look.at >= LOOK_LASTS_MS) look = { at: clock.now(), found: lookForPause(kube) };
      const pause = pauseAt((await look.found) ?? {}, new Date(clock.now()));
      return pause && { ...policy, pause };
    },
  };
}

/** A pause that is in force may be another person's, so a later one never cuts it short. Returns the one that holds. */
export async function startPause({ kube, clock }: Connection, asked: Pause): Promise<Pause> {
  const endOf = ({ until }: Pause): number => Date.parse(until ?? "") || Infinity;
  const decided = await updateConfigMap({ kube, clock }, PAUSE_NAME, (stored) => {
    const current = stored && pauseAt({ pause: pauseIn(stored) }, new Date(clock.now()));
    if (current && endOf(current) > endOf(asked)) return { pause: current, write: undefined };
    const pause = {
      ...asked,
      since: current?.since ?? timestamp(clock.now()),
      reason: asked.reason ?? current?.reason,
    };
    return { pause, write: { version: VERSION, ...pause } };
  });
  return decided.pause;
}

/** Returns the pause that it ended, if one was in force. */
export async function endPause({ kube, clock }: Connection): Promise<Pause | undefined> {
  const stored = await getConfigMap(kube, PAUSE_NAME);
  if (!stored) return undefined;
  await deleteConfigMap(kube, PAUSE_NAME);
  return pauseAt({ pause: pauseIn(stored) }, new Date(clock.now()));
}
