/** Why a group's Nodes are not on their way to what the group says. Every view and the status take it from here. */

import type { Policy } from "../../policy/policy.ts";
import { describeStranding } from "../fit/stranded.ts";
import { describeFailures, describeStop } from "../gates/health.ts";
import { targetsFinishedRevision } from "../inspect/owners.ts";
import type { AcceptedPolicy, Finding, Halt, HaltReason, RolloutState, RolloutTally } from "../model/index.ts";
import { pendingOf } from "./state.ts";

export type GroupHalt = Halt<HaltReason | "Undone">;

export function haltIn(name: string, policy: AcceptedPolicy, tally?: RolloutTally): GroupHalt | undefined {
  const state = policy.rollouts?.states.get(name);
  const { unreadable } = policy.rollouts ?? {};
  if (unreadable && isUnacceptedIn(policy, name))
    return {
      reason: "CannotCheck",
      message: `the edit is held, since the rollouts' state is not available: ${unreadable}`,
    };
  if (!state || (policy.elsewhere?.has(name) && !policy.rollouts?.pending?.groups.has(name)))
    return tally?.halt ?? tally?.relabel;
  if (state.undone && !state.isIdle && !state.hold) {
    const isLost = policy.group(name)?.awaits && `the revision that it goes back to is lost; revert the edit`;
    const back = isLost || (tally?.halt ?? tally?.relabel)?.message;
    const remedy = `Edit the group, or run "drover rollout continue ${name}" to try it again`;
    return {
      reason: "Undone",
      message: `the edit is undone, since ${state.undone.why}. ${remedy}${back ? `; the way back is held: ${back}` : ""}`,
    };
  }
  const stopped = state.isStopped && !state.isIdle ? rememberedHalt(name, state, tally) : undefined;
  const [hold, found] = [haltOfHold(name, policy), stopped ?? tally?.halt];
  // An edit that is held does no harm, and must not hide an earlier one that does.
  if (hold && (found?.reason === "NodeStalled" || found?.reason === "NodesFailed"))
    return { reason: found.reason, message: `${hold.message}. Besides, ${found.message}` };
  return hold ?? found ?? (state.isIdle ? undefined : rememberedHalt(name, state, tally)) ?? tally?.relabel;
}

/** Why the edit that is written now is not accepted, unless only time or the pause stands in its way. */
export function haltOfHold(name: string, { rollouts }: AcceptedPolicy): Halt | undefined {
  const state = rollouts?.states.get(name);
  if (!rollouts || !state?.hold || state.hold.edit !== pendingOf(name, rollouts.written, state)) return undefined;
  const { reason, stranded, total, why } = state.hold;
  if (reason === "Paused") return undefined;
  if (reason === "CannotCheck") return { reason, message: `the edit is held, since it cannot be reviewed: ${why}` };
  return { reason, message: describeStranding(name, stranded, total, fateOf(name, rollouts.written, stranded[0])) };
}

/** What becomes of an edit that strands this dependent. Drover can only report what it cannot hold. */
export function fateOf(name: string, written: Policy, finding: Finding | undefined): string {
  const spec = written.group(name)?.spec;
  if (!spec) return "the deletion is held";
  if (spec.mode === "Observe") return "the group observes, so new Nodes get nothing from it";
  const isProvisioned = spec.appliedBy === "Provisioner" && finding?.comparison === "tomorrow";
  return isProvisioned ? "Drover cannot hold what a provisioner applies" : "the edit is held";
}

/** Whether the group is written otherwise than it has been accepted. */
export function isUnacceptedIn({ rollouts }: AcceptedPolicy, name: string): boolean {
  return !!rollouts?.unreviewed.has(name) || !!rollouts?.pending?.groups.has(name);
}

/** Every group that may have a halt: those that are written, and the deleted ones that have a state. */
export function groupNamesIn({ groups, rollouts }: AcceptedPolicy): string[] {
  return [...new Set([...groups.map(({ name }) => name), ...(rollouts?.states.keys() ?? [])])];
}

/** `Held` is a halt that no Node's health has caused. Whoever tells of a halt does so again only if this changes. */
export function stageOf({
  undone,
  hold,
  stop,
  halted,
  isIdle,
}: RolloutState = {}): "Undone" | "Held" | "Stalled" | undefined {
  if (hold && hold.reason !== "Paused") return "Held";
  if (isIdle) return undefined;
  if (undone) return "Undone";
  return stop || halted ? (halted === "NodeStalled" || halted === "NodesFailed" ? "Stalled" : "Held") : undefined;
}

/** A rollout stays stopped when the Nodes that showed why are gone. */
function rememberedHalt(name: string, state: RolloutState, tally: RolloutTally | undefined): Halt | undefined {
  const { stop, halted, failed } = state;
  if (stop) return { reason: "WorkloadStranded", message: describeStranding(name, stop.stranded, stop.total) };
  if (state.isStopped) return { reason: "NodesFailed", message: describeStop(name, state) };
  if (!halted || targetsFinishedRevision(state) || (tally && tally.waiting + tally.inFlight > 0)) return undefined;
  const cause = failed ? `, since ${describeFailures(state)}` : "";
  return {
    reason: failed ? "NodesFailed" : halted,
    message: `the rollout has stopped${cause}, and no Node that it has yet to reach is left. Edit the group, or run "drover rollout continue ${name}"`,
  };
}
