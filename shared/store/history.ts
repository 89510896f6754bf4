/** Each group's revisions, as ControllerRevisions. Each tells how it ended, and has a copy of the group's state then. */

import type { ObjectMeta } from "../api/node.ts";
import { mapLimited } from "../base/async.ts";
import { canonicalJson, dig, digText, tryParseJson } from "../base/json.ts";
import { append } from "../base/lists.ts";
import { clip } from "../base/text.ts";
import type { RolloutState, RolloutStates } from "../engine/index.ts";
import { shapesIn } from "../engine/index.ts";
import type { KubeClient } from "../kube/client.ts";
import { annotateRevision, createRevision, deleteRevision, listRevisions, revisionName } from "../kube/revisions.ts";
import type { CompiledGroup } from "../policy/compile/groups.ts";
import type { Policy } from "../policy/policy.ts";
import { revisionOf, revisionOfShape } from "../policy/revision.ts";
import type { NodeGroupSpec } from "../policy/schema/node-group.ts";
import { parseState } from "./rollouts.ts";
import { isTooLargeToStore } from "./shapes.ts";
import type { Summary } from "./summaries.ts";
import { parseSummary, summaryOf } from "./summaries.ts";

const VERSION = 1;
const KEPT = 10;
const LABEL = "drover.dev/revision-of";
const CHANGE_CAUSE = "kubernetes.io/change-cause";
const NOTES = "drover.dev/rollout";

export interface HistoryEntry {
  group: string;
  revision: string;
  /** It counts a group's revisions from 1, and rises when an old one is used again. */
  number: number;
  /** These two are as they were when the revision was last the one that is written. */
  summary: Summary;
  copy?: RolloutState;
  cause?: string;
}

/** By group, oldest first. One whose notes are damaged is left out. */
export async function readHistory(kube: KubeClient): Promise<Map<string, HistoryEntry[]>> {
  const entries = (await listRevisions(kube, LABEL)).flatMap((metadata) => parseHistoryEntry(metadata) ?? []);
  const history = new Map<string, HistoryEntry[]>();
  for (const entry of entries.sort((a, b) => a.number - b.number)) append(history, entry.group, entry);
  return history;
}

export function parseHistoryEntry({ annotations }: ObjectMeta): HistoryEntry | undefined {
  const notes = tryParseJson(annotations?.[NOTES]);
  const [group, number, summary] = [digText(notes, "group"), dig(notes, "number"), parseSummary(dig(notes, "state"))];
  if (!group || typeof number !== "number" || !summary) return undefined;
  const cause = annotations?.[CHANGE_CAUSE] || undefined;
  return { group, revision: summary.revision, number, summary, copy: parseState(dig(notes, "copy")), cause };
}

/** Makes the ControllerRevisions agree with the states, and removes those that are no longer of use. */
export async function writeHistory(
  kube: KubeClient,
  { written, compiled }: { written: Policy; compiled: readonly CompiledGroup[] },
  states: RolloutStates,
): Promise<void> {
  const history = await readHistory(kube);
  const resources = new Map(compiled.map(({ group, resource }) => [group, resource.value]));
  await mapLimited([...new Set([...states.keys(), ...history.keys()])], { limit: 8 }, async (name) => {
    const [live, group, entries] = [states.get(name), written.group(name), history.get(name) ?? []];
    // These change with every turn, and a rollout can do without them.
    const state = live && { ...live, turns: undefined, exposure: undefined };
    const summary = state && summaryOf(state);
    const latest = entries.at(-1);
    if (summary && group && revisionOf(group) === summary.revision) {
      const cause = clip(digText(resources.get(group), "metadata", "annotations", CHANGE_CAUSE) ?? "", 1000);
      const number = (latest?.number ?? 0) + (latest?.revision === summary.revision ? 0 : 1);
      // The copy has the failed Nodes, and an annotation has no room for them twice.
      const entry = {
        group: name,
        revision: summary.revision,
        number,
        summary: { ...summary, failed: undefined },
        copy: state,
      };
      await note(kube, { ...entry, cause: cause || undefined }, entries, group.spec);
    } else if (state && latest) await note(kube, { ...latest, copy: state }, entries);
    const inUse = [summary?.revision, ...shapesIn(state ?? {}).map((id) => id && revisionOfShape(id))];
    for (const { revision } of state ? entries.slice(0, -KEPT) : entries)
      if (!inUse.includes(revision)) await deleteRevision(kube, revisionName(name, revision));
  });
}

async function note(
  kube: KubeClient,
  entry: HistoryEntry,
  entries: readonly HistoryEntry[],
  spec?: NodeGroupSpec,
): Promise<void> {
  if (canonicalJson(entry) === canonicalJson(entries.at(-1))) return;
  const { group, revision, number, summary, copy, cause = "" } = entry;
  const name = revisionName(group, revision);
  const annotations = {
    [NOTES]: JSON.stringify({ version: VERSION, group, number, state: summary, copy }),
    [CHANGE_CAUSE]: cause,
  };
  const isNew = spec && !isTooLargeToStore(spec) && !entries.some((known) => known.revision === revision);
  const metadata = { name, labels: { [LABEL]: "NodeGroup" }, annotations };
  // One that exists with damaged notes is not created, but is mended.
  const isCreated =
    isNew && (await createRevision(kube, { metadata, data: { version: VERSION, spec }, revision: number }));
  if (!isCreated) await annotateRevision(kube, name, { annotations, revision: number });
}
