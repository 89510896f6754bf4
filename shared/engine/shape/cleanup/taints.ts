/** Takes off the startup taints whose `until` holds, and the taints that `removeTaints` names. */

import { isAutoscalerTaint, isManagedTaint, splitTaintId, taintId } from "../../../api/keys.ts";
import { isGlob, matchesGlob } from "../../../api/syntax.ts";
import { readsOf } from "../../../policy/reads.ts";
import { isJoinTaint, templateOwner, whyProtected } from "../../inspect/taint-claims.ts";
import type { Cause, Draft, Membership, PendingTaint, View, Write } from "../../model/index.ts";
import { removalsJoinedUnder } from "./joined-under.ts";
import type { CleanupScope, Removals } from "./scope.ts";

/** The taint goes for `cause`, or else it `waits`. */
interface Decision {
  cause?: Cause;
  waits: PendingTaint[];
  /** The group whose cleanup names the taint, while another protects it. */
  thwarted?: string;
}

interface LiftedTaints {
  /** The startup taints that go. */
  lifted: Write[];
  removals: Removals;
  pendingTaints: PendingTaint[];
}

export function liftTaints({ fields, owned }: Draft, scope: CleanupScope): LiftedTaints {
  const result: LiftedTaints = { lifted: [], removals: { writes: [], pending: [] }, pendingTaints: [] };
  for (const id of fields.taints.keys()) {
    if (owned.taints.has(id) || templateOwner(scope.view, id) || isJoinTaint(scope.view, id)) continue;
    const removal = (cause: Cause): Write => ({ field: "taints", key: id, value: undefined, ...cause });
    const startup = decideStartup(id, scope);
    if (startup.cause) {
      result.lifted.push(removal(startup.cause));
      continue;
    }
    const { cause, waits, thwarted } = decideRemoval(id, startup.waits.length > 0, scope);
    if (cause) {
      result.removals.writes.push(removal(cause));
      continue;
    }
    result.pendingTaints.push(...startup.waits, ...waits);
    result.removals.pending.push(
      ...[thwarted, ...waits.map(({ group }) => group)].filter((name) => name !== undefined),
    );
  }
  return result;
}

/** Groups that share a startup taint must all be done with it. */
function decideStartup(id: string, { memberships, judge }: CleanupScope): Decision {
  const waits: PendingTaint[] = [];
  let cause: Cause | undefined;
  for (const { name: group, startupTaints, enforced } of memberships) {
    const startup = startupTaints.find((taint) => taintId(taint) === id);
    if (!startup) continue;
    const waitsFor = startup.until ? judge(startup.until).why : "its owner to lift it";
    if (waitsFor) waits.push({ taint: id, group, waitsFor });
    else if (enforced) cause ??= { group, reason: `until of group ${group} holds` };
  }
  const { key } = splitTaintId(id);
  const holder = cause && memberships.find(({ holdsStartup }) => holdsStartup?.keys.includes(key));
  if (holder?.holdsStartup) waits.push({ taint: id, group: holder.name, waitsFor: holder.holdsStartup.waitsFor });
  return waits.length === 0 ? { cause, waits } : { waits };
}

function decideRemoval(id: string, isStartupPending: boolean, scope: CleanupScope): Decision {
  const { view, memberships, cleaners, judge } = scope;
  const { key, effect } = splitTaintId(id);
  const waits: PendingTaint[] = [];
  for (const membership of memberships.filter(({ doubt }) => !doubt)) {
    const { name: group, enforced } = membership;
    const removals = cleaners.includes(membership)
      ? enforced?.spec.removeTaints
      : enforced && removalsJoinedUnder(view, enforced);
    for (const [index, removal] of (removals ?? []).entries()) {
      const isNamed = isGlob(removal.key)
        ? matchesGlob(removal.key, key) && !isStartupPending && !isSparedByGlobs(key, view)
        : removal.key === key;
      if (!isNamed || (removal.effect ?? effect) !== effect) continue;
      if (whyProtected(view, id)) return { waits, thwarted: group };
      const waitsFor = removal.when && judge(removal.when).why;
      if (!waitsFor) return { cause: { group, reason: `removeTaints[${index}] of group ${group}` }, waits };
      waits.push({ taint: id, group, waitsFor });
    }
  }
  return { waits };
}

/** A glob is a broad brush, so it spares the taints that Kubernetes, an autoscaler or a group has put to work. */
function isSparedByGlobs(key: string, { memberships }: View): boolean {
  const isRead = ({ group }: Membership): boolean =>
    !!group && readsOf(group.spec).some((read) => read.field === "taints" && read.key === key);
  return isManagedTaint(key) || isAutoscalerTaint(key) || memberships.some(isRead);
}
