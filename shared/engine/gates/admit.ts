/** The one place that decides whether an action may start. */

import type { Action, Admission, Gate, Hold, View, Waiting } from "../model/index.ts";
import { budget } from "./budget.ts";
import { doubt } from "./doubt.ts";
import { health } from "./health.ts";
import { lastHome } from "./last-home.ts";
import { pause } from "./pause.ts";
import { refusal } from "./refusal.ts";
import { review } from "./review.ts";
import { startWhen } from "./start-when.ts";
import { topology } from "./topology.ts";
import { webhook } from "./webhook.ts";
import { window } from "./window.ts";

/** An action that waits names the first gate that says no, or else the first that does not know. */
const GATES: readonly [string, Gate][] = Object.entries({
  pause,
  doubt,
  webhook,
  refusal,
  window,
  review,
  health,
  budget,
  topology,
  startWhen,
  lastHome,
});

export function admit<A extends Action>(actions: readonly A[], view: View): Admission<A> {
  const admitted: A[] = [];
  const waiting: Waiting<A>[] = [];
  for (const action of actions) {
    const hold = action.isInterruption ? undefined : findHold(action, view);
    if (hold) waiting.push({ gate: hold.gate, why: hold.why, code: hold.code, needs: hold.needs, ...action });
    else admitted.push(action);
  }
  return { admitted, waiting };
}

function findHold(action: Action, view: View): Hold | undefined {
  let hold: Hold | undefined;
  for (const [name, gate] of GATES) {
    const verdict = gate(action, view);
    const { is, why, needs } = verdict;
    if (is === "no") return { gate: name, why, code: verdict.code, needs: [] };
    if (is === "unknown") hold = { gate: name, why, ...hold, needs: [...(hold?.needs ?? []), ...needs] };
  }
  return hold;
}
