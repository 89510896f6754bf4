/** `drover rollout undo` and `continue`. They write only the rollout's state, and sweeps do the rest. */

import type { Command } from "commander";
import { DroverError } from "../../../shared/base/errors.ts";
import { begun, describeStranded, describeWorkload, withAccepted, withUndo } from "../../../shared/engine/index.ts";
import { whoAmI } from "../../../shared/kube/permissions.ts";
import { revisionName } from "../../../shared/kube/revisions.ts";
import { describePause } from "../../../shared/policy/pause.ts";
import type { RolloutState } from "../../../shared/policy/rollout-state.ts";
import { stateAt } from "../../../shared/policy/rollouts.ts";
import { createContext, currentTime, type ReconcileContext, readSnapshot } from "../../../shared/reconcile/context.ts";
import { readSpec } from "../../../shared/reconcile/facts/rollouts.ts";
import { type HistoryEntry, readHistory } from "../../../shared/reconcile/history.ts";
import type { PolicySnapshot } from "../../../shared/reconcile/policy-source.ts";
import { updateRollouts } from "../../../shared/reconcile/rollouts.ts";
import { readFleet } from "../../fleet.ts";
import { examples, withPolicy, writerFor } from "../../options.ts";
import { progressOf } from "../../rollout-progress.ts";
import { checkGroup } from "../../selection.ts";
import { print, warn } from "../../terminal.ts";

/** One group's rollout, as a command found it. */
interface Opened {
  context: ReconcileContext;
  snapshot: PolicySnapshot;
  group: string;
  state: RolloutState;
  history: HistoryEntry[];
}

export function undoCommand(parent: Command): void {
  const command = withPolicy(
    parent.command("undo").description("Go back to the last finished revision, until the group is next edited"),
  )
    .argument("<group>", "the group's name")
    .addHelpText("after", examples("drover rollout undo workers", "drover rollout undo workers -f policy/"));
  command.action(async (group: string) => {
    const rollout = await openRollout(command, group);
    const { context, snapshot, state, history } = rollout;
    const nameOfRevision = (revision: string | undefined): string =>
      `revision ${history.find((entry) => entry.revision === revision)?.number ?? revision}`;
    if (!snapshot.policy.group(group))
      throw new DroverError(`group ${group} is deleted, which no undo can change; create it again`);
    const why = `${(await whoAmI(context.kube)) ?? "someone"} ran "drover rollout undo"`;
    const target = (state.undone ? state : withUndo(state, why))?.finished;
    if (!target)
      throw new DroverError(
        `group ${group} has no earlier revision that reached every Node, so there is none to go back to; edit or delete the group`,
      );
    const id = { group, revision: target };
    if (!(await readSpec(context.kube, id)))
      throw new DroverError(
        `group ${group} cannot go back, since the ControllerRevision ${revisionName(id)} is lost or damaged; revert the edit`,
      );
    if (state.undone) return print(`group ${group} is already undone, since ${state.undone}`);
    await changeRollout(rollout, (found) => {
      const next = found.undone ? found : withUndo(found, why);
      return next?.finished === target ? next : undefined;
    });
    print(
      `group ${group} is undone: its Nodes go back to ${nameOfRevision(target)}. That lasts until the group is edited, or you run "drover rollout continue ${group}"`,
    );
  });
}

export function continueCommand(parent: Command): void {
  const command = withPolicy(
    parent
      .command("continue")
      .description("Accept the failed Nodes and stranded workloads that hold an edit now, or end an undo"),
  )
    .argument("<group>", "the group's name")
    .addHelpText("after", examples("drover rollout status workers", "drover rollout continue workers"));
  command.action(async (group: string) => {
    const rollout = await openRollout(command, group);
    if (!rollout.state.undone) return acceptHolds(command, rollout);
    // The edit begins anew, so that a Node which joined during the undo is not taken to have failed under it.
    await changeRollout(rollout, (found) =>
      found.undone ? { ...found, undone: undefined, halted: undefined, accepted: undefined, since: undefined } : found,
    );
    print(`group ${group} is no longer undone: its edit is checked and rolled out again`);
  });
}

