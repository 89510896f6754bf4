/** Keeps a kubelet from earning a privilege by what it says of itself. */

import { keyInPath } from "../api/field-path.ts";
import { isPrivilegedLabel, isRestrictedLabel, roleOf } from "../api/keys.ts";
import { clauseSets, labelsReadBy, type TemplateUse, templatesOf } from "./reads.ts";
import type { GroupTemplate } from "./schema/group-template.ts";
import type { NodeGroupSpec } from "./schema/node-group.ts";
import type { Predicate } from "./schema/predicate.ts";
import type { Selector } from "./schema/selector.ts";
import type { Template } from "./schema/template.ts";

const CONTROL_PLANE_ROLES = ["control-plane", "master"];

interface Grant {
  path: PropertyKey[];
  what: string;
  /** How a kubelet could come by it, and the way out. */
  problem?: string;
}

export function findUntrustedGrant(spec: NodeGroupSpec): { path: PropertyKey[]; message: string } | undefined {
  if (spec.trustKubeletLabels) return undefined;
  const grant = [...roleGrants(spec), ...templatesOf(spec).flatMap((use) => grantsBy(use, spec))].find(
    ({ problem }) => problem,
  );
  return (
    grant && {
      path: grant.path,
      message: `grants ${grant.what}, but ${grant.problem}, or set trustKubeletLabels: true`,
    }
  );
}

/** The first label of the template that carries a privilege. */
export function findGrantedLabel(template: Template | undefined): string | undefined {
  return Object.entries(template?.labels ?? {}).find(([key, value]) => isGrant(key, value))?.[0];
}

function roleGrants(spec: NodeGroupSpec): Grant[] {
  const { role = "", nodes } = spec;
  if (!CONTROL_PLANE_ROLES.includes(role)) return [];
  return [{ path: ["role"], what: `the role ${role}`, problem: findOpenDoor(spec, isAnchored(nodes)) }];
}

function grantsBy({ path, template, applies }: TemplateUse, spec: NodeGroupSpec): Grant[] {
  if (applies === "whileCordoned") {
    const problem = "a kubelet can bring that state about by its own labels and conditions; use another key";
    return labelGrants(template, path, problem);
  }
  // What chooses among the members is safe as long as no kubelet can choose to be a member.
  const door = findOpenDoor(spec, isAnchored(spec.nodes) || labelsReadBy(spec.nodes).every(isPrivilegedLabel));
  if (applies === "always") {
    const isApplied = spec.appliedBy !== "Provisioner" || spec.compatibility;
    const fixed = isApplied ? labelGrants(template, path, findOpenDoor(spec, isAnchored(spec.nodes))) : [];
    return [...fixed, ...computedGrants(template, path, door)];
  }
  const problem =
    isFirm(applies) && (isAnchored(applies) || isAnchored(spec.nodes))
      ? door
      : "a kubelet can make its `when` hold; read only names with a literal prefix, roles, labels that kubelets cannot set, and time";
  return [...labelGrants(template, path, problem), ...computedGrants(template, path, problem)];
}

function labelGrants(template: Template | undefined, path: PropertyKey[], problem: string | undefined): Grant[] {
  return Object.entries(template?.labels ?? {})
    .filter(([key, value]) => isGrant(key, value))
    .map(([key]) => ({ path: [...path, "labels", key], what: `the label ${key}`, problem }));
}

function computedGrants(template: GroupTemplate | undefined, path: PropertyKey[], door: string | undefined): Grant[] {
  return (template?.labelsFrom ?? []).flatMap(({ key, fieldPath }, index) => {
    if (!CONTROL_PLANE_ROLES.some((role) => isGrant(key, role))) return [];
    const read = keyInPath(fieldPath);
    const isSound = fieldPath === "metadata.name" || (read?.field === "labels" && isPrivilegedLabel(read.key));
    const problem = isSound
      ? door
      : `a kubelet sets ${fieldPath} itself; read metadata.name or a label that kubelets cannot set`;
    return { path: [...path, "labelsFrom", index, "key"], what: `the label ${key}`, problem };
  });
}

function isGrant(key: string, value: string): boolean {
  return isRestrictedLabel(key) || CONTROL_PLANE_ROLES.includes(roleOf(key, value) ?? "");
}

function findOpenDoor({ exclude = [] }: NodeGroupSpec, isClosed: boolean): string | undefined {
  if (!isClosed)
    return "any kubelet can claim to match spec.nodes; select by a name with a literal prefix or by a label that kubelets cannot set";
  const hatch = exclude.flatMap(labelsReadBy).find((key) => !isPrivilegedLabel(key));
  return (
    hatch &&
    `a kubelet can slip past spec.exclude by dropping ${hatch}; exclude by name, role or a label that kubelets cannot set`
  );
}

/** Clauses are ANDed, so one that a kubelet cannot satisfy at will is enough. */
function isAnchored({ names, roles, matchLabels = {}, matchExpressions = [] }: Selector): boolean {
  return (
    roles !== undefined ||
    names?.every((glob) => !/^[*?]/.test(glob)) ||
    Object.keys(matchLabels).some(isPrivilegedLabel) ||
    matchExpressions.some(({ key, operator }) => (operator === "In" || operator === "Exists") && isPrivilegedLabel(key))
  );
}

/** Whether a kubelet has no say in any of its clauses. */
function isFirm(predicate: Predicate): boolean {
  const firm = ["names", "roles", "matchLabels", "matchExpressions", "olderThan", "window", "anyOf", "not"];
  return clauseSets(predicate).every(
    (clauses) =>
      Object.keys(clauses).every((clause) => firm.includes(clause)) && labelsReadBy(clauses).every(isPrivilegedLabel),
  );
}
