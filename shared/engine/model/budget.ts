/** Budgets: how many of a group's Nodes may take a turn at once, whatever the turn is for. */

import type { Limit } from "../../policy/schema/parts.ts";

export interface Budget {
  /** A `match` budget gives no turns: it only counts the members that a rule matches. */
  kind: "cordon" | "rollout" | "conditional" | "maintenance" | "match";
  /** For a request's budget, its `ownerName`. */
  group: string;
  /** The name of the cordon rule or the conditional template. */
  rule?: string;
  limit: Limit;
}

/** How one Node counts in one budget. */
export interface BudgetPlace {
  budget: Budget;
  /** The Node is having its turn. In a cordon budget it is out of service, whoever took it out. */
  taken: boolean;
  /** How it is out of service, if that is not by a cordon. */
  cause?: string;
  /** The Node is not Ready. */
  down: boolean;
  downSince?: string;
  /** The Node has the revision that is rolling out, and should be healthy by now but is not. */
  failed?: boolean;
  /**
   * The Node's uid if a rollout remembers it as failed, or its name if a request remembers it as out. It then counts as
   * it is now, and not by that memory.
   */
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
  /** Since when each Node that is not having its turn has been down. */
  downSince?: Map<string, string>;
  causes: Map<string, string>;
  failed: Set<string>;
  remembered: Set<string>;
  /** The domain of each Node whose turn holds one. */
  domains: Map<string, string>;
  /** The first domain in which a Node queues. */
  first?: Pick<TopologyPlace, "value" | "priority">;
  /** A Node ahead in the queue that waits for its domain to open. Those behind it may not keep theirs open. */
  ahead?: { name: string; value: string };
}

/** By `budgetId`. */
export type BudgetUsage = ReadonlyMap<string, BudgetCount>;

/** A Node, as far as budgets care. */
export interface Occupant {
  name: string;
  places: readonly BudgetPlace[];
}
