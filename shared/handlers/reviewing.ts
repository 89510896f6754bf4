import { messageOf } from "../base/errors.ts";
import { hasUnseenEdit } from "../engine/index.ts";
import { createContext, endOfShare, type ReconcileContext } from "../reconcile/context.ts";
import { reviewGroups } from "../reconcile/review.ts";
import { emptyReport, note, noteFindings, type Report } from "../report/report.ts";

/**
 * The context for a call that is no sweep. When it first reads a policy with an edit that no review has seen, it reviews
 * that. If the review cannot be stored, Nodes go on under what is accepted, and no edit lands.
 */
export function reviewing(context: ReconcileContext, report: Report = emptyReport()): ReconcileContext {
  const { pods } = context.lookup.facts;
  let reviewed: Promise<ReconcileContext> | undefined;
  async function review(): Promise<ReconcileContext> {
    try {
      const { decision, snapshot } = await reviewGroups(createContext(context, endOfShare(context, "review"), pods));
      noteFindings(report, snapshot.policy, decision.found);
      note(report, "warnings", ...(decision.warnings ?? []));
      return context;
    } catch (error) {
      const unstored = messageOf(error);
      note(report, "warnings", `cannot review the edits: ${unstored}`);
      context.log("warn", "cannot review the edits", { error: unstored });
      return createContext({ ...context, unstored }, context.deadline, pods);
    }
  }
  return {
    ...context,
    async readPolicy() {
      if (reviewed) return (await reviewed).readPolicy();
      const policy = await context.readPolicy();
      const { rollouts } = policy;
      if (!rollouts || rollouts.unreadable || !hasUnseenEdit(rollouts.written, rollouts.states)) return policy;
      // Callers that come together share the one review.
      reviewed ??= review();
      return (await reviewed).readPolicy();
    },
  };
}
