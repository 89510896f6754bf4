/** The reasons that want to begin: from the caller's intent, from notices that wait, from rules and from requests. */

import { durationMs } from "../../../api/syntax.ts";
import { timestamp } from "../../../base/text.ts";
import { cordonPlaces, holdsRoom, matchPlace, requestPlace } from "../../budget/places.ts";
import { decideNotice } from "../../inspect/membership/notices.ts";
import {
  BY_HAND,
  describeReason,
  findReason,
  isActive,
  isInterruption,
  reasonFor,
} from "../../inspect/record/reasons.ts";
import type { Action, BudgetPlace, CloudReason, CordonAction, CordonReason, View } from "../../model/index.ts";
import type { RequestState } from "./requests.ts";
import type { CordonScope, RuleState } from "./rules.ts";

/** A message comes back every 30 s. Its reason is prolonged only by this much or more, which spares the Node a write. */
const LEAST_EXTENSION_MS = 30 * 60_000;

/** A reason that is due, with what its source says about the gates. */
interface Candidate extends Pick<Action, "windows" | "period" | "doubt" | "priority" | "dueSince"> {
  reason: CordonReason;
  /** The rule's `maxMatching`. It does not hold a reason that is only taken up again after an override. */
  matches?: BudgetPlace[];
  /** The request's `maxNodes`. */
  own?: BudgetPlace[];
}

/** What goes into the record at once: a person's cordon, which needs no room, and a notice, which waits there. */
export function reasonsFromIntent({ intent, now, memberships }: View, kept: readonly CordonReason[]): CordonReason[] {
  if (intent?.type === "cordon") {
    const { reason, current } = askedFor(intent, kept, now);
    // An earlier cordon may be another person's, so a later one never cuts it short.
    return !current || endOf(reason) >= endOf(current) ? [reason] : [];
  }
  if (intent?.type !== "cloud" || decideNotice(memberships, intent.event).action === "Ignore") return [];
  const { event: name, note, until, deadline, notBefore, happenedAt = 0 } = intent;
  const fresh: CloudReason = {
    source: "cloud",
    name,
    note,
    since: timestamp(now),
    until,
    deadline,
    notBefore,
    state: "waiting",
  };
  const current = findReason(kept, fresh);
  const followsOverride = current?.state === "yielded" && happenedAt >= Date.parse(current.since) + 1000;
  if (!current || (followsOverride && isInterruption(fresh))) return [fresh];
  if (notBefore && notBefore !== current.notBefore) {
    // A Node remembers one scheduled change, so a new date or a sooner change takes its place, and a far one does not.
    const startsAt = Date.parse(notBefore);
    if (note === current.note || startsAt < Date.parse(current.notBefore ?? ""))
      return [startsAt > now.getTime() ? fresh : { ...current, note, until, notBefore }];
    if (startsAt > endOf(current)) return [];
  }
  const lastsLonger = endOf(fresh) - endOf(current) >= LEAST_EXTENSION_MS;
  const goesSooner = deadline !== undefined && !(Date.parse(current.deadline ?? "") <= Date.parse(deadline));
  return lastsLonger || goesSooner
    ? [{ ...current, ...(lastsLonger && { until }), ...(goesSooner && { deadline }) }]
    : [];
}

export function cordonActions(
  { view, rules, requests }: CordonScope,
  reasons: readonly CordonReason[],
): CordonAction[] {
  const candidates = [
    ...proposeDrain(view, reasons),
    ...reasons.flatMap((reason) => (reason.source === "cloud" ? proposeNotice(view, reason) : [])),
    ...rules.flatMap((rule) => proposeRule(view, rule, reasons)),
    ...requests.flatMap((request) => proposeRequest(view, request, reasons)),
  ].map((candidate) => afterGivingUp(candidate, view));
  // A Node takes no more room if it has a place already, or is about to go whatever the budgets say.
  const isStart = candidates.length > 0 && !holdsRoom(view) && !candidates.some(({ reason }) => isInterruption(reason));
  const room = isStart ? cordonPlaces(view, view.node, view.record) : [];
  return candidates.map(({ reason, windows, period, doubt, priority = 0, dueSince, matches = [], own = [] }) => {
    const isRule = reason.source === "rule";
    // A Node that is being created is most likely new and empty, so a rule keeps pods off it without waiting for a count.
    const isProvisional = view.creating && isRule && matches.length === 0;
    return {
      kind: "cordon",
      reason: describeReason(reason),
      group: reason.group,
      rule: isRule ? reason.name : undefined,
      places: [...matches, ...own, ...room],
      priority,
      dueSince,
      isStart: isStart && !isProvisional,
      isInterruption: isInterruption(reason),
      isProvisional,
      windows: isProvisional ? undefined : windows,
      period,
      doubt,
      cordon: reason,
    };
  });
}

/** A reason whose drain was given up rests, and then begins afresh. */
function afterGivingUp(candidate: Candidate, { now }: View): Candidate {
  const { retryAt, ...reason } = candidate.reason;
  if (!retryAt) return candidate;
  const rest = { notBefore: retryAt, setBy: "its drain timed out, and onTimeout: Release" };
  const period = now.getTime() < Date.parse(retryAt) ? rest : candidate.period;
  return { ...candidate, reason: { ...reason, since: timestamp(now) }, period, dueSince: retryAt };
}

