/** Whether a cordoned Node is to be drained. */

import { compareText } from "../../base/text.ts";
import { admit } from "../gates/admit.ts";
import { decideNotice } from "../inspect/membership/notices.ts";
import { describeReason, findReason, isActive, isInterruption, reasonId } from "../inspect/record/reasons.ts";
import type { Action, CordonReason, DrainProgress, View } from "../model/index.ts";
import { type CordonScope, findRule } from "../propose/cordon/rules.ts";
import { afterStep, type Evacuated, evacuate, freshProgress } from "./evacuation/evacuate.ts";
import { termsOfDrain } from "./evacuation/terms.ts";
import { timingOf } from "./evacuation/timing.ts";

export function drainNode(scope: CordonScope, active: readonly CordonReason[]): Evacuated {
  const { view } = scope;
  const prior = view.record.cordon?.drain;
  const draining = active.filter(({ drain }) => drain);
  const rankOf = ({ group }: CordonReason): number => view.memberships.findIndex(({ name }) => name === group);
  const running = draining
    .filter((reason) => isAskedFor(reason, scope))
    .sort((a, b) => rankOf(a) - rankOf(b) || compareText(reasonId(a), reasonId(b)));
  const cause = running.find(isInterruption) ?? running[0];
  // A drain that policy no longer asks for, as under a frozen or deleted group, keeps its progress but evicts nothing.
  if (!cause) return { progress: draining.length > 0 ? prior : undefined, changes: [], waiting: [] };

  const [reason, urgent, progress] = [describeReason(cause), isInterruption(cause), progressOf(view, running)];
  const { options, otherTerms } = termsOfDrain(cause, running, view);
  const by = running.every(({ source }) => source === "controller") ? cause.name : undefined;
  const evacuation = { reason, urgent, by, options, otherTerms, progress, ...timingOf(options, active, cause) };
  const { group } = cause;
  const action: Action = {
    kind: "drain",
    reason: `the drain for ${reason}`,
    group,
    places: [],
    isInterruption: urgent,
    cordon: cause,
  };
  const { waiting } = admit(progress.state === "Drained" ? [] : [action], view);
  return evacuate(evacuation, { group, prior, waiting });
}

function progressOf({ record, intent, now }: View, running: readonly CordonReason[]): DrainProgress {
  const { reasons = [], drain: prior } = record.cordon ?? {};
  const earlier = reasons.filter((reason) => reason.drain && isActive(reason));
  // A reason that a renamed group has taken over is the same but for its group.
  const continuing = running.filter(
    (reason) =>
      findReason(earlier, reason) ?? earlier.find(({ name, since }) => name === reason.name && since === reason.since),
  );
  // Pods that tolerate the cordon may have come since an earlier drain finished.
  const asksAnew = (intent?.type === "drain" && !intent.by) || continuing.length < running.length;
  const current = (continuing.length > 0 && !(asksAnew && prior?.state === "Drained") && prior) || freshProgress(now);
  return intent?.type === "progress" && !intent.taints ? afterStep(current, intent.progress, now) : current;
}

function isAskedFor(reason: CordonReason, { view, rules }: CordonScope): boolean {
  switch (reason.source) {
    case "rule":
      return findRule(rules, reason) !== undefined;
    case "cloud":
      return decideNotice(view.memberships, reason.name).action === "Drain";
    case "manual":
    case "controller":
      return true;
    case "unknown":
      return false;
  }
}
