/** Finds the revision that has brought about each thing by which Drover keeps a pod off a Node. */

import { mapLimited } from "../../shared/base/async.ts";
import type { Explained, PastEdit, Placement } from "../../shared/engine/index.ts";
import { explainPending, lastEditsIn, memberOf } from "../../shared/engine/index.ts";
import { revisionName } from "../../shared/kube/revisions.ts";
import { createGroup } from "../../shared/policy/policy.ts";
import { revisionOf } from "../../shared/policy/revision.ts";
import { CONCURRENCY } from "../../shared/reconcile/context.ts";
import { readHistory } from "../../shared/store/history.ts";
import { readSpec } from "../../shared/store/shapes.ts";
import type { Fleet } from "../fleet.ts";

export type Cause = Explained["obstacles"][number];

export interface Traced extends Omit<Explained, "obstacles"> {
  causes: Cause[];
}

export async function traceCauses(placement: Placement, fleet: Fleet): Promise<Traced> {
  const { nodes, policy, offline } = fleet;
  const members = nodes.map((node) => memberOf(node, policy));
  // A file does not tell what its groups were before. A deleted group has only its last edit.
  const edits = offline
    ? policy.groups.map((after) => ({ name: after.name, after }))
    : [...(await earlierEdits(fleet)), ...lastEditsIn(policy)];
  const { obstacles, ...rest } = explainPending(placement, members, { policy, edits });

  function revisionFor({ group, nodes: [name] }: Cause): string | undefined {
    const recorded = members.find(({ node }) => node.metadata.name === name)?.record.groups.get(group)?.revision;
    // A file may hold an edit that no Node has.
    return offline ? recorded : (revisionOf(policy.group(group)) ?? recorded);
  }
  return { ...rest, causes: obstacles.map((one) => ({ ...one, revision: one.revision ?? revisionFor(one) })) };
}

/** The edits up to each group's accepted revision, as far as its history goes, with the latest first. */
async function earlierEdits({ context: { kube }, policy }: Fleet): Promise<PastEdit[]> {
  const edits = await mapLimited([...(await readHistory(kube))], { limit: CONCURRENCY }, async ([name, entries]) => {
    const accepted = entries.findIndex(({ revision }) => revision === revisionOf(policy.group(name)));
    const own: PastEdit[] = [];
    for (const [index, { revision, summary }] of entries.slice(0, accepted + 1).entries()) {
      // One that was held or undone has left nothing on the Nodes.
      if (summary.undone && index < accepted) continue;
      const spec = await readSpec(kube, name, revisionName(name, revision));
      if (spec) own.unshift({ name, revision, before: own[0]?.after, after: createGroup(name, spec) });
    }
    return own;
  });
  return edits.flat();
}
