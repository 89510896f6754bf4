/** Every dependent that reads a label or tolerates a taint, and what would become of it if no Node had the label. */

import type { Node } from "../../api/node.ts";
import { isReady } from "../../api/node.ts";
import type { Toleration } from "../../api/pod.ts";
import { compareText } from "../../base/text.ts";
import { findShapeMisfit, siteOfNode } from "../fit/fit.ts";
import { describeWorkload } from "../fit/pods.ts";
import { bySelector } from "../fit/rules/selector.ts";
import { isLeavingService } from "../inspect/out-of-service.ts";
import type {
  Demand,
  Dependent,
  Dependents,
  Homes,
  Move,
  NodeRequirement,
  Placement,
  Selectors,
  Workload,
} from "../model/index.ts";
import { findLoss, findLostHome, homesOf, withListedDevices } from "./compare.ts";
import { nextDemandsOf, successorOf } from "./demands.ts";
import { findShortages } from "./replicas/workloads.ts";

/** The worst first. */
const EFFECTS = ["stranded", "short", "waiting", "running", "narrowed", "widened", "unaffected", "tolerates"] as const;
export type UseEffect = (typeof EFFECTS)[number];

export interface Use extends Workload {
  effect: UseEffect;
  pods: number;
  why: string;
}

export interface Uses {
  dependents: Use[];
  /** The selectors that name the key, in a form that Drover cannot read. */
  unread: string[];
}

export interface UsesInput {
  key: string;
  /** Without it, any value counts. */
  value?: string;
  nodes: readonly Node[];
  dependents: Dependents;
  selectors: Selectors;
  /** Some Node or group has a taint of this key, so a toleration of every taint is a use of it. */
  isTaint: boolean;
}

export function findUses(input: UsesInput): Uses {
  const { key, value, nodes, dependents, selectors } = input;
  const moves = nodes.map((node): Move => {
    const before = siteOfNode(node);
    const found = before.labels.get(key);
    const labels = { get: (one: string) => (one === key ? undefined : before.labels.get(one)) };
    const after = found !== undefined && (value ?? found) === found ? { ...before, labels } : before;
    return { standing: isReady(node) && !isLeavingService(node) ? "working" : "resting", before, after };
  });
  const homes = homesOf(
    moves.filter(({ before, after }) => before !== after),
    () => moves,
  );
  const reads = (demand: Demand): boolean => !!whyRead(demand.placement, input);
  const short = new Map<Dependent, string>();
  for (const shortage of findShortages(homes, dependents, reads))
    if (shortage) short.set(shortage.demand.dependent, shortage.misfit.why);

  const outdated = outdatedAmong(homes, dependents);
  const uses = new Map<string, Use>();
  for (const dependent of [...dependents.all(), ...selectors.dependents]) {
    const next = nextDemandsOf(dependent, dependents).map((demand) => useBy(demand, homes, short, input));
    const isOld = (one: Demand): boolean =>
      one.placed > 0 && kubeletSelects(one.placement, input) && !selects(successorOf(one, dependents).placement, input);
    const old = (outdated.has(dependent) || dependent.demands.some(isOld)) && {
      dependent,
      effect: "running" as const,
      why: "its template can do without it, but some of its pods cannot",
    };
    for (const { dependent: owner, effect, why } of [...next, old].filter((use) => !!use)) {
      const { namespace, kind, name } = owner;
      const id = describeWorkload(owner);
      if (rankOf(effect) >= rankOf(uses.get(id)?.effect)) continue;
      const pods = owner.demands.reduce((sum, demand) => sum + demand.pods, 0);
      uses.set(id, { kind, namespace, name, effect, pods, why });
    }
  }
  return {
    dependents: [...uses]
      .sort(([a, one], [b, other]) => rankOf(one.effect) - rankOf(other.effect) || compareText(a, b))
      .map(([, use]) => use),
    unread: selectors.unknown.filter(({ text }) => text.includes(key)).map(({ id, field }) => `the ${field} of ${id}`),
  };
}

