/** Divides a fleet into pools by a label, and finds the labels that would do for that. */

import { roleOf } from "../../shared/api/keys.ts";
import { append } from "../../shared/base/lists.ts";
import { compareText, plural, sample } from "../../shared/base/text.ts";

/** In the place of a label, for pools by role. */
export const BY_ROLE = "roles";

const POOL_LABELS = {
  "eks.amazonaws.com/nodegroup": "EKS",
  "alpha.eksctl.io/nodegroup-name": "eksctl",
  "cloud.google.com/gke-nodepool": "GKE",
  "kubernetes.azure.com/agentpool": "AKS",
  "karpenter.sh/nodepool": "Karpenter",
  "kops.k8s.io/instancegroup": "kops",
};
const SOUNDS_LIKE_POOL = /(pool|group)(-?name)?$/i;

/** A Node, with the labels that a selector sees and the keys that no group has set. */
export interface Member {
  /** The values of `status.nodeInfo`. */
  reported: string[];
  name: string;
  labels: ReadonlyMap<string, string>;
  own: Record<"labels" | "taints", ReadonlyMap<string, string>>;
}

/** By the label's value, in order. By role, a Node is in a pool for each of its roles. */
export function poolsBy(by: string, members: readonly Member[]): Map<string, Member[]> {
  const pools = new Map<string, Member[]>();
  for (const member of members) {
    const { labels } = member;
    const values =
      by === BY_ROLE ? [...labels].map(([key, value]) => roleOf(key, value) || undefined) : [labels.get(by)];
    for (const value of new Set(values)) if (value !== undefined) append(pools, value, member);
  }
  return new Map([...pools].sort(([a], [b]) => compareText(a, b)));
}

/** One row for each way to divide these Nodes: the flag, whose label it is, and what it would give. */
export function suggestPools(members: readonly Member[]): string[][] {
  const keys = new Set(members.flatMap(({ labels }) => [...labels.keys()]));
  const guessed = [...keys].filter((key) => SOUNDS_LIKE_POOL.test(key) && !Object.hasOwn(POOL_LABELS, key)).sort();
  const candidates = [
    ...Object.entries(POOL_LABELS),
    ...guessed.map((key) => [key, "by its name"]),
    [BY_ROLE, "roles"],
  ];
  return candidates.flatMap(([by = "", origin = ""]) => {
    const pools = poolsBy(by, members);
    const { size } = new Set([...pools.values()].flat());
    const outcome = `${plural(pools.size, "group")} (${sample(pools.keys(), pools.size)}) for ${size} of ${members.length} Nodes`;
    return size > 0 ? [[`--by ${by}`, origin, outcome]] : [];
  });
}
