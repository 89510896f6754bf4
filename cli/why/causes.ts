/** Finds the revision that has brought about each thing by which Drover keeps a pod off a Node. */

import { mapLimited } from "../../shared/base/async.ts";
import type { Explained, PastEdit, Placement } from "../../shared/engine/index.ts";
import { explainPending, lastEditsIn, memberOf } from "../../shared/engine/index.ts";
import { revisionName } from "../../shared/kube/revisions.ts";
import { createGroup, type Group } from "../../shared/policy/policy.ts";
import { revisionOf } from "../../shared/policy/revision.ts";
import { CONCURRENCY } from "../../shared/reconcile/context.ts";
import { readHistory } from "../../shared/store/history.ts";
import { readSpec } from "../../shared/store/shapes.ts";
import type { Fleet } from "../fleet.ts";

type Obstacle = Explained["obstacles"][number];
export type Cause = Obstacle & { revision?: string };

export interface Traced extends Omit<Explained, "obstacles"> {
  causes: Cause[];
}

export async function traceCauses(placement: Placement, fleet: Fleet): Promise<Traced> {
  const { nodes, policy, offline } = fleet;
  const members = nodes.map((node) => memberOf(node, policy));
  const explain = (edits: readonly PastEdit[]): Explained => explainPending(placement, members, { policy, edits });
  // A file does not tell what its groups were before.
  const last = offline ? policy.groups.map((after) => ({ name: after.name, after })) : lastEditsIn(policy);
  const { obstacles, ...explained } = explain(last);
  const recorded = (group: string, [name]: string[]): string | undefined =>
    members.find(({ node }) => node.metadata.name === name)?.record.groups.get(group)?.revision;
  const causes = new Map<string, Cause>();
  const idOf = ({ group, what }: Obstacle): string => `${group} ${what}`;
  for (const one of obstacles)
    causes.set(idOf(one), { ...one, revision: revisionOf(policy.group(one.group)) ?? recorded(one.group, one.nodes) });

  const isOlder = obstacles.length === 0 || obstacles.some(({ cause }) => cause === "template");
  for (const edits of isOlder && !offline ? await earlierEdits(fleet) : []) {
    for (const one of explain(edits).obstacles.filter(({ cause }) => cause === "edit")) {
      const revision = revisionOf(edits.find(({ name }) => name === one.group)?.after);
      if ((causes.get(idOf(one))?.cause ?? "template") === "template") causes.set(idOf(one), { ...one, revision });
    }
  }
  return { ...explained, causes: [...causes.values()] };
}

/** The edits up to each group's accepted revision, as far as its history goes: first all the latest, then those before. */
async function earlierEdits({ context: { kube }, policy }: Fleet): Promise<PastEdit[][]> {
  const rounds: PastEdit[][] = [];
  await mapLimited([...(await readHistory(kube))], { limit: CONCURRENCY }, async ([name, entries]) => {
    const accepted = entries.findIndex(({ revision }) => revision === revisionOf(policy.group(name)));
    const groups: (Group | undefined)[] = [];
    for (const { revision } of entries.slice(0, accepted + 1).reverse()) {
      const spec = await readSpec(kube, name, revisionName(name, revision));
      if (spec) groups.push(createGroup(name, spec));
    }
    for (const [depth, after] of groups.entries())
      rounds[depth] = [...(rounds[depth] ?? []), { name, before: groups[depth + 1], after }];
  });
  return rounds;
}
