/** Budgets: how many of a group's Nodes may take a turn at once, whatever the turn is for. */

import type { Limit } from "../../policy/schema/parts.ts";

export interface Budget {
  /** A `match` budget gives no turns: it only counts the members that a rule matches. */
  kind: "cordon" | "rollout" | "conditional" | "match";
  group: string;
  /** The name of the cordon rule or the conditional template. */
  rule?: string;
  limit: Limit;
}

/** How one Node counts in one budget. */
export interface BudgetPlace {
  budget: Budget;
  /** The Node is having its turn. */
  taken: boolean;
  /** The Node is out of service for some other cause. */
  down: boolean;
  /** The Node has the revision that is rolling out, and should be healthy by now but is not. */
  failed?: boolean;
  /** The Node's uid, if the rollout remembers it as failed. It then counts by its health now, and not by that memory. */
  remembered?: string;
  topology?: TopologyPlace;
}

/** The Node's domain, such as its zone, in a budget that has a topology key. */
export interface TopologyPlace {
  key: string;
  value: string;
  /** The Node's turn keeps the Nodes of other domains waiting. */
  holds: boolean;
  /** The Node waits for a turn, and gets one before any Node of a later domain. */
  queues?: boolean;
  /** The priority of the turn that it waits for. It counts before the order of the domains. */
  priority?: number;
}

export interface BudgetCount {
  members: number;
  taken: Set<string>;
  takenOrDown: Set<string>;
  failed: Set<string>;
  remembered: Set<string>;
  /** The domain of each Node whose turn holds one. */
  domains: Map<string, string>;
  /** The first domain in which a Node queues. */
  first?: Pick<TopologyPlace, "value" | "priority">;
}

/** By `budgetId`. */
export type BudgetUsage = ReadonlyMap<string, BudgetCount>;

/** A Node, as far as budgets care. */
export interface Occupant {
  name: string;
  places: readonly BudgetPlace[];
}
