/** Bounds on what Drover reads from files. A 5,000-Node cluster, as kubectl prints it, stays under a third of each. */

const MIB = 1024 * 1024;

export const LIMITS = {
  policyBytes: 16 * MIB,
  policyValues: 1_000_000,
  groupsInFile: 5000,
  /** In one group, class or set. That is room for twenty inventories of 5,000 Nodes. */
  resourceValues: 100_000,
  resourceCollections: 5000,
  /** Just under the longest string that Node.js holds. */
  jsonBytes: 500 * MIB,
  /** Parsing takes some ten times as much memory. */
  yamlBytes: 256 * MIB,
  /** That is room for 5,000 Nodes with 150,000 pods and a volume for each. */
  objectsInFile: 500_000,
  depth: 100,
  /** Values that aliases and merge keys may add to a file. */
  aliasedValues: 1_000_000,
} as const;

export function mebibytes(bytes: number): string {
  return `${Math.round(bytes / MIB)} MiB`;
}
