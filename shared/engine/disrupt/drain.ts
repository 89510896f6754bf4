/** Whether a cordoned Node is to be drained. */

import { DRAINED_ANNOTATION } from "../../api/keys.ts";
import { compareText } from "../../base/text.ts";
import { admit } from "../gates/admit.ts";
import { lastCordonByOthers } from "../inspect/cordoners.ts";
import { decideNotice } from "../inspect/membership/notices.ts";
import { describeReason, findReason, isActive, isInterruption, reasonId } from "../inspect/record/reasons.ts";
import { marksIn } from "../inspect/record/record.ts";
import type { Action, CordonReason, DrainProgress, Evacuation, View } from "../model/index.ts";
import { findRequest } from "../propose/cordon/requests.ts";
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

  const [reason, urgent, current] = [describeReason(cause), isInterruption(cause), progressOf(scope, running)];
  const { options, otherTerms } = termsOfDrain(cause, running, view);
  const by = running.every(({ source }) => source === "controller") ? cause.name : undefined;
  const timing = timingOf(options, active, cause);
  // Once the gate has let the drain begin, that is on the Node before any pod goes, and nothing asks again.
  const isStart = hasStartWhen(view) && !current.movedAt && (current.since !== prior?.since || !!prior.awaitsStart);
  const { group } = cause;
  const action: Action = {
    kind: "drain",
    reason: `the drain for ${reason}`,
    group,
    places: [],
    isStart,
    isInterruption: urgent,
    cordon: cause,
  };
  const isDrained = current.state === "Drained";
  const { waiting } = admit(isDrained ? [] : [action], view);
  const awaitsStart = isStart && !isDrained && (waiting.length > 0 || view.now.getTime() < timing.startsAt);
  const progress = { ...current, awaitsStart: awaitsStart || undefined };
  const evacuation: Evacuation = { reason, urgent, by, options, otherTerms, progress, ...timing };
  const cordonedAt = isDrained ? lastCordonByOthers(view.node) : 0;
  if (cordonedAt >= Date.parse(view.live.annotations.get(DRAINED_ANNOTATION) ?? ""))
    evacuation.cordonedAgainAt = cordonedAt;
  return evacuate(evacuation, { group, prior, waiting });
}

function hasStartWhen({ memberships }: View): boolean {
  return memberships.some(({ cordon }) => cordon?.drain?.startWhen ?? cordon?.waitsToStart);
}

function progressOf({ view, cordoned }: CordonScope, running: readonly CordonReason[]): DrainProgress {
  const { record, intent, now } = view;
  const { reasons = [], drain: prior } = record.cordon ?? {};
  const earlier = reasons.filter((reason) => reason.drain && isActive(reason));
  // A reason that a renamed group has taken over is the same but for its group.
  const continuing = running.filter(
    (reason) =>
      findReason(earlier, reason) ?? earlier.find(({ name, since }) => name === reason.name && since === reason.since),
  );
  // Pods that tolerate the cordon may have come since an earlier drain finished, but one may be doing the Node's work.
  const isAtWork = marksIn(record.keys).some(({ entry }) => entry.mark === "drained") && !running.some(isInterruption);
  const hasNewReason = continuing.length < running.length && !isAtWork;
  // Any pod may have come while the Node was uncordoned.
  const asksAnew = (intent?.type === "drain" && !intent.by) || hasNewReason || !cordoned;
  const current = (continuing.length > 0 && !(asksAnew && prior?.state === "Drained") && prior) || freshProgress(now);
  return intent?.type === "progress" && !intent.taints ? afterStep(current, intent.progress, now) : current;
}

function isAskedFor(reason: CordonReason, { view, rules, requests }: CordonScope): boolean {
  switch (reason.source) {
    case "rule":
      return findRule(rules, reason) !== undefined;
    case "cloud":
      return decideNotice(view.memberships, reason.name).action === "Drain";
    case "maintenance":
      return findRequest(requests, reason) !== undefined;
    case "manual":
    case "controller":
      return true;
    case "unknown":
      return false;
  }
}
