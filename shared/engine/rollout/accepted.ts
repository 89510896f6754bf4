/** The policy as Nodes see it: each group at the shape that a review has accepted, and joins at their pointer. */

import type { Group, Policy } from "../../policy/policy.ts";
import { createGroup, createPolicy } from "../../policy/policy.ts";
import { shapeIdOf, withTerms } from "../../policy/revision.ts";
import { targetsFinishedRevision, WITHDRAWN } from "../inspect/owners.ts";
import type { AcceptedPolicy, Rollouts, StoredRollouts } from "../model/index.ts";
import { withoutKeys } from "./refused.ts";
import { acceptedOf, BARE, IDLE, isElsewhere, pendingOf } from "./state.ts";

export interface AcceptedInput extends StoredRollouts, Pick<Rollouts, "unreadable" | "isPartlyRead" | "presumed"> {}

/** `written` may have any state of the cluster but the rollouts. */
export function acceptedPolicy(written: AcceptedPolicy, stored: AcceptedInput): AcceptedPolicy {
  const { states } = stored;
  const [running, joining, trusted] = [[], [], []] as [Group[], Group[], Group[]];
  const [unreviewed, pending, elsewhere] = [new Set<string>(), new Set<string>(), new Set(written.elsewhere)];
  const joinedWith = new Map<string, Group[]>();
  const notHoldingJoins = new Set<string>();

  for (const name of new Set([...written.groups.map((group) => group.name), ...states.keys()])) {
    const [asWritten, state] = [written.group(name), states.get(name)];
    if (state && !asWritten && isElsewhere(name, written, state)) {
      elsewhere.add(name);
      continue;
    }
    const isInvalid = !asWritten && written.stateOf(name) !== "deleted";
    const at = (id: string | undefined): Group | undefined => groupAt(name, id, written, stored);
    const edit = pendingOf(name, written, state);
    const accepted = asWritten?.spec.mode === "Observe" ? asWritten : at(acceptedOf(state));
    const isSeen = !!(state?.undone ?? (edit && state?.hold?.edit === edit)) || state?.terms?.mode === "Observe";
    const group = accepted ?? (asWritten && (isSeen ? withoutShape(asWritten) : asWritten));
    if (group && !isInvalid) running.push(group);
    if (group && !accepted && !isSeen) unreviewed.add(name);
    else if (edit && edit !== IDLE) pending.add(name);
    if (edit === WITHDRAWN && !group) elsewhere.add(name);
    if (isInvalid) notHoldingJoins.add(name);

    const forJoin = (shape: Group | undefined): Group | undefined =>
      unreviewed.has(name) ? shape && withoutShape(shape, "review") : shape && withoutKeys(shape, state?.refused);
    const followsPointer = asWritten?.spec.mode !== "Observe" && (!!accepted || !asWritten);
    const pointed =
      followsPointer && state?.joins !== acceptedOf(state) ? state?.joins && (at(state.joins) ?? group) : group;
    joining.push(...[forJoin(pointed || undefined) ?? []].flat());
    trusted.push(...[forJoin(group) ?? []].flat());

    const ids = state && followsPointer ? [state.joins, ...(state.recent ?? []).map(({ shape }) => shape)] : [];
    if (state && followsPointer && !targetsFinishedRevision(state)) ids.push(state.finished);
    const earlier = [...new Set(ids)].flatMap((id) => (isInvalid || id !== acceptedOf(state) ? (at(id) ?? []) : []));
    if (earlier.length > 0) joinedWith.set(name, earlier);
  }

  const policyOf = (groups: readonly Group[], invalid = written.invalid): Policy =>
    invalid === written.invalid && isSameList(groups, written.groups)
      ? written
      : { ...createPolicy(groups, invalid, written.otherFaults), isFromFiles: written.isFromFiles };
  /** An invalid group that a sweep has seen holds no join: the Node gets its accepted shape, or else nothing. */
  const forJoin = (groups: readonly Group[]): Policy => {
    const invalid = written.invalid
      .filter(({ name }) => !groups.some((group) => group.name === name))
      .map((group) => (notHoldingJoins.has(group.name) ? { ...group, observing: true } : group));
    return policyOf(groups, notHoldingJoins.size > 0 ? invalid : undefined);
  };
  const differs = notHoldingJoins.size > 0 || !isSameList(trusted, running);
  const forJoins = isSameList(joining, trusted)
    ? differs
      ? [forJoin(trusted)]
      : undefined
    : [joining, trusted].map(forJoin);

  const { pause, requests } = written;
  const rollouts: Rollouts = { ...stored, written, unreviewed, forJoins, joinedWith };
  const policy = { ...policyOf(running), pause, requests, elsewhere, rollouts };
  if (pending.size > 0) {
    const groups = [
      ...running.filter(({ name }) => !pending.has(name)),
      ...written.groups.filter(({ name }) => pending.has(name)),
    ];
    const others = new Set([...elsewhere].filter((name) => !pending.has(name)));
    rollouts.pending = { groups: pending, policy: { ...policyOf(groups), elsewhere: others } };
  }
  return policy;
}

function isSameList(a: readonly Group[], b: readonly Group[]): boolean {
  return a.length === b.length && a.every((group, index) => group === b[index]);
}

/** The group with that shape, and with the terms that it has now or had last. It is absent if the shape is lost. */
export function shapedAs(
  name: string,
  id: string | undefined,
  written: Policy,
  stored: StoredRollouts,
): Group | undefined {
  const asWritten = written.group(name);
  if (asWritten && id === shapeIdOf(asWritten.spec)) return asWritten;
  const bare = asWritten && {
    nodes: asWritten.spec.nodes,
    exclude: asWritten.spec.exclude,
    priority: 0,
    mode: "Enforce" as const,
  };
  const shape = id === BARE ? bare : stored.shapes.get(id ?? "");
  if (!shape) return undefined;
  if (asWritten) return createGroup(name, withTerms(shape, asWritten.spec));
  return { ...createGroup(name, withTerms(shape, stored.states.get(name)?.terms)), isShapeOnly: true };
}

/** A provisioner applies the template as it is written, and a join would wait for the taints of any other. */
function groupAt(name: string, id: string | undefined, written: Policy, stored: StoredRollouts): Group | undefined {
  const [group, asWritten] = [shapedAs(name, id, written, stored), written.group(name)];
  if (asWritten?.spec.appliedBy !== "Provisioner" || group === asWritten) return group;
  if (!group) return stored.states.get(name)?.hold?.reason === "WorkloadStranded" ? asWritten : undefined;
  if (group.spec.appliedBy !== "Provisioner") return group;
  return createGroup(name, { ...group.spec, template: asWritten.spec.template });
}

/** The group as one that keeps what it wrote, and writes nothing. */
export function withoutShape(group: Group, awaits: Group["awaits"] = "remedy"): Group {
  return { ...createGroup(group.name, { ...group.spec, mode: "Observe" }), variant: undefined, awaits };
}
