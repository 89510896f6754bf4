/** The policy as the webhook needs it, which has to know which revision a joining Node gets. */

import { withTimeout } from "../base/async.ts";
import { digText } from "../base/json.ts";
import type { KubeClient } from "../kube/client.ts";
import { pauseAt } from "../policy/pause.ts";
import type { Policy } from "../policy/policy.ts";
import { revisionOf } from "../policy/revision.ts";
import { withRollouts } from "../policy/rollouts.ts";
import { lookForPause } from "./facts/pause.ts";
import { readRollouts } from "./facts/rollouts.ts";
import type { PolicySnapshot, PolicySource } from "./policy-source.ts";

/** A join does not wait longer than this for the rollouts' state. It then gets its groups as they are written. */
const PATIENCE_MS = 1000;

export async function readJoinPolicy(kube: KubeClient, source: PolicySource): Promise<Policy> {
  const snapshot = await source(kube);
  const { policy } = snapshot;
  const asWritten = { ...policy, isPastUnread: true };
  if (isRolledOut(snapshot)) return asWritten;
  const read = async (reader: KubeClient): Promise<Policy> => {
    const stored = await readRollouts(reader, policy);
    if (!stored) return policy;
    // The pause matters here only if some group has another revision to give.
    const { pause } = (stored.specs.size > 0 && (await lookForPause(reader))) || {};
    return withRollouts({ ...policy, pause: pauseAt({ pause }, new Date()) }, stored);
  };
  return withTimeout(read(kube.until(Date.now() + PATIENCE_MS)), PATIENCE_MS, "reading the rollouts").catch(
    () => asWritten,
  );
}

/** Whether the groups' own status shows that, which spares most admissions a request. */
function isRolledOut({ policy, stored }: PolicySnapshot): boolean {
  // With no group left, no status can tell of a withdrawal.
  if (policy.groups.length === 0 || stored.some((object) => digText(object, "status", "heldWithdrawal"))) return false;
  const finished = new Map(
    stored.map((object) => [object.metadata.name, digText(object, "status", "finishedRevision")]),
  );
  return policy.groups.every(
    (group) =>
      group.spec.mode !== "Enforce" || (finished.has(group.name) && finished.get(group.name) === revisionOf(group)),
  );
}
