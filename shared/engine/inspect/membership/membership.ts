/** Makes the membership for each state that a group can be in. The later steps read this data, and not the state. */

import { DEFAULT_BUDGET } from "../../../policy/defaults.ts";
import type { Group, InvalidGroup } from "../../../policy/policy.ts";
import type { DrainTerms } from "../../../policy/schema/cordon.ts";
import type { CordonLimits, Membership } from "../../model/index.ts";

export function enforcedMembership(group: Group, maybeExcluded: boolean): Membership {
  const { name, priority, spec } = group;
  return {
    name,
    priority,
    group,
    enforced: group,
    governs: true,
    doubt: maybeExcluded ? "a role from an invalid group may exclude the Node" : undefined,
    startupTaints: spec.startupTaints ?? [],
    cordon: limitsOf(group, spec.cordon?.drain),
  };
}

/** `hasJoined` says that the group was enforced when the Node joined. If it was not, it added no startup taint. */
export function observingMembership(group: Group, hasJoined: boolean): Membership {
  const { name, priority, spec, awaits } = group;
  return {
    name,
    priority,
    group,
    governs: !!awaits,
    holdsJoin: awaits === "review" ? `the next sweep to review group ${name}` : undefined,
    startupTaints: hasJoined ? (spec.startupTaints ?? []) : [],
    protects: {
      taints: group.namedTaints,
      why: `group ${name} names it, and is ${awaits ? "not accepted" : "in Observe"}`,
    },
    cordon: limitsOf(group, sparing(spec.cordon?.drain)),
  };
}

export function invalidMembership({
  name,
  priority = Infinity,
  observing,
  taintKeys,
  cordon,
}: InvalidGroup): Membership {
  return {
    name,
    priority,
    governs: !observing,
    holdsJoin: observing ? undefined : `group ${name}, which may match, to be valid`,
    startupTaints: [],
    holdsStartup: observing ? undefined : { keys: taintKeys, waitsFor: `group ${name} to be valid` },
    protects: { taints: taintKeys.map((key) => ({ key })), why: `group ${name} names it, and is invalid` },
    cordon: cordon && { ...cordon, drain: sparing(cordon.drain) },
    unknownLimits: `group ${name} may match but is invalid`,
    warning: `group ${name} may match but is invalid; what it wrote stays as it is`,
  };
}

/** For a group that selects by name, while the Node has only a `generateName`. */
export function undecidedMembership({ name, priority, spec, namedTaints }: Group): Membership {
  const governs = spec.mode === "Enforce";
  return {
    name,
    priority,
    governs,
    holdsJoin: governs ? "the Node to have a name" : undefined,
    startupTaints: [],
    protects: { taints: namedTaints, why: `group ${name} names it, and may match` },
  };
}

function limitsOf({ spec: { cordon } }: Group, drain: DrainTerms | undefined): CordonLimits | undefined {
  if (!cordon) return undefined;
  const { maxUnavailable = DEFAULT_BUDGET, topologyKey, windows, startWhen, cloudEvents } = cordon;
  return { maxUnavailable, topologyKey, windows, startWhen, cloudEvents, drain };
}

/** The terms without those that let more pods go than the defaults do. */
export function sparing(terms: DrainTerms | undefined): DrainTerms | undefined {
  if (!terms) return undefined;
  const { timeout: _, onTimeout: __, force, deleteEmptyDirData, ...rest } = terms;
  return { ...rest, ...(force === false && { force }), ...(deleteEmptyDirData === false && { deleteEmptyDirData }) };
}
