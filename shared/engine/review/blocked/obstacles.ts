/** What keeps a pod that has no Node off one Node, and which part of that is Drover's doing. */

import type { NodeFields } from "../../../api/fields.ts";
import { fieldsOf } from "../../../api/fields.ts";
import { JOIN_TAINT, splitTaintId, taintId } from "../../../api/keys.ts";
import type { Node, Taint } from "../../../api/node.ts";
import { conditionOf, isCordoned, isReady, nameOf } from "../../../api/node.ts";
import { once } from "../../../base/once.ts";
import type { Group, Policy } from "../../../policy/policy.ts";
import { clauseSets } from "../../../policy/reads.ts";
import type { Predicate } from "../../../policy/schema/predicate.ts";
import { findUnfit } from "../../fit/fit.ts";
import { allocatableOf } from "../../fit/requests.ts";
import { describeTaint, keepsOff } from "../../fit/rules/taints.ts";
import { inspectNode } from "../../inspect/inspect.ts";
import { memberNames } from "../../inspect/membership/select.ts";
import { isActive } from "../../inspect/record/reasons.ts";
import { undo } from "../../inspect/record/record.ts";
import type { NodeRecord, Owned, Placement, Site } from "../../model/index.ts";
import type { PastEdit } from "./edits.ts";
import { editsFor, labelsBefore, wouldHelp } from "./edits.ts";

export interface Obstacle {
  group: string;
  /** A `template` has had the key for longer than the `edit` in question. A `window` ends by itself. */
  cause: "template" | "edit" | "conditional" | "window" | "cordon" | "join";
  /** Such as `the taint dedicated=db:NoSchedule`. */
  what: string;
  /** As far as the Node tells. */
  since?: string;
  /** Of the edit. */
  revision?: string;
}

/** A Node with what Drover knows of it. */
export interface Member {
  node: Node;
  record: NodeRecord;
  /** Highest rank first. */
  groups: readonly string[];
}

const CORDON: Taint = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };
const NOT_READY: Taint = { key: "node.kubernetes.io/not-ready", effect: "NoSchedule" };

/** With every taint. Those that controllers add for a cordon and for readiness may lag, and so are made up here. */
export function siteAsItStands(node: Node): Site {
  const own = (node.spec?.taints ?? []).filter(({ key }) => key !== CORDON.key && key !== NOT_READY.key);
  const taints = [...own, ...(isCordoned(node) ? [CORDON] : []), ...(isReady(node) ? [] : [NOT_READY])];
  return {
    name: nameOf(node),
    labels: new Map(Object.entries(node.metadata.labels ?? {})),
    taints,
    allocatable: allocatableOf(node),
  };
}

/**
 * Returns the function that gives all that keeps a pod off the Node, if that is all Drover's. A group's latest edit comes
 * first among `edits`.
 */
export function obstaclesOn(
  member: Member,
  site: Site,
  { policy, edits }: { policy: Policy; edits: readonly PastEdit[] },
): (placement: Placement) => Obstacle[] | undefined {
  const base = once(() => undo(fieldsOf(member.node), member.record.keys));
  return (placement) => {
    const taints = site.taints.filter((taint) => keepsOff(taint, placement.tolerations));
    const byTaints = taints.map((taint) => taintObstacle(taint, member, policy, edits));
    if (byTaints.includes(undefined)) return undefined;
    const fitsWith = (labels: Site["labels"]): boolean => !findUnfit(placement, { ...site, labels, taints: [] });
    const byLabels = fitsWith(site.labels)
      ? []
      : labelObstacles(placement, member, { live: site.labels, base, policy, edits, fitsWith });
    return byLabels && distinct([...(byTaints as Obstacle[]), ...byLabels]);
  };
}

/** A cordon and each key that comes with it are one obstacle. */
function distinct(obstacles: readonly Obstacle[]): Obstacle[] {
  return [...new Map(obstacles.map((one) => [`${one.group} ${one.what}`, one])).values()];
}

function taintObstacle(taint: Taint, member: Member, policy: Policy, edits: readonly PastEdit[]): Obstacle | undefined {
  const { node, record, groups } = member;
  const id = taintId(taint);
  const owned = record.keys.taints.get(id);
  if (taint === CORDON || owned?.mark === "cordoned" || owned?.mark === "drained")
    return cordonObstacle(member, policy);
  const own = groups.flatMap((name) => policy.group(name) ?? []);
  const hasIn = (list: readonly Taint[] = []): boolean => list.some((one) => taintId(one) === id);

  const isJoinTaint =
    taint.key === JOIN_TAINT || own.some(({ joinTaints }) => joinTaints.includes(splitTaintId(id).key));
  const waiting = own.find(({ spec }) => hasIn(spec.startupTaints))?.name ?? (isJoinTaint ? groups[0] : undefined);
  if (waiting && !owned)
    return {
      group: waiting,
      cause: "join",
      what: `the ${isJoinTaint ? "join" : "startup"} taint ${describeTaint(taint)}`,
    };

  const what = `the taint ${describeTaint(taint)}`;
  if (owned?.mark === "conditional") return conditionalObstacle(what, owned, node, policy);
  const group = owned?.group ?? own.find(({ spec }) => hasIn(spec.template?.taints))?.name;
  const gives = (one: Group | undefined): boolean => one?.writes.taints.get(id) === owned?.value;
  const isAdded = owned && owned.was !== owned.value;
  const edit = isAdded && edits.find(({ name, before, after }) => name === group && gives(after) && !gives(before));
  if (edit) return { group: edit.name, cause: "edit", what, since: edit.since, revision: edit.revision };
  return group ? { group, cause: "template", what } : undefined;
}