async function acceptHolds(command: Command, rollout: Opened): Promise<void> {
  const { context, group, state } = rollout;
  const fleet = await readFleet(command, { runtime: context });
  await fleet.checkPods();
  const { failed = [], stranded = [], halt } = (await progressOf(fleet)).find((one) => one.group === group) ?? {};
  if (fleet.policy.rollouts?.states.get(group)?.revision !== state.revision) throw changedMeanwhile(group);
  if (failed.length + stranded.length === 0 && halt?.reason !== "Deserted") {
    if (halt) throw new DroverError(`group ${group} is held by nothing that can be accepted: ${halt.message}`);
    return print(`group ${group} has no failed Node and strands no workload, so there is nothing to accept`);
  }
  const accepted = { nodes: failed.map(({ uid }) => uid), workloads: stranded.map(describeWorkload) };
  await changeRollout(rollout, (found) => (found.undone ? undefined : withAccepted(found, accepted)));
  if (failed.length + stranded.length === 0)
    return print(`group ${group} goes on, and the next sweep finishes its edit`);
  print(`group ${group} goes on. Until it is next edited, these no longer hold it:`);
  for (const { name, why, deleted } of failed)
    print(`  Node ${name}${deleted ? " (deleted)" : ""}${why ? `: ${why}` : ""}`);
  for (const workload of stranded) print(`  ${describeStranded(workload)}`);
  if (halt?.reason === "CannotCheck") warn(`group ${group} is still held: ${halt.message}`);
}

async function openRollout(command: Command, group: string): Promise<Opened> {
  const context = createContext(writerFor(command));
  const snapshot = await readSnapshot(context);
  const { policy } = snapshot;
  if (policy.rollouts?.unreadable)
    throw new DroverError(`the rollouts' state cannot be read: ${policy.rollouts.unreadable}`);
  const known = policy.rollouts?.states.get(group);
  // A deleted group has a rollout for as long as its keys are being withdrawn. Files may merely lack the group.
  if (!known || policy.elsewhere?.has(group) || policy.stateOf(group) === "frozen") {
    if (policy.group(group) && policy.stateOf(group) === "frozen")
      throw new DroverError(`group ${group} is in Observe, so it has no rollout; enforce it first`);
    checkGroup(group, policy);
  }
  if (!known) throw new DroverError("a rollout's state is kept in the cluster, and none is set; pass --kubeconfig");
  const history = (await readHistory(context.kube)).get(group) ?? [];
  // A state that has been lost comes back from the group's history, as it does in a sweep.
  const isLost = !known.since && !known.recent;
  const state = isLost ? stateAt(known.revision, history.at(-1)?.state) : known;
  return { context, snapshot, group, state, history };
}

/** `change` gets the state as it is stored now, and returns `undefined` if that is not the one which the command judged. */
async function changeRollout(
  { context, snapshot, group, state }: Opened,
  change: (found: RolloutState) => RolloutState | undefined,
): Promise<void> {
  await updateRollouts(context, snapshot, (states) => {
    const stored = states.get(group) ?? state;
    const isOvertaken = !!state.since && stored.revision !== state.revision;
    const next = isOvertaken ? undefined : change(stateAt(state.revision, stored));
    if (!next) throw changedMeanwhile(group);
    states.set(group, begun(next, currentTime(context)));
  });
  const { pause, isFromFiles } = snapshot.policy;
  if (isFromFiles && !state.since)
    warn(`no sweep has seen group ${group} as these files have it; this lasts only if Drover runs on the same files`);
  if (pause) warn(`${describePause(pause)}; no Node changes until "drover resume"`);
}

function changedMeanwhile(group: string): DroverError {
  return new DroverError(
    `group ${group} has changed meanwhile; look at "drover rollout status ${group}", and run this again`,
  );
}
