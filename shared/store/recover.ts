/** Fills the gaps in the groups' states: after an upgrade, a rollback, damage or a loss. */

import type { AcceptedPolicy, RolloutStates } from "../engine/index.ts";
import type { KubeClient } from "../kube/client.ts";
import type { HistoryEntry } from "./history.ts";
import { readHistory } from "./history.ts";
import type { AcceptedState } from "./rollouts.ts";
import type { Summary } from "./summaries.ts";
import { hasMovedOn, readSummaries, statesFrom } from "./summaries.ts";

export async function recoverStates(
  kube: KubeClient,
  written: AcceptedPolicy,
  stored: AcceptedState | undefined,
): Promise<RolloutStates> {
  const states = new Map(stored?.states);
  const hasGaps = !stored || stored.isDamaged || written.groups.some(({ name }) => !states.has(name));
  const [summaries, history] = await Promise.all([readSummaries(kube), hasGaps ? readHistory(kube) : undefined]);
  for (const [name, entries] of history ?? []) {
    const { copy, summary } = entries.at(-1) as HistoryEntry;
    if (states.has(name)) continue;
    if (copy) states.set(name, copy);
    else if (!summaries.has(name)) summaries.set(name, summary);
  }
  const isNews = ([name, summary]: [string, Summary]): boolean => {
    const state = states.get(name);
    return state ? hasMovedOn(summary, state) : !!hasGaps;
  };
  return new Map([...states, ...(await statesFrom(kube, written, new Map([...summaries].filter(isNews))))]);
}
