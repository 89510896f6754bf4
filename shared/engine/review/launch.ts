/** The Node that Karpenter would launch for a pod, and whether the pod would fit it once Drover has shaped it. */

import { HOSTNAME_LABEL, KARPENTER } from "../../api/keys.ts";
import type { Node } from "../../api/node.ts";
import { oncePer } from "../../base/once.ts";
import { findShapeMisfit, siteOfNode } from "../fit/fit.ts";
import { isExtended } from "../fit/requests.ts";
import { bySize } from "../fit/rules/size.ts";
import { meets } from "../fit/terms.ts";
import type {
  Autoscalers,
  CanGrow,
  Demand,
  Homes,
  NodePool,
  NodeRequirement,
  Placement,
  Site,
} from "../model/index.ts";
import { needsNoScheduler } from "./compare.ts";
import { asNode } from "./pools.ts";

/** Karpenter takes these labels from the machine that it picks, so a pool need not name them. */
const OF_THE_MACHINE =
  /^((beta\.)?kubernetes\.io\/(os|arch)|node\.kubernetes\.io\/instance-type|topology\.[^/]+\/(zone|zone-id|region)|karpenter\.sh\/capacity-type|karpenter\.(k8s\.\w+|azure\.com)\/.+|eks\.amazonaws\.com\/instance-.+)$/;

/** Whether Karpenter knows that the pool's Nodes can have this label. */
export function knowsLabel({ labels, requirements }: NodePool, key: string, value: string): boolean {
  if (labels.has(key)) return labels.get(key) === value;
  const own = requirements.filter((one) => one.key === key);
  return own.length > 0 ? own.every((one) => meets(one, value)) : OF_THE_MACHINE.test(key);
}

/** A Node of the pool that meets as many of these requirements as the pool allows. */
export function nodeOfPool(pool: NodePool, wanted: readonly NodeRequirement[] = []): Node {
  const { name, taints, requirements } = pool;
  const all = [...wanted, ...requirements, { key: "kubernetes.io/os", operator: "In", values: ["linux"] }];
  const labels = new Map([...pool.labels, [HOSTNAME_LABEL, name]]);
  for (const key of new Set(all.map((one) => one.key))) {
    const own = all.filter((one) => one.key === key);
    const offered = own.flatMap(({ operator, values }) =>
      operator === "In"
        ? values
        : operator === "Gt" || operator === "Lt"
          ? String(Number(values[0]) + (operator === "Gt" ? 1 : -1))
          : [],
    );
    const allowed = [...offered, "any"].filter((value) => knowsLabel(pool, key, value));
    const value = allowed.find((one) => wanted.every((asked) => asked.key !== key || meets(asked, one)));
    if (value !== undefined && !labels.has(key)) labels.set(key, value);
  }
  return asNode({ name, labels: Object.fromEntries(labels), taints });
}

/** `undefined` if Karpenter would launch no Node of this pool for the pod. */
export function launchFor(placement: Placement, pool: NodePool): Node | undefined {
  return launchesOf(pool)(placement).node;
}

const launchesOf = oncePer((pool: NodePool) => oncePer((placement: Placement) => ({ node: launch(placement, pool) })));

function launch(placement: Placement, pool: NodePool): Node | undefined {
  const { selector, affinity = [[]], ties, topologyKeys } = placement;
  const always: NodeRequirement[] = [
    ...selector.map(([key, value]) => ({ key, operator: "In", values: [value] })),
    ...ties.flatMap(({ terms }) => terms[0] ?? []),
    ...topologyKeys.map((key) => ({ key, operator: "Exists", values: [] })),
  ];
  // Karpenter does not provision for ResourceClaims.
  if (!pool.isDynamic || ties.some(({ code }) => code === "device")) return undefined;
  return affinity
    .map((term) => nodeOfPool(pool, [...always, ...term]))
    .find((node) => !findShapeMisfit(placement, siteOfNode(node)));
}

/** A kubelet chooses the label that names its pool, so that pool has to be one that would launch a Node for the pod. */
export function growthFor(placement: Placement, { nodePools, clusterAutoscaler }: Autoscalers): CanGrow {
  return ({ labels }) => {
    const name = labels.get(KARPENTER.poolLabel);
    const pool = nodePools.get(name ?? "");
    return name === undefined ? !!clusterAutoscaler?.canGrow : !!(pool?.canGrow && launchFor(placement, pool));
  };
}

/** Whether a pool would launch a Node that houses these pods. `shape` gives a registration as it would join. */
export function isHousedByPool(
  { placement, dependent, fixedTo }: Demand,
  { nodePools }: Autoscalers,
  { homes, shape }: { homes: Homes; shape(node: Node): Site },
): boolean {
  if (fixedTo || needsNoScheduler(dependent)) return false;
  // Drover does not know a cloud's machines, so only a Node of the pool shows that it has a device.
  const hasDevices = ({ name }: NodePool): boolean =>
    !placement.requests?.some(([resource]) => isExtended(resource)) ||
    homes
      .all()
      .some(
        ({ before }) =>
          before.labels.get(KARPENTER.poolLabel) === name && before.allocatable && !bySize(placement, before),
      );
  return [...nodePools.values()].some((pool) => {
    const node = pool.canGrow && launchFor(placement, pool);
    return node && !findShapeMisfit(placement, shape(node)) && hasDevices(pool);
  });
}
