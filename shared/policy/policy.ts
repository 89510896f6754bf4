/** A policy as the engine reads it: validated groups, ranked and indexed. */

import type { FieldMaps } from "../api/fields.ts";
import { DECKHOUSE, ROLE_PREFIX, roleOf, type TaintPattern, taintId } from "../api/keys.ts";
import { type Fault, formatFault } from "../base/fault.ts";
import { compareText } from "../base/text.ts";
import { besideTemplate, CLUSTER_API_ANNOTATION, deckhousePredecessor, formatLastApplied } from "./deckhouse.ts";
import type { Predecessor } from "./predecessor.ts";
import type { CloudAction, DrainTerms, NoticeKind } from "./schema/cordon.ts";
import type { NodeGroupSpec } from "./schema/node-group.ts";
import type { Limit } from "./schema/parts.ts";
import type { Selector } from "./schema/selector.ts";
import type { Template } from "./schema/template.ts";

/** Plain data, which a program may compare and clone. */
export interface Group {
  name: string;
  priority: number;
  spec: NodeGroupSpec;
  /** What the group writes: its role, and its template unless a provisioner applies that. */
  writes: FieldMaps<string>;
  /** The roles among those writes. */
  roles: string[];
  /** The keys of other managers' join taints, which the group lifts along with Drover's own. */
  joinTaints: string[];
  /** Every taint that its templates or its join names. */
  namedTaints: TaintPattern[];
  /** What the group is for a member that has this annotation. */
  variant?: { annotation: string; group: Group };
  predecessor?: Predecessor;
  /** Of a variant: the spec as it was written. */
  declared?: NodeGroupSpec;
  /** The group is meant to be enforced, but has no accepted revision. It writes nothing, as if it were in Observe. */
  awaits?: "review" | "remedy";
  /** The group is deleted or invalid, and this is its last accepted shape. Its cordons stay as they are. */
  isShapeOnly?: true;
}

/** What can still be read of a group that failed validation. */
export interface InvalidGroup {
  name: string;
  faults: Fault[];
  /** Every Node, where the selector itself is at fault. */
  nodes: Selector;
  exclude: Selector[];
  observing: boolean;
  /** Absent where that is at fault. */
  priority?: number;
  roles: string[];
  /** Of its template and its startup taints. */
  taintKeys: string[];
  /** Every word in it that may be a label or an annotation which it sets or reads. */
  words?: ReadonlySet<string>;
  cordon?: {
    maxUnavailable: Limit;
    cloudEvents: Partial<Record<NoticeKind, CloudAction>>;
    topologyKey?: string;
    drain?: DrainTerms;
    /** It has a `startWhen`, whatever that was meant to say. */
    waitsToStart?: boolean;
  };
}

/** `frozen` groups, invalid or in Observe, keep what they wrote. */
export type GroupState = "enforced" | "frozen" | "deleted";

export interface Policy {
  /** Highest rank first. */
  groups: readonly Group[];
  invalid: readonly InvalidGroup[];
  /** Of resources that are no group, such as a misspelt NodeSet. They affect no Node. */
  otherFaults: readonly Fault[];

  /** The groups come from files, which may be only a part of the policy. */
  isFromFiles?: boolean;

  group(name: string): Group | undefined;
  stateOf(name: string): GroupState;
  /** The groups that a Node with these labels might match, highest rank first. */
  candidates(labels: ReadonlyMap<string, string>): Group[];
}

/** Negative when `a` wins a key from `b`. */
export function compareRank(a: { priority: number; name: string }, b: { priority: number; name: string }): number {
  return b.priority - a.priority || compareText(a.name, b.name);
}

export function keysOf(template: Template = {}): FieldMaps<string> {
  return {
    labels: new Map(Object.entries(template.labels ?? {})),
    annotations: new Map(Object.entries(template.annotations ?? {})),
    taints: new Map(template.taints?.map((taint) => [taintId(taint), taint.value ?? ""])),
  };
}

/** Whether the group's template takes this label's value from the Node. */
export function computesLabel(group: Group | undefined, key: string): boolean {
  return !!group?.spec.template?.labelsFrom?.some((source) => source.key === key);
}

export function createGroup(name: string, spec: NodeGroupSpec): Group {
  const group = createPlainGroup(name, spec);
  if (!spec.compatibility || spec.appliedBy !== "Provisioner") return group;
  const template = {
    ...spec.template,
    labels: { ...spec.template?.labels, ...besideTemplate(name, "CloudEphemeral").labels },
  };
  const applied = createPlainGroup(name, { role: name, ...spec, appliedBy: "Drover", template });
  return { ...group, variant: { annotation: CLUSTER_API_ANNOTATION, group: { ...applied, declared: spec } } };
}

