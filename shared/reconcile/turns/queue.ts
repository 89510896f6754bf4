/** The Nodes that wait for a count of their budgets. They may be a whole fleet, so each is kept packed. */

import { nameOf } from "../../api/node.ts";
import { type Packed, pack, packJson } from "../../base/pack.ts";
import type { NodePlan } from "../../engine/index.ts";
import { type Wish, wishOf } from "../../engine/index.ts";
import type { PackedNode } from "../facts/fleet.ts";
import { packNode } from "../facts/fleet.ts";
import { type NodeResult, needsUsage } from "../result.ts";

export interface Applicant {
  /** As last read. */
  node: PackedNode;
  plan: Packed<NodePlan>;
  /** Its place in the order of turns, so that a grant need plan only the Nodes that it reaches. */
  wish?: Wish;
  rest: Omit<NodeResult, "node" | "plan">;
}

export interface Queue {
  /** A result that needs a count takes or keeps its Node's place. Any other leaves the queue. */
  put(result: NodeResult): void;
  applicants(): Applicant[];
  size(): number;
  /** The Nodes that have left it with an error, or without a key that is refused. */
  failed: ReadonlySet<string>;
}

export function createQueue(onLeave: (result: NodeResult) => void): Queue {
  const applicants = new Map<string, Applicant>();
  const failed = new Set<string>();
  return {
    failed,
    put(result) {
      const { node, plan, ...rest } = result;
      if (plan && needsUsage(result))
        applicants.set(nameOf(node), { node: packNode(node), plan: packPlan(plan), wish: wishOf(plan), rest });
      else {
        applicants.delete(nameOf(node));
        if (result.error || plan?.refused.length) failed.add(nameOf(node));
        onLeave(result);
      }
    },
    applicants: () => [...applicants.values()],
    size: () => applicants.size,
  };
}

function packPlan({ node, ...rest }: NodePlan): Packed<NodePlan> {
  const [readNode, readRest] = [packJson(node), pack(rest)];
  return () => ({ node: readNode(), ...readRest() });
}

export function resultOf({ node, plan, rest }: Applicant): NodeResult {
  return { ...rest, node: node.read(), plan: plan() };
}

export function* plansOf(applicants: readonly Applicant[]): Iterable<NodePlan> {
  for (const { plan } of applicants) yield plan();
}
