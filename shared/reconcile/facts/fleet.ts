/** The Nodes and the pools, among which a review looks for homes. */

import type { Node } from "../../api/node.ts";
import { nameOf } from "../../api/node.ts";
import { DroverError } from "../../base/errors.ts";
import { packJson } from "../../base/pack.ts";
import { mapInSlices, yieldIfDue } from "../../base/slices.ts";
import type { AcceptedPolicy, KeptNode, Steps } from "../../engine/index.ts";
import { digestOfShapes, surveyHomes } from "../../engine/index.ts";
import type { KubeClient } from "../../kube/client.ts";
import { listNodePages } from "../../kube/nodes.ts";
import { readPools } from "../../store/pools.ts";
import type { FactLookup, FactSources } from "./fetcher.ts";

export interface PackedNode extends KeptNode {
  uid: string | undefined;
}

export function packNode(node: Node): PackedNode {
  return { name: nameOf(node), uid: node.metadata.uid, read: packJson(node) };
}

export async function listPackedNodes(kube: KubeClient): Promise<PackedNode[]> {
  const nodes: PackedNode[] = [];
  for await (const { items } of listNodePages(kube, {})) nodes.push(...(await mapInSlices(items, packNode)));
  return nodes;
}

export async function fetchFleet(_: unknown, { kube, facts: { pods } }: FactSources): Promise<void> {
  pods.fleet ??= await kube.share("nodes", listPackedNodes);
}

export async function fetchPools(_: unknown, { kube, facts: { pods } }: FactSources): Promise<void> {
  pods.pools ??= await readPools(kube);
}

export async function fetchHomes(_: unknown, sources: FactSources, policy: AcceptedPolicy): Promise<void> {
  const lookup = sources.fleet();
  const homes = await runSteps(
    surveyHomes({ policy, now: new Date(lookup.clock.now()), facts: lookup.facts }),
    lookup,
    policy,
  );
  lookup.facts.pods.homes.set(digestOfShapes(policy.groups), homes);
}

/** Fetches what the steps ask for. Without the Nodes or the pools, a review would find every edit harmless, so that throws. */
export async function runSteps<T>(
  steps: Steps<T>,
  lookup: Pick<FactLookup, "planWith">,
  policy: AcceptedPolicy,
): Promise<T> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    const needs = step.value;
    if (!needs) await yieldIfDue();
    const { failures: [failure] = [] } = needs ? await lookup.planWith(() => [{ needs }], policy) : {};
    if (failure && needs?.some(({ kind }) => kind === "fleet" || kind === "pools")) throw new DroverError(failure);
  }
}
