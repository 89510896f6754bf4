/** The shapes of a group's Nodes, which stand in for them while the pool has none. */

import { fieldsOf } from "../../api/fields.ts";
import { HOSTNAME_LABEL, ROLE_PREFIX, taintId } from "../../api/keys.ts";
import type { Node } from "../../api/node.ts";
import { nameOf } from "../../api/node.ts";
import { oncePer } from "../../base/once.ts";
import { timestamp } from "../../base/text.ts";
import type { Selector } from "../../policy/schema/selector.ts";
import { siteOfNode } from "../fit/fit.ts";
import { isExtended } from "../fit/requests.ts";
import { undo } from "../inspect/record/record.ts";
import { ageOf } from "../inspect/time.ts";
import type { NodePlan, PoolShape, Pools, RolloutStates } from "../model/index.ts";
import { formatTaint } from "../shape/change.ts";

const MAX_SHAPES = 8;

const KEPT_MS = 30 * 24 * 3_600_000;
/** A shape that is still there is dated anew only this often, so that a steady fleet causes no writes. */
const RENEWED_MS = 24 * 3_600_000;
/** Every Node has these, so a pod that selects them asks for no pool. */
export const PLATFORM_LABELS = ["kubernetes.io/os", "kubernetes.io/arch"];

/** The Node as it registered, less what is that one machine's own. */
function shapeOf({ node, record }: NodePlan, now: Date): PoolShape {
  const name = nameOf(node);
  const base = undo(fieldsOf(node), record.keys);
  const instance = node.spec?.providerID?.split("/").at(-1);
  const labels = [...base.labels].filter(
    ([key, value]) => key !== HOSTNAME_LABEL && value !== name && value !== instance,
  );
  const { taints, allocatable } = siteOfNode(node, base);
  return {
    name,
    labels: Object.fromEntries(labels),
    taints: taints.length > 0 ? [...taints] : undefined,
    allocatable: allocatable && Object.fromEntries(allocatable),
    seen: timestamp(now),
  };
}

/** The memory of Nodes of one type differs by a few pages, so it tells no shapes apart. */
const traitsOf = oncePer(({ labels, taints = [], allocatable = {} }: PoolShape) => [
  ...Object.entries(allocatable).flatMap(([name, amount]) =>
    name === "cpu" || isExtended(name) ? `${amount} ${name}` : [],
  ),
  ...Object.entries(labels).map(([key, value]) => `${key}=${value}`),
  ...taints.map((taint) => formatTaint(taintId(taint), taint.value ?? "")),
]);

const identityOf = oncePer((shape: PoolShape) => traitsOf(shape).toSorted().join());

/** Adds the Node's shape to those that a sweep has found of each of its groups. */
export function addShape(found: Map<string, PoolShape[]>, plan: NodePlan, now: Date): void {
  const shape = plan.groups.length > 0 ? shapeOf(plan, now) : undefined;
  for (const group of plan.groups) found.set(group, mostDistinct([...(found.get(group) ?? []), shape as PoolShape]));
}

/** Of too many, the one goes that has the fewest traits to itself, and of such the last. */
function mostDistinct(shapes: readonly PoolShape[]): PoolShape[] {
  const kept = shapes.filter(
    (shape, at) => shapes.findIndex((other) => identityOf(other) === identityOf(shape)) === at,
  );
  while (kept.length > MAX_SHAPES) {
    const counts = new Map<string, number>();
    for (const trait of kept.flatMap(traitsOf)) counts.set(trait, (counts.get(trait) ?? 0) + 1);
    const own = kept.map((shape) => traitsOf(shape).filter((trait) => counts.get(trait) === 1).length);
    kept.splice(own.lastIndexOf(Math.min(...own)), 1);
  }
  return kept;
}

/** The pools with what a sweep has found. A group that has no state any more is forgotten. */
export function rememberShapes(known: Pools, found: Pools, states: RolloutStates, now: Date): Pools {
  const pools = new Map<string, PoolShape[]>();
  for (const [group, { hold, stop }] of states) {
    const fresh = found.get(group) ?? [];
    const isReplaced = (shape: PoolShape): boolean => {
      const isThere = fresh.some((one) => identityOf(one) === identityOf(shape));
      return ageOf(shape.seen, now) > (isThere ? RENEWED_MS : hold || stop ? Infinity : KEPT_MS);
    };
    const old = (known.get(group) ?? []).filter((shape) => !isReplaced(shape));
    const isLately = (shape: PoolShape): boolean => ageOf(shape.seen, now) <= RENEWED_MS;
    const shapes = mostDistinct([...old.filter(isLately), ...fresh, ...old.filter((shape) => !isLately(shape))]);
    if (shapes.length > 0) pools.set(group, shapes);
  }
  return pools;
}

/** A Ready Node of the shape, which has been there for long. */
export function asNode({ name, labels, taints, allocatable }: Omit<PoolShape, "seen">): Node {
  const since = timestamp(0);
  return {
    metadata: { name, labels, creationTimestamp: since },
    spec: { taints },
    status: {
      allocatable,
      conditions: [{ type: "Ready", status: "True", lastTransitionTime: since }],
    },
  };
}

/** The least that a Node needs to be selected. */
export function nodeSelectedBy(
  { matchLabels, matchExpressions = [], names = [], roles = [] }: Selector,
  name: string,
): Node {
  const required = matchExpressions
    .filter(({ operator }) => operator === "In" || operator === "Exists")
    .map(({ key, values = [] }) => [key, values[0] ?? "any"]);
  const role = roles.slice(0, 1).map((one) => [ROLE_PREFIX + one, ""]);
  const labels = { ...Object.fromEntries([...required, ...role]), ...matchLabels };
  return { metadata: { name: names[0]?.replaceAll(/[*?]/g, "0") ?? name, labels } };
}
