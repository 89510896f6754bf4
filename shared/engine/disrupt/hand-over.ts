/** `whileCordoned` and `whileDrained`: the keys by which a cordoned Node is handed over to another controller. */

import { type Group, keysOf } from "../../policy/policy.ts";
import { isKnown, ownerName, requestBehind } from "../../policy/requests.ts";
import { admit } from "../gates/admit.ts";
import { findReason, isActive, reasonFor } from "../inspect/record/reasons.ts";
import { marksIn } from "../inspect/record/record.ts";
import type { Action, CordonReason, CordonState, Draft, Mark, Waiting } from "../model/index.ts";
import { type CordonScope, keepsCordons } from "../propose/cordon/rules.ts";
import { asMarks, isUntouched, layMarks } from "../shape/marks.ts";

/** Karpenter and cluster-autoscaler take an emptied Node for a spare one, unless it has these. */
const KEEP_NODE = keysOf({
  annotations: {
    "karpenter.sh/do-not-disrupt": "true",
    "cluster-autoscaler.kubernetes.io/scale-down-disabled": "true",
  },
});

export interface HandOver {
  draft: Draft;
  waiting: readonly Waiting[];
}

export function handOver(draft: Draft, scope: CordonScope, state: CordonState | undefined): HandOver {
  const { view } = scope;
  if (!state?.reasons.some(isActive)) return { draft, waiting: [] };
  const wanted = [...view.enforced.flatMap((group) => marksOf(group, scope, state)), ...requestMarks(scope, state)];
  const kept = keptMarks(scope, state);
  const handedOver = layMarks(draft, [...wanted, ...kept], view);
  // The keys that come with a cordon have passed the gates with it. Any later change is an action of its own.
  if (!view.record.cordon?.reasons.some(isActive)) return { draft: handedOver, waiting: [] };
  const unchanged = layMarks(draft, [...lastingMarks(wanted, scope), ...kept], view);
  const changed = [handedOver, unchanged]
    .flatMap(({ writes }) => writes.slice(draft.writes.length))
    .find(({ field, key }) => handedOver.fields[field].get(key) !== unchanged.fields[field].get(key));
  const actions: Action[] = changed
    ? [{ kind: "handOver", reason: changed.reason, group: changed.group, places: [] }]
    : [];
  const { waiting } = admit(actions, view);
  return { draft: waiting.length > 0 ? unchanged : handedOver, waiting };
}

/**
 * `whileDrained` goes as soon as its rule stops holding, so that a Node which has rebooted is not asked to again. It
 * stays while the rule only waits out a `for`, as when a Node under repair goes from one symptom to the next.
 */
function marksOf({ name: group, priority, spec }: Group, { rules }: CordonScope, state: CordonState): Mark[] {
  const drainers = drainedFor(state);
  const drained = rules.filter(
    ({ membership, rule: { name }, verdict, isMatching }) =>
      membership.name === group &&
      (verdict.is !== "no" || isMatching) &&
      findReason(drainers, { source: "rule", group, name }),
  );
  const isHeld = rules.some(
    ({ membership, rule: { name, whileDrained } }) =>
      membership.name === group &&
      whileDrained &&
      findReason(state.reasons.filter(isActive), { source: "rule", group, name }),
  );
  return [
    ...(isHeld ? asMarks(KEEP_NODE, { group, priority, mark: "cordoned" }, `the hand-over of group ${group}`) : []),
    ...asMarks(
      keysOf(spec.cordon?.whileCordoned),
      { group, priority, mark: "cordoned" },
      `whileCordoned of group ${group}`,
    ),
    ...drained.flatMap(({ rule: { name, whileDrained } }) =>
      asMarks(
        keysOf(whileDrained),
        { group, priority, mark: "drained" },
        `whileDrained of rule ${name} of group ${group}`,
      ),
    ),
  ];
}

/** A request's keys rank below every group's. */
function requestMarks({ requests }: CordonScope, state: CordonState): Mark[] {
  return requests.flatMap(({ request, isDone }) => {
    const reason = reasonFor(state.reasons.filter(isActive), request);
    if (!reason) return [];
    const { name, spec } = request;
    const owner = { group: ownerName(name), priority: 0 };
    const isHandedOver = !isDone && reason.drainedAt && drainedFor(state).includes(reason);
    const keys = keysOf(isHandedOver ? spec.whileDrained : undefined);
    return [
      ...asMarks(KEEP_NODE, { ...owner, mark: "cordoned" }, `NodeMaintenance ${name}`),
      ...asMarks(keys, { ...owner, mark: "drained" }, `whileDrained of NodeMaintenance ${name}`),
    ];
  });
}

/** The marks that the Node has, as far as their state lasts. */
function lastingMarks(wanted: readonly Mark[], scope: CordonScope): Mark[] {
  return marksIn(scope.view.record.keys).filter(({ entry: { group, mark } }) =>
    mark === "cordoned" && !requestBehind(group)
      ? !keepsCordons(scope, group) && scope.view.stateOf(group) !== "released"
      : wanted.some(({ entry }) => entry.group === group && entry.mark === mark),
  );
}

/** The marks of frozen and deleted groups, and of requests that cannot be read. */
function keptMarks(scope: CordonScope, state: CordonState): Mark[] {
  const { view } = scope;
  return marksIn(view.record.keys).filter((recorded) => {
    const { group, mark } = recorded.entry;
    const request = requestBehind(group);
    if (request && isKnown(view.policy.requests, request)) return false;
    const isOwn = ({ source, name, group: owner }: CordonReason): boolean =>
      (source === "maintenance" ? ownerName(name) : owner) === group;
    if (!keepsCordons(scope, group) || !isUntouched(recorded, view)) return false;
    if (mark === "drained") return drainedFor(state).some(isOwn);
    return mark === "cordoned" && (view.stateOf(group) === "frozen" || state.reasons.some(isOwn));
  });
}

function drainedFor({ drain, reasons }: CordonState): CordonReason[] {
  return drain?.state === "Drained" ? reasons.filter((reason) => isActive(reason) && reason.drain) : [];
}
