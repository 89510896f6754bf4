/** `drover rollout undo` and `continue`. They write only the rollout's state, and sweeps do the rest. */

import type { Command } from "commander";
import { DroverError } from "../../../shared/base/errors.ts";
import type { Stranded } from "../../../shared/engine/index.ts";
import {
  acceptedOf,
  continueRollout,
  describeStranded,
  haltOfHold,
  IDLE,
  isStoredShape,
  pendingOf,
  undoRollout,
  undoTargetOf,
  withWritten,
  writtenOf,
} from "../../../shared/engine/index.ts";
import { whoAmI } from "../../../shared/kube/permissions.ts";
import { revisionName } from "../../../shared/kube/revisions.ts";
import { describePause } from "../../../shared/policy/pause.ts";
import { revisionOfShape } from "../../../shared/policy/revision.ts";
import { createContext, currentTime } from "../../../shared/reconcile/context.ts";
import { runSteps } from "../../../shared/reconcile/facts/fleet.ts";
import { reviewInputOf } from "../../../shared/reconcile/review.ts";
import type { Changed, Opened } from "../../../shared/reconcile/rollouts.ts";
import { changeRollouts } from "../../../shared/reconcile/rollouts.ts";
import { readHistory } from "../../../shared/store/history.ts";
import { isSameStates } from "../../../shared/store/rollouts.ts";
import { readFleet } from "../../fleet.ts";
import { examples, withPolicy, writerFor } from "../../options.ts";
import type { GroupRollout } from "../../rollout-progress.ts";
import { progressOf } from "../../rollout-progress.ts";
import { checkGroup } from "../../selection.ts";
import { print, warn } from "../../terminal.ts";

/** No one reads more, and `drover rollout status` has listed them all. */
const MAX_LISTED = 100;

export function undoCommand(parent: Command): void {
  const command = withPolicy(
    parent.command("undo").description("Go back to the last finished revision, until the group is next edited"),
  )
    .argument("<group>", "the group's name")
    .addHelpText("after", examples("drover rollout undo workers", "drover rollout undo workers -f policy/"));

  command.action(async (group: string) => {
    const context = createContext(writerFor(command));
    const why = `${(await whoAmI(context.kube)) ?? "someone"} ran "drover rollout undo"`;
    const history = (await readHistory(context.kube)).get(group) ?? [];
    const changed = await changeRollouts(context, (opened) => {
      const { written, shapes } = opened;
      checkSteerable(group, opened);
      if (!written.group(group))
        throw new DroverError(`group ${group} is deleted, which no undo can change; create it again`);
      const states = withWritten(written, opened.states);
      const state = states.get(group) ?? {};
      const target = undoTargetOf(group, written, state);
      if (isStoredShape(target) && !shapes.has(target))
        throw new DroverError(
          `group ${group} cannot go back, since the ControllerRevision ${revisionName(group, revisionOfShape(target))} is lost or damaged; revert the edit`,
        );
      return {
        states,
        target,
        already: state.undone,
        names: undoRollout(states, group, { written, why, now: currentTime(context) }),
      };
    });
    const { target, already, names } = changed.decision;
    if (already) return print(`group ${group} is already undone, since ${already.why}`);
    const revision = revisionOfShape(target);
    const number = history.find((entry) => entry.revision === revision)?.number ?? revision;
    const fate = isStoredShape(target)
      ? `its Nodes go back to revision ${number}`
      : "it has no earlier revision, so its keys are withdrawn";
    print(
      `group ${group} is undone: ${fate}. That lasts until the group is edited, or you run "drover rollout continue ${group}"`,
    );
    const others = names.filter((name) => name !== group);
    if (others.length > 0) print(`What was accepted with it goes back too: group ${others.join(", ")}`);
    tellOfEffect(group, changed);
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
    const fleet = await readFleet(command);
    const { context } = fleet;
    const {
      failed = [],
      stranded = [],
      halt,
      nodes = [],
    } = (await progressOf(fleet)).find((one) => one.group === group) ?? {};
    const seen = writtenOf(group, fleet.written, fleet.policy.rollouts?.states.get(group));
    const changed = await changeRollouts(context, async (opened) => {
      const { written, snapshot } = opened;
      checkSteerable(group, opened);
      const state = withWritten(written, opened.states).get(group);
      if (seen && writtenOf(group, written, state) !== seen)
        throw new DroverError(
          `group ${group} has changed meanwhile; look at "drover rollout status ${group}", and run this again`,
        );
      const isPending = !!pendingOf(group, written, state);
      const isUndone = !!state?.undone && !isPending;
      const hasObstacle = failed.length + stranded.length > 0 || (!!halt && nodes.length === 0);
      if (!isUndone && !isPending && !hasObstacle) return { states: opened.states, found: [], isUndone, isPending };
      const obstacles = { nodes: failed.map(({ uid }) => uid), dependents: stranded };
      const steps = continueRollout(group, reviewInputOf(context, opened), obstacles);
      return { ...(await runSteps(steps, context.lookup, snapshot.policy)), isUndone, isPending };
    });

    const { isUndone, isPending, found, states } = changed.decision;
    const still = haltOfHold(group, changed.snapshot.policy);
    const accepted = isPending ? found : stranded;
    if (isUndone) print(`group ${group} is no longer undone: its edit is checked and rolled out again`);
    else if (isPending && still)
      throw new DroverError(`group ${group} is held by nothing that can be accepted: ${still.message}`);
    else if (accepted.length + (isPending ? 0 : failed.length) > 0)
      listAccepted(group, isPending ? [] : failed, accepted);
    else if (!isSameStates(states, changed.before)) print(`group ${group} goes on, and strands no workload`);
    else if (halt) throw new DroverError(`group ${group} is held by nothing that can be accepted: ${halt.message}`);
    else return print(`group ${group} has no failed Node and strands no workload, so there is nothing to accept`);
    const left = still ?? (!isPending && halt?.reason === "CannotCheck" ? halt : undefined);
    if (left) warn(`group ${group} is still held: ${left.message}`);
    tellOfEffect(group, changed);
  });
}

