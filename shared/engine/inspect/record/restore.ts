/** A Node that is restored from an export has a new uid, and a record that was sealed with the old one. */

import { type Node, nameOf } from "../../../api/node.ts";
import type { Policy } from "../../../policy/policy.ts";
import { revisionOf } from "../../../policy/revision.ts";
import type { Actor, CordonReason, GroupRecord, NodeRecord, Turn } from "../../model/index.ts";
import { isInterruption } from "./reasons.ts";
import { hasGuardedKey } from "./seal.ts";

/** A kubelet chooses it, and must not fill the annotations with it. */
const MAX_PROVIDER_ID = 512;

/** Whether a record that was not believed would lose something, and so is worth the annotation that vouches for it. */
export function needsVoucher(record: NodeRecord): boolean {
  const { joined, groups, cordon, eviction, unknown } = record;
  return hasGuardedKey(record) || joined.length > 0 || groups.size > 0 || !!(cordon ?? eviction ?? unknown);
}

/** The voucher names the machine too, since another machine that is made from a copy of this Node's manifest has to join. */
export function voucherFor(uid: string, node: Node): string {
  return [uid, nameOf(node), node.spec?.providerID?.slice(0, MAX_PROVIDER_ID) ?? ""].join(" ").trimEnd();
}

/** Whether the record with this uid is a true one, from an earlier Node of the same machine. */
export function isVouchedFor(uid: string, node: Node, voucher: string | undefined, actor: Actor | undefined): boolean {
  // The first release wrote no voucher. Without one, the webhook sees who creates the Node, and an export has a status.
  if (voucher === undefined)
    return actor?.operation === "CREATE" && actor.role === "privileged" && !!node.status?.conditions?.length;
  // The providerID may have been set after the last write.
  return voucher === voucherFor(uid, node) || voucher === voucherFor(uid, { metadata: node.metadata });
}

/** The export may be old, and its pods may come back with it. So its keys and cordons stay, but no eviction resumes. */
export function restore(record: NodeRecord, policy: Policy): NodeRecord {
  const { groups, cordon } = record;
  return {
    ...record,
    groups: new Map([...groups].map(([name, entry]) => [name, restoreGroup(name, entry, policy)])),
    cordon: cordon && { ...cordon, reasons: cordon.reasons.map(restoreReason), drain: undefined },
    eviction: undefined,
  };
}

function restoreGroup(name: string, entry: GroupRecord, policy: Policy): GroupRecord {
  const isOld = entry.turn && entry.turn.revision !== revisionOf(policy.group(name));
  const turn: Turn | undefined = entry.turn && isOld ? { ...entry.turn, doubtful: true } : entry.turn;
  // Its groups may be restored later, so until one has been seen again it is not withdrawn.
  const isAbsent = policy.stateOf(name) === "deleted" || policy.group(name)?.isShapeOnly;
  return { ...entry, turn, ...(isAbsent && { withdraw: undefined, pace: undefined }) };
}

function restoreReason(reason: CordonReason): CordonReason {
  return reason.drain && !isInterruption(reason) ? { ...reason, drain: undefined, restored: true } : reason;
}