/** The workloads with a pod that needs the label on its Node, where the pod that would replace it does not. */
function outdatedAmong({ changed }: Homes, dependents: Dependents): Set<Dependent> {
  const outdated = new Set<Dependent>();
  for (const { before, after } of changed) {
    for (const demand of dependents.on(before.name) ?? []) {
      const isEnded = bySelector(demand.placement, after) && !bySelector(demand.placement, before);
      if (isEnded && !bySelector(successorOf(demand, dependents).placement, after)) outdated.add(demand.dependent);
    }
  }
  return outdated;
}

function rankOf(effect: UseEffect | undefined): number {
  return effect ? EFFECTS.indexOf(effect) : EFFECTS.length;
}

function useBy(
  next: Demand,
  homes: Homes,
  short: ReadonlyMap<Dependent, string>,
  input: UsesInput,
): { dependent: Dependent; effect: UseEffect; why: string } | undefined {
  const why = whyRead(next.placement, input);
  const { dependent, fixedTo } = next;
  const tolerations = dependent.resource ? [] : next.placement.tolerations.filter((one) => isAbout(one, input));
  const isTolerated = tolerations.some(({ key }) => key);
  if (!why && tolerations.length === 0) return undefined;
  if (!why) return { dependent, effect: "tolerates", why: `it tolerates ${isTolerated ? "the" : "every"} taint` };
  const demand = withListedDevices(next, homes);
  const { placement } = demand;
  const as = (effect: UseEffect, text = why): ReturnType<typeof useBy> => ({
    dependent,
    effect,
    why: isTolerated ? `${text}; it also tolerates the taint` : text,
  });
  if (fixedTo) return as(kubeletSelects(placement, input) ? "running" : "unaffected");
  const loss = findLoss(demand, homes);
  if (loss) return as("stranded", loss.misfit.why);
  if (short.has(dependent)) return as("short", short.get(dependent));
  if (findLostHome(demand, homes)) return as("narrowed");
  if (
    homes.changed.some(({ before, after }) => findShapeMisfit(placement, before) && !findShapeMisfit(placement, after))
  )
    return as("widened");
  return as(selects(placement, input) && !homes.before.find(placement) ? "waiting" : "unaffected");
}

function names({ key: own, operator, values, isField }: NodeRequirement, { key, value }: UsesInput): boolean {
  return (
    own === key && !isField && (value === undefined || !["In", "NotIn"].includes(operator) || values.includes(value))
  );
}

/** Whether it asks for Nodes that have the label. */
function selects(placement: Placement, input: UsesInput): boolean {
  return requirementsOf(placement).some(
    ([requirement]) => names(requirement, input) && !["NotIn", "DoesNotExist"].includes(requirement.operator),
  );
}

/** A kubelet that restarts ends the pods whose selector or node affinity no longer holds. It checks no spread or volume. */
function kubeletSelects(placement: Placement, input: UsesInput): boolean {
  return selects({ ...placement, ties: [], topologyKeys: [] }, input);
}

/** Each with the part of the pod that it comes from. */
export function requirementsOf({
  selector,
  affinity = [],
  ties,
  topologyKeys,
}: Placement): [NodeRequirement, string][] {
  const by =
    (title: string) =>
    (requirement: NodeRequirement): [NodeRequirement, string] => [requirement, title];
  return [
    ...selector.map(([key, value]) => ({ key, operator: "In", values: [value] })).map(by("its nodeSelector")),
    ...affinity.flat().map(by("its node affinity")),
    ...ties.flatMap(({ name, terms, isFirstTermEnough }) =>
      terms
        .slice(0, isFirstTermEnough ? 1 : undefined)
        .flat()
        .map(by(name)),
    ),
    ...topologyKeys.map((key) => ({ key, operator: "Exists", values: [] })).map(by("its topology")),
  ];
}

function whyRead(placement: Placement, input: UsesInput): string | undefined {
  const [, title] = requirementsOf(placement).find(([requirement]) => names(requirement, input)) ?? [];
  if (title) return `${title} names it`;
  return placement.prefers?.some((requirement) => names(requirement, input))
    ? "it steers by the label, and can do without it"
    : undefined;
}

function isAbout(toleration: Toleration, { key, value, isTaint }: UsesInput): boolean {
  if (!toleration.key) return isTaint && toleration.operator === "Exists";
  return (
    toleration.key === key &&
    (value === undefined || toleration.operator === "Exists" || (toleration.value ?? "") === value)
  );
}