function listAccepted(group: string, failed: NonNullable<GroupRollout["failed"]>, stranded: readonly Stranded[]): void {
  print(`group ${group} goes on. Until it is next edited, these no longer hold it:`);
  for (const { name, why, deleted } of failed)
    print(`  Node ${name}${deleted ? " (deleted)" : ""}${why ? `: ${why}` : ""}`);
  for (const workload of stranded.slice(0, MAX_LISTED)) print(`  ${describeStranded(workload)}`);
  if (stranded.length > MAX_LISTED) print(`  and ${stranded.length - MAX_LISTED} more`);
}

function checkSteerable(group: string, { written, states }: Opened): void {
  const state = states.get(group);
  const edit = writtenOf(group, written, state);
  if (
    state?.isFromFiles &&
    !written.isFromFiles &&
    !written.group(group) &&
    acceptedOf(state) !== edit &&
    state.hold?.edit !== edit
  )
    throw new DroverError(`group ${group} comes from policy files; name them with -f`);
  // A deleted group has a rollout while its deletion is held, or its keys are being withdrawn.
  if (edit !== undefined && (edit !== IDLE || (state && !state.isIdle))) return;
  if (written.group(group))
    throw new DroverError(`group ${group} is in Observe, so it has no rollout; enforce it first`);
  checkGroup(group, written);
}

/** The command has taken effect by now, so nothing here fails it. */
function tellOfEffect(group: string, { before, snapshot: { written }, warnings }: Changed<unknown>): void {
  for (const warning of warnings) warn(warning);
  const state = before.get(group);
  const edit = pendingOf(group, written, state);
  if (written.isFromFiles && edit && state?.hold?.edit !== edit)
    warn(`no sweep has seen group ${group} as these files have it; this lasts only if Drover runs on the same files`);
  if (written.pause) warn(`${describePause(written.pause)}; no Node changes until "drover resume"`);
}
