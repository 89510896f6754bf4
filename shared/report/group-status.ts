/** Puts a sweep's findings on the NodeGroups, so that `kubectl get`, Flux and Argo CD can tell the state of the fleet. */

import { mapLimited } from "../base/async.ts";
import type { AcceptedPolicy, RolloutStates } from "../engine/index.ts";
import { haltIn, haltOfHold, isStoredShape, isUnacceptedIn } from "../engine/index.ts";
import { PATHS } from "../kube/paths.ts";
import { type StatusCondition, updateStatus } from "../kube/status.ts";
import { describePause } from "../policy/pause.ts";
import { revisionOfShape } from "../policy/revision.ts";
import { CONCURRENCY, type ReconcileContext } from "../reconcile/context.ts";
import type { PolicySnapshot, StoredGroup } from "../reconcile/policy-source.ts";
import type { FleetStatus, GroupStatus } from "../store/fleet-count.ts";
import { emptyGroupStatus } from "./fleet-status.ts";

export function generationOf({ metadata }: StoredGroup): string {
  return `${metadata.uid}/${metadata.generation}`;
}

export async function writeGroupStatus(
  { kube }: ReconcileContext,
  { policy, stored }: PolicySnapshot,
  status: FleetStatus,
): Promise<void> {
  const counted = status.versions && new Set(status.versions);
  const states: RolloutStates = policy.rollouts?.states ?? new Map();
  const heldWithdrawal = [...states.keys()].find(
    (name) => !policy.rollouts?.written.group(name) && haltOfHold(name, policy),
  );
  await mapLimited(stored, { limit: CONCURRENCY }, async (object) => {
    const name = object.metadata.name ?? "";
    const faults = policy.invalid.find((group) => group.name === name)?.faults;
    if (!faults && counted?.has(generationOf(object)) === false) return;
    const message = faults?.map(({ field, message }) => `${field}: ${message}`).join("; ") ?? "";
    const found = status.groups.get(name) ?? emptyGroupStatus();
    const { waitingNodes, rollout: _, rules: __, blockedPods: ___, stall, ...rest } = found;
    const state = states.get(name);
    const [acceptedRevision, finishedRevision] = [state?.accepted, state?.finished].map((id) =>
      isStoredShape(id) ? revisionOfShape(id) : undefined,
    );
    const counts = { ...rest, failed: state?.failed?.length, acceptedRevision, finishedRevision, heldWithdrawal };
    await updateStatus(kube, {
      collection: PATHS.nodeGroups,
      object,
      // An invalid group's members are unknown, which is not the same as none.
      fields: faults ? {} : { ...counts, waitingNodes: waitingNodes.length > 0 ? waitingNodes : undefined },
      conditions: [
        { type: "Valid", holds: !faults, reason: faults ? "Invalid" : "Valid", message },
        ...progressConditions(
          faults
            ? { phase: "Stalled", reason: "Invalid", message }
            : progressOf(name, found, haltIn(name, policy, found.rollout) ?? stall, policy),
        ),
      ],
    });
  });
}

interface Progress extends Pick<StatusCondition, "reason" | "message"> {
  phase: "Ready" | "Reconciling" | "Stalled";
}

function progressOf(
  name: string,
  status: GroupStatus,
  halt: Omit<Progress, "phase"> | undefined,
  policy: AcceptedPolicy,
): Progress {
  // A turn outlasts its Node.
  const inFlight = Math.max(status.inFlight ?? 0, policy.rollouts?.states.get(name)?.turns?.length ?? 0);
  const { updated = 0, rollout: { waiting = 0, unaccepted = 0 } = {} } = status;
  const [outdated, { pause }] = [waiting + unaccepted, policy];
  if (halt) return { phase: "Stalled", ...halt };
  if (inFlight + outdated === 0 && !isUnacceptedIn(policy, name))
    return { phase: "Ready", reason: "RolledOut", message: "" };
  const message = `${updated} updated, ${inFlight} in flight, ${outdated} waiting`;
  return pause
    ? { phase: "Reconciling", reason: "Paused", message: `${message}; ${describePause(pause)}` }
    : { phase: "Reconciling", reason: "RollingOut", message };
}

/**
 * As kstatus has them, the other two are there only while they hold.
 * https://github.com/kubernetes-sigs/cli-utils/tree/master/pkg/kstatus
 */
function progressConditions({ phase, ...words }: Progress): StatusCondition[] {
  return [...new Set(["Ready", phase])].map((type) => ({ type, holds: type === phase, ...words }));
}
