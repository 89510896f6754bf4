/** A Node joins as it is created, and for as long as it has a join taint. In that time it gets its startup taints. */

import { mapKeys, type NodeFields } from "../../api/fields.ts";
import { JOIN_TAINT, KARPENTER, taintId } from "../../api/keys.ts";
import { nameOf } from "../../api/node.ts";
import type { Group } from "../../policy/policy.ts";
import { hasWaitedForState } from "../inspect/newcomer.ts";
import { wouldSelect } from "../inspect/predicate/selector.ts";
import { refusedOn } from "../inspect/refused.ts";
import { isJoinTaint } from "../inspect/taint-claims.ts";
import type { Draft, Membership, NodeRecord, PendingTaint, View, Write } from "../model/index.ts";
import { withWrites } from "./draft.ts";

const JOIN_TAINT_ID = taintId({ key: JOIN_TAINT, effect: "NoSchedule" });

export interface Join extends Pick<NodeRecord, "joined"> {
  /** The record notes this as `held`. */
  addedJoinTaint: boolean;
  draft: Draft;
  pendingTaints: PendingTaint[];
}

type Wait = Omit<PendingTaint, "taint">;

export function joinNode(shaped: Draft, view: View): Join {
  const { record, creating, enforced } = view;
  const present = view.isJoining
    ? [...shaped.fields.taints.keys()].filter((id) => isJoinTaint(view, id) && !shaped.owned.taints.has(id))
    : [];
  if (!creating && present.length === 0)
    return { draft: shaped, joined: record.joined, addedJoinTaint: false, pendingTaints: [] };

  const arriving = enforced.filter(({ name, spec }) => spec.startupTaints?.length && !record.joined.includes(name));
  const draft = arriving.reduce(addStartupTaints, shaped);
  const refusal = waitForRefusedTaint(view, present);
  const joined = [...record.joined, ...(refusal ? [] : arriving.map(({ name }) => name))];
  const wait = refusal ?? findWait(draft, view);
  const { writes, addedJoinTaint, pendingTaints } = wait ? holdJoin(view, present, wait) : finishJoin(view, present);
  return { draft: withWrites(draft, writes), joined, addedJoinTaint, pendingTaints };
}

function addStartupTaints(draft: Draft, { name: group, spec: { startupTaints = [] } }: Group): Draft {
  const cause = { group, reason: `startup taint of group ${group}` };
  const writes = startupTaints
    .filter((taint) => !draft.fields.taints.has(taintId(taint)))
    .map((taint): Write => ({ field: "taints", key: taintId(taint), value: taint.value ?? "", ...cause }));
  // A startup taint that a conditional template has set already becomes the earlier value, and so outlasts it.
  const owned = mapKeys(draft.owned, (field, key, entry) => {
    const startup = field === "taints" && entry.mark && startupTaints.find((taint) => taintId(taint) === key);
    return startup ? { ...entry, was: entry.was ?? startup.value ?? "" } : entry;
  });
  return withWrites(draft, writes, owned);
}

function findWait({ fields, deferred: [deferred] }: Draft, view: View): Wait | undefined {
  return (
    waitForState(view) ??
    waitForGroup(view.memberships) ??
    (deferred && { group: deferred.group, waitsFor: `a privileged write to set ${deferred.key}` }) ??
    waitForGroup(view.undecided) ??
    waitForProvisioner(view.enforced, fields)
  );
}

/** A Node can join without a label that is refused. Without a taint, pods would land that were meant to stay off. */
function waitForRefusedTaint(view: View, present: readonly string[]): Wait | undefined {
  const { group, key } =
    refusedOn(view)
      .map(({ change }) => change)
      .find(({ kind, key, to }) => kind === "taint" && (to !== undefined || present.includes(key))) ?? {};
  return key ? { group, waitsFor: `the API server to take a change of the taint ${key}` } : undefined;
}

function waitForState(view: View): Wait | undefined {
  const isMissing = view.policy.rollouts?.unreadable && !hasWaitedForState(view);
  return isMissing ? { waitsFor: "a sweep that can read which revisions are accepted" } : undefined;
}

function waitForGroup(memberships: readonly Membership[]): Wait | undefined {
  const { name: group, holdsJoin: waitsFor } = memberships.find(({ holdsJoin }) => holdsJoin) ?? {};
  return waitsFor ? { group, waitsFor } : undefined;
}

function waitForProvisioner(groups: readonly Group[], { labels, taints }: NodeFields): Wait | undefined {
  // Karpenter never adds a taint after this. The admission policy keeps a kubelet from setting the label.
  if (labels.get(KARPENTER.registeredLabel) === "true") return undefined;
  for (const { name, spec } of groups) {
    if (spec.appliedBy !== "Provisioner") continue;
    const missing = spec.template?.taints?.find((taint) => taints.get(taintId(taint)) !== (taint.value ?? ""));
    if (missing) return { group: name, waitsFor: `the provisioner to add the taint ${taintId(missing)}` };
  }
  return undefined;
}

interface JoinStep extends Pick<Join, "addedJoinTaint" | "pendingTaints"> {
  writes: Write[];
}

function holdJoin({ creating, record }: View, present: string[], { group, waitsFor }: Wait): JoinStep {
  const added = creating && !present.includes(JOIN_TAINT_ID) ? [JOIN_TAINT_ID] : [];
  const reason = `keeps pods off, waiting for ${waitsFor}`;
  return {
    writes: added.map((key) => ({ field: "taints", key, value: "", group, reason })),
    addedJoinTaint: added.length > 0 || record.held,
    pendingTaints: [...present, ...added].map((taint) => ({ taint, group, waitsFor })),
  };
}

/** A join taint that the kubelet brought stays while no group takes the Node. */
function finishJoin(view: View, present: string[]): JoinStep {
  const { enforced, record } = view;
  const group = enforced[0]?.name ?? (present.length > 0 ? heldGroupOf(view) : undefined);
  const lifts = (taint: string): boolean => group !== undefined || (record.held && taint === JOIN_TAINT_ID);
  const waitsFor = "an enforced group that matches the Node";
  return {
    writes: present
      .filter(lifts)
      .map((key) => ({ field: "taints", key, value: undefined, group, reason: "the Node has joined" })),
    addedJoinTaint: false,
    pendingTaints: present.filter((taint) => !lifts(taint)).map((taint) => ({ taint, waitsFor })),
  };
}

/** A group that would take the Node but for a hold. It gives the Node nothing, and must not keep it out of service. */
function heldGroupOf({ policy: { rollouts }, node, base }: View): string | undefined {
  const subject = { name: nameOf(node), labels: base.labels };
  const isHeld = ({ name, spec }: Group): boolean =>
    spec.mode === "Enforce" &&
    !!(rollouts?.states.get(name)?.hold ?? rollouts?.states.get(name)?.undone) &&
    wouldSelect(spec, subject);
  return rollouts?.written.candidates(base.labels).find(isHeld)?.name;
}
