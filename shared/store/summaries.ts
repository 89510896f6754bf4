/**
 * A summary tells of a group's rollout by the revision that is written. The history notes one for each revision, and the
 * ConfigMap `drover-rollouts` has the latest. A release that has no review keeps its whole state in that form, so a
 * summary is how a hold or an undo passes between the two, in an upgrade and in a rollback.
 */

import * as z from "zod/mini";
import { setOrDelete } from "../api/fields.ts";
import { DroverError } from "../base/errors.ts";
import { dig, isObject, tryParseJson } from "../base/json.ts";
import { timestamp } from "../base/text.ts";
import type { AcceptedPolicy, Finding, RolloutState, RolloutStates } from "../engine/index.ts";
import {
  BARE,
  holdFor,
  isStoredShape,
  refusedKey,
  stageOf,
  targetOf,
  targetsFinishedRevision,
  WITHDRAWN,
  waiverOf,
} from "../engine/index.ts";
import type { KubeClient } from "../kube/client.ts";
import type { Connection } from "../kube/config-map.ts";
import { getConfigMap, textIn, updateConfigMap } from "../kube/config-map.ts";
import { ROLLOUTS_NAME } from "../kube/paths.ts";
import { revisionName } from "../kube/revisions.ts";
import { createGroup } from "../policy/policy.ts";
import { revisionOfShape, startupSuffixOf } from "../policy/revision.ts";
import type { NodeGroupSpec } from "../policy/schema/node-group.ts";
import { readSpec } from "./shapes.ts";

const VERSION = 1;
const text = z.string();

const summarySchema = z.lazy(() =>
  z.object({
    revision: text,
    finished: z.optional(text),
    earlier: z.optional(text),
    recent: z.optional(z.array(z.object({ revision: text, until: text }))),
    since: z.optional(text),
    passed: z.optional(z.boolean()),
    halted: z.optional(z.enum(["Held", "Stalled", "Deserted"])),
    withheld: z.optional(z.array(text)),
    stranded: z.optional(z.array(z.object({ workload: text, demands: text, why: text }))),
    undone: z.optional(text),
    failed: z.optional(z.array(z.object({ name: text, uid: text, why: z.optional(text) }))),
    accepted: z.optional(z.object({ nodes: z.array(text), workloads: z.array(text) })),
  }),
);

export type Summary = z.infer<typeof summarySchema>;

export function parseSummary(json: unknown): Summary | undefined {
  return summarySchema.safeParse(json).data;
}

/** A group's entry that is damaged counts as absent, and costs no other group its own. */
export function parseSummaries(stored: string | undefined): Map<string, Summary> {
  const json = tryParseJson(stored);
  const [version, groups] = [dig(json, "version"), dig(json, "groups")];
  if (typeof version === "number" && version > VERSION)
    throw new DroverError(`the ConfigMap ${ROLLOUTS_NAME} has a newer format; upgrade Drover`);
  const summaries = new Map<string, Summary>();
  for (const [name, entry] of Object.entries(isObject(groups) ? groups : {}))
    setOrDelete(summaries, name, parseSummary(entry));
  return summaries;
}

export async function readSummaries(kube: KubeClient): Promise<Map<string, Summary>> {
  return parseSummaries(textIn(await getConfigMap(kube, ROLLOUTS_NAME)));
}

export async function writeSummaries(connection: Connection, states: RolloutStates): Promise<void> {
  const groups = Object.fromEntries([...states].map(([name, state]) => [name, summaryOf(state)]));
  const write = { version: VERSION, groups };
  await updateConfigMap(connection, ROLLOUTS_NAME, (stored) =>
    textIn(stored) === JSON.stringify(write) ? {} : { write },
  );
}

function revisionIn(id: string | undefined): string | undefined {
  return id === WITHDRAWN || isStoredShape(id) ? revisionOfShape(id) : undefined;
}

/** A held edit is summed up as undone, which keeps a release without a review to the accepted revision too. */
export function summaryOf(state: RolloutState): Summary | undefined {
  const { hold, undone, since, passed, failed, waived, refused } = state;
  const [accepted, finished, earlier] = [state.accepted, state.finished, state.earlier].map(revisionIn);
  const held = hold?.reason === "Paused" ? undefined : revisionIn(hold?.edit);
  const written = held ?? revisionIn(undone?.edit);
  if (written && written !== accepted) {
    const why = held ? "a review has held it" : undone?.why;
    return {
      revision: written,
      finished: accepted,
      earlier: targetsFinishedRevision(state) ? earlier : finished,
      since,
      undone: why,
    };
  }
  if (!accepted) return undefined;
  const stage = stageOf({ ...state, hold: undefined, undone: undefined });
  const halted = stage === "Undone" ? undefined : stage;
  const nodes = waived && { nodes: waived.nodes, workloads: [] };
  return { revision: accepted, finished, earlier, since, passed, halted, withheld: refused, failed, accepted: nodes };
}

