/**
 * A NoExecute taint removes pods whatever their PodDisruptionBudgets say. So on a running Node it is staged: it lands
 * as NoSchedule, the pods that it would remove are evicted, and only then does it become NoExecute.
 */

import { copyMaps, fieldsOf, setOrDelete } from "../../api/fields.ts";
import { splitTaintId, taintId } from "../../api/keys.ts";
import { nameOf } from "../../api/node.ts";
import { canonicalJson } from "../../base/json.ts";
import { compareText } from "../../base/text.ts";
import { cordonPlaces, holdsRoom } from "../budget/places.ts";
import { removes } from "../fit/rules/taints.ts";
import { admit } from "../gates/admit.ts";
import { paceOf, releases } from "../inspect/owners.ts";
import { describeOwner, NOT_THEIRS, stagedTaintId } from "../inspect/record/record.ts";
import { isWebhookUpdate } from "../inspect/webhook.ts";
import type {
  Action,
  Draft,
  DrainProgress,
  Eviction,
  Mark,
  Need,
  Owned,
  StagedTaint,
  View,
  Write,
} from "../model/index.ts";
import { isExempt } from "../propose/exemptions.ts";
import { withWrites } from "../shape/draft.ts";
import { templateCause } from "../shape/templates.ts";
import { afterStep, type Evacuated, evacuate, freshProgress } from "./evacuation/evacuate.ts";
import { termsOfTaints } from "./evacuation/terms.ts";
import { endOfDelay } from "./evacuation/timing.ts";

export interface Staged extends Omit<Evacuated, "progress"> {
  /** The Node without the taints that wait for the eviction. */
  draft: Draft;
  eviction?: Eviction;
  admitted?: readonly Action[];
  needs?: readonly Need[];
}

export function stageTaints(draft: Draft, view: View): Staged {
  const { record, now, intent } = view;
  const due = dueTaints(draft, view);
  // A frozen group's eviction stays where it is.
  const frozen = record.eviction?.taints.filter(({ group }) => view.stateOf(group) === "frozen") ?? [];
  if (due.length + frozen.length === 0) return { draft, changes: [], waiting: [] };

  const all = [...due, ...frozen].sort((a, b) => compareText(a.key, b.key));
  const prior = canonicalJson(all) === canonicalJson(record.eviction?.taints) ? record.eviction?.progress : undefined;
  const current =
    prior && prior.state !== "Drained" ? prior : { ...freshProgress(now), ...(prior && { since: prior.since }) };
  const onlyFrozen = (progress: DrainProgress): Staged => ({
    draft,
    eviction: frozen.length > 0 ? { taints: frozen, progress } : undefined,
    changes: [],
    waiting: [],
  });
  const group = due[0]?.group;
  if (!group) return onlyFrozen({ ...current, queued: true, awaitsStart: record.eviction?.progress.awaitsStart });

  const taints = due.map(({ key, value }) => ({ key, value, effect: "NoExecute" }));
  const reason = `the taint ${due.map(stagedTaintId).join(", ")} of group ${group}`;
  // The Node is emptied as by a drain, so it needs the same room.
  const places = holdsRoom(view) ? [] : cordonPlaces(view, view.node, record);
  const { admitted, waiting } = admit(
    [{ kind: "eviction", reason: `the eviction for ${reason}`, group, places }],
    view,
  );
  const isReport = intent?.type === "progress" && canonicalJson(intent.taints) === canonicalJson(taints);
  const reported = isReport && waiting.length === 0 ? afterStep(current, intent.progress, now) : current;
  const progress = { ...reported, awaitsStart: (places.length > 0 && waiting.length > 0) || undefined };
  if (progress.state === "Drained") return onlyFrozen({ ...current, state: "Draining" });

  const terms = termsOfTaints(
    due.map((taint) => taint.group),
    view,
  );
  const startsAt = endOfDelay(terms.options, Date.parse(progress.since));
  const evacuated = evacuate(
    { reason, urgent: false, taints, ...terms, progress, startsAt },
    { group, prior, waiting },
  );
  const isUnseen = view.facts.pods && !prior && !view.facts.pods.tolerations.has(nameOf(view.node));
  return {
    ...evacuated,
    admitted,
    draft: withoutTaints(draft, due, view),
    needs:
      isUnseen && !due.every((taint) => isAlwaysStaged(taint, draft, view))
        ? [{ kind: "tolerations", node: nameOf(view.node) }]
        : [],
    eviction: { taints: all, progress: evacuated.progress ?? progress },
  };
}

