/** Who puts a label or a taint on the Nodes, and which groups read it. */

import { taintId } from "../../shared/api/keys.ts";
import { dig, digList, digText } from "../../shared/base/json.ts";
import { compareText } from "../../shared/base/text.ts";
import { inspectNode } from "../../shared/engine/index.ts";
import { formatPath, type Path } from "../../shared/files/place.ts";
import type { Group } from "../../shared/policy/policy.ts";
import { readsOf, templatesOf } from "../../shared/policy/reads.ts";
import type { Fleet } from "../fleet.ts";

export interface Key {
  key: string;
  value?: string;
}

export interface Setter {
  as: "label" | "taint";
  /** It is absent for what the Nodes have from their kubelets, or from anyone else. */
  group?: string;
  nodes: number;
  values: string[];
}

export interface Setters {
  /** How many Nodes have the key, of how many. */
  nodes: number;
  allNodes: number;
  setBy: Setter[];
  /** The groups whose selectors, predicates, computed labels or topology read the key. */
  readBy: { group: string; field: string }[];
}

export function settersOf({ key, value }: Key, { nodes, policy }: Fleet): Setters {
  const setters = new Map<string, Setter>();
  const isAsked = (found: string | undefined): found is string => found !== undefined && (value ?? found) === found;
  function add(as: Setter["as"], group: string | undefined, found: string | undefined, count: number): void {
    const setter = setters.get(`${as} ${group}`) ?? { as, group, nodes: 0, values: [] };
    setters.set(`${as} ${group}`, setter);
    setter.nodes += count;
    if (found !== undefined && !setter.values.includes(found)) setter.values.push(found);
  }
  for (const group of policy.groups)
    for (const [as, found] of declaredBy(group, key))
      if (found === undefined || isAsked(found)) add(as, group.name, found, 0);

  let having = 0;
  for (const node of nodes) {
    const label = digText(node.metadata.labels, key);
    const taints = (node.spec?.taints ?? []).filter((taint) => taint.key === key && isAsked(taint.value ?? ""));
    if (!isAsked(label) && taints.length === 0) continue;
    having++;
    const { record, enforced } = inspectNode({ node, policy });
    // No record lists a startup taint, or a key that the Node had already.
    const declaring = (as: Setter["as"]): string | undefined =>
      enforced.find((group) => declaredBy(group, key).some(([one]) => one === as))?.name;
    if (isAsked(label)) add("label", record.keys.labels.get(key)?.group ?? declaring("label"), label, 1);
    for (const taint of taints.slice(0, 1))
      add("taint", record.keys.taints.get(taintId(taint))?.group ?? declaring("taint"), taint.value ?? "", 1);
  }
  const readBy = policy.groups.flatMap(({ name: group, spec }) => {
    const paths = readsOf(spec)
      .filter((read) => read.key === key && read.field !== "annotations")
      .map(({ path }) => path as Path)
      .filter((path) => value === undefined || !wantsOther(dig(spec, ...(path as string[])), key, value));
    return [...new Set(paths.map(formatPath))].map((path) => ({ group, field: `spec.${path}` }));
  });
  const setBy = [...setters.values()].map((setter) => ({ ...setter, values: setter.values.sort(compareText) }));
  return { nodes: having, allNodes: nodes.length, setBy: setBy.sort((a, b) => b.nodes - a.nodes), readBy };
}

/** Whether the predicate holds only for other values of the label, as the selector of another pool does. */
function wantsOther(predicate: unknown, key: string, value: string): boolean {
  const isOther = (one: unknown): boolean =>
    dig(one, "key") === key && dig(one, "operator") === "In" && !digList(one, "values").includes(value);
  return (
    (digText(predicate, "matchLabels", key) ?? value) !== value || digList(predicate, "matchExpressions").some(isOther)
  );
}

/** The value is absent for a label that is computed for each Node. */
function declaredBy({ spec, writes }: Group, key: string): [Setter["as"], string | undefined][] {
  const templates = templatesOf(spec).map(({ template }) => template);
  const labels = [writes.labels.get(key), ...templates.map(({ labels }) => digText(labels, key))];
  const taints = [...templates.flatMap(({ taints = [] }) => taints), ...(spec.startupTaints ?? [])];
  const isComputed = templates.some(({ labelsFrom }) => labelsFrom?.some((source) => source.key === key));
  return [
    ...[...labels.filter((label) => label !== undefined), ...(isComputed ? [undefined] : [])].map(
      (label): ["label", string | undefined] => ["label", label],
    ),
    ...taints.filter((taint) => taint.key === key).map((taint): ["taint", string] => ["taint", taint.value ?? ""]),
  ];
}
