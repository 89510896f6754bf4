/** From resources to a policy. One bad group never spoils the others. */

import { DroverError } from "../../base/errors.ts";
import type { Fault } from "../../base/fault.ts";
import { dig, digList, digText } from "../../base/json.ts";
import { LIMITS } from "../../files/limits.ts";
import { parseResources, type Resource } from "../../files/resources.ts";
import { createGroup, createPolicy, type Group, type InvalidGroup, type Policy } from "../policy.ts";
import { type NodeGroupSpec, nodeGroupSpec } from "../schema/node-group.ts";
import { rule } from "../schema/parts.ts";
import { findUntrustedGrant } from "../trust.ts";
import { checkResource, faultAt } from "./check.ts";
import { inDeckhouseTerms, isDeckhouseGroup, translateDeckhouse } from "./deckhouse.ts";
import { categorize, checkType } from "./kinds.ts";
import { salvage } from "./salvage.ts";
import { checkTextSize } from "./size.ts";

export interface CompiledGroup {
  name: string;
  /** In native form. */
  resource: Resource;
  deckhouse: boolean;
  group?: Group;
  /** Of an unknown kind that cannot be a NodeGroup: its faults are reported, and hold no Node. */
  isUnknownKind?: true;
  faults: Fault[];
}

const trustedSpec = nodeGroupSpec.check(
  rule((spec, report) => {
    const untrusted = findUntrustedGrant(spec);
    if (untrusted) report(untrusted.path, untrusted.message);
  }),
);

/** Reads NodeGroups from YAML or JSON text. Invalid ones are in the result's `invalid`; unreadable text throws. */
export function parsePolicy(text: string, source = "policy"): Policy {
  checkTextSize(text, source);
  return compilePolicy(parseResources(text, source));
}

export function compilePolicy(resources: readonly Resource[]): Policy {
  return assemblePolicy(compileGroups(resources));
}

export function compileGroups(resources: readonly Resource[]): CompiledGroup[] {
  const own = resources.filter((resource) => ["group", "unknown"].includes(categorize(resource)));
  const excess = own[LIMITS.groupsInFile];
  if (excess)
    throw new DroverError(
      `${excess.source}: holds more than the limit of ${LIMITS.groupsInFile} groups; split it, or check the path`,
    );
  return own.map((resource) => {
    if (categorize(resource) === "group") return compileGroup(resource);
    return { name: nameOf(resource), resource, deckhouse: false, isUnknownKind: true, faults: checkType(resource) };
  });
}

export function compileGroup(original: Resource): CompiledGroup {
  const deckhouse = isDeckhouseGroup(original.value);
  const { resource, faults } = deckhouse
    ? translateDeckhouse(original)
    : { resource: original, faults: checkType(original) };
  const checked = checkResource(resource, trustedSpec);
  faults.push(...(deckhouse ? checked.faults.map(inDeckhouseTerms) : checked.faults));
  const name = nameOf(resource);
  const group = checked.spec && faults.length === 0 ? createGroup(name, checked.spec) : undefined;
  return { name, resource, deckhouse, group, faults };
}

/**
 * For a group of the cluster. One that a sweep has found valid, as it is now, need not be checked again. The API server has
 * filled in its defaults and dropped its empty fields.
 */
export function compileUnlessSwept(resource: Resource): CompiledGroup {
  const { value } = resource;
  const isValid = (condition: unknown): boolean =>
    dig(condition, "type") === "Valid" && dig(condition, "status") === "True";
  const isSwept =
    dig(value, "status", "observedGeneration") === dig(value, "metadata", "generation") &&
    digList(value, "status", "conditions").some(isValid) &&
    !isDeckhouseGroup(value);
  const spec = value.spec as NodeGroupSpec;
  if (!isSwept || findUntrustedGrant(spec)) return compileGroup(resource);
  return { name: nameOf(resource), resource, deckhouse: false, group: createGroup(nameOf(resource), spec), faults: [] };
}

function nameOf({ value, source }: Resource): string {
  return digText(value, "metadata", "name") || `(unnamed, in ${source})`;
}

export function assemblePolicy(all: readonly CompiledGroup[]): Policy {
  const compiled = all.filter(({ isUnknownKind }) => !isUnknownKind);
  const otherFaults = all.flatMap(({ isUnknownKind, faults }) => (isUnknownKind ? faults : []));
  // A native group replaces the Deckhouse group that it was imported from, so both can exist during a move.
  const native = new Set(compiled.filter(({ deckhouse }) => !deckhouse).map(({ name }) => name));
  const active = compiled.filter(({ name, deckhouse }) => !deckhouse || !native.has(name));
  const counts = new Map<string, number>();
  for (const { name } of active) counts.set(name, (counts.get(name) ?? 0) + 1);

  const groups: Group[] = [];
  const invalid: InvalidGroup[] = [];
  for (const { name, resource, group, faults } of active) {
    // Letting one of two namesakes win would make the order of files matter.
    const repeated = counts.get(name) !== 1;
    if (group && !repeated) groups.push(group);
    else {
      const clash = repeated
        ? [faultAt(resource, ["metadata", "name"], `the group ${name} is repeated; keep or rename one`)]
        : [];
      invalid.push({ name, faults: [...clash, ...faults], ...salvage(resource.value.spec) });
    }
  }
  return createPolicy(groups, invalid, otherFaults);
}
