/** Warnings about groups that are valid but unlikely to do what their author meant. */

import {
  isAutoscalerTaint,
  isKubernetesKey,
  isManagedTaint,
  isReservedLabel,
  matchesTaint,
  OWN_PREFIX,
} from "../../api/keys.ts";
import { isGlob } from "../../api/syntax.ts";
import type { Fault } from "../../base/fault.ts";
import { dig } from "../../base/json.ts";
import { formatPath, type Path } from "../../files/place.ts";
import type { Group } from "../policy.ts";
import { findSparingRead, labelsReadBy, readsOf } from "../reads.ts";
import type { Predicate } from "../schema/predicate.ts";
import type { Selector } from "../schema/selector.ts";
import { faultAt } from "./check.ts";
import type { CompiledGroup } from "./groups.ts";

export function adviseOn(compiled: readonly CompiledGroup[]): Fault[] {
  const writers = new Map<string, Group[]>();
  for (const { group } of compiled) {
    for (const [key, value] of group?.writes.labels ?? []) {
      // A group that writes the very label that selects it changes nothing by that.
      if (group && group.spec.nodes.matchLabels?.[key] !== value)
        writers.set(key, [...(writers.get(key) ?? []), group]);
    }
  }
  return compiled.flatMap(({ group, resource }) =>
    group ? [...adviceFor(group, writers)].map(([path, message]) => faultAt(resource, ["spec", ...path], message)) : [],
  );
}

function* adviceFor(group: Group, writers: ReadonlyMap<string, Group[]>): Iterable<[Path, string]> {
  const { spec } = group;
  for (const { field, key, path, purpose } of readsOf(spec)) {
    const writer = field === "labels" && writers.get(key)?.[0];
    // An exclusion by role does see the roles that groups give.
    const isSeen = path[0] === "exclude" && !labelsReadBy(dig(spec, ...path) as Selector).includes(key);
    if (!writer || isSeen || (purpose !== "selects" && purpose !== "feeds")) continue;
    const [reader, remedy] =
      purpose === "selects"
        ? ["selectors do", "select by what that group selects by"]
        : [
            path.at(-1) === "when" ? "a conditional template does" : "labelsFrom does",
            "read what that label comes from",
          ];
    yield [
      path,
      `reads ${key}, which group ${writer.name} writes; ${reader} not see Drover's own labels, so ${remedy}`,
    ];
  }
  for (const [index, selector] of (spec.exclude ?? []).entries()) {
    if (labelsReadBy(selector).length === 0 && !selector.names && !selector.roles)
      yield [["exclude", index], "has no clause, so it excludes every Node; add one, or remove the entry"];
  }
  for (const list of ["removeLabels", "removeAnnotations"] as const) {
    for (const [index, removal] of (spec[list] ?? []).entries()) {
      const { key } = removal;
      const read = findSparingRead(spec, { field: list === "removeLabels" ? "labels" : "annotations", key }, removal);
      if (key.startsWith(OWN_PREFIX) || (list === "removeLabels" && isReservedLabel(key)))
        yield [[list, index, "key"], "is always spared; remove the entry"];
      else if (isGlob(key) && isKubernetesKey(key))
        yield [[list, index, "key"], "no glob matches a key of kubernetes.io or k8s.io; name the exact key"];
      else if (read)
        yield [
          [list, index, "key"],
          `is spared, since spec.${formatPath(read.path)} reads it; remove the entry, or read another key`,
        ];
    }
  }
  for (const [index, { pattern = "" }] of (spec.template?.labelsFrom ?? []).entries()) {
    if (/^\^|\$$|\(\.|\\d/.test(pattern))
      yield [
        ["template", "labelsFrom", index, "pattern"],
        "looks like a regular expression, but is a glob; write * for each part to capture",
      ];
  }
  for (const [index, { when, template }] of (spec.conditionalTemplates ?? []).entries()) {
    const path = ["conditionalTemplates", index, "when"];

    if (template.taints && holdsWhenWell(when)) yield [path, `${WHEN_WELL}, so it taints the healthy Nodes; ${INVERT}`];
  }
  for (const [index, { when }] of (spec.cordon?.rules ?? []).entries()) {
    const path = ["cordon", "rules", index, "when"];
    if (holdsWhenWell(when)) yield [path, `${WHEN_WELL}, so it cordons the healthy Nodes; ${INVERT}`];
    if (isMadeTrue(when, group))
      yield [
        path,
        "holds on every member, since the group's own template sets all that it reads; read a key that something else sets",
      ];
  }
  for (const [index, { key }] of (spec.removeTaints ?? []).entries()) {
    if (isGlob(key) && isAutoscalerTaint(key)) {
      yield [["removeTaints", index, "key"], "no glob matches an autoscaler's taints; name the exact key"];
    }
    if (!isManagedTaint(key)) continue;
    const effect = isGlob(key) ? "no glob matches its taints; name the exact key" : "it may put the taint back";
    yield [["removeTaints", index, "key"], `Kubernetes manages this prefix, and ${effect}`];
  }
}

const WHEN_WELL = "holds while those DaemonSets' pods are Ready";
const INVERT = "write not: {daemonSets: [...]} for the Nodes that lack one";

function holdsWhenWell({ daemonSets, anyOf = [], ...rest }: Predicate): boolean {
  return Object.keys(rest).length === 0 && (anyOf.length > 0 ? anyOf.some(holdsWhenWell) : daemonSets !== undefined);
}

/** Whether it reads only keys, and the group's template gives each what it asks for. */
function isMadeTrue(when: Predicate, group: Group): boolean {
  const { matchLabels = {}, matchExpressions = [], roles, annotations = [], taints = [], anyOf, ...rest } = when;
  const { writes } = group;
  const has = (found: string | undefined, wanted: string | undefined): boolean =>
    found !== undefined && (wanted ?? found) === found;
  return (
    Object.keys(when).length > 0 &&
    Object.keys(rest).length === 0 &&
    Object.entries(matchLabels).every(([key, value]) => has(writes.labels.get(key), value)) &&
    matchExpressions.every(({ key, operator, values = [] }) =>
      operator === "Exists"
        ? writes.labels.has(key)
        : operator === "In" && values.some((value) => has(writes.labels.get(key), value)),
    ) &&
    (roles?.some((role) => group.roles.includes(role)) ?? true) &&
    annotations.every(({ key, value }) => has(writes.annotations.get(key), value)) &&
    taints.every((taint) =>
      [...writes.taints].some(([id, value]) => matchesTaint(taint, id) && has(value, taint.value)),
    ) &&
    (anyOf?.some((clauses) => isMadeTrue(clauses, group)) ?? true)
  );
}
