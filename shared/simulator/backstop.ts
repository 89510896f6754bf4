/** What makes a group `Stalled` and yet stops no rollout: blocked pods, and what single Nodes report. */

import { timestamp } from "../base/text.ts";
import type { Blocked, Facts, NodePlan } from "../engine/index.ts";
import { createBlockWatch, describeBlocked, finishSteps, memberOf, stallOf } from "../engine/index.ts";
import { type Cluster, factsOf } from "./drover.ts";
import { NO_NODE } from "./pods.ts";

export class Backstop {
  #blocked: readonly Blocked[] = [];
  #plans: readonly NodePlan[] = [];
  #lookedAt: string | undefined;

  /** `plans` are the last of each Node in a whole sweep. */
  look(cluster: Cluster, plans: readonly NodePlan[]): void {
    this.#plans = plans;
    this.#blocked = cluster.pods.on(NO_NODE).length > 0 ? this.#findBlocked(cluster) : [];
    this.#lookedAt = timestamp(cluster.now);
  }

  reportOn(group: string): { reason: string; message: string } | undefined {
    const blocked = describeBlocked(this.#blocked).get(group);
    if (blocked) return { reason: "PodsBlocked", message: blocked.message };
    return this.#plans.map((plan) => stallOf(plan, group, undefined)).find(Boolean);
  }

  #findBlocked(cluster: Cluster): Blocked[] {
    const { nodes, policy, now } = cluster;
    const facts: Facts = factsOf(cluster, nodes);
    const pending = facts.pods?.pending;
    const watch = createBlockWatch(Array.isArray(pending) ? pending : [], policy, now);
    for (const node of nodes) watch.add(memberOf(node, policy));
    return finishSteps(watch.finish(facts, this.#blocked, this.#lookedAt));
  }
}