/** The taints stay as they are stored, and so does what the record lists for them. */
function withoutTaints(draft: Draft, due: readonly StagedTaint[], view: View): Draft {
  const owned = copyMaps(draft.owned);
  const writes = due.map((taint): Write => {
    const key = stagedTaintId(taint);
    const prior = view.record.keys.taints.get(key);
    setOrDelete(owned.taints, key, prior);
    const isPutBack = prior && storedTaints(view).get(key) === prior.value;
    const value = isPutBack ? prior.value : view.live.taints.get(key);
    return { field: "taints", key, value, ...(prior ? templateCause(prior) : NOT_THEIRS) };
  });
  return withWrites(draft, writes, owned);
}

function storedTaints({ facts: { previous }, live }: View): ReadonlyMap<string, string> {
  return (previous ? fieldsOf(previous) : live).taints;
}

/**
 * Any value that the stored Node lacks may remove pods, since a toleration may name the old one. That holds too for a
 * taint that is put back, and for an earlier value that shows again when Drover's goes.
 */
function dueTaints(draft: Draft, view: View): StagedTaint[] {
  const due: StagedTaint[] = [];
  for (const [id, value] of draft.fields.taints) {
    if (!id.endsWith(":NoExecute") || view.live.taints.get(id) === value || storedTaints(view).get(id) === value)
      continue;
    const [next, prior] = [draft.owned.taints.get(id), view.record.keys.taints.get(id)];
    const group = (next ?? prior)?.group;
    // A released group leaves no record in which an eviction could go on.
    if (!group || (!next && releases(view.intent, group))) continue;
    const taint = { key: splitTaintId(id).key, value, group, from: prior?.group === group ? undefined : prior?.group };
    if (isAlwaysStaged(taint, draft, view) || mayRemovePods(taint, view)) due.push(taint);
  }
  return due.sort((a, b) => compareText(a.key, b.key));
}

/** A paced or conditional taint is staged whatever pods there are now, since more may come before it lands. */
function isAlwaysStaged(taint: StagedTaint, { owned }: Draft, view: View): boolean {
  const { key, value, group, from = group } = taint;
  if (view.record.eviction?.taints.some((staged) => staged.key === key && staged.value === value)) return true;
  const [next, prior] = [owned, view.record.keys].map(({ taints }) => taints.get(stagedTaintId(taint)));
  if (prior?.value === value) return false;
  const switches = next?.mark === "conditional" || (prior?.mark === "conditional" && !releases(view.intent, from));
  return switches || (!isExempt(view, group) && [group, from].some((owner) => paceOf(view, owner)));
}

/** The webhook knows no pods, and so takes a running Node to have some. */
function mayRemovePods({ key, value }: StagedTaint, { isJoining, facts, node }: View): boolean {
  if (isJoining || !(facts.pods || isWebhookUpdate(facts))) return false;
  const known = facts.pods?.tolerations.get(nameOf(node));
  return known?.some((tolerations) => removes({ key, value, effect: "NoExecute" }, tolerations)) ?? true;
}

/** The NoSchedule taints that keep pods off meanwhile. One that is there already does the job, and may be someone else's. */
export function stagedMarks(eviction: Eviction | undefined, { fields, owned }: Draft): Mark[] {
  return (eviction?.taints ?? []).flatMap(({ key: name, value, group }) => {
    const key = taintId({ key: name, effect: "NoSchedule" });
    const entry: Owned = { value, group, priority: 0, mark: "evicting" };
    if (fields.taints.has(key) || owned.taints.has(key)) return [];
    return { field: "taints", key, entry, reason: describeOwner(entry) };
  });
}