/** Whether a release without a review has moved the rollout on since the state was last summed up. */
export function hasMovedOn(summary: Summary, state: RolloutState): boolean {
  const own = summaryOf(state);
  const lead = Date.parse(summary.since ?? "") - Date.parse(state.since ?? timestamp(0));
  const isUndone = !!summary.undone && !own?.undone && summary.revision === own?.revision;
  return isUndone ? lead >= 0 : lead > 0 && !!summary.finished && summary.finished !== own?.finished;
}

/** The state that the summary stands for. `last` is the spec of a deleted group's last finished revision. */
export function stateFrom(
  name: string,
  summary: Summary,
  { written, last, isKept }: { written: AcceptedPolicy; last?: NodeGroupSpec; isKept?: boolean },
): RolloutState {
  const { since, passed, halted, withheld, stranded = [], undone, failed, accepted: letGo } = summary;
  const spec = written.group(name)?.spec;
  // Without a review, startup taints act as they are written.
  const idOf = (revision: string | undefined): string | undefined =>
    isStoredShape(revision) && spec ? revision + startupSuffixOf(spec) : revision;
  const [edit, finished, earlier] = [idOf(summary.revision) as string, idOf(summary.finished), idOf(summary.earlier)];
  const recent = summary.recent?.flatMap(({ revision, until }) =>
    isStoredShape(revision) ? { shape: idOf(revision) as string, until } : [],
  );
  const isWithdrawn = edit === WITHDRAWN && !!since;
  const isOrphaned = written.stateOf(name) === "deleted" && !written.elsewhere?.has(name) && !isWithdrawn && !isKept;
  const base: RolloutState = {
    isIdle: spec?.mode === "Observe" || isOrphaned || undefined,
    finished,
    earlier,
    recent,
    since,
    terms: isWithdrawn ? { deletionPolicy: "Withdraw", rollout: last?.rollout } : undefined,
    isFromFiles: (written.isFromFiles && !written.elsewhere?.has(name)) || undefined,
  };
  const joining = (state: RolloutState, joins = targetOf(state)): RolloutState => ({ ...state, joins });
  if (undone)
    return joining({ ...base, accepted: finished ?? BARE, finished: finished ?? BARE, undone: { edit, why: undone } });

  const found = stranded.map(({ workload, demands, why }): Finding => {
    const [, kind = "", namespace = "", own = ""] = /^(\S*) ([^/]*)\/(.*)$/.exec(workload) ?? [];
    return { group: name, kind, namespace, name: own, pods: 0, why, comparison: "today", demands };
  });
  const hold = found.length > 0 ? holdFor(edit, found) : undefined;
  const hasReachedNodes = passed ?? failed ?? letGo ?? halted === "Stalled";
  if (edit !== finished && !hasReachedNodes && (halted ?? withheld))
    return joining({ ...base, accepted: finished, hold });
  const state: RolloutState = {
    ...base,
    accepted: edit,
    passed,
    halted: halted && (hold ? "WorkloadStranded" : "NodesFailed"),
    stop: hold,
    failed,
    // A rollout that another rule has stopped does not start again by an upgrade.
    ...(halted && !hold && failed && { failureLimit: failed.length, isStopped: true }),
    waived: letGo && { nodes: letGo.nodes, dependents: letGo.workloads.map(waiverOf) },
  };
  const isUntried = !state.isIdle && (halted || (spec?.rollout && !passed));
  return joining(state, isUntried && isStoredShape(finished) ? finished : undefined);
}

/** The states of the groups that these summaries tell of. */
export async function statesFrom(
  kube: KubeClient,
  written: AcceptedPolicy,
  summaries: ReadonlyMap<string, Summary>,
): Promise<Map<string, RolloutState>> {
  const withheld = new Set([...summaries.values()].flatMap((summary) => summary.withheld ?? []));
  const states = new Map<string, RolloutState>();
  for (const [name, summary] of summaries) {
    const isOfUse =
      written.stateOf(name) === "deleted" &&
      isStoredShape(summary.finished) &&
      (withheld.size > 0 || summary.revision === WITHDRAWN);
    const last = isOfUse ? await readSpec(kube, name, revisionName(name, summary.finished as string)) : undefined;
    // Joins still get a deleted group while a held edit keeps one of its labels on the Nodes, as in a rename.
    const isKept =
      !!last && [...createGroup(name, last).writes.labels.keys()].some((key) => withheld.has(refusedKey("label", key)));
    states.set(name, stateFrom(name, summary, { written, last, isKept }));
  }
  return states;
}
