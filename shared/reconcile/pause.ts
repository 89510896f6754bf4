/** Starts and ends the pause. */

import { timestamp } from "../base/text.ts";
import type { Connection } from "../kube/config-map.ts";
import { deleteConfigMap, getConfigMap, updateConfigMap } from "../kube/config-map.ts";
import { PAUSE_NAME } from "../kube/paths.ts";
import { type Pause, pauseAt } from "../policy/pause.ts";
import { pauseIn } from "./facts/pause.ts";

const VERSION = 1;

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
