/** `drover rollout continue`: lists what holds a rollout, and accepts it. */

import type { Command } from "commander";
import { DroverError } from "../../../shared/base/errors.ts";
import {
  continueRollout,
  describeStranded,
  haltOfHold,
  pendingOf,
  withWritten,
  writtenOf,
} from "../../../shared/engine/index.ts";
import { runSteps } from "../../../shared/reconcile/facts/fleet.ts";
import { reviewInputOf } from "../../../shared/reconcile/review.ts";
import { changeRollouts } from "../../../shared/reconcile/rollouts.ts";
import { isSameStates } from "../../../shared/store/rollouts.ts";
import { canAsk, confirm } from "../../confirm.ts";
import { readFleet } from "../../fleet.ts";
import { examples, withPolicy } from "../../options.ts";
import type { GroupRollout } from "../../rollout-progress.ts";
import { progressOf } from "../../rollout-progress.ts";
import { paragraph, print, printLines, tell, warn } from "../../terminal.ts";

import { checkSteerable, tellOfEffect } from "./steer.ts";

/** No one reads more, and `drover rollout status` has listed them all. */
const MAX_LISTED = 100;

export function continueCommand(parent: Command): void {
  const command = withPolicy(
    parent
      .command("continue")
      .description("Accept the failed Nodes and stranded workloads that hold an edit now, or end an undo"),
  )
    .argument("<group>", "the group's name")
    .option("--dry-run", "list what would be accepted, and write nothing")
    .option("-y, --yes", "do not ask on a terminal")
    .addHelpText("after", examples("drover rollout continue workers --dry-run", "drover rollout continue workers"));

  command.action(async (group: string, { dryRun, yes }: { dryRun?: boolean; yes?: boolean }) => {
    const fleet = await readFleet(command);
    const { context } = fleet;
    const {
      failed = [],
      stranded = [],
      halt,
      nodes = [],
    } = (await progressOf(fleet)).find((one) => one.group === group) ?? {};
    const seen = writtenOf(group, fleet.written, fleet.policy.rollouts?.states.get(group));
    const listed = new Set<string>();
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
      if (!isUndone && !isPending && !hasObstacle) return { states: opened.states, isUndone, isPending };
      const obstacles = { nodes: failed.map(({ uid }) => uid), dependents: stranded };
      const steps = continueRollout(group, reviewInputOf(context, opened), obstacles);
      const { states, found } = await runSteps(steps, context.lookup, snapshot.policy);
      const lines = isUndone
        ? []
        : isPending
          ? found.map(describeStranded)
          : [...failed.map(describeFailed), ...stranded.map(describeStranded)];
      // The decision is made again if a sweep writes the state meanwhile, and only what is new then needs a new answer.
      if (lines.some((line) => !listed.has(line))) {
        listObstacles(group, lines);
        if (!yes && !dryRun && canAsk()) await confirm(`Let group ${group} go on in spite of that?`);
        for (const line of lines) listed.add(line);
      }
      return { states: dryRun ? opened.states : states, isUndone, isPending };
    });

    const { isUndone, isPending, states } = changed.decision;
    if (dryRun)
      return tell(
        isUndone
          ? `this would end the undo of group ${group}`
          : `nothing is written${listed.size > 0 ? "" : ", and there is nothing to accept"}`,
      );
    const still = haltOfHold(group, changed.snapshot.policy);
    if (isUndone) print(`group ${group} is no longer undone: its edit is checked and rolled out again`);
    else if (isPending && still)
      throw new DroverError(`group ${group} is held by nothing that can be accepted: ${still.message}`);
    else if (listed.size > 0) print(`group ${group} goes on`);
    else if (!isSameStates(states, changed.before)) print(`group ${group} goes on, and strands no workload`);
    else if (halt) throw new DroverError(`group ${group} is held by nothing that can be accepted: ${halt.message}`);
    else return print(`group ${group} has no failed Node and strands no workload, so there is nothing to accept`);
    const left = still ?? (!isPending && halt?.reason === "CannotCheck" ? halt : undefined);
    if (left) warn(`group ${group} is still held: ${left.message}`);
    tellOfEffect(group, changed);
  });
}

function describeFailed({ name, why, deleted }: NonNullable<GroupRollout["failed"]>[number]): string {
  return `Node ${name}${deleted ? " (deleted)" : ""}${why ? `: ${why}` : ""}`;
}

function listObstacles(group: string, lines: readonly string[]): void {
  print(`This accepts what follows, which then no longer holds group ${group} until it is next edited:`);
  for (const line of lines.slice(0, MAX_LISTED)) printLines(paragraph(line, { indent: 2 }));
  if (lines.length > MAX_LISTED) print(`  and ${lines.length - MAX_LISTED} more`);
}
