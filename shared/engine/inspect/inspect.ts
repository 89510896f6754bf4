/** Reads a Node's record as far as it can be believed, and selects the Node's groups. */

import { editFields, fieldsOf, type NodeFields } from "../../api/fields.ts";
import { DRAINED_ANNOTATION, isReservedAnnotation, SEAL_ANNOTATION, STATE_ANNOTATION } from "../../api/keys.ts";
import { asStored, isCordoned, nameOf } from "../../api/node.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Inspection, Layer, NodeRecord, PlanInput, Write } from "../model/index.ts";
import { renderTemplates } from "./layers.ts";
import { selectGroups } from "./membership/select.ts";
import { parseRecord } from "./record/read.ts";
import { emptyRecord, NOT_THEIRS, ownersIn, recordText, undo } from "./record/record.ts";
import { isVouchedFor, restore } from "./record/restore.ts";
import { currentRevisions, seal } from "./record/seal.ts";
import { takeOver } from "./record/take-over.ts";

type InspectInput = Omit<PlanInput, "now">;

export function inspectNode(input: InspectInput): Inspection {
  const { node, policy, facts: { previous } = {} } = input;
  const found = inspectRecord(input);
  if (!previous || (recordText(node) ?? recordText(previous)) === recordText(previous)) return found;
  // The update may be an old export. Why the Node is cordoned now, and where it is in a rollout, only the stored one
  // knows.
  const { cordon, groups: stored, eviction } = inspectRecord({ node: previous, policy }).record;
  // The webhook may be asked twice about one update, and must then find the revisions that it noted the first time.
  const groups = new Map(stored);
  for (const [name, { revision, conditions }] of currentRevisions(found.record, policy)) {
    const entry = stored.get(name);
    groups.set(name, {
      ...entry,
      revision: revision ?? entry?.revision,
      conditions: conditions ? { ...conditions, ...entry?.conditions } : entry?.conditions,
    });
  }
  const record = { ...found.record, groups, eviction };
  return { ...found, record: cordon || isCordoned(previous) ? { ...record, cordon } : record };
}

function inspectRecord({ node, policy, actor, facts: { previous } = {} }: InspectInput): Inspection {
  const creating = actor?.operation === "CREATE";
  const sent = fieldsOf(node);
  const discarded = creating && actor.role === "kubelet" ? forgedAnnotations(sent) : [];
  const live = editFields(sent, discarded);
  const believing = (record: NodeRecord, warnings: string[] = []): Inspection => {
    const base = undo(live, record.keys);
    const selection = selectGroups(policy, { name: nameOf(node), labels: base.labels }, { live, record });
    return Object.assign(selection, { live, discarded, record, base, warnings });
  };
  const takingOver = (found: Inspection): Inspection => {
    const record = takeOver(found);
    return record ? believing(record, found.warnings) : found;
  };
  const doubting = (found: Inspection): Inspection =>
    creating ? found : { ...found, record: withDoubtfulTurns(found, policy) };
  // No client can choose or foresee a uid, so a record that holds the Node's was written after the Node was stored.
  const isSealed = (uid: unknown): boolean => !creating && uid === asStored(node, previous).metadata.uid;

  const isFromExport = (uid: unknown): boolean =>
    typeof uid === "string" && !isSealed(uid) && isVouchedFor(uid, node, live.annotations.get(SEAL_ANNOTATION), actor);

  const parsed = parseRecord(recordText(node) ?? recordText(previous));
  if (parsed.status === "absent") return takingOver(believing(emptyRecord()));
  if (parsed.status === "read") {
    const { uid } = parsed.record;
    const isRestored = isFromExport(uid);
    // Any other create is a join, whatever its record says.
    const claimed = creating && !isRestored ? { ...parsed.record, joined: [] } : parsed.record;
    const enforcedUnder = (record: NodeRecord): Layer[] => renderTemplates(believing(record), asStored(node, previous));
    const { record, warnings } =
      isRestored || isSealed(uid)
        ? { record: isRestored ? restore(claimed, policy) : claimed, warnings: [] }
        : seal(claimed, { node, live, policy, enforcedUnder });
    const damage = parsed.damaged.map(describeDamage);
    const found = Object.assign(believing(record, [...warnings, ...damage]), {
      isRestored,
      disownsKeys: warnings.length > 0,
    });
    if (damage.length === 0) return isRestored ? found : takingOver(found);
    return parsed.damaged.includes("groups") ? doubting(found) : found;
  }
  // Unsealed, an unknown version would be a kubelet's way to switch Drover off for its Node.
  if (parsed.status === "newer" && (isSealed(parsed.uid) || isFromExport(parsed.uid)))
    return { ...doubting(believing(emptyRecord())), newerVersion: parsed.version };
  const warning = `${STATE_ANNOTATION} is unreadable and counts as absent, so nothing that it listed is withdrawn`;
  return doubting(believing(emptyRecord(), [warning]));
}

/** A part of the record that cannot be read may have been a turn, and forgetting one would let another Node through. */
function withDoubtfulTurns({ record, enforced }: Inspection, policy: Policy): NodeRecord {
  const groups = new Map(record.groups);
  for (const name of [...enforced.map((group) => group.name), ...ownersIn(record)]) {
    if (policy.group(name)?.spec.rollout && !groups.has(name))
      groups.set(name, { turn: { since: "", doubtful: true } });
  }
  return { ...record, groups };
}

function describeDamage(section: string): string {
  return `${STATE_ANNOTATION} is unreadable in part of its section ${section}; the rest of it holds`;
}

/** The record and the mark of a finished drain need not be discarded, since every plan writes them anew. */
function forgedAnnotations({ annotations }: NodeFields): Write[] {
  return [...annotations.keys()]
    .filter((key) => isReservedAnnotation(key) && key !== STATE_ANNOTATION && key !== DRAINED_ANNOTATION)
    .map((key) => ({ field: "annotations", key, value: undefined, ...NOT_THEIRS }));
}
