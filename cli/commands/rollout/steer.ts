/** What `drover rollout undo` and `continue` share. They write only the rollout's state, and sweeps do the rest. */

import { DroverError } from "../../../shared/base/errors.ts";
import { acceptedOf, IDLE, pendingOf, writtenOf } from "../../../shared/engine/index.ts";
import { describePause } from "../../../shared/policy/pause.ts";
import type { Changed, Opened } from "../../../shared/reconcile/rollouts.ts";
import { checkGroup } from "../../selection.ts";
import { warn } from "../../terminal.ts";

export function checkSteerable(group: string, { written, states }: Opened): void {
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
export function tellOfEffect(group: string, { before, snapshot: { written }, warnings }: Changed<unknown>): void {
  for (const warning of warnings) warn(warning);
  const state = before.get(group);
  const edit = pendingOf(group, written, state);
  if (written.isFromFiles && edit && state?.hold?.edit !== edit)
    warn(`no sweep has seen group ${group} as these files have it; this lasts only if Drover runs on the same files`);
  if (written.pause) warn(`${describePause(written.pause)}; no Node changes until "drover resume"`);
}