function askedFor(
  { note, until, user, by = BY_HAND }: { note?: string; until?: string; user?: string; by?: string },
  kept: readonly CordonReason[],
  now: Date,
): { reason: CordonReason; current?: CordonReason } {
  const id =
    by === BY_HAND ? ({ source: "manual", name: BY_HAND } as const) : ({ source: "controller", name: by } as const);
  const current = findReason(kept, id);
  return {
    current,
    reason: {
      since: timestamp(now),
      ...current,
      ...id,
      group: undefined,
      note: note ?? current?.note,
      until,
      user: user ?? current?.user,
    },
  };
}

function endOf({ until }: CordonReason): number {
  return until ? Date.parse(until) : Infinity;
}

function proposeDrain({ intent, now }: View, reasons: readonly CordonReason[]): Candidate[] {
  if (intent?.type !== "drain") return [];
  const { reason } = askedFor({ note: intent.note, user: intent.user, by: intent.by || undefined }, reasons, now);
  // A person who asks now is not kept waiting for a rule.
  return [
    { reason: { ...reason, drain: true, allow: intent.allow }, priority: intent.by ? 0 : Number.MAX_SAFE_INTEGER },
  ];
}

/** The message that brought a notice is gone, so the record remembers the notice while it waits. */
function proposeNotice({ memberships, enforced, now }: View, reason: CloudReason): Candidate[] {
  const { action } = decideNotice(memberships, reason.name);
  const gainsDrain = isActive(reason) && !reason.drain && action === "Drain";
  if (action === "Ignore" || !(reason.state === "waiting" || gainsDrain)) return [];
  const doubted = memberships.find(({ unknownLimits, cordon }) => unknownLimits && (cordon || enforced.length === 0));
  return [
    {
      // A drain's delay counts from the cordon, however long the notice has waited.
      reason: {
        ...reason,
        since: gainsDrain ? reason.since : timestamp(now),
        state: undefined,
        drain: action === "Drain",
      },
      windows: memberships.map(({ cordon }) => cordon?.windows),
      period: { notBefore: reason.notBefore, setBy: "the date of the change" },
      doubt: doubted && `${doubted.unknownLimits}, so its windows are unknown`,
    },
  ];
}

function proposeRule(
  { now, policy }: View,
  { membership, rule, verdict, note, dueSince }: RuleState,
  reasons: readonly CordonReason[],
): Candidate[] {
  const terms = {
    windows: [membership.cordon?.windows],
    doubt: membership.doubt,
    priority: rule.priority,
    dueSince,
    matches: matchPlace(membership.name, rule, verdict.is === "yes"),
  };
  const id = { source: "rule", group: membership.name, name: rule.name } as const;
  const current = findReason(reasons, id);
  if (!current && verdict.is !== "yes") return [];
  if (!current) {
    const leastMs = policy.isFromFiles ? durationMs(rule.minDuration ?? "0") : 0;
    const lasting = leastMs > 0 && { notBefore: timestamp(now.getTime() + leastMs) };
    return [{ reason: { ...id, since: timestamp(now), note, drain: rule.drain, ...lasting }, ...terms }];
  }
  if (current.retryAt) return [{ reason: { ...current, state: undefined, drain: rule.drain }, ...terms }];
  if (!isActive(current) && rule.onManualUncordon !== "Recordon") return [];
  if (current.provisional) return [{ reason: { ...current, provisional: undefined, drain: rule.drain }, ...terms }];
  const resumed = { ...current, state: undefined, overriddenBy: undefined };
  return [
    // The reason began inside a window, and a window that has closed since ends nothing.
    ...(isActive(current) ? [] : [{ reason: resumed, priority: rule.priority }]),
    // A drain that the rule has gained since then is a new start.
    ...(rule.drain && !current.drain ? [{ reason: { ...resumed, drain: true }, ...terms }] : []),
  ];
}

/** A request's `notBefore` takes the place of its groups' windows. A person's uncordon stands. */
function proposeRequest(
  { node, record, now, memberships }: View,
  state: RequestState,
  reasons: readonly CordonReason[],
): Candidate[] {
  const { request, isDone, drainedAt, bootID } = state;
  const { name, uid, spec } = request;
  const [current, drain] = [reasonFor(reasons, request), spec.drain ?? true];
  const isUnderWay = current && isActive(current) && !current.restored && (current.drain || !drain);
  if (isDone || isUnderWay || current?.state === "yielded") return [];
  const fresh = {
    source: "maintenance",
    name,
    uid,
    since: timestamp(now),
    note: spec.reason,
    drainedAt,
    bootID,
  } as const;
  return [
    {
      reason: { ...fresh, ...current, state: undefined, drain },
      own: [requestPlace(state, node, record)],
      // A Node that has registered anew in mid-work is no new start, and must not be left to take pods.
      period: drainedAt ? undefined : { notBefore: spec.notBefore, notAfter: spec.notAfter, setBy: "the request" },
      windows: drainedAt || spec.notBefore ? undefined : memberships.map(({ cordon }) => cordon?.windows),
      priority: drainedAt ? 1 : 0,
    },
  ];
}
