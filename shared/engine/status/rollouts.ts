/** How far each paced group's rollout has come, from the status of its Nodes. */

import { compareText } from "../../base/text.ts";
import { resolveLimit } from "../budget/usage.ts";
import type { Budget, BudgetPlace, NodePlan, NodeStatus, RolloutSummary } from "../model/index.ts";

export interface RolloutCounter {
  add(plan: NodePlan, status: NodeStatus): void;
  /** The paced groups that have a Node in flight or waiting, by name. */
  unfinished(): RolloutSummary[];
}

interface Count {
  summary: RolloutSummary;
  budget: Budget;
  /** How many Nodes wait in each domain. */
  queues: Map<string, number>;
}

export function createRolloutCounter(): RolloutCounter {
  const counts = new Map<string, Count>();
  return {
    add({ places }, status) {
      // A group that has no accepted revision has no budget yet, and gives no turn.
      const unaccepted = status.groups
        .filter(
          ({ group, isUnaccepted }) =>
            isUnaccepted && !places.some(({ budget }) => budget.kind === "rollout" && budget.group === group),
        )
        .map(
          ({ group }): Pick<BudgetPlace, "budget" | "topology"> => ({ budget: { kind: "rollout", group, limit: 0 } }),
        );
      for (const { budget, topology: { value: domain = "" } = {} } of [...places, ...unaccepted]) {
        if (budget.kind !== "rollout") continue;
        const { group } = budget;
        const summary = { group, updated: 0, inFlight: 0, waiting: 0 };
        const count = counts.get(group) ?? { summary, budget, queues: new Map() };
        counts.set(group, count);
        const state = status.groups.find((progress) => progress.group === group)?.state ?? "updated";
        count.summary[state]++;
        if (state === "waiting") count.queues.set(domain, (count.queues.get(domain) ?? 0) + 1);
      }
    },
    unfinished: () =>
      [...counts.values()]
        .filter(({ summary }) => summary.inFlight + summary.waiting > 0)
        .map(withStepsLeft)
        .sort((a, b) => compareText(a.group, b.group)),
  };
}

function withStepsLeft({ summary, budget, queues }: Count): RolloutSummary {
  const limit = resolveLimit(budget, summary.updated + summary.inFlight + summary.waiting);
  const steps = [...queues.values()].reduce((sum, nodes) => sum + Math.ceil(nodes / limit), 0);
  return { ...summary, stepsLeft: Number.isFinite(steps) ? steps : undefined };
}
