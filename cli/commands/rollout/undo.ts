/** `drover rollout undo`: shows the way back, and takes it. */

import type { Command } from "commander";
import { DroverError } from "../../../shared/base/errors.ts";
import {
  describeStranded,
  isStoredShape,
  type RolloutState,
  type RolloutStates,
  shapedAs,
  undoRollout,
  undoTargetOf,
  withWritten,
} from "../../../shared/engine/index.ts";
import { whoAmI } from "../../../shared/kube/permissions.ts";
import { revisionName } from "../../../shared/kube/revisions.ts";
import { type Group, withGroups } from "../../../shared/policy/policy.ts";
import { revisionOfShape } from "../../../shared/policy/revision.ts";
import { createContext, currentTime, type ReconcileContext } from "../../../shared/reconcile/context.ts";
import { previewReview } from "../../../shared/reconcile/review.ts";
import type { Opened } from "../../../shared/reconcile/rollouts.ts";
import { changeRollouts } from "../../../shared/reconcile/rollouts.ts";
import { readHistory } from "../../../shared/store/history.ts";
import { examples, withPolicy, writerFor } from "../../options.ts";
import { diffShapes, printShapeDiff } from "../../shape-diff.ts";
import { print, warn } from "../../terminal.ts";

import { checkSteerable, tellOfEffect } from "./steer.ts";

export function undoCommand(parent: Command): void {
  const command = withPolicy(
    parent.command("undo").description("Go back to the last finished revision, until the group is next edited"),
  )
    .argument("<group>", "the group's name")
    .option("--dry-run", "show what would go back, and write nothing")
    .addHelpText("after", examples("drover rollout undo workers --dry-run", "drover rollout undo workers -f policy/"));

  command.action(async (group: string, { dryRun }: { dryRun?: boolean }) => {
    const context = createContext(writerFor(command));
    const why = `${(await whoAmI(context.kube)) ?? "someone"} ran "drover rollout undo"`;
    const history = await readHistory(context.kube);
    const numberOf = (name: string, shape: string): string | number =>
      history.get(name)?.find(({ revision }) => revision === revisionOfShape(shape))?.number ?? revisionOfShape(shape);
    const shown = new Set<string>();
    const changed = await changeRollouts(context, (opened) => {
      const undo = decideUndo(group, opened, { why, now: currentTime(context) });
      // The decision is made again if someone else writes the state meanwhile.
      for (const { name, target, from, to } of undo.steps.filter((step) => !shown.has(step.name + step.target))) {
        const where = isStoredShape(target) ? `revision ${numberOf(name, target)}` : "before its first revision";
        printShapeDiff(`group ${name}, back to ${where}:`, diffShapes(from?.spec, to?.spec));
        shown.add(name + target);
      }
      return { ...undo, opened, states: dryRun ? opened.states : undo.states };
    });
    const { target, already, steps, opened } = changed.decision;
    if (already) return print(`group ${group} is already undone, since ${already.why}`);
    if (!dryRun) {
      const fate = isStoredShape(target)
        ? `its Nodes go back to revision ${numberOf(group, target)}`
        : "it has no earlier revision, so its keys are withdrawn";
      print(
        `group ${group} is undone: ${fate}. That lasts until the group is edited, or you run "drover rollout continue ${group}"`,
      );
      const others = steps.map(({ name }) => name).filter((name) => name !== group);
      if (others.length > 0) print(`What was accepted with it goes back too: group ${others.join(", ")}`);
      tellOfEffect(group, changed);
    }
    await warnOfStranding(context, opened, steps);
  });
}

/** One group's way back. */
interface Step {
  name: string;
  target: string;
  from?: Group;
  to?: Group;
}

interface Undo {
  states: RolloutStates;
  target: string;
  already: RolloutState["undone"];
  steps: Step[];
}

function decideUndo(group: string, opened: Opened, { why, now }: { why: string; now: Date }): Undo {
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
  const steps = undoRollout(states, group, { written, why, now }).map((name): Step => {
    const [was, to = target] = [opened.states.get(name)?.accepted, states.get(name)?.accepted];
    // An edit that was never accepted has nothing to take back but itself.
    const from = was === to ? written.group(name) : shapedAs(name, was, written, opened);
    return { name, target: to, from, to: shapedAs(name, to, written, opened) };
  });
  return { states, target, already: state.undone, steps };
}

/** Nothing holds an undo, and new Nodes get it at once. It is reviewed only afterwards, since that reads every pod. */
async function warnOfStranding(context: ReconcileContext, { snapshot }: Opened, steps: readonly Step[]): Promise<void> {
  const written = withGroups(
    snapshot.written,
    steps.flatMap(({ to }) => to ?? []),
  );
  const { found } = await previewReview(
    context,
    { ...snapshot, written },
    { isThorough: true, now: currentTime(context) },
  );
  for (const finding of found.filter(({ group }) => steps.some(({ name }) => name === group)))
    warn(
      `group ${finding.group}: on the way back, ${describeStranded(finding)}. Change that too, or end the undo with "drover rollout continue ${finding.group}"`,
    );
}
