/** Each group's revisions, as ControllerRevisions. Each also has a copy of its rollout's state, which tells how it ended. */

import type { ObjectMeta } from "../api/node.ts";
import { mapLimited } from "../base/async.ts";
import { canonicalJson, dig, digText, tryParseJson } from "../base/json.ts";
import { append } from "../base/lists.ts";
import { clip } from "../base/text.ts";
import type { KubeClient } from "../kube/client.ts";
import { createRevision, deleteRevision, listRevisions, type RevisionId, updateRevision } from "../kube/revisions.ts";
import type { Group } from "../policy/policy.ts";
import { revisionOf } from "../policy/revision.ts";
import type { RolloutState } from "../policy/rollout-state.ts";
import { parseRolloutState } from "./facts/rollouts.ts";
import type { PolicySnapshot } from "./policy-source.ts";

const VERSION = 1;
const KEPT = 10;
const CHANGE_CAUSE = "kubernetes.io/change-cause";
const NOTES = "drover.dev/rollout";

export interface HistoryEntry extends RevisionId {
  number: number;
  /** As it was when a sweep last saw this revision. */
  state: RolloutState;
  cause?: string;
}

/** By group, oldest first. One whose notes are damaged is left out. */
export async function readHistory(kube: KubeClient): Promise<Map<string, HistoryEntry[]>> {
  const entries = (await listRevisions(kube)).flatMap((metadata) => parseHistoryEntry(metadata) ?? []);
  const history = new Map<string, HistoryEntry[]>();
  for (const entry of entries.sort((a, b) => a.number - b.number)) append(history, entry.group, entry);
  return history;
}

export function parseHistoryEntry({ annotations }: ObjectMeta): HistoryEntry | undefined {
  const notes = tryParseJson(annotations?.[NOTES]);
  const [group, number, state] = [
    digText(notes, "group"),
    dig(notes, "number"),
    parseRolloutState(dig(notes, "state")),
  ];
  if (!group || typeof number !== "number" || !state) return undefined;
  return { group, revision: state.revision, number, state, cause: annotations?.[CHANGE_CAUSE] || undefined };
}

/** Makes the ControllerRevisions agree with the states, and removes those that are no longer of use. */
export async function writeHistory(
  kube: KubeClient,
  { policy, compiled }: PolicySnapshot,
  states: ReadonlyMap<string, RolloutState>,
): Promise<void> {
  const history = await readHistory(kube);
  const written = policy.asWritten ?? policy;
  await mapLimited([...new Set([...states.keys(), ...history.keys()])], { limit: 8 }, async (name) => {
    const [state, group, entries] = [states.get(name), written.group(name), history.get(name) ?? []];
    if (state && group && revisionOf(group) === state.revision) {
      const resource = compiled.find((one) => one.group === group)?.resource.value;
      const cause = clip(digText(resource, "metadata", "annotations", CHANGE_CAUSE) ?? "", 1000);
      await noteRevision(kube, { group, state, cause }, entries);
    }
    const isInUse = ({ revision }: HistoryEntry): boolean =>
      [state?.revision, state?.finished, state?.earlier].includes(revision);
    for (const entry of state ? entries.slice(0, -KEPT) : entries)
      if (!isInUse(entry)) await deleteRevision(kube, entry);
  });
}

async function noteRevision(
  kube: KubeClient,
  { group, state, cause }: { group: Group; state: RolloutState; cause: string },
  entries: readonly HistoryEntry[],
): Promise<void> {
  const id = { group: group.name, revision: state.revision };
  const latest = entries.at(-1);
  const isLatest = latest?.revision === state.revision;
  if (isLatest && canonicalJson(latest.state) === canonicalJson(state) && (latest.cause ?? "") === cause) return;
  const number = (latest?.number ?? 0) + (isLatest ? 0 : 1);
  const annotations = {
    [NOTES]: JSON.stringify({ version: VERSION, group: group.name, number, state }),
    [CHANGE_CAUSE]: cause,
  };
  const isKnown = entries.some(({ revision }) => revision === state.revision);
  // One that exists with damaged notes is not created, but is mended.
  const isCreated =
    !isKnown && (await createRevision(kube, id, { version: VERSION, spec: group.spec }, { number, annotations }));
  if (!isCreated) await updateRevision(kube, id, { number, annotations });
}
