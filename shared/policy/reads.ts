/** The one list of what a group reads and sets. Cleanup, trust and `validate` use it, so none can forget a field. */

import { keyInPath } from "../api/field-path.ts";
import type { Field } from "../api/fields.ts";
import { LEGACY_ROLE_LABEL, ROLE_PREFIX } from "../api/keys.ts";
import { matchesGlob } from "../api/syntax.ts";
import { digText } from "../base/json.ts";
import { oncePer } from "../base/once.ts";
import type { GroupTemplate } from "./schema/group-template.ts";
import type { KeyRemoval, NodeGroupSpec } from "./schema/node-group.ts";
import type { Predicate } from "./schema/predicate.ts";
import type { Selector } from "./schema/selector.ts";

export interface PredicateUse {
  path: PropertyKey[];
  predicate: Predicate;
  /**
   * `selects` and `feeds` see the Node without Drover's changes. `steers` (a startup taint or a topology), `judges` and `cleans` see it
   * with its templates.
   */
  purpose: "selects" | "feeds" | "steers" | "judges" | "cleans";
}

export interface TemplateUse {
  path: PropertyKey[];
  template: GroupTemplate;
  /** A member has the keys always, while this predicate holds, or while Drover has it cordoned. */
  applies: "always" | Predicate | "whileCordoned";
}

/** A label, an annotation or a taint's key that a group reads. */
export interface Read extends Pick<PredicateUse, "path" | "purpose"> {
  field: Field;
  key: string;
}

export function predicatesOf(spec: NodeGroupSpec): PredicateUse[] {
  const uses: PredicateUse[] = [];
  const add = (purpose: PredicateUse["purpose"], predicate: Predicate | undefined, ...path: PropertyKey[]): void => {
    if (predicate) uses.push({ path, predicate, purpose });
  };
  add("selects", spec.nodes, "nodes");
  for (const [at, selector] of entries(spec.exclude)) add("selects", selector, "exclude", at);
  for (const [at, { when }] of entries(spec.conditionalTemplates))
    add("feeds", when, "conditionalTemplates", at, "when");
  for (const [at, { until }] of entries(spec.startupTaints)) add("steers", until, "startupTaints", at, "until");
  for (const [at, { when }] of entries(spec.cordon?.rules)) add("judges", when, "cordon", "rules", at, "when");
  add("judges", spec.cordon?.uncordonWhen, "cordon", "uncordonWhen");
  add("judges", spec.cordon?.startWhen, "cordon", "startWhen");
  add("judges", spec.cordon?.drain?.startWhen, "cordon", "drain", "startWhen");
  add("judges", spec.rollout?.healthy, "rollout", "healthy");
  add("judges", spec.rollout?.startWhen, "rollout", "startWhen");
  for (const list of ["removeTaints", "removeLabels", "removeAnnotations"] as const)
    for (const [at, { when }] of entries<KeyRemoval>(spec[list])) add("cleans", when, list, at, "when");
  return uses;
}

export function templatesOf({ template, conditionalTemplates, cordon }: NodeGroupSpec): TemplateUse[] {
  const uses: TemplateUse[] = [];
  const add = (applies: TemplateUse["applies"], keys: GroupTemplate | undefined, ...path: PropertyKey[]): void => {
    if (keys) uses.push({ path, template: keys, applies });
  };
  add("whileCordoned", cordon?.whileCordoned, "cordon", "whileCordoned");
  for (const [at, rule] of entries(cordon?.rules))
    add("whileCordoned", rule.whileDrained, "cordon", "rules", at, "whileDrained");
  add("always", template, "template");
  for (const [at, entry] of entries(conditionalTemplates))
    add(entry.when, entry.template, "conditionalTemplates", at, "template");
  return uses;
}

function entries<T>(list: readonly T[] = []): Iterable<[number, T]> {
  return list.entries();
}

export const readsOf: (spec: NodeGroupSpec) => Read[] = oncePer((spec) => {
  const byPredicates = predicatesOf(spec).flatMap(({ path, predicate, purpose }) =>
    clauseSets(predicate)
      .flatMap(keysReadBy)
      // A cleanup entry that looks at the very key which it removes does not depend on keeping it.
      .filter(({ key }) => purpose !== "cleans" || !matchesGlob(digText(spec, ...path.slice(0, -1), "key") ?? "", key))
      .map((read) => ({ ...read, path, purpose })),
  );
  const byComputedLabels = templatesOf(spec).flatMap(({ path, template: { labelsFrom = [] } }) =>
    labelsFrom.flatMap(({ fieldPath }, at): Read[] => {
      const read = keyInPath(fieldPath);
      return read ? [{ ...read, path: [...path, "labelsFrom", at, "fieldPath"], purpose: "feeds" }] : [];
    }),
  );
  const byTopology = (["cordon", "rollout"] as const).flatMap((section): Read[] => {
    const key = spec[section]?.topologyKey;
    return key ? [{ field: "labels", key, path: [section, "topologyKey"], purpose: "steers" }] : [];
  });
  return [...byPredicates, ...byComputedLabels, ...byTopology];
});

function keysReadBy(clauses: Predicate): Pick<Read, "field" | "key">[] {
  return [
    ...[...labelsReadBy(clauses), ...roleLabels(clauses)].map((key) => ({ field: "labels", key }) as const),
    ...(clauses.annotations ?? []).map(({ key }) => ({ field: "annotations", key }) as const),
    ...(clauses.taints ?? []).map(({ key }) => ({ field: "taints", key }) as const),
  ];
}

/**
 * The read on whose account this entry of cleanup spares the key. An entry that has the exact key and a `when` says
 * when a signal has served, so it may remove one that only judges the Node.
 */
export function findSparingRead(
  spec: NodeGroupSpec,
  { field, key }: Pick<Read, "field" | "key">,
  removal: KeyRemoval,
): Read | undefined {
  const isDeliberate = removal.key === key && removal.when !== undefined;
  return readsOf(spec).find(
    (read) =>
      read.field === field && read.key === key && !(isDeliberate && ["judges", "cleans"].includes(read.purpose)),
  );
}

/** The labels and annotations that a group may set on a member. */
export const keysSetBy: (spec: NodeGroupSpec) => ReadonlySet<string> = oncePer((spec) => {
  const keys = templatesOf(spec).flatMap(({ template: { labels, annotations, labelsFrom = [] } }) => [
    ...Object.keys({ ...labels, ...annotations }),
    ...labelsFrom.map(({ key }) => key),
  ]);
  return new Set(spec.role ? [...keys, ROLE_PREFIX + spec.role] : keys);
});

export function labelsReadBy(selector: Selector): string[] {
  return [...Object.keys(selector.matchLabels ?? {}), ...(selector.matchExpressions ?? []).map(({ key }) => key)];
}

export function roleLabels({ roles }: Selector): string[] {
  return roles ? [...roles.map((role) => ROLE_PREFIX + role), LEGACY_ROLE_LABEL] : [];
}

/** The predicate, and those inside it. */
export function clauseSets(predicate: Predicate): Predicate[] {
  const { anyOf = [], not } = predicate;
  return [predicate, ...[...anyOf, ...(not ? [not] : [])].flatMap(clauseSets)];
}

/** The DaemonSets that a predicate names, as `namespace/name`. */
export function daemonSetsIn(predicate: Predicate): string[] {
  return clauseSets(predicate).flatMap(({ daemonSets = [] }) => daemonSets);
}