function createPlainGroup(name: string, spec: NodeGroupSpec): Group {
  const applies = spec.appliedBy !== "Provisioner";
  const writes = keysOf(applies ? spec.template : {});
  if (spec.role) writes.labels.set(ROLE_PREFIX + spec.role, "");
  const takesOver = applies && spec.compatibility;
  if (takesOver) writes.annotations.set(DECKHOUSE.lastApplied, formatLastApplied(spec.template, spec.lastAppliedKeys));
  const roles = [...writes.labels].flatMap(([key, value]) => roleOf(key, value) ?? []);
  const joinTaints = spec.compatibility ? [DECKHOUSE.joinTaint] : [];
  const namedTaints = [
    ...(spec.template?.taints ?? []),
    ...(spec.conditionalTemplates ?? []).flatMap(({ template }) => template.taints ?? []),
    ...(spec.startupTaints ?? []),
    ...joinTaints.map((key) => ({ key })),
  ];
  const predecessor = takesOver ? deckhousePredecessor(name, writes) : undefined;
  return {
    name,
    priority: spec.priority,
    spec,
    writes,
    roles,
    joinTaints,
    namedTaints,
    predecessor,
  };
}

export function createPolicy(
  unranked: readonly Group[],
  invalid: readonly InvalidGroup[] = [],
  otherFaults: readonly Fault[] = [],
): Policy {
  const groups = unranked.toSorted(compareRank);
  const byName = new Map(groups.map((group) => [group.name, group]));
  const invalidNames = new Set(invalid.map(({ name }) => name));
  return {
    groups,
    invalid: invalid.toSorted((a, b) => compareText(a.name, b.name)),
    otherFaults,
    group: (name) => byName.get(name),
    stateOf(name) {
      if (byName.get(name)?.spec.mode === "Enforce") return "enforced";
      return byName.has(name) || invalidNames.has(name) ? "frozen" : "deleted";
    },
    candidates: indexByLabel(groups),
  };
}

/** The policy with these groups, in the place of any of the same names. Of two with one name, the later counts. */
export function withGroups<P extends Policy>(policy: P, others: readonly Group[]): P {
  if (others.length === 0) return policy;
  const groups = [...new Map([...policy.groups, ...others].map((group) => [group.name, group])).values()];
  return { ...policy, ...createPolicy(groups, policy.invalid, policy.otherFaults) };
}

/** Files each group under one label that it requires, so that a Node's cost does not grow with the policy. */
function indexByLabel(groups: readonly Group[]): Policy["candidates"] {
  const everywhere: Group[] = [];
  const index = new Map<string, Map<string, Group[]>>();
  const requirements = new Map(groups.map((group) => [group, requiredLabels(group.spec.nodes)]));
  const demand = new Map<string, number>();
  for (const { id } of [...requirements.values()].flat()) demand.set(id, (demand.get(id) ?? 0) + 1);

  for (const [group, required] of requirements) {
    const [rarest] = required.sort((a, b) => (demand.get(a.id) ?? 0) - (demand.get(b.id) ?? 0));
    if (!rarest) {
      everywhere.push(group);
      continue;
    }
    const byValue = index.get(rarest.key) ?? new Map<string, Group[]>();
    index.set(rarest.key, byValue);
    for (const value of new Set(rarest.values)) {
      if (!byValue.has(value)) byValue.set(value, []);
      byValue.get(value)?.push(group);
    }
  }
  return (labels) => {
    const found = [...everywhere];
    for (const [key, value] of labels) {
      const filed = index.get(key)?.get(value);
      if (filed) found.push(...filed);
    }
    return found.sort(compareRank);
  };
}

interface Requirement {
  id: string;
  key: string;
  values: string[];
}

function requiredLabels({ matchLabels = {}, matchExpressions = [] }: Selector): Requirement[] {
  return [
    ...Object.entries(matchLabels).map(([key, value]) => ({ key, values: [value] })),
    ...matchExpressions.filter(({ operator }) => operator === "In"),
  ].map(({ key, values = [] }) => ({ key, values, id: `${key}=${values}` }));
}

/** Every fault, worded for a user. */
export function describeFaults({ invalid, otherFaults }: Policy): string[] {
  return [...invalid.flatMap(({ faults }) => faults), ...otherFaults].map(formatFault);
}
