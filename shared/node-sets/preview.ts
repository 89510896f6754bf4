/** What a sweep would do for the NodeSets. It only reads. */

import { nameOf } from "../api/node.ts";
import { messageOf } from "../base/errors.ts";
import type { Policy } from "../policy/policy.ts";
import { currentTime, type ReconcileContext } from "../reconcile/context.ts";
import { addSet, emptySetReport, note, type Report } from "../report/report.ts";
import { readNodeSets } from "./inventory.ts";
import { noteUpdate, planUpdate } from "./members.ts";
import { nodeNames } from "./naming.ts";

export async function previewNodeSets(context: ReconcileContext, policy: Policy, report: Report): Promise<void> {
  const sets = await readNodeSets(context.kube).catch((error: unknown) =>
    note(report, "warnings", `the NodeSets are left out: ${messageOf(error)}`),
  );
  for (const { set, members, blueprint } of sets ?? []) {
    if ("reason" in blueprint) {
      note(report, "warnings", `NodeSet ${set.metadata.name}: ${blueprint.message}`);
      continue;
    }
    const done = emptySetReport(blueprint.name);
    const missing = new Set(nodeNames(blueprint, blueprint.spec.replicas));
    for (const node of members) {
      if (!missing.delete(nameOf(node))) done.deleted.push(nameOf(node));
      else noteUpdate(done, planUpdate(node, blueprint, policy, currentTime(context)));
    }
    addSet(report, { ...done, created: [...missing] });
  }
}
