/**
 * The pause is a ConfigMap that no manifest holds, so that no sync from Git ends it. While it is there, Drover is
 * paused.
 */

import type { Clock } from "../base/clock.ts";
import { digText, tryParseJson } from "../base/json.ts";
import { timestamp } from "../base/text.ts";
import { NoClusterError } from "../kube/access.ts";
import { hasStatus } from "../kube/api-error.ts";
import type { KubeClient } from "../kube/client.ts";
import type { ConfigMap } from "../kube/config-map.ts";
import { deleteConfigMap, getConfigMap, textIn, updateConfigMap } from "../kube/config-map.ts";
import { PAUSE_NAME } from "../kube/paths.ts";
import type { Pause } from "../policy/pause.ts";
import { pauseAt } from "../policy/pause.ts";
import type { Policy } from "../policy/policy.ts";

const VERSION = 1;

interface Access {
  kube: KubeClient;
  clock: Clock;
}

/** `undefined` if it cannot be seen: there is no cluster, or the RBAC is from before there was a pause. */
export async function lookForPause(kube: KubeClient): Promise<{ stored?: ConfigMap; pause?: Pause } | undefined> {
  try {
    const stored = await getConfigMap(kube, PAUSE_NAME);
    return { stored, pause: stored && pauseIn(stored) };
  } catch (error) {
    if (error instanceof NoClusterError || hasStatus(error, 403)) return undefined;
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
export async function withPause(read: Policy, { kube, clock }: Access): Promise<Policy> {
  const found = await lookForPause(kube);
  const pause = pauseAt(found ?? {}, new Date(clock.now()));
  return pause || read.pause ? { ...read, pause } : read;
}

/** A pause that is in force may be another person's, so a later one never cuts it short. Returns the one that holds. */
export async function startPause({ kube, clock }: Access, asked: Pause): Promise<Pause> {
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
export async function endPause({ kube, clock }: Access): Promise<Pause | undefined> {
  const stored = await getConfigMap(kube, PAUSE_NAME);
  if (!stored) return undefined;
  await deleteConfigMap(kube, PAUSE_NAME);
  return pauseAt({ pause: pauseIn(stored) }, new Date(clock.now()));
}