function conditionalObstacle(what: string, { group, part }: Owned, node: Node, policy: Policy): Obstacle {
  const { when } = policy.group(group)?.spec.conditionalTemplates?.find(({ name }) => name === part) ?? {};
  const cause = hasWindow(when) ? "window" : "conditional";
  return { group, cause, what: `${what} of its conditional template ${part}`, since: lastChangeIn(when, node) };
}

/** A cordon is a group's doing only if its rules are all that keep it. */
function cordonObstacle({ record: { cordon } }: Member, policy: Policy): Obstacle | undefined {
  const reasons = cordon?.owned ? cordon.reasons.filter(isActive) : [];
  const whenOf = ({ group = "", name }: (typeof reasons)[number]): Predicate | undefined =>
    policy.group(group)?.spec.cordon?.rules?.find((rule) => rule.name === name)?.when;
  const reason = reasons.find((one) => !hasWindow(whenOf(one))) ?? reasons[0];
  if (!reason?.group || reasons.some(({ source }) => source !== "rule")) return undefined;
  const { group, name, since } = reason;
  return {
    group,
    cause: hasWindow(whenOf(reason)) ? "window" : "cordon",
    what: `the cordon of its rule ${name}`,
    since,
  };
}

interface LabelTrial {
  live: Site["labels"];
  /** Without Drover's keys. */
  base(): NodeFields;
  policy: Policy;
  edits: readonly PastEdit[];
  fitsWith(labels: Site["labels"]): boolean;
}

/**
 * Tries the labels without those that come and go with the Node's state, then also as they were before the edits, and at
 * last without what templates have long overwritten.
 */
function labelObstacles(
  placement: Placement,
  member: Member,
  { live, base, policy, edits: all, fitsWith }: LabelTrial,
): Obstacle[] | undefined {
  const { keys, edits } = editsFor(all)(placement);
  if (edits.length === 0 && !keys.some((key) => member.record.keys.labels.has(key))) return undefined;
  const restored = new Map<string, { value?: string; obstacle: Obstacle }>();
  function restore(key: string, value: string | undefined, obstacleOf: (what: string) => Obstacle | undefined): void {
    const now = live.get(key);
    if (restored.has(key) || !wouldHelp(placement, key, now, value)) return;
    const was = value === undefined ? "" : ` (it was ${value})`;
    const obstacle = obstacleOf(
      now === undefined ? `the loss of the label ${key}=${value}` : `the label ${key}=${now}${was}`,
    );
    if (obstacle) restored.set(key, { value, obstacle });
  }
  const fitsBut = (kept?: string): boolean =>
    fitsWith({ get: (key) => (key !== kept && restored.has(key) ? restored.get(key)?.value : live.get(key)) });
  /** Only those that the pod cannot do without. */
  function needed(): Obstacle[] | undefined {
    if (restored.size === 0 || !fitsBut()) return undefined;
    const decisive = [...restored].filter(([key]) => !fitsBut(key));
    return (decisive.length > 0 ? decisive : [...restored]).map(([, { obstacle }]) => obstacle);
  }
  const owned = keys.flatMap((key): [string, Owned][] => {
    const one = member.record.keys.labels.get(key);
    return one ? [[key, one]] : [];
  });
  for (const [key, one] of owned.filter(([, { mark }]) => mark))
    restore(key, one.under?.value ?? one.was, (what) =>
      one.mark === "conditional" ? conditionalObstacle(what, one, member.node, policy) : cordonObstacle(member, policy),
    );
  for (const edit of edits)
    for (const [key, value] of labelsBefore(edit, keys, { member, base, placement }))
      restore(key, value, (what) => ({
        group: edit.name,
        cause: "edit",
        what,
        since: edit.since,
        revision: edit.revision,
      }));
  const recent = needed();
  if (recent) return recent;
  for (const [key, { was, group }] of owned) restore(key, was, (what) => ({ group, cause: "template", what }));
  return needed();
}

function hasWindow(when: Predicate | undefined): boolean {
  return !!when && clauseSets(when).some(({ window }) => window);
}

/** When a condition that the predicate reads last changed. */
function lastChangeIn(when: Predicate | undefined, node: Node): string | undefined {
  const types = (when ? clauseSets(when) : []).flatMap(({ conditions = [] }) => conditions.map(({ type }) => type));
  return types
    .flatMap((type) => conditionOf(node, type)?.lastTransitionTime ?? [])
    .sort()
    .at(-1);
}

/** For a caller that has no plan of the Node. */
export function memberOf(node: Node, policy: Policy): Member {
  const inspection = inspectNode({ node, policy });
  return { node, record: inspection.record, groups: memberNames(inspection) };
}
