/** What the autoscalers would have to be told about the keys that Drover gives their Nodes. */

import { KARPENTER } from "../../../api/keys.ts";
import type { Node, Taint } from "../../../api/node.ts";
import { sample } from "../../../base/text.ts";
import { createPolicy, type Group, type Policy } from "../../../policy/policy.ts";
import { findShapeMisfit } from "../../fit/fit.ts";
import { labelsNeededBy } from "../../fit/placement.ts";
import { describeWorkload } from "../../fit/pods.ts";
import { inspectNode } from "../../inspect/inspect.ts";
import type { NodePool, Steps } from "../../model/index.ts";
import { needsNoScheduler } from "../compare.ts";
import { nextDemandsOf } from "../demands.ts";
import { knowsLabel, launchFor, nodeOfPool } from "../launch.ts";
import { outlookOf, shaperUnder } from "../outlook.ts";
import type { SurveyInput } from "../survey.ts";
import { formatEntry, isUnlisted } from "./unlisted.ts";

const STARTUP_PREFIX = "startup-taint.cluster-autoscaler.kubernetes.io/";

type AdviceInput = Pick<SurveyInput, "policy" | "now" | "facts">;

/** A warning for each NodePool that lacks something, with the lines to add. */
export function* adviseOnAutoscalers(
  given: AdviceInput,
  nodes: readonly Node[],
): Steps<{ warnings: string[]; notes: string[] }> {
  yield [{ kind: "autoscalers" }];
  const { nodePools, clusterAutoscaler } = given.facts.pods.autoscalers ?? {};
  const input = { ...given, policy: createPolicy(given.policy.groups) };
  const warnings: string[] = [];
  for (const pool of nodePools?.values() ?? []) {
    const members = nodes.filter(({ metadata }) => metadata.labels?.[KARPENTER.poolLabel] === pool.name);
    // Nodes that have the same groups get the same keys.
    const samples = new Map(
      [nodeOfPool(pool), ...members].map((node) => [
        groupsOf(node, input.policy)
          .map(({ name }) => name)
          .join(),
        node,
      ]),
    );
    const groups = [...new Set([...samples.values()].flatMap((node) => groupsOf(node, input.policy)))];
    const unlisted = (field: "taints" | "startupTaints", of: (group: Group) => Taint[] | undefined): string[] => [
      ...new Set(
        groups
          .flatMap((group) => of(group) ?? [])
          .filter((taint) => isUnlisted(taint, field, pool))
          .map(formatEntry),
      ),
    ];
    const { keys, readers } = yield* findUnknownLabels(pool, [...samples.values()], input);
    const lines = Object.entries({
      taints: unlisted("taints", ({ spec }) => spec.template?.taints),
      startupTaints: unlisted("startupTaints", ({ spec }) => spec.startupTaints),
      requirements: keys.map((key) => `{ key: ${key}, operator: Exists }`),
    }).filter(([, entries]) => entries.length > 0);
    if (lines.length === 0) continue;
    const effects = [
      ...(lines.some(([field]) => field !== "requirements")
        ? ["may launch Nodes without end for a pod that a taint keeps off"]
        : []),
      ...(keys.length > 0 ? [`launches none for ${sample(readers, readers.length)}`] : []),
    ];
    const additions = lines.map(([field, entries]) => `${field}: [${entries.join(", ")}]`).join("; ");
    warnings.push(
      `the NodePool ${pool.name} does not list all that Drover gives its Nodes, so Karpenter ${effects.join(", and ")}. Add to its spec.template.spec, which replaces its Nodes: ${additions}`,
    );
  }
  // Drover cannot see cluster-autoscaler's flags, which may have told it already.
  return { warnings, notes: clusterAutoscaler ? adviseOnStartupTaints(input.policy, nodes) : [] };
}

function groupsOf(node: Node, policy: Policy): readonly Group[] {
  return inspectNode({ node, policy }).enforced;
}

/** The labels that only Drover gives the pool's Nodes, and for lack of which a workload gets none. */
function* findUnknownLabels(
  pool: NodePool,
  samples: readonly Node[],
  input: AdviceInput,
): Steps<{ keys: string[]; readers: string[] }> {
  const given = samples.flatMap((node) => [...outlookOf({ ...input, node }).owners.labels]);
  const unknown = new Set(
    given.flatMap(([key, { value }]) => (pool.labels.has(key) || knowsLabel(pool, key, value) ? [] : key)),
  );
  const { pods } = input.facts;
  if (unknown.size === 0 || !pool.isDynamic) return { keys: [], readers: [] };
  if (!pods.dependents.isWhole) yield [{ kind: "dependents" }];
  const more = [...unknown].map((key) => ({ key, operator: "Exists", values: [] }));
  const mended = { ...pool, requirements: [...pool.requirements, ...more] };
  const [keys, readers, shape] = [new Set<string>(), new Set<string>(), shaperUnder(input)];
  for (const dependent of pods.dependents.all()) {
    for (const { placement, fixedTo } of needsNoScheduler(dependent) ? [] : nextDemandsOf(dependent, pods.dependents)) {
      const needed = [...labelsNeededBy(placement)].filter((key) => unknown.has(key));
      const isServed =
        fixedTo ||
        needed.length === 0 ||
        [...(pods.autoscalers?.nodePools.values() ?? [])].some((one) => launchFor(placement, one));
      const node = !isServed && launchFor(placement, mended);
      if (!node || findShapeMisfit(placement, shape(node))) continue;
      readers.add(describeWorkload(dependent));
      for (const key of needed) keys.add(key);
    }
  }
  return { keys: [...keys], readers: [...readers] };
}

function adviseOnStartupTaints(policy: Policy, nodes: readonly Node[]): string[] {
  if (!policy.groups.some(({ spec }) => spec.startupTaints)) return [];
  const scaled = nodes.filter(({ metadata }) => !metadata.labels?.[KARPENTER.poolLabel]);
  return [...new Set(scaled.flatMap((node) => groupsOf(node, policy)))].flatMap(({ name, spec }) =>
    (spec.startupTaints ?? [])
      .filter(({ key, effect }) => effect !== "PreferNoSchedule" && !key.startsWith(STARTUP_PREFIX))
      .map(
        ({ key }) =>
          `group ${name}: cluster-autoscaler adds more Nodes while the startup taint ${key} keeps a pod waiting, unless its flag --startup-taint names it; give the key the prefix ${STARTUP_PREFIX}`,
      ),
  );
}
