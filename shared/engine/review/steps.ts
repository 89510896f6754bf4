/** Work that says what it needs as it goes, so that the same code serves a cluster, a file and the simulator. */

import type { Need, Steps } from "../model/index.ts";

/** What stays unknown after it has been asked for switches nothing, as in a plan. */
export function* withFacts<T extends { needs: readonly Need[] }>(work: () => T): Steps<T> {
  const result = work();
  yield result.needs.length > 0 ? result.needs : undefined;
  return result.needs.length > 0 ? work() : result;
}

/** Runs the steps for a caller that has given every fact that it has. */
export function finishSteps<T>(steps: Steps<T>): T {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}
