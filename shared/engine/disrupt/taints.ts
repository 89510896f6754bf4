/**
 * A NoExecute taint removes pods whatever their PodDisruptionBudgets say. So a paced or conditional one is staged: it
 * lands as NoSchedule, the pods that it would remove are evicted, and only then does it become NoExecute.
 */

import { splitTaintId, taintId } from "../../api/keys.ts";
import { canonicalJson } from "../../base/json.ts";
import { compareText } from "../../base/text.ts";
import { admit } from "../gates/admit.ts";
import { paceOf, releases } from "../inspect/owners.ts";
import { describeOwner, stagedTaintId } from "../inspect/record/record.ts";
import type { Draft, DrainProgress, Eviction, FieldKey, Mark, Owned, StagedTaint, View } from "../model/index.ts";
import { isExempt } from "../propose/edits/exemptions.ts";
import { keepAsRecorded } from "../shape/templates.ts";
import { afterStep, type Evacuated, evacuate, freshProgress } from "./evacuation/evacuate.ts";
import { termsOfTaints } from "./evacuation/terms.ts";
import { endOfDelay } from "./evacuation/timing.ts";

export interface Staged extends Omit<Evacuated, "progress"> {
  /** The Node without the taints that wait for the eviction. */
  draft: Draft;
  eviction?: Eviction;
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
  if (!group) return onlyFrozen({ ...current, queued: true });

  const taints = due.map(({ key, value }) => ({ key, value, effect: "NoExecute" }));
  const reason = `the taint ${due.map(stagedTaintId).join(", ")} of group ${group}`;
  const { waiting } = admit([{ kind: "eviction", reason: `the eviction for ${reason}`, group, places: [] }], view);
  const isReport = intent?.type === "progress" && canonicalJson(intent.taints) === canonicalJson(taints);
  const progress = isReport && waiting.length === 0 ? afterStep(current, intent.progress, now) : current;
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
  const stored: Draft = { fields: view.live, owned: record.keys, writes: [], deferred: [] };
  const keys = due.map((taint): FieldKey => ({ field: "taints", key: stagedTaintId(taint) }));
  return {
    ...evacuated,
    draft: keepAsRecorded(draft, stored, keys, view),
    eviction: { taints: all, progress: evacuated.progress ?? progress },
  };
}

/**
 * Any new value evicts, since a toleration may name the old one. That holds too for an earlier value that shows again
 * when Drover's goes. A taint that is only put back does not wait.
 */
function dueTaints({ fields, owned }: Draft, view: View): StagedTaint[] {
  const due: StagedTaint[] = [];
  for (const [id, value] of fields.taints) {
    if (!id.endsWith(":NoExecute") || view.live.taints.get(id) === value) continue;
    const [next, prior] = [owned.taints.get(id), view.record.keys.taints.get(id)];
    const group = (next ?? prior)?.group;
    if (!group || prior?.value === value) continue;
    const from = prior?.group === group ? undefined : prior?.group;
    const isPacedEdit = !isExempt(view, group) && [group, from ?? group].some((owner) => paceOf(view, owner));
    const isReleased = !!prior && releases(view.intent, prior.group);
    const switches = next?.mark === "conditional" || (prior?.mark === "conditional" && !isReleased);
    const hasBegun = view.record.eviction?.taints.some((taint) => stagedTaintId(taint) === id && taint.value === value);
    if (isPacedEdit || switches || (hasBegun && !(isReleased && !next)))
      due.push({ key: splitTaintId(id).key, value, group, from });
  }
  return due.sort((a, b) => compareText(a.key, b.key));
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
